/* rotg and rotmg make the rotations that the manual says, over the whole range. */
#include "calls.h"

#include <mpfr.h>

/* numerator / sqrt(the sum of the squares), or that root if there is no numerator. */
static double by_norm(const struct type *t, const double *numerator, int count, const double v[])
{
    mpfr_t sum, part;
    mpfr_inits2(300, sum, part, NULL);
    mpfr_set_zero(sum, 1);
    for (int i = 0; i < count; i++) {
        mpfr_set_d(part, v[i], MPFR_RNDN);
        mpfr_hypot(sum, sum, part, MPFR_RNDN);
    }
    if (numerator)
        mpfr_d_div(sum, *numerator, sum, MPFR_RNDN);
    const double result =
        t->bits == 32 ? (double)mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN);
    mpfr_clears(sum, part, NULL);
    return result;
}

/* Both are near one scale, which may be at an end of the range, or the second is anywhere. */
static void draw_pair(const struct type *t, number pair[2])
{
    const int least = emin_of(t) - t->digits;
    int exponent = one_in(&source, 2)   ? draw_between(&source, least, t->emax)
                   : one_in(&source, 2) ? t->emax
                                        : draw_between(&source, least, emin_of(t));
    for (int i = 0; i < 2; i++) {
        pair[i] = one_in(&source, 20)
                      ? 0
                      : rounded_to(t, random_number(t, 1.99, &source) * ldexp(1, exponent));
        exponent = one_in(&source, 4) ? draw_between(&source, least, t->emax) : exponent;
    }
}

/* a, b, c and s. The call is made in an unusual floating-point mode. */
static void call_rotg(const struct type *t, number x[4])
{
    _Alignas(number) char numbers[4][sizeof(number)] = {0};
    void *f = routine(t, "srotg drotg crotg zrotg");
    for (int i = 0; i < 2; i++)
        put_number(t, numbers[i], 0, x[i]);
    set_unusual_mode();
    AS(void, f, P, P, P, P)(numbers[0], numbers[1], numbers[2], numbers[3]);
    assert_true(leave_unusual_mode());
    for (int i = 0; i < 4; i++)
        x[i] = get_number(t, numbers[i], 0);
}

static void expect_near(const struct type *t, number found, number wanted, double size, double ulps)
{
    const double ulp = fmax(ldexp(size, 1 - t->digits), ldexp(1, emin_of(t) - t->digits + 1));
    if (found != wanted && !(cabs(found - wanted) <= ulps * ulp))
        fail_msg("%s: %a %a, and not %a %a", t->name, creal(found), cimag(found), creal(wanted),
                 cimag(wanted));
}

TEST(a_real_rotg_divides_by_the_rounded_norm)
{
    for (int i = 0; i < 20000; i++) {
        const struct type *t = blas_types[i % 2];
        number x[4];
        draw_pair(t, x);
        const double v[] = {creal(x[0]), creal(x[1])}, norm = by_norm(t, NULL, 2, v);
        const bool a_leads = fabs(v[0]) > fabs(v[1]);
        const double sign = v[!a_leads] < 0 ? -1 : 1;
        call_rotg(t, x);
        if (norm == 0) {
            assert_true(x[0] == 0 && x[1] == 0 && x[2] == 1 && x[3] == 0);
        } else if (isfinite(norm) && norm >= ldexp(1, emin_of(t))) {
            assert_true(x[0] == sign * norm);
            assert_true(x[2] == in_type(t, sign * v[0] / norm) &&
                        x[3] == in_type(t, sign * v[1] / norm));
        } else {
            expect_near(t, x[0], sign * norm, 0, 1);
            for (int k = 0; k < 2; k++)
                expect_near(t, x[2 + k], sign * by_norm(t, v + k, 2, v), cabs(x[2 + k]), 2);
        }
        assert_true(norm == 0 || x[1] == (a_leads     ? x[3]
                                          : x[2] != 0 ? in_type(t, 1 / creal(x[2]))
                                                      : 1));
    }
}

TEST(a_complex_rotg_is_accurate)
{
    for (int i = 0; i < 10000; i++) {
        const struct type *t = blas_types[2 + i % 2];
        number x[4];
        draw_pair(t, x);
        const number a = x[0], b = x[1];
        const double v[] = {creal(a), cimag(a), creal(b), cimag(b)};
        call_rotg(t, x);
        assert_true(x[1] == b);
        if (b == 0) {
            assert_true(x[0] == a && x[2] == 1 && x[3] == 0);
            continue;
        }
        double unit[4];
        for (int k = 0; k < 4; k++)
            unit[k] = by_norm(&type_f64, v + k, 4, v);
        const number phase =
            a == 0 ? 1 : complex_of(by_norm(&type_f64, v, 2, v), by_norm(&type_f64, v + 1, 2, v));
        expect_near(t, x[2], hypot(unit[0], unit[1]), cabs(x[2]), 4);
        expect_near(t, x[3], phase * complex_of(unit[2], -unit[3]), cabs(x[3]), 4);
        const double norm = by_norm(&type_f64, NULL, 4, v);
        if (norm < ldexp(1.9, t->emax))
            expect_near(t, x[0], phase * norm, norm, 4);
    }
}

/* d1, d2 and x1, and then the five parameters. */
static void call_rotmg(const struct type *t, void *f, const double given[4], double x[8])
{
    _Alignas(double) char numbers[9 * sizeof(double)] = {0}, *y = numbers + 8 * bytes_in(t);
    for (int i = 0; i < 4; i++)
        put_number(t, numbers, i < 3 ? i : 8, given[i]);
    const size_t size = bytes_in(t);
    AS(void, f, P, P, P, P, P)(numbers, numbers + size, numbers + 2 * size, y, numbers + 3 * size);
    for (int i = 0; i < 8; i++)
        x[i] = creal(get_number(t, numbers, i));
}

void srotmg_(void), drotmg_(void);

/* With weights far from 1, H must still clear y, and keep the weighted length. */
TEST(rotmg_rescales_as_often_as_it_must)
{
    for (int i = 0; i < 5000; i++) {
        double given[4], x[8];
        for (int k = 0; k < 4; k++) {
            const double size = ldexp(1, k < 2 ? draw_between(&source, -150, 150) : 0);
            given[k] = draw_real(&source, k < 2 ? 0.5 : -1, 1) * size;
        }
        call_rotmg(&type_f64, (void *)drotmg_, given, x);
        const double h11 = x[3] == 0 ? 1 : x[4], h21 = x[3] == 1 ? -1 : x[5];
        const double h12 = x[3] == 1 ? 1 : x[6], h22 = x[3] == 0 ? 1 : x[7];
        assert_true(x[0] > 0x1p-24 && x[0] < 0x1p24 && x[1] > 0x1p-24 && x[1] < 0x1p24);
        expect_near(&type_f64, h11 * given[2] + h12 * given[3], x[2], fabs(x[2]), 8);
        expect_near(&type_f64, h21 * given[2], -h22 * given[3], fabs(h21 * given[2]), 8);
        expect_near(&type_f64, x[0] * h11 * h11 + x[1] * h21 * h21, given[0], given[0], 8);
        expect_near(&type_f64, x[0] * h12 * h12 + x[1] * h22 * h22, given[1], given[1], 8);
    }
}

/* Netlib's loses a part of H if it rescales twice, so the weights here need that once at most. */
TEST(rotmg_has_the_bits_of_netlibs)
{
    void *netlib = dlopen("/usr/lib/x86_64-linux-gnu/blas/libblas.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!netlib) {
        print_message(
            "Debian's reference BLAS for x86-64, which fuses nothing, is not installed\n");
        skip();
    }
    for (int i = 0; i < 20000; i++) {
        const struct type *t = blas_types[i % 2];
        double given[4], ours[8], theirs[8];
        for (int k = 0; k < 4; k++)
            given[k] = one_in(&source, 12)
                           ? 0
                           : draw_real(&source, 0.5, 2) * (one_in(&source, 8) ? -1 : 1);
        given[0] = ldexp(given[0], draw_between(&source, -30, 30));
        call_rotmg(t, i % 2 ? (void *)drotmg_ : (void *)srotmg_, given, ours);
        call_rotmg(t, dlsym(netlib, i % 2 ? "drotmg_" : "srotmg_"), given, theirs);
        assert_memory_equal(ours, theirs, sizeof ours);
    }
    dlclose(netlib);
}

RUN_TESTS(cmocka_unit_test(a_real_rotg_divides_by_the_rounded_norm),
          cmocka_unit_test(a_complex_rotg_is_accurate),
          cmocka_unit_test(rotmg_rescales_as_often_as_it_must),
          cmocka_unit_test(rotmg_has_the_bits_of_netlibs))
