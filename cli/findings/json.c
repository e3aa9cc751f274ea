/* The JSON of a run. docs/command.md describes it; a change to what is read needs a new version,
   unless it is a field that may be absent. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "console/options.h"
#include "findings/findings.h"
#include "numbers/notation.h"

static const char format_name[] = "lastbit ulp";

/* The last number has a type of its own. */
static json_t *numbers_to_json(const struct type *t, const struct type *last, const uint64_t *parts,
                               int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array,
                              json_string(in_hex(i + 1 < count ? t : last, &parts[i], 1).text));
    return array;
}

json_t *digest_to_json(uint64_t digest) { return json_sprintf("%016" PRIx64, digest); }

static json_t *example_to_json(const struct function *f, const struct example *e, int component)
{
    if (!e->count)
        return json_null();
    char *hex = exact_text(f, &e->input, component, true),
         *decimal = exact_text(f, &e->input, component, false);
    json_t *json = json_pack(
        "{sI sf so ss so ss ss ss}", "count", (json_int_t)e->count, "ulp", e->ulp, "input",
        numbers_to_json(f->in, f->last_in, e->input.at, coordinates(f)), "input_decimal",
        point_text(f, &e->input, in_decimal).text, "result",
        numbers_to_json(f->out, f->last_out, e->result.at, components(f)), "result_decimal",
        result_text(f, &e->result, in_decimal).text, "exact", hex, "exact_decimal", decimal);
    free(hex);
    free(decimal);
    return json;
}

static json_t *component_to_json(const struct findings *found, int i)
{
    const struct function *f = found->function;
    const struct component_tally *c = &found->tally.of[i];
    uint64_t judged = count_judged(&found->tally);
    json_t *faults = json_object();
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        if (c->faults[kind].count)
            json_object_set_new(faults, fault_names[kind], example_to_json(f, &c->faults[kind], i));
    return json_pack("{ss sf sI sf so so so}", "name", component_name(f, i), "max_ulp",
                     c->worst.ulp, "correctly_rounded", (json_int_t)c->rounded,
                     "share_correctly_rounded", judged ? (double)c->rounded / (double)judged : 0,
                     "worst", example_to_json(f, &c->worst, i), "broken_promise",
                     example_to_json(f, &c->broken, i), "special_failures", faults);
}

static json_t *failure_to_json(const struct function *f, const struct failure *failure)
{
    return json_pack(
        "{ss sI so}", "cause", failure->cause, "suspects", (json_int_t)failure->suspects, "input",
        failure->suspects ? numbers_to_json(f->in, f->last_in, failure->input.at, coordinates(f))
                          : json_null());
}

json_t *findings_to_json(const struct findings *found)
{
    const struct function *f = found->function;
    const struct hunt *h = &found->hunt;
    const struct tally *t = &found->tally;
    const struct example *worst = &t->of[worst_component(t)].worst;
    uint64_t ends[] = {at_place(f->in, h->first), at_place(f->in, h->last)};
    json_t *parts = json_array();
    for (int i = 0; i < components(f); i++)
        json_array_append_new(parts, component_to_json(found, i));
    json_t *subject = json_string(found->subject);
    return json_pack(
        "{ss si ss ss so ss sb sf so sI sI sI sI so so sI sI sI so sf si si so so*}", "format",
        format_name, "version", FINDINGS_VERSION, "function", f->name, "type", f->type, "subject",
        subject ? subject : json_string("(a name that is not UTF-8)"), "evidence",
        method_names[h->method], "complete", found->complete, "max_ulp", worst->ulp, "worst_input",
        worst->count ? numbers_to_json(f->in, f->last_in, worst->input.at, coordinates(f))
                     : json_null(),
        "special_failures", (json_int_t)count_faults(t), "evaluations", (json_int_t)t->evaluations,
        "outside_domain", (json_int_t)t->outside_domain, "swept", (json_int_t)t->swept,
        "components", parts, "range",
        h->last - h->first == all_bits(f->in) ? json_null()
                                              : numbers_to_json(f->in, f->in, ends, 2),
        "seed", (json_int_t)h->seed, "evaluation_budget", (json_int_t)h->evaluations,
        "stored_inputs", (json_int_t)h->stored.count, "stored_digest",
        digest_to_json(h->stored.digest), "seconds", h->seconds, "shard", h->shard + 1, "shards",
        h->shards, "digest", digest_to_json(found->digest), "subject_failure",
        found->failure ? failure_to_json(f, found->failure) : NULL);
}

void deliver_json(json_t *json, bool print, const char *path)
{
    const size_t style = JSON_INDENT(2) | JSON_REAL_PRECISION(17);
    if (print) {
        json_dumpf(json, stdout, style);
        putchar('\n');
    }
    if (path && json_dump_file(json, path, style) != 0)
        refuse("cannot write %s", path);
    json_decref(json);
}

#define UNPACK(json, ...)                                              \
    do {                                                               \
        json_error_t error;                                            \
        if (json_unpack_ex(json, &error, 0, __VA_ARGS__) != 0)         \
            refuse("%s is not a lastbit shard: %s", path, error.text); \
    } while (0)

static void numbers_from_json(const struct type *t, const struct type *last, json_t *array,
                              uint64_t *parts, int count, const char *path)
{
    for (int i = 0; i < count; i++) {
        const char *text = json_string_value(json_array_get(array, (size_t)i));
        uint64_t read[2];
        if (!text || read_number(i + 1 < count ? t : last, text, read) != REAL_NUMBER)
            refuse("%s is not a lastbit shard: a number is missing or cannot be read", path);
        parts[i] = read[0];
    }
}

static struct example example_from_json(const struct function *f, json_t *json, const char *path)
{
    struct example e = {0};
    if (!json || json_is_null(json))
        return e;
    json_int_t count = 0;
    json_t *input = NULL, *result = NULL;
    UNPACK(json, "{sI sF so so}", "count", &count, "ulp", &e.ulp, "input", &input, "result",
           &result);
    e.count = (uint64_t)count;
    numbers_from_json(f->in, f->last_in, input, e.input.at, coordinates(f), path);
    numbers_from_json(f->out, f->last_out, result, e.result.at, components(f), path);
    return e;
}

static struct component_tally component_from_json(const struct function *f, json_t *json,
                                                  const char *path)
{
    json_int_t rounded = 0;
    json_t *worst = NULL, *broken = NULL, *faults = NULL;
    UNPACK(json, "{sI so so so}", "correctly_rounded", &rounded, "worst", &worst, "broken_promise",
           &broken, "special_failures", &faults);
    struct component_tally c = {.rounded = (uint64_t)rounded,
                                .worst = example_from_json(f, worst, path),
                                .broken = example_from_json(f, broken, path)};
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        c.faults[kind] = example_from_json(f, json_object_get(faults, fault_names[kind]), path);
    return c;
}

struct findings findings_from_json(json_t *json, const char *path)
{
    const char *format = "", *name = "", *type = "", *evidence = "", *digest = "";
    int version = 0, complete = 0;
    UNPACK(json, "{ss si}", "format", &format, "version", &version);
    if (strcmp(format, format_name) != 0)
        refuse("%s is not a lastbit shard: its format is '%s'", path, format);
    if (version != FINDINGS_VERSION)
        refuse("%s has format version %d, and this lastbit reads version %d", path, version,
               FINDINGS_VERSION);
    if (json_object_get(json, "subject_failure"))
        refuse("the subject failed in %s: see its subject_failure", path);

    struct findings found = {0};
    struct hunt *h = &found.hunt;
    json_int_t evaluations = 0, outside = 0, seed = 0, budget = 0;
    json_t *parts = NULL, *range = NULL;
    UNPACK(json, "{ss ss ss ss sb sI sI so so sI sI sF si si ss}", "function", &name, "type", &type,
           "subject", &found.subject, "evidence", &evidence, "complete", &complete, "evaluations",
           &evaluations, "outside_domain", &outside, "components", &parts, "range", &range, "seed",
           &seed, "evaluation_budget", &budget, "seconds", &h->seconds, "shard", &h->shard,
           "shards", &h->shards, "digest", &digest);
    json_int_t swept = 0, stored = 0;
    const char *stored_digest = "0";
    UNPACK(json, "{s?I s?I s?s}", "swept", &swept, "stored_inputs", &stored, "stored_digest",
           &stored_digest);
    const struct function *f = found.function = find_function(name, type);
    while (h->method < METHODS && strcmp(method_names[h->method], evidence) != 0)
        h->method++;
    if (h->method == METHODS || h->shard < 1 || h->shard > h->shards || h->shards > MAX_SHARDS)
        refuse("%s is not a lastbit shard: its evidence or shard number is wrong", path);
    h->shard--;
    h->seed = (uint64_t)seed;
    h->evaluations = (uint64_t)budget;
    h->stored = (struct stored_inputs){NULL, (size_t)stored, strtoull(stored_digest, NULL, 16)};
    h->last = all_bits(f->in);
    if (!json_is_null(range)) {
        uint64_t ends[2];
        numbers_from_json(f->in, f->in, range, ends, 2, path);
        h->first = place_of(f->in, ends[0]);
        h->last = place_of(f->in, ends[1]);
    }
    found.complete = complete;
    found.digest = strtoull(digest, NULL, 16);
    found.tally.evaluations = (uint64_t)evaluations;
    found.tally.swept = (uint64_t)swept;
    found.tally.outside_domain = (uint64_t)outside;
    for (int i = 0; i < components(f); i++)
        found.tally.of[i] = component_from_json(f, json_array_get(parts, (size_t)i), path);
    return found;
}
