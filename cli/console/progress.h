/* A progress line on a terminal, and Ctrl-C. */
#pragma once

#include <stdbool.h>

struct progress {
    double started, shown;
    bool on_terminal;
};

struct progress start_progress(void);

/* `done` runs from 0 to 1. A negative `max_ulp` is not shown. */
void show_progress(struct progress *p, double done, double max_ulp);
void end_progress(const struct progress *p);

/* After this, the first SIGINT or SIGTERM only sets what interrupted() returns. */
void catch_interrupt(void);
bool interrupted(void);
