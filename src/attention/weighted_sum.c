/* Weighted sums of rows, which is attention's second product. Each entry is a correctly rounded dot
   product, so that weights of zero change nothing wherever they stand.

   On the host, for a few rows or in f64, that is lb_reduce. Otherwise the f64 product of the
   widened factors comes first. Its terms are exact, and it makes at most d = 128 + k / 128
   roundings in a row, so its error is below (d + 1) 2^-53 sum |a| max |b|. The bound below has
   twice that, which covers its own roundings and those of the interval's ends. If both ends round
   to the same float, that is the entry. */
#include <math.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "matrix/workspace.h"
#include "operations/problem.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"
#include "runtime/platform.h"
#include "runtime/vectorised.h"

enum {
    FEW_ROWS = 3, /* these do not repay widening b */
    BLOCK = 96    /* the rows of a that are widened at a time */
};

/* One member of the stack. */
struct member {
    int type, size;
    int64_t m, n, k;
    const char *a, *b;
    char *c;
    int64_t a_row, a_term, b_term, b_column, c_row; /* strides */
};

static double value_at(const struct member *p, const char *array, int64_t i)
{
    return p->size == 4 ? (double)((const float *)array)[i] : ((const double *)array)[i];
}

/* Entry (i, j) from its terms that count. `terms` has room for 2 k doubles. */
static void settle(const struct member *p, int64_t i, int64_t j, double terms[])
{
    int64_t count = 0;
    for (int64_t q = 0; q < p->k; q++) {
        terms[count] = value_at(p, p->a, i * p->a_row + q * p->a_term);
        terms[p->k + count] = value_at(p, p->b, q * p->b_term + j * p->b_column);
        count += terms[count] != 0;
    }
    char *to = p->c + (i * p->c_row + j) * p->size;
    lb_reduction dot = {LB_DOT, LB_TYPE_F64, p->type, 1, count, {0, 1}, {0, 1}, {1, 1}};
    (void)lb_reduce(&dot, terms, terms + p->k, to);
    if (value_at(p, to, 0) == 0)
        memset(to, 0, (size_t)p->size);
}

/* Only a NaN or a zero can be due to the terms that do not count. */
static void by_dots(const struct member *p, double terms[])
{
    const lb_reduction dots = {
        LB_DOT, p->type, p->type, p->n, p->k, {p->b_column, p->b_term}, {0, p->a_term}, {1, 1}};
    for (int64_t i = 0; i < p->m; i++) {
        char *row = p->c + i * p->c_row * p->size;
        (void)lb_reduce(&dots, p->b, p->a + i * p->a_row * p->size, row);
        for (int64_t j = 0; j < p->n; j++) {
            double entry = value_at(p, row, j);
            if (isnan(entry))
                settle(p, i, j, terms);
            else if (entry == 0)
                memset(row + j * p->size, 0, (size_t)p->size);
        }
    }
}

VECTORISED static void widen(int64_t n, const float *x, int64_t stride, double *restrict y)
{
    for (int64_t i = 0; stride == 1 && i < n; i++)
        y[i] = (double)x[i];
    for (int64_t i = 0; stride != 1 && i < n; i++)
        y[i] = (double)x[i * stride];
}

/* A NaN is passed over, since it shows in the sums. */
VECTORISED static void keep_largest(int64_t n, const double *x, double *restrict largest)
{
    for (int64_t i = 0; i < n; i++)
        largest[i] = fabs(x[i]) > largest[i] ? fabs(x[i]) : largest[i];
}

VECTORISED static double sum_of_sizes(int64_t n, const double *x)
{
    enum { CHAINS = 16 };
    double sums[CHAINS] = {0}, sum = 0;
    int64_t i = 0;
    for (; i + CHAINS <= n; i += CHAINS)
        for (int k = 0; k < CHAINS; k++)
            sums[k] += fabs(x[i + k]);
    for (; i < n; i++)
        sum += fabs(x[i]);
    for (int k = 0; k < CHAINS; k++)
        sum += sums[k];
    return sum;
}

/* An entry that the bound does not decide becomes NaN. Returns whether there is one. */
VECTORISED static int round_row(int64_t n, const double *sums, double bound, const double *largest,
                                float *restrict row)
{
    int undecided = 0;
    for (int64_t j = 0; j < n; j++) {
        float low = (float)(sums[j] - bound * largest[j]),
              high = (float)(sums[j] + bound * largest[j]);
        row[j] = low + (low == high ? 0.0F : NAN);
        undecided |= low != high;
    }
    return undecided;
}

static size_t workspace_size(const struct member *p)
{
    int64_t rows = least(p->m, BLOCK), widened = p->n + p->k * p->n + rows * (p->k + p->n);
    return (size_t)(2 * p->k + (p->size == 4 && p->m > FEW_ROWS ? widened : 0)) * sizeof(double);
}

static lb_status by_wider_product(const struct member *p, double terms[])
{
    const int64_t n = p->n, k = p->k;
    double *largest = terms + 2 * k, *b = largest + n, *a = b + k * n;
    double *sums = a + least(p->m, BLOCK) * k;
    const double error = (double)(129 + rounded_up(k, 128)) * 0x1p-52;
    memset(largest, 0, (size_t)n * sizeof *largest);
    for (int64_t q = 0; q < k; q++) {
        widen(n, (const float *)p->b + q * p->b_term, p->b_column, b + q * n);
        keep_largest(n, b + q * n, largest);
    }
    for (int64_t first = 0; first < p->m; first += BLOCK) {
        const int64_t rows = least(p->m - first, BLOCK);
        for (int64_t i = 0; i < rows; i++)
            widen(k, (const float *)p->a + (first + i) * p->a_row, p->a_term, a + i * k);
        lb_status status = lb_gemm_f64(LB_ROW_MAJOR, LB_NO_TRANS, LB_NO_TRANS, rows, n, k, 1, a, k,
                                       b, n, 0, sums, n);
        if (status)
            return status;
        for (int64_t i = 0; i < rows; i++) {
            float *row = (float *)p->c + (first + i) * p->c_row;
            if (!round_row(n, sums + i * n, error * sum_of_sizes(k, a + i * k), largest, row))
                continue;
            for (int64_t j = 0; j < n; j++)
                if (isnan(row[j]))
                    settle(p, first + i, j, terms);
        }
    }
    return LB_SUCCESS;
}

lb_status lb_cpu_weighted_sum(const struct problem *problem)
{
    const struct weighted_sum *w = &problem->weighted_sum;
    struct member p = {.type = w->c.type,
                       .size = (int)size_of(w->c.type),
                       .m = w->m,
                       .n = w->n,
                       .k = w->k,
                       .a_row = w->a.step[0],
                       .a_term = w->a.step[1],
                       .b_term = w->b.step[0],
                       .b_column = w->b.step[1],
                       .c_row = w->c.step[0]};
    if (w->c.step[1] != 1 && w->n > 1)
        return LB_BAD_STRIDES;
    double *workspace =
        allocate_aligned(WORKSPACE_ALIGNMENT, aligned_size((int64_t)workspace_size(&p) + 1));
    lb_status status = workspace ? LB_SUCCESS : LB_NO_MEMORY;
    fp_mode saved = enter_default_mode();
    for (int64_t member = 0; member < w->count && !status; member++) {
        p.a = start_of(&w->a, member);
        p.b = start_of(&w->b, member);
        p.c = start_of(&w->c, member);
        if (p.size == 4 && p.m > FEW_ROWS && p.k)
            status = by_wider_product(&p, workspace);
        else
            by_dots(&p, workspace);
    }
    restore_mode(saved);
    free_aligned(workspace);
    return status;
}
