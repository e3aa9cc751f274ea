/* The ways of looking for a subject's worst input. */
#pragma once

#include "console/progress.h"
#include "hunt/tally.h"

enum method { SEARCHED, SAMPLED, EXHAUSTIVE, LISTED, METHODS };

extern const char *const method_names[METHODS];

/* Inputs that were hard before. A search tries them first, and then searches around them. */
struct stored_inputs {
    struct point *at; /* NULL in a run that was read from a file */
    size_t count;
    uint64_t digest; /* tells shards that had different ones apart; 0 if there are none */
};

struct hunt {
    enum method method;
    uint64_t first, last; /* the places that each coordinate may take */
    uint64_t seed;
    uint64_t evaluations; /* the budget of all shards together, or 0 */
    double seconds;       /* the budget of each shard, or 0 */
    int shard, shards;    /* shard counts from 0 */
    struct stored_inputs stored;
    bool no_sweeps;
};

/* The hunt as one coordinate sees it. */
static inline struct hunt along(const struct hunt *h, const struct function *f, int coordinate)
{
    struct hunt seen = *h;
    if (coordinate && takes_exponent(f)) {
        seen.first = 0;
        seen.last = all_bits(f->last_in);
    }
    return seen;
}

/* Every bit pattern, NaNs too, in one shard, with no budget and no stored inputs yet. */
static inline struct hunt whole_hunt(const struct function *f, enum method method)
{
    return (struct hunt){.method = method, .last = all_bits(f->in), .seed = 1, .shards = 1};
}

static inline bool in_range(const struct hunt *h, const struct type *t, uint64_t bits)
{
    return place_of(t, bits) >= h->first && place_of(t, bits) <= h->last;
}

static inline bool must_stop(const struct subject *s) { return interrupted() || failure_of(s); }

/* Each adds to the tally, and ends early on Ctrl-C or when the subject fails. */
void exhaust(const struct subject *s, const struct hunt *h, struct tally *t);
void search(const struct subject *s, const struct hunt *h, struct tally *t); /* or plain sampling */
