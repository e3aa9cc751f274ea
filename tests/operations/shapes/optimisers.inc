/* n, f: several blocks, and enough for threads. */
{LB_ADAM, 2, {600, 5}, 2, EVERY, FEW},
{LB_ADAM, 3, {2100, 5}, 8, EVERY, MANY},
{LB_ADAM, 1, {300000, 5}, 1, F32, MANY},

/* More than a grid's 65,535 groups. */
{LB_ADAM, 70000, {2, 5}, 1, F32, ALL},
