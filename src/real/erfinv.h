/* The inverse error function, as x G(w) with w = -log(1 - x^2), which is the change of variable in
   Giles, "Approximating the erfinv function" (2011). G is smooth and grows like sqrt w, so it has a
   polynomial in each of 8 cells, or 16 in f64, that widen with w.

   Error: 1 - x^2 is good to a few u^2 as a double word, and w has dw_log's 0.1 u at most. That
   counts w G' / G times, which is under 0.01 where the logarithm is worst and never above 0.6, so
   it adds under 0.01 u.

   In f32, the step from a cell's centre is up to 1/6 of G. Over the table's cells the sum is
   largest at x = 0.9745, where the step is just above 1/4 and an ulp is 2u. The slope's roundings
   add 0.07 ulp there, the step's 0.125, and that of its product with x 0.063. The low word of w,
   taken along the chord, adds 0.01 and the fit 0.02. With w's share that is 0.3 ulp, and the final
   half.

   In f64, the distance t from the centre is rounded, which costs u |t| G' / G <= 0.13 u. What
   follows G's first two terms is under 1/100 of it, and adds 0.05 u. That is 0.19 ulp, and the
   final half.

   A tiny x is lifted to where G is constant, and good to 0.02 u. A subnormal result is rounded
   again: 0.52 / 2 + 0.5.

   Budget: 0.8 ulp in f32, 0.76 ulp in f64. */
#pragma once

#include "arith/piecewise.h"
#include "real/log_core.h"

#if F32
// sollya f32: chords(erfinv_chord, 8)
TABLE erfinv_chords[] = {
    /* absolute error 2^-30.2 */
    0x1.5c0014p0f,    0x1.378576p0f,    0x1.fffa36p-3f,   0x1.d35dacp-10f,  -0x1.1eb4ecp-9f,
    0x1.4ef212p-13f,  0x1.d6097ap-16f,  -0x1.616696p-18f, -0x1.67633ep-21f, 0x1.6b4d22p-23f,
    0x1.390ba8p1f,    0x1.7ced5cp0f,    0x1.fa06a2p-3f,   -0x1.04211ep-8f,  -0x1.54d98ap-10f,
    0x1.cc3adcp-13f,  -0x1.137612p-18f, -0x1.e3d45ap-19f, 0x1.00499ep-20f,  0x1.1831aap-25f,
    0x1.04e1eap2f,    0x1.e04be2p0f,    0x1.d16838p-3f,   -0x1.dc07fcp-8f,  -0x1.6193eep-13f,
    0x1.d9f92ep-14f,  -0x1.001d44p-16f, 0x1.3586cp-21f,   0x1.51d476p-23f,  -0x1.12f1b6p-25f,
    0x1.900038p2f,    0x1.2b0058p1f,    0x1.9256b6p-3f,   -0x1.a6be68p-8f,  0x1.17bcf8p-12f,
    0x1.146b52p-17f,  -0x1.20d274p-18f, 0x1.4cdb5p-21f,   -0x1.7b804ap-26f, 0x1.3fae5ep-30f,
    0x1.30597p3f,     0x1.75656ap1f,    0x1.4d127ep-3f,   -0x1.0ad372p-8f,  0x1.8b89ap-13f,
    -0x1.2ff21cp-17f, 0x1.069df6p-22f,  0x1.c7376ap-26f,  -0x1.c88d66p-28f, 0x1.acb4ccp-31f,
    0x1.bb7a84p3f,    0x1.c7adfep1f,    0x1.156c22p-3f,   -0x1.3b2c9cp-9f,  0x1.5e2a0cp-14f,
    -0x1.dbf2a4p-19f, 0x1.5c8b7ap-23f,  -0x1.e5e264p-28f, 0x1.3814ecp-33f,  -0x1.0fa7dep-41f,
    0x1.ecd736p-24f,  0x1.c5bf8ap-1f,   0x1.db29fcp-3f,   0x1.7a6efap-7f,   -0x1.2fa232p-9f,
    -0x1.db399p-12f,  0x1.856c1ap-9f,   -0x1.cd828p-7f,   0x1.1b0e5ep-5f,   -0x1.15c05ap-5f,
    0x1.1642cp-1f,    0x1.03ede6p0f,    0x1.f082ap-3f,    0x1.f18688p-8f,   -0x1.43fdc2p-9f,
    0x1.de90b8p-20f,  0x1.052f78p-15f,  -0x1.ce5224p-20f, 0x1.f99e64p-14f,  -0x1.1cabd2p-21f,
};

INLINE dword erfinv_ratio(dword w)
{
    w = normalised(w);
    chord line = chord_to(w.hi, erfinv_chords, 8, widening_cell(w.hi, K(0.92), 8));
    return make_dword(line.value, fma(line.t, line.slope, w.lo * line.slope));
}
#else
/* In w / 2, which is under 18.1. The cells overlap by more than its low word. */
// sollya f64: pieces(erfinv_piece)
TABLE erfinv_pieces[] = {
    /* relative error 2^-67.0 */
    -0x1.618f13eb82521p-55, -0x1.3ea2ecbc2997cp-59, 0x1.7a72e72c1ed31p-5,   -0x1.3211025df942p-6,
    -0x1.0c86b85d768b6p-9,  0x1.87014e68f594cp-10,  0x1.0f1e47452f19p-13,   -0x1.0fce2c5f4a969p-13,
    -0x1.405e2abc943dcp-17, 0x1.8798048abba99p-17,  0x1.9ec651ec47a36p-21,  -0x1.2049f10b3bfb3p-20,
    -0x1.1d71a90f42c75p-24, 0x1.b3045eb6db4bap-24,  0x1.31160fd51055fp-28,  -0x1.267240286ab16p-27,
    -0x1.aff2af0ff646dp-55, -0x1.5cfab99ac17cbp-59, 0x1.16931130fadp-6,     -0x1.3779be7c1cf0ap-6,
    0x1.a3f0f04a359c1p-10,  0x1.4075e580569b1p-10,  -0x1.1eee00d66f387p-12, -0x1.2f73f6c3da376p-14,
    0x1.06ac90778cb42p-15,  0x1.9f13353082906p-19,  -0x1.9fa3d80ab0c89p-19, 0x1.23b46d5834c59p-25,
    0x1.293b657a9eb73p-22,  -0x1.0625defc603c5p-25, -0x1.79816af00d176p-26, 0x1.4e09ba9fa2af5p-28,
    0x1.498fea4163d09p-54,  0x1.5b4ee9695f97p-56,   -0x1.01f7f04aa448fp-7,  -0x1.bb9627a1f145p-7,
    0x1.c4dab7c60c721p-9,   0x1.fcca0b2ddcc44p-13,  -0x1.471ec4db0317p-12,  0x1.545098c52702cp-15,
    0x1.289ea334f0fdep-16,  -0x1.bb1acfab495e6p-18, -0x1.19d6d5127b9abp-22, 0x1.432a84c141652p-21,
    -0x1.756c431e3a9f7p-24, -0x1.30b8dea890ce3p-25, 0x1.d0e9ea1643572p-27,  0x1.44badf78dfd7cp-31,
    0x1.975953bcd67fep-54,  0x1.c19cee2a1a071p-56,  -0x1.780def1d3f26bp-6,  -0x1.b6666b152b495p-8,
    0x1.9912c04a3f547p-9,   -0x1.aab13d1c4d51cp-12, -0x1.d539ca05bc194p-14, 0x1.e32b0d53790bbp-15,
    -0x1.96f8238f52a56p-18, -0x1.77b3a3ddbedafp-19, 0x1.3155a6cf73cccp-20,  -0x1.146b2cce17226p-24,
    -0x1.30e9613f38d71p-24, 0x1.7bcf24611d963p-26,  0x1.cb10ad769e2a5p-33,  -0x1.d9e9019bd294ep-30,
    0x1.c0c033fc20defp-55,  -0x1.f26dd7c548646p-56, -0x1.e2d6c1c2aaef8p-6,  -0x1.cfddbc11cc18cp-16,
    0x1.5a3f345afcd33p-10,  -0x1.bfb4995627a05p-12, 0x1.e091a216e68e1p-15,  0x1.0f51ed3f30141p-17,
    -0x1.8d991779d64c7p-18, 0x1.54200a5f4eea6p-20,  -0x1.37713dc9ebf8cp-27, -0x1.4593cf2fa213bp-24,
    0x1.88d655b29efdbp-26,  -0x1.0fe9792c345f4p-29, -0x1.efc14ef67b6e2p-31, 0x1.92b96389e2e0dp-32,
    0x1.8e483d87c928cp-55,  0x1.802ed1a2bf161p-56,  -0x1.9978e0bb17e2dp-6,  0x1.1dc0e8a8a6cbap-9,
    0x1.d3f5dd8dd8d49p-15,  -0x1.c5a13fdb15c11p-14, 0x1.1dd9dc3ca05edp-15,  -0x1.a4d5879db5a9bp-18,
    0x1.e00cd9e16100ap-22,  0x1.3dbefd892bb46p-23,  -0x1.1fe695f062f8ap-24, 0x1.e3c5a908e3734p-27,
    -0x1.62ffd4cbf534bp-30, -0x1.0ffd93f3411c6p-32, 0x1.31c28f79e408dp-33,  -0x1.0a71f5e0c5fbp-35,
    0x1.90582f86970eep-53,  -0x1.1954d2d0738ebp-60, -0x1.34145f2474a9bp-6,  0x1.dbd7cdb093389p-10,
    -0x1.41fa524eb22eap-13, -0x1.b2c18a1639be4p-19, 0x1.a16f8dc5e3293p-18,  -0x1.fef0d55e49cb3p-20,
    0x1.9b1067a5b30afp-22,  -0x1.bbfa64a4c60fbp-25, 0x1.4a3e223b60978p-29,  0x1.23f8e35120528p-30,
    -0x1.b7902137374acp-32, 0x1.6b93921b6f4a3p-34,  -0x1.7816885bc2fc6p-37, 0x1.8f276b65c3cf6p-42,
    -0x1.363c1eb708465p-53, 0x1.56a8a954c47b3p-56,  -0x1.d2ec1612bbc5dp-7,  0x1.4618c240be607p-10,
    -0x1.ffe9cef3cdf3dp-14, 0x1.4c4d64daa94a8p-17,  0x1.acc896803a0bep-27,  -0x1.22715cf0bf49bp-22,
    0x1.5c87cc10c492ap-24,  -0x1.1ad73c7fdd509p-26, 0x1.5d4a40244ce1cp-29,  -0x1.32ca01776cedp-32,
    0x1.806486e7d749cp-37,  0x1.2ab3dc104e83cp-38,  -0x1.a32e474e37357p-40, 0x1.4835d96c569e9p-42,
    -0x1.82dfdf49ef457p-53, -0x1.ffa48814903b3p-56, -0x1.4751a252ccc87p-7,  0x1.7469645ecce0bp-11,
    -0x1.025be36c2bc86p-14, 0x1.7d13941c58006p-18,  -0x1.0812b3448b505p-21, 0x1.ffe3ab97b92dcp-26,
    0x1.7d37e3997d78cp-30,  -0x1.071378594b626p-30, 0x1.ed16fa876bad8p-33,  -0x1.58481b804106fp-35,
    0x1.8aafc3f7dcf71p-38,  -0x1.73ce481b60a0ap-41, 0x1.fc289fdc37a32p-45,  -0x1.df8a96d86b57ep-50,
    -0x1.f7a9e4dedf8cap-53, -0x1.cf7f904239a2p-58,  -0x1.c0e04ebb3e23dp-8,  0x1.90d717cb891a3p-12,
    -0x1.bb07d1d0674ep-16,  0x1.0f9fc3cadd48ep-19,  -0x1.5f35887e89e28p-23, 0x1.cb12e121ed30ap-27,
    -0x1.1d57128217477p-30, 0x1.25717982f2e0ep-34,  -0x1.beaa0bdfa548bp-40, -0x1.298c371e9dd5fp-41,
    0x1.380665db092d5p-43,  -0x1.a66c500f6380ep-46, 0x1.ee3e7ae97c139p-49,  -0x1.d6d90fd17fec5p-52,
    0x1.5550884a4b4e4p-52,  -0x1.26800f572ae28p-57, -0x1.4b92853c555acp-8,  0x1.e6014233c7a08p-13,
    -0x1.b9cb92d7a04c7p-17, 0x1.bf641e36d55e8p-21,  -0x1.e32cdae8a4fecp-25, 0x1.0fbf8f1ed097dp-28,
    -0x1.38b72bf1ebb6ep-32, 0x1.68958c6b1bf1p-36,   -0x1.92d32b342cff7p-40, 0x1.96c42f2678b52p-44,
    -0x1.2cc4e4c115489p-48, -0x1.ba4a1c6714685p-55, 0x1.ef15c7a2e7b2dp-55,  -0x1.5815a1256232dp-57,
    -0x1.9d8a535cbb86cp-53, 0x1.851ceafb7eacap-57,  -0x1.0186756f61c8bp-8,  0x1.3fe7cb4def60ap-13,
    -0x1.ed6f1726c783dp-18, 0x1.a84876a3391eap-22,  -0x1.858eca1f5fe8fp-26, 0x1.75a7f91081449p-30,
    -0x1.719595cbe8033p-34, 0x1.757cb8e079003p-38,  -0x1.7e40420f2251ep-42, 0x1.87a6758cc0fc7p-46,
    -0x1.8a15c80cebd3cp-50, 0x1.776d97382626ep-54,  -0x1.34a63d613941fp-58, 0x1.2e6c5cea1b1c6p-63,
    -0x1.731b754416777p-52, -0x1.9aa7efdf12e0cp-58, -0x1.780b4bb02a8d6p-9,  0x1.7bf9b60272c92p-14,
    -0x1.dd43cc87ae032p-19, 0x1.4e6ca6fadb846p-23,  -0x1.f4b8f813e54bap-28, 0x1.87d508ab850ap-32,
    -0x1.3c7f030fcdca5p-36, 0x1.05ca9b8f7244ap-40,  -0x1.b91e279d8e05ep-45, 0x1.79049f1f28e4bp-49,
    -0x1.457a2cc736e7cp-53, 0x1.1b4b1b7a4df57p-57,  -0x1.02d7a6f07e6bap-61, 0x1.beddf8c3d3405p-66,
    -0x1.8c53e7a101ecap-58, -0x1.b7bf852416918p-57, -0x1.0c1c260e50e6ap-9,  0x1.b1a7c58330e1dp-15,
    -0x1.b4633cd54c544p-20, 0x1.ea4a5cd08a5dcp-25,  -0x1.2667525c3acbep-29, 0x1.71b48b959c0e5p-34,
    -0x1.df5c72c5f3abp-39,  0x1.3e5477bf8de58p-43,  -0x1.aec52d89b00d9p-48, 0x1.27dadd60e1a4ep-52,
    -0x1.9b37149926f0fp-57, 0x1.20d06f24e770cp-61,  -0x1.a6b8e75e4bca5p-66, 0x1.2db3f9e90bf26p-70,
    -0x1.bc90ee8e15ce1p-52, -0x1.cccf1fdb28edap-61, -0x1.96b3874af063dp-10, 0x1.1213c42148dcdp-15,
    -0x1.cbf8a70fc22bbp-21, 0x1.af22f1a1889bbp-26,  -0x1.b019e464d9c9bp-31, 0x1.c4f6800117881p-36,
    -0x1.ea5f171271027p-41, 0x1.0ff00cf9514a9p-45,  -0x1.3358bcd708b7bp-50, 0x1.60a4dc6a6d628p-55,
    -0x1.998e702dd869ep-60, 0x1.e0a8cc37df17ap-65,  -0x1.23088433f813bp-69, 0x1.5b347b1c3eb42p-74,
    0x1.e872acc6dd78p-53,   0x1.66a1ea50c3b7bp-57,  -0x1.41f1027695d88p-10, 0x1.73d5122813fc8p-16,
    -0x1.0b82c79121c9fp-21, 0x1.ae1a5c9f925b6p-27,  -0x1.71cda08506b35p-32, 0x1.4ca142bea857dp-37,
    -0x1.3508afa5f4efep-42, 0x1.262f2cec75f7fp-47,  -0x1.1d6841984c316p-52, 0x1.1920281494209p-57,
    -0x1.18564a08c1811p-62, 0x1.1a7caf0dc598fp-67,  -0x1.23fa17c9c1651p-72, 0x1.2b17d06087cf2p-77,
    0x1.c5bf891b4ef6bp-1,   0x1.db29fb2fee5e4p-2,   0x1.209b9bb73e395p0,    0x1.fb8fccc60652p-2,
    0x1.60912d150286bp0,    0x1.ff8666bb1460ep-2,   0x1.9fa072ed72dbbp0,    0x1.eedbebdce73e6p-2,
    0x1.f89c263100a0fp0,    0x1.c4ae2ddd4a315p-2,   0x1.313c8a6ceb9e3p1,    0x1.8bd646bfff95cp-2,
    0x1.5fcb083938cc5p1,    0x1.5f31a91c39802p-2,   0x1.897f9387157bfp1,    0x1.3da4637f50608p-2,
    0x1.c16b84c5363ebp1,    0x1.1905d11a5599ep-2,   0x1.0197541c605p2,      0x1.ee6667452bf8ap-3,
    0x1.1ee8f2efea577p2,    0x1.be3b735dade7bp-3,   0x1.399c66b858847p2,    0x1.99bc572a2edd5p-3,
    0x1.5dfdb12c5ed23p2,    0x1.7087ba6ab47a2p-3,   0x1.8970da402dc11p2,    0x1.48e64b4c4c95fp-3,
    0x1.b0a5a41acb6a5p2,    0x1.2bbe049e609aep-3,   0x1.d4a5bb858d206p2,    0x1.1524ae56c3c1p-3,
};

INLINE dword erfinv_ratio(dword w)
{
    real centre;
    word cell = widening_piece(K(0.5) * w.hi, &centre);
    return piecewise(erfinv_pieces, cell, fma(K(0.5), w.lo, fma(K(0.5), w.hi, -centre)));
}
#endif

/* For |x| < 1. G is constant below 2^-(p/2 + 4). */
INLINE real erfinv_inside(real x)
{
    real a = max(POW2(-DIGITS / 2 - 4), abs(x));
    dword square = two_product(a, a),
          rest = dw_plus_low(fast_two_sum(K(1.0), -square.hi), -square.lo);
    dword ratio = erfinv_ratio(dw_negate(dw_log(rest)));
    return flip_sign(fma(abs(x), ratio.hi, abs(x) * ratio.lo), x);
}

/* Below this, the product's low term may be subnormal. */
#define ERFINV_TINY (EMIN + DIGITS + 8)

INLINE real real_erfinv(real x, mask *rare)
{
    *rare = outside(abs(x), ERFINV_TINY, 0);
    return erfinv_inside(zero_where(*rare, x));
}

INLINE real real_erfinv_everyday(real x, mask *known)
{
    *known = either(is_zero(x), invert(lt(abs(x), K(1.0))));
    return choose(beyond(x, K(1.0)), QUIET_NAN, with_sign(zero_where(is_zero(x), INF), x));
}

RARE real real_erfinv_rare(real x)
{
    mask known;
    real limit = real_erfinv_everyday(x, &known);
    real lifted = choose(lt(abs(x), POW2(ERFINV_TINY)), x, K(0.0)) * POW2(2 * DIGITS);
    return choose(known, limit, erfinv_inside(lifted) * POW2(-2 * DIGITS));
}
