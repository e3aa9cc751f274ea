#include "cases/hostile.h"

#include <math.h>
#include <stdlib.h>

#include "console/messages.h"

const char *line_kind_name(int operation, enum line_kind kind)
{
    static const char *const names[2][LINE_KINDS] = {
        {"ordinary", "whole range", "window", "cancelling", "tie", "broken tie", "special values"},
        {"ordinary", "whole range", "window", "masked", "crowded", "dominated", "special values"}};
    return names[adds_exponentials(operation)][kind];
}

/* A line that is being filled from its start. */
struct filler {
    const struct type *t;
    struct random *random;
    struct element *line;
    lb_i64 n, filled;
    int low, high; /* the exponent fields that numbers are drawn from */
};

static uint64_t draw_number(const struct filler *f)
{
    uint64_t field = (uint64_t)draw_between(f->random, f->low, f->high), rest = draw(f->random);
    uint64_t hidden = UINT64_C(1) << (f->t->digits - 1);
    return field * hidden | (rest & (sign_bit(f->t) | (hidden - 1)));
}

static struct element draw_element(const struct filler *f)
{
    struct element e;
    for (int part = 0; part < 2; part++) {
        e.x[part] = draw_number(f);
        e.y[part] = draw_number(f);
    }
    return e;
}

static void choose_window(struct filler *f)
{
    int last = 2 * f->t->emax, width = (int)draw_length(f->random, 7) % (last + 1);
    int place = draw_between(f->random, 0, 5), anywhere = draw_between(f->random, 0, last - width);
    /* The last two places are where products and squares leave the range. */
    int lows[] = {anywhere, anywhere, 0, last - width, (last - width) / 4, (last - width) * 3 / 4};
    f->low = lows[place];
    f->high = f->low + width;
}

static void append(struct filler *f, struct element e)
{
    if (f->filled < f->n)
        f->line[f->filled++] = e;
}

/* An element whose term is x in each part, in a sum and in a dot product alike. */
static struct element plain_term(const struct filler *f, double x)
{
    return (struct element){{nearest(f->t, x), nearest(f->t, x)}, {nearest(f->t, 1), 0}};
}

static void append_cancelling_pairs(struct filler *f, lb_i64 pairs)
{
    for (; pairs > 0 && f->filled + 2 <= f->n; pairs--) {
        struct element e = draw_element(f);
        append(f, e);
        e.x[0] ^= sign_bit(f->t);
        e.x[1] ^= sign_bit(f->t);
        append(f, e);
    }
}

/* A midpoint of the result's format is (units + 1/2) 2^exponent. */
struct midpoint {
    uint64_t units;
    int exponent;
};

/* One whose pieces fit both formats, though at the top its upper neighbour may be infinite. */
static struct midpoint draw_midpoint(const struct filler *f, const struct type *result, int room)
{
    int emax = result->emax < f->t->emax ? result->emax : f->t->emax;
    int lowest = 2 - emax - (result->digits < f->t->digits ? result->digits : f->t->digits) + 1;
    int highest = emax + 1 - result->digits - room;
    struct midpoint m = {draw(f->random) >> (64 - result->digits),
                         draw_between(f->random, lowest, highest > lowest ? highest : lowest)};
    if (one_in(f->random, 16))
        m = (struct midpoint){~UINT64_C(0) >> (64 - result->digits), highest};
    m.units |= UINT64_C(1) << (result->digits - 1);
    return m;
}

/* The sum of these terms is units 2^exponent. */
static void append_multiple(struct filler *f, uint64_t units, int exponent, double sign)
{
    for (; units; units >>= f->t->digits, exponent += f->t->digits) {
        uint64_t piece = units & ((UINT64_C(1) << f->t->digits) - 1);
        append(f, plain_term(f, sign * ldexp((double)piece, exponent)));
    }
}

/* The sum of these terms' squares is the midpoint's square: (u + 1/2)^2 = u^2 + 1/4 + u. */
static void append_root_tie(struct filler *f, struct midpoint m)
{
    __extension__ unsigned __int128 rest = m.units;
    for (rest = 4 * rest * (rest + 1) + 1; rest;) {
        uint64_t root = 0;
        for (int bit = 62, kept = 0; bit >= 0 && kept < f->t->digits; bit--, kept += root != 0) {
            __extension__ unsigned __int128 trial = root | UINT64_C(1) << bit;
            root = trial * trial <= rest ? (uint64_t)trial : root;
        }
        rest -= __extension__(unsigned __int128) root * root;
        append(f, (struct element){{nearest(f->t, ldexp((double)root, m.exponent - 1))}, {0}});
    }
}

static void append_tie(struct filler *f, const lb_reduction *r, bool broken)
{
    double sign = one_in(f->random, 2) ? -1 : 1;
    int room = r->operation == LB_MEAN ? 64 - __builtin_clzll((uint64_t)r->n) : 0;
    struct midpoint m = draw_midpoint(f, type_of_code(r->result_type), room);
    if (r->operation == LB_NORM)
        append_root_tie(f, m);
    /* A mean's sum is n midpoints, which is one for each bit of n. */
    uint64_t times = r->operation == LB_MEAN ? (uint64_t)r->n : r->operation != LB_NORM;
    for (int bit = 0; times >> bit; bit++)
        if (times >> bit & 1)
            append_multiple(f, 2 * m.units + 1, m.exponent - 1 + bit, sign);
    uint64_t least = 1 | (draw(f->random) & sign_bit(f->t));
    if (broken)
        append(f, (struct element){{least, least ^ sign_bit(f->t)}, {1, 0}});
    if (r->operation != LB_NORM && !one_in(f->random, 4))
        append_cancelling_pairs(f, f->n);
}

static void append_ordinary(struct filler *f, double centre, double radius)
{
    while (f->filled < f->n) {
        struct element e;
        for (int part = 0; part < 2; part++) {
            e.x[part] = nearest(f->t, centre + draw_real(f->random, -radius, radius));
            e.y[part] = nearest(f->t, draw_real(f->random, -1, 1));
        }
        append(f, e);
    }
}

static void append_specials(struct filler *f)
{
    const uint64_t sign = sign_bit(f->t), infinity = infinity_bits(f->t);
    const uint64_t specials[] = {0, sign, infinity, infinity | sign, infinity + 1, all_bits(f->t)};
    const uint64_t backgrounds[] = {sign, sign, 0, infinity | sign};
    uint64_t choice = draw_up_to(f->random, LENGTH(backgrounds));
    if (choice == LENGTH(backgrounds))
        append_ordinary(f, 0, 1);
    while (f->filled < f->n)
        append(f, (struct element){{backgrounds[choice], backgrounds[choice]}, {1, 1}});
    for (int count = draw_between(f->random, 0, 3); count; count--) {
        struct element *e = &f->line[draw_up_to(f->random, (uint64_t)f->n - 1)];
        uint64_t *parts = one_in(f->random, 4) ? e->y : e->x;
        int part = draw_between(f->random, 0, f->t->parts - 1);
        parts[part] = specials[draw_up_to(f->random, LENGTH(specials) - 1)];
    }
}

/* Scores around a centre. The widest reach past the point where their exponentials underflow. */
static void append_scores(struct filler *f, enum line_kind kind)
{
    double radius = ldexp(1, draw_between(f->random, -6, f->t->bits == 64 ? 10 : 7));
    double centre = draw_real(f->random, -1, 1);
    centre = ldexp(centre, draw_between(f->random, -4, f->t->digits + 2));
    if (kind == BROKEN_TIE_LINE)
        append(f, plain_term(f, centre + draw_real(f->random, 0, f->t->bits == 64 ? 760 : 110)));
    append_ordinary(f, kind == ORDINARY_LINE ? 0 : centre, radius);
    uint64_t mask = (infinity_bits(f->t) - one_in(f->random, 2)) | sign_bit(f->t);
    for (lb_i64 i = 0; kind == CANCELLING_LINE && i < f->n / 2; i++)
        f->line[i].x[0] = mask;
}

enum line_kind fill_line(const lb_reduction *r, enum line_kind kind, struct random *random,
                         struct element line[])
{
    struct filler f = {type_of_code(r->type), random, line, r->n, 0, 0, 0};
    kind = kind < LINE_KINDS ? kind : (enum line_kind)draw_up_to(random, LINE_KINDS - 1);
    if (!r->n)
        return kind;
    f.high = 2 * f.t->emax;
    if (kind == WINDOW_LINE || (kind != WHOLE_RANGE_LINE && one_in(random, 2)))
        choose_window(&f);

    if (kind == SPECIAL_LINE) {
        append_specials(&f);
    } else if (kind == WHOLE_RANGE_LINE || kind == WINDOW_LINE) {
        while (f.filled < f.n)
            append(&f, draw_element(&f));
    } else if (adds_exponentials(r->operation)) {
        append_scores(&f, kind);
    } else if (kind == ORDINARY_LINE) {
        append_ordinary(&f, draw_between(random, 0, 1), 1);
    } else if (kind == CANCELLING_LINE) {
        append_cancelling_pairs(&f, f.n / 2 - draw_between(random, 0, 2));
        choose_window(&f);
        while (f.filled < f.n)
            append(&f, draw_element(&f));
    } else {
        append_tie(&f, r, kind == BROKEN_TIE_LINE);
    }
    while (f.filled < f.n)
        append(&f, plain_term(&f, 0));
    shuffle_line(line, r->n, random);
    return kind;
}

void fill_lines(struct test_case *c, enum line_kind kind, struct random *random)
{
    const lb_reduction r = reduction_of(&c->p);
    struct element *line = allocate((size_t)r.n, sizeof *line);
    c->kinds = allocate((size_t)lines_in(c, 0), 1);
    for (lb_i64 number = 0; number < c->runs * r.lines; number++) {
        c->kinds[number] = (unsigned char)fill_line(&r, kind, random, line);
        put_line(c, number, line);
    }
    free(line);
}

void put_line(const struct test_case *c, lb_i64 number, const struct element line[])
{
    for (int k = 0; k <= reads_y(c->p.operation); k++) {
        const struct tensor_line x = line_of(c, k, number);
        for (lb_i64 i = 0; i < x.n; i++)
            for (int part = 0; part < x.t->parts; part++)
                set_bits(x, i, part, (k ? line[i].y : line[i].x)[part]);
    }
}

void get_line(const struct test_case *c, lb_i64 number, struct element line[])
{
    for (int k = 0; k <= reads_y(c->p.operation); k++) {
        const struct tensor_line x = line_of(c, k, number);
        for (lb_i64 i = 0; i < x.n; i++)
            for (int part = 0; part < x.t->parts; part++)
                (k ? line[i].y : line[i].x)[part] = get_bits(x, i, part);
    }
}

void shuffle_line(struct element line[], lb_i64 n, struct random *random)
{
    for (; n > 1; n--) {
        struct element *chosen = &line[draw_up_to(random, (uint64_t)n - 1)], last = line[n - 1];
        line[n - 1] = *chosen;
        *chosen = last;
    }
}
