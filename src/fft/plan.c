#include "fft/plan.h"

#include "operations/row.h"
#include "runtime/builds.h"
#include "runtime/fp_mode.h"
#include "runtime/platform.h"
#include "sums/arguments.h"

#define DECLARE(build, ...) fft_planner lb_fft_planner_f32_##build, lb_fft_planner_f64_##build;
#define LIST(build, ...) {lb_fft_planner_f32_##build, lb_fft_planner_f64_##build},
LB_BUILDS(DECLARE, )
static fft_planner *const planners[][2] = {LB_BUILDS(LIST, )};

/* A larger workspace is not kept. */
#define MOST_SPARE_BYTES ((size_t)128 << 20)

static struct fft_block *new_block(double bytes)
{
    struct fft_block *block = allocate_bytes(bytes + (double)sizeof *block);
    if (block)
        *block = (struct fft_block){NULL, (size_t)bytes};
    return block;
}

void *lb_fft_table(lb_fft_plan *plan, lb_i64 count, size_t size)
{
    struct fft_block *block = new_block((double)count * (double)size);
    if (!block)
        return NULL;
    block->next = plan->blocks;
    plan->blocks = block;
    plan->bytes += block->bytes;
    return block + 1;
}

static struct fft_block *exchange_spare(const lb_fft_plan *plan, struct fft_block *block)
{
    return atomic_exchange(&((lb_fft_plan *)plan)->spare, block);
}

void *lb_fft_borrow(const lb_fft_plan *plan, lb_i64 count, size_t size)
{
    const double bytes = (double)count * (double)size;
    struct fft_block *block = exchange_spare(plan, NULL);
    if (!block || (double)block->bytes < bytes) {
        free_aligned(block);
        block = new_block(bytes);
    }
    return block ? block + 1 : NULL;
}

void lb_fft_hand_back(const lb_fft_plan *plan, void *workspace)
{
    struct fft_block *block = (struct fft_block *)workspace - 1;
    free_aligned(block->bytes > MOST_SPARE_BYTES ? block : exchange_spare(plan, block));
}

static lb_status check_key(int operation, int type, lb_i64 n)
{
    if (operation != LB_FFT && operation != LB_RFFT && operation != LB_IRFFT)
        return LB_BAD_OPERATION;
    if (type < 0 || type > LB_TYPE_CF64 || !lb_rows[operation].operands[0].types[type])
        return LB_BAD_TYPE;
    return lb_rows[LB_FFT].check(&(struct problem){.fft.n = n}) ? LB_BAD_N : LB_SUCCESS;
}

lb_status lb_fft_create(lb_fft_plan **plan, int operation, int type, lb_i64 n)
{
    if (!plan)
        return LB_MISSING_OPERAND;
    *plan = NULL;
    const lb_status status = check_key(operation, type, n);
    if (status)
        return status;
    lb_fft_plan *made = allocate_bytes(sizeof *made);
    if (!made)
        return LB_NO_MEMORY;
    *made = (lb_fft_plan){.operation = operation, .n = n};
    const fp_mode saved = enter_default_mode();
    const bool is_ready = planners[lb_chosen_build()][is_wide(type)](made);
    restore_mode(saved);
    if (!is_ready) {
        lb_fft_destroy(made);
        return LB_NO_MEMORY;
    }
    *plan = made;
    return LB_SUCCESS;
}

lb_status lb_fft_run_job(const lb_fft_plan *plan, const struct fft_job *job)
{
    const fp_mode saved = enter_default_mode();
    const lb_status status = plan->run(plan, job);
    restore_mode(saved);
    return status;
}

lb_status lb_fft_run(const lb_fft_plan *plan, const void *x, void *y, int flag, double scale)
{
    if (!plan || !x || !y)
        return LB_MISSING_OPERAND;
    return lb_fft_run_job(plan, &(struct fft_job){{(void *)x, 1, 0}, {y, 1, 0}, 1, flag, scale});
}

void lb_fft_destroy(lb_fft_plan *plan)
{
    if (!plan)
        return;
    for (struct fft_block *block = plan->blocks, *next = NULL; block; block = next) {
        next = block->next;
        free_aligned(block);
    }
    free_aligned(plan->spare);
    free_aligned(plan);
}
