#include "findings/sums.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cases/drawing.h"
#include "console/messages.h"
#include "console/progress.h"
#include "numbers/notation.h"

enum { CASES_IN_ROUND = 32, SHOWN_NUMBERS = 16, SUM_FINDINGS_VERSION = 1 };

void write_exact(char *text, size_t size, mpfr_srcptr exact)
{
    if (!mpfr_regular_p(exact)) {
        snprintf(text, size, "%g", mpfr_nan_p(exact) ? (double)NAN : mpfr_get_d(exact, MPFR_RNDN));
        return;
    }
    mpfr_snprintf(text, size, "%.25Rg", exact);
}

static void describe(struct sum_example *e, const struct test_case *c, const struct sum_verdict *v)
{
    const int factors = 1 + reads_y(c->p.operation), parts = c->f->in->parts;
    *e = (struct sum_example){e->count,
                              v->of.ulp,
                              v->of.fault,
                              e->seed,
                              v->line,
                              c->p.size[0],
                              .kind = line_kind_name(c->p.operation, c->kinds[v->line])};
    snprintf(e->result, sizeof e->result, "%.40s",
             in_decimal(type_of_code(out_of(&c->p)->type), &v->result, 1).text);
    write_exact(e->exact, sizeof e->exact, v->exact);
    char *end = e->input;
    for (lb_i64 i = 0; e->n * factors * parts <= SHOWN_NUMBERS && i < e->n * factors; i++) {
        const struct element *at = &v->elements[i / factors];
        end = stpcpy(stpcpy(end, i ? " " : ""),
                     in_hex(c->f->in, i % factors ? at->y : at->x, parts).text);
    }
}

static void take_verdict(void *context, const struct test_case *c, const struct sum_verdict *v)
{
    struct sum_findings *found = context;
    found->evaluations++;
    found->ties +=
        !adds_exponentials(c->p.operation) && v->of.ulp == 0.5 && mpfr_min_prec(v->exact) <= 54;
    if (!found->worst.count++ || v->of.ulp > found->worst.ulp)
        describe(&found->worst, c, v);
    if (!v->keeps_promise && !found->broken.count++)
        describe(&found->broken, c, v);
}

static void merge_example(struct sum_example *into, const struct sum_example *e)
{
    uint64_t count = into->count + e->count;
    if (e->count && (!into->count || e->ulp > into->ulp))
        *into = *e;
    into->count = count;
}

static struct sum_findings examine_case(const struct subject *s, uint64_t seed)
{
    struct test_case c = drawn_case(s->function, seed);
    struct sum_findings found = {.elements = (uint64_t)(c.p.count * c.p.size[0])};
    found.worst.seed = found.broken.seed = seed;
    run_case(s, &c);
    judge_case(&c, take_verdict, &found);
    free_case(&c);
    return found;
}

void hunt_sum(struct sum_findings *found)
{
    struct progress progress = start_progress();
    double done = 0;
    for (uint64_t first = found->seed << 32; done < 1 && !interrupted(); first += CASES_IN_ROUND) {
        struct sum_findings *of = allocate(CASES_IN_ROUND, sizeof *of);
#pragma omp parallel for schedule(dynamic)
        for (uint64_t k = 0; k < CASES_IN_ROUND; k++)
            of[k] = examine_case(found->subject, first + k);
        for (int k = 0; k < CASES_IN_ROUND; k++) {
            found->evaluations += of[k].evaluations;
            found->elements += of[k].elements;
            found->ties += of[k].ties;
            merge_example(&found->worst, &of[k].worst);
            merge_example(&found->broken, &of[k].broken);
        }
        free(of);
        done = fmax(found->budget ? (double)found->evaluations / (double)found->budget : 0,
                    found->seconds > 0 ? (seconds_now() - progress.started) / found->seconds : 0);
        show_progress(&progress, fmin(done, 1), found->worst.ulp);
    }
    end_progress(&progress);
    found->complete = !interrupted();
}

static void print_example(const struct sum_example *e)
{
    printf("  input   line %lld of case %" PRIu64 ": %lld elements, %s\n", (long long)e->line,
           e->seed, (long long)e->n, e->kind);
    if (*e->input)
        printf("          %s\n", e->input);
    printf("  result  %s\n  exact   %s\n", e->result, e->exact);
}

void print_sum_findings(const struct sum_findings *found)
{
    const struct function *f = found->subject->function;
    printf("%s %s, %s\n%ssearched: %" PRIu64 " results of %" PRIu64 " elements, seed %" PRIu64,
           f->name, f->type, found->subject->name,
           found->complete ? "" : "INTERRUPTED, so only partly ", found->evaluations,
           found->elements, found->seed);
    if (found->ties)
        printf("; %" PRIu64 " were exact ties", found->ties);
    printf("\n\nlargest error %.6g ulp\n", found->worst.ulp);
    print_example(&found->worst);
    if (found->broken.count) {
        printf("\nFAILURE: %" PRIu64 " results break the promise, such as by %s\n",
               found->broken.count,
               found->broken.fault ? fault_names[found->broken.fault] : "their error");
        print_example(&found->broken);
    } else if (f->bound > 0.5) {
        printf("\nevery result is within %g ulp, with no wrong infinity or NaN\n", f->bound);
    } else {
        puts("\nevery result is correctly rounded");
    }
}

static json_t *example_to_json(const struct sum_example *e)
{
    return json_pack("{sf ss* so sI sI ss ss* ss ss}", "ulp", e->ulp, "fault",
                     e->fault ? fault_names[e->fault] : NULL, "case",
                     json_sprintf("%" PRIu64, e->seed), "line", (json_int_t)e->line, "n",
                     (json_int_t)e->n, "kind", e->kind, "input", *e->input ? e->input : NULL,
                     "result", e->result, "exact", e->exact);
}

json_t *sum_findings_to_json(const struct sum_findings *found)
{
    return json_pack(
        "{ss si ss ss ss ss sb sf sI sI sI sI sI so so}", "format", "lastbit ulp of a sum",
        "version", SUM_FINDINGS_VERSION, "function", found->subject->function->name, "type",
        found->subject->function->type, "subject", found->subject->name, "evidence", "searched",
        "complete", found->complete, "max_ulp", found->worst.ulp, "evaluations",
        (json_int_t)found->evaluations, "elements", (json_int_t)found->elements, "ties",
        (json_int_t)found->ties, "seed", (json_int_t)found->seed, "broken_promises",
        (json_int_t)found->broken.count, "worst", example_to_json(&found->worst), "broken",
        found->broken.count ? example_to_json(&found->broken) : json_null());
}
