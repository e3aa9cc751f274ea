/* n: rows in blocks, and one that is longer than a block. */
{LB_LAYER_NORM, 70, {33}, 8, EVERY, MANY},
{LB_LAYER_NORM, 2, {9001}, 2, EVERY, MANY},
{LB_LAYER_NORM, 1200, {300}, 1, F32, MANY}, /* for threads */
{LB_RMS_NORM, 70, {33}, 8, EVERY, MANY},
{LB_RMS_NORM, 2, {9001}, 2, EVERY, MANY},

/* More than a grid's 65,535 groups. */
{LB_LAYER_NORM, 70000, {2}, 1, F32, ALL},
