/* m, d, k and n: single numbers, long segments past a strip, several panels, three digits of rows
   that share the devices' lists, and enough columns for threads. */
{LB_SPARSE_PRODUCT, 3, {90, 1, 200, 70}, 24, EVERY, MANY},
{LB_SPARSE_PRODUCT, 4, {12, 1, 16, 5}, 90, F32, MANY},
{LB_SPARSE_PRODUCT, 1, {9, 270, 70, 3}, 6, EVERY, MANY},
{LB_SPARSE_PRODUCT, 2, {300, 35, 350, 200}, 4, EVERY, MANY},
{LB_SPARSE_PRODUCT, 1, {40, 2, 30, 70000}, 2, F32, MANY},
{LB_SPARSE_PRODUCT, 1, {50, 500, 2500, 40}, 1, F32, MANY},
{LB_SPARSE_PRODUCT, 2, {5, 19, 9, 4}, 24, EVERY, MANY},
{LB_SPARSE_PRODUCT, 2, {3, 2, 40, 60}, 2, F32, FEW},

/* More than a grid's 65,535 groups. */
{LB_SPARSE_PRODUCT, 70000, {2, 1, 2, 1}, 1, F32, ALL},
