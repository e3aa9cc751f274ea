/* psi(x), the derivative of log Gamma. As in SciPy, it is -1 / x at a zero, and NaN at the other
   poles and at -inf. With its positive zero x0, which is held in three words,

       psi(x) = (x - x0) G(x) / x.

   G is smooth and grows like log x, so it has a polynomial in each of 8 cells, or 16 in f64, that
   widen with x. Beyond those is Stirling's series, and digamma_left.h has the negative arguments.

   Error: x - x0, the product and the quotient are good to a few u^2. G is worst at the start of its
   second cell. In f32 the slope's roundings and the fit add 0.23 u there. In f64, what follows its
   first two terms is 1/31 of it, and has six roundings with those of its coefficients: 0.2 u.
   Beyond the cells, the terms after log x are under 1/30 and the result is above 2, so they add
   0.04 ulp.

   For x < 0, digamma_left.h has 0.34 ulp in f32 and 0.24 in f64, and its multiwords rest on an
   assumption in f64. At a tiny x, -1 / x is within 2^-16 u of the result. Each path has the final
   half too, and no result is subnormal.

   Budget: 0.84 ulp in f32, 0.74 ulp in f64. */
#pragma once

#include "arith/piecewise.h"
#include "real/digamma_left.h"

#define DIGAMMA_FAR K(PICK(16.0, 29.0))

// sollya: three_words(digamma_zero())
TABLE digamma_zero[] = {
#if F32
    0x1.762d86p0f,
    0x1.ab5f2p-27f,
    -0x1.23cac6p-53f,
#else
    0x1.762d86356be3fp0,
    0x1.b86a722197829p-54,
    0x1.e0d62a6be9ef5p-109,
#endif
};

#if F32
// sollya f32: chords(digamma_chord, 8)
TABLE digamma_chords[] = {
    /* absolute error 2^-28.3 */
    0x1.5bd4e6p0f,    0x1.6174a4p0f,   0x1.568986p-2f,   -0x1.23972ap-4f, 0x1.645f0ap-6f,
    -0x1.f71808p-8f,  0x1.7c7dfap-9f,  -0x1.2befa2p-10f, 0x1.0f4decp-11f, -0x1.cb6d68p-13f,
    0x1.390df6p1f,    0x1.ae35a8p0f,   0x1.d8b728p-3f,   -0x1.06fe78p-5f, 0x1.a0d0bep-8f,
    -0x1.7ef5f8p-10f, 0x1.7d2122p-12f, -0x1.8c0aaep-14f, 0x1.afd004p-16f, -0x1.04d17ap-17f,
    0x1.04dea6p2f,    0x1.fdde46p0f,   0x1.47be5ap-3f,   -0x1.e3345p-7f,  0x1.f55946p-10f,
    -0x1.2cdb6ap-12f, 0x1.86f68cp-15f, -0x1.0add0ep-17f, 0x1.959684p-20f, -0x1.3044dp-22f,
    0x1.900054p2f,    0x1.247386p1f,   0x1.d66898p-4f,   -0x1.e18562p-8f, 0x1.5724c8p-11f,
    -0x1.19b54ep-14f, 0x1.f68fe8p-18f, -0x1.d2ab48p-21f, 0x1.953acep-24f, -0x1.f4a09ap-27f,
    0x1.30595ep3f,    0x1.4c934cp1f,   0x1.4d5d3ep-4f,   -0x1.d6ce88p-9f, 0x1.ca6e48p-13f,
    -0x1.ffe082p-17f, 0x1.34804p-20f,  -0x1.85fec6p-24f, 0x1.0e006ep-27f, -0x1.79aa1ap-31f,
    0x1.bb7abap3f,    0x1.72f354p1f,   0x1.e33ddp-5f,    -0x1.e520fp-10f, 0x1.4d498p-14f,
    -0x1.058cc2p-18f, 0x1.baaecep-23f, -0x1.888a9ep-27f, 0x1.65c4bcp-31f, -0x1.5aa0c6p-35f,
    -0x1.35329p-29f,  0x1.5e4b18p-1f,  0x1.b9da94p-1f,   -0x1.11e824p-1f, 0x1.d34488p-2f,
    -0x1.b50cfep-2f,  0x1.9c55c8p-2f,  -0x1.58ec1p-2f,   0x1.73b40ep-3f,  -0x1.31117ep-6f,
    0x1.1642f6p-1f,   0x1.0b3f86p0f,   0x1.0ac7bp-1f,    -0x1.7a4068p-3f, 0x1.7eb4a2p-4f,
    -0x1.b7c93ep-5f,  0x1.0b9e5cp-5f,  -0x1.4db15ep-6f,  0x1.b54942p-7f,  -0x1.2a2fcap-7f,
};

INLINE dword digamma_ratio(real x)
{
    chord line = chord_to(x, digamma_chords, 8, widening_cell(x, K(0.92), 8));
    return fast_two_fma(line.t, line.slope, line.value);
}
#else
// sollya f64: pieces(digamma_piece)
TABLE digamma_pieces[] = {
    /* relative error 2^-61.0 */
    -0x1.87a801b5a5bd2p-55, -0x1.312cb5f4f39a5p-55, -0x1.11e864406964ep-1,  0x1.d3590fca1802cp-2,
    -0x1.b68472ce72738p-2,  0x1.aa705472ea1bfp-2,   -0x1.a4fb5210d76ap-2,   0x1.a269c56ab788bp-2,
    -0x1.a1294c7aeb4bfp-2,  0x1.a066fc146de74p-2,   -0x1.9ef6e86443722p-2,  0x1.98adf130d1e9p-2,
    -0x1.80aea38d7e69ap-2,  0x1.3ef20a59be17fp-2,   -0x1.8cda53824318cp-3,  0x1.07e0726c4f54dp-4,
    0x1.26fbc990c2eaap-54,  0x1.bcfa61f55c096p-55,  -0x1.948428b805771p-3,  0x1.a7a07ff8126ebp-4,
    -0x1.f6fc2035431f3p-5,  0x1.3ba943d988e7dp-5,   -0x1.97378688afe7p-6,   0x1.0a7b90ad403acp-6,
    -0x1.5f8b1e156d58fp-7,  0x1.d1d448aad649p-8,    -0x1.3577a0cb96c35p-8,  0x1.9bbcf1519fb54p-9,
    -0x1.1094dd72ff07cp-9,  0x1.6b2a48870a23fp-10,  -0x1.1080c0e490e3dp-10, 0x1.6b3ef7af7c5d3p-11,
    -0x1.308b5c59417cbp-56, 0x1.c62169f931bfcp-57,  -0x1.a2b6c632163cep-4,  0x1.36b3dc07a604ep-5,
    -0x1.090c1df9f1ep-6,    0x1.e3bf3525ed0aap-8,   -0x1.c9cf3387e6125p-9,  0x1.ba6dfd6aef643p-10,
    -0x1.b0f894b79e3f9p-11, 0x1.ab0333207839ap-12,  -0x1.a734ec0cb6973p-13, 0x1.a4bc6a42bb2e7p-14,
    -0x1.a268683bd1a63p-15, 0x1.a1597427a48afp-16,  -0x1.bc9b8a01c7377p-17, 0x1.bc2218e10b2e6p-18,
    -0x1.a8d586cb6b7f6p-55, 0x1.29dda8279efd4p-58,  -0x1.0148eed6c6c1ap-4,  0x1.25d9429f592e6p-6,
    -0x1.8417ed8f995c5p-8,  0x1.13f9ae2058fb8p-9,   -0x1.996841bb7db4bp-11, 0x1.37928e7c75223p-12,
    -0x1.e206e64ae1be7p-14, 0x1.78dca3959aa86p-15,  -0x1.28bf47810a701p-16, 0x1.d596035a40858p-18,
    -0x1.7486eda673471p-19, 0x1.2868724f938b2p-20,  -0x1.ec312a6f3a122p-22, 0x1.88b5ce218e43cp-23,
    -0x1.6cce545693725p-54, 0x1.06f76ef664aap-58,   -0x1.2894fda8131dp-5,   0x1.f5ec0fac87834p-8,
    -0x1.ec5e3b6de0c66p-10, 0x1.05423855e49b2p-11,  -0x1.229bbe5cc9fccp-13, 0x1.4d23630bbb254p-15,
    -0x1.85ab17ee31d88p-17, 0x1.ce2da45140077p-19,  -0x1.14d132c52f2e3p-20, 0x1.4dea49b34d577p-22,
    -0x1.9346981d10d76p-24, 0x1.eac942475037p-26,   -0x1.4a8f9a6e0c229p-27, 0x1.945dca4dd1febp-29,
    -0x1.18008c36e3ae5p-54, 0x1.c7ab4c6a75653p-57,  -0x1.57f5d58162c4dp-6,  0x1.b06a0a8d7351bp-9,
    -0x1.3ae189027a4bap-11, 0x1.f1070cecbe733p-14,  -0x1.9c499e601394dp-16, 0x1.617e3445bdedbp-18,
    -0x1.3624405b1b047p-20, 0x1.14a6abd83c98ep-22,  -0x1.f39edac04c747p-25, 0x1.c74a27208acefp-27,
    -0x1.a144bde37c608p-29, 0x1.80f3877dce00fp-31,  -0x1.791e036564efcp-33, 0x1.5e95f5e10ca36p-35,
    0x1.fed691534e9c8p-54,  -0x1.933e5cb5b758ap-57, -0x1.c4232133f68bp-7,   0x1.c484f13e0e791p-10,
    -0x1.05d90b0a0bb59p-12, 0x1.4872c1c4078cp-15,   -0x1.b1662ef0738f7p-18, 0x1.27ee84820b732p-20,
    -0x1.9e21a4c5efc1ep-23, 0x1.2708b01ff95f1p-25,  -0x1.aa2130cb31d21p-28, 0x1.36f9a4279aba1p-30,
    -0x1.c95f21954bf1ep-33, 0x1.52b23553baa83p-35,  -0x1.054e896fa5103p-37, 0x1.86b7ef0f35f9dp-40,
    -0x1.e131f2f853befp-53, 0x1.e91c7dfe4d967p-58,  -0x1.4144be7e4431cp-7,  0x1.0b562e7930dc3p-10,
    -0x1.00b97dc9f5a77p-13, 0x1.0b100ce761ba5p-16,  -0x1.244bb9462f948p-19, 0x1.4b40cad45923cp-22,
    -0x1.80f3bf9c14dc2p-25, 0x1.c7d52e4ecbd87p-28,  -0x1.11cbf37f16226p-30, 0x1.4ca3c9c64be9bp-33,
    -0x1.97aa5602d9b44p-36, 0x1.f7597ba5f07e5p-39,  -0x1.406f724547f25p-41, 0x1.8ff68ec1c5045p-44,
    0x1.4818e1cb00fe9p-56,  -0x1.25532b6063265p-60, -0x1.a738fa7c12709p-8,  0x1.1979bf8ce8b01p-11,
    -0x1.aeef3bb6fce54p-15, 0x1.64f3620867728p-18,  -0x1.36fa6afbd0c7ep-21, 0x1.189042e3307dcp-24,
    -0x1.03a8d576b21a5p-27, 0x1.e9fd511369c7p-31,   -0x1.d55132ca1ae04p-34, 0x1.c6e6313ac5171p-37,
    -0x1.bc72e5de47eecp-40, 0x1.b6638c1e32d69p-43,  -0x1.d06272fd64ff2p-46, 0x1.cfd454cd88222p-49,
    0x1.51a9988dcbb81p-57,  -0x1.bcf322c79cf49p-58, -0x1.0ff191513e1bp-8,   0x1.1dd345f697628p-12,
    -0x1.58cb23a99f769p-16, 0x1.c16b187045aa5p-20,  -0x1.33d8cbd49a927p-23, 0x1.b4a11d145ec7ap-27,
    -0x1.3da39516bf40ep-30, 0x1.d73ccd911432dp-34,  -0x1.62f1d74837318p-37, 0x1.0ea75a2a641ep-40,
    -0x1.a0a99047ae573p-44, 0x1.4398853388cafp-47,  -0x1.07574815fdc89p-50, 0x1.9e7ff7014ab05p-54,
    0x1.38a17962f5331p-56,  0x1.acf54782fcb17p-58,  -0x1.7c388d2f4f5f7p-9,  0x1.4abb2b234285fp-13,
    -0x1.497457be0f36fp-17, 0x1.622c99980435ep-21,  -0x1.8fe76e0a7c507p-25, 0x1.d34b223c2e586p-29,
    -0x1.180456412debdp-32, 0x1.562b35e4844b5p-36,  -0x1.a893c09f810cfp-40, 0x1.0ab30ee915edfp-43,
    -0x1.5264014f1c215p-47, 0x1.b123d6f54ef73p-51,  -0x1.1ece782a8851bp-54, 0x1.742174026ba07p-58,
    0x1.879d4d00b19ep-53,   0x1.b3e050a53115ep-71,  -0x1.1961706eb1026p-9,  0x1.a1e00f0ddbffcp-14,
    -0x1.62ba16df8c429p-18, 0x1.44a36a79ff834p-22,  -0x1.37da441fb53f6p-26, 0x1.35e6bcb34c3f2p-30,
    -0x1.3bc7a213fc19cp-34, 0x1.4808b80bcac6ep-38,  -0x1.5a0265b0c50fcp-42, 0x1.718468bb38298p-46,
    -0x1.8e9e6873d5dffp-50, 0x1.b1c6903c23cb1p-54,  -0x1.e4c3ab19736adp-58, 0x1.0b65fde0627f9p-61,
    -0x1.981212a0ae56ap-56, 0x1.b2c7a12d36c8dp-59,  -0x1.81b66e626e82ap-10, 0x1.d62cce0adfb5ep-15,
    -0x1.46f1b412e9b93p-19, 0x1.e999ff6c22709p-24,  -0x1.807c6ee866594p-28, 0x1.382f6bf305752p-32,
    -0x1.03d270d19ba4ap-36, 0x1.b8cc8a86eb52fp-41,  -0x1.7b9ebeaf582bcp-45, 0x1.4af97410d712dp-49,
    -0x1.23336995412eap-53, 0x1.02afa610788e3p-57,  -0x1.e7e2aac010c78p-62, 0x1.b7950a9e89902p-66,
    -0x1.8ac6ff27fa0cdp-53, -0x1.748bd8385b6p-59,   -0x1.ffe88cfba49d5p-11, 0x1.f83c2085b899p-16,
    -0x1.1ac59ac8f24d6p-20, 0x1.5514dd3a72be9p-25,  -0x1.af23a0c53a4e2p-30, 0x1.19921f946bc42p-34,
    -0x1.78d2df4bf609cp-39, 0x1.00eba5ee2c2ep-43,   -0x1.639a57715ec3ep-48, 0x1.f2338aa85b649p-53,
    -0x1.605f17834bdcdp-57, 0x1.f6ee11fddef8p-62,   -0x1.75d6d51dc2449p-66, 0x1.0e844779c159fp-70,
    -0x1.1e213276e8b53p-53, 0x1.31d5d3909dc0ap-59,  -0x1.6d15a2a5df198p-11, 0x1.2df19bb61c9c1p-16,
    -0x1.1befbc2991bbdp-21, 0x1.1ee15371e71fp-26,   -0x1.2f8e345659ab8p-31, 0x1.4bc0bd6814513p-36,
    -0x1.735b76d1ce103p-41, 0x1.a77197032fb69p-46,  -0x1.e9fdacc155c96p-51, 0x1.1eeb09c344254p-55,
    -0x1.534eb32bb3168p-60, 0x1.94bd050d67272p-65,  -0x1.f1b876e956f85p-70, 0x1.2cef80451e55dp-74,
    -0x1.541aa4403444p-55,  0x1.b622697b9b2adp-59,  -0x1.11cdd7222e641p-11, 0x1.8682cbc477679p-17,
    -0x1.3c48030926f3cp-22, 0x1.130806987eefep-27,  -0x1.f4ad345958f8cp-33, 0x1.d6852b81f628p-38,
    -0x1.c4c4b00f6bb5ep-43, 0x1.bbb717ea381c5p-48,  -0x1.b935cdc8e8555p-53, 0x1.bbf3614404a56p-58,
    -0x1.c314bbcadd6b1p-63, 0x1.ce3606cb0b36dp-68,  -0x1.e53c3b8a9f042p-73, 0x1.f7f4c494eb1a6p-78,
    0x1.5e4b1810ad60ep-1,   0x1.b9da9461daa3cp-1,   0x1.055b63b9ebebbp0,    0x1.1348a71abb141p-1,
    0x1.4018e9a62525ep0,    0x1.952eea190225ep-2,   0x1.6d3498ca56891p0,    0x1.433082f05864bp-2,
    0x1.a250db297677ap0,    0x1.f40c16a05edcbp-3,   0x1.d92221e5731d7p0,    0x1.8340638d05c03p-3,
    0x1.0270d01615f3dp1,    0x1.3d952c47d5e53p-3,   0x1.14b77bb4fbbf8p1,    0x1.0df5e605c2f86p-3,
    0x1.2b93728689cdp1,     0x1.ba3253a58fb47p-4,   0x1.445e898b9c24cp1,    0x1.656d9a4fdbf7ep-4,
    0x1.58d3ae882b196p1,    0x1.2c9a0d7edc35ap-4,   0x1.6a45e3abddaa5p1,    0x1.03b93f330fb46p-4,
    0x1.80724eaf4009cp1,    0x1.b01d42ed032e1p-5,   0x1.98d5056188839p1,    0x1.6195ae7fb6bacp-5,
    0x1.ad25cfceaf77fp1,    0x1.2b8e16aba9809p-5,   0x1.be9368c94b6dbp1,    0x1.0409cc67c749cp-5,
};

INLINE dword digamma_ratio(real x)
{
    real centre;
    word cell = widening_piece(x, &centre);
    return normalised(piecewise(digamma_pieces, cell, x - centre));
}
#endif

INLINE real digamma_near(real x, real inverse)
{
    dword first = two_sum(x, -splat(digamma_zero[0]));
    dword distance = dw_plus_low(fast_two_sum(first.hi, -splat(digamma_zero[1])),
                                 first.lo - splat(digamma_zero[2]));
    return rounded_quotient(dw_mul(distance, digamma_ratio(x)), widen(x), inverse);
}

INLINE real digamma_far(real x, real inverse)
{
    real v = inverse * inverse;
    real series = fma(v, polynomial(v, digamma_stirling_poly), -splat(one_twelfth[0]));
    return rounded(dw_plus_low(log_core(bits(x)), inverse * fma(inverse, series, K(-0.5))));
}

INLINE real real_digamma(real x, mask *rare)
{
    *rare = outside(x, -GAMMA_RANGE, EMAX + 1);
    x = choose(*rare, K(1.0), x);
    mask far = gt(x, DIGAMMA_FAR);
    real inverse = K(1.0) / min(x, POW2(GAMMA_RANGE));
    real y = digamma_near(min(x, DIGAMMA_FAR), inverse);
    if (any(far))
        y = choose(far, digamma_far(max(x, DIGAMMA_FAR), min(inverse, K(1.0))), y);
    return y;
}

INLINE real real_digamma_everyday(real x, mask *known)
{
    *known = either(is_not_positive_finite(abs(x)), is_negative_whole(x));
    return choose(is_zero(x), flip_sign(-INF, x), choose(gt(x, K(0.0)), INF, QUIET_NAN));
}

RARE real real_digamma_rare(real x)
{
    mask known, tiny = lt(abs(x), POW2(-GAMMA_RANGE));
    real limit = real_digamma_everyday(x, &known);
    mask left = both(lt(x, K(0.0)), invert(either(known, tiny)));
    real y = choose(left, digamma_left(choose(left, -x, K(0.25))), K(-1.0) / x);
    return choose(known, limit, y);
}
