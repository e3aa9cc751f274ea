#include "cases/drawing.h"

#include <stdlib.h>

#include "cases/form.h"
#include "cases/hostile.h"
#include "console/messages.h"

#define DRAW_FROM(choices, random) (choices)[draw_up_to(random, LENGTH(choices) - 1)]

#define LIST(constant, name) [constant] = &name##_form,
static const struct form *const forms[OPERATION_COUNT] = {FOR_EACH_FORM(LIST)};

void fill_operand(const struct test_case *c, int k, int rarity, struct random *random)
{
    const int type = c->p.operand[k].type;
    const bool is_mask = rule_of(c, k)->types[c->p.operand[0].type] >> LB_TYPE_BOOL & 1;
    struct element *hostile = allocate((size_t)length_of(c, k), sizeof *hostile);
    for (lb_i64 number = 0, lines = lines_in(c, k); number < lines; number++) {
        const struct tensor_line x = line_of(c, k, number);
        const uint64_t sign = sign_bit(x.t), tiny[] = {0, 0, 1, UINT64_C(3) << x.t->digits};
        const int masked = is_mask ? draw_between(random, 1, 8) : 0;
        const bool is_hostile = rarity > 0 && type != LB_TYPE_BOOL && one_in(random, rarity);
        if (is_hostile)
            fill_line(&(lb_reduction){LB_SUM, type, type, .n = x.n}, LINE_KINDS, random, hostile);
        for (lb_i64 i = 0; i < x.n; i++) {
            for (int part = 0; part < x.t->parts; part++) {
                uint64_t bits = is_hostile ? hostile[i].x[part] : draw(random);
                if (masked && one_in(random, masked))
                    bits = type == LB_TYPE_BOOL ? 0 : infinity_bits(x.t) | sign;
                else if (type == LB_TYPE_BOOL || rarity == TINY)
                    bits = type == LB_TYPE_BOOL ? 1 : tiny[bits % 4] | (bits & sign);
                else if (!is_hostile)
                    bits = nearest(x.t, (double)(int64_t)bits * 0x1p-63);
                set_bits(x, i, part, bits);
            }
        }
    }
    free(hostile);
}

static int draw_rarity(bool is_tiny, int one_in_so_many, struct random *random)
{
    static const int rarities[] = {16, 3, 1};
    if (is_tiny)
        return one_in(random, 3) ? ORDINARY_NUMBERS : TINY;
    return one_in(random, one_in_so_many) ? DRAW_FROM(rarities, random) : ORDINARY_NUMBERS;
}

void fill_case(struct test_case *c, bool is_tame, struct random *random)
{
    if (c->f->kind == A_SUM && !is_tame) {
        fill_lines(c, LINE_KINDS, random);
        return;
    }
    const bool is_tiny = one_in(random, 8);
    int rarity = 0;
    FOR_OPERANDS (k, c) {
        rarity = is_tame ? ORDINARY_NUMBERS : draw_rarity(is_tiny, k ? 4 : 2, random);
        if (!rule_of(c, k)->is_result || rule_of(c, k)->is_read)
            fill_operand(c, k, rarity, random);
    }
    const int spoilt = !is_tame && one_in(random, 4) ? 2 * (int)c->p.size[0] : 0;
    const struct form *form = forms[c->p.operation];
    if (form && form->fill)
        form->fill(c, (struct filling){is_tame, rarity, spoilt}, random);
}

void shape_case(struct test_case *c, struct random *random)
{
    const struct form *form = forms[c->p.operation];
    if (form && form->shape)
        form->shape(c, random);
}

static void draw_attributes(struct test_case *c, struct random *random)
{
#define FACTORS                                                                  \
    {                                                                            \
        {1, 0}, {-1, 0}, {-0.75, 1.25}, {3.125, 0}, {1, -1}, {0, 0}, { -0.0, 0 } \
    }
    static const float narrow[][2] = FACTORS;
    static const double wide[][2] = FACTORS, reals[] = {0.125, 0.3, 1, 7.7, 1e-5, 1e-35, 0};
    const struct row *row = &lb_rows[c->p.operation];
    for (int i = 0; i < row->attribute_count; i++) {
        const enum attribute_kind kind = row->attributes[i].kind;
        union attribute *a = &c->p.attribute[i];
        if (kind == REAL_ATTRIBUTE)
            a->real = DRAW_FROM(reals, random);
        else if (kind != FACTOR_ATTRIBUTE)
            a->integer = kind == FLAG_ATTRIBUTE ? one_in(random, 2) : draw_between(random, -1, 2);
        else if (one_in(random, 2))
            a->factor = c->f->in->bits == 64 ? (const void *)DRAW_FROM(wide, random)
                                             : DRAW_FROM(narrow, random);
    }
}

/* Any of the types that an operand may have, if there is a choice. */
static int draw_type(const struct test_case *c, int k, struct random *random)
{
    const unsigned allowed = rule_of(c, k)->types[c->p.operand[0].type];
    int type = c->p.operand[k].type;
    if (rule_of(c, k)->is_optional && one_in(random, 3))
        return 0;
    if (allowed & (allowed - 1) && one_in(random, 2))
        do
            type = draw_between(random, 1, LB_TYPE_BOOL);
        while (!(allowed >> type & 1));
    return type;
}

static struct test_case completed(struct test_case c, struct random *random)
{
    draw_attributes(&c, random);
    shape_case(&c, random);
    FOR_OPERANDS (k, &c) {
        const struct operand_rule *rule = rule_of(&c, k);
        const int axes = rule->core_count > 1 && !rule->is_matrix ? 7 : 3;
        const int repeats = !rule->is_result && one_in(random, 3) ? (int)draw(random) & axes : 0;
        c.p.operand[k].type = draw_type(&c, k, random);
        if (c.p.operand[k].type)
            lay_out(&c, k, (enum layout)draw_up_to(random, LAYOUTS - 1), repeats, random);
    }
    fill_case(&c, false, random);
    return c;
}

struct test_case shaped_case(const struct function *f, lb_i64 members, const lb_i64 sizes[],
                             uint64_t seed)
{
    return completed(bare_case(f, members, sizes), &(struct random){mix(seed)});
}

/* Half of the counts are beside a power of two, where the kernels' blocks end. */
static lb_i64 draw_count(struct random *random, int most_bits)
{
    lb_i64 count = (lb_i64)draw_length(random, most_bits);
    lb_i64 power = (lb_i64)2 << draw_between(random, 0, most_bits - 1);
    return one_in(random, 2) ? count : power + draw_between(random, -2, 2);
}

static bool is_quick(const struct test_case *c)
{
    lb_i64 work = c->runs * c->p.count;
    for (int i = 0; i < lb_rows[c->p.operation].size_count; i++)
        work *= c->p.size[i];
    FOR_OPERANDS (k, c)
        if (lines_in(c, k) * most(length_of(c, k), 1) > 70000)
            return false;
    return work <= 1 << 20;
}

/* A sum has one layout, and no broadcasting, since its digest was released so. */
static struct test_case drawn_sum(const struct function *f, struct random *random)
{
    enum { MOST_ELEMENTS = 1 << 13 };
    lb_i64 n = draw_count(random, one_in(random, 32) ? 16 : 12), lines = draw_count(random, 9);
    lines = lines * n > MOST_ELEMENTS ? MOST_ELEMENTS / n : lines;
    struct test_case c = bare_case(f, most(lines, 1), &n);
    int *type = &c.p.operand[1 + reads_y(f->operation)].type;
    if (!adds_exponentials(f->operation) && one_in(random, 3))
        *type = *type >= LB_TYPE_CF32 ? draw_between(random, LB_TYPE_CF32, LB_TYPE_CF64)
                                      : draw_between(random, LB_TYPE_BF16, LB_TYPE_F64);
    c = laid_out(c, (enum layout)draw_between(random, 0, LAYOUTS - 1), random);
    draw_attributes(&c, random);
    fill_lines(&c, LINE_KINDS, random);
    return c;
}

struct test_case drawn_case(const struct function *f, uint64_t seed)
{
    struct random random = {mix(seed)};
    if (f->kind == A_SUM)
        return drawn_sum(f, &random);
    random.state += (uint64_t)f->operand_types[0];
    struct test_case c = bare_case(f, 1, (lb_i64[MOST_SIZES]){0});
    const int count = lb_rows[f->operation].size_count;
    const int bits = rule_of(&c, 0)->core_count > 1 ? 9 : 13;
    c.axes = draw_between(&random, 0, 2);
    c.runs = c.axes == 2 ? draw_between(&random, 1, 3) : 1;
    if (forms[f->operation] && forms[f->operation]->draw) {
        forms[f->operation]->draw(&c, &random);
        c.p.count = c.axes ? c.p.count : 1;
        return completed(c, &random);
    }
    /* The members and the sizes take turns to be drawn again. */
    for (int i = 0; i <= count || !is_quick(&c); i++) {
        const int turn = i % (count + 1);
        lb_i64 length = draw_count(&random, turn ? bits : 5);
        length = turn && i <= count ? most(length, draw_count(&random, bits)) : length;
        length += !length && !one_in(&random, 4);
        *(turn ? &c.p.size[turn - 1] : &c.p.count) = turn || c.axes ? length : 1;
    }
    return completed(c, &random);
}
