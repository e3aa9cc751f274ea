/* The product by a sparse matrix on the CPU. The terms are grouped by their targets, once if the
   members share them. The kernel then works on x and y where they lie, or else on panels of their
   columns. The time and the memory follow the terms, whatever the numbers of rows. */
#include "runtime/builds.h"
#include "runtime/counts.h"
#include "runtime/fp_mode.h"
#include "runtime/platform.h"
#include "scatters/entry.h"
#include "scatters/one_column.h"
#include "scatters/panels.h"

#define DECLARE(build, ...) segment_sums lb_segment_sums_##build;
#define ENTRY(build, ...) lb_segment_sums_##build,
LB_BUILDS(DECLARE, )
static segment_sums *const kernels[] = {LB_BUILDS(ENTRY, )};

/* Panels stay in the first cache if they can. Rows of neighbours are best read in long runs. */
enum { PANEL_BYTES = 24 << 10, FEWEST_COLUMNS = 16, SHORTEST_RUN = 256 };

struct progress {
    const struct sparse_product *p;
    struct segments segments;
    lb_i64 grouped; /* the member whose segments those are, or -1 */
    lb_i64 columns; /* of a panel */
    char *panels;
    struct column_sum *sums;
};

static bool is_outside(const struct strided *indices, lb_i64 member, lb_i64 k, lb_i64 rows)
{
    const lb_i64 *index = start_of(indices, member), step = indices->step[0];
    for (lb_i64 j = 0; j < k; j++)
        if ((lb_u64_)index[j * step] >= (lb_u64_)rows)
            return true;
    return false;
}

/* What a member shares with a sound one before it is not read again. */
static bool has_fault(const struct sparse_product *p, lb_i64 member, bool follows_sound)
{
    const bool is_new = !follows_sound || p->target.stride;
    if ((is_new && is_outside(&p->target, member, p->k, p->n)) ||
        ((!follows_sound || p->source.stride) && is_outside(&p->source, member, p->k, p->m)))
        return true;
    const lb_i64 *target = start_of(&p->target, member), *divisor = start_of(&p->divisor, member);
    for (lb_i64 j = 0; p->divisor.type && (is_new || p->divisor.stride) && j < p->k; j++)
        if (!is_divisor(divisor[target[j * p->target.step[0]] * p->divisor.step[0]]))
            return true;
    return false;
}

static bool is_usable(const struct strided *x, lb_i64 columns)
{
    return x->type >= LB_TYPE_F32 && (x->step[1] == 1 || columns == 1);
}

static lb_i64 packed_size(const struct sparse_product *p)
{
    return size_of(p->x.type == LB_TYPE_F64 ? LB_TYPE_F64 : LB_TYPE_F32);
}

static lb_i64 packed_rows(const struct sparse_product *p, const struct strided *x, lb_i64 rows)
{
    return is_usable(x, p->d) ? 0 : least(rows, p->k);
}

static bool take_room(struct progress *w)
{
    const struct sparse_product *p = w->p;
    const lb_i64 rows = packed_rows(p, &p->x, p->m) + packed_rows(p, &p->y, p->n);
    const lb_i64 fewest = p->x.step[1] == 1 && p->y.step[1] == 1 ? SHORTEST_RUN : FEWEST_COLUMNS;
    const lb_i64 fitting = rows ? PANEL_BYTES / (rows * packed_size(p)) : p->d;
    w->columns = rows ? least(p->d, most(fitting / fewest, 1) * fewest) : p->d;
    w->panels = allocate_bytes((double)rows * (double)(w->columns * packed_size(p)));
    w->segments = lb_new_segments(p);
    return w->panels && w->segments.terms;
}

static struct some_rows rows_from(const struct strided *x, lb_i64 member, lb_i64 column)
{
    char *at = (char *)start_of(x, member) + column * x->step[1] * size_of(x->type);
    return (struct some_rows){at, x->type, {x->step[0], x->step[1]}, .list = NULL};
}

static struct panel where_it_lies(const struct some_rows *r)
{
    return (struct panel){r->at, r->step[0] * size_of(r->type), false};
}

static void multiply_columns(const struct progress *w, lb_i64 member, lb_i64 first, lb_i64 columns)
{
    const struct sparse_product *p = w->p;
    const struct segments *s = &w->segments;
    const lb_i64 pitch = columns * packed_size(p);
    struct some_rows x = rows_from(&p->x, member, first), y = rows_from(&p->y, member, first);
    struct segment_job job = {s,      where_it_lies(&x), where_it_lies(&y), columns,
                              y.type, p->accumulate};
    x.columns = y.columns = columns;
    if (!is_usable(&p->x, p->d)) {
        job.x = (struct panel){w->panels, pitch, s->term_count < p->m};
        x.count = least(s->term_count, p->m);
        x.list = job.x.is_listed ? &s->terms->source : NULL;
        x.list_pitch = sizeof *s->terms;
        lb_fill_panel(&x, &job.x);
    }
    if (!is_usable(&p->y, p->d)) {
        job.y = (struct panel){w->panels + x.count * pitch, pitch, true};
        y.count = s->count;
        y.list = &s->list->target;
        y.list_pitch = sizeof *s->list;
        if (p->accumulate)
            lb_fill_panel(&y, &job.y);
    }
    kernels[lb_chosen_build()](&job);
    if (job.y.is_listed)
        lb_empty_panel(&job.y, &y);
}

static lb_status multiply(struct progress *w, lb_i64 member)
{
    const struct sparse_product *p = w->p;
    if (w->grouped < 0 && !take_room(w))
        return LB_NO_MEMORY;
    if (w->grouped < 0 || !shares_terms(p))
        lb_find_segments(p, w->grouped = member, &w->segments);
    for (lb_i64 first = 0; first < p->d; first += w->columns)
        multiply_columns(w, member, first, least(w->columns, p->d - first));
    return LB_SUCCESS;
}

lb_status lb_cpu_sparse_product(const struct problem *problem)
{
    const struct sparse_product *p = &problem->sparse_product;
    struct progress w = {p, .grouped = -1};
    w.sums = suits_one_column(p) ? allocate_bytes((double)p->n * sizeof *w.sums) : NULL;
    lb_status status = LB_SUCCESS;
    bool is_sound = false;
    const fp_mode saved = enter_default_mode();
    for (lb_i64 member = 0; member < p->count && status != LB_NO_MEMORY; member++) {
        const bool is_done = w.sums && lb_add_one_column(p, member, w.sums);
        is_sound = is_done || !has_fault(p, member, is_sound);
        if (p->fault.type && !problem->origin)
            *(lb_i64 *)start_of(&p->fault, member) = !is_sound;
        const bool has_work = !is_done && p->k && p->d;
        const lb_status its = !is_sound ? LB_BAD_INDEX : has_work ? multiply(&w, member) : 0;
        status = its ? its : status;
    }
    restore_mode(saved);
    free_aligned(w.sums);
    free_aligned(w.panels);
    free_aligned(w.segments.terms);
    return status;
}
