/* Plane rotations for elements of type T. Each routine's arithmetic is in a function of its own, so
   that the compiler cannot move it to before the floating-point mode is set. */

#if PARTS == 1
static T TYPED(settled)(T x) { return isnan(x) ? (T)NAN : x; }

/* Divides some numbers by their norm. Unless that is normal they are first scaled, so that the
   quotients keep their digits. Returns the norm of the scaled numbers, and what undoes the scale.
 */
static T TYPED(normalise)(int count, T v[], T *unscale)
{
    T norm = BLAS(nrm2)(count, v, 1);
    *unscale = isinf(norm) ? 4 : isnormal(norm) ? 1 : (T)(BITS == 32 ? 0x1p-24 : 0x1p-53);
    if (*unscale != 1) {
        for (int i = 0; i < count; i++)
            v[i] /= *unscale;
        norm = BLAS(nrm2)(count, v, 1);
    }
    for (int i = 0; i < count; i++)
        v[i] = TYPED(settled)(v[i] / norm);
    return norm;
}

/* r has the sign of the larger of a and b. b becomes Stewart's z, from which c and s follow. */
OUT_OF_LINE void TYPED(givens)(T *a, T *b, T *c, T *s)
{
    if (*a == 0 || *b == 0) {
        const T sine = *b == 0 ? 0 : 1;
        *a = TYPED(settled)(*b == 0 ? *a : *b);
        *c = 1 - sine;
        *b = *s = sine;
        return;
    }
    const bool a_leads = ABS(*a) > ABS(*b), negative = (a_leads ? *a : *b) < 0;
    T v[] = {negative ? -*a : *a, negative ? -*b : *b}, unscale = 1;
    const T norm = TYPED(normalise)(2, v, &unscale);
    *a = TYPED(settled)((negative ? -norm : norm) * unscale);
    *b = TYPED(settled)(a_leads ? v[1] : v[0] != 0 ? 1 / v[0] : 1);
    *c = v[0];
    *s = v[1];
}

/* Keeps a weight between 2^-24 and 2^24, and moves the square root of its scale to a row of H. */
static bool TYPED(rescale)(T *weight, T *left, T *right, T *x)
{
    const T root = 4096, limit = root * root, before = *weight;
    while (*weight != 0 && isfinite(*weight) &&
           (ABS(*weight) <= 1 / limit || ABS(*weight) >= limit)) {
        const T by = ABS(*weight) >= limit ? root : 1 / root;
        *weight /= by * by;
        *left *= by;
        *right *= by;
        *x *= by;
    }
    return ABS(*weight) < ABS(before) || ABS(*weight) > ABS(before);
}

/* Lawson, Hanson, Kincaid and Krogh's modified rotation (ACM TOMS 5, 1979). */
OUT_OF_LINE void TYPED(modified_givens)(T *d1, T *d2, T *x1, const T *y1, T param[5])
{
    const T p1 = *d1 * *x1, p2 = *d2 * *y1, q1 = p1 * *x1, q2 = p2 * *y1;
    if (p2 == 0 && !(*d1 < 0)) {
        param[0] = -2;
        return;
    }
    const bool keeps_order = ABS(q1) > ABS(q2);
    T h[4] = {1, -1, 1, 1}, flag = keeps_order ? 0 : 1, unused = 0; /* H, column by column */
    if (keeps_order) {
        h[1] = -*y1 / *x1;
        h[2] = p2 / p1;
    } else {
        h[0] = p1 / p2;
        h[3] = *x1 / *y1;
    }
    const T u = keeps_order ? 1 - h[2] * h[1] : 1 + h[0] * h[3];
    if (*d1 < 0 || (keeps_order ? !(u > 0) : q2 < 0)) { /* there is no such rotation */
        *d1 = *d2 = *x1 = param[1] = param[2] = param[3] = param[4] = 0;
        param[0] = -1;
        return;
    }
    T first = (keeps_order ? *d1 : *d2) / u, second = (keeps_order ? *d2 : *d1) / u;
    T x = (keeps_order ? *x1 : *y1) * u;
    flag = TYPED(rescale)(&first, h, h + 2, &x) ? -1 : flag;
    flag = TYPED(rescale)(&second, h + 1, h + 3, &unused) ? -1 : flag;
    *d1 = TYPED(settled)(first);
    *d2 = TYPED(settled)(second);
    *x1 = TYPED(settled)(x);
    param[0] = flag;
    for (int k = 0; k < 4; k++)
        if (flag < 0 || keeps_order == (k == 1 || k == 2))
            param[1 + k] = TYPED(settled)(h[k]);
}

void BLAS(rotmg)(T *d1, T *d2, T *x1, T y1, T *param)
{
    const fp_mode saved = enter_default_mode();
    TYPED(modified_givens)(d1, d2, x1, &y1, param);
    restore_mode(saved);
}
#else
/* With d the norm of a and b: c = |a| / d, s = (a / |a|) conj(b) / d and r = (a / |a|) d. Where a
   is 0, a / |a| is taken as 1. b stays as it is. */
OUT_OF_LINE void TYPED(givens)(T *a, const T *b, R *c, T *s)
{
    if (b->re == 0 && b->im == 0) {
        *a = (T){REAL(settled)(a->re), REAL(settled)(a->im)};
        *c = 1;
        *s = (T){0, 0};
        return;
    }
    const bool has_phase = a->re != 0 || a->im != 0;
    R phase[] = {has_phase ? a->re : 1, has_phase ? a->im : 0};
    R v[] = {a->re, a->im, b->re, b->im}, unscale = 1;
    (void)REAL(normalise)(2, phase, &unscale);
    const R norm = REAL(normalise)(4, v, &unscale);
    *a = (T){REAL(settled)(phase[0] * norm * unscale), REAL(settled)(phase[1] * norm * unscale)};
    *c = REAL(lb_blas_nrm2)(2, v, 1);
    *s = BLAS(dotc)(1, &(T){v[2], v[3]}, 1, &(T){phase[0], phase[1]}, 1);
}
#endif

void BLAS(rotg)(T *a, T *b, R *c, T *s)
{
    const fp_mode saved = enter_default_mode();
    TYPED(givens)(a, b, c, s);
    restore_mode(saved);
}
