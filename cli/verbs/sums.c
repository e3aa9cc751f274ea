/* What eval, ulp and record do when their function is a sum. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "console/messages.h"
#include "console/progress.h"
#include "findings/findings.h"
#include "findings/sums.h"
#include "hunt/input_list.h"
#include "numbers/notation.h"
#include "verbs/verbs.h"

enum { DEFAULT_SECONDS = 10 };

static void print_verdict(void *context, const struct test_case *c, const struct sum_verdict *v)
{
    const struct type *t = type_of_code(out_of(&c->p)->type);
    char exact[64];
    write_exact(exact, sizeof exact, v->exact);
    if (t->parts == 2)
        puts(v->part ? "imaginary part" : "real part");
    printf("  result  %s  %s\n  exact   %s\n", in_hex(t, &v->result, 1).text,
           in_decimal(t, &v->result, 1).text, exact);
    if (v->of.fault)
        printf("  error   %s\n", fault_names[v->of.fault]);
    else
        printf("  error   %.6g ulp%s\n", v->of.ulp, v->of.rounded ? ", correctly rounded" : "");
    (void)context;
}

/* A dot product's numbers are x0 y0 x1 y1 and so on. */
int eval_sum(const struct options *o)
{
    struct function term = *find_entry(word(o, 0), word(o, 1));
    term.inputs = 1 + reads_y(term.operation);
    struct numbers list = read_terms(&term, o->word_count - 2, o->words + 2);
    struct subject s = chosen_subject(o, 1);
    const int parts = term.in->parts, each = coordinates(&term);
    const lb_i64 count = (lb_i64)list.count;
    struct test_case c = laid_out(bare_case(s.function, 1, &(lb_i64){count / each}), AS_ROWS, NULL);
    for (lb_i64 i = 0; i < count; i++)
        set_bits(line_of(&c, i % each >= parts, 0), i / each, (int)(i % parts), list.at[i]);
    run_case(&s, &c);
    printf("%s %s, %s\n", term.name, term.type, s.name);
    judge_case(&c, print_verdict, NULL);
    free_case(&c);
    free(list.at);
    close_subject(&s);
    return EXIT_PASSED;
}

static struct sum_findings hunt(const struct subject *s, const struct options *o)
{
    struct sum_findings found = {s, o->seed, o->evaluations, .seconds = o->seconds};
    if (!found.budget && found.seconds <= 0)
        found.seconds = DEFAULT_SECONDS;
    catch_interrupt();
    hunt_sum(&found);
    if (!o->json)
        print_sum_findings(&found);
    return found;
}

int ulp_of_sum(const struct options *o)
{
    if (o->exhaustive || o->sample || o->inputs || o->low || o->shards || o->plot || o->store)
        refuse("%s is searched on arrays of its own, so it takes none of --exhaustive, --sample, "
               "--inputs, --range, --shard, --plot and --store",
               word(o, 0));
    if (o->output)
        require_writable(o->output);
    struct subject s = chosen_subject(o, 1);
    struct sum_findings found = hunt(&s, o);
    deliver_json(sum_findings_to_json(&found), o->json, o->output);
    close_subject(&s);
    if (o->max_ulp >= 0 && (found.worst.ulp > o->max_ulp || found.broken.count))
        return EXIT_FAILED;
    return found.complete ? EXIT_PASSED : EXIT_INTERRUPTED;
}

int measure_sum(const struct subject *s, const struct options *o, json_t *record)
{
    struct sum_findings found = hunt(s, o);
    json_object_update_new(record,
                           json_pack("{ss sf s[o] sI sI sf}", "evidence", "searched", "max_ulp",
                                     ceil(found.worst.ulp * 1e5) / 1e5, "worst_inputs",
                                     json_sprintf("line %lld of case %" PRIu64,
                                                  (long long)found.worst.line, found.worst.seed),
                                     "evaluations", (json_int_t)found.evaluations, "ties",
                                     (json_int_t)found.ties, "seconds", found.seconds));
    return found.broken.count ? EXIT_FAILED : found.complete ? EXIT_PASSED : EXIT_INTERRUPTED;
}
