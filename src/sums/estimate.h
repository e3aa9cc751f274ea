/* A sum's first step: chooses the loops that suit the lines. */
#pragma once

#include "sums/across.h"
#include "sums/along.h"

static void estimate_carefully(const struct task *t, struct estimates *e)
{
    add_across(t, e, true);
}

static void estimate(const struct task *t, struct estimates *e)
{
    if (t->r.n < SHORT_LINE)
        estimate_carefully(t, e);
    else if (lines_are_adjacent(&t->r))
        estimate_across(t, e);
    else
        estimate_along(t, e);
}
