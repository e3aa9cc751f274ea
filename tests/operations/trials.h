/* The cases that the tests give an operation, and the ways to call it. It needs no test library, so
   it builds on a bare GPU host. */
#pragma once

#include "cases/case.h"

/* The general call, or a typed one such as lb_trsm_f32. The second typed route takes the other
   side, or the other layout, where there is a choice. */
enum route { GENERAL, TYPED, OTHERWISE_TYPED };

struct trial {
    struct test_case c;
    enum route route;
    uint64_t seed;
};

/* `FEW` is what a simulator can finish, and `ALL` adds the shapes that only a device notices. */
enum extent { FEW, MANY, ALL };

/* So many members with a large tile each are enough for the device's plan to choose those. */
extern lb_i64 busy_members;

void for_each_trial(const struct function *f, enum extent extent,
                    void (*check)(const struct trial *t));

/* Aligned rows of ordinary numbers, which take a device's widest loads. `ALL` has them too. */
void for_each_dense_trial(const struct function *f, void (*check)(const struct trial *t));

/* Runs a copy of the trial's case on the back end in use. */
struct test_case result_on_host(const struct trial *t, lb_status *status);

/* Whether all their arrays have the same bytes. If not, it prints the trial and the first fault. */
bool agree(const struct trial *t, const struct test_case *found, const struct test_case *expected,
           const char *place);
