/* The array calls, as their kernels and their launches see them. */
#pragma once

#include "cuda/binding.h"
#include "cuda/launches.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ARRAY_BLOCK = 256,
    PACK_SIZE = 16, /* a thread moves so many bytes of the widest type, which fills the bus */
    MOST_OPERANDS = 4
};

/* The argument of an array call's kernel. Each `number` is repeated to fill a pack. */
struct array_launch {
    size_t n;
    unsigned packs_in_row; /* 0 if there is one row */
    struct {
        char *at;
        lb_i64 row;
        int step, is_aligned;
        unsigned number[PACK_SIZE / 4];
    } operands[MOST_OPERANDS];
};

struct array_call {
    const char *name;
    const void *kernel;
    unsigned char sizes[MOST_OPERANDS]; /* of the operands' elements, and then zeros */
    bool is_tabulated;                  /* it takes and gives 16 bits, and a table is quicker */
};

/* Each table is in the order of its names. */
extern const struct array_call lb_array_calls_f32[], lb_array_calls_f64[];
extern const size_t lb_array_call_count_f32, lb_array_call_count_f64;
enum { CONVERSIONS = 2 };
extern const struct array_call lb_conversions[CONVERSIONS];

lb_status lb_cuda_array(lb_cuda_stream stream, const struct array_call *call, size_t n,
                        const void *const arrays[]);

/* Every 16-bit pattern in order, and the launch that replaces each x by table[x]. The arrays must
   be aligned to a pack. */
enum { TABLE_LENGTH = 1 << 16 };
lb_status lb_cuda_patterns(lb_cuda_stream stream, void *table);
lb_status lb_cuda_look_up(lb_cuda_stream stream, size_t n, const void *table, const void *x,
                          void *out);

#ifdef __cplusplus
}
#endif
