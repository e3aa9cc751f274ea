/* The launches of the array calls. */
#include "cuda/arrays.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* From this length on, a function of 16 bits is computed on every input and looked up. By a count
   of instructions, that should repay the two small launches on an H100. */
enum { TABULATED_LENGTH = 1 << 23 };

static size_t pack_length(const struct array_call *call)
{
    size_t widest = 1;
    for (int k = 0; k < MOST_OPERANDS; k++)
        widest = call->sizes[k] > widest ? call->sizes[k] : widest;
    return PACK_SIZE / widest;
}

static lb_status compute(lb_cuda_stream stream, const struct array_call *call, size_t rows,
                         size_t columns, const struct operand given[])
{
    const size_t length = pack_length(call);
    if (rows > 1 && (columns % length || columns / length > UINT_MAX / rows))
        return LB_BAD_X;
    struct array_launch p = {.n = rows * columns,
                             .packs_in_row = rows > 1 ? (unsigned)(columns / length) : 0};
    for (int k = 0; k < MOST_OPERANDS && call->sizes[k]; k++) {
        const struct operand *o = &given[k];
        const size_t size = call->sizes[k];
        p.operands[k].at = o->at;
        p.operands[k].row = o->row;
        p.operands[k].step = o->step;
        p.operands[k].is_aligned =
            o->step && (uintptr_t)o->at % (length * size) == 0 && o->row % (lb_i64)length == 0;
        for (size_t i = 0; !o->at && i < length; i++)
            memcpy((char *)p.operands[k].number + i * size, o->number, size);
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no element is larger than a pack */
    const struct grid grid = {{(p.n - 1) / (length * ARRAY_BLOCK) + 1, 1, 1}, ARRAY_BLOCK, 0};
    return lb_cuda_launch(stream, call->kernel, grid, (void *[]){&p});
}

static lb_status run(lb_cuda_stream stream, const struct array_call *call, size_t rows,
                     size_t columns, const struct operand o[])
{
    const bool suits_table = call->is_tabulated && rows == 1 && columns >= TABULATED_LENGTH &&
                             o[0].step &&
                             ((uintptr_t)o[0].at | (uintptr_t)o[1].at) % PACK_SIZE == 0;
    void *table = suits_table ? lb_cuda_spare(stream, 2 * TABLE_LENGTH, UNFILLED) : NULL;
    if (!table)
        return compute(stream, call, rows, columns, o);
    const struct operand in_place[] = {{.at = table, .step = 1}, {.at = table, .step = 1}};
    lb_status status = lb_cuda_patterns(stream, table);
    status = status ? status : compute(stream, call, 1, TABLE_LENGTH, in_place);
    status = status ? status : lb_cuda_look_up(stream, columns, table, o[0].at, o[1].at);
    return lb_cuda_free(stream, table, status);
}

lb_status lb_cuda_array(lb_cuda_stream stream, const struct array_call *call, size_t n,
                        const void *const arrays[])
{
    if (n == 0)
        return LB_SUCCESS;
    struct operand operands[MOST_OPERANDS] = {{0}};
    for (int k = 0; k < MOST_OPERANDS && call->sizes[k]; k++) {
        if (!arrays[k])
            return lb_cuda_noted(LB_BAD_BUFFER);
        operands[k] = (struct operand){.at = (void *)arrays[k], .step = 1};
    }
    return run(stream, call, 1, n, operands);
}

static int by_name(const void *name, const void *call)
{
    return strcmp(name, ((const struct array_call *)call)->name);
}

lb_status lb_cuda_map_(lb_cuda_stream stream, const char *name, size_t rows, size_t columns,
                       const struct operand operands[])
{
    const struct array_call *call =
        bsearch(name, lb_array_calls_f32, lb_array_call_count_f32, sizeof *call, by_name);
    if (!call)
        call = bsearch(name, lb_array_calls_f64, lb_array_call_count_f64, sizeof *call, by_name);
    if (!call)
        call = bsearch(name, lb_conversions, CONVERSIONS, sizeof *call, by_name);
    return call ? run(stream, call, rows, columns, operands) : lb_cuda_noted(LB_BAD_OPERATION);
}
