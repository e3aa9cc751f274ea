#include "hunt/generator.h"

#include <math.h>
#include <stdlib.h>

#include "digests/inputs.h"
#include "hunt/hard_places.h"
#include "reference/half_pi.h"

void open_generator(struct generator *g, const struct function *f, const struct hunt *h)
{
    *g = (struct generator){.f = f,
                            .h = h,
                            .random = {mix(mix(h->seed) + (uint64_t)h->shard)},
                            .half_pi_multiples = nearest_to_half_pi_multiples(f->in)};
}

void close_generator(struct generator *g) { free(g->half_pi_multiples); }

void remember_edge(struct generator *g, struct known_edge edge)
{
    g->edges[g->edges_found++ % KEPT_EDGES] = edge;
}

static bool in_range(const struct generator *g, uint64_t bits)
{
    uint64_t place = place_of(g->f->in, bits);
    return place >= g->h->first && place <= g->h->last;
}

/* Draws evenly by bit pattern or by value, or close to an end of the range. */
static uint64_t draw_in_range(struct generator *g)
{
    const struct type *t = g->f->in;
    uint64_t first = g->h->first, span = g->h->last - first, step = draw_up_to(&g->random, span);
    if (one_in(&g->random, 2)) {
        double x = draw_real(&g->random, value_of(t, at_place(t, first)),
                             value_of(t, at_place(t, first + span)));
        if (isfinite(x) && in_range(g, nearest(t, x)))
            return nearest(t, x);
    } else if (g->h->method == SEARCHED && one_in(&g->random, 8)) {
        step >>= draw_between(&g->random, 0, t->bits - 1);
        step = one_in(&g->random, 2) ? step : span - step;
    }
    return at_place(t, first + step);
}

static struct point confined(struct generator *g, struct point p)
{
    for (int i = 0; i < coordinates(g->f) - takes_exponent(g->f); i++) {
        if (!in_range(g, p.at[i]))
            p.at[i] ^= sign_bit(g->f->in);
        if (!in_range(g, p.at[i]))
            p.at[i] = draw_in_range(g);
    }
    return p;
}

struct point cover_point(struct generator *g)
{
    const struct function *f = g->f;
    struct random *r = &g->random;
    if (g->h->method == SAMPLED)
        return confined(g, one_in(r, 2) ? any_point(f, r) : ordinary_point(f, r));
    if (g->specials_done < special_points(f) && one_in(r, 2))
        return confined(g, special_point(f, g->specials_done++));

    struct point p = hard_point(f, r);
    aim_at_hard_places(f, &p, r);
    if (g->edges_found && one_in(r, 8)) {
        size_t kept = g->edges_found < KEPT_EDGES ? g->edges_found : KEPT_EDGES;
        const struct known_edge *e = &g->edges[draw_up_to(r, kept - 1)];
        p = one_in(r, 4) ? p : e->at;
        const struct type *t = coordinate_type(f, e->coordinate);
        p.at[e->coordinate] = nudged(t, at_place(t, e->place), t->digits - 2, r);
    } else if (one_in(r, 32)) {
        int coordinate = draw_between(r, 0, coordinates(f) - 1 - takes_exponent(f));
        p.at[coordinate] = g->half_pi_multiples[draw_between(r, 0, f->in->emax - 1)];
    }
    return confined(g, p);
}
