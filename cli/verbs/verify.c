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
    return o->exhaustive && can_exhaust(f);
}

static void verify_on(const struct function *f, const char *backend, const struct batch *inputs,
                      const struct options *o, struct outcome *outcome)
{
    bool full = takes_every_input(f, o), on_device = is_device_name(backend);
    struct subject s = (full && on_device ? digest_subject : our_subject)(f, backend, o->flags);
    if (!s.run) {
        outcome->skipped++;
        free(outcome->why_skipped);
        outcome->why_skipped = s.name;
        return;
    }
    uint64_t digest = !full       ? quick_digest(&s, inputs)
                      : on_device ? device_digest(&s, f)
                                  : full_digest(&s);
    uint64_t recorded = full ? f->record.full_digest : f->record.quick_digest;
    bool same = f->record.evidence && digest == recorded;
    *(same ? &outcome->matched : &outcome->differed) += 1;
    if (!f->record.evidence)
        printf("%s %s on %s: NO RECORD for digest %016" PRIx64 "\n", f->name, f->type, backend,
               digest);
    else if (!same)
        printf("%s %s on %s: DIFFERENT BITS, digest %016" PRIx64 ", recorded %016" PRIx64 "\n",
               f->name, f->type, backend, digest, recorded);
    else if (full)
        printf("%s %s on %s: the recorded bits on all 2^%d inputs\n", f->name, f->type, backend,
               input_bits(f));
    fflush(stdout);
    close_subject(&s);
}

int run_verify(const struct options *o)
{
    const char *backends[MAX_BACKENDS] = {o->backend};
    bool cpu = o->backend && strcmp(o->backend, "cpu") == 0, named = o->backend && !cpu;
    for (int i = 0; !named && all_backends[i] && !(cpu && is_device_name(all_backends[i])); i++)
        backends[i] = all_backends[i];
    struct outcome outcomes[MAX_BACKENDS] = {{0}};
    FOR_FUNCTIONS (f, word(o, 0), word(o, 1)) {
        struct batch inputs = takes_every_input(f, o) ? (struct batch){{0}} : quick_inputs(f);
        for (int i = 0; backends[i]; i++)
            verify_on(f, backends[i], &inputs, o, &outcomes[i]);
        free_batch(&inputs);
        if (named && !outcomes[0].matched && !outcomes[0].differed && f->in->bits == 64)
            break; /* neither precision runs there */
    }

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
