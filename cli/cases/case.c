#include "cases/case.h"

#include <stdlib.h>

#include "console/messages.h"
#include "runtime/counts.h"

const struct type *type_of_code(int code)
{
    static const struct type type_bool = {"bool", 1, 8, 7, 6, .integer = true};
    static const struct type *const types[] = {NULL,       &type_bf16, &type_f16,
                                               &type_f32,  &type_f64,  &type_cf32,
                                               &type_cf64, &type_i64,  &type_bool};
    return types[code];
}

struct test_case bare_case(const struct function *f, lb_i64 members, const lb_i64 sizes[])
{
    const struct row *row = &lb_rows[f->operation];
    struct test_case c = {f, {f->operation, .count = members}, .axes = 1, .runs = 1};
    memcpy(c.p.size, sizes, (size_t)row->size_count * sizeof *sizes);
    for (int k = 0; k < row->operand_count; k++)
        c.p.operand[k].type = f->operand_types[k];
    return c;
}

struct axis {
    lb_i64 length, stride;
};

/* The runs, the members and the core axes. An operand with no core has one axis of length 1. */
static int axes_of(const struct test_case *c, int k, struct axis axes[2 + MOST_CORE])
{
    const struct operand_rule *rule = rule_of(c, k);
    axes[0] = (struct axis){c->runs, c->run_stride[k]};
    axes[1] = (struct axis){c->p.count, c->p.operand[k].stride};
    axes[2] = (struct axis){1, 0};
    for (int i = 0; i < rule->core_count; i++)
        axes[2 + i] = (struct axis){c->p.size[rule->core[i]], c->p.operand[k].step[i]};
    return 2 + (rule->core_count ? rule->core_count : 1);
}

/* The axis that takes this turn among the strides, if the last core axis is not to be dense. */
static int turned_axis(int turn, int last)
{
    enum { CHANNELS = 3 };
    if (last > CHANNELS + 1)
        return turn == last ? CHANNELS : turn + (turn >= CHANNELS);
    return turn >= last - 1 ? 2 * last - 1 - turn : turn;
}

void lay_out(struct test_case *c, int k, enum layout layout, int repeats, struct random *random)
{
    struct strided *x = &c->p.operand[k];
    struct axis axes[2 + MOST_CORE] = {{0}};
    const int count = axes_of(c, k, axes), last = count - 1;
    const bool is_matrix = rule_of(c, k)->is_matrix, is_scattered = random && layout == SCATTERED;
    lb_i64 gap = random ? draw_between(random, 0, 3) : 0;
    lb_i64 stride = random ? draw_between(random, 1, 3) : 1, end = gap + 1;
    const bool is_turned = layout == AS_COLUMNS || (is_scattered && one_in(random, 2));
    stride = is_scattered && !is_matrix ? stride : 1;
    for (int turn = last; turn >= 0; turn--) {
        const int i = is_turned ? turned_axis(turn, last) : turn;
        axes[i].stride = repeats >> i & 1 ? 0 : stride;
        stride = axes[i].stride ? most(axes[i].length, 1) * stride + gap : stride;
    }
    x->first = gap;
    for (int i = c->axes < 2; i < count; i++) {
        const lb_i64 span = most(axes[i].length - 1, 0) * axes[i].stride;
        end += span;
        if (is_scattered && !(is_matrix && i >= 2) && one_in(random, 2)) {
            axes[i].stride = -axes[i].stride;
            x->first += span;
        }
    }
    c->run_stride[k] = axes[0].stride;
    x->stride = axes[1].stride;
    for (int i = 2; i < count; i++)
        x->step[i - 2] = axes[i].stride;
    c->bytes[k] = (size_t)(end * size_of(x->type));
    x->data = memset(allocate(c->bytes[k], 1), 0xff, c->bytes[k]);
}

struct test_case laid_out(struct test_case bare, enum layout layout, struct random *random)
{
    FOR_OPERANDS (k, &bare)
        lay_out(&bare, k, layout, 0, random);
    return bare;
}

struct test_case copy_of_case(const struct test_case *c)
{
    struct test_case copy = *c;
    copy.kinds = NULL;
    FOR_OPERANDS (k, c)
        copy.p.operand[k].data =
            memcpy(allocate(c->bytes[k], 1), c->p.operand[k].data, c->bytes[k]);
    return copy;
}

void free_case(struct test_case *c)
{
    FOR_OPERANDS (k, c)
        free(c->p.operand[k].data);
    free(c->kinds);
}

lb_i64 lines_in(const struct test_case *c, int k)
{
    struct axis axes[2 + MOST_CORE];
    lb_i64 lines = 1;
    for (int i = axes_of(c, k, axes) - 2; i >= 0; i--)
        lines *= axes[i].length;
    return lines;
}

lb_i64 length_of(const struct test_case *c, int k)
{
    struct axis axes[2 + MOST_CORE];
    return axes[axes_of(c, k, axes) - 1].length;
}

struct tensor_line line_of(const struct test_case *c, int k, lb_i64 number)
{
    const struct strided *x = &c->p.operand[k];
    struct axis axes[2 + MOST_CORE];
    const int last = axes_of(c, k, axes) - 1;
    lb_i64 first = x->first;
    for (int i = last - 1; number; number /= axes[i--].length)
        first += number % axes[i].length * axes[i].stride;
    return (struct tensor_line){type_of_code(x->type), (char *)x->data + first * size_of(x->type),
                                axes[last].length, axes[last].stride * size_of(x->type)};
}

/* Along the batch, an input that repeats has the length 1. Every other one then drops that axis, if
   it is the first. */
const lb_request *request_of(const struct test_case *c, struct request_room *room)
{
    room->request = (lb_request){.operation = c->p.operation};
    memcpy(&room->request.attributes, c->p.attribute, sizeof c->p.attribute);
    FOR_OPERANDS (k, c) {
        const struct strided *x = &c->p.operand[k];
        struct axis axes[2 + MOST_CORE];
        int count = 0;
        axes_of(c, k, axes);
        for (int i = 2 - c->axes; i < 2 + rule_of(c, k)->core_count; i++) {
            const bool repeats = i < 2 && !axes[i].stride;
            room->shapes[k][count] = repeats ? 1 : axes[i].length;
            room->strides[k][count] = axes[i].stride;
            count += !repeats || count || k % 2 == 0;
        }
        room->request.operands[k] =
            (lb_tensor){x->data, x->type, count, room->shapes[k], room->strides[k], x->first};
    }
    return &room->request;
}

lb_status compute_on_host(const struct test_case *c)
{
    struct request_room room;
    const lb_status status = lb_compute(request_of(c, &room));
    if (status && status != LB_NOT_POSITIVE_DEFINITE && status != LB_BAD_INDEX)
        refuse("%s %s: %s", c->f->name, c->f->type, lb_status_message(status));
    return status;
}

uint64_t hash_of_results(const struct test_case *c)
{
    uint64_t hash = 1;
    FOR_OPERANDS (k, c) {
        const struct type *t = type_of_code(c->p.operand[k].type);
        for (size_t i = 0; rule_of(c, k)->is_result && i < c->bytes[k] * 8 / (size_t)t->bits; i++)
            hash = mix(hash + get_part(t, c->p.operand[k].data, i));
    }
    return hash;
}
