/* n. Lines fill more than a vector and a group, and steps more than a tile. One line goes by itself. */
{LB_RECURRENCE, 70, {19}, 2, EVERY, FEW},
{LB_RECURRENCE, 1, {70}, 2, EVERY, FEW},
{LB_RECURRENCE, 19, {300}, 8, EVERY, MANY},
