/* The largest errors need half a dozen roundings to line up, which few inputs in a billion do even
   in the right place, and the reference takes a hundred times as long as the subject. But along a
   short run of evenly spaced inputs, the function is a polynomial to a small part of an ulp. So
   five exact values give Newton's forward-difference formula, and that stands in for the reference.
   It only nominates an input, and no finding rests on it. */
#include "hunt/sweep.h"

#include <math.h>

#include "console/messages.h"
#include "runtime/vectorised.h"

enum { DEGREE = 4, NODE_STEP = SWEEP_LENGTH / DEGREE, SWEEPS_PER_BATCH = 4 };

/* The last difference is in the formula, so its error is far smaller still. */
#define LAST_DIFFERENCE_LIMIT 0x1p-4
/* A double holds a change of this many ulps to 2^-12 of one. */
#define CHANGE_LIMIT 0x1p41

/* At node t, the exact value is base + ulp * (the sum of difference[k] C(t, k)). */
struct model {
    double base, ulp, difference[DEGREE + 1];
};

bool can_sweep(const struct function *f)
{
    return f->in->bits >= 32 && f->out->bits >= 32 && !f->in->integer && !f->out->integer;
}

static struct point input_of(const struct sweep *w, size_t i)
{
    struct point p = w->first;
    p.at[w->coordinate] += i * w->stride;
    return p;
}

static bool is_evenly_spaced_within(const struct type *t, const struct sweep *w,
                                    const struct hunt *h)
{
    uint64_t start = w->first.at[w->coordinate], end = input_of(w, SWEEP_LENGTH).at[w->coordinate];
    return (start ^ end) >> (t->digits - 1) == 0 && in_range(h, t, end);
}

static bool fits_model(const struct function *f, const struct sweep *w, struct model *m)
{
    MPFR_DECL_INIT(change, 64);
    double *d = m->difference;
    for (size_t node = 0; node <= DEGREE; node++) {
        struct point p = input_of(w, node * NODE_STEP);
        const struct exact *e = exact_value(f, &p, false);
        mpfr_srcptr y = e->part[w->component], other = e->part[!w->component];
        if (e->expect != THESE_PARTS || !mpfr_number_p(y))
            return false;
        if (node == 0) {
            m->base = mpfr_get_d(y, MPFR_RNDN);
            m->ulp =
                ulp_at(f->out, f->promise == NORMWISE && mpfr_cmpabs(other, y) > 0 ? other : y);
        }
        mpfr_sub_d(change, y, m->base, MPFR_RNDN);
        mpfr_div_d(change, change, m->ulp, MPFR_RNDN);
        d[node] = mpfr_get_d(change, MPFR_RNDN);
        if (!(fabs(d[node]) < CHANGE_LIMIT))
            return false;
    }
    for (int order = 1; order <= DEGREE; order++)
        for (int k = DEGREE; k >= order; k--)
            d[k] -= d[k - 1];
    return fabs(d[DEGREE]) < LAST_DIFFERENCE_LIMIT;
}

static bool shortens_to_fit(const struct function *f, const struct hunt *h, struct sweep *w,
                            struct model *m)
{
    while (!is_evenly_spaced_within(f->in, w, h) || !fits_model(f, w, m)) {
        if (w->stride == 1)
            return false;
        w->stride = w->stride >> 8 | 1;
    }
    return true;
}

/* One real number of each element of a batch: a coordinate, or a component. */
struct column {
    char *at;
    size_t step; /* in numbers */
};

static struct column column_of(const struct type *t, char *const arrays[], int index, size_t start)
{
    size_t offset = start * bytes_in(t) + (size_t)(index % t->parts * t->bits / 8);
    return (struct column){arrays[index / t->parts] + offset, (size_t)t->parts};
}

VECTORISED static void put_sweep(const struct function *f, const struct batch *b, size_t start,
                                 const struct sweep *w)
{
    for (int k = 0; k < coordinates(f); k++) {
        const struct type t = *coordinate_type(f, k);
        struct column c = column_of(&t, b->arrays + k / f->in->parts, k % t.parts, start);
        uint64_t bits = w->first.at[k], stride = k == w->coordinate ? w->stride : 0;
        for (size_t i = 0; i < SWEEP_LENGTH; i++, bits += stride)
            set_part(&t, c.at, i * c.step, bits);
    }
}

/* The index of the result that is farthest from the model. A NaN is farthest of all. */
VECTORISED static size_t farthest(const struct function *f, const struct batch *b, size_t start,
                                  int component, const struct model *model)
{
    const struct model m = *model;
    const bool single = f->out->bits == 32;
    struct column c = column_of(f->out, b->arrays + f->inputs, component, start);
    int64_t worst = 0; /* the bits of an error, with the index in place of the last ones */
    for (int i = 0; i < SWEEP_LENGTH; i++) {
        size_t k = (size_t)i * c.step;
        double y = single ? (double)((float *)c.at)[k] : ((double *)c.at)[k];
        double t = (double)i / NODE_STEP, exact = m.difference[DEGREE];
        for (int order = DEGREE - 1; order >= 0; order--)
            exact = m.difference[order] + exact * ((t - order) * (1.0 / (order + 1)));
        uint64_t error = (double_pun){.value = fabs((y - m.base) / m.ulp - exact)}.bits;
        int64_t key = (int64_t)(error & -(uint64_t)SWEEP_LENGTH) | i;
        worst = key > worst ? key : worst;
    }
    return (size_t)worst % SWEEP_LENGTH;
}

/* Several sweeps share a call of the subject, which may be in another process or on a device. */
static size_t run_batch(const struct subject *s, const struct hunt *h, size_t n,
                        const struct sweep *sweeps, struct point *nominees)
{
    const struct function *f = s->function;
    struct fitted {
        struct sweep sweep;
        struct model model;
        struct point *nominee;
    } fitted[SWEEPS_PER_BATCH];
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        struct fitted *next = &fitted[count];
        *next = (struct fitted){.sweep = sweeps[i], .nominee = &nominees[i]};
        count += shortens_to_fit(f, h, &next->sweep, &next->model);
    }
    if (!count)
        return 0;

    struct batch b = new_batch(f, count * SWEEP_LENGTH);
    for (size_t i = 0; i < count; i++)
        put_sweep(f, &b, i * SWEEP_LENGTH, &fitted[i].sweep);
    s->run(s, count * SWEEP_LENGTH, b.arrays);
    for (size_t i = 0; i < count; i++) {
        const struct sweep *w = &fitted[i].sweep;
        *fitted[i].nominee =
            input_of(w, farthest(f, &b, i * SWEEP_LENGTH, w->component, &fitted[i].model));
    }
    free_batch(&b);
    return failure_of(s) ? 0 : count * SWEEP_LENGTH;
}

uint64_t run_sweeps(const struct subject *s, const struct hunt *h, double deadline, size_t n,
                    const struct sweep *sweeps, struct point *nominees)
{
    for (size_t i = 0; i < n; i++)
        nominees[i] = sweeps[i].first;
    uint64_t swept = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : swept)
    for (size_t i = 0; i < n; i += SWEEPS_PER_BATCH)
        if (!must_stop(s) && seconds_now() < deadline)
            swept += run_batch(s, h, n - i < SWEEPS_PER_BATCH ? n - i : SWEEPS_PER_BATCH,
                               sweeps + i, nominees + i);
    return swept;
}
