/* Every record depends on these inputs. Add new kinds of hard input to hunt/generator.c instead. */
#include "digests/inputs.h"

#include <math.h>

enum { SPECIAL_VALUES = 12 };

static uint64_t special_value(const struct type *t, size_t index)
{
    uint64_t infinity = infinity_bits(t);
    const uint64_t sizes[] = {0, 1, nearest(t, 1), infinity - 1, infinity, nearest(t, (double)NAN)};
    return sizes[index / 2] | (index % 2 ? sign_bit(t) : 0);
}

size_t special_points(const struct function *f)
{
    size_t count = 1;
    for (int i = 0; i < coordinates(f); i++)
        count *= SPECIAL_VALUES;
    return count;
}

struct point special_point(const struct function *f, size_t index)
{
    struct point p = {{0}};
    for (int i = 0; i < coordinates(f); i++, index /= SPECIAL_VALUES)
        p.at[i] = special_value(coordinate_type(f, i), index % SPECIAL_VALUES);
    return p;
}

uint64_t nudged(const struct type *t, uint64_t bits, int most, struct random *r)
{
    uint64_t distance = draw_length(r, most);
    uint64_t place = place_of(t, bits) + (one_in(r, 2) ? distance : -distance);
    return at_place(t, place & all_bits(t));
}

static double ordinary(const struct function *f, int coordinate, struct random *r)
{
    int argument = coordinate / f->in->parts;
    return draw_real(r, f->ordinary[argument].low, f->ordinary[argument].high);
}

struct point ordinary_point(const struct function *f, struct random *r)
{
    struct point p = {{0}};
    for (int i = 0; i < coordinates(f); i++)
        p.at[i] = nearest(coordinate_type(f, i), ordinary(f, i, r));
    return p;
}

static uint64_t any_sign(const struct type *t, uint64_t bits, struct random *r)
{
    return one_in(r, 2) ? bits ^ sign_bit(t) : bits;
}

static uint64_t any_finite(const struct type *t, struct random *r)
{
    uint64_t size = draw_up_to(r, infinity_bits(t) - 1);
    return any_sign(t, size, r);
}

struct point any_point(const struct function *f, struct random *r)
{
    struct point p = {{0}};
    for (int i = 0; i < coordinates(f); i++)
        p.at[i] = any_finite(coordinate_type(f, i), r);
    return p;
}

/* Either sign, with an exponent from low to high. */
static double in_binades(int low, int high, struct random *r)
{
    double significand = 1 + (double)(draw(r) >> 12) * 0x1p-52;
    double size = ldexp(significand, draw_between(r, low, high));
    return one_in(r, 2) ? -size : size;
}

/* Where argument reductions switch, results vanish, and the range ends. */
static double landmark(const struct type *t, struct random *r)
{
    double whole = (double)draw_length(r, one_in(r, 2) ? 6 : t->digits);
    double end_of_range = one_in(r, 2) ? t->emax + draw_between(r, -1, 2) : t->emax + t->digits - 1;
    switch (draw_between(r, 0, 8)) {
    case 0:
    case 1:
        return 1;
    case 2: {
        int exponent = draw_between(r, -12, 12);
        return ldexp(one_in(r, 2) ? 1 : M_SQRT2, exponent);
    }
    case 3:
        return ldexp(1, draw_between(r, 2 - t->emax - t->digits, t->emax));
    case 4:
        return whole / 4;
    case 5:
        return fma(whole, M_PI_4, whole * 0x1.1a62633145c07p-55);
    case 6:
        return (whole + 0.5) * M_LN2;
    case 7:
        return end_of_range * (one_in(r, 2) ? M_LN2 : one_in(r, 2) ? 1 : M_LN2 / M_LN10);
    default:
        return one_in(r, 2) ? ldexp(1, 1 - t->emax) : value_of(t, infinity_bits(t) - 1);
    }
}

static uint64_t hard_number(const struct function *f, int coordinate, struct random *r)
{
    const struct type *t = coordinate_type(f, coordinate);
    int kind = draw_between(r, 0, 31);
    if (kind < 5)
        return any_finite(t, r);
    if (kind < 11)
        return nearest(t, ordinary(f, coordinate, r));
    if (kind < 16)
        return nearest(t, in_binades(-8, 10, r));
    if (kind < 20)
        return nearest(t, in_binades(-2 * t->digits - 8, t->digits + 8, r));
    if (kind < 28)
        return any_sign(t, nudged(t, nearest(t, landmark(t, r)), t->digits - 2, r), r);
    if (kind == 28) /* subnormal, or just above */
        return any_sign(t, draw_length(r, t->integer ? t->bits : t->digits + 2), r);
    if (kind == 29) { /* few bits: exact cases and ties */
        uint64_t bits = one_in(r, 2) ? any_finite(t, r) : nearest(t, in_binades(-8, 10, r));
        return bits & all_bits(t) << draw_between(r, t->digits / 2, t->digits - 1);
    }
    if (kind == 30)
        return any_sign(t, 0, r);
    uint64_t special = special_value(t, (size_t)draw_between(r, 0, SPECIAL_VALUES - 1));
    return one_in(r, 4) ? nudged(t, special, t->digits - 1, r) : special; /* NaNs get payloads */
}

/* log2 x to a few digits, relative even beside 1. */
static double rough_log2(double x)
{
    int exponent = 0;
    double m = 2 * frexp(x * M_SQRT2, &exponent) / M_SQRT2, s = (m - 1) / (m + 1);
    return exponent - 1 + 2 * s * (1 + s * s / 3) / M_LN2;
}

/* Ties two numbers together: the parts of a complex value, or two real arguments. */
static void relate_pair(const struct type *t, uint64_t pair[2], struct random *r)
{
    double x = value_of(t, pair[0]), y = 0;
    switch (draw_between(r, 0, 5)) {
    case 0: /* alike in size */
        y = x * in_binades(-3, 2, r);
        break;
    case 1:
        y = x * in_binades(-2 * t->digits, 0, r);
        break;
    case 2: /* on the unit circle */
        y = in_binades(one_in(r, 2) ? -3 : -t->digits, -1, r);
        x = sqrt(fma(-y, y, 1));
        break;
    case 3: /* beside a branch point */
        x = value_of(t, nudged(t, nearest(t, 1), t->digits - 1, r));
        y = in_binades(one_in(r, 4) ? -t->emax : -2 * t->digits, -1, r);
        break;
    case 4: /* on the circle |1 + z| = 1 */
        y = in_binades(-2 * t->digits, -1, r);
        pair[0] = nearest(t, -y * y / (1 + sqrt(fma(-y, y, 1))));
        pair[1] = nearest(t, y);
        return;
    default: /* x^y anywhere from underflow to overflow */
        y = draw_real(r, -t->emax - t->digits - 2, t->emax + 2);
        y = isfinite(x) && x != 0 ? y / rough_log2(fabs(x)) : y;
        pair[1] = nearest(t, x < 0 ? rint(y) : y);
        return;
    }
    int first = t->parts == 2 && one_in(r, 2);
    pair[first] = any_sign(t, nudged(t, nearest(t, x), 2, r), r);
    pair[!first] = nearest(t, y);
}

/* An integer that takes x^n, or x 2^n, anywhere from underflow to overflow. */
static uint64_t spanning_exponent(const struct function *f, uint64_t bits, struct random *r)
{
    const struct type *t = f->in;
    double x = fabs(value_of(t, bits)),
           octaves = draw_real(r, -t->emax - t->digits - 2, t->emax + 2);
    if (isfinite(x) && x != 0)
        octaves = one_in(r, 2) ? octaves / rough_log2(x) : octaves - rough_log2(x);
    return nudged(f->last_in, nearest(f->last_in, octaves), 1, r);
}

/* Makes products cancel: a b + c; or, for two complex values, a c +- b d or b c +- a d. */
static void cancel_products(const struct function *f, struct point *p, struct random *r)
{
    const struct type *t = f->in;
    double a = value_of(t, p->at[0]), b = value_of(t, p->at[1]), c = value_of(t, p->at[2]);
    double last = coordinates(f) == 3 ? a * b : c * (one_in(r, 2) ? a / b : b / a);
    int most = one_in(r, 2) ? 1 : t->digits - 2;
    p->at[coordinates(f) - 1] = any_sign(t, nudged(t, nearest(t, last), most, r), r);
}

/* On or beside a midpoint of the result's type, where rounding twice goes wrong. */
static uint64_t beside_midpoint(const struct function *f, struct random *r)
{
    const struct type *t = f->in;
    double whole = (double)draw_length(r, t->digits);
    uint64_t below = t->integer ? nearest(f->out, whole) : draw_up_to(r, infinity_bits(f->out));
    below -= below == infinity_bits(f->out);
    double midpoint = midpoint_after(f->out, below);
    midpoint = one_in(r, 2) ? midpoint : -midpoint;
    return nudged(t, nearest(t, midpoint), one_in(r, 2) ? 1 : t->digits - f->out->digits, r);
}

struct point hard_point(const struct function *f, struct random *r)
{
    if (f->out->bits < f->in->bits && !one_in(r, 4))
        return (struct point){{beside_midpoint(f, r)}};
    struct point p = {{0}};
    for (int i = 0; i < coordinates(f); i++)
        p.at[i] = hard_number(f, i, r);
    for (int i = 0; i + 1 < coordinates(f); i += 2)
        if (!takes_exponent(f) && one_in(r, 2))
            relate_pair(f->in, &p.at[i], r);
    if (takes_exponent(f) && !one_in(r, 3))
        p.at[1] = spanning_exponent(f, p.at[0], r);
    if (coordinates(f) > 2 && one_in(r, 3))
        cancel_products(f, &p, r);
    return p;
}
