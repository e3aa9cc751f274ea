/* What holds without a reference: symmetries, ranges, exact cases, and Annex F's tables. */
#include "helpers/properties.h"

static void expect_exactly(const struct function *f, double a, double b, double expected)
{
    struct point p = point_of(f, (double[MAX_COORDINATES]){a, b});
    expect_at(call(f, p).at[0] == nearest(f->out, expected), f, p);
}

static bool only_moves_bits(const struct function *f)
{
    return strcmp(f->name, "neg") == 0 || strcmp(f->name, "conj") == 0 ||
           strcmp(f->name, "copysign") == 0 || (strcmp(f->name, "abs") == 0 && f->in->parts == 1);
}

TEST(there_is_only_one_nan)
{
    FOR_FUNCTIONS (f, NULL, NULL) {
        if (only_moves_bits(f))
            continue;
        FOR_HARD_POINTS (p, f) {
            struct result y = call(f, p);
            for (int i = 0; i < components(f); i++)
                expect_at(!isnan(value_of(component_type(f, i), y.at[i])) ||
                              y.at[i] == nearest(f->out, NOT_A_NUMBER),
                          f, p);
        }
    }
}

TEST(odd_and_even_to_the_bit)
{
    static const char *const names[] = {
        "cos",   "cospi", "cosh",  "hypot", "i0",   /* odd from here */ "cbrt",
        "sin",   "tan",   "sinpi", "asin",  "atan", "atan2",
        "sinh",  "tanh",  "asinh", "atanh", "erf",  "erfinv",
        "tanpi", "trunc", "round", "rint",  "fmod", "remainder"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        FOR_PRECISIONS (f, names[i]) {
            FOR_HARD_POINTS (p, f) {
                uint64_t y = call(f, p).at[0];
                p.at[0] ^= sign_bit(f->in);
                expect_at(call(f, p).at[0] == (i < 5 ? y : negated(f->out, y)), f, p);
            }
        }
    }
}

TEST(sincos_is_sin_and_cos)
{
    FOR_PRECISIONS (f, "sincos") {
        const struct function *sine = find_function("sin", f->type),
                              *cosine = find_function("cos", f->type);
        FOR_HARD_POINTS (p, f) {
            struct result y = call(f, p);
            expect_at(y.at[0] == call(sine, p).at[0] && y.at[1] == call(cosine, p).at[0], f, p);
        }
    }
}

TEST(ranges_hold)
{
    static const struct {
        const char *name;
        double low, high;
    } ranges[] = {{"sin", -1, 1},   {"cos", -1, 1},  {"sinpi", -1, 1},   {"cospi", -1, 1},
                  {"tanh", -1, 1},  {"erf", -1, 1},  {"erfc", 0, 2},     {"sigmoid", 0, 1},
                  {"cosh", 1, INF}, {"exp", 0, INF}, {"expm1", -1, INF}, {"acosh", 0, INF}};
    for (size_t i = 0; i < LENGTH(ranges); i++) {
        FOR_PRECISIONS (f, ranges[i].name) {
            FOR_HARD_POINTS (p, f) {
                double y = value_of(f->out, call(f, p).at[0]);
                expect_at(!(y < ranges[i].low || y > ranges[i].high), f, p);
            }
        }
    }
}

TEST(powers_of_two_and_ten_are_exact)
{
    FOR_PRECISIONS (f, "log2") {
        for (int e = 2 - f->in->emax - f->in->digits; e <= f->in->emax; e++) {
            expect_exactly(f, ldexp(1, e), 0, e);
            expect_exactly(find_function("exp2", f->type), e, 0, ldexp(1, e));
            expect_exactly(find_function("pow", f->type), 2, e, ldexp(1, e));
            if (e % 2 == 0)
                expect_exactly(find_function("rsqrt", f->type), ldexp(1, e), 0, ldexp(1, -e / 2));
            if (e % 3 == 0)
                expect_exactly(find_function("cbrt", f->type), ldexp(1, e), 0, ldexp(1, e / 3));
        }
        double power = 1;
        for (int n = 0; n <= (f->in->bits == 32 ? 10 : 22); n++, power *= 10) {
            expect_exactly(find_function("exp10", f->type), n, 0, power);
            expect_exactly(find_function("log10", f->type), power, 0, n);
            expect_exactly(find_function("pow", f->type), -10, n, n % 2 ? -power : power);
        }
    }
}

TEST(exact_roots_and_powers_are_exact)
{
    FOR_PRECISIONS (f, "pow") {
        FOR_HARD_POINTS (p, f) {
            expect_exactly(f, value_of(f->in, p.at[0]), 1, value_of(f->in, p.at[0]));
        }
        for (int i = 1; i < 256; i++) {
            double n = i;
            expect_exactly(find_function("cbrt", f->type), -n * n * n, 0, -n);
            expect_exactly(f, n, 3, n * n * n);
            expect_exactly(f, n * n, 0.5, n);
            expect_exactly(find_function("hypot", f->type), 2 * n, n * n - 1, n * n + 1);
            expect_exactly(find_function("sinpi", f->type), n, 0, 0);
            expect_exactly(find_function("sinpi", f->type), n + 0.5, 0, i % 2 ? -1 : 1);
            expect_exactly(find_function("cospi", f->type), n + 0.5, 0, 0);
        }
    }
}

TEST(three_powers_are_single_operations)
{
    FOR_PRECISIONS (f, "pow") {
        FOR_HARD_POINTS (p, f) {
            double x = value_of(f->in, p.at[0]);
            expect_exactly(f, x, 2, x * x);
            expect_exactly(f, x, -1, 1 / x);
            expect_exactly(f, fabs(x), 0.5, sqrt(fabs(x)));
        }
    }
}

/* Written from C23 F.10, as a check on the reference that does not go through MPFR. */
TEST(annex_f)
{
    static const struct {
        const char *name;
        double a, b, result;
    } cases[] = {
        /* clang-format off */
        {"pow", -0.0, -3, -INF}, {"pow", 0, -3, INF}, {"pow", -0.0, -2, INF}, {"pow", -0.0, -0.5, INF},
        {"pow", -0.0, -INF, INF}, {"pow", -0.0, 3, -0.0}, {"pow", -0.0, 2, 0}, {"pow", -0.0, 0.5, 0},
        {"pow", -1, INF, 1}, {"pow", -1, -INF, 1}, {"pow", 1, NOT_A_NUMBER, 1}, {"pow", NOT_A_NUMBER, -0.0, 1},
        {"pow", -1, NOT_A_NUMBER, NOT_A_NUMBER}, {"pow", -2, 0.5, NOT_A_NUMBER}, {"pow", -1, 0x1p100, 1},
        {"pow", -0.5, -INF, INF}, {"pow", -2, -INF, 0}, {"pow", -0.5, INF, 0}, {"pow", -2, INF, INF},
        {"pow", -INF, -3, -0.0}, {"pow", -INF, -0.5, 0}, {"pow", -INF, 3, -INF}, {"pow", -INF, 0.5, INF},
        {"pow", INF, -1, 0}, {"pow", INF, 0.5, INF}, {"pow", -2, 0x1p23 + 1, -INF},
        {"atan2", 0, -0.0, M_PI}, {"atan2", -0.0, -0.0, -M_PI}, {"atan2", -0.0, 0, -0.0},
        {"atan2", -0.0, -1, -M_PI}, {"atan2", -0.0, 1, -0.0}, {"atan2", -1, 0, -M_PI_2},
        {"atan2", 1, -0.0, M_PI_2}, {"atan2", -1, -INF, -M_PI}, {"atan2", -1, INF, -0.0},
        {"atan2", -INF, 1, -M_PI_2}, {"atan2", INF, -INF, 3 * M_PI_4}, {"atan2", -INF, INF, -M_PI_4},
        {"hypot", NOT_A_NUMBER, -INF, INF}, {"hypot", -INF, NOT_A_NUMBER, INF}, {"hypot", -3, -0.0, 3},
        {"sqrt", -0.0, 0, -0.0}, {"rsqrt", -0.0, 0, -INF}, {"rsqrt", INF, 0, 0}, {"rsqrt", -1, 0, NOT_A_NUMBER},
        {"log", -0.0, 0, -INF}, {"log", 1, 0, 0}, {"log1p", -1, 0, -INF}, {"log1p", -0.0, 0, -0.0},
        {"expm1", -0.0, 0, -0.0}, {"expm1", -INF, 0, -1}, {"exp", -INF, 0, 0}, {"acos", 1, 0, 0},
        {"acosh", 1, 0, 0}, {"atanh", -1, 0, -INF}, {"tanh", -INF, 0, -1}, {"erf", -INF, 0, -1},
        {"erfc", -INF, 0, 2}, {"erfc", INF, 0, 0}, {"sinpi", -1, 0, -0.0}, {"cospi", -0.5, 0, 0},
        {"sin", INF, 0, NOT_A_NUMBER}, {"sigmoid", 0, 0, 0.5}, {"sigmoid", -INF, 0, 0},
    }; /* clang-format on */
    for (size_t i = 0; i < LENGTH(cases); i++)
        FOR_PRECISIONS (f, cases[i].name)
            expect_exactly(f, cases[i].a, cases[i].b, cases[i].result);
}

RUN_TESTS(cmocka_unit_test(there_is_only_one_nan), cmocka_unit_test(odd_and_even_to_the_bit),
          cmocka_unit_test(sincos_is_sin_and_cos), cmocka_unit_test(ranges_hold),
          cmocka_unit_test(powers_of_two_and_ten_are_exact),
          cmocka_unit_test(exact_roots_and_powers_are_exact),
          cmocka_unit_test(three_powers_are_single_operations), cmocka_unit_test(annex_f))
