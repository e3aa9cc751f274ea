/* n: rows in blocks, and one that is longer than a block. */
{LB_LAYER_NORM, 70, {33}, 8, EVERY, MANY},
{LB_LAYER_NORM, 2, {9001}, 2, EVERY, MANY},
{LB_LAYER_NORM, 1200, {300}, 1, F32, MANY}, /* for threads */
{LB_RMS_NORM, 70, {33}, 8, EVERY, MANY},
{LB_RMS_NORM, 2, {9001}, 2, EVERY, MANY},

/* m and n: more members than a block has across, short rows, tiles that end inside a row or between
   rows, and a member that a device cuts into shares. */
{LB_GROUP_NORM, 261, {3, 37}, 3, F32 | F64, MANY},
{LB_GROUP_NORM, 5, {90, 49}, 4, EVERY, MANY},
{LB_GROUP_NORM, 2, {3, 11000}, 2, F32 | F64, MANY},
{LB_BATCH_NORM, 261, {70}, 6, EVERY, MANY},
{LB_BATCH_NORM, 3, {9001}, 2, F32 | F64, MANY},
{LB_GROUP_NORM_GRADIENT, 261, {70, 1}, 4, F32 | F64, MANY},
{LB_GROUP_NORM_GRADIENT, 2, {90, 371}, 2, F32 | F64, MANY},
{LB_GROUP_NORM_WEIGHT_GRADIENT, 261, {70, 1}, 4, EVERY, MANY},
{LB_GROUP_NORM_WEIGHT_GRADIENT, 2, {90, 371}, 2, F32 | F64, MANY},

/* Shares again, for each kernel, in as little work as a simulator needs to see them. */
{LB_GROUP_NORM, 1, {3, 11000}, 1, F32, FEW},
{LB_GROUP_NORM_GRADIENT, 1, {90, 371}, 1, F32, FEW},

/* More than a grid's 65,535 groups. */
{LB_LAYER_NORM, 70000, {2}, 1, F32, ALL},
