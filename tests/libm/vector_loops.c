/* Plain loops over one-value calls, which GCC turns into calls of their vector forms. On each back
   end they must give the bits of the array calls in every rounding mode, and must not trap.
   loops.inc has a line LOOP(function, array call, type, whether it may trap, arrays...) for each.
 */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

enum { GROUP = 16, GROUPS = 192, N = GROUP * GROUPS };

static uint64_t draw(void)
{
    static uint64_t state = 19;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 29;
}

/* The lanes of a group have one sign and size, so that whole vectors lie inside each quiet range
   and outside it. Some groups have a special value too. */
static double *numbers(int widest)
{
    static const double special[] = {0,        -0.0,      1,   -1,    2,     0.5,
                                     INFINITY, -INFINITY, NAN, 1e-40, 1e-310};
    double *x = calloc(N, sizeof *x), scale = 1;
    for (int i = 0; i < N; i++) {
        int group = i / GROUP, most = group % 4 ? 12 : widest;
        if (i % GROUP == 0)
            scale = ldexp(draw() % 3 ? 1 : -1, (int)(draw() % (2 * (unsigned)most)) - most);
        x[i] = scale * (1 + (double)(draw() >> 11) * 0x1p-53);
        if (group % 3 == 0 && draw() % GROUP == 0)
            x[i] = special[draw() % (sizeof special / sizeof *special)];
    }
    return x;
}

#define ARRAYS(T) static T first_##T[N], second_##T[N], third_##T[N], found_##T[N], right_##T[N];
ARRAYS(float)
ARRAYS(double)
static int second_int[N];
static lb_i64 second_lb_i64[N];

#define LOOP(function, array_call, T, may_trap, ...)            \
    __attribute__((noinline)) static void loop_##function(void) \
    {                                                           \
        for (int i = 0; i < N; i++)                             \
            found_##T[i] = function(AT_I(__VA_ARGS__));         \
    }
#define AT_I(...) AT_I_(__VA_ARGS__, THREE, TWO, ONE, )(__VA_ARGS__)
#define AT_I_(a, b, c, chosen, ...) chosen
#define ONE(a) a[i]
#define TWO(a, b) a[i], b[i]
#define THREE(a, b, c) a[i], b[i], c[i]
#include "loops.inc"
#undef LOOP

static void fill(float singles[], double doubles[])
{
    double *x = numbers(126), *y = numbers(1022);
    for (int i = 0; i < N; i++) {
        singles[i] = (float)x[i];
        doubles[i] = y[i];
        second_lb_i64[i] = second_int[i] = (int)(draw() % 41) - 20;
    }
    free(x);
    free(y);
}

/* The scalar back end is slow under an emulator, so it meets only one directed mode. */
static int differs(const char *name, void (*loop)(void), int may_trap, const void *found,
                   const void *right, size_t size)
{
    static const int directed[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const int is_scalar = strcmp(lb_backend(), "scalar") == 0;
    for (int k = 0; k < (is_scalar ? 2 : 4); k++) {
        feclearexcept(FE_ALL_EXCEPT);
        fesetround(k ? directed[k - 1] : FE_TONEAREST);
        feenableexcept(may_trap ? 0 : FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
        loop();
        fesetenv(FE_DFL_ENV);
        if (memcmp(found, right, N * size) != 0)
            return printf("%s differs on %s in mode %d\n", name, lb_backend(), k) > 0;
    }
    return 0;
}

int main(void)
{
    int failures = 0;
    fill(first_float, first_double);
    fill(second_float, second_double);
    fill(third_float, third_double);
    for (int k = 0; lb_set_backend(lb_available_backend(k)) == LB_SUCCESS; k++) {
#define LOOP(function, array_call, T, may_trap, ...) \
    array_call(N, __VA_ARGS__, right_##T);           \
    failures += differs(#function, loop_##function, may_trap, found_##T, right_##T, sizeof(T));
#include "loops.inc"
        printf("%s ", lb_backend());
    }
    return failures != 0;
}
