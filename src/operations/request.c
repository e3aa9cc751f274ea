#include "operations/request.h"

#include <string.h>

_Static_assert((int)MOST_OPERANDS <= LB_MAX_OPERANDS, "a request must hold every operand");
_Static_assert(sizeof(union attribute[MOST_ATTRIBUTES]) <= sizeof(lb_attributes), "and attribute");

enum { UNBOUND = -1 };

/* A size that overflows is refused, as no memory could hold its tensor. */
static bool has_valid_shape(const lb_tensor *t, int core_count)
{
    bool is_valid = t->axes >= core_count && t->axes <= LB_MAX_AXES && (t->shape || !t->axes);
    lb_i64 size = 1;
    for (int i = 0; is_valid && i < t->axes; i++)
        is_valid =
            t->shape[i] >= 0 && !__builtin_mul_overflow(size, t->shape[i] ? t->shape[i] : 1, &size);
    return is_valid;
}

static lb_status check_operand(const lb_tensor *t, const struct operand_rule *rule, int first_type)
{
    if (!t->type)
        return rule->is_optional ? LB_SUCCESS : LB_MISSING_OPERAND;
    if (first_type < 0 || first_type > LB_TYPE_CF64 || t->type < 0 || t->type > LB_TYPE_BOOL ||
        !(rule->types[first_type] >> t->type & 1))
        return LB_BAD_TYPE;
    return has_valid_shape(t, rule->core_count) ? LB_SUCCESS : LB_BAD_SHAPE;
}

/* Gives the problem an operand, and binds its core dimensions. The walk's other axes are still
   those of the whole batch. */
static lb_status bind(const lb_tensor *t, const struct operand_rule *rule, int k, struct walk *w,
                      struct problems *all)
{
    struct strided *x = &all->first.operand[k];
    const int batch = t->axes - rule->core_count, skipped = w->other_count - batch;
    if (skipped < 0 || (skipped && rule->is_result))
        return LB_BAD_SHAPE;
    *x = (struct strided){rule->name, t->data, t->type, t->offset, {0}, 0};
    lb_i64 elements = 1;
    bool collides = false;
    for (int i = t->axes - 1; i >= 0; elements *= t->shape[i--]) {
        const lb_i64 n = t->shape[i], stride = n == 1 ? 0 : t->strides ? t->strides[i] : elements;
        collides |= rule->is_result && n > 1 && !stride;
        if (i < batch) {
            struct shared_axis *axis = &w->others[skipped + i];
            if (n != axis->length && (n != 1 || rule->is_result))
                return LB_BAD_SHAPE;
            axis->stride[k] = stride;
        } else {
            lb_i64 *size = &all->first.size[rule->core[i - batch]];
            if (*size != UNBOUND && *size != n)
                return LB_BAD_SHAPE;
            *size = n;
            x->step[i - batch] = stride;
        }
    }
    return !elements ? LB_SUCCESS : !t->data ? LB_MISSING_OPERAND : collides ? LB_BAD_STRIDES : 0;
}

/* Whether a matrix lies by rows or by columns. If so, one of its steps is left 1 and the other a
   leading dimension, since those along an axis of length 1 are free. */
static bool lies_as_in_blas(struct problem *p, int k)
{
    const int *core = lb_rows[p->operation].operands[k].core;
    const lb_i64 lengths[] = {p->size[core[0]], p->size[core[1]]};
    lb_i64 *step = p->operand[k].step;
    for (int along = 1; along >= 0; along--) {
        const lb_i64 length = lengths[along], lines = lengths[!along];
        const bool is_one_line = lines <= 1 || length == 0;
        if ((length <= 1 || lines == 0 || step[along] == 1) &&
            (is_one_line || step[!along] >= length)) {
            step[along] = 1;
            step[!along] = !is_one_line ? step[!along] : length ? length : 1;
            return true;
        }
    }
    return false;
}

static lb_status check_matrices(struct problem *p, const char **culprit)
{
    const struct row *row = &lb_rows[p->operation];
    for (int k = 0; k < row->operand_count; k++)
        if (row->operands[k].is_matrix && !lies_as_in_blas(p, k) && has_elements(p, k)) {
            *culprit = row->operands[k].name;
            return LB_BAD_STRIDES;
        }
    return LB_SUCCESS;
}

/* A stack of matrices times one matrix is a single product, if their rows are evenly spaced. */
static void join_members(struct problem *p, int dimension)
{
    const struct row *row = &lb_rows[p->operation];
    const lb_i64 length = p->size[dimension];
    struct problem joined = *p;
    joined.size[dimension] *= p->count;
    joined.count = 1;
    for (int k = 0; k < row->operand_count; k++) {
        struct strided *x = &joined.operand[k];
        lb_i64 expected = 0;
        for (int i = 0; i < row->operands[k].core_count; i++)
            if (row->operands[k].core[i] == dimension) {
                x->step[i] = length == 1 ? x->stride : x->step[i];
                expected = x->step[i] * length;
            }
        if (x->stride != expected)
            return;
    }
    const char *unused = NULL;
    if (!check_matrices(&joined, &unused))
        *p = joined;
}

static lb_status bind_operands(const lb_request *r, const struct row *row, struct walk *w,
                               struct problems *all)
{
    lb_status status = LB_SUCCESS;
    for (int k = 0; k < row->operand_count && !status; k++) {
        all->culprit = row->operands[k].name;
        status = check_operand(&r->operands[k], &row->operands[k], r->operands[0].type);
    }
    if (status)
        return status;
    const lb_tensor *result = &r->operands[first_result(row)];
    w->other_count = result->axes - row->operands[first_result(row)].core_count;
    for (int i = 0; i < w->other_count; i++)
        w->others[i] = (struct shared_axis){result->shape[i], {0}};
    for (int k = 0; k < row->operand_count && !status; k++) {
        all->culprit = row->operands[k].name;
        status = r->operands[k].type ? bind(&r->operands[k], &row->operands[k], k, w, all) : status;
    }
    all->culprit = status ? all->culprit : NULL;
    return status;
}

lb_status lb_problems_of(const lb_request *r, struct shared_axis room[], struct problems *all)
{
    const struct row *row = r ? row_of(r->operation) : NULL;
    struct problem *p = &all->first;
    struct walk walk, *w = &walk;
    all->count = 0;
    all->culprit = NULL;
    if (!row)
        return LB_BAD_OPERATION;
    *p = (struct problem){.operation = r->operation};
    memcpy(p->attribute, &r->attributes, sizeof p->attribute);
    for (int i = 0; i < row->size_count; i++)
        p->size[i] = UNBOUND;
    lb_status status = bind_operands(r, row, w, all);
    if (!status && row->check)
        status = row->check(p);
    if (status || !calls_in_walk(w))
        return status;

    int kept = 0;
    for (int i = 0; i < w->other_count; i++)
        if (w->others[i].length != 1)
            w->others[kept++] = w->others[i];
    w->other_count = kept;
    choose_line(w, merit_as_lines, row->operands[0].core_count == 1 ? p->operand[0].step[0] : 0);
    all->axis_count = w->other_count;
    all->axes = memcpy(room, w->others, (size_t)w->other_count * sizeof *room);
    p->count = w->line.length;
    for (int k = 0; k < row->operand_count; k++)
        p->operand[k].stride = w->line.stride[k];
    status = check_matrices(p, &all->culprit);
    if (!status && row->joins >= 0 && p->count > 1)
        join_members(p, row->joins);
    all->count = !status && has_work(p) ? calls_in_walk(w) : 0;
    return status;
}
