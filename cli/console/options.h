/* The command line, after the verb. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SHARDS = 1000000 };

struct options {
    char **words; /* what is not an option, in order; a negative number is a word */
    int word_count;
    const char *backend, *flags, *library, *source, *symbol;
    const char *low, *high, *inputs, *plot, *output, *records, *store, *data;
    bool all, system, exhaustive, sample, no_store, no_sweeps, json, memory, latency;
    double seconds, max_ulp; /* 0 and -1 if not given */
    double timeout;
    uint64_t evaluations, seed, elements;
    int threads;       /* 0 if not given */
    int shard, shards; /* shard counts from 0; shards is 0 if not given */
};

/* `accepted` holds the letters that options.c gives this verb's options. */
struct options read_options(int argc, char **argv, const char *verb, const char *accepted);
void print_options(const char *accepted);

static inline const char *word(const struct options *o, int i)
{
    return i < o->word_count ? o->words[i] : 0;
}
