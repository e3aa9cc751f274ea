/* Prices a European call by Monte Carlo, in plain C that knows nothing of lastbit, and prints a
   hash of the sums' bits. docs/libm.md shows how to build it so that the hash is the same
   everywhere. pricer.f90 is its twin. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each path of a block has a sum of its own, so a compiler can vectorise without reordering. */
enum { BLOCK = 512 };

/* A number between 0 and 1, from a hash of the counter. */
static double uniform(uint32_t counter)
{
    uint32_t x = counter * 0x2c9277b5U;
    x = (x ^ x >> 15) * 0x5f356495U;
    x = (x ^ x >> 13) * 0x32c446bdU;
    return ((int32_t)((x ^ x >> 16) >> 1) + 0.5) * 0x1p-31;
}

static uint64_t bits_of(double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof x);
    return bits;
}

int main(int count, char *words[])
{
    const double spot = 100, strike = 105, rate = 0.03, volatility = 0.2, years = 1.5;
    const double drift = (rate - 0.5 * volatility * volatility) * years;
    const double spread = volatility * sqrt(years);
    const uint32_t blocks = count > 1 ? (uint32_t)strtoul(words[1], NULL, 10) : 256;

    static double sums[BLOCK];
    for (uint32_t block = 0; block < blocks; block++) {
        for (uint32_t i = 0; i < BLOCK; i++) {
            uint32_t path = block * BLOCK + i;
            double normal =
                sqrt(-2 * log(uniform(2 * path))) * cos(6.283185307179586 * uniform(2 * path + 1));
            double gain = spot * exp(drift + spread * normal) - strike;
            sums[i] += gain > 0 ? gain : 0;
        }
    }

    double total = 0;
    uint64_t hash = 0;
    for (int i = 0; i < BLOCK; i++) {
        total += sums[i];
        hash = (hash << 7 | hash >> 57) ^ bits_of(sums[i]);
    }
    double price = exp(-rate * years) * total / ((double)blocks * BLOCK);
    printf("price %.4f, hash %016llX\n", price, (unsigned long long)(hash ^ bits_of(price)));
}
