/* What eval, ulp and record do when their function is a sum. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "console/messages.h"
#include "console/progress.h"
#include "findings/findings.h"
#include "findings/records.h"
#include "hunt/input_list.h"
#include "numbers/notation.h"
#include "reductions/hunt.h"
#include "verbs/verbs.h"

enum { DEFAULT_SECONDS = 10 };

static struct reducer chosen_reducer(const struct sum_function *f, const struct options *o)
{
    if (o->system || o->library || o->source || o->symbol || o->flags)
        refuse("only lastbit's own %s can be checked: choose it with --backend alone", f->name);
    struct reducer reducer = our_reducer(f, o->backend);
    if (!reducer.run)
        refuse("%s", reducer.name);
    return reducer;
}

static void print_verdict(void *context, const struct sum_case *c, const struct sum_verdict *v)
{
    const struct type *t = type_of_code(c->r.result_type);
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
static struct numbers read_numbers(const struct sum_function *f, const struct options *o)
{
    const struct function term = {f->name, f->type->name, .in = f->type, .last_in = f->type,
                                  .inputs = is_dot(f->operation) ? 2 : 1};
    return read_terms(&term, o->word_count - 2, o->words + 2);
}

int eval_sum(const struct options *o)
{
    const struct sum_function *f = next_sum(NULL, word(o, 0), word(o, 1));
    struct numbers list = read_numbers(f, o);
    struct reducer reducer = chosen_reducer(f, o);
    size_t parts = (size_t)f->type->parts, each = parts * (is_dot(f->operation) ? 2 : 1);
    struct element *line = allocate(list.count + 1, sizeof *line);
    for (size_t i = 0; i < list.count; i++)
        (i % each < parts ? line[i / each].x : line[i / each].y)[i % parts] = list.at[i];
    struct sum_case c =
        empty_case(reduction_of(f, 1, (lb_i64)(list.count / each)), AS_ROWS, &(struct random){0});
    put_line(&c, 0, line);
    reducer.run(&reducer, &c);
    printf("%s %s, %s\n", f->name, f->type->name, reducer.name);
    judge_case(&c, f->bound, print_verdict, NULL);
    free_case(&c);
    free(line);
    free(list.at);
    free(reducer.name);
    return EXIT_PASSED;
}

static struct sum_findings hunt(const struct sum_function *f, const struct reducer *reducer,
                                const struct options *o)
{
    struct sum_findings found = {f, reducer->name, o->seed, o->evaluations, .seconds = o->seconds};
    if (!found.budget && found.seconds <= 0)
        found.seconds = DEFAULT_SECONDS;
    catch_interrupt();
    hunt_sum(reducer, &found);
    return found;
}

int ulp_of_sum(const struct options *o)
{
    const struct sum_function *f = next_sum(NULL, word(o, 0), word(o, 1));
    if (o->exhaustive || o->sample || o->inputs || o->low || o->shards || o->plot || o->store)
        refuse("%s is searched on arrays of its own, so it takes none of --exhaustive, --sample, "
               "--inputs, --range, --shard, --plot and --store",
               f->name);
    if (o->output)
        require_writable(o->output);
    struct reducer reducer = chosen_reducer(f, o);
    struct sum_findings found = hunt(f, &reducer, o);
    if (!o->json)
        print_sum_findings(&found);
    deliver_json(sum_findings_to_json(&found), o->json, o->output);
    free(reducer.name);
    if (o->max_ulp >= 0 && (found.worst.ulp > o->max_ulp || found.broken.count))
        return EXIT_FAILED;
    return found.complete ? EXIT_PASSED : EXIT_INTERRUPTED;
}

int record_sum(const struct options *o, const char *path)
{
    const struct sum_function *f = next_sum(NULL, word(o, 0), word(o, 1));
    if (o->store)
        refuse("%s is searched on arrays of its own, so it takes no --store", f->name);
    struct reducer reducer = chosen_reducer(f, o);
    struct sum_findings found = hunt(f, &reducer, o);
    print_sum_findings(&found);
    int status = found.broken.count ? EXIT_FAILED : found.complete ? EXIT_PASSED : EXIT_INTERRUPTED;
    uint64_t digest = 0;
    sum_digests(f, 1, &reducer, &digest);
    if (status == EXIT_PASSED)
        store_record(path, f->name, f->type->name,
                     json_pack("{ss sf s[o] sI sI so sf}", "evidence", "searched", "max_ulp",
                               ceil(found.worst.ulp * 1e5) / 1e5, "worst_inputs",
                               json_sprintf("line %lld of case %" PRIu64,
                                            (long long)found.worst.line, found.worst.seed),
                               "evaluations", (json_int_t)found.evaluations, "ties",
                               (json_int_t)found.ties, "quick_digest", digest_to_json(digest),
                               "seconds", found.seconds));
    free(reducer.name);
    return status;
}
