/* Cumulative sums on the CPU, in a sum's two steps.

   The first step runs down a line in each lane with a tally, and stores each prefix's rounding. If
   the tally's error leaves one of those in doubt, the second step does that block again with a
   running exact sum, which also renews the tally. No term is added exactly more than twice, so the
   cost is linear whatever the numbers are.

   Where there are several lines, each has a lane. A line that is alone, very long or in doubt goes
   a block at a time, and the block is cut into a segment for each lane. Each lane then starts from
   the tallies of the segments before it. */
#pragma once

#include "operations/copy.h"
#include "sums/decide.h"
#include "sums/running.h"

enum {
    PREFIX_BLOCK = 512, /* the numbers that are worked on at once, as doubles */
    SHORT_ROW = 16,     /* shorter ones are read as columns are */
    SHORT_ROWS = 64,    /* so many of those stay in the cache meanwhile */
    LONG_ROW = 4096     /* beyond this, a one-word tally's error would often leave a doubt */
};

/* What a loop does. Each is a constant there, but for the result of a mixed case. */
struct prefix_types {
    bool wide, gives_own; /* whether the tally has two words, and gives f64 if so and f32 if not */
    int result;
};

/* Calls f(arguments, types) for a task. */
#define WITH_PREFIX_TYPES(r, f, ...)                                           \
    ((r).result_type == LB_TYPE_F64                                            \
         ? f(__VA_ARGS__, (struct prefix_types){true, true, LB_TYPE_F64})      \
     : (r).type == LB_TYPE_F64                                                 \
         ? f(__VA_ARGS__, (struct prefix_types){true, false, (r).result_type}) \
     : (r).result_type == LB_TYPE_F32                                          \
         ? f(__VA_ARGS__, (struct prefix_types){false, true, LB_TYPE_F32})     \
         : f(__VA_ARGS__, (struct prefix_types){false, false, (r).result_type}))

static void load_doubles(double *restrict to, const char *from, int64_t step, int count, int type)
{
    float singles[PREFIX_BLOCK];
    const float *x = (const float *)from;
    if (type == LB_TYPE_F64 || step != 1) {
        lb_gather_line(count, (struct line){(char *)from, type, step}, to, LB_TYPE_F64);
        return;
    }
    if (type != LB_TYPE_F32) {
        lb_gather_line(count, (struct line){(char *)from, type, 1}, singles, LB_TYPE_F32);
        x = singles;
    }
    for (int i = 0; i < count; i++)
        to[i] = (double)x[i];
}

/* Numbers for a 16-bit type have already been rounded to it. */
static void store_doubles(char *to, int64_t step, const double *from, int count, int type)
{
    float singles[PREFIX_BLOCK];
    if (step != 1) {
        store_results(to, step * part_size(type), from, count, type);
    } else if (type == LB_TYPE_F64) {
        memcpy(to, from, (size_t)count * sizeof *from);
    } else {
        float *x = type == LB_TYPE_F32 ? (float *)to : singles;
        for (int i = 0; i < count; i++)
            x[i] = (float)from[i];
        if (type != LB_TYPE_F32)
            lb_scatter_line(count, singles, (struct line){to, type, 1});
    }
}

/* Whether numbers within a one-word tally's error may round to another float than it does. Only the
   midpoint of hi's own interval can be nearer than a quarter of an ulp. A sum of floats that is
   subnormal is itself a float, and is no farther than that either. */
INLINE mask may_round_otherwise(tally t)
{
    const real midpoint = from_bits((bits(t.hi) & ~(BIT(29) - 1)) | BIT(28));
    return exceeds(t.error + t.error, min(abs(t.hi - midpoint), abs(t.hi) * POW2(-26)));
}

/* Adds a term, and returns what is to be stored. A result that is not finite may be in doubt too.
   Two words that `are_exact` need only be added, in a way that keeps a -0. */
INLINE real next_prefix(running_tally *sum, real x, mask *doubt, bool are_exact,
                        struct prefix_types types)
{
    const tally t = plus_carefully(current(*sum), x, x, (struct terms){types.wide, false});
    const bool is_f32 = types.gives_own && !types.wide;
    *sum = running(t);
    if (are_exact)
        return t.hi - (K(0.0) - t.lo);
    const real result = is_f32 ? t.hi : certain_result(t, format_of(types.result));
    *doubt = either(*doubt, is_f32 ? may_round_otherwise(t) : is_nan(result));
    return result;
}

/* So many terms for each lane, and the place of their results. Those of one lane are neighbours if
   the strip `is_transposed`, and otherwise the lanes are. The stride is the other distance. */
struct strip {
    const double *x;
    double *out;
    int64_t height, stride;
    bool is_transposed;
};

/* The sum of each lane's infinities and NaNs, which is the result once there has been one, and the
   lanes that had a result in doubt before that. */
struct specials {
    carried sum;
    mask doubt;
};

INLINE void add_special(struct specials *s, real x)
{
    if (s)
        s->sum = carry(carried_value(s->sum) + zero_where(is_finite(x), x));
}

INLINE void put_special(struct specials *s, real *result, mask doubt)
{
    if (!s)
        return;
    const real special = carried_value(s->sum);
    s->doubt = either(s->doubt, both(doubt, is_finite(special)));
    *result = choose(is_finite(special), *result, canonical(special));
}

/* Returns the lanes that have a result in doubt. There may be no `specials`. */
INLINE mask run_down(tally *t, struct specials *specials, struct strip s, bool are_exact,
                     struct prefix_types types)
{
    const int64_t stride = s.stride * (int64_t)sizeof(double);
    running_tally sum = running(*t);
    mask doubt = leading_lanes(0);
    for (int64_t i = 0; s.is_transposed && i < s.height; i += BLOCK_LANES) {
        real terms[BLOCK_LANES];
        load_transposed((const char *)(s.x + i), stride, terms);
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++) {
            add_special(specials, terms[k]);
            terms[k] = next_prefix(&sum, terms[k], &doubt, are_exact, types);
            put_special(specials, &terms[k], doubt);
        }
        store_transposed((char *)(s.out + i), stride, terms);
    }
    for (int64_t i = 0; !s.is_transposed && i < s.height; i++) {
        real x = load_real((const char *)s.x + i * stride);
        add_special(specials, x);
        x = next_prefix(&sum, x, &doubt, are_exact, types);
        put_special(specials, &x, doubt);
        store_real((char *)s.out + i * stride, x);
    }
    *t = current(sum);
    return specials ? specials->doubt : doubt;
}

INLINE mask has_error(tally t) { return exceeds(t.error, K(0.0)); }

/* The first step. Two words usually hold a sum of doubles exactly, so that is tried first. */
INLINE mask scan_strip(tally *t, struct strip s, struct prefix_types types)
{
    if (types.wide && types.gives_own && !any(has_error(*t))) {
        tally tried = *t;
        const mask none = run_down(&tried, NULL, s, true, types);
        if (!any(has_error(tried))) {
            *t = tried;
            return none;
        }
    }
    return run_down(t, NULL, s, false, types);
}

INLINE bool has_specials(tally t) { return any(invert(is_finite(t.hi))); }

/* A lane that has met special terms is left with their sum and no error. */
INLINE void keep_specials(tally *t, const struct specials *s)
{
    const real special = carried_value(s->sum);
    const mask met = invert(is_finite(special));
    *t = (tally){choose(met, special, t->hi), zero_where(met, t->lo), zero_where(met, t->error)};
}

/* scan_strip where a high word is not finite, or will not be. If a lane's error is NaN, it may have
   overflowed, and stays in doubt. */
OUT_OF_LINE mask scan_untidy_strip(const lb_reduction *r, tally *t, struct strip s)
{
    const bool wide = r->type == LB_TYPE_F64 || r->result_type == LB_TYPE_F64;
    const struct prefix_types types = {wide, r->result_type == working_type(wide), r->result_type};
    struct specials specials = {carry(zero_where(is_finite(t->hi), t->hi)), is_nan(t->error)};
    const mask doubt = run_down(t, &specials, s, false, types);
    keep_specials(t, &specials);
    return doubt;
}

/* The same for strips that lie side by side, from the tallies in e. A doubt makes its lane's error
   NaN. Returns whether there was any. */
OUT_OF_LINE bool scan_lanes(const lb_reduction *r, struct estimates *e, struct strip s)
{
    bool has_doubts = false;
    for (int k = 0; k < r->lines; k += WIDTH, s.x += WIDTH, s.out += WIDTH) {
        tally t = load_tally(e, k);
        mask doubt = leading_lanes(0);
        if (!has_specials(t))
            doubt = WITH_PREFIX_TYPES(*r, scan_strip, &t, s);
        if (has_specials(t)) {
            tally again = load_tally(e, k);
            doubt = scan_untidy_strip(r, &again, s);
            t = again;
        }
        if (r->type == LB_TYPE_F64 || r->result_type == LB_TYPE_F64) {
            const mask was_finite = is_finite(t.hi); /* an overflow must not pass for a term */
            t = normalised_tally(t);
            doubt = either(doubt, both(was_finite, is_infinite(t.hi)));
        }
        store_tally(e, k, (tally){t.hi, t.lo, choose(doubt, QUIET_NAN, t.error)});
        has_doubts |= any(doubt);
    }
    return has_doubts;
}

INLINE tally tally_of_segments(struct strip s, bool wide)
{
    running_tally sum = running(empty_tally());
    for (int64_t i = 0; i < s.height; i += BLOCK_LANES) {
        real terms[BLOCK_LANES];
        load_transposed((const char *)(s.x + i), s.stride * (int64_t)sizeof(double), terms);
        UNROLL
        for (int k = 0; k < BLOCK_LANES; k++)
            sum = running(
                plus_carefully(current(sum), terms[k], terms[k], (struct terms){wide, false}));
    }
    return current(sum);
}

/* Returns the tally of all that comes before each lane's segment, and moves `before` past them
   all. A tally is moved along the lanes by reading it from another place in `board`. */
INLINE tally starts_of_segments(tally segments, tally *before, struct estimates *board)
{
    store_tally(board, 0, empty_tally());
    for (int gap = 1; gap < WIDTH; gap *= 2) {
        store_tally(board, WIDTH, segments);
        segments = merged(segments, load_tally(board, WIDTH - gap), true);
    }
    store_tally(board, 0, *before);
    store_tally(board, WIDTH, normalised_tally(merged(segments, *before, true)));
    const int last = 2 * WIDTH - 1;
    *before = (tally){splat(board->hi[last]), splat(board->lo[last]), splat(board->error[last])};
    return load_tally(board, WIDTH - 1);
}

INLINE int in_whole_blocks(int64_t count)
{
    return (int)rounded_up(count, BLOCK_LANES) * BLOCK_LANES;
}

/* The first step for a task of one line that fits a block. Returns whether it is enough. */
OUT_OF_LINE bool scan_block(const struct task *t, tally *before)
{
    _Alignas(64) double terms[PREFIX_BLOCK], results[PREFIX_BLOCK];
    const int n = (int)t->r.n, height = in_whole_blocks(rounded_up(n, WIDTH));
    const bool is_whole = n == height * WIDTH;
    const bool reads_x = is_whole && t->r.type == LB_TYPE_F64 && t->r.x.element == 1;
    const bool writes_out = is_whole && t->r.result_type == LB_TYPE_F64 && t->r.out.element == 1;
    const struct strip s = {reads_x ? (const double *)t->x : terms,
                            writes_out ? (double *)t->out : results, height, height, true};
    if (!reads_x)
        load_doubles(terms, t->x, t->r.x.element, n, t->r.type);
    for (int i = n; i < height * WIDTH; i++)
        terms[i] = -0.0;

    struct estimates e;
    const bool wide = terms_of(t).wide;
    const tally segments = wide ? tally_of_segments(s, true) : tally_of_segments(s, false);
    const tally starts = starts_of_segments(segments, before, &e);
    store_tally(&e, 0, wide ? starts : (tally){starts.hi, K(0.0), starts.error + abs(starts.lo)});
    if (has_specials(starts) || scan_lanes(&t->r, &e, s))
        return false;
    if (!writes_out)
        store_doubles(t->out, t->r.out.element, results, n, t->r.result_type);
    return true;
}

/* Takes a running sum's nearest double away from it, and returns that. */
static real take_word(running_sum *s)
{
    const uint64_t pattern = running_result(s, format_of(LB_TYPE_F64));
    add_to_running(s, term_of(pattern ^ SIGN_BIT, format_of(LB_TYPE_F64)));
    return from_bits(splat_word(pattern));
}

/* The second step for the same, after terms whose sum is given. Returns the tally of them all. */
OUT_OF_LINE tally scan_exactly(const struct task *t, const exact_sum *before)
{
    double block[PREFIX_BLOCK];
    const float_format result = format_of(t->r.result_type);
    const int size = part_size(t->r.result_type);
    running_sum s = {.size = *before};
    start_running(&s);
    load_doubles(block, t->x, t->r.x.element, (int)t->r.n, t->r.type);
    for (int64_t i = 0; i < t->r.n; i++) {
        uint64_t pattern;
        memcpy(&pattern, &block[i], sizeof pattern);
        add_to_running(&s, term_of(pattern, format_of(LB_TYPE_F64)));
        store_pattern(t->out + i * t->r.out.element * size, running_result(&s, result), size);
    }
    const real hi = take_word(&s), lo = take_word(&s);
    return (tally){hi, lo, abs(take_word(&s))};
}

static void scan_line(const struct task *t)
{
    struct task total = *t;
    total.r.operation = LB_SUM;
    exact_sum exact;
    int64_t added = 0; /* to the exact sum, which catches up only when it is needed */
    tally before = empty_tally();
    for (int64_t first = 0; first < t->r.n; first += PREFIX_BLOCK) {
        struct task block = some_elements(t, first, PREFIX_BLOCK);
        block.out += first * t->r.out.element * part_size(t->r.result_type);
        if (any(is_finite(before.hi)) && scan_block(&block, &before))
            continue;
        if (!added)
            exact_clear(&exact, true);
        const struct task skipped = some_elements(&total, added, first - added);
        lb_deposit_all(&skipped, first_lines(1), &exact, 1);
        exact_carry(&exact);
        added = first;
        before = scan_exactly(&block, &exact);
    }
}

/* A tile of a panel is copied in runs, along its lines or across them. In the buffers there is room
   for so many runs, which are `stride` apart. */
struct runs {
    int count, length, room, stride;
    lb_strides x, out; /* from run to run, and within one */
};

INLINE lb_strides crosswise(lb_strides s) { return (lb_strides){s.element, s.line}; }

/* Lists the lines that are in doubt, and returns their number. Rows must fit the lanes. */
OUT_OF_LINE int scan_panel(const struct task *t, bool by_rows, int undecided[])
{
    _Alignas(64) double terms[PREFIX_BLOCK], results[PREFIX_BLOCK];
    struct estimates e;
    const lb_reduction *r = &t->r;
    const int lines = (int)r->lines, width = (int)rounded_up(lines, WIDTH) * WIDTH;
    const int64_t size = part_size(r->type), result_size = part_size(r->result_type);
    clear_estimates(t, &e);
    for (int64_t first = 0; first < r->n; first += PREFIX_BLOCK / width) {
        const int n = (int)least(PREFIX_BLOCK / width, r->n - first);
        const struct runs runs =
            by_rows ? (struct runs){lines, n, width, in_whole_blocks(n), r->x, r->out}
                    : (struct runs){n, lines, n, width, crosswise(r->x), crosswise(r->out)};
        for (int64_t k = 0; k < runs.room; k++) {
            if (k < runs.count)
                load_doubles(terms + k * runs.stride,
                             t->x + (first * r->x.element + k * runs.x.line) * size, runs.x.element,
                             runs.length, r->type);
            for (int i = k < runs.count ? runs.length : 0; i < runs.stride; i++)
                terms[k * runs.stride + i] = -0.0;
        }
        scan_lanes(r, &e, (struct strip){terms, results, n, runs.stride, by_rows});
        for (int64_t k = 0; k < runs.count; k++)
            store_doubles(t->out + (first * r->out.element + k * runs.out.line) * result_size,
                          runs.out.element, results + k * runs.stride, runs.length, r->result_type);
    }
    int count = 0;
    for (int k = 0; k < lines; k++)
        if (__builtin_isnan(e.error[k]))
            undecided[count++] = k;
    return count;
}

static void scan_real_lines(const struct task *t)
{
    const bool is_adjacent = lines_are_adjacent(&t->r),
               by_rows = !is_adjacent && t->r.n >= SHORT_ROW;
    const int most = by_rows ? WIDTH : is_adjacent ? PANEL_SUMS : SHORT_ROWS;
    for (int64_t first = 0; first < t->r.lines; first += most) {
        const struct task panel = some_lines(t, first, most);
        int left[PANEL_SUMS], count = (int)panel.r.lines;
        if (2 * count >= WIDTH && (!by_rows || t->r.n <= LONG_ROW))
            count = scan_panel(&panel, by_rows, left);
        else
            for (int k = 0; k < count; k++)
                left[k] = k;
        for (int k = 0; k < count; k++) {
            const struct task line = some_lines(&panel, left[k], 1);
            scan_line(&line);
        }
    }
}

/* Each part of a complex line is a real line. */
static void scan(const struct task *t)
{
    const int parts = parts_of(t->r.type);
    struct task part = *t;
    lb_reduction *r = &part.r;
    r->type = part_type(r->type);
    r->result_type = part_type(r->result_type);
    r->x = r->y = (lb_strides){r->x.line * parts, r->x.element * parts};
    r->out = (lb_strides){r->out.line * parts, r->out.element * parts};
    for (int k = 0; k < parts; k++) {
        part.x = part.y = t->x + (ptrdiff_t)k * part_size(r->type);
        part.out = t->out + (ptrdiff_t)k * part_size(r->result_type);
        scan_real_lines(&part);
    }
}
