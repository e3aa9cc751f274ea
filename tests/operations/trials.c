#include "operations/trials.h"

#include <inttypes.h>
#include <stdio.h>

#include "cases/drawing.h"
#include "operations/shapes.h"

#define CALL(name, ...) lb_##name(__VA_ARGS__)
#define AT(T, x) (T *)start_of(&(x), 0) /* NOLINT(bugprone-macro-parentheses) */
#include "operations/typed_calls.h"

enum { DRAWN_CASES = 16, SEEDS_OF_A_TYPE = 1000001 }; /* so no digest has these seeds */

lb_i64 busy_members = 16;

static void sometimes_reverse(struct strided *x, lb_i64 length, struct random *r)
{
    if (length && one_in(r, 2)) {
        x->first += (length - 1) * x->step[0];
        x->step[0] = -x->step[0];
    }
}

/* Gives the case what only a typed call takes, and takes away what that cannot. */
static void choose_route(struct trial *t, enum route route)
{
    struct test_case *c = &t->c;
    struct problem *p = &c->p;
    struct random r = {t->seed};
    if (!route || c->runs != 1 || (c->f->kind != A_SUM && p->operation > LB_POTRF))
        return;
    t->route = route;
    if (p->operation == LB_GEMM && p->gemm.n == 1) {
        p->gemm.conjugate_b = false;
        sometimes_reverse(&p->gemm.b, p->gemm.k, &r);
        sometimes_reverse(&p->gemm.c, p->gemm.m, &r);
    } else if (p->operation == LB_TRSM && p->trsm.k == 1 && !p->trsm.alpha) {
        sometimes_reverse(&p->trsm.b, p->trsm.n, &r);
    } else if (p->operation == LB_POTRF && p->potrf.minor.type) {
        free(p->potrf.minor.data);
        lay_out(c, 1, AS_COLUMNS, 0, &r);
    } else if (p->operation == LB_DOT && c->f->in == &type_f32 && route == OTHERWISE_TYPED) {
        free_case(c);
        *c = laid_out(bare_case(c->f, p->count, p->size), AS_COLUMNS, &r);
        fill_case(c, false, &r);
    }
}

/* Half of the trials take the general call. */
static void try_case(struct test_case c, uint64_t seed, void (*check)(const struct trial *t))
{
    static const enum route routes[] = {GENERAL, TYPED, GENERAL, OTHERWISE_TYPED};
    struct trial t = {c, GENERAL, seed};
    choose_route(&t, routes[seed % LENGTH(routes)]);
    check(&t);
    free_case(&t.c);
}

static bool has_shape(const struct function *f, int operation)
{
    return operation == (operation == ANY_SUM && f->kind == A_SUM ? ANY_SUM : f->operation);
}

void for_each_dense_trial(const struct function *f, void (*check)(const struct trial *t))
{
    static const float narrow[] = {0.75F, -1.5F};
    static const double wide[] = {0.75, -1.5};
    const struct row *row = &lb_rows[f->operation];
    for (const struct dense_shape *s = dense_shapes; s < dense_shapes + LENGTH(dense_shapes); s++) {
        if (!has_shape(f, s->operation))
            continue;
        struct test_case c = bare_case(f, s->members == BUSY ? busy_members : s->members, s->sizes);
        shape_case(&c, NULL);
        for (int i = 0; i < row->attribute_count; i++)
            if (row->attributes[i].kind == FLAG_ATTRIBUTE)
                c.p.attribute[i].integer = s->has_flags;
        if (f->operation == LB_GEMM) /* so that it reads c */
            c.p.gemm.beta = f->in->bits == 64 ? (const void *)wide : narrow;
        c = laid_out(c, s->layout, NULL);
        fill_case(&c, true, &(struct random){1});
        try_case(c, 0, check);
    }
}

void for_each_trial(const struct function *f, enum extent extent,
                    void (*check)(const struct trial *t))
{
    static const lb_i64 small[] = {5, 3, 9, 2, 4, 3, 2, 2, 2, 2, 2, 2};
    _Static_assert(LENGTH(small) >= MOST_SIZES, "each size needs a value");
    const int type = f->operand_types[0];
    const uint64_t first = SEEDS_OF_A_TYPE * (uint64_t)type;
    if (f->kind != A_SUM && (extent > FEW || f->in->bits > 16))
        try_case(shaped_case(f, 2, small, first), first, check);
    for (uint64_t seed = first; extent > FEW && seed < first + DRAWN_CASES; seed++)
        try_case(drawn_case(f, seed), seed, check);
    for (const struct shape *s = shapes; s < shapes + LENGTH(shapes); s++) {
        const bool is_ours = has_shape(f, s->operation);
        for (int i = 0; is_ours && s->types >> type & 1 && s->extent <= extent && i < s->cases;
             i++) {
            const uint64_t seed = first + 101 * (uint64_t)(s - shapes + 1) + (uint64_t)i;
            const lb_i64 members = s->members == BUSY ? busy_members : s->members;
            try_case(shaped_case(f, members, s->sizes, seed), seed, check);
        }
    }
    if (extent == ALL)
        for_each_dense_trial(f, check);
}

struct test_case result_on_host(const struct trial *t, lb_status *status)
{
    struct test_case c = copy_of_case(&t->c);
    *status = t->route ? typed_call(&c.p, t->route) : compute_on_host(&c);
    if (*status && *status != LB_NOT_POSITIVE_DEFINITE && *status != LB_BAD_INDEX)
        refuse("%s %s, seed %" PRIu64 ": %s", c.f->name, c.f->type, t->seed,
               lb_status_message(*status));
    return c;
}

static void describe(const struct trial *t)
{
    const struct test_case *c = &t->c;
    const struct row *row = &lb_rows[c->p.operation];
    printf("  route %d, seed %" PRIu64 ", %ld runs of %ld members", t->route, t->seed,
           (long)c->runs, (long)c->p.count);
    for (int i = 0; i < row->size_count; i++)
        printf(", %s %ld", row->sizes[i].name, (long)c->p.size[i]);
    for (int i = 0; i < row->attribute_count; i++) {
        const union attribute a = c->p.attribute[i];
        const enum attribute_kind kind = row->attributes[i].kind;
        const int type = c->p.operand[first_result(row)].type;
        printf(", %s %g", row->attributes[i].name,
               kind == REAL_ATTRIBUTE     ? a.real
               : kind == FACTOR_ATTRIBUTE ? creal(factor_or((double)NAN, a.factor, type))
                                          : (double)a.integer);
    }
    FOR_OPERANDS (k, c) {
        const struct strided *x = &c->p.operand[k];
        printf("\n  %s in %s from %ld, with strides %ld %ld %ld %ld", row->operands[k].name,
               type_of_code(x->type)->name, (long)x->first, (long)c->run_stride[k], (long)x->stride,
               (long)x->step[0], (long)x->step[1]);
    }
    putchar('\n');
}

bool agree(const struct trial *t, const struct test_case *found, const struct test_case *expected,
           const char *place)
{
    FOR_OPERANDS (k, found) {
        const void *x = found->p.operand[k].data, *y = expected->p.operand[k].data;
        if (memcmp(x, y, found->bytes[k]) == 0)
            continue;
        const struct type *type = type_of_code(found->p.operand[k].type);
        size_t i = 0;
        while (get_part(type, x, i) == get_part(type, y, i))
            i++;
        printf("%s %s on %s: element %zu of %s's array has the bits %" PRIx64 ", not %" PRIx64 "\n",
               found->f->name, found->f->type, place, i / (size_t)type->parts,
               rule_of(found, k)->name, get_part(type, x, i), get_part(type, y, i));
        describe(t);
        return false;
    }
    return true;
}
