/* A chain is an elementwise formula of several steps, on the host. All of its steps are taken on
   one block while that is in the cache, so it makes one pass over memory. */
#pragma once

#include "../loop.h"
#include "place.h"
#include "tensor.h"

enum { MOST_STEPS = 96, MOST_STEP_OPERANDS = 5 };

enum step_kind {
    CALL,     /* of `loop` */
    NUMBER,   /* fills its one operand, which no other step may write */
    IF_LESS,  /* (a, b, p, q, y): y is p where a < b, and otherwise q, bit for bit */
    IF_EQUAL, /* the same for a = b */
    IF_AT_MOST,
    END_IF_FINITE, /* the later steps are only for blocks in which its operand is not all finite */
    SUM_OF,        /* all of its operand's elements, as the last step. The result has no axes */
    MEAN_OF,
};

/* An operand is the place of a tensor, or after those of a temporary block. */
struct step {
    enum step_kind kind;
    int size; /* of an f32 or an f64, for the kinds other than CALL */
    const struct loop *loop;
    double number;
    unsigned char operands[MOST_STEP_OPERANDS];
};

struct chain {
    int tensors, operands, length;
    struct step steps[MOST_STEPS];
};

/* The result is the last tensor, and the others broadcast to it unless it is a sum or a mean. */
lb_status run_chain(const struct place *place, const struct chain *chain, struct tensor t[]);
