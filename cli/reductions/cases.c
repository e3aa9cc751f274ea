#include "reductions/cases.h"

#include <stdlib.h>
#include <string.h>

#include "console/messages.h"

static struct span lay_out(lb_strides *strides, int type, lb_i64 lines, lb_i64 n,
                           enum layout layout, struct random *random)
{
    lb_i64 gap = draw_between(random, 0, 3), step = draw_between(random, 1, 3);
    bool by_columns = layout == AS_COLUMNS || (layout == SCATTERED && one_in(random, 2));
    step = layout == SCATTERED ? step : 1;
    *strides = by_columns ? (lb_strides){step, lines * step + gap}
                          : (lb_strides){(n ? n : 1) * step + gap, step};
    lb_i64 down = (lines - 1) * strides->line, along = (n ? n - 1 : 0) * strides->element;
    struct span s = {.size = (size_t)(gap + down + along + 1) * size_of(type_of_code(type)),
                     .first = (size_t)gap};
    if (layout == SCATTERED && one_in(random, 2)) {
        strides->line = -strides->line;
        s.first += (size_t)down;
    }
    if (layout == SCATTERED && one_in(random, 2)) {
        strides->element = -strides->element;
        s.first += (size_t)along;
    }
    s.start = memset(allocate(s.size, 1), 0xff, s.size);
    return s;
}

struct sum_case empty_case(lb_reduction r, enum layout layout, struct random *random)
{
    struct sum_case c = {r, .kinds = allocate((size_t)r.lines, 1)};
    c.x = lay_out(&c.r.x, r.type, r.lines, r.n, layout, random);
    if (is_dot(r.operation))
        c.y = lay_out(&c.r.y, r.type, r.lines, r.n, layout, random);
    c.out = lay_out(&c.r.out, r.result_type, r.lines, results_of_line(&r), layout, random);
    return c;
}

void free_case(struct sum_case *c)
{
    free(c->x.start);
    free(c->y.start);
    free(c->out.start);
    free(c->kinds);
}

static size_t place_of_part(struct span s, lb_strides strides, const struct type *t, lb_i64 line,
                            lb_i64 i, int part)
{
    return (size_t)(((lb_i64)s.first + line * strides.line + i * strides.element) * t->parts +
                    part);
}

void put_line(const struct sum_case *c, lb_i64 line, const struct element elements[])
{
    const struct type *t = type_of_code(c->r.type);
    for (lb_i64 i = 0; i < c->r.n; i++) {
        for (int k = 0; k < t->parts; k++) {
            set_part(t, c->x.start, place_of_part(c->x, c->r.x, t, line, i, k), elements[i].x[k]);
            if (c->y.start)
                set_part(t, c->y.start, place_of_part(c->y, c->r.y, t, line, i, k),
                         elements[i].y[k]);
        }
    }
}

struct element get_element(const struct sum_case *c, lb_i64 line, lb_i64 i)
{
    const struct type *t = type_of_code(c->r.type);
    struct element e = {{0}, {0}};
    for (int k = 0; k < t->parts; k++) {
        e.x[k] = get_part(t, c->x.start, place_of_part(c->x, c->r.x, t, line, i, k));
        if (c->y.start)
            e.y[k] = get_part(t, c->y.start, place_of_part(c->y, c->r.y, t, line, i, k));
    }
    return e;
}

uint64_t get_sum_result(const struct sum_case *c, lb_i64 line, lb_i64 i, int part)
{
    const struct type *t = type_of_code(c->r.result_type);
    return get_part(t, c->out.start, place_of_part(c->out, c->r.out, t, line, i, part));
}

void fill_case(const struct sum_case *c, enum line_kind kind, struct random *random)
{
    struct element *elements = allocate((size_t)c->r.n + 1, sizeof *elements);
    for (lb_i64 line = 0; line < c->r.lines; line++) {
        c->kinds[line] = (unsigned char)(kind < LINE_KINDS ? kind : draw_up_to(random, kind - 1));
        fill_line(&c->r, c->kinds[line], random, elements);
        put_line(c, line, elements);
    }
    free(elements);
}

lb_reduction reduction_of(const struct sum_function *f, lb_i64 lines, lb_i64 n)
{
    int part = f->type->bits == 64 ? LB_TYPE_F64 : LB_TYPE_F32;
    bool is_real = f->operation == LB_NORM && f->type->parts == 2;
    return (lb_reduction){f->operation, f->type_code, is_real ? part : f->type_code, lines, .n = n};
}

/* Half of the counts are beside a power of two, where the code's blocks end. */
static lb_i64 draw_count(struct random *random, int most_bits)
{
    lb_i64 count = (lb_i64)draw_length(random, most_bits);
    lb_i64 power = (lb_i64)2 << draw_between(random, 0, most_bits - 1);
    return one_in(random, 2) ? count : power + draw_between(random, -2, 2);
}

struct sum_case drawn_case(const struct sum_function *f, uint64_t seed)
{
    enum { MOST_ELEMENTS = 1 << 13 };
    struct random random = {mix(seed)};
    lb_i64 n = draw_count(&random, one_in(&random, 32) ? 16 : 12), lines = draw_count(&random, 9);
    lines = lines * n > MOST_ELEMENTS ? MOST_ELEMENTS / n : lines;
    lb_reduction r = reduction_of(f, lines ? lines : 1, n);
    if (!is_softmax_family(f->operation) && one_in(&random, 3))
        r.result_type = r.result_type >= LB_TYPE_CF32
                            ? draw_between(&random, LB_TYPE_CF32, LB_TYPE_CF64)
                            : draw_between(&random, LB_TYPE_BF16, LB_TYPE_F64);
    enum layout layout = (enum layout)draw_between(&random, 0, LAYOUTS - 1);
    struct sum_case c = empty_case(r, layout, &random);
    fill_case(&c, LINE_KINDS, &random);
    return c;
}

uint64_t hash_of_results(const struct sum_case *c)
{
    const struct type *t = type_of_code(c->r.result_type);
    uint64_t hash = 1;
    for (size_t i = 0; i < c->out.size * 8 / (size_t)t->bits; i++)
        hash = mix(hash + get_part(t, c->out.start, i));
    return hash;
}

void run_case_on_host(const struct sum_case *c)
{
    lb_status status =
        lb_reduce(&c->r, first_element(c->x, c->r.type), first_element(c->y, c->r.type),
                  first_element(c->out, c->r.result_type));
    if (status)
        refuse("%s", lb_status_message(status));
}
