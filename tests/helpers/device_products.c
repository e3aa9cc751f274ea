/* Products and factors on a device leave the same bytes as on the CPU, which test_products.c and
   test_cholesky.c hold to the specification. It needs no test library, so it runs on a bare GPU
   host.

   With the argument "few", it takes only what a simulator can finish. */
#include <stdio.h>

#include "helpers/product_cases.h"

static struct random source = {16};
static int done, failed;

static void compare(struct product_case p, int variant)
{
    struct product_case host = p;
    host.b = copy_of_array(p.b);
    host.c = copy_of_array(p.c);
    lb_status status = run_on_host(&host);
    if (status != LB_SUCCESS && status != LB_NOT_POSITIVE_DEFINITE)
        refuse("the CPU refuses a test's call");
    run_on_device(&p);
    done++;
    if (memcmp(p.b.start, host.b.start, p.b.size) != 0 ||
        memcmp(p.c.start, host.c.start, p.c.size) != 0) {
        printf("%s differs: family %d, %ld by %ld by %ld, %ld members, variant %d\n", p.t->name,
               p.family, (long)p.m, (long)p.n, (long)p.k, (long)p.count, variant);
        failed++;
    }
    free(host.b.start);
    free(host.c.start);
    free_product(&p);
}

/* A step that takes one variant of the first type, and no more. */
enum { ONE_TYPE = 1000 };

static int first_variant(int type, int step)
{
    return step == ONE_TYPE ? type * step : type * 7 % step;
}

static void compare_products(const struct product_shape shapes[], size_t count)
{
    for (const struct product_shape *s = shapes; s < shapes + count; s++) {
        for (int k = 0; k < (int)LENGTH(product_types); k++) {
            for (int variant = first_variant(k, s->step); variant < PRODUCT_VARIANTS;
                 variant += s->step) {
                struct product_case p =
                    new_product(s->n ? GEMM : GEMV, product_types[k], *s, variant, &source);
                if (one_in(&source, 4)) {
                    make_untidy(p.t, p.a, &source);
                    make_untidy(result_of(p.t), p.c, &source);
                }
                compare(p, variant);
            }
        }
    }
}

/* The shapes give n, the members and the step. */
static void compare_factors(const int shapes[][3], size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 4; k++)
            for (int variant = first_variant(k, shapes[i][2]); variant < 8; variant += shapes[i][2])
                compare(new_factor(solve_types[k], shapes[i][0], shapes[i][1], variant, &source),
                        variant);
}

int main(int count, char **words)
{
    /* Each shape of tile, part tiles, part slices and a panel's end. An n of 0 means gemv. */
    const struct product_shape few[] = {{3, 2, 0, 2, 17, false},
                                        {17, 9, 33, 1, 17, false},
                                        {2, 33, 3, 2, 32, false},
                                        {33, 0, 131, 1, 32, false},
                                        {65, 65, 9, busy_members, 32, false}};
    static const struct product_shape more[] = {{1, 1, 1, 1, 1, false},
                                                {16, 16, 16, 9, 1, false},
                                                {31, 0, 32, 3, 1, false},
                                                {70, 0, 257, 1, 3, false},
                                                {33, 7, 127, 1, 3, false},
                                                {8, 65, 128, 2, 3, false},
                                                {47, 17, 129, 1, 1, false},
                                                {20, 20, 700, 1, 5, false},
                                                {65, 65, 7, 16, 3, false},
                                                {128, 128, 128, 16, 17, false},
                                                {129, 257, 137, 3, 5, false},
                                                {390, 400, 257, 1, 11, false},
                                                /* More than a grid's 65,535 groups. */
                                                {2, 2, 2, 70000, ONE_TYPE, false}};
    static const int few_factors[][3] = {{0, 2, ONE_TYPE}, {5, 4, 3}, {130, 1, ONE_TYPE}};
    static const int more_factors[][3] = {{1, 1, 1},           {17, 7, 1},  {128, 2, 1},
                                          {129, 4, 1},         {300, 2, 1}, {660, 1, 3},
                                          {2, 70000, ONE_TYPE}};
    compare_products(few, LENGTH(few));
    compare_factors(few_factors, LENGTH(few_factors));
    if (count < 2 || strcmp(words[1], "few") != 0) {
        compare_products(more, LENGTH(more));
        compare_factors(more_factors, LENGTH(more_factors));
    }
    printf("%d of %d products and factors give the CPU's bytes\n", done - failed, done);
    return failed != 0;
}
