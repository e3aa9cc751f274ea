/* Measures one of our functions, and rewrites its entry in the records if it keeps its promise. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "console/messages.h"
#include "console/progress.h"
#include "digests/digest.h"
#include "findings/findings.h"
#include "numbers/notation.h"
#include "verbs/verbs.h"

enum { RECORDS_VERSION = 1, DEFAULT_SECONDS = 120 };

static json_t *load_records(const char *path)
{
    json_error_t error;
    json_t *file = json_load_file(path, 0, &error);
    if (!file)
        refuse("cannot read the records in %s: %s", path, error.text);
    if (json_integer_value(json_object_get(file, "version")) != RECORDS_VERSION ||
        !json_is_object(json_object_get(file, "records")))
        refuse("%s does not hold lastbit records of version %d", path, RECORDS_VERSION);
    return file;
}

static json_t *record_of(const struct subject *s, const struct findings *found)
{
    const struct function *f = s->function;
    json_t *worst = json_array();
    for (int i = 0; i < components(f); i++)
        json_array_append_new(
            worst,
            json_string(in_hex(f->in, found->tally.of[i].worst.input.at, coordinates(f)).text));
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
    return record;
}

/* Runs for different functions may end together, so the folder is locked; and the file is replaced
   whole, so that a failed write loses nothing. */
static void store(const char *path, const struct function *f, json_t *record)
{
    char *folder = text_of("%s", path), *draft = text_of("%s.new", path),
         *key = text_of("%s %s", f->name, f->type);
    int lock = open(dirname(folder), O_RDONLY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        refuse("cannot lock the folder of %s: %s", path, strerror(errno));
    json_t *file = load_records(path);
    json_object_set_new(json_object_get(file, "records"), key, record);
    if (json_dump_file(file, draft, JSON_INDENT(2) | JSON_SORT_KEYS | JSON_REAL_PRECISION(8)) !=
            0 ||
        rename(draft, path) != 0)
        refuse("cannot write %s: %s", path, strerror(errno));
    close(lock);
    json_decref(file);
    free(folder);
    free(draft);
    free(key);
}

int run_record(const struct options *o)
{
    const char *path = o->records ? o->records : "records.json";
    struct subject s = chosen_subject(o, 1);
    const struct function *f = s.function;
    json_decref(load_records(path));
    require_writable(path);

    struct findings found = {.function = f,
                             .subject = s.name,
                             .hunt = whole_hunt(f, can_exhaust(f) ? EXHAUSTIVE : SEARCHED)};
    found.hunt.seed = o->seed;
    found.hunt.seconds = o->seconds > 0 ? o->seconds : DEFAULT_SECONDS;
    catch_interrupt();
    (can_exhaust(f) ? exhaust : search)(&s, &found.hunt, &found.tally);
    found.complete = !interrupted();
    print_findings(&found);

    int status = count_broken(&found.tally) ? EXIT_FAILED
                 : found.complete           ? EXIT_PASSED
                                            : EXIT_INTERRUPTED;
    if (status == EXIT_PASSED)
        store(path, f, record_of(&s, &found));
    printf("%s: %s\n", path, status == EXIT_PASSED ? "rewritten" : "left as it was");
    close_subject(&s);
    return status;
}
