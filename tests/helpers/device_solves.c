/* Solves on a device leave the same bytes as on the CPU, which test_solves.c holds to the
   specification. It needs no test library, so it runs on a bare GPU host.

   With the argument "few", it takes only what a simulator can finish. */
#include "helpers/device_solves.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "console/messages.h"
#include "digests/inputs.h"

static struct random source = {14};
static int solved, failed;

struct shape {
    int64_t n, sides, count;
    int step; /* through the variants */
};

/* Exactly as long as the call needs, so that a checker sees any stray access. */
static struct array random_array(const struct type *t, int64_t extent, int64_t stride,
                                 int64_t count, double size)
{
    size_t spare = draw_up_to(&source, 2), others = (size_t)(llabs(stride) * (count - 1));
    size_t length = spare + others + (size_t)extent;
    struct array x = {allocate(length, size_of(t)), length * size_of(t),
                      spare + (stride < 0 ? others : 0)};
    for (size_t i = 0; i < length * (size_t)t->parts; i++)
        set_part(t, x.start, i, nearest(t, draw_real(&source, -size, size)));
    return x;
}

static number special_number(const struct type *t)
{
    const struct function *pairs = find_function("hypot", t->bits == 32 ? "f32" : "f64");
    struct point p = special_point(pairs, draw_up_to(&source, special_points(pairs) - 1));
    return complex_of(value_of(t, p.at[0]), value_of(t, p.at[1]));
}

static void compare(const struct type *t, struct shape s, int variant)
{
    static const double alphas[][2] = {{1, 0}, {-0.75, 1.25}, {1, 0}, {0, 0},
                                       {3, 0}, {1, 0},        {1, -1}};
    enum routine routine = s.sides > 1   ? s.count > 1 ? TRSM_BATCH : TRSM
                           : s.count > 1 ? TRSV_BATCH
                                         : TRSV;
    struct call c = variant_call(routine, s.n, 0, s.sides, one_in(&source, 3), variant);
    const double *alpha = alphas[draw_up_to(&source, LENGTH(alphas) - 1)];
    c.alpha = complex_of(alpha[0], alpha[1]);
    int64_t lines = c.layout == LB_COL_MAJOR ? c.n : c.m, a_extent = (s.n - 1) * c.lda + s.n;
    int64_t b_extent =
        takes_matrix(&c) ? (lines - 1) * c.ldb + c.m + c.n - lines : (s.n - 1) * llabs(c.ldb) + 1;
    c.count = s.count;
    c.stride_a = variant % 7 == 3 ? 0 : variant % 7 == 5 ? -a_extent : a_extent + variant % 2;
    c.stride_b = variant % 7 == 6 ? -b_extent : b_extent + variant % 3;

    struct array a = random_array(t, a_extent, c.stride_a, s.count, 1 / sqrt((double)s.n + 1));
    struct array b = random_array(t, b_extent, c.stride_b, s.count, 1);
    char *expected = memcpy(allocate(b.size, 1), b.start, b.size);
    c.a = a.start + a.offset * size_of(t);
    c.b = expected + b.offset * size_of(t);
    for (int64_t i = 0; i < s.count * s.n; i++) {
        bool special = s.count > 1 && one_in(&source, 8 * (int)s.n);
        put_number(t, c.a, i / s.n * c.stride_a + i % s.n * (c.lda + 1),
                   special ? special_number(t) : complex_of(draw_real(&source, 1, 2), 0.3));
    }

    if (make_call(t, c) != LB_SUCCESS)
        refuse("the CPU refuses a test's call");
    char *scale = allocate(1, size_of(t));
    put_number(t, scale, 0, c.alpha);
    solve_on_device(t, c, scale, a, b);
    free(scale);
    solved++;
    if (memcmp(b.start, expected, b.size) != 0) {
        printf("%s differs: n %ld, %ld sides, %ld members, variant %d, diag %d, alpha %g\n",
               t->name, (long)s.n, (long)s.sides, (long)s.count, variant, c.diag, alpha[0]);
        failed++;
    }
    free(a.start);
    free(b.start);
    free(expected);
}

int main(int count, char **words)
{
    /* Each way through the kernels: packed groups, part tiles, a panel's end, and shared rows. */
    static const struct shape few[] = {{1, 1, 35, 5},   {3, 2, 5, 3},    {5, 1, 9, 3},
                                       {17, 1, 2, 3},   {35, 1, 1, 3},   {5, 13, 2, 3},
                                       {19, 33, 1, 5},  {131, 1, 1, 21}, {131, 12, 1, 32},
                                       {259, 1, 1, 32}, {259, 12, 1, 32}};
    static const struct shape more[] = {
        {1, 1, 1, 1},
        {2, 1, 33, 1},
        {4, 1, 8, 1},
        {7, 3, 11, 1},
        {8, 11, 3, 1},
        {9, 1, 7, 1},
        {16, 1, 5, 1},
        {31, 1, 3, 1},
        {32, 1, 1, 1},
        {33, 2, 3, 1},
        {64, 1, 4, 1},
        {127, 1, 1, 1},
        {128, 1, 2, 1},
        {129, 5, 1, 1},
        {256, 1, 2, 1},
        {257, 1, 1, 1},
        {384, 2, 2, 3},
        {1031, 1, 1, 3},
        {1, 12, 3, 1},
        {15, 31, 1, 1},
        {16, 32, 2, 1},
        {17, 65, 3, 1},
        {128, 13, 1, 1},
        {129, 33, 2, 1},
        {256, 17, 1, 3},
        {257, 35, 2, 3},
        {530, 40, 1, 7},
        /* More than a grid's 65,535 groups, and enough groups that large systems share no rows. */
        {3, 1, 70000, 13},
        {2, 12, 70000, 21},
        {17, 2, 35000, 32},
        {2, 600000, 1, 21},
        {260, 11, 187, 32}};
    size_t shapes = LENGTH(few) + (count > 1 && strcmp(words[1], "few") == 0 ? 0 : LENGTH(more));
    for (size_t i = 0; i < shapes; i++) {
        struct shape s = i < LENGTH(few) ? few[i] : more[i - LENGTH(few)];
        for (int k = 0; k < 4; k++)
            for (int variant = k * 7 % s.step; variant < VARIANTS; variant += s.step)
                compare(solve_types[k], s, variant);
    }
    printf("%d of %d solves give the CPU's bytes\n", solved - failed, solved);
    return failed != 0;
}
