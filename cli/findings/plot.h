/* Pictures: error against input for one real argument, and a map of the plane for more. */
#pragma once

#include "findings/findings.h"

/* Refuses a name that does not end in .png or .svg, or that cannot be written. */
void require_plot_path(const char *path);

/* Draws `count` points if there is a list, and otherwise an even sample of the hunt's range. That
   sample is evidence too: a search's findings take it in. The worst input is ringed. */
void plot(const char *path, const struct subject *s, struct findings *found,
          const struct point *list, size_t count);
