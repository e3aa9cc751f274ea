#include "hunt/survey.h"

#include <math.h>
#include <stdlib.h>

#include "console/messages.h"
#include "console/progress.h"
#include "digests/inputs.h"

double axis_position(const struct axis *a, uint64_t bits)
{
    double x = a->linear ? value_of(a->type, bits) : (double)place_of(a->type, bits);
    return a->high > a->low ? (x - a->low) / (a->high - a->low) : 0.5;
}

uint64_t axis_number(const struct axis *a, double position)
{
    double x = fmin(a->low + position * (a->high - a->low), a->high);
    return a->linear ? nearest(a->type, x) : at_place(a->type, (uint64_t)x);
}

static struct axis axis_between(const struct type *t, uint64_t first, uint64_t last)
{
    uint64_t largest = place_of(t, infinity_bits(t) - 1), least = all_bits(t) - largest;
    first = first < least ? least : first > largest ? largest : first;
    last = last > largest ? largest : last < least ? least : last;
    double low = value_of(t, at_place(t, first)), high = value_of(t, at_place(t, last));
    double far = fmax(fabs(low), fabs(high)), near = fmin(fabs(low), fabs(high));
    if (low <= 0 && high >= 0 ? far <= 1000 : far / 1000 <= near)
        return (struct axis){t, true, low, high};
    return (struct axis){t, false, (double)first, (double)last};
}

static struct axis axis_around(const struct function *f, const struct point *list, size_t count)
{
    uint64_t first = UINT64_MAX, last = 0;
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < coordinates(f) - takes_exponent(f); k++) {
            uint64_t place = place_of(f->in, list[i].at[k]);
            if (!isfinite(value_of(f->in, list[i].at[k])))
                continue;
            first = place < first ? place : first;
            last = place > last ? place : last;
        }
    }
    return axis_between(f->in, first, last);
}

/* Every cell of the map gets its share of points, each somewhere inside it. */
static struct point even_point(const struct function *f, const struct survey *v, size_t i,
                               struct random *r)
{
    struct point p = {{0}};
    for (int k = 0; k < coordinates(f); k++) {
        double position = draw_real(r, 0, 1);
        if (k == v->across)
            position = ((double)(i % MAP_CELLS) + position) / MAP_CELLS;
        else if (k == v->up)
            position = ((double)(i / MAP_CELLS % MAP_CELLS) + position) / MAP_CELLS;
        p.at[k] = axis_number(&v->axis, position);
    }
    if (takes_exponent(f))
        p.at[1] = ordinary_point(f, r).at[1];
    return p;
}

struct survey take_survey(const struct subject *s, const struct hunt *h, const struct point *list,
                          size_t count, struct tally *t)
{
    enum { CHUNK = 4096 };
    const struct function *f = s->function;
    const int drawn = coordinates(f) - takes_exponent(f);
    struct survey v = {.axis = list ? axis_around(f, list, count)
                                    : axis_between(f->in, h->first, h->last),
                       .across = drawn > 1 ? drawn - 2 : 0,
                       .up = drawn - 1,
                       .count = list        ? count
                                : drawn > 1 ? (size_t)4 * MAP_CELLS * MAP_CELLS
                                            : DOTS};
    v.dots = allocate(v.count, sizeof *v.dots);
    struct point *points = allocate(CHUNK, sizeof *points);
    struct judgement *judgements = allocate(CHUNK, sizeof *judgements);
    struct random r = {h->seed};
    struct progress progress = start_progress();
    for (size_t start = 0; start < v.count; start += CHUNK) {
        size_t n = v.count - start < CHUNK ? v.count - start : CHUNK;
        for (size_t i = 0; i < n; i++)
            points[i] = list ? list[start + i] : even_point(f, &v, start + i, &r);
        examine(s, n, points, judgements, t);
        for (size_t i = 0; i < n; i++)
            v.dots[start + i] =
                (struct dot){(float)axis_position(&v.axis, points[i].at[v.across]),
                             (float)axis_position(&v.axis, points[i].at[v.up]), judgements[i]};
        show_progress(&progress, (double)(start + n) / (double)v.count, -1);
    }
    end_progress(&progress);
    free(points);
    free(judgements);
    return v;
}
