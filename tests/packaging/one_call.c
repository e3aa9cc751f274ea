/* A program that calls one array function. CI links it statically, and checks that it is small. */
#include <lastbit/lastbit.h>

int main(void)
{
    float x = 1000;
    lb_log10_f32_array(1, &x, &x);
    return x != 3;
}
