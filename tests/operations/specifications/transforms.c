/* The transforms' order of operations, as docs/fft.md has it. tests/fft judges their accuracy. */
#include "operations/specifications/steps.h"
#include "runtime/counts.h"

/* The precision of the problem at hand. Doubles hold floats too. */
static const struct type *t;

static double rounded(double x) { return fused(t, x, 1, -0.0); }

static number times_add(number a, double c, number b)
{
    return complex_of(fused(t, creal(a), c, creal(b)), fused(t, cimag(a), c, cimag(b)));
}

static number plus(number a, number b) { return times_add(b, 1, a); }
static number minus(number a, number b) { return times_add(b, -1, a); }
static number turned(number a) { return complex_of(-cimag(a), creal(a)); }

static number times(number a, number w)
{
    const number first = times_add(turned(a), cimag(w), 0);
    return times_add(a, creal(w), first);
}

/* e^(-2 pi i k / n) for every k. The last two tables are kept, since MPFR is slow. */
static const number *roots_of(lb_i64 n)
{
    static struct {
        lb_i64 n;
        int bits;
        number *w;
    } kept[2];
    static int last;
    last ^= kept[last].n != n || kept[last].bits != t->bits;
    if (kept[last].n == n && kept[last].bits == t->bits)
        return kept[last].w;
    free(kept[last].w);
    number *w = kept[last].w = allocate((size_t)n, sizeof *w);
    kept[last].n = n;
    kept[last].bits = t->bits;
    MPFR_DECL_INIT(turns, 64);
    mpfr_t part;
    mpfr_init2(part, t->bits == 32 ? 24 : 53);
    for (lb_i64 k = 0; 2 * k <= n; k++) {
        mpfr_set_si(turns, -k, MPFR_RNDN);
        mpfr_cosu(part, turns, (unsigned long)n, MPFR_RNDN);
        const double cosine = mpfr_get_d(part, MPFR_RNDN);
        mpfr_sinu(part, turns, (unsigned long)n, MPFR_RNDN);
        w[k] = complex_of(cosine, mpfr_get_d(part, MPFR_RNDN));
        w[k ? n - k : 0] = conj(w[k]);
    }
    mpfr_clear(part);
    return w;
}

static void four(number a, number b, number c, number d, number y[4])
{
    y[0] = plus(plus(a, c), plus(b, d));
    y[1] = minus(minus(a, c), turned(minus(b, d)));
    y[2] = minus(plus(a, c), plus(b, d));
    y[3] = plus(minus(a, c), turned(minus(b, d)));
}

static void eight(const number x[], double half_root, number y[])
{
    number even[4], odd[4];
    four(x[0], x[2], x[4], x[6], even);
    four(x[1], x[3], x[5], x[7], odd);
    const number terms[] = {odd[0], minus(odd[1], turned(odd[1])), -turned(odd[2]),
                            -plus(odd[3], turned(odd[3]))};
    for (int q = 0; q < 8; q++)
        y[q] = times_add(terms[q % 4], (q % 2 ? half_root : 1) * (q < 4 ? 1 : -1), even[q % 4]);
}

/* The j of an odd butterfly's terms, in order. Only a generator's powers get through without a 1.
 */
static void list_terms(int r, int list[])
{
    for (int g = 2, a = 1; a < r - 1; a++) {
        list[a] = r <= 13 ? a + 1 : list[a - 1] * g % r;
        if (list[a] == 1) {
            g++;
            a = 0;
        }
    }
}

/* The root of order r is w[step]. */
static number odd_result(int r, const int list[], int q, const number x[], const number *w,
                         lb_i64 step)
{
    number cosines = 0, sines = 0;
    for (int first = 0; first < r / 2; first += 4) {
        number c = first == 0 ? x[0] : 0, s = 0;
        for (int a = first; a < first + 4 && a < r / 2; a++) {
            const int j = list[a];
            c = times_add(plus(x[j], x[r - j]), creal(w[j * q % r * step]), c);
            s = times_add(minus(x[j], x[r - j]), cimag(w[j * q % r * step]), s);
        }
        cosines = plus(cosines, c);
        sines = plus(sines, s);
    }
    if (q && r == 3)
        return times_add(turned(minus(x[1], x[2])), cimag(w[q * step]), cosines);
    return q ? plus(cosines, turned(sines)) : cosines;
}

static void butterfly(int r, const int list[], const number x[], const number *w, lb_i64 step,
                      number y[])
{
    if (r == 4)
        four(x[0], x[1], x[2], x[3], y);
    else if (r == 8)
        eight(x, creal(w[step]), y);
    else
        for (int q = 0; q < r; q++)
            y[q] = r == 2 ? times_add(x[1], q ? -1 : 1, x[0]) : odd_result(r, list, q, x, w, step);
}

/* The radix of the next stage, when the stages still to come make up `left`. */
static lb_i64 next_radix(lb_i64 left)
{
    const lb_i64 twos = left & -left;
    if (twos > 1)
        return twos == 16 ? 4 : twos < 8 ? twos : 8;
    lb_i64 p = left % 9 ? 3 : 9;
    while (left % p)
        p += 2;
    return p;
}

/* z[k apart + m] is entry k of the transform of x[m], x[m + apart] and so on. */
static void run_stages(number *z, lb_i64 n)
{
    const number *w = roots_of(n);
    number *next = allocate((size_t)n, sizeof *next), *x = allocate(2 * 1021, sizeof *x),
           *y = x + 1021;
    for (lb_i64 length = 1; length < n;) {
        const int r = (int)next_radix(n / length);
        const lb_i64 apart = n / length / r;
        int list[1021] = {1};
        if (r % 2)
            list_terms(r, list);
        for (lb_i64 k = 0; k < length; k++)
            for (lb_i64 m = 0; m < apart; m++) {
                for (int j = 0; j < r; j++) {
                    x[j] = z[(k * r + j) * apart + m];
                    x[j] = j && length > 1 ? times(x[j], w[j * k * apart]) : x[j];
                }
                butterfly(r, list, x, w, n / r, y);
                for (int q = 0; q < r; q++)
                    next[(k + q * length) * apart + m] = y[q];
            }
        memcpy(z, next, (size_t)n * sizeof *z);
        length *= r;
    }
    free(x);
    free(next);
}

static void bluestein(number *z, lb_i64 n)
{
    lb_i64 m = 2 * n - 1;
    while (m / (m & -m) > 7)
        m++;
    number *a = allocate(2 * (size_t)m, sizeof *a), *b = a + m;
    const number *w = roots_of(2 * n);
    for (lb_i64 j = 0; j < m; j++) {
        const lb_i64 i = j < n ? j : m - j;
        a[j] = j < n ? times(z[j], w[j * j % (2 * n)]) : 0;
        b[j] = i < n ? conj(w[i * i % (2 * n)]) : 0;
    }
    run_stages(a, m);
    run_stages(b, m);
    for (lb_i64 k = 0; k < m; k++) {
        const number sum = plus(b[k], b[(m - k) % m]);
        const double twice = 2 * (double)m;
        a[k] =
            conj(times(a[k], complex_of(rounded(creal(sum) / twice), rounded(cimag(sum) / twice))));
    }
    run_stages(a, m);
    for (lb_i64 k = 0; k < n; k++)
        z[k] = times(conj(a[k]), w[k * k % (2 * n)]);
    free(a);
}

static bool is_direct(lb_i64 n, bool is_real)
{
    lb_i64 p = 1;
    for (lb_i64 left = n; left > 1; left /= p)
        p = next_radix(left);
    const lb_i64 d = ilogb((double)n) + 1, limit = 2 * d * least(d, 11) << is_real;
    return p <= 1021 && (p < 128 || p <= limit || p * p <= 2 * n);
}

static void transform(number *z, lb_i64 n, bool is_real)
{
    (is_direct(n, is_real) ? run_stages : bluestein)(z, n);
}

static void untangle(number *z, lb_i64 h)
{
    const number *w = roots_of(2 * h);
    for (lb_i64 k = 1; 2 * k <= h; k++) {
        const number a = z[k], b = conj(z[h - k]);
        const number term = times(minus(a, b), times_add(turned(w[k]), -0.5, 0.5));
        z[k] = plus(b, term);
        z[h - k] = conj(minus(a, term));
    }
}

/* The imaginary parts that are 0 in the transform of n real numbers. */
static void make_ends_real(number *z, lb_i64 n)
{
    z[0] = creal(z[0]);
    if (n % 2 == 0)
        z[n / 2] = creal(z[n / 2]);
}

static number *start(const struct fft *f, lb_i64 n)
{
    t = type_of_code(f->x.type);
    return allocate((size_t)n + 1, sizeof(number));
}

static number conjugated_if(bool conjugates, number z) { return conjugates ? conj(z) : z; }
static double scale_of(const struct fft *f) { return f->scale == 0 ? 1 : rounded(f->scale); }

lb_status specify_fft(const struct problem *p)
{
    const struct fft *f = &p->fft;
    number *z = start(f, f->n);
    for (lb_i64 j = 0; j < f->n; j++)
        z[j] = conjugated_if(f->inverse, get(&f->x, j, 0));
    transform(z, f->n, false);
    for (lb_i64 k = 0; k < f->n; k++)
        put(&f->y, k, 0, times_add(conjugated_if(f->inverse, z[k]), scale_of(f), 0));
    free(z);
    return LB_SUCCESS;
}

lb_status specify_rfft(const struct problem *p)
{
    const struct rfft *f = &p->rfft;
    const bool is_whole = f->n % 2 || f->n <= 64;
    const lb_i64 n = is_whole ? f->n : f->n / 2;
    number *z = start(&p->fft, n);
    for (lb_i64 j = 0; j < n; j++)
        z[j] = is_whole ? complex_of(creal(get(&f->x, j, 0)), 0)
                        : complex_of(creal(get(&f->x, 2 * j, 0)), creal(get(&f->x, 2 * j + 1, 0)));
    transform(z, n, true);
    if (!is_whole) {
        untangle(z, n);
        z[n] = minus(creal(z[0]), cimag(z[0]));
        z[0] = plus(creal(z[0]), cimag(z[0]));
    }
    make_ends_real(z, f->n);
    for (lb_i64 k = 0; k < f->m; k++)
        put(&f->y, k, 0, times_add(conjugated_if(f->conjugate, z[k]), scale_of(&p->fft), 0));
    free(z);
    return LB_SUCCESS;
}

lb_status specify_irfft(const struct problem *p)
{
    const struct irfft *f = &p->irfft;
    const bool is_whole = f->n % 2 || f->n <= 64 || !is_direct(f->n / 2, true);
    const lb_i64 n = is_whole ? f->n : f->n / 2;
    number *z = start(&p->fft, n);
    const double scale = rounded(scale_of(&p->fft) * (is_whole ? 1 : 2));
    for (lb_i64 k = 0; k < f->m; k++)
        z[k] = conjugated_if(!f->conjugate, get(&f->x, k, 0));
    make_ends_real(z, f->n);
    if (!is_whole) {
        untangle(z, n);
        z[0] = times_add(
            plus(complex_of(creal(z[0]), -creal(z[0])), complex_of(creal(z[n]), creal(z[n]))), 0.5,
            0);
    }
    for (lb_i64 k = f->m; k < n; k++)
        z[k] = conj(z[n - k]);
    transform(z, n, true);
    for (lb_i64 j = 0; j < f->n; j++) {
        const double x = is_whole ? creal(z[j]) : j % 2 ? -cimag(z[j / 2]) : creal(z[j / 2]);
        put(&f->y, j, 0, fused(t, x, scale, 0));
    }
    free(z);
    return LB_SUCCESS;
}
