#include "chain.h"

#include <stdatomic.h>
#include <string.h>

#include "axes.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"
#include "runtime/platform.h"
#include "runtime/vectorised.h"

/* In elements. A block is longer if there are few operands, and a line fills whole cache lines. */
enum { BLOCK = 1024, LONG_BLOCK = 4096, LINE = 16 };
enum { FEW_OPERANDS = 3, STEPS_TO_LOOK_AHEAD = 4 };

union accumulator {
    lb_accumulator_f32 f32;
    lb_accumulator_f64 f64;
};

/* Each part adds its own exact sum to the whole, so their order does not matter. */
struct total {
    atomic_flag is_taken;
    union accumulator sum;
};

struct job {
    const struct chain *chain;
    const struct tensor *t;
    struct walk walk;
    int64_t block;
    bool is_direct;      /* whether the steps write to the result itself */
    struct total *total; /* or null, if the result has elements */
};

/* Both sides are read, so that the loops are vectorised. */
#define SELECT(name, T, comparison)                             \
    VECTORISED static void name(size_t n, char *const arrays[]) \
    {                                                           \
        const T *a = (T *)arrays[0], *b = (T *)arrays[1];       \
        const T *p = (T *)arrays[2], *q = (T *)arrays[3];       \
        __typeof__(T) *y = (T *)arrays[4];                      \
        for (size_t i = 0; i < n; i++) {                        \
            const T first = p[i], second = q[i];                \
            y[i] = a[i] comparison b[i] ? first : second;       \
        }                                                       \
    }

SELECT(if_less_f32, float, <)
SELECT(if_less_f64, double, <)
SELECT(if_equal_f32, float, ==)
SELECT(if_equal_f64, double, ==)
SELECT(if_at_most_f32, float, <=)
SELECT(if_at_most_f64, double, <=)

static array_call *const selections[][2] = {[IF_LESS] = {if_less_f32, if_less_f64},
                                            [IF_EQUAL] = {if_equal_f32, if_equal_f64},
                                            [IF_AT_MOST] = {if_at_most_f32, if_at_most_f64}};

/* Adding 1 to an exponent carries into the sign's place only if the number is not finite. */
VECTORISED static bool is_all_finite(const char *x, int64_t n, int size)
{
    uint32_t singles = 0;
    uint64_t doubles = 0;
    for (int64_t i = 0; size == 4 && i < n; i++) {
        uint32_t bits = 0;
        memcpy(&bits, x + 4 * i, 4);
        singles |= (bits & INT32_MAX) + (UINT32_C(1) << 23);
    }
    for (int64_t i = 0; size == 8 && i < n; i++) {
        uint64_t bits = 0;
        memcpy(&bits, x + 8 * i, 8);
        doubles |= (bits & INT64_MAX) + (UINT64_C(1) << 52);
    }
    return !(singles >> 31 | doubles >> 63);
}

INLINE void copy_sized(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t n,
                       int size)
{
    char first[sizeof(double)];
    memcpy(first, from, (size_t)size);
    if (from_step == 0 && to_step == 1)
        for (int64_t i = 0; i < n; i++)
            memcpy(to + i * size, first, (size_t)size);
    else if (from_step == 1 && to_step == 1)
        memcpy(to, from, (size_t)(n * size));
    else
        for (int64_t i = 0; i < n; i++)
            memcpy(to + i * to_step * size, from + i * from_step * size, (size_t)size);
}

VECTORISED static void copy(char *to, int64_t to_step, const char *from, int64_t from_step,
                            int64_t n, int size)
{
    if (size == 2)
        copy_sized(to, to_step, from, from_step, n, 2);
    else if (size == 4)
        copy_sized(to, to_step, from, from_step, n, 4);
    else
        copy_sized(to, to_step, from, from_step, n, 8);
}

static void fill(char *to, int64_t n, const struct step *s)
{
    const float single = (float)s->number;
    copy(to, 1, s->size == 4 ? (const char *)&single : (const char *)&s->number, 0, n, s->size);
}

static void clear_sum(union accumulator *a, int size)
{
    if (size == 4)
        lb_accumulator_clear_f32(&a->f32);
    else
        lb_accumulator_clear_f64(&a->f64);
}

static lb_status add_to_total(struct total *total, const union accumulator *a, int size)
{
    while (atomic_flag_test_and_set(&total->is_taken))
        ;
    const lb_status status = size == 4 ? lb_accumulator_merge_f32(&total->sum.f32, &a->f32)
                                       : lb_accumulator_merge_f64(&total->sum.f64, &a->f64);
    atomic_flag_clear(&total->is_taken);
    return status;
}

/* Returns whether the block needs the later steps. */
static bool take_step(const struct step *s, char *const blocks[], size_t n, union accumulator *sum)
{
    char *arrays[MOST_STEP_OPERANDS];
    for (int k = 0; k < MOST_STEP_OPERANDS; k++)
        arrays[k] = blocks[s->operands[k]];
    switch (s->kind) {
    case CALL:
        s->loop->call(n, arrays);
        break;
    case NUMBER:
        break;
    case IF_LESS:
    case IF_EQUAL:
    case IF_AT_MOST:
        selections[s->kind][s->size == 8](n, arrays);
        break;
    case END_IF_FINITE:
        return !is_all_finite(arrays[0], (int64_t)n, s->size);
    case SUM_OF:
    case MEAN_OF:
        (void)(s->size == 4 ? lb_accumulator_add_f32(&sum->f32, n, (float *)arrays[0])
                            : lb_accumulator_add_f64(&sum->f64, n, (double *)arrays[0]));
    }
    return true;
}

/* Asks for some elements of the next block, so that memory works while the steps do. */
static void look_ahead(const struct job *j, char *const blocks[], int64_t first, int64_t end)
{
    for (int k = 0; k < j->chain->tensors - !j->is_direct; k++)
        if (j->walk.line.stride[k] == 1)
            for (int64_t i = first * j->t[k].size; i < end * j->t[k].size; i += 64)
                __builtin_prefetch(blocks[k] + i);
}

/* A tensor whose elements are not neighbours has a temporary block too, and so has a result that
   replaces an input. One that repeats a single element keeps that block, once it `is_filled`. */
static void run_block(const struct job *j, char *blocks[], int64_t call, int64_t first, int64_t n,
                      bool is_filled, union accumulator *sum)
{
    const struct chain *c = j->chain;
    const int result = c->tensors - 1;
    const lb_i64 *strides = j->walk.line.stride;
    for (int k = 0; k <= result; k++) {
        char *at = start_of_call(&j->walk, j->t, k, call, first);
        if (k < result ? strides[k] == 1 : j->is_direct)
            blocks[k] = at;
        else if (k < result && (strides[k] || !is_filled))
            copy(blocks[k], 1, at, strides[k], n, j->t[k].size);
    }
    const int64_t last = least(j->walk.line.length - first, n + j->block);
    const int64_t share = j->block / STEPS_TO_LOOK_AHEAD;
    for (int64_t i = 0, ahead = n; i < c->length; i++) {
        if (c->steps[i].kind != NUMBER && ahead < last) {
            look_ahead(j, blocks, ahead, least(ahead + share, last));
            ahead += share;
        }
        if (!take_step(&c->steps[i], blocks, (size_t)n, sum))
            break;
    }
    if (!j->total && !j->is_direct)
        copy(start_of_call(&j->walk, j->t, result, call, first), strides[result], blocks[result], 1,
             n, j->t[result].size);
}

static lb_status run_part(const void *job, int64_t call, int64_t first_block, int64_t end_block)
{
    const struct job *j = job;
    const struct chain *c = j->chain;
    const int64_t start = first_block * j->block,
                  end = least(end_block * j->block, j->walk.line.length);
    const int64_t longest = least(end - start, j->block);
    const int64_t pitch = (rounded_up(longest, LINE) + 1) * LINE * (int64_t)sizeof(double);
    const int size = j->t[c->tensors - 1].size;
    char *room = allocate_bytes((double)(c->operands * pitch));
    if (!room)
        return LB_NO_MEMORY;
    char *blocks[LB_MAX_OPERANDS + MOST_STEPS] = {0};
    for (int k = 0; k < c->operands; k++)
        blocks[k] = room + k * pitch;
    union accumulator sum;
    if (j->total)
        clear_sum(&sum, size);

    const fp_mode saved = enter_default_mode();
    for (const struct step *s = c->steps; s < c->steps + c->length; s++)
        if (s->kind == NUMBER)
            fill(blocks[s->operands[0]], longest, s);
    for (int64_t first = start; first < end; first += j->block)
        run_block(j, blocks, call, first, least(end - first, j->block), first > start, &sum);
    restore_mode(saved);
    free_aligned(room);
    return j->total ? add_to_total(j->total, &sum, size) : LB_SUCCESS;
}

/* Gives the tensors as many axes as each other, and returns whether they broadcast. */
static bool line_up(struct tensor t[], int count, bool is_total)
{
    int axes = 0;
    for (int k = 0; k < count; k++)
        axes = t[k].axes > axes ? t[k].axes : axes;
    for (int k = 0; k < count; k++)
        pad_axes(&t[k], axes);
    bool fits = true;
    for (int i = 0; i < axes; i++) {
        int64_t length = 1;
        for (int k = 0; k < count; k++) {
            fits &= length == 1 || t[k].shape[i] == 1 || t[k].shape[i] == length;
            length = length == 1 ? t[k].shape[i] : length;
        }
        fits &= t[count - 1].shape[i] == (is_total ? 1 : length);
    }
    return fits;
}

lb_status run_chain(const struct place *place, const struct chain *chain, struct tensor t[])
{
    const struct tensor *result = &t[chain->tensors - 1];
    const struct step *last = &chain->steps[chain->length - 1];
    const bool is_total = last->kind == SUM_OF || last->kind == MEAN_OF;
    if (is_total && last->size != result->size)
        return LB_BAD_TYPE;
    if (!line_up(t, chain->tensors, is_total))
        return LB_BAD_SHAPE;
    struct total total = {.is_taken = ATOMIC_FLAG_INIT};
    clear_sum(&total.sum, result->size);
    struct job j;
    j.chain = chain;
    j.t = t;
    j.block = chain->operands <= FEW_OPERANDS ? LONG_BLOCK : BLOCK;
    j.total = is_total ? &total : NULL;
    plan_runs(t, chain->tensors - is_total, &j.walk);
    j.is_direct = j.walk.line.stride[chain->tensors - 1] == 1;
    for (const struct tensor *input = t; input < result; input++)
        j.is_direct &= input->data != result->data;
    const int64_t n = j.walk.line.length;
    const struct work work = {calls_in_walk(&j.walk), rounded_up(n, j.block),
                              0.2 * chain->length * (double)least(n, j.block)};
    const lb_status status = lb_share_(place->pool, run_part, &j, work);
    if (status || !is_total)
        return status;
    const int operation = last->kind == SUM_OF ? LB_SUM : LB_MEAN;
    return result->size == 4
               ? lb_accumulator_result_f32(&total.sum.f32, operation, result->type, result->data)
               : lb_accumulator_result_f64(&total.sum.f64, operation, result->type, result->data);
}
