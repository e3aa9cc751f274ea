/* The kernels that look a function of 16 bits up in a table of all its results. */
#include "cuda/arrays.h"

#include <cstdint>

/* The numbers in a pack, and the packs that a thread takes. */
constexpr int in_pack = PACK_SIZE / 2, each = 2;

static __global__ void __launch_bounds__(ARRAY_BLOCK) lb_patterns_kernel(uint16_t *table)
{
    const unsigned i = blockIdx.x * ARRAY_BLOCK + threadIdx.x;
    table[i] = uint16_t(i);
}

lb_status lb_cuda_patterns(lb_cuda_stream stream, void *table)
{
    void *arguments[] = {&table};
    return lb_cuda_launch(stream, reinterpret_cast<const void *>(lb_patterns_kernel),
                          {{TABLE_LENGTH / ARRAY_BLOCK, 1, 1}, ARRAY_BLOCK, 0}, arguments);
}

static __device__ __forceinline__ uint4 looked_up(const uint16_t *table, uint4 x)
{
    auto both = [=](unsigned pair) {
        return table[pair & 0xffff] | unsigned{table[pair >> 16]} << 16;
    };
    return {both(x.x), both(x.y), both(x.z), both(x.w)};
}

/* The arrays pass the first-level cache by, and leave it to the table. */
static __global__ void __launch_bounds__(ARRAY_BLOCK)
    lb_look_up_kernel(size_t n, const uint16_t *__restrict__ table, const uint16_t *x,
                      uint16_t *out)
{
    const size_t first = size_t{blockIdx.x} * ARRAY_BLOCK * each + threadIdx.x, packs = n / in_pack;
    uint4 held[each];
    for (int k = 0; k < each; k++)
        if (first + k * ARRAY_BLOCK < packs)
            held[k] = __ldcg(reinterpret_cast<const uint4 *>(x) + first + k * ARRAY_BLOCK);
    for (int k = 0; k < each; k++)
        if (first + k * ARRAY_BLOCK < packs)
            reinterpret_cast<uint4 *>(out)[first + k * ARRAY_BLOCK] = looked_up(table, held[k]);
    if (first < n % in_pack)
        out[packs * in_pack + first] = table[x[packs * in_pack + first]];
}

lb_status lb_cuda_look_up(lb_cuda_stream stream, size_t n, const void *table, const void *x,
                          void *out)
{
    void *arguments[] = {&n, &table, &x, &out};
    const size_t blocks = (n - 1) / (each * in_pack * ARRAY_BLOCK) + 1;
    return lb_cuda_launch(stream, reinterpret_cast<const void *>(lb_look_up_kernel),
                          {{blocks, 1, 1}, ARRAY_BLOCK, 0}, arguments);
}
