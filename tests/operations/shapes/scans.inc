/* n. Lines fill more than a vector and a group, and steps more than a tile. */
{LB_RECURRENCE, 70, {19}, 2, EVERY, FEW},
{LB_RECURRENCE, 19, {300}, 8, EVERY, MANY},
