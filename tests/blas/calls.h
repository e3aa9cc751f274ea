/* What the tests of levels 1 and 2 share. They call CBLAS's forms with 64-bit integers. */
#pragma once

#include <dlfcn.h>
#include <stdio.h>

#include "helpers/systems.h"

#include "helpers/product_cases.h"
#include "helpers/small_stack.h"
#include "helpers/unusual_mode.h"

static const struct type *const blas_types[] = {&type_f32, &type_f64, &type_cf32, &type_cf64};
static struct random source = {32};

#define FOR_TYPES(t)                                                                            \
    for (const struct type *const *next = blas_types, *t; next < blas_types + 4 && (t = *next); \
         next++)

static inline const struct type *part_of(const struct type *t)
{
    return t->bits == 32 ? &type_f32 : &type_f64;
}

/* `names` has the routine's name in each type, with a space after each. */
static inline void *routine(const struct type *t, const char *names)
{
    for (int k = 0; blas_types[k] != t; k++)
        names = strchr(names, ' ') + 1;
    char name[32];
    snprintf(name, sizeof name, "cblas_%.*s64_", (int)strcspn(names, " "), names);
    void *found = dlsym(RTLD_DEFAULT, name);
    if (!found)
        fail_msg("there is no %s", name);
    return found;
}

typedef int64_t N;
typedef void *P;

#define AS(returned, f, ...) ((returned(*)(__VA_ARGS__))(f))

/* CBLAS takes a real factor by value, and a complex one by address. CALL(F, alpha, beta) is
   expanded for each kind. */
#define WITH_FACTORS(t, CALL, alpha, beta)                                      \
    ((t) == &type_f32    ? CALL(float, (float)creal(alpha), (float)creal(beta)) \
     : (t) == &type_f64  ? CALL(double, creal(alpha), creal(beta))              \
     : (t) == &type_cf32 ? CALL(P, &(float complex){(float complex)(alpha)},    \
                                &(float complex){(float complex)(beta)})        \
                         : CALL(P, &(number){alpha}, &(number){beta}))

/* Whatever is not an entry is a NaN with a payload. */
struct vector {
    struct array array;
    N n, inc;
};

static inline N place(struct vector x, N i)
{
    return x.inc < 0 ? (i - (x.n - 1)) * x.inc : i * x.inc;
}

enum { PAGE = 65536 }; /* which is a multiple of any system's */

/* It ends at a page that cannot be touched, or half of the time starts at one. */
static inline struct array nan_array(const struct type *t, N count)
{
    const size_t size = (size_t)count * bytes_in(t), room = (size / PAGE + 1) * PAGE;
    char *pages = mmap(NULL, room + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(pages + PAGE, room, PROT_READ | PROT_WRITE), 0);
    const size_t offset = PAGE + (one_in(&source, 2) ? 0 : room - size);
    return (struct array){memset(pages + offset, 0xff, size), size, offset};
}

static inline void free_array(struct array x)
{
    munmap(x.start - x.offset, (x.size / PAGE + 3) * PAGE);
}

/* An untidy vector has zeros, subnormals, and a few infinities and NaNs. */
static inline struct vector new_vector(const struct type *t, N n, N inc, bool untidy)
{
    const struct vector x = {nan_array(t, n > 0 ? (n - 1) * llabs(inc) + 1 : 0), n, inc};
    for (N i = 0; i < n; i++)
        put_number(t, x.array.start, place(x, i), random_number(t, 1, &source));
    if (untidy)
        make_untidy(t, x.array, &source);
    return x;
}

static inline N draw_increment(void)
{
    static const N increments[] = {1, 1, 1, 1, 2, -1, -3};
    return increments[draw_up_to(&source, LENGTH(increments) - 1)];
}

static inline number draw_factor(const struct type *t)
{
    return one_in(&source, 3) ? draw_between(&source, -1, 1) : random_number(t, 2, &source);
}

/* A call, and the two arrays that it may write. */
struct trial {
    void (*call)(const void *arguments);
    const void *arguments;
    struct array arrays[2], expected[2];
};

static inline void *call_in_unusual_mode(void *trial)
{
    const struct trial *c = trial;
    set_unusual_mode();
    c->call(c->arguments);
    return leave_unusual_mode() ? trial : NULL;
}

/* Whether it leaves the expected bytes on every back end, with from 1 to so many threads. One call
   in eight has a small stack, and a floating-point mode that it must neither heed nor lose. */
static inline bool gives_expected(struct trial c, int threads)
{
    struct array given[2] = {copy_of_array(c.arrays[0]), copy_of_array(c.arrays[1])};
    bool right = true;
    for (int k = 0; right && lb_set_backend(lb_available_backend(k / threads)) == LB_SUCCESS; k++) {
        lb_set_threads(1 + k % threads);
        for (int i = 0; i < 2; i++)
            memcpy(c.arrays[i].start, given[i].start, given[i].size);
        if (one_in(&source, 8))
            right = on_small_stack(call_in_unusual_mode, &c);
        else
            c.call(c.arguments);
        for (int i = 0; i < 2; i++)
            right = right && memcmp(c.arrays[i].start, c.expected[i].start, given[i].size) == 0;
    }
    lb_set_threads(1);
    for (int i = 0; i < 2; i++) {
        free(given[i].start);
        free(c.expected[i].start);
    }
    return right;
}
