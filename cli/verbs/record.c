/* Measures one of our functions, and rewrites its entry in the records if it keeps its promise.
   Either way, the store keeps what was found. */
#include <math.h>
#include <stdlib.h>

#include "console/messages.h"
#include "console/progress.h"
#include "digests/digest.h"
#include "findings/records.h"
#include "findings/store.h"
#include "numbers/notation.h"
#include "verbs/verbs.h"

enum { DEFAULT_SECONDS = 120 };

static json_t *record_of(const struct subject *s, const struct findings *found)
{
    const struct function *f = s->function;
    json_t *worst = json_array();
    for (int i = 0; i < components(f); i++)
        json_array_append_new(
            worst, json_string(point_text(f, &found->tally.of[i].worst.input, in_hex).text));
    struct batch inputs = quick_inputs(f);
    json_t *record = json_pack("{ss sf so sI so}", "evidence", method_names[found->hunt.method],
                               "max_ulp", ceil(max_ulp(&found->tally) * 1e5) / 1e5, "worst_inputs",
                               worst, "evaluations", (json_int_t)found->tally.evaluations,
                               "quick_digest", digest_to_json(quick_digest(s, &inputs)));
    free_batch(&inputs);
    if (can_exhaust(f))
        json_object_set_new(record, "full_digest", digest_to_json(full_digest(s)));
    else
        json_object_set_new(record, "seconds", json_real(found->hunt.seconds));
    if (found->tally.swept)
        json_object_set_new(record, "swept", json_integer((json_int_t)found->tally.swept));
    return record;
}

static char *store_beside(const char *records)
{
    const char *slash = strrchr(records, '/');
    return text_of("%.*shard_inputs.txt", slash ? (int)(slash + 1 - records) : 0, records);
}

static int record_function(const struct options *o, const char *path)
{
    struct subject s = chosen_subject(o, 1);
    const struct function *f = s.function;
    struct findings found = {.function = f,
                             .subject = s.name,
                             .hunt = whole_hunt(f, can_exhaust(f) ? EXHAUSTIVE : SEARCHED)};
    found.hunt.seed = o->seed;
    found.hunt.seconds = o->seconds > 0 ? o->seconds : DEFAULT_SECONDS;
    char *store = o->store ? text_of("%s", o->store) : store_beside(path);
    require_store(store);
    if (!can_exhaust(f))
        found.hunt.stored = read_stores(f, &found.hunt, true, store);
    catch_interrupt();
    (can_exhaust(f) ? exhaust : search)(&s, &found.hunt, &found.tally);
    found.complete = !interrupted();
    print_findings(&found);
    add_to_store(store, &found);

    int status = count_broken(&found.tally) ? EXIT_FAILED
                 : found.complete           ? EXIT_PASSED
                                            : EXIT_INTERRUPTED;
    if (status == EXIT_PASSED)
        store_record(path, f, record_of(&s, &found));
    free(found.hunt.stored.at);
    free(store);
    close_subject(&s);
    return status;
}

/* Only a sum has a judge. The tests hold the other operations to their specifications. */
static int record_operation(const struct options *o, const char *path)
{
    struct subject s = chosen_subject(o, 1);
    if (o->store)
        refuse("%s has cases of its own, so it takes no --store", s.function->name);
    json_t *record = json_object();
    const int status = s.function->kind == A_SUM ? measure_sum(&s, o, record) : EXIT_PASSED;
    struct test_case *cases = quick_cases(s.function);
    json_object_set_new(record, "quick_digest", digest_to_json(digest_of_cases(&s, cases)));
    if (status == EXIT_PASSED)
        store_record(path, s.function, record);
    else
        json_decref(record);
    free_cases(cases);
    close_subject(&s);
    return status;
}

int run_record(const struct options *o)
{
    const char *path = o->records ? o->records : "records.json";
    require_records(path);
    const struct function *f = find_entry(word(o, 0), word(o, 1));
    int status = (f->operation ? record_operation : record_function)(o, path);
    printf("%s: %s\n", path, status == EXIT_PASSED ? "rewritten" : "left as it was");
    return status;
}
