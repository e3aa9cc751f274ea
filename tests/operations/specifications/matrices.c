#include "operations/specifications/steps.h"

lb_status specify_gemm(const struct problem *p)
{
    const struct gemm *g = &p->gemm;
    const struct type *t = type_of_code(g->c.type);
    number *a = lines_of(&g->a, g->m, g->k, false, g->conjugate_a);
    number *b = lines_of(&g->b, g->n, g->k, true, g->conjugate_b);
    for (lb_i64 i = 0; i < g->m; i++)
        for (lb_i64 j = 0; j < g->n; j++)
            put(&g->c, i, j,
                entry_of_product(t, factor_or(1, g->alpha, t), a + i * g->k, b + j * g->k, g->k,
                                 factor_or(0, g->beta, t), get(&g->c, i, j)));
    free(a);
    free(b);
    return LB_SUCCESS;
}

/* An upper triangle's unknowns are solved from the last. */
static struct strided in_solving_order(struct strided x, const struct trsm *s, int axes)
{
    for (int i = 0; s->upper && i < axes; i++) {
        x.first += (s->n - 1) * x.step[i];
        x.step[i] = -x.step[i];
    }
    return x;
}

lb_status specify_trsm(const struct problem *p)
{
    const struct trsm *s = &p->trsm;
    const struct type *t = type_of_code(s->b.type);
    const struct strided a = in_solving_order(s->a, s, 2), b = in_solving_order(s->b, s, 1);
    const number alpha = factor_or(1, s->alpha, t);
    number *l = lines_of(&a, s->n, s->n, false, s->conjugate);
    number *sides = lines_of(&b, s->k, s->n, true, false);
    for (lb_i64 j = 0; j < s->k; j++) {
        number *x = sides + j * s->n;
        for (lb_i64 i = 0; i < s->n; i++)
            x[i] = scaled_by(t, alpha, x[i]);
        if (alpha != 0)
            substitute(t, l, s->n, s->n, s->unit, x);
        for (lb_i64 i = 0; i < s->n; i++)
            put(&b, i, j, x[i]);
    }
    free(l);
    free(sides);
    return LB_SUCCESS;
}

lb_status specify_potrf(const struct problem *p)
{
    const struct potrf *f = &p->potrf;
    number *rows = lines_of(&f->a, f->n, f->n, f->upper, false);
    number *l = allocate((size_t)(f->n * f->n), sizeof *l);
    lb_i64 minor = 0;
    for (lb_i64 i = 0; i < f->n; i++) {
        if (!factor_row(type_of_code(f->a.type), l, f->n, i, rows + i * f->n) && !minor)
            minor = i + 1;
        for (lb_i64 j = 0; j <= i; j++)
            put(&f->a, f->upper ? j : i, f->upper ? i : j, rows[i * f->n + j]);
    }
    if (f->minor.type)
        put(&f->minor, 0, 0, (double)minor);
    free(rows);
    free(l);
    return minor ? LB_NOT_POSITIVE_DEFINITE : LB_SUCCESS;
}
