/* Other BLAS libraries, timed in turn beside ours on one thread. */
#pragma once

#include <stdbool.h>

#include "numbers/random.h"
#include "numbers/types.h"

enum { MOST_PEERS = 7 };

extern int peer_count;

/* Reads the command line, which is an optional part and then the libraries. `parts` ends in NULL.
   Prints the libraries' names, which end the table's heading. */
void load_peers(int argc, char **argv, const char *const parts[]);

/* Whether the command line asks for this part. */
bool runs(const char *part);

/* A routine of peer number 1 or later, by a format for its name, or NULL if the peer lacks it. */
__attribute__((format(printf, 2, 3))) void *routine_of(int peer, const char *format, ...);

/* BLAS's letter for a type. */
char letter_of(const struct type *t);

/* The number 1 as a factor for entries of a type. */
const void *unity(const struct type *t);

/* A new array, with parts between `low` and 1. */
char *random_entries(const struct type *t, size_t count, double low, struct random *r);

/* Runs each of so many contenders in turn, again and again, and gives the best time of each. */
typedef void contender(int number, const void *problem);
void take_turns(contender *run, const void *problem, int count, double seconds[]);

/* The least time among the peers, which follow ours. */
double best_peer(const double seconds[]);
