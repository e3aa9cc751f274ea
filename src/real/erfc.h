/* erfc |x| = e^(-x^2) R(|x|), and erfc(-x) = 2 - erfc x. R is smooth, so it has a polynomial in
   each of 8 cells, or 16 in f64, that widen with |x|. In f32 that gives log R, which joins the
   exponent. In f64 the cells are too wide for that to be accurate, so it gives R as a double word.

   Error in f32: an absolute error in the exponent is a relative one in the result. Over the table's
   cells the sum is largest near x = 4.63. The slope's roundings add 0.2 u there, and taking away
   x^2 leaves a number above 1/4, whose rounding is 0.25 u. The two roundings of r add 0.032 u, the
   fit 0.022 u, and exp_core 0.07 u. With the final half, that is 1.08 ulp, which is more than the
   promise. So the f32 budget rests on the exhaustive run alone, in which those errors never all
   meet.

   In f64: R's first two terms are exact as a double word. The rest is largest at x = 1/4, where it
   is 1/14 of R and its five roundings come to 0.26 u. With the fit, R is good to 0.27 u, and to
   0.17 u from x = 0.3 on. x^2 is exact, and adding its low word to r costs 0.016 u. exp_core has
   0.07 u. times_exp has two roundings of a term under 0.023 of the result, and drops the excess
   times R's low word, which is as large: 0.069 u. That is 0.425 ulp and the final half. 2 - erfc x
   and a subnormal result are rounded again, to an ulp at least twice as large: 0.925 / 2 + 0.5.

   Budget: 0.91 ulp in f32, 0.97 ulp in f64. */
#pragma once

#include "arith/piecewise.h"
#include "real/early_exit.h"
#include "real/exp_core.h"

/* x^2 exactly, in two words that a tiny x leaves normal. */
INLINE dword floored_two_square(real x)
{
    real square = fma(x, x, POW2(-4 * DIGITS));
    return make_dword(square, fma(x, x, -square));
}

/* erfc x = 2^(k/16) e^r factor. */
typedef struct {
    word k;
    real r;
    dword factor;
} erfc_parts;

#if F32
/* The values of log R and the high word of log(2)/16 lie on a grid, so that they add exactly. */
// sollya f32: chords(erfc_chord, 8)
TABLE erfc_chords[] = {
    /* absolute error 2^-29.5 */
    0x1.b6557ap-1f,  -0x1.8233p-1f,    -0x1.5fa6d4p-1f, 0x1.68bb6cp-3f,   -0x1.873a94p-5f,
    0x1.79b83p-7f,   -0x1.1f14p-9f,    0x1.8a92p-13f,   0x1.81b854p-13f,  -0x1.746144p-16f,
    0x1.8a74fcp0f,   -0x1.27b48p0f,    -0x1.0014acp-1f, 0x1.ab06a8p-4f,   -0x1.975586p-6f,
    0x1.79312ap-8f,  -0x1.436f2cp-10f, 0x1.b222c4p-13f, 0x1.ead18cp-14f,  0x1.192b7ap-17f,
    0x1.489036p1f,   -0x1.94858p0f,    -0x1.619abep-2f, 0x1.ba3c84p-5f,   -0x1.516a78p-7f,
    0x1.0a0a2ep-9f,  -0x1.998132p-12f, 0x1.2ac89ep-14f, -0x1.aac2ecp-17f, 0x1.cdb81p-20f,
    0x1.f81b28p1f,   -0x1.f91dp0f,     -0x1.eae5cep-3f, 0x1.becd98p-6f,   -0x1.023cccp-8f,
    0x1.405b9ap-11f, -0x1.9271eap-14f, 0x1.fb8f1p-17f,  -0x1.885f82p-19f, 0x1.4fa2b8p-22f,
    0x1.7f742ep2f,   -0x1.30268p1f,    -0x1.4ce66cp-3f, 0x1.a6255cp-7f,   -0x1.5c514p-10f,
    0x1.3bb586p-13f, -0x1.298278p-16f, 0x1.1df68ap-19f, -0x1.28fa7p-22f,  0x1.17bbe8p-25f,
    0x1.1741e6p3f,   -0x1.5f638p1f,    -0x1.cf639ap-4f, 0x1.9e3062p-8f,   -0x1.e79afap-12f,
    0x1.3efdbep-15f, -0x1.b701d4p-19f, 0x1.3864cap-22f, -0x1.ec8b08p-26f, 0x1.45af3cp-29f,
    0x0p0f,          0x1p-60f,         -0x1.20dd76p0f,  0x1.741d4cp-2f,   -0x1.a84256p-4f,
    0x1.546e88p-5f,  -0x1.47b982p-2f,  0x1.393d7ap1f,   -0x1.312278p3f,   0x1.db4bc4p3f,
    0x1.4cfa86p-2f,  -0x1.53c8p-2f,    -0x1.d8166cp-1f, 0x1.19b126p-2f,   -0x1.41fd76p-4f,
    0x1.1d63bcp-6f,  -0x1.3cd962p-9f,  0x1.d3fadcp-10f, 0x1.9c9d72p-7f,   -0x1.df4aa6p-5f,
};

// sollya f32: on_grid(log(2) / 16, erfc_grid)
TABLE erfc_step[] = {
    0x1.62ep-5f,
    0x1.0bfbe8p-19f,
};

/* The exponential of a chord's end less a b. */
INLINE erfc_parts exp_of_chord(chord line, real a, real b)
{
    exp_reduced at = exp_reduce(fma(line.t, line.slope, fma(-a, b, line.value)));
    real minus_k = ROUNDER - from_bits(at.k);
    real r = fma(-a, b, fma(minus_k, splat(erfc_step[0]), line.value));
    erfc_parts parts = {at.k, fma(minus_k, splat(erfc_step[1]), fma(line.t, line.slope, r)),
                        widen(K(1.0))};
    return parts;
}

/* log R(x), for 0 <= x <= 10.1. */
INLINE chord erfc_chord(real x)
{
    return chord_to(x, erfc_chords, 8, widening_cell(x, K(1.46), 8));
}

INLINE erfc_parts erfc_reduce(real x) { return exp_of_chord(erfc_chord(x), x, x); }

/* R(x), for the same x. */
INLINE dword erfc_scaled(real x)
{
    erfc_parts parts = exp_of_chord(erfc_chord(x), K(0.0), K(0.0));
    return exp_core(parts.k, parts.r);
}

INLINE real erfc_from(erfc_parts parts) { return exp_rounded(parts.k, parts.r); }
#else
// sollya f64: pieces(erfc_piece)
TABLE erfc_pieces[] = {
    /* relative error 2^-59.6 */
    -0x1.28b88e3b9aap-62,
    -0x1.3e159e1a54c1p-56,
    0x1.0000000000002p0,
    -0x1.812746b0379dep-1,
    0x1.ffffffffff632p-2,
    -0x1.341f6bc02d1eap-2,
    0x1.55555555ec225p-3,
    -0x1.6023e8db0c89cp-4,
    0x1.555554c50329fp-5,
    -0x1.390379dcaca71p-6,
    0x1.11115c9a6febep-7,
    -0x1.c74ae30a1cacap-9,
    0x1.6beacc5d60f49p-10,
    -0x1.1820bafe7a03ap-11,
    0x1.ad6c980e1901fp-13,
    -0x1.31afa16a8d1ecp-14,
    -0x1.ab0e63995e1acp-56,
    -0x1.635b79deb9292p-55,
    0x1.6ff861544dbffp-2,
    -0x1.c6ad7a6f37d14p-3,
    0x1.fc9a0570ff621p-4,
    -0x1.0605940f2cc22p-4,
    0x1.f7744f3794d21p-6,
    -0x1.c710173786c52p-7,
    0x1.85b04914e264ap-8,
    -0x1.3de720aa2f59fp-9,
    0x1.f05789797b4bbp-11,
    -0x1.7429332306cf6p-12,
    0x1.0cc65439f0ebep-13,
    -0x1.773866741755p-15,
    0x1.049c520fb64a9p-16,
    -0x1.54ace5affea9bp-18,
    0x1.826a4e7d5e5c8p-58,
    -0x1.6716b5f4b9488p-58,
    0x1.3c27283c32cc4p-3,
    -0x1.44837f8906fdp-4,
    0x1.33cad0ef5e9ap-5,
    -0x1.10fcf1b55922ep-6,
    0x1.c8cb958c91466p-8,
    -0x1.6af2654e1ecf8p-9,
    0x1.135262d63130bp-10,
    -0x1.908223637081ep-12,
    0x1.184fd63e3e90cp-13,
    -0x1.7ab1ce601925dp-15,
    0x1.eef02289c3f1bp-17,
    -0x1.39bfb76ba3459p-18,
    0x1.8a936f5600cbbp-20,
    -0x1.d5f6c0e235fc9p-22,
    0x1.39c367b6bf3cep-56,
    0x1.24b1975506364p-57,
    0x1.37ea271bc54bdp-4,
    -0x1.0dc51d2941e6dp-5,
    0x1.b65944f34f828p-7,
    -0x1.513ed7600d26bp-8,
    0x1.ee705e735393fp-10,
    -0x1.5b0abfe63bbc9p-11,
    0x1.d4509d1ce802dp-13,
    -0x1.30c0ec9ba02bp-14,
    0x1.7f997546a302ap-16,
    -0x1.d415404204859p-18,
    0x1.15694e1856addp-19,
    -0x1.4011adab55f6ap-21,
    0x1.6c6c4d0845839p-23,
    -0x1.8b28cfc3710f3p-25,
    -0x1.bb5fe38f6fdp-58,
    -0x1.b1d52a1417dp-64,
    0x1.0615670e25a8ep-5,
    -0x1.6883f9919a159p-7,
    0x1.da595561f18a1p-9,
    -0x1.2bd251bb3059dp-10,
    0x1.6d7743d9f9994p-12,
    -0x1.aed7ebca5f50cp-14,
    0x1.ec7736a169f15p-16,
    -0x1.117a651625951p-17,
    0x1.27b0e59a24c41p-19,
    -0x1.37baa8a30e238p-21,
    0x1.406c590c4c474p-23,
    -0x1.42a1d4353cecbp-25,
    0x1.50faed5845182p-27,
    -0x1.432ac6c844564p-29,
    -0x1.6c71e19610cap-61,
    0x1.b7047259b4d18p-60,
    0x1.a7eddc9ee6427p-7,
    -0x1.c24b49c47a2c2p-9,
    0x1.d085857a1763ep-11,
    -0x1.d25ebba1c4abp-13,
    0x1.c882f024adee3p-15,
    -0x1.b45d025fe6038p-17,
    0x1.97dd77a75cd84p-19,
    -0x1.753caad131176p-21,
    0x1.4ec137000e26dp-23,
    -0x1.268c9c2dff767p-25,
    0x1.fc961f90a335cp-28,
    -0x1.afe0edba7538fp-30,
    0x1.7808e28150ca1p-32,
    -0x1.33ca835057002p-34,
    -0x1.dc9146dcee93cp-57,
    -0x1.14b8bd93c9998p-62,
    0x1.9ef71691a552p-8,
    -0x1.6373226edf541p-10,
    0x1.2a660fdec03dfp-12,
    -0x1.eb88e0e8f3c2fp-15,
    0x1.8d8e59756f1c1p-17,
    -0x1.3c07763867264p-19,
    0x1.ee335e73c29e8p-22,
    -0x1.7c568d24adb25p-24,
    0x1.204b1b3ba946ep-26,
    -0x1.aeb450a8fe2c1p-29,
    0x1.3d1c3ac4a981ap-31,
    -0x1.ccdf875630151p-34,
    0x1.54b0c5da1754bp-36,
    -0x1.e1072d9878551p-39,
    0x1.97ceb6009d114p-59,
    -0x1.d17291e5eedep-63,
    0x1.cdeae21161624p-9,
    -0x1.49d492a39eb5fp-11,
    0x1.d03e19aa11348p-14,
    -0x1.4230e3ccf867bp-16,
    0x1.b93f4735d8a65p-19,
    -0x1.2a4352ead415fp-21,
    0x1.8e3752f4265bdp-24,
    -0x1.06a3ad6349784p-26,
    0x1.5669b10681724p-29,
    -0x1.b961f23715a98p-32,
    0x1.194c5b1dc6e88p-34,
    -0x1.62c585563aca8p-37,
    0x1.c590f497aa124p-40,
    -0x1.19e0a460cdce6p-42,
    -0x1.f5b48c5ed54d4p-58,
    -0x1.e0abea5373038p-61,
    0x1.c39a4935fa77fp-10,
    -0x1.00e4e3d2d850cp-12,
    0x1.21808c22d3734p-15,
    -0x1.433e288b7ccf2p-18,
    0x1.65acd3c9de6eep-21,
    -0x1.884f46ced529bp-24,
    0x1.aa9ef9d55e9e7p-27,
    -0x1.cc0fe1b274c6ap-30,
    0x1.ec17d43760392p-33,
    -0x1.0512157dc87c1p-35,
    0x1.1252337bf0655p-38,
    -0x1.1ea2715b7d2bp-41,
    0x1.3e1e76d3bcd05p-44,
    -0x1.46c975aa798e9p-47,
    0x1.a94910bb432ecp-59,
    0x1.f50e2faf1bf96p-62,
    0x1.a909f1969e99ep-11,
    -0x1.7b022618f5cabp-14,
    0x1.4ff2fd6a382ecp-17,
    -0x1.2809b147320c4p-20,
    0x1.035da05d6bd7bp-23,
    -0x1.c3e5fbad868fp-27,
    0x1.877b5620ac9b4p-30,
    -0x1.51483a4481606p-33,
    0x1.2104ee99a0377p-36,
    -0x1.ecafb98e5824bp-40,
    0x1.a162319c3a705p-43,
    -0x1.600f5795a509cp-46,
    0x1.351518b8f1687p-49,
    -0x1.021e11ae16cb1p-52,
    -0x1.1943e4ed697c4p-59,
    0x1.5d7b7dadac658p-64,
    0x1.d03c050c12cbp-12,
    -0x1.53b80a02ad7acp-15,
    0x1.ef2de61e6b4eep-19,
    -0x1.6770ae0c3ecf7p-22,
    0x1.03dfafd4dd812p-25,
    -0x1.764cd33caec6cp-29,
    0x1.0c823c97cc4b4p-32,
    -0x1.7fc1e798541b7p-36,
    0x1.11326f86db072p-39,
    -0x1.838467638795fp-43,
    0x1.11a36077b351ap-46,
    -0x1.8121ce1d43fc9p-50,
    0x1.192572c4583c3p-53,
    -0x1.8e0064b49bc14p-57,
    -0x1.ee66d88ecb66ap-59,
    -0x1.7b33f66901bcp-63,
    0x1.1846ff5dc5bbcp-12,
    -0x1.5b82416819eaep-16,
    0x1.ad999f688a9ffp-20,
    -0x1.08c479c258e6dp-23,
    0x1.456a39cbfdd9ep-27,
    -0x1.8ecec5713901cp-31,
    0x1.e75d1f78956ap-35,
    -0x1.28f3cf032b323p-38,
    0x1.68d9b24522096p-42,
    -0x1.b547dc92c2042p-46,
    0x1.08b8f901107d9p-49,
    -0x1.3fc2004500ed3p-53,
    0x1.61b69f586fd9ap-57,
    -0x1.761dfb491b2cbp-61,
    0x1.d7e58f6867d1cp-60,
    0x1.d0119c87ab01p-66,
    0x1.2b3b5f737306ap-13,
    -0x1.2d92fd52a4224p-17,
    0x1.2f570b0cb8e6bp-21,
    -0x1.3085c73ea41dap-25,
    0x1.311e4e5d8e8b1p-29,
    -0x1.31209abddc5b8p-33,
    0x1.308d7f9d80d0bp-37,
    -0x1.2f66b12717bf5p-41,
    0x1.2db045be35fep-45,
    -0x1.2b6a44ec1979fp-49,
    0x1.282159b875b92p-53,
    -0x1.24cfb9bd60ddfp-57,
    0x1.339b58c8feea4p-61,
    -0x1.2ee32b44b8f94p-65,
    0x1.62d1e7d9bd538p-60,
    0x1.e23fc3b4b986cp-65,
    0x1.30d5596b63733p-14,
    -0x1.eb675154400e3p-19,
    0x1.8b953963ea68fp-23,
    -0x1.3e0c31f77a8a8p-27,
    0x1.fec7cef50d90fp-32,
    -0x1.99a4b4c871aa6p-36,
    0x1.481ff300db01ep-40,
    -0x1.0680fb0794a8bp-44,
    0x1.a37f5fb1f6591p-49,
    -0x1.4ec76f6a3fcbbp-53,
    0x1.0ab1c69c4c693p-57,
    -0x1.a8ab9f4658127p-62,
    0x1.5e8dde8b037b2p-66,
    -0x1.15bdf92c81711p-70,
    0x1.e7034609f964ap-60,
    -0x1.0b997053d80a4p-64,
    0x1.5f6ae4a38d695p-15,
    -0x1.d7d2c449a71f5p-20,
    0x1.3c76f4e36006fp-24,
    -0x1.a82706839f45bp-29,
    0x1.1bfeb3caae84dp-33,
    -0x1.7bf8ef6429a13p-38,
    0x1.fbf21dea4ee68p-43,
    -0x1.5337851005fp-47,
    0x1.c4aeef9824ee4p-52,
    -0x1.2dca97ac5992cp-56,
    0x1.91e1fa667a1eep-61,
    -0x1.0b7aa2ef126bep-65,
    0x1.6f16e66fc21f8p-70,
    -0x1.e703d51c6426bp-75,
    0x1.104aae68c8a16p-60,
    -0x1.768aabd45592cp-66,
    0x1.b93be918a4e96p-16,
    -0x1.fb7f209077dbfp-21,
    0x1.23aadb5cf89a5p-25,
    -0x1.4f09af6084875p-30,
    0x1.809c5f07d2142p-35,
    -0x1.b93c88f82f729p-40,
    0x1.f9e03fde3b98ep-45,
    -0x1.21ceca1dd977bp-49,
    0x1.4bd783b60cc76p-54,
    -0x1.7bba6be941754p-59,
    0x1.b20a4597c25c8p-64,
    -0x1.f0615081d206cp-69,
    0x1.2612b7357c8a5p-73,
    -0x1.45281ae159f3fp-78,
    0x1p0,
    -0x1.20dd750429b6dp0,
    0x1.3b3bc3c98b0f3p-1,
    -0x1.067f263ec85e7p-1,
    0x1.b5d8780f956b2p-2,
    -0x1.17c4e3f17c05p-2,
    0x1.494daffa2ad68p-2,
    -0x1.4f1988444caf7p-3,
    0x1.d94446d627932p-3,
    -0x1.6a70d2bb37411p-4,
    0x1.54a7a08d4bb45p-3,
    -0x1.82a8522b868a1p-5,
    0x1.08e62ce8c89adp-3,
    -0x1.da3953352497p-6,
    0x1.b096face146fep-4,
    -0x1.3e981b3b1359p-6,
    0x1.52b80d463c47p-4,
    -0x1.8914e8736d77dp-7,
    0x1.0669c59166c17p-4,
    -0x1.d9c4ed21533bp-8,
    0x1.ac1a2600f9687p-5,
    -0x1.3be37b8224a8dp-8,
    0x1.69647c7510299p-5,
    -0x1.c2c3adc1ab71p-9,
    0x1.24dcbe974e1ebp-5,
    -0x1.2852ce71a1307p-9,
    0x1.d36fd78ee69a7p-6,
    -0x1.79b7e7dd8df24p-10,
    0x1.84dd1377e3a8ap-6,
    -0x1.058244bafe92dp-10,
    0x1.4ce3c9c849884p-6,
    -0x1.7f6043cf952f5p-11,
};

/* R(x), for 0 <= x < 29. */
INLINE dword erfc_scaled(real x)
{
    real centre;
    word cell = widening_piece(x, &centre);
    return piecewise(erfc_pieces, cell, x - centre);
}

INLINE erfc_parts erfc_reduce(real x)
{
    dword square = floored_two_square(x);
    exp_reduced at = exp_reduce(-square.hi);
    erfc_parts parts = {at.k, at.r - square.lo, normalised(erfc_scaled(x))};
    return parts;
}

INLINE real erfc_from(erfc_parts parts) { return times_exp(parts.k, parts.r, parts.factor); }
#endif

/* Up to the first, the low word of the result is normal. From the second on, it rounds to zero. */
#define ERFC_NORMAL K(PICK(8.5, 26.0))
#define ERFC_SATURATED K(PICK(10.1, 28.0))

INLINE real real_erfc(real x, mask *rare)
{
    *rare = beyond(x, ERFC_NORMAL);
    if (exits_early(*rare))
        return x;
    real y = erfc_from(erfc_reduce(abs(x)));
    return choose(lt(x, K(0.0)), K(2.0) - y, y);
}

INLINE real real_erfc_everyday(real x, mask *known)
{
    *known = beyond(x, ERFC_SATURATED);
    return canonical(max(K(0.0), min(K(2.0), -x)));
}

RARE real real_erfc_rare(real x)
{
    erfc_parts parts = erfc_reduce(min(abs(x), ERFC_SATURATED));
    real octave = exp_octave(parts.k);
    parts.k = parts.k & 15;
    real y = scale(erfc_from(parts), octave);
    return choose(is_nan(x), QUIET_NAN, choose(has_sign(x), K(2.0), y));
}
