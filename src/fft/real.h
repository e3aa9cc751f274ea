/* One transform from or to real numbers, on the CPU. It is either a complex transform of half the
   length with `untangle`, or one of the whole length. */
#pragma once

#include "fft/bluestein.h"
#include "operations/lane_kernels.h"

/* For k up to n / 4, or null if there is no room. */
static entry *tangles_of(lb_fft_plan *plan, lb_i64 n)
{
    const struct circle c = new_circle(n);
    entry *tangles = c.points ? lb_fft_table(plan, n / 4 + 1, sizeof *tangles) : NULL;
    for (lb_i64 k = 0; tangles && k <= n / 4; k++)
        tangles[k] = first_entry(tangle_of(spread((entry[]){root_on(&c, k)})));
    free_aligned(c.points);
    return tangles;
}

/* Entries 1 to h - 1, into another array. A halved transform has at least a pack of pairs. */
static void untangle_line(const entry *tangles, lb_i64 h, const entry *from, entry *to, pack in,
                          pack out)
{
    const lb_i64 pairs = h / 2;
    for (lb_i64 v = 0; v < packs_for(pairs); v++) {
        const lb_i64 k = 1 + column_of(v, pairs), mirror = h - k - (PACK - 1);
        pack a = scaled_parts(load_pack(from + k), in);
        pack b = scaled_parts(reversed(load_pack(from + mirror)), in);
        untangle(&a, &b, multiplier_in(load_pack(tangles + k)));
        store_pack(to + k, finished(a, out));
        store_pack(to + mirror, reversed(finished(b, out)));
    }
}

/* Each of these has room for the complex transform, and then for a line of its length and
   LANES entries more. The scales
   are those of the input and of the results. A transform to real numbers is a forward one between
   two conjugations. */

static void halved_from_real(const struct any_length *t, const entry *tangles, const entry *x,
                             entry *y, const pack scales[2], pack *room)
{
    const pack plain = part_scales(1, false), out = scales[1];
    const bool stays = !t->chirp && is_dense(&t->core);
    entry *z = (entry *)(stays ? room : room + t->room);
    complex_transform(t, x, stays ? NULL : z, (pack[]){plain, plain}, room);
    untangle_line(tangles, t->n, z, y, plain, out);
    y[0] = first_entry(finished(pack_of(z->re + z->im, 0), out));
    y[t->n] = first_entry(finished(pack_of(z->re - z->im, 0), out));
}

static void halved_to_real(const struct any_length *t, const entry *tangles, const entry *x,
                           entry *y, const pack scales[2], pack *room)
{
    const pack plain = part_scales(1, false);
    entry *z = (entry *)(room + t->room);
    z[0] = (entry){(x->re + x[t->n].re) / 2, (x[t->n].re - x->re) / 2};
    untangle_line(tangles, t->n, x, z, scales[0], plain);
    complex_transform(t, z, y, (pack[]){plain, scales[1]}, room);
}

static void whole_from_real(const struct any_length *t, const scalar *x, entry *y,
                            const pack scales[2], pack *room)
{
    const lb_i64 n = t->n;
    entry *z = (entry *)(room + t->room);
    FOR_LANES(n, j, count,
              store_parts((char *)(z + j), part_order(load_some(x + j, count)), K(0.0)));
    complex_transform(t, z, z, scales, room);
    memcpy(y, z, (size_t)(n / 2 + 1) * sizeof *y);
    y[0].im = y[n % 2 ? 0 : n / 2].im = 0;
}

INLINE real real_parts(const entry *z)
{
    real re, im;
    load_parts((const char *)z, &re, &im);
    return part_order(re);
}

static void whole_to_real(const struct any_length *t, const entry *x, scalar *y,
                          const pack scales[2], pack *room)
{
    const lb_i64 n = t->n, pairs = n / 2;
    entry *z = (entry *)(room + t->room);
    for (lb_i64 k = 1; pairs < PACK && k <= pairs; k++) {
        z[k] = x[k];
        z[n - k] = (entry){x[k].re, -x[k].im};
    }
    for (lb_i64 v = 0; pairs >= PACK && v < packs_for(pairs); v++) {
        const lb_i64 k = 1 + column_of(v, pairs);
        store_pack(z + k, load_pack(x + k));
        store_pack(z + n - k - (PACK - 1), reversed(pack_conj(load_pack(x + k))));
    }
    z[0].re = x->re;
    z[0].im = z[n % 2 ? 0 : n / 2].im = 0;
    complex_transform(t, z, z, scales, room);
    FOR_LANES(n, j, count, store_some(y + j, count, real_parts(z + j)));
}
