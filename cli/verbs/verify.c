/* Digests on each back end against the records. Needs no reference library. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "digests/digest.h"
#include "subjects/device.h"
#include "verbs/verbs.h"

struct outcome {
    int matched, differed, skipped;
    char *why_skipped;
};

static bool takes_every_input(const struct function *f, const struct options *o)
{
    return o->exhaustive && !f->operation && can_exhaust(f);
}

/* Making the quick inputs takes longer than running them, so they are made once for all of the
   functions that share them, and only if one of those can run. */
struct inputs {
    struct batch batch;
    struct test_case *cases;
};

static uint64_t digest_of(const struct subject *s, const struct function *f, bool is_full,
                          struct inputs *inputs)
{
    if (is_full)
        return s->on_device ? device_digest(s, f) : full_digest(s);
    if (f->operation && !inputs->cases)
        inputs->cases = quick_cases(f);
    if (!f->operation && !inputs->batch.arrays[0])
        inputs->batch = quick_inputs(f);
    return f->operation ? digest_of_cases(s, inputs->cases) : quick_digest(s, &inputs->batch);
}

static void verify_on(const struct function *f, const char *backend, struct inputs *inputs,
                      const struct options *o, struct outcome *outcome)
{
    const bool is_full = takes_every_input(f, o);
    struct subject s =
        (is_full && is_device_name(backend) ? digest_subject : our_subject)(f, backend, o->flags);
    if (!s.run) {
        if (!outcome->skipped++)
            outcome->why_skipped = text_of("%s", s.name);
        close_subject(&s);
        return;
    }
    const uint64_t digest = digest_of(&s, f, is_full, inputs);
    const uint64_t recorded = is_full ? f->record.full_digest : f->record.quick_digest;
    const bool is_same = f->record.evidence && digest == recorded;
    *(is_same ? &outcome->matched : &outcome->differed) += 1;
    if (!is_same || is_full)
        printf("%s %s on %s: ", f->name, f->type, backend);
    if (!f->record.evidence)
        printf("NO RECORD for digest %016" PRIx64 "\n", digest);
    else if (!is_same)
        printf("DIFFERENT BITS, digest %016" PRIx64 ", recorded %016" PRIx64 "\n", digest,
               recorded);
    else if (is_full)
        printf("the recorded bits on all 2^%d inputs\n", input_bits(f));
    fflush(stdout);
    close_subject(&s);
}

static void verify_all(const char *const backends[], const struct options *o,
                       struct outcome outcomes[])
{
    const char *name = word(o, 0), *type = word(o, 1);
    FOR_ENTRIES (f, ANY_KIND, name, type) {
        const struct function *g = next_entry(NULL, ANY_KIND, name, type);
        while (!share_inputs(f, g))
            g = next_entry(g, ANY_KIND, name, type);
        struct inputs inputs = {.cases = NULL};
        for (g = g == f ? f : NULL; g; g = next_entry(g, ANY_KIND, name, type))
            for (int i = 0; backends[i] && share_inputs(f, g); i++)
                verify_on(g, backends[i], &inputs, o, &outcomes[i]);
        free_batch(&inputs.batch);
        free_cases(inputs.cases);
    }
}

int run_verify(const struct options *o)
{
    const char *backends[MAX_BACKENDS] = {o->backend};
    bool cpu = o->backend && strcmp(o->backend, "cpu") == 0, named = o->backend && !cpu;
    for (int i = 0; !named && all_backends[i] && !(cpu && is_device_name(all_backends[i])); i++)
        backends[i] = all_backends[i];
    struct outcome outcomes[MAX_BACKENDS] = {{0}};
    if (!word(o, 0) && !o->flags) {
        fputs("checking the elementwise functions, and", stdout);
        FOR_ENTRIES (f, AN_OPERATION, NULL, NULL)
            if (f == find_entry(f->name, NULL))
                printf(" %s", f->name);
        putchar('\n');
    }
    verify_all(backends, o, outcomes);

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
