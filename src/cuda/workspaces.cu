/* The library has a memory pool of its own on each device. CUDA's default pool belongs to the user,
   and gives its memory back at every synchronisation. */
#include "cuda/launches.h"

#include <cstdint>
#include <mutex>

enum { MOST_DEVICES = 256 };

/* The pool keeps this much, which is more than any but the longest solves take. */
constexpr uint64_t kept = uint64_t{32} << 20;

/* A capture in another stream would forbid the calls on a pool, or be spoilt by them. */
class relaxed_capture
{
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;

  public:
    relaxed_capture() { cudaThreadExchangeStreamCaptureMode(&mode); }
    ~relaxed_capture() { cudaThreadExchangeStreamCaptureMode(&mode); }
};

static cudaError_t make_pool(int device, cudaMemPool_t *pool)
{
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    uint64_t threshold = kept;
    cudaError_t code = cudaMemPoolCreate(pool, &properties);
    return code ? code
                : cudaMemPoolSetAttribute(*pool, cudaMemPoolAttrReleaseThreshold, &threshold);
}

static cudaError_t find_pool(cudaMemPool_t *pool)
{
    static std::mutex lock;
    static cudaMemPool_t pools[MOST_DEVICES];
    int device = 0;
    cudaError_t code = cudaGetDevice(&device);
    if (code || device >= MOST_DEVICES)
        return code ? code : cudaErrorInvalidDevice;
    std::lock_guard<std::mutex> held(lock);
    code = pools[device] ? cudaSuccess : make_pool(device, &pools[device]);
    *pool = pools[device];
    return code;
}

static cudaError_t allocate(cudaStream_t stream, size_t size, int fill, void **memory)
{
    const relaxed_capture relaxed;
    cudaMemPool_t pool = nullptr;
    cudaError_t code = find_pool(&pool);
    code = code ? code : cudaMallocFromPoolAsync(memory, size, pool, stream);
    if (!code && fill != UNFILLED && (code = cudaMemsetAsync(*memory, fill, size, stream)))
        cudaFreeAsync(*memory, stream);
    *memory = code ? nullptr : *memory;
    return code;
}

lb_status lb_cuda_allocate(lb_cuda_stream stream, size_t size, int fill, void **memory)
{
    return lb_cuda_checked(allocate(stream, size, fill, memory));
}

void *lb_cuda_spare(lb_cuda_stream stream, size_t size, int fill)
{
    void *memory = nullptr;
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (size && !cudaStreamIsCapturing(stream, &capture) && capture == cudaStreamCaptureStatusNone)
        allocate(stream, size, fill, &memory);
    return memory;
}

lb_status lb_cuda_free(lb_cuda_stream stream, void *memory, lb_status so_far)
{
    if (!memory)
        return so_far;
    const relaxed_capture relaxed;
    cudaError_t code = cudaFreeAsync(memory, stream);
    return so_far ? so_far : lb_cuda_checked(code);
}
