/* (a + bi)(c + di) and (a + bi) / (c + di) in one precision, for operators.c. Where a formula gives
   two NaNs, C's Annex G asks for the infinity or the zero that it has lost. */

static bool OF_TYPE(is_lost)(COMPLEX z) { return isnan(z.re) && isnan(z.im); }
static bool OF_TYPE(is_infinite)(COMPLEX z) { return isinf(z.re) || isinf(z.im); }
static bool OF_TYPE(is_finite)(COMPLEX z) { return isfinite(z.re) && isfinite(z.im); }

/* A value with z's direction and no NaN, which is finite if z is infinite. */
static COMPLEX OF_TYPE(direction)(COMPLEX z)
{
    if (OF_TYPE(is_infinite)(z))
        return (COMPLEX){copysign((REAL)(isinf(z.re) != 0), z.re),
                         copysign((REAL)(isinf(z.im) != 0), z.im)};
    return (COMPLEX){isnan(z.re) ? 0 : z.re, isnan(z.im) ? 0 : z.im};
}

static COMPLEX OF_TYPE(scaled_product)(REAL scale, COMPLEX z, COMPLEX w)
{
    return (COMPLEX){scale * (z.re * w.re - z.im * w.im), scale * (z.re * w.im + z.im * w.re)};
}

LB_API REAL _Complex MULTIPLY(REAL a, REAL b, REAL c, REAL d)
{
    const COMPLEX z = {a, b}, w = {c, d}, product = OF_TYPE(scaled_product)(1, z, w);
    if (OF_TYPE(is_lost)(product) && (OF_TYPE(is_infinite)(z) || OF_TYPE(is_infinite)(w) ||
                                      isinf(a * c) || isinf(b * d) || isinf(a * d) || isinf(b * c)))
        return NATIVE(
            OF_TYPE(scaled_product)((REAL)INFINITY, OF_TYPE(direction)(z), OF_TYPE(direction)(w)));
    return NATIVE(product);
}

LB_API REAL _Complex DIVIDE(REAL a, REAL b, REAL c, REAL d)
{
    const REAL scale = SCALE(a, b, c, d);
    a *= scale, b *= scale, c *= scale, d *= scale;
    const COMPLEX z = {a, b}, conjugate = {c, -d};
    const COMPLEX quotient = OF_TYPE(quotient)((double)a, (double)b, (double)c, (double)d);
    if (!OF_TYPE(is_lost)(quotient))
        return NATIVE(quotient);
    const REAL infinity = (REAL)INFINITY;
    if (c == 0 && d == 0)
        return NATIVE((COMPLEX){copysign(infinity, c) * a, copysign(infinity, c) * b});
    if (OF_TYPE(is_infinite)(z) && OF_TYPE(is_finite)(conjugate))
        return NATIVE(OF_TYPE(scaled_product)(infinity, OF_TYPE(direction)(z), conjugate));
    if (OF_TYPE(is_finite)(z) && OF_TYPE(is_infinite)(conjugate))
        return NATIVE(OF_TYPE(scaled_product)(0, z, OF_TYPE(direction)(conjugate)));
    return NATIVE(quotient);
}

#undef REAL
#undef COMPLEX
#undef OF_TYPE
#undef NATIVE
#undef SCALE
#undef MULTIPLY
#undef DIVIDE
