/* What the C tests share. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "digests/inputs.h"
#include "numbers/notation.h"
#include "subjects/subject.h"

/* One of our functions at one point, by its one-value call. */
static inline struct result call(const struct function *f, struct point p)
{
    _Alignas(16) char storage[MAX_ARRAYS][16];
    struct batch b = {{storage[0], storage[1], storage[2], storage[3]}};
    put_point(f, &b, 0, &p);
    f->caller(f->value, 1, b.arrays, false);
    return get_result(f, &b, 0);
}

#define expect_at(condition, f, p)                                  \
    do {                                                            \
        if (!(condition))                                           \
            fail_msg("%s %s at %s: not %s", (f)->name, (f)->type,   \
                     point_text(f, &(p), in_hex).text, #condition); \
    } while (0)

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN_TESTS(...)                                    \
    int main(void)                                        \
    {                                                     \
        const struct CMUnitTest tests[] = {__VA_ARGS__};  \
        return cmocka_run_group_tests(tests, NULL, NULL); \
    }

#define FOR_BACKENDS \
    for (int backend = 0; lb_set_backend(lb_available_backend(backend)) == LB_SUCCESS; backend++)
