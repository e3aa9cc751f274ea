/* One thread's share of an array call: a pack of neighbouring elements from each array. An array of
   const elements is an input, and any other is an output. This is host code too, so that it can be
   tested with no GPU. */
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

/* A thread moves 16 bytes of the widest type at once, which is what it takes to fill the bus. */
template <class... T> constexpr int pack_length = 16 / std::max({sizeof(T)...});

template <class T, int length> struct alignas(length * sizeof(T)) pack {
    std::remove_const_t<T> at[length];

    /* Elements pass through a pack as through a shift register. So it stays in registers, although
       the function is not compiled once for each place. */
    __host__ __device__ void rotate()
    {
        auto first = at[0];
        for (int k = 1; k < length; k++)
            at[k - 1] = at[k];
        at[length - 1] = first;
    }
};

/* A pack is moved at once if it is whole and aligned. If fewer than `length` elements are left, it
   repeats its first. */
template <int length, class T>
__host__ __device__ pack<T, length> load_pack(T *array, size_t left, bool at_once)
{
    pack<T, length> p = {};
    if constexpr (std::is_const_v<T>) {
        if (at_once)
            p = *reinterpret_cast<const pack<T, length> *>(array);
        else
            for (int k = 0; k < length; k++)
                p.at[k] = array[size_t(k) < left ? k : 0];
    }
    return p;
}

template <int length, class T>
__host__ __device__ void store_pack(T *array, size_t left, bool at_once, const pack<T, length> &p)
{
    if constexpr (!std::is_const_v<T>) {
        if (at_once)
            *reinterpret_cast<pack<T, length> *>(array) = p;
        else
            for (int k = 0; k < length; k++)
                if (size_t(k) < left)
                    array[k] = p.at[k];
    }
}

template <class Call, int length, class... T>
__host__ __device__ void apply_to_packs(size_t left, bool at_once, pack<T, length>... packs,
                                        T *...arrays)
{
#ifdef __CUDA_ARCH__
#pragma unroll(Call::is_short ? length : 1)
#endif
    for (int k = 0; k < length; k++) {
        Call::run(packs.at[0]...);
        (packs.rotate(), ...);
    }
    (store_pack<length>(arrays, left, at_once, packs), ...);
}

template <class Call, class... T>
__host__ __device__ void apply(size_t thread, size_t n, T *...arrays)
{
    constexpr int length = pack_length<T...>;
    size_t first = thread * length, left = n - first;
    if (first >= n)
        return;
    bool at_once =
        left >= length && !((reinterpret_cast<uintptr_t>(arrays) % sizeof(pack<T, length>)) | ...);
    apply_to_packs<Call, length, T...>(
        left, at_once, load_pack<length>(arrays + first, left, at_once)..., arrays + first...);
}
