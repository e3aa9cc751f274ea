/* How kernels read and write lines of real numbers. Such a kernel is compiled once for each
   precision, and takes all of that precision's types. */
#pragma once

#include "device/narrow_bits.h"
#include "sums/terms.h"

#define OWN_TYPE PICK(LB_TYPE_F32, LB_TYPE_F64)

/* A thread takes a line's numbers a bundle at a time. A bundle has two runs, each of which is one
   load if it lies well in memory, and that is enough to keep a GPU's memory busy. */
#define RUN PICK(4, 2)
#define BUNDLE (2 * RUN)

typedef struct __attribute__((aligned(16))) {
    scalar at[RUN];
} wide_run;

typedef struct __attribute__((aligned(8))) {
    narrow_bits at[4];
} narrow_run;

typedef struct {
    real at[BUNDLE];
} bundle;

/* One part of each element of a line. Number i is `step` i numbers from the start. */
typedef struct {
    LB_GLOBAL char *start;
    lb_i64 n, step;
    int type, at_once;
} numbers;

/* The numbers in an array count real and imaginary parts alike. */
INLINE numbers numbers_from(LB_GLOBAL const void *x, lb_i64 first, lb_i64 n, lb_i64 step, int type)
{
    numbers l = {(LB_GLOBAL char *)x + first * part_size(type), n, step, type, 0};
    l.at_once = step == 1 && ((size_t)l.start & (size_t)(RUN * part_size(type) - 1)) == 0;
    return l;
}

INLINE int is_narrow(numbers l) { return F32 && l.type < LB_TYPE_F32; }

/* A thread's next bundle starts at number i. Its second run is `gap` numbers after its first, so
   that neighbouring threads have neighbouring runs. */
typedef struct {
    lb_i64 i, gap;
} cursor;

INLINE cursor cursor_of(lb_i64 thread, lb_i64 threads)
{
    cursor c = {thread * RUN, threads * RUN};
    return c;
}

INLINE void advance(cursor *c) { c->i += 2 * c->gap; }
INLINE lb_i64 index_in_line(cursor c, int k) { return c.i + k / RUN * c.gap + k % RUN; }
INLINE int is_at_once(numbers l, cursor c) { return l.at_once && c.i + c.gap + RUN <= l.n; }

/* `filler` stands for the numbers that the line lacks. */
INLINE bundle bundle_at(numbers l, cursor c, real filler)
{
    LB_GLOBAL const scalar *wide = (LB_GLOBAL const scalar *)l.start;
    LB_GLOBAL const narrow_bits *narrow = (LB_GLOBAL const narrow_bits *)l.start;
    bundle x;
    if (is_at_once(l, c) && !is_narrow(l)) {
        const wide_run runs[] = {*(LB_GLOBAL const wide_run *)(wide + c.i),
                                 *(LB_GLOBAL const wide_run *)(wide + c.i + c.gap)};
        UNROLL
        for (int k = 0; k < BUNDLE; k++)
            x.at[k] = splat(runs[k / RUN].at[k % RUN]);
    } else if (!is_narrow(l)) {
        LB_UNROLL_LONG
        for (int k = 0; k < BUNDLE; k++)
            x.at[k] =
                index_in_line(c, k) < l.n ? splat(wide[index_in_line(c, k) * l.step]) : filler;
    } else {
        narrow_run runs[2];
        if (is_at_once(l, c)) {
            runs[0] = *(LB_GLOBAL const narrow_run *)(narrow + c.i);
            runs[1] = *(LB_GLOBAL const narrow_run *)(narrow + c.i + c.gap);
        } else {
            const narrow_bits lacking = to_narrow(filler, l.type);
            LB_UNROLL_LONG
            for (int k = 0; k < BUNDLE; k++)
                runs[k / RUN].at[k % RUN] =
                    index_in_line(c, k) < l.n ? narrow[index_in_line(c, k) * l.step] : lacking;
        }
        LB_UNROLL_LONG
        for (int k = 0; k < BUNDLE; k++)
            x.at[k] = from_narrow(runs[k / RUN].at[k % RUN], l.type);
    }
    return x;
}

/* The line's first number, which it must have. */
INLINE real first_number(numbers l)
{
    return is_narrow(l) ? from_narrow(*(LB_GLOBAL const narrow_bits *)l.start, l.type)
                        : splat(*(LB_GLOBAL const scalar *)l.start);
}

INLINE void put_pattern(LB_GLOBAL void *out, lb_i64 i, lb_u64_ pattern, int type)
{
    if (part_size(type) == 2)
        ((LB_GLOBAL unsigned short *)out)[i] = (unsigned short)pattern;
    else if (part_size(type) == 4)
        ((LB_GLOBAL unsigned *)out)[i] = (unsigned)pattern;
    else
        ((LB_GLOBAL lb_u64_ *)out)[i] = pattern;
}

INLINE void put_bundle(numbers l, cursor c, bundle x)
{
    LB_GLOBAL scalar *wide = (LB_GLOBAL scalar *)l.start;
    LB_GLOBAL narrow_bits *narrow = (LB_GLOBAL narrow_bits *)l.start;
    if (!is_at_once(l, c)) {
        LB_UNROLL_LONG
        for (int k = 0; k < BUNDLE; k++) {
            if (index_in_line(c, k) < l.n && is_narrow(l))
                narrow[index_in_line(c, k) * l.step] = to_narrow(x.at[k], l.type);
            else if (index_in_line(c, k) < l.n)
                wide[index_in_line(c, k) * l.step] = only_lane(x.at[k]);
        }
    } else if (is_narrow(l)) {
        narrow_run runs[2];
        LB_UNROLL_LONG
        for (int k = 0; k < BUNDLE; k++)
            runs[k / RUN].at[k % RUN] = to_narrow(x.at[k], l.type);
        LB_STORE((LB_GLOBAL narrow_run *)(narrow + c.i), runs[0]);
        LB_STORE((LB_GLOBAL narrow_run *)(narrow + c.i + c.gap), runs[1]);
    } else {
        wide_run runs[2];
        UNROLL
        for (int k = 0; k < BUNDLE; k++)
            runs[k / RUN].at[k % RUN] = only_lane(x.at[k]);
        LB_STORE((LB_GLOBAL wide_run *)(wide + c.i), runs[0]);
        LB_STORE((LB_GLOBAL wide_run *)(wide + c.i + c.gap), runs[1]);
    }
}
