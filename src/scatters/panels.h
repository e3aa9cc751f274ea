/* Copies some rows of a matrix to or from a panel, for a kernel that cannot work where they lie. */
#pragma once

#include "scatters/segment_sums.h"

/* Number j of row i is i step[0] + j step[1] numbers on from `at`. With a list, the rows are those
   that its entries name, which are `list_pitch` bytes apart. Otherwise they are the first ones. */
struct some_rows {
    char *at;
    int type;
    lb_i64 step[2], count, columns;
    const lb_i64 *list;
    lb_i64 list_pitch;
};

void lb_fill_panel(const struct some_rows *from, const struct panel *to);
void lb_empty_panel(const struct panel *from, const struct some_rows *to);
