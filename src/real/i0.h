/* The modified Bessel function I0. With a = |x| it is e^a E(a). As erfc.h does for its R, the f32
   cells give log E, which joins the exponent, and the f64 ones give E as a double word. Beyond the
   cells, E(a) = (1 + v P(v)) / sqrt(2 pi a), with v = 1 / a.

   Error in f32: adding a to the exponent is exact. Over the table's cells the sum is largest at a =
   0.735, where the slope's roundings add 0.31 u, the two roundings of r 0.032 u, the fit 0.016 u
   and exp_core 0.07 u: 0.43 ulp.

   In f64: E's first two terms are exact as a double word. The rest is largest at a = 1/4, where it
   is 1/19 of E. Its five roundings and those of its coefficients come to 0.32 u. exp_core has
   0.07 u, and times_exp adds 0.069 u, as in erfc.h: 0.46 ulp.

   Beyond the cells, v P(v) is under 1/110. Its roundings, the fit and the root add 0.08 u to those
   last two figures. Each path has the final half too.

   Budget: 0.93 ulp in f32, 0.96 ulp in f64. */
#pragma once

#include "real/erfc.h"

#define I0_FAR K(PICK(14.4, 29.0))

#if F32
// sollya f32: chords(i0_chord, 8)
TABLE i0_chords[] = {
    /* absolute error 2^-28.6 */
    0x1.398ap0f,     -0x1.c28ep-1f,    -0x1.eb203cp-2f,  0x1.379ddap-3f,   -0x1.2a0444p-5f,
    0x1.447cf2p-9f,  0x1.0c4e7p-9f,    -0x1.ac31d6p-11f, 0x1.e4defp-16f,   0x1.2ad532p-14f,
    0x1.1a4178p1f,   -0x1.3c178p0f,    -0x1.15c4fcp-2f,  0x1.1b9146p-4f,   -0x1.39486cp-6f,
    0x1.164efep-8f,  -0x1.11d002p-11f, -0x1.3da7d8p-14f, 0x1.03c38cp-14f,  -0x1.2cbf6ap-16f,
    0x1.d67b6cp1f,   -0x1.87528p0f,    -0x1.33a7bp-3f,   0x1.7e7398p-6f,   -0x1.3e616cp-8f,
    0x1.19c38cp-10f, -0x1.d5ef62p-13f, 0x1.4f521ap-15f,  -0x1.45066cp-18f, -0x1.6d151ep-26f,
    0x1.68afe6p2f,   -0x1.c2418p0f,    -0x1.7fcbaep-4f,  0x1.23c1ep-7f,    -0x1.2d9ad2p-10f,
    0x1.66184cp-13f, -0x1.c8cf22p-16f, 0x1.2ca7acp-18f,  -0x1.a53da4p-21f, 0x1.e33294p-24f,
    0x1.12491cp3f,   -0x1.fa438p0f,    -0x1.edd5e8p-5f,  0x1.de4124p-9f,   -0x1.366758p-12f,
    0x1.c87bf6p-16f, -0x1.685a8cp-19f, 0x1.2c2c6p-22f,   -0x1.221f7ap-25f, 0x1.0a508ap-28f,
    0x1.8fe768p3f,   -0x1.15eb4p1f,    -0x1.4eeb72p-5f,  0x1.b6de04p-10f,  -0x1.801378p-14f,
    0x1.7af3dp-18f,  -0x1.90a0dcp-22f, 0x1.b87922p-26f,  -0x1.e3c38ap-30f, 0x1.3076eap-33f,
    0x0p0f,          0x1p-60f,         -0x1p0f,          0x1p-2f,          -0x1.889f94p-33f,
    -0x1.ffffecp-7f, -0x1.83df6p-23f,  0x1.c78dcep-10f,  -0x1.0a26a4p-17f, -0x1.b3d606p-13f,
    0x1.dcb54ap-2f,  -0x1.a5f6p-2f,    -0x1.8bf068p-1f,  0x1.d8c504p-3f,   -0x1.a781fap-6f,
    -0x1.5d46bp-7f,  0x1.e379f4p-9f,   0x1.a23204p-11f,  0x1.eb4252p-15f,  -0x1.e433cp-10f,
};

INLINE erfc_parts i0_reduce(real a)
{
    return exp_of_chord(chord_to(a, i0_chords, 8, widening_cell(a, K(1.02), 8)), K(-1.0), a);
}
#else
// sollya f64: pieces(i0_piece)
TABLE i0_pieces[] = {
    /* relative error 2^-62.2 */
    -0x1.9845db13c5cc8p-95,
    0x1.96b51242a22acp-84,
    0x1.8p-1,
    -0x1.aaaaaaaaaaaabp-2,
    0x1.7555555555555p-3,
    -0x1.0ccccccccccccp-4,
    0x1.488888888882fp-6,
    -0x1.5ca5ca5ca419p-8,
    0x1.46db6db67e1f8p-10,
    -0x1.126609e037b6dp-12,
    0x1.a115f73fd7656p-15,
    -0x1.218bccb73b796p-17,
    0x1.71f1267ae57cbp-20,
    -0x1.b5106a3507ccap-23,
    0x1.d6da98969d698p-26,
    -0x1.86828a8474b73p-29,
    -0x1.255bc9e34db45p-55,
    0x1.9765500dee094p-59,
    0x1.542a936ca349ep-2,
    -0x1.67fb9a0887f4ep-3,
    0x1.320b2762aa328p-4,
    -0x1.b071dc7f25056p-6,
    0x1.04c51b562ff3ep-7,
    -0x1.1202940a6a771p-9,
    0x1.fddd615ce538cp-12,
    -0x1.a9735507d9871p-14,
    0x1.41c13f8c12e78p-16,
    -0x1.bcea778590f86p-19,
    0x1.1b467023cbdbcp-21,
    -0x1.4e41ad3400ff3p-24,
    0x1.70e0a4f5a8c56p-27,
    -0x1.7b58c3f8b80d5p-30,
    0x1.26294ea0b2b12p-59,
    0x1.af10dbba910cep-59,
    0x1.3b2cc4f633d9cp-3,
    -0x1.386425d0a372ep-4,
    0x1.ff5f81de8468ap-6,
    -0x1.60999a9aa7531p-7,
    0x1.a22bde11024a4p-9,
    -0x1.b21419f671c67p-11,
    0x1.90253c0372a9p-13,
    -0x1.4b7eed13179dap-15,
    0x1.f281941167b69p-18,
    -0x1.570829bbaeb98p-20,
    0x1.b31706fae2f25p-23,
    -0x1.ffae3b894625bp-26,
    0x1.1986e595379e1p-28,
    -0x1.20cd2633f933fp-31,
    0x1.db1cf26090268p-62,
    -0x1.f3b272441f1b7p-57,
    0x1.34c2cdefe6d9fp-4,
    -0x1.18eb98d35f235p-5,
    0x1.b58bb61bed539p-7,
    -0x1.245e14876fd1ap-8,
    0x1.5374a8764ac32p-10,
    -0x1.5b134d5008e88p-12,
    0x1.3c5c6cc13a963p-14,
    -0x1.03d2ef8b3b689p-16,
    0x1.840e3bc0a103p-19,
    -0x1.098d17317342cp-21,
    0x1.4f47403677353p-24,
    -0x1.88ca2aa30ebcdp-27,
    0x1.aecfda115c28dp-30,
    -0x1.b8b5d5d2894c5p-33,
    0x1.76bb7f486edffp-57,
    -0x1.0dbfc65161b66p-59,
    0x1.dfb2142492ea5p-6,
    -0x1.70e00c3565b32p-7,
    0x1.03763e50ddd35p-8,
    -0x1.451b57ce6432bp-10,
    0x1.6998c5a7acacbp-12,
    -0x1.66c4a3149b31ap-14,
    0x1.3fee21853dadep-16,
    -0x1.02715af99ca9cp-18,
    0x1.7d0f125b26c7fp-21,
    -0x1.021ab045cb9bp-23,
    0x1.432238e7ea4e4p-26,
    -0x1.77f84a1d95524p-29,
    0x1.9ebb131e54e8fp-32,
    -0x1.a5a38b22ffd2bp-35,
    -0x1.ddfbd54ca848p-57,
    0x1.35502b704ac5ep-59,
    0x1.5d394c743b243p-7,
    -0x1.97297b64e3fecp-9,
    0x1.d9cf34e327a81p-11,
    -0x1.05859325477aap-12,
    0x1.0b087c434528fp-14,
    -0x1.f35f20a96a886p-17,
    0x1.aacb7ef09cb4bp-19,
    -0x1.4e1e412a2112ep-21,
    0x1.e1062c8173dfbp-24,
    -0x1.3fcf3d0517f0dp-26,
    0x1.8a7e9ac9cafc6p-29,
    -0x1.c580707506aa2p-32,
    0x1.ef2f20dcbd0e4p-35,
    -0x1.f34714199ff4dp-38,
    0x1.71c3714d07046p-57,
    -0x1.7fc666a4e8aa7p-61,
    0x1.465adf24ad61dp-8,
    -0x1.1f6e73290522fp-10,
    0x1.09d389448571cp-12,
    -0x1.ed7b2045c9debp-15,
    0x1.bc90538ca1f8p-17,
    -0x1.7c24a29df7624p-19,
    0x1.30ad01e4e4256p-21,
    -0x1.c72099229f2fcp-24,
    0x1.3c4e12da4c8cep-26,
    -0x1.9970eff9b4963p-29,
    0x1.ee92b4aac89bp-32,
    -0x1.1790133854eap-34,
    0x1.2d0eb5a2d8287p-37,
    -0x1.2c3382c1bcd5p-40,
    -0x1.94c2e34ecf02p-57,
    -0x1.07c6db6fd955fp-60,
    0x1.6bc08537f4ec2p-9,
    -0x1.f77c59bd495afp-12,
    0x1.72dce9c246781p-14,
    -0x1.1a6108bc5738fp-16,
    0x1.b1701d8bf058ap-19,
    -0x1.47a320bb766a2p-21,
    0x1.ded2f85c6c34ep-24,
    -0x1.4ddb6e6d64b86p-26,
    0x1.b8c077e9ef53fp-29,
    -0x1.1256fbc2bbcd4p-31,
    0x1.418fabdb92a0cp-34,
    -0x1.630f1a782610bp-37,
    0x1.771648477f1bcp-40,
    -0x1.706921b286aaap-43,
    0x1.9c06074ba8ac8p-58,
    -0x1.524040fbdae6fp-61,
    0x1.72ccd94118305p-10,
    -0x1.8364154784d81p-13,
    0x1.ad058c29e370cp-16,
    -0x1.ee14d6fb4d094p-19,
    0x1.249a144b9aad8p-21,
    -0x1.609687062712bp-24,
    0x1.aac9f89a05f35p-27,
    -0x1.ffe3251d27f6cp-30,
    0x1.2c587ceda2556p-32,
    -0x1.554c17e53ee71p-35,
    0x1.7440abd85bbd7p-38,
    -0x1.851f06846ff24p-41,
    0x1.99f7e4f0e5dcbp-44,
    -0x1.83aa6d4e2cecep-47,
    -0x1.969adf0f39093p-58,
    0x1.934bee998cacep-62,
    0x1.77ed0f8d85ab6p-11,
    -0x1.2974cee66c367p-14,
    0x1.f03b51688c0b1p-18,
    -0x1.abec617a250e4p-21,
    0x1.7a4aaa3578294p-24,
    -0x1.555fbe734cef4p-27,
    0x1.3985fc165ba85p-30,
    -0x1.23fc6649d0fbp-33,
    0x1.124897310390dp-36,
    -0x1.020a747b826f1p-39,
    0x1.e1cf1f0cea61fp-43,
    -0x1.bbb4a16cb3cb1p-46,
    0x1.a314767d69399p-49,
    -0x1.6df905c50bad1p-52,
    -0x1.b3b6382757a84p-61,
    -0x1.e5a37ffb41455p-62,
    0x1.b9b4353d01f47p-12,
    -0x1.19eaa50ba774p-15,
    0x1.7aa17f2bb1428p-19,
    -0x1.062a497673965p-22,
    0x1.72e0360df7d65p-26,
    -0x1.0aba43da63c41p-29,
    0x1.8521a4d838fc2p-33,
    -0x1.1f8c9dcdcce3fp-36,
    0x1.ae25e8883e7cap-40,
    -0x1.45491fcacff38p-43,
    0x1.f01fab43c487cp-47,
    -0x1.7cb481981a034p-50,
    0x1.2f6c93ffeb806p-53,
    -0x1.cfa86e95b05b4p-57,
    0x1.e1eb3d229a0f4p-58,
    0x1.2cd128ae3a306p-64,
    0x1.1d1ca5bd411a2p-12,
    -0x1.312e6e580f69cp-16,
    0x1.576e3a7c51bcbp-20,
    -0x1.8e1600ed5c50ap-24,
    0x1.d6c28983dfde3p-28,
    -0x1.1a827e411b3aep-31,
    0x1.571fe522fe6b6p-35,
    -0x1.a500cb62811b4p-39,
    0x1.04aeb0ac76751p-42,
    -0x1.45b352f54c8b6p-46,
    0x1.9a62bf6a7c24ep-50,
    -0x1.04d4659c8eb83p-53,
    0x1.572b8f57311a8p-57,
    -0x1.baac40fef8cf1p-61,
    -0x1.7b4ab503a582p-58,
    0x1.1df9858b859f4p-63,
    0x1.4c8a661151651p-13,
    -0x1.1eac79466bdafp-17,
    0x1.03ae517c89e45p-21,
    -0x1.e44a60551e5fep-26,
    0x1.cc5b5c6a5a9c7p-30,
    -0x1.bbb90898e8225p-34,
    0x1.b045ebe4c9d6ep-38,
    -0x1.a8c2891d1bf6p-42,
    0x1.a46e6a6d84ea2p-46,
    -0x1.a2ce8e248bbbbp-50,
    0x1.a2e186426f352p-54,
    -0x1.a60d8aadf4ea2p-58,
    0x1.c98c5431f9a1p-62,
    -0x1.d292f1399ff4cp-66,
    0x1.a77965eff540ap-58,
    -0x1.cb1ffbafd05a6p-63,
    0x1.76472e1105b6fp-14,
    -0x1.00407fd3d0905p-18,
    0x1.7097651638f9p-23,
    -0x1.10c9d6599c9edp-27,
    0x1.9b735bd633807p-32,
    -0x1.3a7e30d60795bp-36,
    0x1.e5a9aca247f34p-41,
    -0x1.7a01756cf34a4p-45,
    0x1.28240b4fb2b5fp-49,
    -0x1.d29066a599815p-54,
    0x1.710805012e386p-58,
    -0x1.2550587892132p-62,
    0x1.e7b00f8e1e73bp-67,
    -0x1.869aab10e758ep-71,
    0x1.895ac9d392ddbp-58,
    -0x1.261d0706a34dcp-64,
    0x1.d544fc958e08fp-15,
    -0x1.0a7c90a0c27ffp-19,
    0x1.3de26e877dbc8p-24,
    -0x1.8625143c28eb9p-29,
    0x1.e7d9987d38432p-34,
    -0x1.35130fd1aa539p-38,
    0x1.8b87077dee2a1p-43,
    -0x1.fe198438778adp-48,
    0x1.4afea57bb7aa5p-52,
    -0x1.afc98dfc1688p-57,
    0x1.1aca9176eb7d3p-61,
    -0x1.73f2aa640b15fp-66,
    0x1.f8bc2f6e610d3p-71,
    -0x1.4e1b2b853567p-75,
    -0x1.7a4a7acc5cc5cp-60,
    0x1.184c9edd45fcap-65,
    0x1.3cb044ce56934p-15,
    -0x1.33493c38709bcp-20,
    0x1.3921ff3492b7p-25,
    -0x1.48467d8c8fcdcp-30,
    0x1.5e994d5126255p-35,
    -0x1.7b637edd97ccfp-40,
    0x1.9e967ac42f38bp-45,
    -0x1.c8857976112d2p-50,
    0x1.f9c8e735bce8p-55,
    -0x1.1999630b14a9ap-59,
    0x1.3ad8f68261fb7p-64,
    -0x1.615cdad1b5017p-69,
    0x1.95f71fe5fe4c7p-74,
    -0x1.ca670158b955cp-79,
    0x1p0,
    -0x1p0,
    0x1.4a42101eb0f47p-1,
    -0x1.f45759d502996p-2,
    0x1.dcf01629a660ep-2,
    -0x1.08099e5ff368ep-2,
    0x1.784084195afep-2,
    -0x1.2fe94f46a410bp-3,
    0x1.26548ee58f87ep-2,
    -0x1.382d8ef4409e6p-4,
    0x1.db9c5307ab667p-3,
    -0x1.4952fcd901d3dp-5,
    0x1.9a3086cc1983cp-3,
    -0x1.a26c595264b0ap-6,
    0x1.6e42bdf5ed0ep-3,
    -0x1.284e240be66dp-6,
    0x1.40e2e83f4e77dp-3,
    -0x1.8d3c26cc53e1fp-7,
    0x1.1871d1774a85p-3,
    -0x1.08c5a4597bcfcp-7,
    0x1.f884dc29c8d16p-4,
    -0x1.81260a681cc98p-8,
    0x1.ce555e60563afp-4,
    -0x1.284ab3406a64ep-8,
    0x1.9f23b2eff69d7p-4,
    -0x1.ace5a036acacbp-9,
    0x1.7217582648be1p-4,
    -0x1.2fd33b4ccaefp-9,
    0x1.511cb31be2f7ep-4,
    -0x1.cb36160f506ddp-10,
    0x1.379fd8970f4b2p-4,
    -0x1.6ab63a48f345fp-10,
};

INLINE erfc_parts i0_reduce(real a)
{
    real centre;
    word cell = widening_piece(a, &centre);
    exp_reduced at = exp_reduce(a);
    erfc_parts parts = {at.k, at.r, normalised(piecewise(i0_pieces, cell, a - centre))};
    return parts;
}
#endif

// sollya: words(1 / sqrt(2 * pi))
TABLE inverse_root_two_pi[] = {
#if F32
    0x1.988454p-2f,
    -0x1.857936p-27f,
#else
    0x1.9884533d43651p-2,
    -0x1.cbc0d30ebfd15p-56,
#endif
};

// sollya: fit(i0_asymptote(), 1, degrees(1, pick(4, 9), 1), [0; 1 / pick(14.4, 29)])
TABLE i0_far_poly[] = {
#if F32
    /* relative error 2^-29.3 */
    0x1.ffff52p-4f,
    0x1.205bp-4f,
    0x1.1d7b16p-4f,
    0x1.54c042p-3f,
#else
    /* relative error 2^-59.1 */
    0x1.00000000000cep-3, 0x1.1fffffff8d5cbp-4, 0x1.2c0000af65051p-4,
    0x1.cb5f7ce40bbe5p-4, 0x1.d1399017d218ap-3, 0x1.23632f11ffb65p-1,
    0x1.dc1aeae7ba445p0,  0x1.8954a350657f9p1,  0x1.d79c3372972e3p5,
#endif
};

INLINE real real_i0(real x, mask *rare)
{
    *rare = beyond(x, I0_FAR);
    return erfc_from(i0_reduce(clamp(abs(x), POW2(-DIGITS - 7), I0_FAR)));
}

INLINE real real_i0_everyday(real x, mask *known)
{
    *known = beyond(x, EXP_SATURATED);
    return canonical_size(abs(x) * INF);
}

RARE real real_i0_rare(real x)
{
    real a = clamp(abs(x), I0_FAR, EXP_SATURATED), v = K(1.0) / a;
    dword q = dw_div(DWORD(inverse_root_two_pi), dw_sqrt(widen(a)));
    dword factor = fast_two_sum(q.hi, fma(q.hi * v, polynomial(v, i0_far_poly), q.lo));
    exp_reduced at = exp_reduce(a);
    real y = scale(times_exp(at.k & 15, at.r, factor), exp_octave(at.k));
    return choose(is_nan(x), QUIET_NAN, y);
}
