/* CUDA's own functions, for `lastbit ulp --source`. The real ones are built in. Those of
   cuda::std::complex are here as std_asinh and so on, given -DCOMPLEX and CCCL's include path. */
#ifdef COMPLEX
#include <cuda/std/complex>

template <class Z> auto theirs(Z z) { return cuda::std::complex<decltype(z.x)>(z.x, z.y); }
template <class Z, class T> Z plain(cuda::std::complex<T> z) { return {z.real(), z.imag()}; }

template <class Z> Z std_mul(Z a, Z b) { return plain<Z>(theirs(a) * theirs(b)); }
template <class Z> Z std_div(Z a, Z b) { return plain<Z>(theirs(a) / theirs(b)); }
template <class Z> Z std_pow(Z a, Z b) { return plain<Z>(cuda::std::pow(theirs(a), theirs(b))); }

#define UNARY(name) \
    template <class Z> Z std_##name(Z z) { return plain<Z>(cuda::std::name(theirs(z))); }
/* clang-format off */
UNARY(sqrt) UNARY(exp) UNARY(log) UNARY(log10) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinh)
UNARY(cosh) UNARY(tanh) UNARY(asin) UNARY(acos) UNARY(atan) UNARY(asinh) UNARY(acosh) UNARY(atanh)
/* clang-format on */
#endif
