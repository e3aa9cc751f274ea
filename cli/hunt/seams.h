/* Where the pieces of an implementation meet. A reduced argument is largest at the end of its
   interval or of a table's row, and so are the polynomial's error and the roundings of its terms.
   The subject's source is unknown, so these are the seams of all the usual methods. */
#pragma once

#include "catalogue/catalogue.h"
#include "numbers/random.h"

/* A number on or beside a seam, of either sign. */
uint64_t beside_seam(const struct type *t, struct random *r);

/* A distance in places. Half are at any scale. The others are from 2^-16 to 1/4 of a binade: near
   enough to share a place's error terms, and with room for their roundings to line up. */
uint64_t draw_distance(const struct type *t, struct random *r);
