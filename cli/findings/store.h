/* A store is a text file of the inputs that have been hard. docs/command.md gives its format. */
#pragma once

#include "findings/findings.h"

/* The inputs for a hunt: those within its range, once each, from the project's store if `built_in`
   and then from the file, which may be NULL or not there yet. The caller frees `at`. */
struct stored_inputs read_stores(const struct function *f, const struct hunt *h, bool built_in,
                                 const char *path);

/* Refuses a file that is not a store, or cannot be written. */
void require_store(const char *path);

/* Adds those of the run's worst and failing inputs that the file lacks, and says how many on
   standard error. Every line that was there stays. */
void add_to_store(const char *path, const struct findings *found);
