/* What an operation's cases need beyond what its row says. A row with `has_form` has a NAME_form in
   forms/. The recorded digests depend on every draw made there. */
#pragma once

#include "cases/case.h"
#include "operations/lists.h"

/* An operand's numbers are ordinary, or zeros and tiny ones whose products underflow, or ordinary
   but for a hostile line in so many. */
enum { TINY = -1, ORDINARY_NUMBERS = 0 };

void fill_operand(const struct test_case *c, int k, int rarity, struct random *random);

struct filling {
    bool is_tame;
    int rarity; /* of the last operand */
    int spoilt; /* one entry in so many may be one that the operation reports, unless this is 0 */
};

/* Any may be null. */
struct form {
    /* Draws the members and the sizes, where sizes that are drawn apart would not do. */
    void (*draw)(struct test_case *c, struct random *random);
    /* Makes the sizes and the attributes agree, before there are arrays. With no `random`, the
       case is the benchmark's, and is to get the sizes and the attributes of ordinary use. */
    void (*shape)(struct test_case *c, struct random *random);
    /* Changes the numbers that have been drawn. */
    void (*fill)(const struct test_case *c, struct filling how, struct random *random);
};

#define DECLARE_FORM(constant, name) extern const struct form name##_form;
FOR_EACH_FORM(DECLARE_FORM)
