/* Prints a hash of C's complex products and quotients, on special, extreme and ordinary values. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t state = 19, hash;

static uint64_t draw(void)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 29;
}

/* `widest` is the largest exponent of the type. */
static double number(int widest)
{
    static const double special[] = {0, 1, (double)INFINITY, (double)NAN};
    const int near = (int)(draw() % 110), anywhere = (int)(draw() % (2 * (unsigned)widest));
    const int exponents[] = {near % 8, -near, widest - near, near - widest - 55, anywhere - widest};
    const double sign = draw() % 2 ? 1 : -1, fraction = 1 + (double)(draw() >> 12) * 0x1p-52;
    return copysign(draw() % 6 ? ldexp(fraction, exponents[draw() % 5]) : special[draw() % 4],
                    sign);
}

static void add_part(double x)
{
    uint64_t bits = 1;
    if (!isnan(x))
        memcpy(&bits, &x, sizeof x);
    hash = (hash ^ bits ^ hash >> 31) * 0x9e3779b97f4a7c15U;
}

static void add(double complex z)
{
    add_part(creal(z));
    add_part(cimag(z));
}

int main(void)
{
    for (int i = 0; i < 300000; i++) {
        union {
            double parts[4];
            double complex z[2];
        } wide;
        union {
            float parts[4];
            float complex z[2];
        } narrow;
        for (int k = 0; k < 4; k++) {
            wide.parts[k] = number(DBL_MAX_EXP - 1);
            narrow.parts[k] = (float)number(FLT_MAX_EXP - 1);
        }
        add(wide.z[0] * wide.z[1]);
        add(wide.z[0] / wide.z[1]);
        add((double complex)(narrow.z[0] * narrow.z[1]));
        add((double complex)(narrow.z[0] / narrow.z[1]));
    }
    printf("%016llX\n", (unsigned long long)hash);
    return 0;
}
