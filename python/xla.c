#include "xla.h"

#include <string.h>

#include "tensors/operations.h"

enum { QUESTION = 1, SCALAR = 3, TEXT = 4, INVALID_ARGUMENT = 3 }; /* XLA's numbers */

/* By XLA's number for the type. */
static const struct {
    int type, size;
} types[] = {[1] = {0, 1},
             [4] = {0, 4},
             [5] = {0, 8},
             [6] = {0, 1},
             [9] = {0, 8},
             [10] = {LB_TYPE_F16, 2},
             [11] = {LB_TYPE_F32, 4},
             [12] = {LB_TYPE_F64, 8},
             [15] = {LB_TYPE_CF32, 8},
             [16] = {LB_TYPE_BF16, 2},
             [18] = {LB_TYPE_CF64, 16},
             [19] = {0, 1},
             [20] = {0, 1}};

static bool read_buffers(const struct xla_buffers *from, struct tensor t[])
{
    for (int64_t k = 0; k < from->count; k++) {
        const struct xla_buffer *b = from->buffers[k];
        if ((size_t)b->type >= sizeof types / sizeof *types || b->axes > MAX_AXES)
            return false;
        t[k].data = b->data;
        t[k].type = types[b->type].type;
        t[k].size = types[b->type].size;
        set_shape(&t[k], (int)b->axes, b->shape, NULL);
    }
    return true;
}

/* The attributes after the name are the operation, and perhaps its reduced axes from the last. */
static lb_status run_operation(const struct xla_attributes *a, struct tensor t[], int64_t count)
{
    if (a->count < 2 || a->kinds[1] != SCALAR || a->kinds[a->count - 1] != SCALAR)
        return LB_BAD_OPERATION;
    const int64_t *operation = ((const struct xla_scalar *)a->values[1])->value;
    const uint64_t *from_last = ((const struct xla_scalar *)a->values[a->count - 1])->value;
    lb_request r = {.operation = (int)*operation};
    if (!row_of(r.operation) || row_of(r.operation)->operand_count != count)
        return LB_BAD_OPERATION;
    uint64_t reduced = 0;
    for (int i = 0; i < t->axes; i++)
        reduced |= (*from_last >> (t->axes - 1 - i) & 1) << i;
    int culprit = 0;
    return run_tensors(&(struct place){0}, &r, a->count > 2 ? &reduced : NULL, t, &culprit);
}

static lb_status run(const struct xla_call *call)
{
    const struct xla_attributes *a = &call->attributes;
    const int64_t inputs = call->inputs.count, results = call->results.count;
    struct tensor t[LB_MAX_OPERANDS];
    if (a->count < 1 || a->kinds[0] != TEXT || inputs < 1 || inputs + results > LB_MAX_OPERANDS)
        return LB_BAD_OPERATION;
    if (!read_buffers(&call->inputs, t) || !read_buffers(&call->results, t + inputs))
        return LB_BAD_TYPE;

    const struct xla_text *name = a->values[0];
    const struct loop *loop = loop_named(name->start, name->length);
    if (!loop)
        return run_operation(a, t, inputs + results);
    return inputs == loop->in.count && results == loop->out.count
               ? map_tensors(&(struct place){0}, loop, t)
               : LB_BAD_OPERATION;
}

void *xla_handler(struct xla_call *call)
{
    if (call->extensions && call->extensions->type == QUESTION) {
        struct xla_answer *answer = ((struct xla_question *)call->extensions)->answer;
        answer->version = (struct xla_version){sizeof answer->version, NULL, XLA_MAJOR, XLA_MINOR};
        answer->traits = 0;
        return NULL;
    }
    lb_status status = run(call);
    struct xla_error error = {sizeof error, NULL, lb_status_message(status), INVALID_ARGUMENT};
    return status ? call->api->make_error(&error) : NULL;
}
