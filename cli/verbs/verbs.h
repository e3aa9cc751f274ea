/* The verbs. Each returns the exit status. */
#pragma once

#include "console/options.h"
#include "subjects/subject.h"

int run_info(const struct options *o);
int run_audit(const struct options *o);
int run_verify(const struct options *o);
int run_bench(const struct options *o);
void print_flatness(const struct options *o, size_t n); /* a part of bench */

/* These need the reference libraries. */
int run_eval(const struct options *o);
int run_ulp(const struct options *o);
int run_merge(const struct options *o);
int run_record(const struct options *o);
int run_report(const struct options *o);

/* The same verbs, for a sum. */
int eval_sum(const struct options *o);
int ulp_of_sum(const struct options *o);
struct json_t;
int measure_sum(const struct subject *s, const struct options *o, struct json_t *record);

/* The subject that FUNCTION, TYPE and the options name, for so many threads to run at once. One
   that cannot be had is refused, and anyone's but ours is isolated. */
struct subject chosen_subject(const struct options *o, int threads);

/* Prints and writes a run as the options ask, and gives the exit status. */
struct findings;
int conclude(const struct findings *found, const struct options *o);
