/* Loops for fft.py, so that the time of a short transform is not that of ctypes. */
#include <lastbit/fft.h>

void repeat_ours(long count, const lb_fft_plan *plan, const void *x, void *y);
void repeat_fftw(long count, void (*execute)(void *plan), void *plan);

void repeat_ours(long count, const lb_fft_plan *plan, const void *x, void *y)
{
    while (count--)
        (void)lb_fft_run(plan, x, y, 0, 1);
}

void repeat_fftw(long count, void (*execute)(void *plan), void *plan)
{
    while (count--)
        execute(plan);
}
