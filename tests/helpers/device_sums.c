/* A device's sums must give the CPU's bytes, and touch no others. With the argument "few", this is
   short enough for a race checker. It needs no test library, so it builds on a bare GPU host. */
#include "helpers/device_sums.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"

static int compared, failed;

static void compare(const struct sum_function *f, struct sum_case c,
                    void (*run)(const struct sum_case *c))
{
    struct reducer cpu = our_reducer(f, NULL);
    cpu.run(&cpu, &c);
    uint64_t expected = hash_of_results(&c);
    memset(c.out.start, 0xff, c.out.size);
    run(&c);
    compared++;
    if (hash_of_results(&c) != expected && failed++ < 20)
        printf("%s %s differs on %lld lines of %lld\n", f->name, f->type->name,
               (long long)c.r.lines, (long long)c.r.n);
    free(cpu.name);
    free_case(&c);
}

static struct sum_case shaped(const struct sum_function *f, lb_i64 lines, lb_i64 n,
                              enum layout layout)
{
    static struct random r = {1};
    struct sum_case c = empty_case(reduction_of(f, lines, n), layout, &r);
    fill_case(&c, lines > 1 ? LINE_KINDS : BROKEN_TIE_LINE, &r);
    return c;
}

/* A norm has the same operands and results as a variance. */
static void compare_variances(const struct sum_function *norm, bool few)
{
    static const lb_i64 shapes[][2] = {{5, 70}, {1, 8193}, {40, 3}, {2, 1}, {3, 0}, {3, 40001}};
    for (size_t i = 0; i < (few ? 2 : LENGTH(shapes)); i++) {
        struct sum_case c =
            shaped(norm, shapes[i][0], shapes[i][1], (enum layout)(compared % LAYOUTS));
        c.r.operation = i % 2 ? LB_STD : LB_VAR;
        c.r.y.element = (lb_i64)i % 3;
        compare(norm, c, reduce_on_device);
    }
}

int main(int count, char **words)
{
    const struct sum_function *dot = next_sum(NULL, "dot", "f32"),
                              *sum = next_sum(NULL, "sum", "f64");
    compare(dot, shaped(dot, 5, 7, AS_COLUMNS), dot_columns_on_device);
    compare(sum, shaped(sum, 1, 16385, AS_ROWS), reduce_on_device); /* in two launches */
    bool few = count > 1 && strcmp(words[1], "few") == 0;
    FOR_SUMS (f, NULL, NULL) {
        if (!few || f->type->bits == 32)
            compare(f, shaped(f, 3, 70, (enum layout)(compared % LAYOUTS)), reduce_on_device);
        for (uint64_t seed = 1000; !few && seed < 1016; seed++)
            compare(f, drawn_case(f, seed), reduce_on_device);
        if (f->operation == LB_NORM && (!few || f->type->bits == 32))
            compare_variances(f, few);
        if (!few)
            compare(f, shaped(f, 3, 40001, (enum layout)(compared % LAYOUTS)), reduce_on_device);
    }
    if (!few) /* more than a grid's 65,535 groups */
        compare(sum, shaped(sum, 1100000, 2, AS_ROWS), reduce_on_device);
    printf("%d of %d sums give the CPU's bytes\n", compared - failed, compared);
    return failed != 0;
}
