/* The handler that XLA calls for lastbit.jax. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* These have the layout of version 0.3 of XLA's foreign function interface, as far as we read them.
   Declaring them here spares the build a dependency on jaxlib; a test compares the two. */

enum { XLA_MAJOR = 0, XLA_MINOR = 3 };

struct xla_extension {
    size_t size;
    int type;
    struct xla_extension *next;
};

struct xla_version {
    size_t size;
    struct xla_extension *extensions;
    int major, minor;
};

/* XLA passes this extension when it asks about a handler, and does not run it. */
struct xla_question {
    struct xla_extension base;
    struct xla_answer {
        size_t size;
        struct xla_version version;
        uint32_t traits;
    } * answer;
};

struct xla_error {
    size_t size;
    struct xla_extension *extensions;
    const char *message;
    int code;
};

struct xla_api {
    size_t size;
    struct xla_extension *extensions;
    struct xla_version version;
    const void *internal;
    void *(*make_error)(struct xla_error *);
};

struct xla_buffer {
    size_t size;
    struct xla_extension *extensions;
    int type;
    char *data;
    int64_t axes, *shape;
};

struct xla_buffers {
    size_t size;
    struct xla_extension *extensions;
    int64_t count;
    int *kinds;
    struct xla_buffer **buffers;
};

struct xla_text {
    const char *start;
    size_t length;
};

struct xla_scalar {
    int type;
    void *value;
};

/* They are sorted by name. */
struct xla_attributes {
    size_t size;
    struct xla_extension *extensions;
    int64_t count;
    int *kinds;
    struct xla_text **names;
    void **values;
};

struct xla_call {
    size_t size;
    struct xla_extension *extensions;
    const struct xla_api *api;
    void *context;
    int stage;
    struct xla_buffers inputs, results;
    struct xla_attributes attributes;
};

/* The attribute `call` is the name of a loop, or "matmul", or "reduce". That one also has the
   64-bit integers `operation` and `reduced`, whose bits count the axes from the last. Returns NULL
   or an error. */
void *xla_handler(struct xla_call *call);
