/* tanh |x|. In f32 it has a polynomial in each of 16 cells that widen with |x|. In f64 those would
   be long, so it is m / (m + 2), with m = e^(2|x|) - 1 as a double word.

   Error in f32: t is exact, and value + t slope is rounded once. The slope's last rounding counts
   |t| times. Over the table's cells that is most at the end of the second, x = 0.23, where |t| u/2
   is 0.23 ulp. The slope's inner roundings add 0.02, and the fit with the value's own error is
   under 0.09 in every cell. That is 0.34 ulp and the final half.

   In f64: m has expm1_core's 0.08 u, which counts 2 / (m + 2) times in the quotient. S - 1 is
   inexact only above 2^p, where that factor is under 2u. The quotient adds a few u^2 and the final
   half. From TANH_SATURATED on, 1 is within 0.42 ulp in both precisions.

   Budget: 0.84 ulp in f32, 0.59 ulp in f64. */
#pragma once

#include "arith/piecewise.h"
#include "real/exp_core.h"

/* From here on it rounds to 1. */
#define TANH_SATURATED K(PICK(9.1, 20.0))

#if F32
// sollya f32: chords(tanh_chord, 16)
TABLE tanh_chords[] = {
    /* absolute error 2^-27.7 */
    0x1.4fecap-1f,    0x1.26ca7cp-1f,   0x1.564526p-1f,   -0x1.8a2208p-2f,  -0x1.421182p-10f,
    0x1.08016ep-3f,   -0x1.ddf102p-5f,  -0x1.aad2eap-7f,  0x1.f2592ap-1f,   0x1.8015dep-1f,
    0x1.bfbe64p-2f,   -0x1.4fe1e8p-2f,  0x1.9ae0fap-4f,   0x1.1728dcp-5f,   -0x1.931278p-5f,
    0x1.30c6acp-6f,   0x1.491f9ap0f,    0x1.b74926p-1f,   0x1.0e340ap-2f,   -0x1.cfa876p-3f,
    0x1.b35c8cp-4f,   -0x1.019a6ep-6f,  -0x1.0b3d9cp-6f,  0x1.c70158p-7f,   0x1.9887cep0f,
    0x1.d79232p-1f,   0x1.36a97p-3f,    -0x1.1e2196p-3f,  0x1.3ff97ep-4f,   -0x1.9fbf8p-6f,
    0x1.288d36p-11f,  0x1.2f8468p-8f,   0x1.0336e4p1f,    0x1.ee7808p-1f,   0x1.13b222p-4f,
    -0x1.0a41aep-4f,  0x1.4a7efcp-5f,   -0x1.1b2c08p-6f,  0x1.330be4p-8f,   -0x1.6aba8ap-12f,
    0x1.531228p1f,    0x1.fae75ep-1f,   0x1.4488f6p-6f,   -0x1.414ddcp-6f,  0x1.a3d7f6p-7f,
    -0x1.9314d2p-8f,  0x1.2967fp-9f,    -0x1.390966p-11f, 0x1.a26eep1f,     0x1.fe8522p-1f,
    0x1.7a51d8p-8f,   -0x1.7939a2p-8f,  0x1.f40606p-9f,   -0x1.ee77b2p-10f, 0x1.864752p-11f,
    -0x1.d9eca2p-13f, 0x1.f188ccp1f,    0x1.ff91cep-1f,   0x1.b8989ap-10f,  -0x1.b8397cp-10f,
    0x1.24f74ap-10f,  -0x1.241daap-11f, 0x1.d5b63cp-13f,  -0x1.28eb46p-14f, 0x1.303908p2f,
    0x1.ffec84p-1f,   0x1.37bb56p-12f,  -0x1.37a588p-12f, 0x1.9ef706p-13f,  -0x1.a11b48p-14f,
    0x1.5b09d6p-15f,  -0x1.976012p-17f, 0x1.7fb762p2f,    0x1.fffe6p-1f,    0x1.a00132p-16f,
    -0x1.9ff4b2p-16f, 0x1.14f584p-16f,  -0x1.164b42p-17f, 0x1.d1812p-19f,   -0x1.1829a6p-20f,
    0x1.cfdadap2f,    0x1.ffffdep-1f,   0x1.100168p-19f,  -0x1.0ffce6p-19f, 0x1.6a2232p-20f,
    -0x1.6b3f72p-21f, 0x1.317938p-22f,  -0x1.7eabp-24f,   0x1.154246p3f,    0x1.fffffep-1f,
    0x1.ffffap-24f,   -0x1.0012eep-23f, 0x1.555cc6p-24f,  -0x1.507edap-25f, 0x1.14ea8cp-26f,
    -0x1.f327d6p-28f, 0x0p0f,           0x0p0f,           0x1.7d91dap-38f,  -0x1.5ba42ep-28f,
    -0x1.555522p-2f,  -0x1.63c272p-15f, 0x1.133f74p-3f,   -0x1.94dce8p-7f,  0x1.d72a8cp-4f,
    0x1.d51956p-4f,   0x1.f948d4p-1f,   -0x1.cef246p-4f,  -0x1.4397d2p-2f,  0x1.2e89b4p-4f,
    0x1.e1322p-4f,    -0x1.37f8ccp-5f,  0x1.267ac2p-2f,   0x1.1e9f18p-2f,   0x1.d7e304p-1f,
    -0x1.082a6cp-2f,  -0x1.e1452cp-3f,  0x1.369b94p-3f,   0x1.b2119p-5f,    -0x1.50af28p-5f,
    0x1.ca149cp-2f,   0x1.adc962p-2f,   0x1.a5ce6ep-1f,   -0x1.62136p-2f,   -0x1.09318ep-3f,
    0x1.5b607ap-3f,   -0x1.29fcacp-7f,  -0x1.01047p-4f,
};

/* The first cell's slope is stored less 1, which makes it exact enough. */
INLINE real tanh_positive(real x)
{
    chord line = chord_to(x, tanh_chords, 16, widening_cell(x, K(1.63), 16));
    return fma(line.t, line.slope, choose(is_zero(line.value), x, line.value));
}
#else
INLINE real tanh_positive(real x)
{
    real size = at_least_linear(x);
    exp_reduced at = exp_reduce(size + size);
    exp_entry s = exp_lookup(at.k);
    dword m = normalised(expm1_core(s, at, widen(s.power - K(1.0))));
    dword under = dw_plus_low(sorted_two_sum(m.hi, K(2.0)), m.lo);
    return at_most(rounded_quotient(m, under, K(1.0) / under.hi), x);
}
#endif

INLINE real real_tanh(real x)
{
    return canonical(flip_sign(tanh_positive(min(TANH_SATURATED, abs(x))), x));
}
