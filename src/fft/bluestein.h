/* One complex transform of any length, on the CPU.

   A length with a large prime factor takes Bluestein's method. With the chirp c[j] = e^(-pi i j^2 /
   n), the transform is c times the convolution of x c with conj c. That is computed by two
   transforms of a longer length m, and a product by the filter, which is the transform of conj c
   over m. */
#pragma once

#include "fft/mixed_radix.h"

struct any_length {
    lb_i64 n, room; /* in packs */
    struct mixed_radix core;
    const entry *chirp, *filter; /* or null, if the core has the length n */
};

static entry *chirp_of(lb_fft_plan *plan, lb_i64 n)
{
    const struct circle c = new_circle(2 * n);
    entry *chirp = c.points ? lb_fft_table(plan, packs_for(n), sizeof(pack)) : NULL;
    for (lb_i64 j = 0; chirp && j < packs_for(n) * PACK; j++)
        chirp[j] = root_on(&c, j * j % (2 * n));
    free_aligned(c.points);
    return chirp;
}

static entry *filter_of(lb_fft_plan *plan, const struct any_length *t)
{
    const lb_i64 m = t->core.n;
    entry *filter = lb_fft_table(plan, m, sizeof *filter);
    pack *room = filter ? lb_fft_borrow(plan, t->room, sizeof *room) : NULL;
    if (!room)
        return NULL;
    memset(filter, 0, (size_t)m * sizeof *filter);
    for (lb_i64 j = 0; j < t->n; j++)
        filter[j] = filter[j ? m - j : 0] = t->chirp[j];
    mixed_radix_transform(&t->core, filter, NULL,
                          (pack[]){part_scales(1, true), part_scales(1, false)}, room);
    for (lb_i64 k = 0; k <= m / 2; k++) {
        const lb_i64 mirror = k ? m - k : 0;
        filter[k] = filter[mirror] =
            first_entry(filter_entry(spread((entry *)room + k), spread((entry *)room + mirror), m));
    }
    lb_fft_hand_back(plan, room);
    return filter;
}

/* Returns whether there was room. */
static bool plan_any_length(struct any_length *t, lb_fft_plan *plan, lb_i64 n)
{
    struct radices r;
    const lb_i64 m = length_of_stages(n, plan->operation != LB_FFT, &r);
    const struct circle c = new_circle(m);
    const bool has_core = c.points && plan_mixed_radix(&t->core, plan, &c, &r, m);
    free_aligned(c.points);
    if (!has_core)
        return false;
    t->n = n;
    t->room = (m == n ? 1 : 2) * t->core.room;
    t->chirp = t->filter = NULL;
    return m == n || ((t->chirp = chirp_of(plan, n)) && (t->filter = filter_of(plan, t)));
}

INLINE pack times_entries(pack a, const entry *by)
{
    return pack_times(a, multiplier_in(load_pack(by)));
}

/* The second transform is an inverse one, so it works between two conjugations. */
static void bluestein_transform(const struct any_length *t, const entry *x, entry *y,
                                const pack scales[2], pack *room)
{
    const pack in = scales[0], out = scales[1];
    const pack forward[] = {part_scales(1, false), out}, inverse[] = {part_scales(1, true), out};
    const lb_i64 whole = t->n / PACK, packs = t->core.n / PACK;
    const int rest = (int)(t->n % PACK);
    const entry *chirp = t->chirp, *filter = t->filter;
    pack *a = room, *b = room + t->core.room;
    for (lb_i64 v = 0; v < whole; v++)
        a[v] = times_entries(scaled_parts(load_pack(x + v * PACK), in), chirp + v * PACK);
    memset(a + whole, 0, (size_t)(packs - whole) * sizeof *a);
    if (rest)
        a[whole] =
            times_entries(scaled_parts(load_few(x + whole * PACK, rest), in), chirp + whole * PACK);

    mixed_radix_transform(&t->core, (const entry *)a, NULL, forward, b);
    for (lb_i64 v = 0; v < packs; v++)
        b[v] = times_entries(b[v], filter + v * PACK);
    mixed_radix_transform(&t->core, (const entry *)b, NULL, inverse, a);

    for (lb_i64 v = 0; v < whole; v++)
        store_pack(y + v * PACK, finished(times_entries(pack_conj(a[v]), chirp + v * PACK), out));
    if (rest)
        store_few(y + whole * PACK, rest,
                  finished(times_entries(pack_conj(a[whole]), chirp + whole * PACK), out));
}

/* y may be x. */
INLINE void complex_transform(const struct any_length *t, const entry *x, entry *y,
                              const pack scales[2], pack *room)
{
    if (t->chirp)
        bluestein_transform(t, x, y, scales, room);
    else
        mixed_radix_transform(&t->core, x, y, scales, room);
}
