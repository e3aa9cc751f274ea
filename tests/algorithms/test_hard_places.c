/* Where terms cancel, and where exponents are huge. The digests' inputs seldom come near these. */
#include "helpers/properties.h"

#include "findings/findings.h"
#include "hunt/hard_places.h"
#include "numbers/complex_number.h"

enum { POINTS = 6000 };

static void expect_kept(const struct function *f, size_t n, const struct point *points)
{
    struct subject s = code_subject(f, "lastbit", f->value);
    struct tally t = {0};
    examine(&s, n, points, NULL, &t);
    if (count_broken(&t) || t.evaluations != n) {
        print_findings(&(struct findings){f, s.name, whole_hunt(f, LISTED), t, 0, true, NULL});
        fail();
    }
    close_subject(&s);
}

static void expect_same_bits(const struct function *f, const struct point *points,
                             const char *backend)
{
    struct subject s = our_subject(f, backend, NULL);
    struct result *results = allocate(POINTS, sizeof *results);
    assert_non_null(s.run);
    evaluate(&s, POINTS, points, results);
    for (size_t i = 0; i < POINTS; i++) {
        struct result y = call(f, points[i]);
        expect_at(y.at[0] == results[i].at[0] && y.at[1] == results[i].at[1], f, points[i]);
    }
    free(results);
    close_subject(&s);
}

TEST(the_hunters_places_on_every_back_end)
{
    static const char *const names[] = {"digamma", "lgamma",    "logaddexp", "expm1", "sigmoid",
                                        "pow",     "remainder", "erfinv",    "ndtri"};
    struct point *points = allocate(POINTS, sizeof *points);
    for (size_t k = 0; k < LENGTH(names); k++) {
        FOR_FUNCTIONS (f, names[k], NULL) {
            struct random r = {7};
            for (size_t i = 0; i < POINTS; i++) {
                points[i] = hard_point(f, &r);
                aim_at_hard_places(f, &points[i], &r);
            }
            expect_kept(f, POINTS, points);
            for (int i = 0; lb_available_backend(i); i++)
                expect_same_bits(f, points, lb_available_backend(i));
#ifndef __SANITIZE_ADDRESS__ /* which cannot vouch for a driver's compiler */
            if (f->in->bits > 16 && k < 5)
                expect_same_bits(f, points, "opencl");
#endif
        }
    }
    free(points);
}

/* The floats on either side of the first zeros, and of some far ones, found by bisection. */
TEST(digamma_beside_its_negative_zeros)
{
    FOR_PRECISIONS (f, "digamma") {
        for (int i = 0; i < 256; i++) {
            double pole = i < 128 ? -i : i - ldexp(1, f->in->digits - 6);
            uint64_t above = nearest(f->in, pole), below = nearest(f->in, pole - 1);
            above |= sign_bit(f->in);
            while (below - above > 1) {
                struct point middle = {{above + (below - above) / 2}};
                *(call(f, middle).at[0] & sign_bit(f->out) ? &below : &above) = middle.at[0];
            }
            expect_kept(f, 2, (struct point[]){{{above}}, {{below}}});
        }
    }
}

/* At x = y^2 / 2 only the fourth power of y is left of e^x cos y - 1. */
TEST(expm1_where_the_squares_cancel)
{
    FOR_COMPLEX (f, "expm1") {
        for (int e = 2; e < (f->in->emax + f->in->digits) / 2 + 2; e++) {
            struct point points[12];
            for (uint64_t i = 0; i < LENGTH(points); i++) {
                double y = ldexp(1 + 86 * (int)(i / 3), -e - 8);
                points[i] =
                    (struct point){{nearest(f->in, y * y / 2) + i % 3 - 1, nearest(f->in, y)}};
                points[i].at[0] &= all_bits(f->in);
            }
            expect_kept(f, LENGTH(points), points);
        }
    }
}

static void expect_power(const struct function *f, double complex z, double w, double complex power)
{
    struct point p = point_of(f, (double[]){creal(z), cimag(z), w, 0});
    struct result y = call(f, p);
    expect_at(complex_of(value_of(f->out, y.at[0]), value_of(f->out, y.at[1])) == power, f, p);
}

/* A number on an axis or a diagonal has its square and its fourth power on an axis. */
TEST(powers_of_a_base_on_an_axis_are_exact)
{
    const double complex unit = complex_of(0, 1), turns[] = {1, unit, -1, complex_of(0, -1)};
    FOR_COMPLEX (f, "pow") {
        for (int e = 2; e <= f->in->emax; e++)
            expect_power(f, unit, ldexp(1, e), 1);
        for (int n = 1; n < 1 << 24; n += 1 + n / 16) {
            expect_power(f, unit, n, turns[n % 4]);
            expect_power(f, turns[3], -n, turns[n % 4]);
        }
        for (int n = 1 - f->in->emax - f->in->digits + 1; n <= f->in->emax; n++)
            expect_power(f, 2 * unit, n, ldexp(1, n) * turns[n & 3]);
        for (int m = 1; m < 45; m++) {
            for (int e = -20; e <= 20; e += 5) {
                double a = ldexp(m, e), digits = m;
                double complex real = a, diagonal = complex_of(a, a);
                for (int n = 1;
                     digits < ldexp(1, f->in->digits) && cabs(diagonal) < ldexp(1, f->in->emax) &&
                     creal(real) > ldexp(1, 1 - f->in->emax);
                     n++) {
                    expect_power(f, a * a, n / 2.0, real);
                    expect_power(f, -a * a, n / 2.0, real * turns[n % 4]);
                    expect_power(f, 2 * a * a * unit, n / 2.0, diagonal);
                    expect_power(f, -4 * a * a * a * a, n / 4.0, diagonal);
                    real *= a, diagonal *= complex_of(a, a), digits *= m;
                }
            }
        }
    }
}

TEST(pown_has_the_bits_of_pow_where_a_float_holds_its_exponent)
{
    FOR_PRECISIONS (f, "pown") {
        const struct function *general = find_function("pow", f->type);
        FOR_HARD_POINTS (p, f) {
            int64_t n = integer_of(f->last_in, p.at[1]) % (1 << 24);
            p.at[1] = (uint64_t)n;
            struct point q = {{p.at[0], nearest(f->in, (double)n)}};
            expect_at(call(f, p).at[0] == call(general, q).at[0], f, p);
        }
    }
}

RUN_TESTS(cmocka_unit_test(the_hunters_places_on_every_back_end),
          cmocka_unit_test(digamma_beside_its_negative_zeros),
          cmocka_unit_test(expm1_where_the_squares_cancel),
          cmocka_unit_test(powers_of_a_base_on_an_axis_are_exact),
          cmocka_unit_test(pown_has_the_bits_of_pow_where_a_float_holds_its_exponent))
