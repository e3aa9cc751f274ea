/* Each routine of level 1 has the bits that the manual gives it, and touches nothing else. */
#include "calls.h"

#include <mpfr.h>

enum kind { AXPY, SCAL, REAL_SCAL, COPY, SWAP, ROT, ROTM, DOTU, DOTC, NRM2, ASUM, IAMAX, KINDS };

static const char *const names[KINDS] = {"saxpy daxpy caxpy zaxpy",
                                         "sscal dscal cscal zscal",
                                         "sscal dscal csscal zdscal",
                                         "scopy dcopy ccopy zcopy",
                                         "sswap dswap cswap zswap",
                                         "srot drot csrot zdrot",
                                         "srotm drotm",
                                         "sdot ddot cdotu_sub zdotu_sub",
                                         "sdot ddot cdotc_sub zdotc_sub",
                                         "snrm2 dnrm2 scnrm2 dznrm2",
                                         "sasum dasum scasum dzasum",
                                         "isamax idamax icamax izamax"};

/* rot's c and s are alpha and beta. The result is a number of the type, or else an index. */
struct problem {
    const struct type *t;
    enum kind kind;
    number alpha, beta;
    struct vector x, y, h, result;
};

/* The specification. */

static number at(const struct type *t, struct vector x, N i)
{
    return get_number(t, x.array.start, place(x, i));
}

static void put(const struct type *t, struct vector x, N i, number z)
{
    put_number(t, x.array.start, place(x, i), z);
}

static char *address(const struct type *t, struct vector x, N i)
{
    return x.array.start + (size_t)place(x, i) * bytes_in(t);
}

/* a x + b y, for real a and b, in which the first product is fused. */
static number combined(const struct type *t, double a, number x, double b, number y)
{
    return complex_of(fused(t, a, creal(x), in_type(t, b * creal(y))),
                      fused(t, a, cimag(x), in_type(t, b * cimag(y))));
}

static void specify_entry(const struct problem *p, N i)
{
    const struct type *t = p->t;
    const number x = at(t, p->x, i), y = at(t, p->y, i), alpha = p->alpha;
    double h[] = {-1, creal(alpha), -creal(p->beta), creal(p->beta), creal(alpha)};
    for (N k = 0; p->kind == ROTM && k < 5; k++)
        h[k] = creal(at(t, p->h, k));
    if (p->kind == AXPY && alpha != 0)
        put(t, p->y, i, multiply_add(t, alpha, x, y));
    if (p->kind == SCAL && alpha != 1 && p->x.inc > 0)
        put(t, p->x, i,
            t->parts == 1   ? creal(alpha) * creal(x)
            : t->bits == 32 ? (number)lb_mul_fast((float complex)alpha, (float complex)x)
                            : lb_mul_fast(alpha, x));
    if (p->kind == REAL_SCAL && alpha != 1 && p->x.inc > 0)
        put(t, p->x, i, complex_of(creal(alpha) * creal(x), creal(alpha) * cimag(x)));
    if (p->kind == COPY || p->kind == SWAP) {
        char old[sizeof(number)];
        memcpy(old, address(t, p->y, i), bytes_in(t));
        memcpy(address(t, p->y, i), address(t, p->x, i), bytes_in(t));
        memcpy(address(t, p->x, i), old, p->kind == SWAP ? bytes_in(t) : 0);
    }
    if (p->kind >= ROT && h[0] != -2) {
        put(t, p->x, i, combined(t, h[0] == 0 ? 1 : h[1], x, h[0] == 1 ? 1 : h[3], y));
        put(t, p->y, i, combined(t, h[0] == 0 ? 1 : h[4], y, h[0] == 1 ? -1 : h[2], x));
    }
}

/* Wide enough for any sum of products of doubles. */
static mpfr_t total, term;

static void add_product(double x, double y)
{
    mpfr_set_d(term, x, MPFR_RNDN);
    mpfr_mul_d(term, term, y, MPFR_RNDN);
    assert_int_equal(mpfr_add(total, total, term, MPFR_RNDN), 0);
}

/* The total, rounded once. It starts again from -0. */
static double rounded_total(const struct type *t)
{
    const double sum =
        t->bits == 32 ? (double)mpfr_get_flt(total, MPFR_RNDN) : mpfr_get_d(total, MPFR_RNDN);
    mpfr_set_zero(total, -1);
    return sum;
}

static double specified_sum(const struct problem *p, bool imaginary)
{
    if (!p->x.n || (p->kind == ASUM && p->x.inc <= 0))
        return 0;
    for (N i = 0; i < p->x.n; i++) {
        const number z = at(p->t, p->x, i), x = p->kind == DOTU ? z : conj(z);
        const number y = p->kind == NRM2 ? z : at(p->t, p->y, i);
        if (p->kind == ASUM) {
            add_product(fabs(creal(x)), 1);
            add_product(fabs(cimag(x)), 1);
            continue;
        }
        add_product(imaginary ? cimag(x) : creal(x), creal(y));
        if (p->t->parts == 2)
            add_product(imaginary ? creal(x) : -cimag(x), cimag(y));
    }
    if (p->kind == NRM2)
        mpfr_sqrt(total, total, MPFR_RNDN);
    return rounded_total(p->t);
}

static size_t specified_index(const struct problem *p)
{
    size_t index = 0;
    double best = 0;
    for (N i = 0; p->x.inc > 0 && i < p->x.n; i++) {
        const number x = at(p->t, p->x, i);
        const double size = in_type(p->t, fabs(creal(x)) + fabs(cimag(x)));
        if (i == 0 || size > best)
            best = size, index = (size_t)i;
    }
    return index;
}

static void specify_call(const struct problem *p)
{
    for (N i = 0; p->kind <= ROTM && i < p->x.n; i++)
        specify_entry(p, i);
    if (p->kind == DOTU || p->kind == DOTC)
        put(p->t, p->result, 0, complex_of(specified_sum(p, false), specified_sum(p, true)));
    if (p->kind == NRM2 || p->kind == ASUM)
        put(part_of(p->t), p->result, 0, specified_sum(p, false));
    if (p->kind == IAMAX)
        *(size_t *)p->result.array.start = specified_index(p);
}

/* The calls. */

#define X p->x.n, p->x.array.start, p->x.inc
#define Y p->y.array.start, p->y.inc
#define SCALED_X(alpha) p->x.n, alpha, p->x.array.start, p->x.inc
#define CALL(F, alpha, beta)                                                \
    (p->kind == AXPY  ? AS(void, f, N, F, P, N, P, N)(SCALED_X(alpha), Y)   \
     : p->kind == ROT ? AS(void, f, N, P, N, P, N, F, F)(X, Y, alpha, beta) \
                      : AS(void, f, N, F, P, N)(SCALED_X(alpha)))
#define SUM(R) (*(R *)out = p->kind <= DOTC ? AS(R, f, N, P, N, P, N)(X, Y) : AS(R, f, N, P, N)(X))

static const struct type *type_of_factors(const struct type *t, enum kind kind)
{
    return kind == AXPY || kind == SCAL ? t : part_of(t);
}

static void call_routine(const void *problem)
{
    const struct problem *p = problem;
    void *f = routine(p->t, names[p->kind]), *out = p->result.array.start;
    if (p->kind <= REAL_SCAL || p->kind == ROT)
        WITH_FACTORS(type_of_factors(p->t, p->kind), CALL, p->alpha, p->beta);
    else if (p->kind <= SWAP)
        AS(void, f, N, P, N, P, N)(X, Y);
    else if (p->kind == ROTM)
        AS(void, f, N, P, N, P, N, P)(X, Y, p->h.array.start);
    else if (p->kind == IAMAX)
        *(size_t *)out = AS(size_t, f, N, P, N)(X);
    else if (p->kind <= DOTC && p->t->parts == 2)
        AS(void, f, N, P, N, P, N, P)(X, Y, out);
    else
        p->t->bits == 32 ? (void)SUM(float) : (void)SUM(double);
}

/* The cases. */

static struct problem new_problem(const struct type *t, enum kind kind, N n, N incx, N incy,
                                  bool untidy)
{
    struct problem p = {t, kind, .alpha = draw_factor(type_of_factors(t, kind))};
    p.beta = draw_factor(part_of(t));
    p.x = new_vector(t, n, incx, untidy);
    p.y = new_vector(t, n, incy, untidy);
    p.h = new_vector(t, 5, 1, false);
    p.result = new_vector(&type_cf64, 1, 1, false);
    put(t, p.h, 0, draw_between(&source, -2, 1));
    return p;
}

static void expect_specified(struct problem p, int threads)
{
    struct problem wanted = p;
    struct vector *second = p.kind <= ROTM ? &wanted.y : &wanted.result;
    struct trial c = {call_routine,
                      &p,
                      {p.x.array, second->array},
                      {copy_of_array(p.x.array), copy_of_array(second->array)}};
    wanted.x.array = c.expected[0];
    second->array = c.expected[1];
    specify_call(&wanted);
    if (!gives_expected(c, threads))
        fail_msg("%s in %s on %s: n %ld, increments %ld %ld, alpha %g", names[p.kind], p.t->name,
                 lb_backend(), (long)p.x.n, (long)p.x.inc, (long)p.y.inc, creal(p.alpha));
    free_array(p.x.array);
    free_array(p.y.array);
    free_array(p.h.array);
    free_array(p.result.array);
}

#define FOR_ROUTINES(t, kind)                          \
    FOR_TYPES (t)                                      \
        for (enum kind kind = 0; kind < KINDS; kind++) \
            if (kind != ROTM || t->parts == 1)

TEST(every_short_length)
{
    FOR_ROUTINES (t, kind)
        for (N i = 0; i < 3 * 150; i++)
            expect_specified(new_problem(t, kind, i / 3, i % 3 ? 1 : draw_increment(),
                                         i % 3 ? 1 : draw_increment(), i % 3 == 2),
                             1);
}

TEST(around_each_block)
{
    FOR_ROUTINES (t, kind)
        for (N end = 256; end <= 4096; end *= 2)
            for (N i = 0; i < 6; i++)
                expect_specified(
                    new_problem(t, kind, end - 1 + i / 2, 1 + i % 2, 1 - 2 * (i % 2), false), 1);
}

TEST(an_increment_of_zero_repeats_an_entry)
{
    FOR_ROUTINES (t, kind)
        for (N i = 0; i < 9; i++)
            expect_specified(new_problem(t, kind, 1 + 40 * i, i % 3 / 2, i % 3 % 2, false), 1);
}

/* Each thread needs 5 MiB of a vector. */
TEST(threads_share_long_vectors)
{
    static const enum kind kinds[] = {AXPY, SWAP, ROT};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        struct problem p = new_problem(&type_cf64, kinds[i], 1000003, i == 1 ? -1 : 1, 1, false);
        p.alpha = 0.375;
        expect_specified(p, 3);
    }
}

/* The last term undoes nearly all of the others, or the numbers are few bits long and make ties.
   All are then scaled, as far as the ends of the range. */
TEST(sums_that_are_hard_to_round)
{
    FOR_TYPES (t) {
        for (int i = 0; i < 2000; i++) {
            struct problem p = new_problem(t, DOTU + (unsigned)i % 4, 2 + i / 8 % 40, 1, 1, false);
            const double scale =
                one_in(&source, 2) ? 1 : ldexp(1, draw_between(&source, -t->emax - 9, t->emax));
            number rest = 0;
            for (N k = 0; k < p.x.n; k++) {
                number x = at(t, p.x, k), y = at(t, p.y, k);
                if (i / 4 % 2)
                    x = ldexp(draw_between(&source, -3, 3),
                              k ? -t->digits + draw_between(&source, -1, 0) * (k > 3) * t->digits
                                : -1),
                    y = 1;
                else if (k == p.x.n - 1)
                    y = -rest / (p.kind == DOTC ? conj(x) : x);
                rest += (p.kind == DOTC ? conj(x) : x) * y;
                put(t, p.x, k, x * scale);
                put(t, p.y, k, y);
            }
            expect_specified(p, 1);
        }
    }
}

/* NumPy would turn such a flag into a warning. */
TEST(a_sum_raises_no_exception_that_its_result_does_not_deserve)
{
    static const double numbers[] = {0, 1e-200, (double)INFINITY, (double)NAN};
    for (int i = 0; i < 4 * 4 * 2; i++) {
        struct problem p =
            new_problem(&type_f64, DOTU + (unsigned)i % 4, i < 16 ? 5 : 5000, 1, 1, false);
        for (N k = 0; k < p.x.n; k++) {
            put(p.t, p.x, k, numbers[i / 4 % 4]);
            put(p.t, p.y, k, 1);
        }
        FOR_BACKENDS
        {
            feclearexcept(FE_ALL_EXCEPT);
            call_routine(&p);
            assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
        }
        expect_specified(p, 1);
    }
}

double cblas_dsdot64_(N, P, N, P, N);
float cblas_sdsdot64_(N, float, P, N, P, N);

TEST(dsdot_and_sdsdot_are_rounded_once)
{
    for (N n = 0; n < 200; n++) {
        const struct vector x = new_vector(&type_f32, n, draw_increment(), false);
        const struct vector y = new_vector(&type_f32, n, draw_increment(), false);
        const float offset = (float)draw_real(&source, -1, 1);
        for (int wide = 0; wide < 2; wide++) {
            add_product(wide ? 0 : (double)offset, 1);
            for (N i = 0; i < n; i++)
                add_product(creal(at(&type_f32, x, i)), creal(at(&type_f32, y, i)));
            const double found = wide
                                     ? cblas_dsdot64_(n, x.array.start, x.inc, y.array.start, y.inc)
                                     : (double)cblas_sdsdot64_(n, offset, x.array.start, x.inc,
                                                               y.array.start, y.inc);
            assert_true(found == rounded_total(wide ? &type_f64 : &type_f32));
        }
        free_array(x.array);
        free_array(y.array);
    }
}

static int start_mpfr(__attribute__((unused)) void **state)
{
    mpfr_init2(total, 4400);
    mpfr_init2(term, 106);
    mpfr_set_zero(total, -1);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_short_length),
        cmocka_unit_test(around_each_block),
        cmocka_unit_test(an_increment_of_zero_repeats_an_entry),
        cmocka_unit_test(threads_share_long_vectors),
        cmocka_unit_test(sums_that_are_hard_to_round),
        cmocka_unit_test(a_sum_raises_no_exception_that_its_result_does_not_deserve),
        cmocka_unit_test(dsdot_and_sdsdot_are_rounded_once)};
    return cmocka_run_group_tests(tests, start_mpfr, NULL);
}
