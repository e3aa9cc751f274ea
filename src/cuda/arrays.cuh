/* The kernel of every array call. Call is one of the types of elements.hpp, and T are the types of
   its operands, of which the inputs are const. A thread takes a pack of neighbouring elements from
   each array. */
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "cuda/arrays.h"

template <class... T> constexpr int pack_length = PACK_SIZE / std::max({sizeof(T)...});
template <class... T> constexpr int most_in_word = 3 / std::min({sizeof(T)...}) + 1;

/* Elements pass through a pack as through a shift register, `turn` at a time. So it stays in
   registers, although the function is not compiled once for each place. */
template <class T, int length, int turn> struct alignas(length * sizeof(T)) pack {
    using value = std::remove_const_t<T>;
    using word = std::conditional_t<length * sizeof(T) < 4, uint16_t, uint32_t>;
    static constexpr int words = length * sizeof(T) / sizeof(word);
    word at[words];

    __device__ value get(int k) const
    {
        value x;
        memcpy(&x, reinterpret_cast<const char *>(at) + k * sizeof x, sizeof x);
        return x;
    }

    template <class Value> __device__ void set(int k, Value x)
    {
        memcpy(reinterpret_cast<char *>(at) + k * sizeof x, &x, sizeof x);
    }

    /* The elements of this turn go to the end if they are results, and are dropped if not. */
    __device__ void shift(bool has_results)
    {
        constexpr int by = words * turn / length;
        const pack before = *this;
        for (int k = 0; k < (has_results ? words : words - by); k++)
            at[k] = before.at[(k + by) % words];
    }
};

/* Where a thread's packs are. `left` is how many elements there are from them on, up to a pack's.
 */
struct position {
    unsigned row;
    size_t column;
    int left;
};

/* A pack is moved at once if it is whole and aligned. One that is not whole repeats its first. */
template <class T, int length, int turn, class Operand>
__device__ pack<T, length, turn> load(const Operand &o, position p)
{
    pack<T, length, turn> x = {};
    if constexpr (std::is_const_v<T>) {
        T *from = reinterpret_cast<T *>(o.at) + p.row * o.row;
        if (o.is_aligned && p.left == length)
            x = *reinterpret_cast<const decltype(x) *>(from + p.column);
        else if (!o.at)
            memcpy(&x, o.number, sizeof x);
        else
            for (int k = 0; k < length; k++)
                x.set(k, (o.step ? from + p.column : from)[o.step && k < p.left ? k : 0]);
    }
    return x;
}

template <class T, int length, int turn, class Operand>
__device__ void store(const Operand &o, position p, const pack<T, length, turn> &x)
{
    if constexpr (!std::is_const_v<T>) {
        T *to = reinterpret_cast<T *>(o.at) + p.row * o.row + p.column;
        if (o.is_aligned && p.left == length)
            *reinterpret_cast<pack<T, length, turn> *>(to) = x;
        else
            for (int k = 0; k < length; k++)
                if (k < p.left)
                    to[k] = x.get(k);
    }
}

template <class T, class... Rest> __device__ T &first_of(T &x, Rest &...) { return x; }
template <class T> __device__ T &last_of(T &x) { return x; }

template <class T, class... Rest> __device__ auto &last_of(T &, Rest &...rest)
{
    return last_of(rest...);
}

/* A turn takes a whole word of each pack, or all of it if the function has no rare path. Where it
   fits, the last result takes the first input's place, which leaves a rare path more registers. */
template <class Call, class... T, size_t... k>
__device__ void apply(const array_launch &launch, position p, std::index_sequence<k...>)
{
    constexpr int length = pack_length<T...>, in_word = most_in_word<T...>;
    constexpr int turn = Call::is_short || length < in_word ? length : in_word;
    constexpr size_t sizes[] = {sizeof(T)...};
    constexpr bool in_place = sizes[0] == sizes[sizeof...(T) - 1];
    [&](pack<T, length, turn>... packs) {
#pragma unroll 1
        for (int done = 0; done < length; done += turn) {
#pragma unroll
            for (int i = 0; i < turn; i++)
                [&](std::remove_const_t<T>... x) {
                    Call::run(x...);
                    ((std::is_const_v<T> ? void() : packs.set(i, x)), ...);
                    if constexpr (in_place)
                        first_of(packs...).set(i, last_of(x...));
                }(packs.get(i)...);
            (packs.shift(!std::is_const_v<T> || (k == 0 && in_place)), ...);
        }
        if constexpr (in_place)
            memcpy(&last_of(packs...), &first_of(packs...), length * sizes[0]);
        (store(launch.operands[k], p, packs), ...);
    }(load<T, length, turn>(launch.operands[k], p)...);
}

template <class Call, class... T>
static __global__ void __launch_bounds__(ARRAY_BLOCK, Call::blocks)
    lb_array_kernel(array_launch launch)
{
    constexpr int length = pack_length<T...>;
    const size_t thread = size_t{blockIdx.x} * ARRAY_BLOCK + threadIdx.x, first = thread * length;
    if (first >= launch.n)
        return;
    position p = {0, first, launch.n - first < length ? int(launch.n - first) : length};
    if (launch.packs_in_row) {
        p.row = unsigned(thread) / launch.packs_in_row;
        p.column = size_t{unsigned(thread) % launch.packs_in_row} * length;
    }
    apply<Call, T...>(launch, p, std::index_sequence_for<T...>{});
}
