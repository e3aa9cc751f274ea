/* Digests on each back end against the records. Needs no reference library. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "digests/digest.h"
#include "reductions/reducer.h"
#include "subjects/device.h"
#include "verbs/verbs.h"

struct outcome {
    int matched, differed, skipped;
    char *why_skipped;
};

static bool takes_every_input(const struct function *f, const struct options *o)
{
    return o->exhaustive && can_exhaust(f);
}

/* Takes over the reason. The first is kept. */
static void skip(struct outcome *outcome, char *reason)
{
    if (outcome->skipped++)
        free(reason);
    else
        outcome->why_skipped = reason;
}

/* `recorded` is NULL if there is no record. */
static bool compare(const char *name, const char *type, const char *backend, uint64_t digest,
                    const uint64_t *recorded, struct outcome *outcome)
{
    bool same = recorded && digest == *recorded;
    *(same ? &outcome->matched : &outcome->differed) += 1;
    if (!recorded)
        printf("%s %s on %s: NO RECORD for digest %016" PRIx64 "\n", name, type, backend, digest);
    else if (!same)
        printf("%s %s on %s: DIFFERENT BITS, digest %016" PRIx64 ", recorded %016" PRIx64 "\n",
               name, type, backend, digest, *recorded);
    return same;
}

static void verify_on(const struct function *f, const char *backend, const struct batch *inputs,
                      const struct options *o, struct outcome *outcome)
{
    bool full = takes_every_input(f, o), on_device = is_device_name(backend);
    struct subject s = (full && on_device ? digest_subject : our_subject)(f, backend, o->flags);
    if (!s.run) {
        skip(outcome, s.name);
        return;
    }
    uint64_t digest = !full       ? quick_digest(&s, inputs)
                      : on_device ? device_digest(&s, f)
                                  : full_digest(&s);
    const uint64_t *recorded = full ? &f->record.full_digest : &f->record.quick_digest;
    if (compare(f->name, f->type, backend, digest, f->record.evidence ? recorded : NULL, outcome) &&
        full)
        printf("%s %s on %s: the recorded bits on all 2^%d inputs\n", f->name, f->type, backend,
               input_bits(f));
    fflush(stdout);
    close_subject(&s);
}

static void verify_sum(const struct sum_function *f, const char *const backends[],
                       const struct options *o, struct outcome outcomes[])
{
    struct reducer reducers[MAX_BACKENDS];
    uint64_t digests[MAX_BACKENDS];
    int count = 0;
    for (; backends[count]; count++)
        reducers[count] = o->flags && is_device_name(backends[count])
                              ? (struct reducer){.name = text_of("--flags do not reach the sums")}
                              : our_reducer(f, backends[count]);
    sum_digests(f, count, reducers, digests);
    for (int i = 0; i < count; i++) {
        if (!reducers[i].run) {
            skip(&outcomes[i], reducers[i].name);
            continue;
        }
        compare(f->name, f->type->name, backends[i], digests[i],
                f->has_record ? &f->quick_digest : NULL, &outcomes[i]);
        free(reducers[i].name);
    }
}

static bool is_first_with_its_inputs(const struct function *f, const struct options *o)
{
    const struct function *first = next_function(NULL, word(o, 0), word(o, 1));
    while (!share_inputs(first, f))
        first = next_function(first, word(o, 0), word(o, 1));
    return first == f;
}

/* Making the quick inputs takes longer than running them, so they are made once for all of the
   functions that share them. */
static void verify_all_like(const struct function *first, const char *const backends[],
                            const struct options *o, struct outcome outcomes[])
{
    struct batch inputs = takes_every_input(first, o) ? (struct batch){{0}} : quick_inputs(first);
    for (const struct function *f = first; f; f = next_function(f, word(o, 0), word(o, 1)))
        for (int i = 0; backends[i] && share_inputs(first, f); i++)
            verify_on(f, backends[i], &inputs, o, &outcomes[i]);
    free_batch(&inputs);
}

static void verify_functions(const char *const backends[], bool named, const struct options *o,
                             struct outcome outcomes[])
{
    FOR_FUNCTIONS (f, word(o, 0), word(o, 1)) {
        if (is_first_with_its_inputs(f, o))
            verify_all_like(f, backends, o, outcomes);
        if (named && !outcomes[0].matched && !outcomes[0].differed && f->in->bits == 64)
            break; /* neither precision runs there */
    }
}

int run_verify(const struct options *o)
{
    const char *backends[MAX_BACKENDS] = {o->backend};
    bool cpu = o->backend && strcmp(o->backend, "cpu") == 0, named = o->backend && !cpu;
    for (int i = 0; !named && all_backends[i] && !(cpu && is_device_name(all_backends[i])); i++)
        backends[i] = all_backends[i];
    struct outcome outcomes[MAX_BACKENDS] = {{0}};
    if (!is_sum_name(word(o, 0)))
        verify_functions(backends, named, o, outcomes);
    FOR_SUMS (f, word(o, 0), word(o, 1))
        verify_sum(f, backends, o, outcomes);

    int differed = 0;
    for (int i = 0; backends[i]; i++) {
        const struct outcome *r = &outcomes[i];
        int checked = r->matched + r->differed;
        if (named && !checked)
            refuse("cannot verify %s: %s", o->backend, r->why_skipped);
        printf("%-7s ", backends[i]);
        if (checked)
            printf("%d of %d digests match the records%s", r->matched, checked,
                   r->skipped ? "; " : "");
        if (r->skipped)
            printf("%d skipped: %s", r->skipped, r->why_skipped);
        putchar('\n');
        free(r->why_skipped);
        differed += r->differed;
    }
    return differed ? EXIT_FAILED : EXIT_PASSED;
}
