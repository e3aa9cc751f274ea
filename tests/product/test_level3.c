/* The BLAS's symmetric, Hermitian and triangular products give the bits of gemm on the dense
   matrices that their operands stand for, and touch nothing else. */
#include "product/level3_calls.h"

#include <unistd.h>

#include "helpers/small_stack.h"

static struct random source = {32};
static bool refusing;

/* The library's only way to memory. */
void *aligned_alloc(size_t alignment, size_t size)
{
    void *memory = NULL;
    return refusing || posix_memalign(&memory, alignment, size) != 0 ? NULL : memory;
}

static bool has_side(const struct level3_call *p)
{
    return p->routine == SYMM || p->routine == HEMM || p->routine == TRMM;
}

static bool is_stored(const struct level3_call *p, int64_t i, int64_t j)
{
    return p->uplo == LB_LOWER ? j <= i : i <= j;
}

static int64_t place(const struct level3_call *p, struct matrix x, int64_t i, int64_t j)
{
    return p->layout == LB_ROW_MAJOR ? i * x.ld + j : j * x.ld + i;
}

/* The specification. */

/* Entry (i, j) of op(X). A routine that has a side stores one triangle of A. */
static number dense(const struct level3_call *p, const struct matrix *x, int trans, int64_t i,
                    int64_t j)
{
    const int64_t row = turns(trans) ? j : i, column = turns(trans) ? i : j;
    const bool has_form = x == &p->a && has_side(p),
               mirrored = has_form && !is_stored(p, row, column);
    if (has_form && i == j && p->routine == TRMM && p->diag == LB_UNIT)
        return 1;
    number z = get_number(p->t, x->array.start,
                          mirrored ? place(p, *x, column, row) : place(p, *x, row, column));
    if (has_form && p->routine == HEMM)
        z = i == j ? creal(z) : mirrored ? conj(z) : z;
    return trans >= LB_CONJ_TRANS ? conj(z) : z;
}

/* The terms of entry (i, j) that are not structural zeros are those from *first up to the result.
 */
static int64_t terms_of(const struct level3_call *p, int64_t i, int64_t j, int64_t *first)
{
    const bool lower = (p->uplo == LB_LOWER) != turns(p->transa), left = p->side == LB_LEFT;
    *first = p->routine == TRMM && lower != left ? (left ? i : j) : 0;
    return p->routine == TRMM && lower == left ? (left ? i : j) + 1 : p->k;
}

/* C = alpha op(X) op(Y) + beta C. */
static void specify_product(const struct level3_call *p, number alpha, const struct matrix *x,
                            int transx, const struct matrix *y, int transy, number beta, char *c)
{
    const int64_t m = p->m, n = p->n, k = p->k;
    const bool real_diagonal = p->routine == HERK || p->routine == HER2K;
    if (real_diagonal && (k == 0 || alpha == 0) && beta == 1)
        return;
    number *rows = allocate((size_t)((m + n) * k + 1), sizeof(number)), *columns = rows + m * k;
    for (int64_t e = 0; e < m * k; e++)
        rows[e] = dense(p, x, transx, e / k, e % k);
    for (int64_t e = 0; e < n * k; e++)
        columns[e] = dense(p, y, transy, e % k, e / k);
    for (int64_t e = 0; e < m * n; e++) {
        int64_t i = e / n, j = e % n, first = 0, end = terms_of(p, i, j, &first);
        if (!has_side(p) && !is_stored(p, i, j))
            continue;
        number z = get_number(p->t, c, place(p, p->c, i, j));
        z = scaled_by(p->t, beta, real_diagonal && i == j ? creal(z) : z);
        for (; alpha != 0 && first < end; first = first / 128 * 128 + 128)
            z = multiply_add(p->t, alpha,
                             panel_sum(p->t, rows + i * k, columns + j * k, first, end), z);
        put_number(p->t, c, place(p, p->c, i, j), real_diagonal && i == j ? creal(z) : z);
    }
    free(rows);
}

static struct array specified(const struct level3_call *p)
{
    const struct array c = copy_of_array(p->c.array);
    const struct matrix *a = &p->a, *b = p->routine == TRMM                         ? &p->c
                                         : p->routine == SYRK || p->routine == HERK ? a
                                                                                    : &p->b;
    if (has_side(p) && p->side == LB_RIGHT)
        specify_product(p, p->alpha, b, p->transb, a, p->transa, p->beta, c.start);
    else
        specify_product(p, p->alpha, a, p->transa, b, p->transb, p->beta, c.start);
    if (p->routine == SYR2K || p->routine == HER2K)
        specify_product(p, p->routine == HER2K ? conj(p->alpha) : p->alpha, b, p->transa, a,
                        p->transb, 1, c.start);
    return c;
}

/* The cases. */

/* op(X) is m by n. Whatever must not be read is a NaN with a payload. */
static struct matrix new_matrix(const struct level3_call *p, int trans, int m, int n,
                                bool is_triangle)
{
    const int rows = turns(trans) ? n : m, columns = turns(trans) ? m : n;
    struct matrix x = {.ld = (p->layout == LB_ROW_MAJOR ? columns : rows) +
                             (int)draw_up_to(&source, 2)};
    x.ld += x.ld == 0;
    const int64_t count = rows && columns ? place(p, x, rows - 1, columns - 1) + 1 : 1;
    x.array =
        (struct array){.start = new_array(p->t, count), .size = (size_t)count * bytes_in(p->t)};
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j++) {
            if (is_triangle &&
                (!is_stored(p, i, j) || (i == j && p->routine == TRMM && p->diag == LB_UNIT)))
                continue;
            const number z = random_number(p->t, 1, &source);
            const bool is_real = is_triangle && i == j && p->routine >= HEMM;
            put_number(p->t, x.array.start, place(p, x, i, j),
                       is_real ? complex_of(creal(z), (double)NAN) : z);
        }
    return x;
}

static number some_factor(const struct type *t, bool is_real, int rarity)
{
    const number z = one_in(&source, rarity) ? 0
                     : one_in(&source, 3)    ? 1
                                             : random_number(t, 2, &source);
    return is_real ? creal(z) : z;
}

static int variants_of(enum level3 routine)
{
    return routine == TRMM || routine == GEMMT || routine == GEMMTR ? 64 : 8;
}

/* The square matrix has so large an order, and the other size is `other`. */
static struct level3_call new_call(enum level3 routine, const struct type *t, int order, int other,
                                   int variant)
{
    struct level3_call p = {routine,
                            t,
                            LB_ROW_MAJOR + variant % 2,
                            LB_LEFT + variant / 4 % 2,
                            LB_UPPER + variant / 2 % 2,
                            LB_NO_TRANS,
                            LB_NO_TRANS,
                            LB_NON_UNIT + variant / 32,
                            order,
                            order,
                            .k = other};
    const int turned = routine >= HEMM ? LB_CONJ_TRANS : LB_TRANS;
    if (has_side(&p)) {
        *(p.side == LB_LEFT ? &p.n : &p.m) = other;
        p.k = order;
        p.transa += variant / 8 % 4;
    } else if (variants_of(routine) == 64) {
        p.transa += variant / 4 % 4;
        p.transb += variant / 16;
    } else {
        *(variant / 4 ? &p.transa : &p.transb) = turned;
    }
    p.alpha = some_factor(t, routine == HERK, 16);
    p.beta = routine == TRMM ? 0 : some_factor(t, routine >= HERK, 3);
    p.a = has_side(&p) ? new_matrix(&p, LB_NO_TRANS, order, order, true)
                       : new_matrix(&p, p.transa, order, other, false);
    p.b = has_side(&p)                 ? new_matrix(&p, LB_NO_TRANS, p.m, p.n, false)
          : variants_of(routine) == 64 ? new_matrix(&p, p.transb, other, order, false)
                                       : new_matrix(&p, p.transa, order, other, false);
    p.c = new_matrix(&p, LB_NO_TRANS, p.m, p.n, !has_side(&p));
    if (p.beta == 0 && routine != TRMM)
        memset(p.c.array.start, 0xff, p.c.array.size);
    return p;
}

static void free_call(const struct level3_call *p)
{
    free(p->a.array.start);
    free(p->b.array.start);
    free(p->c.array.start);
}

/* On every back end, with each of so many thread counts from 1 up, and then with no memory. */
static void expect_specified(struct level3_call p, int threads)
{
    const struct array given = copy_of_array(p.c.array), expected = specified(&p);
    FOR_BACKENDS
    {
        for (int run = 0; run <= threads; run++) {
            lb_set_threads(run < threads ? run + 1 : threads);
            memcpy(p.c.array.start, given.start, given.size);
            refusing = run == threads;
            p.k > 100 ? on_small_stack(call_level3, &p) : call_level3(&p);
            refusing = false;
            if (memcmp(p.c.array.start, expected.start, given.size) != 0)
                fail_msg("routine %d, %s on %s, run %d: options %d %d %d %d %d %d, %d by %d by %d, "
                         "alpha %g, beta %g",
                         p.routine, p.t->name, lb_backend(), run, p.layout, p.side, p.uplo,
                         p.transa, p.transb, p.diag, p.m, p.n, p.k, creal(p.alpha), creal(p.beta));
        }
    }
    free(given.start);
    free(expected.start);
    free_call(&p);
}

#define FOR_ROUTINES(routine, t)                                                                \
    for (const struct type *const *t = solve_types; t < solve_types + LENGTH(solve_types); t++) \
        for (enum level3 routine = 0; routine < ((*t)->parts == 2 ? LEVEL3_ROUTINES : HEMM);    \
             routine++)

/* So many variants of each routine in each type, or all that it has. They follow each other from a
   random one, so that eight have every layout, triangle and side. */
static void expect_in_variants(int order, int other, int count, int threads)
{
    FOR_ROUTINES (routine, t) {
        const int all = variants_of(routine), first = (int)draw_up_to(&source, 63);
        for (int i = 0; i < count && i < all; i++)
            expect_specified(new_call(routine, *t, order, other, (first + i) % all), threads);
    }
}

TEST(every_option)
{
    expect_in_variants(1, 1, 64, 1);
    expect_in_variants(5, 2, 64, 1);
    expect_in_variants(35, 18, 64, 1);
}

TEST(sizes_of_zero)
{
    expect_in_variants(0, 3, 8, 1);
    expect_in_variants(11, 0, 8, 1);
}

TEST(every_edge_of_a_tile)
{
    for (int order = 2; order <= 50; order++)
        expect_in_variants(order, 1 + 7 * order % 34, 2, 1);
}

TEST(across_panels_and_blocks)
{
    static const int sizes[][3] = {{127, 2, 2}, {128, 3, 2}, {129, 3, 8},
                                   {258, 2, 4}, {3, 530, 4}, {14, 257, 4}};
    for (size_t i = 0; i < LENGTH(sizes); i++)
        expect_in_variants(sizes[i][0], sizes[i][1], sizes[i][2], 1);
    for (int variant = 0; variant < 8; variant++) {
        const struct type *t = solve_types[variant / 2];
        expect_specified(new_call(TRMM, t, 1030, 1, variant % 2 * 2 + variant / 4 * 4), 1);
        expect_specified(
            new_call(variant < 4 ? SYMM : SYRK, solve_types[variant % 2], 1040, 1, variant), 1);
    }
}

/* Each has work enough for three threads. */
TEST(threads_share_the_work)
{
    for (int variant = 0; variant < 4; variant++) {
        expect_specified(new_call(HEMM, &type_cf32, 180 + variant, 100, variant * 3 % 8), 3);
        expect_specified(new_call(HERK, &type_cf64, 200 + variant, 150, variant), 3);
        expect_specified(new_call(TRMM, &type_cf32, 200, 150 + variant, 2 * variant), 3);
    }
}

/* A structural zero would turn an infinity into a NaN, and a sum that underflowed to -0 into +0. */
TEST(zeros_subnormals_infinities_and_nans)
{
    for (int i = 0; i < 16; i++)
        FOR_ROUTINES (routine, t) {
            struct level3_call p = new_call(routine, *t, i % 4 ? 15 + i : 131, 3,
                                            (int)draw_up_to(&source, 63) % variants_of(routine));
            make_untidy(p.t, p.a.array, &source);
            make_untidy(p.t, p.b.array, &source);
            make_untidy(p.t, p.c.array, &source);
            expect_specified(p, 1);
        }
}

TEST(a_known_triangular_product)
{
    double a[] = {2, (double)NAN, 3, 4}, b[] = {1, HUGE_VAL};
    cblas_dtrmm(LB_ROW_MAJOR, LB_LEFT, LB_LOWER, LB_NO_TRANS, LB_NON_UNIT, 2, 1, 1, a, 2, b, 1);
    assert_true(b[0] == 2 && b[1] == HUGE_VAL);
}

/* Each line of the triangle has a page, at whose edge it meets the diagonal. The rest is fenced
 * off. */
TEST(the_other_triangle_is_never_read)
{
    enum { N = 45 };
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), length = page * (2 * N + 1);
    char *pages = mmap(NULL, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; i < N; i++)
        assert_int_equal(mprotect(pages + (2 * i + 1) * page, page, PROT_READ | PROT_WRITE), 0);
    FOR_ROUTINES (routine, t)
        for (int variant = 0; variant < 8; variant++) {
            const struct level3_call p = new_call(routine, *t, N, 9, variant);
            struct level3_call fenced = p;
            const bool ends_at_diagonal = (p.uplo == LB_LOWER) == (p.layout == LB_ROW_MAJOR);
            *(has_side(&p) ? &fenced.a : &fenced.c) = (struct matrix){
                {.start = pages + (ends_at_diagonal ? 2 * page - bytes_in(p.t) : page)},
                (int)(2 * page / bytes_in(p.t)) - 1};
            FOR_BACKENDS { call_level3(&fenced); }
            free_call(&p);
        }
    munmap(pages, length);
}

RUN_TESTS(cmocka_unit_test(every_option), cmocka_unit_test(sizes_of_zero),
          cmocka_unit_test(every_edge_of_a_tile), cmocka_unit_test(across_panels_and_blocks),
          cmocka_unit_test(threads_share_the_work),
          cmocka_unit_test(zeros_subnormals_infinities_and_nans),
          cmocka_unit_test(a_known_triangular_product),
          cmocka_unit_test(the_other_triangle_is_never_read))
