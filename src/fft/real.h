/* One transform from or to real numbers, on the CPU. It is either a complex transform of half the
   length with `untangle`, or one of the whole length. */
#pragma once

#include "fft/bluestein.h"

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

/* Each of these has room for the complex transform, and then for a line of its length. */

static void halved_from_real(const struct any_length *t, const entry *tangles, const entry *x,
                             entry *y, pack out, pack *room)
{
    const pack plain = part_scales(1, false);
    const bool stays = !t->chirp && is_dense(&t->core);
    entry *z = (entry *)(stays ? room : room + t->room);
    complex_transform(t, x, stays ? NULL : z, (pack[]){plain, plain}, room);
    untangle_line(tangles, t->n, z, y, plain, out);
    store_few(y, 1, finished(pack_of(z->re + z->im, 0), out));
    store_few(y + t->n, 1, finished(pack_of(z->re - z->im, 0), out));
}

static void halved_to_real(const struct any_length *t, const entry *tangles, const entry *x,
                           entry *y, bool conjugates, scalar by, pack *room)
{
    const pack plain = part_scales(1, false);
    entry *z = (entry *)(room + t->room);
    z[0] = (entry){(x->re + x[t->n].re) / 2, (x[t->n].re - x->re) / 2};
    untangle_line(tangles, t->n, x, z, part_scales(1, !conjugates), plain);
    complex_transform(t, z, y, (pack[]){plain, part_scales(2 * by, true)}, room);
}

static void whole_from_real(const struct any_length *t, const scalar *x, entry *y, pack out,
                            pack *room)
{
    entry *z = (entry *)(room + t->room);
    for (lb_i64 j = 0; j < t->n; j++)
        z[j] = (entry){x[j], 0};
    complex_transform(t, z, z, (pack[]){part_scales(1, false), out}, room);
    z[0].im = z[t->n % 2 ? 0 : t->n / 2].im = 0;
    memcpy(y, z, (size_t)(t->n / 2 + 1) * sizeof *y);
}

static void whole_to_real(const struct any_length *t, const entry *x, scalar *y, bool conjugates,
                          scalar by, pack *room)
{
    entry *z = (entry *)(room + t->room);
    for (lb_i64 k = 1; 2 * k <= t->n; k++) {
        z[k] = x[k];
        z[t->n - k] = (entry){x[k].re, -x[k].im};
    }
    z[0].re = x->re;
    z[0].im = z[t->n % 2 ? 0 : t->n / 2].im = 0;
    complex_transform(t, z, z, (pack[]){part_scales(1, !conjugates), part_scales(by, false)}, room);
    for (lb_i64 j = 0; j < t->n; j++)
        y[j] = z[j].re;
}
