/* A finished run: for people, and as JSON, which is also the format of a shard. */
#pragma once

#include <jansson.h>

#include "hunt/hunt.h"

struct findings {
    const struct function *function;
    const char *subject;
    struct hunt hunt;
    struct tally tally;
    uint64_t digest; /* the subject's quick digest, which tells shards of different code apart */
    bool complete;
    const struct failure *failure; /* NULL unless the subject exited, crashed or hung */
};

void print_findings(const struct findings *found);

/* Prints on standard error. */
void print_failure(const struct function *f, const char *subject, const struct failure *failure);

void print_input(const struct function *f, const struct point *p);
void print_result(const struct function *f, const struct point *p, const struct result *y,
                  int component);
const char *component_name(const struct function *f, int component);

enum { FINDINGS_VERSION = 1 };

json_t *findings_to_json(const struct findings *found);
json_t *digest_to_json(uint64_t digest);

/* Prints it if asked to, writes it to `path` unless that is NULL, and frees it. */
void deliver_json(json_t *json, bool print, const char *path);

/* Refuses what is not a run's JSON, naming `path`. The subject's name points into `json`. */
struct findings findings_from_json(json_t *json, const char *path);
