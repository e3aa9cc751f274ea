/* Each routine of level 2 has the bits of gemm on its dense matrix, less the structural zeros, and
   touches nothing else. tests/product has gemv, and tests/solve the solves. */
#include "calls.h"

enum kind { GBMV, HEMV, HBMV, HPMV, TRMV, TBMV, TPMV, GERU, GERC, HER, HPR, HER2, HPR2, KINDS };
enum storage { IN_FULL, AS_BAND, PACKED_UP };
enum shape { GENERAL, HERMITIAN, TRIANGULAR };

static const struct {
    const char *names;
    enum storage storage;
    enum shape shape;
    int rank;
} kinds[KINDS] = {{"sgbmv dgbmv cgbmv zgbmv", AS_BAND, GENERAL, 0},
                  {"ssymv dsymv chemv zhemv", IN_FULL, HERMITIAN, 0},
                  {"ssbmv dsbmv chbmv zhbmv", AS_BAND, HERMITIAN, 0},
                  {"sspmv dspmv chpmv zhpmv", PACKED_UP, HERMITIAN, 0},
                  {"strmv dtrmv ctrmv ztrmv", IN_FULL, TRIANGULAR, 0},
                  {"stbmv dtbmv ctbmv ztbmv", AS_BAND, TRIANGULAR, 0},
                  {"stpmv dtpmv ctpmv ztpmv", PACKED_UP, TRIANGULAR, 0},
                  {"sger dger cgeru zgeru", IN_FULL, GENERAL, 1},
                  {"sger dger cgerc zgerc", IN_FULL, GENERAL, 1},
                  {"ssyr dsyr cher zher", IN_FULL, HERMITIAN, 1},
                  {"sspr dspr chpr zhpr", PACKED_UP, HERMITIAN, 1},
                  {"ssyr2 dsyr2 cher2 zher2", IN_FULL, HERMITIAN, 2},
                  {"sspr2 dspr2 chpr2 zhpr2", PACKED_UP, HERMITIAN, 2}};

/* A is m by n. Its stored entries have at most kl diagonals below the main one, and ku above. */
struct problem {
    const struct type *t;
    enum kind kind;
    int layout, uplo, trans, diag;
    N m, n, kl, ku, lda;
    number alpha, beta;
    struct array a;
    struct vector x, y;
};

/* The specification. */

static bool is_stored(const struct problem *p, N i, N j)
{
    return i - j <= p->kl && j - i <= p->ku;
}

static N index_of(const struct problem *p, N i, N j)
{
    const bool by_rows = p->layout == LB_ROW_MAJOR;
    const N line = by_rows ? i : j, entry = by_rows ? j : i;
    if (kinds[p->kind].storage == PACKED_UP)
        return (p->uplo == LB_LOWER) == by_rows ? line * (line + 1) / 2 + entry
                                                : line * (2 * p->n - line + 1) / 2 + entry - line;
    const N shift = kinds[p->kind].storage == AS_BAND ? (by_rows ? p->kl : p->ku) - line : 0;
    return line * p->lda + entry + shift;
}

/* Gives an entry of the dense matrix, unless it is a structural zero. */
static bool dense_entry(const struct problem *p, N i, N j, number *entry)
{
    const bool hermitian = kinds[p->kind].shape == HERMITIAN;
    if (is_stored(p, i, j))
        *entry = get_number(p->t, p->a.start, index_of(p, i, j));
    else if (hermitian && is_stored(p, j, i))
        *entry = conj(get_number(p->t, p->a.start, index_of(p, j, i)));
    else
        return false;
    if (i == j && (hermitian || p->diag == LB_UNIT))
        *entry = hermitian ? creal(*entry) : 1;
    return true;
}

static number at(const struct problem *p, struct vector x, N i)
{
    return get_number(p->t, x.array.start, place(x, i));
}

static void specify_product(const struct problem *p, struct vector result)
{
    const bool turned = p->trans == LB_TRANS || p->trans == LB_CONJ_TRANS;
    const bool conjugated = p->trans >= LB_CONJ_TRANS;
    for (N i = 0; p->x.n && i < result.n && (p->alpha != 0 || p->beta != 1); i++) {
        number y = scaled_by(p->t, p->beta, at(p, result, i)), entry = 0;
        for (N panel = 0; p->alpha != 0 && panel < p->x.n; panel += 128) {
            number sum = 0;
            bool has_terms = false;
            for (N j = panel; j < panel + 128 && j < p->x.n; j++) {
                if (!dense_entry(p, turned ? j : i, turned ? i : j, &entry))
                    continue;
                sum = multiply_add(p->t, conjugated ? conj(entry) : entry, at(p, p->x, j), sum);
                has_terms = true;
            }
            y = has_terms ? multiply_add(p->t, p->alpha, sum, y) : y;
        }
        put_number(p->t, result.array.start, place(result, i), y);
    }
}

/* The power of two that each factor takes from alpha. */
static double lift_of(const struct problem *p)
{
    int e = 0;
    if (p->kind == HER || p->kind == HPR)
        frexp(creal(p->alpha), &e);
    return abs(e) > 16 ? ldexp(1, e / 2) : 1;
}

static number times(const struct type *t, number z, double factor)
{
    return rounded_to(t, complex_of(creal(z) * factor, cimag(z) * factor));
}

static void specify_update(const struct problem *p, struct array result)
{
    const struct vector y = p->kind == HER || p->kind == HPR ? p->x : p->y;
    const double lift = lift_of(p);
    const number alpha = times(p->t, p->alpha, 1 / lift / lift);
    for (N e = 0; p->alpha != 0 && e < p->m * p->n; e++) {
        const N i = e / p->n, j = e % p->n;
        if (!is_stored(p, i, j))
            continue;
        number a = get_number(p->t, p->a.start, index_of(p, i, j));
        const number left = times(p->t, at(p, p->x, i), lift);
        const number right = times(p->t, p->kind == GERU ? at(p, y, j) : conj(at(p, y, j)), lift);
        a = multiply_add(p->t, alpha, multiply_add(p->t, left, right, 0), a);
        if (kinds[p->kind].rank == 2)
            a = multiply_add(p->t, conj(p->alpha),
                             multiply_add(p->t, at(p, y, i), conj(at(p, p->x, j)), 0), a);
        put_number(p->t, result.start, index_of(p, i, j),
                   i == j && kinds[p->kind].shape == HERMITIAN ? creal(a) : a);
    }
}

/* The calls. */

#define X p->x.array.start, p->x.inc
#define Y p->y.array.start, p->y.inc
#define A p->a.start, p->lda
#define SQUARE p->layout, p->uplo, p->n
#define TRIANGLE p->layout, p->uplo, p->trans, p->diag, p->n
#define CALL(F, alpha, beta)                                                                      \
    (kind == GBMV ? AS(void, f, int, int, N, N, N, N, F, P, N, P, N, F, P,                        \
                       N)(p->layout, p->trans, p->m, p->n, p->kl, p->ku, alpha, A, X, beta, Y)    \
     : kind == HEMV                                                                               \
         ? AS(void, f, int, int, N, F, P, N, P, N, F, P, N)(SQUARE, alpha, A, X, beta, Y)         \
     : kind == HBMV                                                                               \
         ? AS(void, f, int, int, N, N, F, P, N, P, N, F, P, N)(SQUARE, k, alpha, A, X, beta, Y)   \
     : kind == HPMV ? AS(void, f, int, int, N, F, P, P, N, F, P, N)(SQUARE, alpha, a, X, beta, Y) \
     : kind == TRMV ? AS(void, f, int, int, int, int, N, P, N, P, N)(TRIANGLE, A, X)              \
     : kind == TBMV ? AS(void, f, int, int, int, int, N, N, P, N, P, N)(TRIANGLE, k, A, X)        \
     : kind == TPMV ? AS(void, f, int, int, int, int, N, P, P, N)(TRIANGLE, a, X)                 \
     : kind == HER  ? AS(void, f, int, int, N, F, P, N, P, N)(SQUARE, alpha, X, A)                \
     : kind == HPR  ? AS(void, f, int, int, N, F, P, N, P)(SQUARE, alpha, X, a)                   \
     : kind == HER2 ? AS(void, f, int, int, N, F, P, N, P, N, P, N)(SQUARE, alpha, X, Y, A)       \
     : kind == HPR2                                                                               \
         ? AS(void, f, int, int, N, F, P, N, P, N, P)(SQUARE, alpha, X, Y, a)                     \
         : AS(void, f, int, N, N, F, P, N, P, N, P, N)(p->layout, p->m, p->n, alpha, X, Y, A))

static void call_routine(const void *problem)
{
    const struct problem *p = problem;
    const enum kind kind = p->kind;
    const N k = p->kl + p->ku;
    void *f = routine(p->t, kinds[kind].names), *a = p->a.start;
    WITH_FACTORS(kind == HER || kind == HPR ? part_of(p->t) : p->t, CALL, p->alpha, p->beta);
}

/* The cases. */

static N draw_band(enum kind kind, N n)
{
    return kinds[kind].storage != AS_BAND
               ? n
               : (N)draw_up_to(&source, one_in(&source, 2) ? 3 : (uint64_t)n + 2);
}

static struct problem new_problem(const struct type *t, enum kind kind, N m, N n, bool untidy)
{
    const enum shape shape = kinds[kind].shape;
    const bool is_product = !kinds[kind].rank;
    struct problem p = {t, kind,      .trans = LB_NO_TRANS, .m = shape == GENERAL ? m : n,
                        n, .alpha = 1};
    static int turn; /* so that two problems in a row store both triangles */
    p.layout = draw_between(&source, LB_ROW_MAJOR, LB_COL_MAJOR);
    p.uplo = LB_UPPER + (p.layout + turn++) % 2;
    if (is_product && shape != HERMITIAN)
        p.trans = draw_between(&source, LB_NO_TRANS, LB_CONJ_NO_TRANS);
    p.kl = shape == GENERAL || p.uplo == LB_LOWER ? draw_band(kind, p.m) : 0;
    p.ku = shape == GENERAL || p.uplo == LB_UPPER ? draw_band(kind, p.n) : 0;
    if (shape == TRIANGULAR) {
        p.diag = draw_between(&source, LB_NON_UNIT, LB_UNIT);
    } else {
        while (p.alpha = draw_factor(kind == HER || kind == HPR ? part_of(t) : t),
               n > 99 && p.alpha == 0) {
        }
        p.beta = draw_factor(t);
    }

    const N lines = p.layout == LB_ROW_MAJOR ? p.m : p.n, length = p.m + p.n - lines;
    p.lda = (kinds[kind].storage == AS_BAND ? p.kl + p.ku + 1 : length + !length) +
            draw_between(&source, 0, 1);
    p.a = nan_array(t, kinds[kind].storage == PACKED_UP ? n * (n + 1) / 2 : lines * p.lda);
    for (N i = 0; i < p.m; i++)
        for (N j = 0; j < p.n; j++)
            if (is_stored(&p, i, j))
                put_number(t, p.a.start, index_of(&p, i, j), random_number(t, 1, &source));
    if (untidy)
        make_untidy(t, p.a, &source);

    const bool x_is_long_as_row = is_product && p.trans != LB_TRANS && p.trans != LB_CONJ_TRANS;
    p.x = new_vector(t, x_is_long_as_row ? p.n : p.m, draw_increment(), untidy);
    p.y = new_vector(t, x_is_long_as_row ? p.m : p.n, draw_increment(), untidy);
    return p;
}

static void expect_specified(struct problem p, int threads)
{
    struct vector result = kinds[p.kind].shape == TRIANGULAR ? p.x : p.y;
    struct trial c = {
        call_routine, &p, {p.a, result.array}, {copy_of_array(p.a), copy_of_array(result.array)}};
    result.array = c.expected[1];
    if (kinds[p.kind].rank)
        specify_update(&p, c.expected[0]);
    else
        specify_product(&p, result);
    if (!gives_expected(c, threads))
        fail_msg(
            "%s in %s on %s: options %d %d %d %d, %ld by %ld, increments %ld %ld, factors %g %g",
            kinds[p.kind].names, p.t->name, lb_backend(), p.layout, p.uplo, p.trans, p.diag,
            (long)p.m, (long)p.n, (long)p.x.inc, (long)p.y.inc, creal(p.alpha), creal(p.beta));
    free_array(p.a);
    free_array(p.x.array);
    free_array(p.y.array);
}

/* Registers, tiles and groups of tiles all end somewhere up to 35. */
static void expect_small_sizes(bool untidy)
{
    FOR_TYPES (t)
        for (enum kind kind = 0; kind < KINDS; kind++)
            for (N i = 0; i < 3 * 36; i++)
                expect_specified(new_problem(t, kind, i % 3 * (i % 17), i / 3, untidy), 1);
}

TEST(every_small_size) { expect_small_sizes(false); }
TEST(zeros_subnormals_infinities_and_nans) { expect_small_sizes(true); }

/* The squares of x alone would overflow or vanish. */
TEST(an_alpha_that_is_far_from_1)
{
    FOR_TYPES (t) {
        for (int i = 0; i < 24; i++) {
            const int e = (t->bits == 32 ? 72 : 530) * (i % 2 ? 1 : -1);
            struct problem p = new_problem(t, i & 2 ? HER : HPR, 0, 1 + 3 * i, i >= 16);
            p.alpha = ldexp(1.25, -e * 5 / 3 + i % 3);
            for (size_t k = 0; k < p.x.array.size / bytes_in(t); k++)
                put_number(t, p.x.array.start, (N)k,
                           times(t, get_number(t, p.x.array.start, (N)k), ldexp(1, e)));
            expect_specified(p, 1);
        }
    }
}

TEST(around_each_panel)
{
    static const N sizes[] = {127, 128, 129, 143, 150, 256, 275};
    FOR_TYPES (t)
        for (enum kind kind = 0; kind < KINDS; kind++)
            for (size_t i = 0; i < LENGTH(sizes) * (kind == HEMV || kind == TRMV ? 3 : 1); i++)
                expect_specified(new_problem(t, kind, 140, sizes[i % LENGTH(sizes)], false), 1);
}

/* A strip has 8 KiB. */
TEST(several_strips)
{
    FOR_TYPES (t) {
        const N strip = 8192 / (N)bytes_in(t);
        for (int i = 0; i < 4; i++)
            expect_specified(new_problem(t, i < 2 ? HEMV : TRMV, 0, strip + 141, false), 1);
        for (int i = 0; i < 8; i++)
            expect_specified(
                new_problem(t, GERC, i % 2 ? 9 : 2 * strip + 3, i % 2 ? 2 * strip + 3 : 9, false),
                1);
    }
    for (int i = 0; i < 4; i++)
        expect_specified(new_problem(&type_cf64, i < 2 ? HER2 : HPR, 0, 550, false), 1);
}

/* Each thread needs 5 MiB of the matrix. */
TEST(threads)
{
    for (int i = 0; i < 2; i++)
        expect_specified(new_problem(&type_cf64, HEMV, 0, 1411, false), 3);
    expect_specified(new_problem(&type_f64, HEMV, 0, 1630, false), 2);
    expect_specified(new_problem(&type_f64, GERU, 1300, 1531, false), 3);
    expect_specified(new_problem(&type_cf64, HPR2, 0, 1150, false), 2);
}

RUN_TESTS(cmocka_unit_test(every_small_size),
          cmocka_unit_test(zeros_subnormals_infinities_and_nans),
          cmocka_unit_test(an_alpha_that_is_far_from_1), cmocka_unit_test(around_each_panel),
          cmocka_unit_test(several_strips), cmocka_unit_test(threads))
