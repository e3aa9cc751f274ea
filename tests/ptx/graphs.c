/* Streams and graphs. One graph is captured at a time, and it takes the work of every stream. */
#include <stdlib.h>
#include <string.h>

#include "parts.h"

/* A launch, a fill of memory, or memory that is freed with the graph. */
struct node {
    struct launch launch;
    void *arguments[MOST_PARAMETERS];
    void *filled, *freed;
    int byte;
    size_t size;
    struct node *next;
};

static struct node *first, **end; /* which is null unless a graph is being captured */

static struct node *add_node(struct node n)
{
    struct node *added = malloc(sizeof n);
    if (!added)
        ptx_fail("no memory for a graph");
    *added = n;
    *end = added;
    end = &added->next;
    return added;
}

bool captures_launch(const struct launch *l)
{
    if (!end)
        return false;
    struct node *n = add_node((struct node){.launch = *l});
    const size_t *sizes = l->kernel->code->parameters;
    for (int i = 0; i < MOST_PARAMETERS && sizes[i]; i++)
        n->arguments[i] = memcpy(malloc(sizes[i]), l->arguments[i], sizes[i]);
    n->launch.arguments = n->arguments;
    return true;
}

bool captures_fill(void *start, int byte, size_t size)
{
    return end && add_node((struct node){.filled = start, .byte = byte, .size = size});
}

bool captures_free(void *start) { return end && add_node((struct node){.freed = start}); }

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    static char only_stream;
    *stream = (cudaStream_t)&only_stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    (void)stream;
    return end ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    (void)stream;
    *status = end ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    static enum cudaStreamCaptureMode current = cudaStreamCaptureModeGlobal;
    const enum cudaStreamCaptureMode before = current;
    current = *mode;
    *mode = before;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    (void)mode;
    if (!stream || end)
        return cudaErrorStreamCaptureUnsupported;
    first = NULL;
    end = &first;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    if (!stream || !end)
        return cudaErrorIllegalState;
    *graph = (cudaGraph_t)first;
    end = NULL;
    return cudaSuccess;
}

/* An instance is the graph itself, so it must not outlive that. */
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *instance, cudaGraph_t graph,
                                          unsigned long long flags)
{
    *instance = (cudaGraphExec_t)graph;
    return flags ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance)
{
    (void)instance;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream)
{
    (void)stream;
    for (const struct node *n = (struct node *)instance; n; n = n->next) {
        if (n->launch.kernel)
            run_launch(&n->launch);
        if (n->filled)
            memset(n->filled, n->byte, n->size);
    }
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    for (struct node *n = (struct node *)graph, *next = NULL; n; n = next) {
        next = n->next;
        for (int i = 0; i < MOST_PARAMETERS; i++)
            free(n->arguments[i]);
        cudaFree(n->freed);
        free(n);
    }
    return cudaSuccess;
}
