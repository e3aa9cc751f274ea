/* The public accumulators: an exact sum and its number of terms, as bytes. Users store them, so a
   change to the layout in docs/sums.md needs a new version, and this one must still be read. */
#include <lastbit/lastbit.h>

#include "runtime/fp_mode.h"
#include "sums/kernels.h"
#include "sums/layout.h"
#include "sums/variance.h"

static const char magic[AT_VERSION] = {'l', 'b', 'a', 'c'};

_Static_assert(sizeof(lb_accumulator_f32) == AT_DIGITS + 4 * NARROW_LIMBS, "the layout is fixed");
_Static_assert(sizeof(lb_accumulator_f64) == AT_DIGITS + 4 * WIDE_LIMBS, "the layout is fixed");

static uint32_t read_digit(const unsigned char *from)
{
    return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

static int64_t read_count(const unsigned char *from)
{
    return (int64_t)(read_digit(from) | (uint64_t)read_digit(from + 4) << 32);
}

static void write_digit(unsigned char *to, int64_t digit)
{
    for (int i = 0; i < 4; i++)
        to[i] = (unsigned char)(digit >> 8 * i);
}

static bool are_zeros(const unsigned char *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Whether some terms could have given these bytes. The last two digits count in units that are
   larger than any product, so they are at most the number of terms, and cannot overflow. */
static bool is_accumulator(const unsigned char *a, bool wide)
{
    const size_t size = size_of_accumulator(wide);
    if (!a || memcmp(a, magic, sizeof magic) != 0 || a[AT_VERSION] != LB_ACCUMULATOR_VERSION ||
        a[AT_BITS] != (wide ? 64 : 32) || a[AT_SPARE])
        return false;
    int64_t terms = read_count(a + AT_TERMS), top = read_count(a + size - 8);
    if (a[AT_SEEN] == SEEN_NOT_MINUS_ZERO)
        return terms > 0 && -terms <= top && top < terms;
    unsigned special = a[AT_SEEN] ^ SEEN_NOT_MINUS_ZERO;
    bool one_special =
        special == SEEN_PLUS_INFINITY || special == SEEN_MINUS_INFINITY || special == SEEN_NAN;
    return (one_special ? terms > 0 : terms >= 0 && !a[AT_SEEN]) &&
           are_zeros(a + AT_DIGITS, size - AT_DIGITS);
}

static lb_status check_room(const unsigned char *a, bool wide, int64_t more_terms)
{
    if (!is_accumulator(a, wide))
        return LB_BAD_ACCUMULATOR;
    return more_terms > INT64_MAX - read_count(a + AT_TERMS) ? LB_FULL_ACCUMULATOR : LB_SUCCESS;
}

/* Returns the number of terms. */
static int64_t unpack(const unsigned char *a, bool wide, exact_sum *s)
{
    exact_clear(s, wide);
    s->seen = a[AT_SEEN];
    for (int k = 0; k < s->limbs; k++)
        s->limb[k] = read_digit(a + AT_DIGITS + (ptrdiff_t)4 * k);
    s->limb[s->limbs - 1] = (int32_t)s->limb[s->limbs - 1];
    return read_count(a + AT_TERMS);
}

/* Once the sum is not finite, nothing else about its terms is kept. */
static void pack(unsigned char *a, bool wide, exact_sum *s, int64_t terms)
{
    exact_carry(s);
    memcpy(a, magic, sizeof magic);
    a[AT_VERSION] = LB_ACCUMULATOR_VERSION;
    a[AT_BITS] = wide ? 64 : 32;
    a[AT_SEEN] =
        (unsigned char)(stands_for_nan(s->seen) ? SEEN_NOT_MINUS_ZERO | SEEN_NAN : s->seen);
    a[AT_SPARE] = 0;
    write_digit(a + AT_TERMS, terms);
    write_digit(a + AT_TERMS + 4, terms >> 32);
    for (int k = 0; k < s->limbs; k++)
        write_digit(a + AT_DIGITS + (ptrdiff_t)4 * k, s->seen & SEEN_NOT_FINITE ? 0 : s->limb[k]);
}

static void clear(unsigned char *a, bool wide)
{
    exact_sum s;
    exact_clear(&s, wide);
    pack(a, wide, &s, 0);
}

static lb_status merge(unsigned char *a, const unsigned char *other, bool wide)
{
    lb_status status = check_room(other, wide, 0);
    status = status ? status : check_room(a, wide, read_count(other + AT_TERMS));
    if (status)
        return status;
    exact_sum s, more;
    int64_t terms = unpack(a, wide, &s) + unpack(other, wide, &more);
    exact_merge(&s, &more);
    pack(a, wide, &s, terms);
    return LB_SUCCESS;
}

static lb_status check_result(int type, const void *out)
{
    return !is_type(type) || parts_of(type) != 1 ? LB_BAD_RESULT_TYPE
           : out                                 ? LB_SUCCESS
                                                 : LB_BAD_OUT;
}

static lb_status result(const unsigned char *a, bool wide, int operation, int type, void *out)
{
    if (!is_accumulator(a, wide))
        return LB_BAD_ACCUMULATOR;
    lb_status status =
        operation < LB_SUM || operation > LB_DOTC ? LB_BAD_OPERATION : check_result(type, out);
    if (status)
        return status;
    exact_sum s;
    int64_t terms = unpack(a, wide, &s);
    store_pattern(out, exact_result(&s, operation, terms, format_of(type)), part_size(type));
    return LB_SUCCESS;
}

static lb_status variance(const unsigned char *a, bool wide, int parts, int operation, lb_i64 ddof,
                          int type, void *out)
{
    const size_t size = size_of_accumulator(wide);
    if (parts < 1 || parts > 2)
        return LB_BAD_TYPE;
    if (!a)
        return LB_BAD_ACCUMULATOR;
    for (size_t k = 0; k <= (size_t)parts; k++)
        if (!is_accumulator(a + k * size, wide))
            return LB_BAD_ACCUMULATOR;
    lb_status status = is_variance(operation) ? check_result(type, out) : LB_BAD_OPERATION;
    if (status)
        return status;
    const int64_t n = read_count(a + size + AT_TERMS);
    exact_sum s;
    spread d;
    unpack(a, wide, &s);
    start_spread(&d, &s, n);
    for (size_t k = 1; k <= (size_t)parts; k++) {
        unpack(a + k * size, wide, &s);
        subtract_square(&d, &s);
    }
    store_pattern(out, spread_result(&d, &s, operation, n, ddof, format_of(type)), part_size(type));
    return LB_SUCCESS;
}

/* A complex product has two real terms in each part, and a complex square has two. */
static int terms_in_element(const lb_reduction *r)
{
    return passes_of(is_variance(r->operation) ? LB_NORM : r->operation, r->type);
}

/* Each line's accumulators start `step` bytes after those of the line before. */
static void accumulate_group(const struct task *t, unsigned char *a, size_t step)
{
    const bool wide = is_wide(t->r.type);
    const size_t parts = (size_t)sums_in_line(t), count = (size_t)t->r.lines * parts;
    exact_sum sums[GROUP_SUMS];
    int64_t terms[GROUP_SUMS];
    unsigned char *places[GROUP_SUMS];
    for (size_t k = 0; k < count; k++) {
        places[k] = a + k / parts * step + k % parts * size_of_accumulator(wide);
        terms[k] = unpack(places[k], wide, &sums[k]) + t->r.n * terms_in_element(&t->r);
    }
    lb_deposit_all(t, first_lines(t->r.lines), sums, lb_threads());
    for (size_t k = 0; k < count; k++)
        pack(places[k], wide, &sums[k], terms[k]);
}

static void accumulate_lines(const struct task *t, unsigned char *a, size_t step)
{
    const int most = GROUP_SUMS / sums_in_line(t);
    for (int64_t first = 0; first < t->r.lines; first += most) {
        struct task group = some_lines(t, first, most);
        accumulate_group(&group, a + (size_t)first * step, step);
    }
}

lb_status lb_accumulate(const lb_reduction *reduction, const void *x, const void *y,
                        void *accumulators)
{
    lb_status status = check_inputs(reduction, x, y);
    if (status || adds_exponentials(reduction->operation) || reduction->operation == LB_CUMSUM)
        return status ? status : LB_BAD_OPERATION;
    const struct task t = task_of(reduction, x, y, NULL);
    if (t.r.n > INT64_MAX / terms_in_element(&t.r))
        return LB_FULL_ACCUMULATOR;
    const size_t size = size_of_accumulator(is_wide(t.r.type));
    const size_t each = (size_t)sums_for_result(t.r.operation, t.r.type);
    unsigned char *a = accumulators;
    if (!t.r.lines || !a)
        return t.r.lines ? LB_BAD_ACCUMULATOR : LB_SUCCESS;
    for (size_t k = 0; k < (size_t)t.r.lines * each && !status; k++)
        status = check_room(a + k * size, is_wide(t.r.type), t.r.n * terms_in_element(&t.r));
    if (status)
        return status;

    fp_mode saved = enter_default_mode();
    if (is_variance(t.r.operation)) {
        const struct task squares = sum_of_variance(&t, LB_NORM),
                          parts = sum_of_variance(&t, LB_SUM);
        accumulate_lines(&squares, a, each * size);
        accumulate_lines(&parts, a + size, each * size);
    } else {
        accumulate_lines(&t, a, each * size);
    }
    restore_mode(saved);
    return LB_SUCCESS;
}

static lb_status add(void *a, int operation, int type, size_t n, const void *x, const void *y)
{
    const lb_reduction r = {operation, type, 0, 1, (lb_i64)n, {0, 1}, {0, 1}, {0, 0}};
    return r.n < 0 ? LB_FULL_ACCUMULATOR : lb_accumulate(&r, x, y, a);
}

#define DEFINE(name, T, type)                                                                      \
    void lb_accumulator_clear_##name(lb_accumulator_##name *a) { clear(a->bytes, is_wide(type)); } \
    lb_status lb_accumulator_add_##name(lb_accumulator_##name *a, size_t n, const T *x)            \
    {                                                                                              \
        return add(a, LB_SUM, type, n, x, NULL);                                                   \
    }                                                                                              \
    lb_status lb_accumulator_add_products_##name(lb_accumulator_##name *a, size_t n, const T *x,   \
                                                 const T *y)                                       \
    {                                                                                              \
        return add(a, LB_DOT, type, n, x, y);                                                      \
    }                                                                                              \
    lb_status lb_accumulator_merge_##name(lb_accumulator_##name *a,                                \
                                          const lb_accumulator_##name *other)                      \
    {                                                                                              \
        return merge((void *)a, (const void *)other, is_wide(type));                               \
    }                                                                                              \
    lb_status lb_accumulator_round_##name(const lb_accumulator_##name *a, T *sum)                  \
    {                                                                                              \
        return result((const void *)a, is_wide(type), LB_SUM, type, sum);                          \
    }                                                                                              \
    lb_status lb_accumulator_result_##name(const lb_accumulator_##name *a, int operation,          \
                                           int result_type, void *out)                             \
    {                                                                                              \
        return result((const void *)a, is_wide(type), operation, result_type, out);                \
    }                                                                                              \
    lb_status lb_accumulator_var_##name(const lb_accumulator_##name a[], int parts, int operation, \
                                        lb_i64 ddof, int result_type, void *out)                   \
    {                                                                                              \
        return variance((const void *)a, is_wide(type), parts, operation, ddof, result_type, out); \
    }

DEFINE(f32, float, LB_TYPE_F32)
DEFINE(f64, double, LB_TYPE_F64)
