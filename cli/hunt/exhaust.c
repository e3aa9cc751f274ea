/* Every input. A double-precision filter judges the results that are clear of every boundary by
   FILTER_MARGIN, and MPFR settles the rest: those that may be the worst so far, those near half an
   ulp or one, and every disagreement about a zero, an infinity or a NaN. */
#include <math.h>

#include "console/progress.h"
#include "hunt/hunt.h"
#include "runtime/vectorised.h"

enum { CHUNK = 512 };

static inline double power_of_two(int64_t e)
{
    return (double_pun){(uint64_t)(1023 + e) << 52}.value;
}

/* The error of each result where the filter can vouch for the verdict and it is under `bar`, and
   otherwise -1. It has no branches, so that it runs in vectors. */
VECTORISED static void filtered_errors(const struct type *t, const double *results,
                                       const double *estimates, double bar, double *errors)
{
    const int64_t emax = t->emax, emin = emin_of(t), fraction = t->digits - 1;
    const double lowest = power_of_two(fraction), overflow = power_of_two(emax + 1) * (1 + 0x1p-30);
    for (size_t i = 0; i < CHUNK; i++) {
        double y = results[i], estimate = estimates[i];
        uint64_t bits = (double_pun){.value = estimate}.bits;
        int64_t exponent = (int64_t)(bits >> 52 & 0x7ff) - 1023;
        exponent = exponent < emin ? emin : exponent > emax ? emax : exponent;
        double per_ulp = power_of_two(fraction - exponent);
        double error = fabs(y - estimate) * per_ulp, units = fabs(estimate) * per_ulp;

        /* At a power of two the spacing is in doubt, and just above one, a result from below it may
           be within an ulp and still no neighbour. */
        int whole = (fabs(y) * per_ulp >= lowest) | (units < lowest);
        int clear = (error < FILTER_MARGIN) |
                    ((error < bar) & (fabs(fabs(error - 0.75) - 0.25) > FILTER_MARGIN) & whole &
                     (fabs(units - lowest) > FILTER_MARGIN) & (units < 2 * lowest - FILTER_MARGIN));
        int same_sign = (int64_t)(bits ^ (double_pun){.value = y}.bits) >= 0;
        int overflows = (fabs(y) == (double)INFINITY) & (fabs(estimate) > overflow);
        int both_nan = (y != y) & (estimate != estimate);
        errors[i] = both_nan | (overflows & same_sign) ? 0 : clear & same_sign ? error : -1;
    }
}

/* Filters one component of a chunk against what `seen` holds so far. */
VECTORISED static void filter_chunk(const struct function *f, const struct batch *b, size_t start,
                                    int k, const struct component_tally *seen, double *errors)
{
    const struct type in = *f->in, out = *component_type(f, k);
    struct filter estimate = filter_of(f, k);
    double results[CHUNK], estimates[CHUNK];
    for (size_t i = 0; i < CHUNK; i++)
        results[i] = value_of(&out, get_part(&out, b->arrays[f->inputs + k], start + i));
    for (size_t i = 0; i < CHUNK; i++)
        estimates[i] = value_of(&in, get_part(&in, b->arrays[0], start + i));
    for (size_t i = 0; f->inputs == 1 && i < CHUNK; i++)
        estimates[i] = estimate.unary(estimates[i]);
    for (size_t i = 0; f->inputs == 2 && i < CHUNK; i++)
        estimates[i] = estimate.binary(f->in, estimates[i],
                                       value_of(&in, get_part(&in, b->arrays[1], start + i)));
    filtered_errors(&out, results, estimates, seen->worst.ulp * (1 - 0x1p-30) - FILTER_MARGIN,
                    errors);
}

/* Counts the inputs whose every component the filter passed, and returns how many those are. */
VECTORISED static size_t count_passed(const struct function *f, double errors[][CHUNK], size_t n,
                                      struct tally *t)
{
    const double limit = f->promise == ROUNDED ? 0.5 : 1;
    const int last = components(f) > 1;
    size_t passed = 0;
    for (int k = 0; k <= last; k++) {
        uint64_t rounded = 0, broken = 0;
        passed = 0;
        for (size_t i = 0; i < n; i++) {
            uint64_t clear = (errors[0][i] >= 0) & (errors[last][i] >= 0);
            passed += clear;
            rounded += clear & (errors[k][i] < 0.5);
            broken += clear & (errors[k][i] > limit);
        }
        t->of[k].worst.count += passed;
        t->of[k].rounded += rounded;
        t->of[k].broken.count += broken;
    }
    t->evaluations += passed;
    return passed;
}

static void sift(const struct function *f, const struct batch *b, size_t start, size_t n,
                 struct tally *t)
{
    double errors[MAX_COMPONENTS][CHUNK];
    int last = components(f) > 1;
    bool filtered = input_bits(f) > 16 && t->of[0].worst.count && t->of[last].worst.count;
    for (int k = 0; filtered && k <= last; k++)
        filter_chunk(f, b, start, k, &t->of[k], errors[k]);
    if (filtered && count_passed(f, errors, n, t) == n)
        return;

    for (size_t i = 0; i < n; i++) {
        if (filtered && errors[0][i] >= 0 && errors[last][i] >= 0)
            continue;
        struct point p = get_point(f, b, start + i);
        struct result y = get_result(f, b, start + i);
        struct judgement j = judge(f, &p, &y);
        count_in(t, f, &p, &y, &j);
    }
}

void exhaust(const struct subject *s, const struct hunt *h, struct tally *t)
{
    /* Blocks are taken in a scattered order, so that the bar rises early and a run that is stopped
       has seen some of everything. The stride is a prime above any number of blocks. */
    const uint64_t block = best_block(s), stride = 2654435761U;
    uint64_t span = h->last - h->first + 1, total = s->function->inputs == 2 ? span * span : span;
    uint64_t blocks = (total + block - 1) / block, done = 0;
    struct progress progress = start_progress();
#pragma omp parallel
    {
        struct batch b = new_batch(s->function, block);
        struct tally mine = {0};
#pragma omp for schedule(dynamic) nowait
        for (uint64_t turn = (uint64_t)h->shard; turn < blocks; turn += (uint64_t)h->shards) {
            if (must_stop(s))
                continue;
            uint64_t start = turn * stride % blocks * block;
            size_t n = total - start < block ? total - start : block;
            put_places(s->function, &b, h->first, span, start, n);
            s->run(s, n, b.arrays);
            for (size_t i = 0; i < n && !failure_of(s); i += CHUNK)
                sift(s->function, &b, i, n - i < CHUNK ? n - i : CHUNK, &mine);
#pragma omp critical(progress)
            show_progress(&progress, (double)(done += n) * h->shards / (double)total,
                          max_ulp(&mine));
        }
#pragma omp critical(tally)
        add_tally(t, &mine);
        free_batch(&b);
    }
    end_progress(&progress);
}
