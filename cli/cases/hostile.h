/* Lines of numbers that are hard to sum. The records' digests depend on every draw made here. */
#pragma once

#include "cases/case.h"
#include "sums/problem.h"

enum line_kind {
    ORDINARY_LINE,
    WHOLE_RANGE_LINE,
    WINDOW_LINE, /* a few binades, often the lowest or the highest */
    CANCELLING_LINE,
    TIE_LINE,        /* the exact result is halfway between two floats */
    BROKEN_TIE_LINE, /* the same, but for one term that is as small as a term can be */
    SPECIAL_LINE,    /* zeros, infinities and NaNs */
    LINE_KINDS
};

const char *line_kind_name(int operation, enum line_kind kind);

/* The bit patterns of one element of x and of y. Only a dot product reads y. */
struct element {
    uint64_t x[2], y[2];
};

/* Fills r->n elements. A line that is too short for its kind is filled as far as it goes. Softmax
   has no use for cancellation or ties, and gets masks, crowds and a dominant entry for those.
   LINE_KINDS stands for one at random, and the kind is returned. */
enum line_kind fill_line(const lb_reduction *r, enum line_kind kind, struct random *random,
                         struct element line[]);

/* These take a case of a sum. */
void fill_lines(struct test_case *c, enum line_kind kind, struct random *random);
void put_line(const struct test_case *c, lb_i64 number, const struct element line[]);
void get_line(const struct test_case *c, lb_i64 number, struct element line[]);

void shuffle_line(struct element line[], lb_i64 n, struct random *random);
