/* What holds of the complex functions to the bit, Annex G's tables, and their hardest places. */
#include "helpers/properties.h"

#include "hunt/judge.h"
#include "numbers/complex_number.h"

#define NO NOT_A_NUMBER

static struct result at(const char *name, const struct function *like, uint64_t re, uint64_t im)
{
    return call(find_function(name, like->type), (struct point){{re, im}});
}

static bool has_nan(const struct function *f, struct point p)
{
    return isnan(value_of(f->in, p.at[0])) || isnan(value_of(f->in, p.at[1]));
}

static bool is(struct result y, uint64_t re, uint64_t im) { return y.at[0] == re && y.at[1] == im; }

static void expect_parts(const struct function *f, const double *arguments, double re, double im)
{
    struct point p = point_of(f, arguments);
    expect_at(is(call(f, p), nearest(f->out, re), nearest(f->out, im)), f, p);
}

static void expect_faithful(const struct function *f, struct point p)
{
    struct result y = call(f, p);
    struct judgement j = judge(f, &p, &y);
    expect_at(keeps_promise(f, &j.of[0]) && keeps_promise(f, &j.of[1]), f, p);
}

TEST(conjugation_and_parity_hold_to_the_bit)
{
    enum parity { NEITHER, ODD, EVEN };
    static const struct {
        const char *name;
        enum parity parity;
    } rows[] = {{"proj", NEITHER},    {"sqrt", NEITHER}, {"exp", NEITHER},   {"expm1", NEITHER},
                {"sigmoid", NEITHER}, {"log", NEITHER},  {"log2", NEITHER},  {"log10", NEITHER},
                {"log1p", NEITHER},   {"acos", NEITHER}, {"acosh", NEITHER}, {"recip", ODD},
                {"sin", ODD},         {"tan", ODD},      {"sinh", ODD},      {"tanh", ODD},
                {"asin", ODD},        {"atan", ODD},     {"asinh", ODD},     {"atanh", ODD},
                {"cos", EVEN},        {"cosh", EVEN}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        FOR_COMPLEX (f, rows[i].name) {
            const struct type *t = f->in;
            FOR_HARD_POINTS (p, f) {
                if (has_nan(f, p))
                    continue;
                struct result y = call(f, p);
                p.at[1] ^= sign_bit(t);
                expect_at(is(call(f, p), y.at[0], negated(t, y.at[1])), f, p);
                p.at[0] ^= sign_bit(t);
                if (rows[i].parity == ODD)
                    expect_at(is(call(f, p), negated(t, y.at[0]), negated(t, y.at[1])), f, p);
                if (rows[i].parity == EVEN)
                    expect_at(is(call(f, p), y.at[0], y.at[1]), f, p);
            }
        }
    }
}

TEST(rotations_hold_to_the_bit)
{
    static const char *const pairs[][2] = {
        {"sin", "sinh"}, {"tan", "tanh"}, {"asin", "asinh"}, {"atan", "atanh"}};
    FOR_COMPLEX (f, "cos") {
        const struct type *t = f->in;
        FOR_HARD_POINTS (p, f) {
            if (has_nan(f, p))
                continue;
            uint64_t x = p.at[0], y = p.at[1], minus_y = y ^ sign_bit(t);
            for (size_t i = 0; i < LENGTH(pairs); i++) {
                struct result w = at(pairs[i][1], f, minus_y, x);
                expect_at(is(at(pairs[i][0], f, x, y), w.at[1], negated(t, w.at[0])), f, p);
            }
            struct result w = at("cosh", f, minus_y, x);
            expect_at(is(call(f, p), w.at[0], w.at[1]), f, p);
            w = at("acos", f, x, y & ~sign_bit(t));
            expect_at(is(at("acosh", f, x, y & ~sign_bit(t)), negated(t, w.at[1]), w.at[0]), f, p);
        }
    }
}

TEST(neg_and_conj_only_move_bits)
{
    FOR_COMPLEX (f, "neg") {
        uint64_t sign = sign_bit(f->in);
        FOR_HARD_POINTS (p, f) {
            expect_at(is(call(f, p), p.at[0] ^ sign, p.at[1] ^ sign), f, p);
            expect_at(is(at("conj", f, p.at[0], p.at[1]), p.at[0], p.at[1] ^ sign), f, p);
        }
    }
}

TEST(z_over_z_is_one_and_z_conj_z_is_real)
{
    FOR_COMPLEX (f, "div") {
        const struct function *mul = find_function("mul", f->type);
        FOR_HARD_POINTS (p, f) {
            double re = value_of(f->in, p.at[2] = p.at[0]), im = value_of(f->in, p.at[3] = p.at[1]);
            if (!isfinite(re) || !isfinite(im) || (re == 0 && im == 0))
                continue;
            struct result y = call(f, p);
            expect_at(value_of(f->out, y.at[0]) == 1 && value_of(f->out, y.at[1]) == 0, f, p);
            p.at[3] ^= sign_bit(f->in);
            expect_at(value_of(f->out, call(mul, p).at[1]) == 0, mul, p);
        }
    }
}

TEST(mul_fast_has_its_stated_order)
{
    struct random r = {4};
    for (int i = 0; i < 1000; i++) {
        double a = draw_real(&r, -1, 1), b = draw_real(&r, -1, 1), c = draw_real(&r, -1, 1),
               d = draw_real(&r, -1, 1);
        expect_parts(find_function("mul_fast", "cf64"), (double[]){a, b, c, d}, fma(a, c, -(b * d)),
                     fma(a, d, b * c));
    }
}

static void expect_power(const struct function *f, double complex z, int n, double complex power)
{
    struct point p = point_of(f, (double[]){creal(z), cimag(z), n, 0});
    struct result y = call(f, p);
    expect_at(value_of(f->out, y.at[0]) == creal(power) &&
                  value_of(f->out, y.at[1]) == cimag(power),
              f, p);
}

TEST(whole_powers_are_exact)
{
    FOR_COMPLEX (f, "pow") {
        for (int a = -40; a <= 40; a++) {
            for (int b = -40; b <= 40; b++) {
                double complex z = complex_of(a, b), power = 1;
                for (int n = 0; n <= 64 && cabs(power) < ldexp(1, f->in->digits - 1);
                     n++, power *= z)
                    expect_power(f, z, n, power);
            }
        }
        double complex power = 1;
        for (int n = 0; n >= -64; n--, power *= complex_of(0.5, -0.5))
            expect_power(f, complex_of(1, 1), n, power);
        expect_power(f, complex_of(0x1p100, 0x1p-140), 1, complex_of(0x1p100, 0x1p-140));
        expect_power(f, complex_of(4095, 1), 2, complex_of(4095 * 4095 - 1, 2 * 4095));
        expect_power(f, complex_of(0x1p-70, 0x1p-70), 2, complex_of(0, 0x1p-139));
    }
}

/* With x = 1 - k u, the two floats y on either side of the unit circle. */
TEST(log_beside_the_unit_circle)
{
    FOR_COMPLEX (f, "log") {
        const struct function *shifted = find_function("log1p", f->type);
        for (int k = 1; k < 1 << 22; k += 1 + k / 1024) {
            double gap = ldexp(k, -f->in->digits);
            for (uint64_t step = 0; step < 3; step++) {
                uint64_t y = nearest(f->in, sqrt(gap * (2 - gap))) + step - 1;
                expect_faithful(f, (struct point){{nearest(f->in, 1 - gap), y}});
                expect_faithful(shifted, (struct point){{nearest(f->in, gap - 2), y}});
            }
        }
    }
}

/* At x = -y^2 / 2 only x^2 is left of |1 + z|^2 - 1. */
TEST(log1p_where_all_but_the_last_term_cancels)
{
    FOR_COMPLEX (f, "log1p") {
        for (int e = 4; e < (f->in->emax + f->in->digits) / 2 + 12; e++) {
            for (int m = 1; m < 4096; m = 3 * m + 2) {
                double y = ldexp(m, -e - 12);
                for (uint64_t step = 0; step < 2; step++)
                    expect_faithful(
                        f, (struct point){{nearest(f->in, -y * y / 2) + step, nearest(f->in, y)}});
            }
        }
    }
}

/* Written from C23 G.5 and G.6, as a check that does not go through MPC, with the signs that C
   leaves open as docs/accuracy.md fixes them. */
TEST(annex_g_and_our_open_signs)
{
    static const struct {
        const char *name;
        double z[MAX_COORDINATES], re, im;
    } cases[] = {
        /* clang-format off */
        {"asinh", {0, -0.0}, 0, -0.0}, {"asinh", {3, INF}, INF, M_PI_2}, {"asinh", {-INF, 3}, -INF, 0},
        {"asinh", {INF, -INF}, INF, -M_PI_4}, {"asinh", {3, NO}, NO, NO},
        {"asinh", {-INF, NO}, -INF, NO}, {"asinh", {NO, -0.0}, NO, -0.0},
        {"asinh", {NO, -INF}, INF, NO}, {"asinh", {-0.0, 1}, -0.0, M_PI_2},
        {"div", {1, -0.0, 1, 0}, 1, -0.0}, {"div", {0, 0, 0x1p-149, 0}, 0, 0},
        {"div", {0x1p100, -0.0, 0x1p-20, 0}, 0x1p120, -0.0}, {"div", {1, -1, 0, 0}, INF, -INF},
        {"div", {INF, NO, 1, 1}, INF, -INF}, {"div", {1, 2, -INF, NO}, -0.0, -0.0},
        {"div", {0, 0, 0, 0}, NO, NO}, {"div", {INF, 0, INF, 0}, NO, NO},
        {"mul", {INF, NO, 1, 1}, INF, INF}, {"mul", {INF, 0, 2, 0}, INF, NO}, {"mul", {INF, 1, 0, 0}, NO, NO},
        {"mul", {-1, 0, 0, 0}, -0.0, 0}, {"mul", {0x1p-149, 0, 0, -INF}, NO, -INF},
        {"recip", {2, 0}, 0.5, -0.0}, {"recip", {-0.0, 0}, -INF, -0.0}, {"recip", {NO, -INF}, 0, 0},
        {"proj", {NO, -INF}, INF, -0.0}, {"proj", {-INF, NO}, INF, 0}, {"proj", {NO, 2}, NO, 2},
        {"polar", {INF, 0}, INF, 0}, {"polar", {0, INF}, 0, 0}, {"polar", {NO, 0}, NO, 0}, {"polar", {-2, 0}, -2, -0.0},
        {"sqrt", {-0.0, -0.0}, 0, -0.0}, {"sqrt", {NO, INF}, INF, INF}, {"sqrt", {-INF, 3}, 0, INF},
        {"sqrt", {INF, 3}, INF, 0}, {"sqrt", {-INF, NO}, NO, INF}, {"sqrt", {INF, NO}, INF, NO}, {"sqrt", {3, NO}, NO, NO},
        {"exp", {-0.0, 0}, 1, 0}, {"exp", {3, INF}, NO, NO}, {"exp", {INF, 0}, INF, 0}, {"exp", {-INF, 2}, -0.0, 0},
        {"exp", {INF, 4}, -INF, -INF}, {"exp", {-INF, INF}, 0, 0}, {"exp", {INF, NO}, INF, NO}, {"exp", {NO, 0}, NO, 0},
        {"expm1", {-0.0, 0}, 0, 0}, {"expm1", {-INF, NO}, -1, 0}, {"expm1", {INF, -0.0}, INF, -0.0},
        {"log", {-0.0, 0}, -INF, M_PI}, {"log", {0, 0}, -INF, 0}, {"log", {3, INF}, INF, M_PI_2}, {"log", {1, 0}, 0, 0},
        {"log", {-INF, 3}, INF, M_PI}, {"log", {-INF, INF}, INF, 3 * M_PI_4}, {"log", {NO, INF}, INF, NO},
        {"log", {-1, -0.0}, 0, -M_PI}, {"log1p", {-1, 0}, -INF, 0}, {"log1p", {-0.0, -0.0}, 0, -0.0},
        {"log2", {0x1p-140, 0}, -140, 0}, {"log10", {1000, -0.0}, 3, -0.0},
        {"pow", {NO, NO, 0, 0}, 1, 0}, {"pow", {0, 0, 0, 0}, 1, 0}, {"pow", {0, 0, 2, 0}, 0, 0},
        {"pow", {0, 0, -1, 0}, INF, 0}, {"pow", {0, 0, 0, 1}, NO, NO}, {"pow", {INF, 0, 0.5, 0}, INF, 0},
        {"pow", {2, 0, -INF, 0}, 0, 0}, {"pow", {1, 0, NO, 0}, 1, 0}, {"pow", {2, 0, NO, 0}, NO, 0},
        {"sinh", {0, INF}, 0, NO}, {"sinh", {3, INF}, NO, NO}, {"sinh", {INF, 0}, INF, 0}, {"sinh", {INF, 2}, -INF, INF},
        {"sinh", {INF, NO}, INF, NO}, {"sinh", {NO, 0}, NO, 0}, {"cosh", {0, 0}, 1, 0}, {"cosh", {0, INF}, NO, 0},
        {"cosh", {INF, 0}, INF, 0}, {"cosh", {-INF, NO}, INF, NO}, {"cosh", {NO, 0}, NO, 0},
        {"tanh", {0, INF}, 0, NO}, {"tanh", {0, NO}, 0, NO}, {"tanh", {3, INF}, NO, NO}, {"tanh", {INF, 2}, 1, -0.0},
        {"tanh", {INF, INF}, 1, 0}, {"tanh", {INF, NO}, 1, 0}, {"tanh", {NO, 0}, NO, 0}, {"tanh", {NO, 3}, NO, NO},
        {"acos", {-0.0, 0}, M_PI_2, -0.0}, {"acos", {0, NO}, M_PI_2, NO}, {"acos", {3, INF}, M_PI_2, -INF},
        {"acos", {-INF, 3}, M_PI, -INF}, {"acos", {INF, 3}, 0, -INF}, {"acos", {-INF, INF}, 3 * M_PI_4, -INF},
        {"acos", {INF, NO}, NO, -INF}, {"acos", {NO, INF}, NO, -INF}, {"acos", {1, 0}, 0, -0.0},
        {"acosh", {0, NO}, NO, M_PI_2}, {"acosh", {INF, INF}, INF, M_PI_4}, {"acosh", {-INF, NO}, INF, NO},
        {"atanh", {0, NO}, 0, NO}, {"atanh", {1, 0}, INF, 0}, {"atanh", {3, INF}, 0, M_PI_2}, {"atanh", {3, NO}, NO, NO},
        {"atanh", {INF, 3}, 0, M_PI_2}, {"atanh", {INF, NO}, 0, NO}, {"atanh", {NO, INF}, 0, M_PI_2}, {"atanh", {NO, 0}, NO, NO},
    }; /* clang-format on */
    for (size_t i = 0; i < LENGTH(cases); i++)
        FOR_COMPLEX (f, cases[i].name)
            expect_parts(f, cases[i].z, cases[i].re, cases[i].im);
}

RUN_TESTS(cmocka_unit_test(conjugation_and_parity_hold_to_the_bit),
          cmocka_unit_test(rotations_hold_to_the_bit),
          cmocka_unit_test(neg_and_conj_only_move_bits),
          cmocka_unit_test(z_over_z_is_one_and_z_conj_z_is_real),
          cmocka_unit_test(mul_fast_has_its_stated_order), cmocka_unit_test(whole_powers_are_exact),
          cmocka_unit_test(log_beside_the_unit_circle),
          cmocka_unit_test(log1p_where_all_but_the_last_term_cancels),
          cmocka_unit_test(annex_g_and_our_open_signs))
