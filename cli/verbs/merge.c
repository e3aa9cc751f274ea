#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "findings/store.h"
#include "subjects/device.h"
#include "verbs/verbs.h"

static json_t *load(const char *path)
{
    char *text = read_text(path, 1 << 20);
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    if (!json)
        refuse("%s is not a lastbit shard: line %d: %s", path, error.line, error.text);
    free(text);
    return json;
}

/* The name of a subject on a device ends with that device's. */
static bool ran_on_device(const struct findings *found)
{
    const char *space = strrchr(found->subject, ' ');
    return space && is_device_name(space + 1);
}

/* What makes two shards parts of different runs, or NULL. The back end may differ if the bits do
   not. But a device takes larger blocks than a CPU, so their exhaustive shards would leave gaps. */
static const char *difference(const struct findings *a, const struct findings *b)
{
    const struct hunt *g = &a->hunt, *h = &b->hunt;
    if (a->function != b->function)
        return "function";
    if (g->method != h->method)
        return "method";
    if (g->shards != h->shards)
        return "number of shards";
    if (g->first != h->first || g->last != h->last)
        return "range";
    if (g->seed != h->seed)
        return "seed";
    if (g->evaluations != h->evaluations || g->seconds != h->seconds)
        return "budget";
    if (g->stored.digest != h->stored.digest)
        return "store of hard inputs";
    if (g->method == EXHAUSTIVE && ran_on_device(a) != ran_on_device(b))
        return "way in which a CPU and a device share out the inputs";
    return a->digest != b->digest ? "code under test" : NULL;
}

int run_merge(const struct options *o)
{
    if (o->output)
        require_writable(o->output);
    if (o->store)
        require_store(o->store);
    json_t *first = load(o->words[0]);
    struct findings all = findings_from_json(first, o->words[0]);
    all.tally = (struct tally){0};
    const char **files = allocate((size_t)all.hunt.shards, sizeof *files);
    for (int i = 0; i < o->word_count; i++) {
        const char *path = o->words[i];
        json_t *json = i ? load(path) : json_incref(first);
        struct findings shard = findings_from_json(json, path);
        if (difference(&all, &shard))
            refuse("%s and %s are from different runs: the %s differs", o->words[0], path,
                   difference(&all, &shard));
        if (!shard.complete)
            refuse("%s was interrupted; run shard %d again", path, shard.hunt.shard + 1);
        if (files[shard.hunt.shard])
            refuse("%s and %s are both shard %d", files[shard.hunt.shard], path,
                   shard.hunt.shard + 1);
        files[shard.hunt.shard] = path;
        add_tally(&all.tally, &shard.tally);
        json_decref(json);
    }
    for (int i = 0; i < all.hunt.shards; i++)
        if (!files[i])
            refuse("shard %d/%d is missing (%d missing in all)", i + 1, all.hunt.shards,
                   all.hunt.shards - o->word_count);
    free((void *)files);

    all.hunt.shard = 0;
    all.hunt.shards = 1;
    int status = conclude(&all, o);
    json_decref(first);
    return status;
}
