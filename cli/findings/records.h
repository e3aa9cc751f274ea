/* The file of records, which holds what has been measured of each of our functions. */
#pragma once

#include <jansson.h>

#include "catalogue/catalogue.h"

/* Refuses a file that does not hold records, or cannot be written. */
void require_records(const char *path);

/* Replaces one function's record, and takes over the reference to it. */
void store_record(const char *path, const struct function *f, json_t *record);
