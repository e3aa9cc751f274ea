/* Makes the bad call that its argument names, and says whether it came back with x unchanged.
   OWN_XERBLA and OWN_CBLAS_XERBLA give the program handlers of its own. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

void cblas_dtrsv(int, int, int, int, int, const double *, int, double *, int);
void cblas_dtrsm(int, int, int, int, int, int, int, double, const double *, int, double *, int);
void dtrsv_(const char *, const char *, const char *, const int *, const double *, const int *,
            double *, const int *);

#ifdef OWN_XERBLA
/* It writes to the name, as some releases of BLIS do. */
void xerbla_(char *name, const int *position, size_t length)
{
    for (size_t i = 0; i < length; i++)
        name[i] = (char)toupper(name[i]);
    printf("xerbla_('%s', %d, %zu)\n", name, *position, length);
}
#endif

#ifdef OWN_CBLAS_XERBLA
void cblas_xerbla(int position, const char *name, const char *format, ...)
{
    printf("cblas_xerbla(%d, '%s', '%s')\n", position, name, format);
}
#endif

int main(__attribute__((unused)) int argc, char **argv)
{
    double a = 2, x = 4;
    if (strcmp(argv[1], "incx") == 0)
        cblas_dtrsv(101, 121, 111, 131, 1, &a, 1, &x, 0);
    else if (strcmp(argv[1], "layout") == 0)
        cblas_dtrsv(0, 121, 111, 131, 1, &a, 1, &x, 1);
    else if (strcmp(argv[1], "row-major m") == 0)
        cblas_dtrsm(101, 141, 121, 111, 131, -1, 1, 1, &a, 1, &x, 1);
    else
        dtrsv_("U", "N", "N", &(int){1}, &a, &(int){1}, &x, &(int){0});
    puts(x == 4 ? "unchanged" : "changed");
    return 0;
}
