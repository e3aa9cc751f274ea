/* A case is one request of an operation, with its arrays. It serves the digests, the hunt, the
   benchmark and the tests. */
#pragma once

#include "catalogue/catalogue.h"
#include "numbers/random.h"
#include "operations/row.h"

/* The batch has up to two axes: so many runs of the problem, each with its `count` members. An
   array is exactly as long as it must be, so that a checker sees any stray access. */
struct test_case {
    const struct function *f;
    struct problem p;
    int axes;
    lb_i64 runs, run_stride[MOST_OPERANDS];
    size_t bytes[MOST_OPERANDS];
    unsigned char *kinds; /* of each line of a sum */
};

/* The operands that a case has. */
#define FOR_OPERANDS(k, c)                      \
    for (int k = 0; (k) < MOST_OPERANDS; (k)++) \
        if ((c)->p.operand[k].type)

const struct type *type_of_code(int code);

static inline const struct operand_rule *rule_of(const struct test_case *c, int k)
{
    return &lb_rows[c->p.operation].operands[k];
}

/* A case with no arrays yet. Each operand has its usual type, and the attributes are zero. */
struct test_case bare_case(const struct function *f, lb_i64 members, const lb_i64 sizes[]);

/* Rows and columns say which of the last two axes is dense, and a member counts as one if there is
   no other. Images by columns have their channels last. The last layout has gaps everywhere and may
   run backwards, as far as the row allows. */
enum layout { AS_ROWS, AS_COLUMNS, SCATTERED, LAYOUTS };

/* Gives an operand its strides, and an array full of NaNs. With no `random` there are no gaps. Bits
   0, 1 and 2 of `repeats` give a stride of 0 to the runs, the members and the first core axis. */
void lay_out(struct test_case *c, int k, enum layout layout, int repeats, struct random *random);
struct test_case laid_out(struct test_case bare, enum layout layout, struct random *random);

struct test_case copy_of_case(const struct test_case *c);
void free_case(struct test_case *c);

/* A line runs along an operand's last core axis. They are numbered in C order. */
struct tensor_line {
    const struct type *t;
    char *first;
    lb_i64 n, step;
};

lb_i64 lines_in(const struct test_case *c, int k);
lb_i64 length_of(const struct test_case *c, int k);
struct tensor_line line_of(const struct test_case *c, int k, lb_i64 number);

static inline uint64_t get_bits(struct tensor_line x, lb_i64 i, int part)
{
    return get_part(x.t, x.first + i * x.step, (size_t)part);
}

static inline void set_bits(struct tensor_line x, lb_i64 i, int part, uint64_t bits)
{
    set_part(x.t, x.first + i * x.step, (size_t)part, bits);
}

/* What a request points to. */
struct request_room {
    lb_request request;
    lb_i64 shapes[MOST_OPERANDS][2 + MOST_CORE], strides[MOST_OPERANDS][2 + MOST_CORE];
};

const lb_request *request_of(const struct test_case *c, struct request_room *room);

/* On the back end in use. A failure is refused, unless the numbers themselves are its cause. */
lb_status compute_on_host(const struct test_case *c);

/* A hash of every byte of the results' arrays, with their gaps. */
uint64_t hash_of_results(const struct test_case *c);
