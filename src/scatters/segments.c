#include "scatters/segments.h"

#include <string.h>

#include "runtime/counts.h"
#include "runtime/platform.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

/* The list's room also serves the sort, as its second array. */
struct segments lb_new_segments(const struct sparse_product *p)
{
    _Static_assert(sizeof(struct segment) == sizeof(struct term), "they share their room");
    struct term *room = allocate_bytes(2 * (double)p->k * sizeof *room);
    return (struct segments){room, room ? (void *)(room + p->k) : NULL, 0, 0};
}

static void sort_by_digit(lb_i64 count, const struct term *from, struct term *to, int shift)
{
    lb_i64 next[DIGITS] = {0};
    for (lb_i64 j = 0; j < count; j++)
        next[from[j].target >> shift & (DIGITS - 1)]++;
    for (lb_i64 digit = 0, start = 0; digit < DIGITS; digit++) {
        start += next[digit];
        next[digit] = start - next[digit];
    }
    for (lb_i64 j = 0; j < count; j++)
        to[next[from[j].target >> shift & (DIGITS - 1)]++] = from[j];
}

/* A radix sort, whose time grows with the logarithm of the n rows alone. */
static void sort_by_target(const struct segments *s, lb_i64 n)
{
    struct term *from = s->terms, *to = (void *)s->list;
    for (int shift = 0; shift < 64 && (n - 1) >> shift; shift += DIGIT_BITS) {
        struct term *sorted = to;
        sort_by_digit(s->term_count, from, sorted, shift);
        to = from;
        from = sorted;
    }
    if (from != s->terms)
        memcpy(s->terms, from, (size_t)s->term_count * sizeof *from);
}

static double weight_at(const struct strided *w, const void *weights, lb_i64 j)
{
    return !w->type                 ? 1
           : w->type == LB_TYPE_F64 ? ((const double *)weights)[j * w->step[0]]
                                    : (double)((const float *)weights)[j * w->step[0]];
}

void lb_find_segments(const struct sparse_product *p, lb_i64 member, struct segments *s)
{
    const lb_i64 *source = start_of(&p->source, member), *target = start_of(&p->target, member);
    const lb_i64 *divisor = p->divisor.type ? start_of(&p->divisor, member) : NULL;
    const void *weights = start_of(&p->weight, member);
    bool is_sorted = true;
    lb_i64 count = 0;
    for (lb_i64 j = 0, before = 0; j < p->k; j++) {
        const struct term t = {source[j * p->source.step[0]], target[j * p->target.step[0]],
                               weight_at(&p->weight, weights, j)};
        s->terms[count] = t;
        count += t.weight != 0;
        is_sorted &= before <= t.target;
        before = t.target;
    }
    s->term_count = count;
    if (!is_sorted)
        sort_by_target(s, p->n);

    s->count = 0;
    for (lb_i64 j = 0; j < count; j++) {
        const lb_i64 row = s->terms[j].target;
        s->list[s->count] =
            (struct segment){row, j + 1, divisor ? divisor[row * p->divisor.step[0]] : 1};
        s->count += j + 1 == count || s->terms[j + 1].target != row;
    }
}
