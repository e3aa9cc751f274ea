/* erfc |x| = e^(-x^2) R(|x|), and erfc(-x) = 2 - erfc x. R is smooth, and has a polynomial in
   t = |x| - centre on each quarter of a binade of |x| + 2. Its first two terms are double words, as
   are t and x^2.

   Error: the rest of R is up to 1/14 of it, and adds 0.15 ulp with the fit; the exponential adds
   0.09, the product of the low words 0.15, and the final rounding its half. 2 - erfc x and a
   subnormal result halve that sum and add a half. */
#pragma once

#include "real/exp_core.h"

#define ERFC_DEGREE PICK(7, 14)

/* Rows of 16: the high words of the first two coefficients, then what is left of each. */
// sollya: erfc_rows(pick(7, 14))
TABLE erfc_rows[] = {
#if F32
    /* relative error 2^-28.5 */
    0x1.8a6adcp-1f,   0x1.038d54p-1f,   0x1.78a692p-2f,   0x1.23cfc2p-2f,   0x1.afbb4p-3f,
    0x1.3e0a9ap-3f,   0x1.f5b2ap-4f,    0x1.9d8a9p-4f,    0x1.46dc6cp-4f,   0x1.fe6cc4p-5f,
    0x1.a273c6p-5f,   0x1.627bccp-5f,   0x1.204ddcp-5f,   0x1.cd9bc8p-6f,   0x1.80d1e8p-6f,
    0x1.49ebdep-6f,   -0x1.7c857cp-1f,  -0x1.78cdd6p-2f,  -0x1.abaacep-3f,  -0x1.0c3d54p-3f,
    -0x1.3086d8p-4f,  -0x1.5285d2p-5f,  -0x1.aa3eb6p-6f,  -0x1.238ca8p-6f,  -0x1.6e4b46p-7f,
    -0x1.c0466ap-8f,  -0x1.2ddd3ep-8f,  -0x1.b1be48p-9f,  -0x1.1f3056p-9f,  -0x1.705e8cp-10f,
    -0x1.001a68p-10f, -0x1.7892d6p-11f, 0x1.941904p-26f,  0x1.cf626cp-26f,  0x1.27d86p-30f,
    0x1.e36ea4p-27f,  -0x1.ac0e3cp-28f, -0x1.8310d8p-29f, 0x1.247fe8p-30f,  -0x1.bb4dc8p-29f,
    -0x1.8adacp-33f,  0x1.3f5fc8p-30f,  -0x1.03f59p-30f,  0x1.3df8ep-32f,   0x1.ae3f3p-30f,
    0x1.35b5bcp-31f,  0x1.1a0234p-31f,  0x1.e1f408p-32f,  0x1.876d9p-28f,   0x1.4a2e64p-27f,
    0x1.ee629p-30f,   0x1.ede578p-29f,  0x1.66ccp-35f,    -0x1.d81e8p-30f,  -0x1.52bcf4p-31f,
    0x1.c95d14p-31f,  0x1.bd6284p-32f,  0x1.8e1888p-34f,  0x1.4f865cp-33f,  0x1.5c57c8p-35f,
    0x1.f3161p-35f,   -0x1.7763p-40f,   -0x1.e31d2p-35f,  -0x1.50e48p-41f,  0x1.2b499ep-1f,
    0x1.d900a8p-3f,   0x1.b56f4ep-4f,   0x1.c8d0d2p-5f,   0x1.9895dp-6f,    0x1.5d582p-7f,
    0x1.62c132p-8f,   0x1.95252ep-9f,   0x1.96a408p-10f,  0x1.87637ep-11f,  0x1.b1c896p-12f,
    0x1.0898f8p-12f,  0x1.1d8766p-13f,  0x1.259998p-14f,  0x1.549648p-15f,  0x1.ad8cdp-16f,
    -0x1.97995cp-2f,  -0x1.09e77ap-3f,  -0x1.9b635ap-5f,  -0x1.6cb53p-6f,   -0x1.063216p-7f,
    -0x1.5e5d86p-9f,  -0x1.218edcp-10f, -0x1.15977p-11f,  -0x1.bf5098p-13f, -0x1.53c13ap-14f,
    -0x1.3672f4p-15f, -0x1.41e752p-16f, -0x1.1b5624p-17f, -0x1.d36fecp-19f, -0x1.c48d2cp-20f,
    -0x1.e9ab4cp-21f, 0x1.f084aap-3f,   0x1.118648p-4f,   0x1.689868p-6f,   0x1.136058p-7f,
    0x1.4330c8p-9f,   0x1.561efap-11f,  0x1.cffa84p-13f,  0x1.77498ap-14f,  0x1.e77bf4p-16f,
    0x1.25371ap-17f,  0x1.ba98cap-19f,  0x1.867edp-20f,   0x1.188aeep-21f,  0x1.739928p-23f,
    0x1.2c61d4p-24f,  0x1.16eb44p-25f,  -0x1.1466ep-3f,   -0x1.05493ap-5f,  -0x1.29927ep-7f,
    -0x1.8bf3e2p-9f,  -0x1.807a48p-11f, -0x1.45fcf8p-13f, -0x1.6d4c22p-15f, -0x1.f4dbf8p-17f,
    -0x1.07722ep-18f, -0x1.f75e9ep-21f, -0x1.3a4e46p-22f, -0x1.d8635ep-24f, -0x1.15565ep-25f,
    -0x1.27155cp-27f, -0x1.8e719ep-29f, -0x1.3d8f02p-30f, 0x1.250004p-4f,   0x1.de55bp-7f,
    0x1.d99766p-9f,   0x1.13ef1ap-10f,  0x1.cbb0ep-13f,   0x1.374198p-15f,  0x1.1ffa86p-17f,
    0x1.4e8a04p-19f,  0x1.24994ap-21f,  0x1.b7971p-24f,   0x1.c3cdeep-26f,  0x1.202b1ap-27f,
    0x1.1a3d92p-29f,  0x1.dd7254p-32f,  0x1.0c01e2p-33f,  0x1.6c8066p-35f,  -0x1.17f694p-5f,
    -0x1.92c504p-8f,  -0x1.601412p-10f, -0x1.6bf54ep-12f, -0x1.fe5be4p-15f, -0x1.1ac232p-17f,
    -0x1.b646d2p-20f, -0x1.b3d21p-22f,  -0x1.36a6d4p-24f, -0x1.75207p-27f,  -0x1.3e9908p-29f,
    -0x1.5ad16ap-31f, -0x1.15e9aap-33f, -0x1.7a48acp-36f, -0x1.6325bap-38f, -0x1.9dde5ap-40f,
#else
    /* relative error 2^-56.7 */
    0x1.8a6adcda2ea92p-1,   0x1.038d54ea3d834p-1,   0x1.78a692138767ap-2,   0x1.23cfc2f1dc7ep-2,
    0x1.afbb3f3b7343bp-3,   0x1.3e0a99a0ee914p-3,   0x1.f5b2a049cf4c6p-4,   0x1.9d8a8f2284f2cp-4,
    0x1.46dc6bf900f68p-4,   0x1.fe6cc4a0f9538p-5,   0x1.a273c57e476cep-5,   0x1.627bcc27cb4aep-5,
    0x1.204ddcd967373p-5,   0x1.cd9bc89b73548p-6,   0x1.80d1e88d3c62p-6,    0x1.49ebde7878139p-6,
    -0x1.7c857b9b3c192p-1,  -0x1.78cdd551ee51ap-2,  -0x1.abaacdbfa8b07p-3,  -0x1.0c3d538446447p-3,
    -0x1.3086d7f01ac89p-4,  -0x1.5285d2eb1ef74p-5,  -0x1.aa3eb6a946f7ep-6,  -0x1.238ca71b93fc3p-6,
    -0x1.6e4b45246f922p-7,  -0x1.c046699d77d52p-8,  -0x1.2ddd3d589bfbp-8,   -0x1.b1be47a913fc3p-9,
    -0x1.1f305584ff3eep-9,  -0x1.705e8c068805p-10,  -0x1.001a68f1b5449p-10, -0x1.7892d6052da5dp-11,
    -0x1.ac20861c0f1c8p-57, -0x1.ec08a643e67bp-55,  0x1.3cd5f3fcc1p-63,     0x1.3b0a1f74e3f78p-57,
    -0x1.971e629aa85p-58,   -0x1.8fd7e22ef1a1p-60,  -0x1.fc551b6b2bb3ap-58, -0x1.5b0e8cf03005ap-58,
    -0x1.9b6d1d11e20ep-59,  0x1.c9774cf5cb89cp-59,  -0x1.6d0075006828cp-59, -0x1.d52e71f18bb4p-60,
    0x1.b3eb10eb7fa6p-61,   -0x1.c5207f04b58p-65,   -0x1.9634f4d2ee9p-67,   -0x1.d9710615cab2p-62,
    0x1.f92f41fc30c0cp-56,  0x1.8bac11056b65cp-57,  0x1.c4eeccbd3be32p-57,  -0x1.e94c0a58731d6p-57,
    0x1.3d2155defbf7cp-59,  0x1.585c28b2db39cp-60,  -0x1.452846468d67ep-60, -0x1.550cc06e8f2f6p-60,
    -0x1.0b304ab3fd5ecp-61, 0x1.eb7e5146feb9cp-62,  -0x1.b2c7b8e02d0f2p-62, 0x1.61f926cf3f6bp-63,
    0x1.04c04dbef82ep-63,   0x1.43fbd5820ced4p-64,  -0x1.110bce872fep-66,   0x1.d99b92c99a5dcp-65,
    0x1.2b497df35fa2bp-1,   0x1.d90093ae10927p-3,   0x1.b56f45eef7e58p-4,   0x1.c8d0cef0f810dp-5,
    0x1.98958a7a8e49ap-6,   0x1.5d581133378edp-7,   0x1.62c12cb5f7577p-8,   0x1.95252b932efe3p-9,
    0x1.96a3de47d5b16p-10,  0x1.876373f4a0f3ap-11,  0x1.b1c8923879d89p-12,  0x1.0898f73586fcfp-12,
    0x1.1d875467f863bp-13,  0x1.259993494e472p-14,  0x1.54964558f64cep-15,  0x1.ad8ccfc089fa9p-16,
    -0x1.97997ad330164p-2,  -0x1.09e77d40e01cfp-3,  -0x1.9b635ac624aabp-5,  -0x1.6cb52fe489455p-6,
    -0x1.0632076808ca3p-7,  -0x1.5e5d7e9898f22p-9,  -0x1.218ed930b236fp-10, -0x1.15976ddda3c96p-11,
    -0x1.bf5070ee1773ep-13, -0x1.53c131b5cb12bp-14, -0x1.3672f09812095p-15, -0x1.41e750b2e063p-16,
    -0x1.1b561359e6efdp-17, -0x1.d36fe3dd8fff1p-19, -0x1.c48d27f6c7ceep-20, -0x1.e9ab4c8d1c29ap-21,
    0x1.f0ac9d31f3c68p-3,   0x1.1192f5bd68851p-4,   0x1.68a25a6641e0cp-6,   0x1.13648a11ffe21p-7,
    0x1.435c04e2085b5p-9,   0x1.5632136d8cc77p-11,  0x1.d00785f2ed3c6p-13,  0x1.774f4826dc5c6p-14,
    0x1.e7af6eeff5791p-16,  0x1.254381038c94dp-17,  0x1.baa1d9d842232p-19,  0x1.8682d21855e69p-20,
    0x1.18a0870878cbap-21,  0x1.73a4ded43e191p-23,  0x1.2c675fe0702d9p-24,  0x1.16ecc51155ab2p-25,
    -0x1.146985bdc788ep-3,  -0x1.054d68296d155p-5,  -0x1.299636d6cc873p-7,  -0x1.8bf716a8ee176p-9,
    -0x1.809ce8ae40e45p-11, -0x1.460abd6b8c151p-13, -0x1.6d54b133ec98dp-15, -0x1.f4e46d17a574dp-17,
    -0x1.078bfe372212ap-18, -0x1.f773505cb2a56p-21, -0x1.3a555d7a912e2p-22, -0x1.d868cc70fef65p-24,
    -0x1.156b53c70983p-25,  -0x1.271eee8131c4cp-27, -0x1.8e79b8191006cp-29, -0x1.3d8fbf04cb82p-30,
    0x1.1d0c27d6b0d0bp-4,   0x1.d43a7c7a48b4ap-7,   0x1.d1b695aaebe22p-9,   0x1.106bd5c05126ep-10,
    0x1.ba8a67d0139bfp-13,  0x1.2f839e546aeap-15,   0x1.1ad6a32e0bc47p-17,  0x1.4a17e19c698acp-19,
    0x1.1a6f6b7bcd6dep-21,  0x1.adc5f7f296a0ep-24,  0x1.bcbee2a203192p-26,  0x1.1cf1ff6cdc46dp-27,
    0x1.11bbc0f017c98p-29,  0x1.d42321f81fd9p-32,   0x1.080e891d7a457p-33,  0x1.69529187d783bp-35,
    -0x1.132db77591eb3p-5,  -0x1.8c97dd23e765bp-8,  -0x1.5b8bc93bcbcefp-10, -0x1.68388842d7bb2p-12,
    -0x1.edd4201d2ceccp-15, -0x1.146bc38cc44cdp-17, -0x1.aef8ea15b77f9p-20, -0x1.add7ac8b99571p-22,
    -0x1.2c2db72d5149ep-24, -0x1.6ce66285315b3p-27, -0x1.3972860b178cep-29, -0x1.56cb0dcbcad2bp-31,
    -0x1.0d97a97ba093cp-33, -0x1.72d7953d51e95p-36, -0x1.5daa87a2d2e9cp-38, -0x1.9adb10a7abf1cp-40,
    0x1.f54ce219405c4p-7,   0x1.3f8189872bc8ap-9,   0x1.f0fe6f71b3cdfp-12,  0x1.cb4c685759d1ap-14,
    0x1.0bcba260030dap-16,  0x1.ed2a95eb3c6c6p-20,  0x1.4354fae654508p-22,  0x1.149cd6f2b970cp-24,
    0x1.3c768b2cc2755p-27,  0x1.342c86fc327b5p-30,  0x1.b82d450ec7c9dp-33,  0x1.9b410a7967a56p-35,
    0x1.090573b150c9dp-37,  0x1.2569bb8e4d05ap-40,  0x1.cea3509be363ep-43,  0x1.d2e2eb26436d8p-45,
    -0x1.b181f2f824994p-8,  -0x1.ec0d291ccf476p-11, -0x1.55c09158effbp-13,  -0x1.1b291c567148fp-15,
    -0x1.1ad21daf73cb7p-18, -0x1.af5df99081811p-22, -0x1.de0994844ec96p-25, -0x1.6000332e666d6p-27,
    -0x1.4b01873d43b3ep-30, -0x1.02e8129d35423p-33, -0x1.33ef1a982ccacp-36, -0x1.ec0bb8cd1cdadp-39,
    -0x1.040cf545aa77p-41,  -0x1.cfbe50e143494p-45, -0x1.31cbcde3da20fp-47, -0x1.091d023500a2ap-49,
    0x1.65b080f7fe9c4p-9,   0x1.6b98317977637p-12,  0x1.c5706cd9e660dp-15,  0x1.527411a1fc296p-17,
    0x1.235097a48ed9p-20,   0x1.724ff3752bdb7p-24,  0x1.5c64ec7ed0b0ep-27,  0x1.bb0a8743a70f2p-30,
    0x1.5789cdb266e84p-33,  0x1.b0c95733b5c4fp-37,  0x1.ad45469711611p-40,  0x1.2590242f222a2p-42,
    0x1.fd66ce8cf0c74p-46,  0x1.6e08c59b148f1p-49,  0x1.93e9ea19cfefep-52,  0x1.2ce59a5785752p-54,
    -0x1.1aa736bee15f6p-10, -0x1.02a04e67eaf1cp-13, -0x1.22ef1057aaeb1p-16, -0x1.88eecb3f02e28p-19,
    -0x1.24bbfa1ba9e12p-22, -0x1.3814ac7d65e2cp-26, -0x1.f4beaf6689f9cp-30, -0x1.13cc50be07c87p-32,
    -0x1.615063d355becp-36, -0x1.67a6d9ad99242p-40, -0x1.2a09143fcb3e5p-43, -0x1.5d48a24a708b6p-46,
    -0x1.f15cc1469fc5ap-50, -0x1.20691fb4d47fcp-53, -0x1.0a7514263b3c6p-56, -0x1.553c53f2e5131p-59,
    0x1.adbe52642ff9dp-12,  0x1.6366fb44f477bp-15,  0x1.69ff22d6a33cap-18,  0x1.bbf58ef5f4c6dp-21,
    0x1.201b133c72b55p-24,  0x1.02bb722a94261p-28,  0x1.633d266b5a4d4p-32,  0x1.53a952f77f174p-35,
    0x1.69447b61aa4d7p-39,  0x1.2998d559e1083p-43,  0x1.9c84bdfc89114p-47,  0x1.9e025d923587ep-50,
    0x1.e55e05a47d553p-54,  0x1.c643945846ad3p-58,  0x1.5f17cc8ffa147p-61,  0x1.81e60c54f9274p-64,
    -0x1.440bd9d527e04p-13, -0x1.e411b5e4cf3a2p-17, -0x1.be7ccfec5cd8ep-20, -0x1.f150ddd153126p-23,
    -0x1.246faf74a2426p-26, -0x1.b6424c71e84f7p-31, -0x1.ffd84b1d7ce51p-35, -0x1.a7b001c31feccp-38,
    -0x1.85ac95e739f0bp-42, -0x1.fdf370e150637p-47, -0x1.24857b0ddb445p-50, -0x1.f4fa2d55c932p-54,
    -0x1.f478aec78ed4fp-58, -0x1.729bf24d3c4e2p-62, -0x1.dafb776035924p-66, -0x1.bea21e9a0b042p-69,
    0x1.c6eba2ffc6442p-15,  0x1.3679564e3e354p-18,  0x1.07d2de0011a24p-21,  0x1.0d03f418c4f55p-24,
    0x1.12913ee3baa3ap-28,  0x1.5eebdff34d63p-33,   0x1.6279362282546p-37,  0x1.082c34b69e203p-40,
    0x1.87fcaebc3d6d9p-45,  0x1.a0ee4f6d2449cp-50,  0x1.9136b9aca0877p-54,  0x1.3a9af07fd9a1ap-57,
    0x1.e672f5376e396p-62,  0x1.22085fd524eacp-66,  0x1.41dba84d29d06p-70,  0x1.1c4d681fa3e54p-73,
#endif
};

/* R(x), for 0 <= x < 30. */
INLINE dword erfc_scaled(real x)
{
    word shifted = bits(x + K(2.0)), cell = shifted >> (FRACTION - 2);
    real centre = from_bits((shifted & ~(BIT(FRACTION - 2) - 1)) | BIT(FRACTION - 3)) - K(2.0);
    dword t = fast_two_sum(-centre, x);
    real slope = lookup(erfc_rows + 16, cell),
         rest = lookup(erfc_rows + 16 * (ERFC_DEGREE + 2), cell);
    UNROLL
    for (int row = ERFC_DEGREE + 1; row >= 2; row--)
        rest = fma(rest, t.hi, lookup(erfc_rows + 16 * row, cell));
    dword head = fast_two_fma(t.hi, slope, lookup(erfc_rows, cell));
    /* t has a low word only in the first cell, where R' is about slope + 1.25 t. */
    return dw_plus_low(head, fma(t.lo, fma(K(1.25), t.hi, slope), rest));
}

/* 2^(k/16) e^r R(x). */
INLINE real erfc_positive(real x, word k, real r)
{
    dword factor = normalised(erfc_scaled(x));
    real power = exp_power(k);
    return fma(power, factor.hi, power * fma(exp_excess(k, r), factor.hi, factor.lo));
}

/* The reduction of -x^2. */
INLINE exp_reduced erfc_exponent(real x)
{
    dword square = two_product(x, x);
    exp_reduced at = exp_reduce(-square.hi);
    at.r = at.r - square.lo;
    return at;
}

/* Up to the first, the low word of the result is normal. From the second on, it rounds to zero. */
#define ERFC_NORMAL K(PICK(8.5, 26.0))
#define ERFC_SATURATED K(PICK(11.0, 28.0))

INLINE real real_erfc(real x, mask *rare)
{
    *rare = beyond(x, ERFC_NORMAL);
    exp_reduced at = erfc_exponent(x);
    real y = erfc_positive(abs(x), at.k, at.r);
    return choose(has_sign(x), K(2.0) - y, y);
}

INLINE real real_erfc_everyday(real x, mask *known)
{
    *known = beyond(x, ERFC_SATURATED);
    return canonical(max(K(0.0), min(K(2.0), -x)));
}

RARE real real_erfc_rare(real x)
{
    real size = min(abs(x), ERFC_SATURATED);
    exp_reduced at = erfc_exponent(size);
    real y = scale(erfc_positive(size, at.k & 15, at.r), exp_octave(at.k));
    return choose(is_nan(x), QUIET_NAN, choose(has_sign(x), K(2.0), y));
}
