#include "hunt/tally.h"

#include <stdlib.h>

#include "console/messages.h"

/* Among equal errors, the input with the lowest bit patterns stands. */
static bool outranks(const struct example *a, const struct example *b)
{
    if (a->ulp != b->ulp)
        return a->ulp > b->ulp;
    for (int i = 0; i < MAX_COORDINATES; i++)
        if (a->input.at[i] != b->input.at[i])
            return a->input.at[i] < b->input.at[i];
    return false;
}

static void add_example(struct example *kept, const struct example *more)
{
    uint64_t count = kept->count + more->count;
    if (more->count && (!kept->count || outranks(more, kept)))
        *kept = *more;
    kept->count = count;
}

void count_in(struct tally *t, const struct function *f, const struct point *p,
              const struct result *y, const struct judgement *j)
{
    t->evaluations++;
    t->outside_domain += !j->in_domain;
    for (int i = 0; i < components(f) && j->in_domain; i++) {
        const struct verdict *v = &j->of[i];
        struct example example = {1, v->ulp, *p, *y};
        t->of[i].rounded += v->rounded;
        add_example(v->fault ? &t->of[i].faults[v->fault] : &t->of[i].worst, &example);
        if (!v->fault && !keeps_promise(f, v))
            add_example(&t->of[i].broken, &example);
    }
}

void add_tally(struct tally *t, const struct tally *more)
{
    t->evaluations += more->evaluations;
    t->outside_domain += more->outside_domain;
    t->swept += more->swept;
    for (int i = 0; i < MAX_COMPONENTS; i++) {
        t->of[i].rounded += more->of[i].rounded;
        add_example(&t->of[i].worst, &more->of[i].worst);
        add_example(&t->of[i].broken, &more->of[i].broken);
        for (int kind = 0; kind < FAULT_KINDS; kind++)
            add_example(&t->of[i].faults[kind], &more->of[i].faults[kind]);
    }
}

int worst_component(const struct tally *t) { return t->of[1].worst.ulp > t->of[0].worst.ulp; }
double max_ulp(const struct tally *t) { return t->of[worst_component(t)].worst.ulp; }

uint64_t count_faults(const struct tally *t)
{
    uint64_t count = 0;
    for (int i = 0; i < MAX_COMPONENTS; i++)
        for (int kind = 0; kind < FAULT_KINDS; kind++)
            count += t->of[i].faults[kind].count;
    return count;
}

uint64_t count_broken(const struct tally *t)
{
    return count_faults(t) + t->of[0].broken.count + t->of[1].broken.count;
}

void examine(const struct subject *s, size_t n, const struct point *points,
             struct judgement *judgements, struct tally *t)
{
    struct result *results = allocate(n, sizeof *results);
    evaluate(s, n, points, results);
    n = failure_of(s) ? 0 : n;
#pragma omp parallel
    {
        struct tally mine = {0};
#pragma omp for schedule(dynamic, 16) nowait
        for (size_t i = 0; i < n; i++) {
            struct judgement j = judge(s->function, &points[i], &results[i]);
            count_in(&mine, s->function, &points[i], &results[i], &j);
            if (judgements)
                judgements[i] = j;
        }
#pragma omp critical(tally)
        add_tally(t, &mine);
    }
    free(results);
}
