/* A transform is a launch for its table, one that loads its lines into a workspace, one for each
   stage, and one that stores the results. So y may be x. */
#include "device/launcher.h"
#include "fft/factors.h"
#include "sums/arguments.h"

/* A batch goes through workspaces of so many entries, or of one line. */
enum { MOST_ENTRIES = 1 << 23 };

struct transform {
    const struct launcher *l;
    const struct fft *f;
    int type;
    struct radices radices;
    lb_fft_launch p;
    void *table, *work, *other;
    lb_status status;
};

static void launch(struct transform *t, enum kernel kernel, lb_i64 items)
{
    t->p.items = items;
    struct launch all = {kernel,
                         t->type,
                         {rounded_up(t->p.lines * items, LB_FFT_GROUP)},
                         {ARGUMENT(t->p), ARGUMENT(t->table)}};
    struct argument *next = all.arguments + 2;
    if (kernel != FFT_ROOTS_KERNEL)
        *next++ = ARGUMENT(t->work);
    if (kernel == FFT_STAGE_KERNEL)
        *next++ = ARGUMENT(t->other);
    if (kernel == FFT_STEP_KERNEL) {
        *next++ = ARGUMENT(t->f->x.data);
        *next++ = ARGUMENT(t->f->y.data);
    }
    t->status = t->status ? t->status : lb_launch(t->l, all, 1, &t->p.first_group);
}

static void step(struct transform *t, int action, lb_i64 items)
{
    t->p.action = action;
    launch(t, FFT_STEP_KERNEL, items);
}

static void stages(struct transform *t)
{
    t->p.rows = 1;
    for (int i = 0; i < t->radices.count; t->p.rows *= t->radices.each[i++]) {
        const int radix = t->p.radix = t->radices.each[i];
        const int threads = radix > LB_FFT_LARGEST_IN_THREAD ? radix / 2 + 1 : 1;
        t->p.generator = threads > 1 ? generator_of(radix) : 0;
        launch(t, FFT_STAGE_KERNEL, t->p.m / radix * threads);
        void *results = t->other;
        t->other = t->work;
        t->work = results;
    }
}

static void allocate(struct transform *t, lb_i64 entries, void **memory)
{
    const lb_u64_ bytes = (lb_u64_)(2 * entries * size_of(t->type));
    if (!t->status)
        t->status = bytes > SIZE_MAX
                        ? t->l->driver->noted(LB_NO_MEMORY)
                        : t->l->driver->allocate(t->l->queue, (size_t)bytes, UNFILLED, memory);
}

static lb_fft_view view_of(const struct strided *x, lb_i64 line)
{
    return (lb_fft_view){x->first + line * x->stride, x->step[0], x->stride};
}

/* The complex transform has the length n, and so many threads store a line's results. The three
   rows have their operands and their attributes in the same places. */
static lb_status transform(const struct fft *f, const struct launcher *l, int form, lb_i64 n,
                           lb_i64 results)
{
    struct transform t = {l, f, part_type(f->x.type), .p = {1, .n = n, .form = form}};
    lb_fft_launch *p = &t.p;
    const bool halves = form == LB_FFT_HALVED_FROM_REAL || form == LB_FFT_HALVED_TO_REAL;
    const lb_i64 m = p->m = length_of_stages(n, form != LB_FFT_COMPLEX, &t.radices);
    const lb_i64 together = least(most(MOST_ENTRIES / m, 1), f->count);
    p->tangles = m;
    p->chirp = p->tangles + (halves ? n / 2 + 1 : 0);
    p->filter = p->chirp + (m > n ? n : 0);
    p->scale = lb_bits_in(t.type, is_unset(f->scale) ? 1 : f->scale);
    p->flag = f->inverse != 0;
    allocate(&t, p->filter + (m > n ? m : 0), &t.table);
    allocate(&t, together * m, &t.work);
    allocate(&t, together * m, &t.other);

    launch(&t, FFT_ROOTS_KERNEL, p->filter);
    if (m > n) {
        step(&t, LB_FFT_LOAD_CHIRP, m);
        stages(&t);
        step(&t, LB_FFT_KEEP_FILTER, m);
    }
    for (lb_i64 line = 0; line < f->count && !t.status; line += together) {
        p->lines = least(together, f->count - line);
        p->x = view_of(&f->x, line);
        p->y = view_of(&f->y, line);
        step(&t, LB_FFT_LOAD, m);
        stages(&t);
        if (m > n) {
            step(&t, LB_FFT_FILTER, m);
            stages(&t);
        }
        step(&t, LB_FFT_STORE, results);
    }
    t.status = l->driver->release(l->queue, t.other, t.status);
    t.status = l->driver->release(l->queue, t.work, t.status);
    return l->driver->release(l->queue, t.table, t.status);
}

lb_status lb_launch_fft(const struct problem *p, const struct launcher *l)
{
    return transform(&p->fft, l, LB_FFT_COMPLEX, p->fft.n, p->fft.n);
}

lb_status lb_launch_rfft(const struct problem *p, const struct launcher *l)
{
    const lb_i64 n = p->rfft.n;
    return !is_halved(n, false) ? transform(&p->fft, l, LB_FFT_WHOLE_FROM_REAL, n, p->rfft.m)
                                : transform(&p->fft, l, LB_FFT_HALVED_FROM_REAL, n / 2, p->rfft.m);
}

lb_status lb_launch_irfft(const struct problem *p, const struct launcher *l)
{
    const lb_i64 n = p->irfft.n;
    return !is_halved(n, true) ? transform(&p->fft, l, LB_FFT_WHOLE_TO_REAL, n, n)
                               : transform(&p->fft, l, LB_FFT_HALVED_TO_REAL, n / 2, n / 2);
}
