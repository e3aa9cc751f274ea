/* trsv and gemm on the first OpenCL device, beside CLBlast's: the best of several turns each. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "helpers/opencl_support.h"

#include <clblast_c.h>

#include "numbers/types.h"

struct contest {
    struct opencl cl;
    const struct type *t;
    size_t n;
    int trans;
    cl_mem a, x, given;
};

static int our_solve(struct contest *c)
{
    int64_t n = (int64_t)c->n;
    return (int)(c->t->bits == 32 ? lb_cl_trsv_f32 : lb_cl_trsv_f64)(
        c->cl.queue, LB_COL_MAJOR, LB_LOWER, c->trans, LB_NON_UNIT, n, c->a, 0, n, c->x, 0, 1, 0,
        NULL, NULL);
}

static int their_solve(struct contest *c)
{
    return (c->t->bits == 32 ? CLBlastStrsv : CLBlastDtrsv)(
        CLBlastLayoutColMajor, CLBlastTriangleLower, (CLBlastTranspose)c->trans,
        CLBlastDiagonalNonUnit, c->n, c->a, 0, c->n, c->x, 0, 1, &c->cl.queue, NULL);
}

static double milliseconds(struct contest *c, int (*solve)(struct contest *))
{
    MUST(clEnqueueCopyBuffer(c->cl.queue, c->given, c->x, 0, 0, c->n * bytes_in(c->t), 0, NULL,
                             NULL));
    MUST(clFinish(c->cl.queue));
    double start = omp_get_wtime();
    MUST(solve(c));
    MUST(clFinish(c->cl.queue));
    return 1e3 * (omp_get_wtime() - start);
}

static void compare(struct contest c, const char *name, int (*ours)(struct contest *),
                    int (*theirs)(struct contest *))
{
    size_t n = c.n, size = bytes_in(c.t);
    char *entries = allocate(n * n, size);
    for (size_t i = 0; i < n * n; i++)
        set_part(c.t, entries, i,
                 nearest(c.t, i % (n + 1) ? (double)(i % 7) / (7 * (double)n) : 1.5));
    c.a = buffer_of(&c.cl, entries, n * n * size);
    c.x = buffer_of(&c.cl, entries, n * n * size);
    c.given = buffer_of(&c.cl, entries, n * n * size);
    for (c.trans = LB_NO_TRANS; c.trans <= LB_TRANS; c.trans++) {
        double first = milliseconds(&c, ours), mine = first, peer = HUGE_VAL;
        for (int turn = 0; turn < (mine < 20 ? 30 : 5); turn++) {
            peer = fmin(peer, milliseconds(&c, theirs));
            mine = fmin(mine, milliseconds(&c, ours));
        }
        printf("%s %-4s %5zu %-4s %11.1f %8.3f %8.3f %6.2f\n", name, c.t->name, n,
               c.trans == LB_TRANS ? "A^T" : "A", first, mine, peer, peer / mine);
    }
    clReleaseMemObject(c.a);
    clReleaseMemObject(c.x);
    clReleaseMemObject(c.given);
    free(entries);
}

static int our_product(struct contest *c)
{
    int64_t n = (int64_t)c->n;
#define GEMM(type)                                                                              \
    lb_cl_gemm_##type(c->cl.queue, LB_COL_MAJOR, c->trans, LB_NO_TRANS, n, n, n, 1, c->a, 0, n, \
                      c->given, 0, n, 0, c->x, 0, n, 0, NULL, NULL)
    return (int)(c->t->bits == 32 ? GEMM(f32) : GEMM(f64));
}

static int their_product(struct contest *c)
{
#define THEIRS(letter)                                                                             \
    CLBlast##letter##gemm(CLBlastLayoutColMajor, (CLBlastTranspose)c->trans, CLBlastTransposeNo,   \
                          c->n, c->n, c->n, 1, c->a, 0, c->n, c->given, 0, c->n, 0, c->x, 0, c->n, \
                          &c->cl.queue, NULL)
    return c->t->bits == 32 ? THEIRS(S) : THEIRS(D);
}

int main(void)
{
    struct contest c = {.cl = open_device(0)};
    printf("ms            n op    first call     ours  CLBlast  ratio\n");
    for (int i = 0; i < 2; i++) {
        c.t = i ? &type_f64 : &type_f32;
        for (c.n = 128; c.n <= 2048; c.n *= 4)
            compare(c, "trsv", our_solve, their_solve);
        for (c.n = 256; c.n <= 1024; c.n *= 4)
            compare(c, "gemm", our_product, their_product);
    }
}
