/* The kernel of the cumulative sum, for OpenCL and CUDA. It uses only integers, and its threads do
   not meet. prefix_launch.h says what each launch does. */
#pragma once

#define LB_SUM_LIMBS PICK(NARROW_LIMBS, WIDE_LIMBS)

#include "device/numbers.h"
#include "sums/running.h"

/* A chunk's words in the workspace are its limbs, and then what it has seen. */
#define CHUNK_WORDS (MOST_LIMBS + 1)

INLINE exact_term term_in(LB_GLOBAL const void *x, lb_i64 i, int type)
{
    const lb_u64_ pattern = !F32                   ? ((LB_GLOBAL const lb_u64_ *)x)[i]
                            : part_size(type) == 4 ? ((LB_GLOBAL const unsigned *)x)[i]
                                                   : ((LB_GLOBAL const unsigned short *)x)[i];
    return term_of(pattern, format_of(type));
}

INLINE void join_chunks(LB_GLOBAL lb_i64 *word_of_chunk, lb_i64 stride, lb_i64 chunks, int is_seen)
{
    for (lb_i64 k = 0, before = 0; k < chunks; k++) {
        const lb_i64 own = word_of_chunk[k * stride];
        word_of_chunk[k * stride] = before;
        before = is_seen ? before | own : before + own;
    }
}

LB_KERNEL_WITH(LB_PREFIX_GROUP, 16, prefix_kernel)
(lb_prefix_launch p, LB_GLOBAL const void *x, LB_GLOBAL void *out, LB_GLOBAL lb_i64 *workspace)
{
    const int parts = parts_of(p.r.type);
    const lb_i64 thread = (p.first_group + LB_GROUP) * LB_PREFIX_GROUP + LB_THREAD;
    const lb_i64 sums = p.r.lines * parts, chunk = thread / sums;
    if (p.stage == LB_JOIN_CHUNKS && chunk < CHUNK_WORDS)
        join_chunks(workspace + thread, sums * CHUNK_WORDS, p.chunks,
                    thread % CHUNK_WORDS == MOST_LIMBS);
    if (p.stage == LB_JOIN_CHUNKS || chunk >= p.chunks)
        return;

    const lb_i64 line = thread % sums / parts, part = thread % parts, kept = thread * CHUNK_WORDS;
    const int scans = p.stage == LB_SCAN_CHUNKS;
    running_sum s;
    exact_clear(&s.size, !F32);
    if (scans && chunk > 0) {
        for (int k = 0; k < MOST_LIMBS; k++)
            s.size.limb[k] = workspace[kept + k];
        s.size.seen = (unsigned)workspace[kept + MOST_LIMBS];
    }
    start_running(&s);
    const lb_i64 first = chunk * p.chunk_length;
    for (lb_i64 i = first; i < first + p.chunk_length && i < p.r.n; i++) {
        const lb_i64 from = p.x_first + line * p.r.x.line + i * p.r.x.element;
        const lb_i64 to = p.out_first + line * p.r.out.line + i * p.r.out.element;
        add_to_running(&s, term_in(x, from * parts + part, p.r.type));
        if (scans)
            put_pattern(out, to * parts + part, running_result(&s, format_of(p.r.result_type)),
                        p.r.result_type);
    }
    if (scans)
        return;
    for (int k = 0; k < MOST_LIMBS; k++)
        workspace[kept + k] = s.negative ? -s.size.limb[k] : s.size.limb[k];
    workspace[kept + MOST_LIMBS] = s.size.seen;
}
