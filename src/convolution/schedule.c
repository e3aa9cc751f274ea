/* Chooses the kernel for each phase of a convolution, and shares it among threads. No choice
   changes a result's bits. */
#include "convolution/kernels.h"
#include "runtime/builds.h"
#include "runtime/fp_mode.h"

#define DECLARE(build, ...) \
    extern const struct convolvers lb_convolvers_f32_##build, lb_convolvers_f64_##build;
#define LIST(build, ...) {&lb_convolvers_f32_##build, &lb_convolvers_f64_##build},
LB_BUILDS(DECLARE, )
static const struct convolvers *const convolvers[][2] = {LB_BUILDS(LIST, )};

/* Threads take whole units of one of the part's ranges. */
struct job {
    struct part whole;
    convolver *kernel;
    enum { MEMBERS, ROWS, COLUMNS } cut;
    int64_t unit;
};

static struct range *range_to_cut(const struct job *j, struct part *p)
{
    return j->cut == MEMBERS ? &p->members : j->cut == ROWS ? &p->rows : &p->columns;
}

static lb_status run_part(const void *job, __attribute__((unused)) int64_t call, int64_t first,
                          int64_t end)
{
    const struct job *j = job;
    struct part p = j->whole;
    struct range *cut = range_to_cut(j, &p);
    *cut = (struct range){first * j->unit, least(end * j->unit, cut->end)};
    const fp_mode saved = enter_default_mode();
    const lb_status status = j->kernel(&p);
    restore_mode(saved);
    return status;
}

/* The groups should fill half of the lanes, and have too few rows to repay unfolding. Their padded
   images must not be much larger than what they read and write. */
static bool is_depthwise(const lb_convolution *s, int64_t lanes)
{
    enum { FEW_ROWS = 8, SMALL_IMAGE = 1024 };
    double padded = 1, image = 1, results = 1;
    for (int i = 0; i < 3; i++) {
        padded *= (double)(reach_of(s, i).end - reach_of(s, i).first);
        image *= s->size[i];
        results *= (double)s->places.length[i + 1];
    }
    return s->count > 1 && 2 * s->count >= lanes && s->rows <= FEW_ROWS && points_in(&s->terms) &&
           image > 0 && padded <= 4 * (image + results) + SMALL_IMAGE;
}

/* Threads that share the rows each pack all of the image, and those that share the places each read
   all of the weights. */
static lb_status run_phase(const struct problem *p, const lb_convolution *s)
{
    enum { MANY_MEMBERS = 8 };
    const struct convolvers *k = convolvers[lb_chosen_build()][p->operand[0].type == LB_TYPE_F64];
    const int64_t columns = points_in(&s->places);
    struct job j = {
        {&p->convolution, s, {0, s->count}, {0, s->rows}, {0, columns}}, k->unfolded, MEMBERS, 1};
    if (is_depthwise(s, k->lanes)) {
        j.kernel = k->depthwise;
        j.unit = k->lanes;
    } else if (s->count < MANY_MEMBERS) {
        j.cut = s->rows > columns ? ROWS : COLUMNS;
        j.unit = j.cut == ROWS ? k->rows : k->lanes;
    }
    const int64_t pieces = rounded_up(range_to_cut(&j, &j.whole)->end, j.unit);
    const double nanoseconds = 0.006 * (double)size_of(p->operand[0].type) * (double)s->count *
                               (double)(s->rows + 4) * (double)columns *
                               (double)(points_in(&s->terms) + 8);
    return lb_share_(p->pool, run_part, &j, (struct work){1, pieces, nanoseconds / (double)pieces});
}

lb_status lb_cpu_convolution(const struct problem *p)
{
    lb_status status = LB_SUCCESS;
    for (int64_t i = 0; i < phases_of(&p->convolution) && !status; i++) {
        const lb_convolution phase = phase_of(&p->convolution, i);
        status = run_phase(p, &phase);
    }
    return status;
}
