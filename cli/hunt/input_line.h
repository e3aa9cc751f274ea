/* The numbers on one line of text. */
#pragma once

#include "catalogue/catalogue.h"

/* A growing list of bit patterns, in which a complex value is two. */
struct numbers {
    uint64_t *at;
    size_t count, room;
};

struct line {
    const struct type *wanted; /* in place of the word that is unread */
    size_t count;              /* of the numbers on it */
    const char *unread;        /* the first word that is not a number, or NULL */
    bool starts_unread;
    bool has_real, has_complex; /* words of each kind, once "7 -3j" has been joined */
    bool splits_pair;           /* a complex value follows an odd number of real ones */
};

/* Appends the line's numbers to the list. The text is cut into words in place. */
struct line read_line(const struct function *f, char *text, struct numbers *list);

/* Whether a mark between digits could be part of one number, as in 1,5 or 1'234.5. */
bool has_doubtful_mark(const char *text);
