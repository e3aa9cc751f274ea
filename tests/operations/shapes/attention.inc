/* m, k and n: with and without the quick step, and past a block of rows. */
{LB_WEIGHTED_SUM, 2, {3, 70, 5}, 6, EVERY, MANY},
{LB_WEIGHTED_SUM, 1, {2, 131, 19}, 3, F32, MANY},
{LB_WEIGHTED_SUM, 1, {4, 131, 19}, 3, F32, MANY},
{LB_WEIGHTED_SUM, 1, {130, 131, 9}, 6, EVERY, MANY},
{LB_WEIGHTED_SUM, 2, {9, 5, 70}, 6, EVERY, MANY},

/* m, d, n and e: one query, several blocks of them, and a panel's end in each product. */
{LB_ATTENTION, 6, {1, 16, 300, 8}, 4, EVERY, MANY},
{LB_ATTENTION, 2, {100, 8, 100, 5}, 4, EVERY, MANY},
{LB_ATTENTION, 1, {7, 131, 20, 35}, 4, EVERY, MANY},
{LB_ATTENTION, 1, {37, 131, 150, 133}, 4, F32, MANY},
{LB_ATTENTION, 1, {250, 16, 1100, 2}, 2, F32, MANY},
{LB_ATTENTION, 3, {300, 32, 520, 33}, 2, F32, ALL},

/* The same for the gradients, where a block of queries is a panel too. */
{LB_ATTENTION_GRADIENTS, 2, {140, 5, 135, 3}, 4, EVERY, MANY},
{LB_ATTENTION_GRADIENTS, 1, {7, 131, 20, 35}, 2, EVERY, MANY},
{LB_ATTENTION_GRADIENTS, 3, {300, 18, 270, 17}, 2, F32, ALL},
{LB_ATTENTION_GRADIENTS, 1, {160, 3, 9, 17}, 4, F32, MANY}, /* whole strips */
{LB_ATTENTION_GRADIENTS, 80, {290, 2, 300, 2}, 2, F32, ALL}, /* blocks on a device */

/* More than a grid's 65,535 groups. */
{LB_WEIGHTED_SUM, 70000, {1, 2, 1}, 1, F64, ALL},
