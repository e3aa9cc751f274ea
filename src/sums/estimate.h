/* A sum's first step: chooses the loops that suit the lines. */
#pragma once

#include "sums/across.h"
#include "sums/along.h"

enum { SHORT_LINE = 32 }; /* below this, lines are added across and carefully */

static void estimate(const struct task *t, struct estimates *e)
{
    if (t->r.n < SHORT_LINE)
        add_across(t, e, true);
    else if (lines_are_adjacent(&t->r))
        estimate_across(t, e);
    else
        estimate_along(t, e);
}
