/* n. A long line takes two launches. */
{ANY_SUM, 3, {70}, 1, F32 | CF32, FEW},
{LB_SUM, 1, {16385}, 1, F64, FEW},
{LB_STD, 1, {8193}, 1, F32 | CF32, FEW},
{LB_DOT, 5, {7}, 4, F32, FEW},
{ANY_SUM, 3, {70}, 4, EVERY, MANY},
{ANY_SUM, 40, {3}, 1, EVERY, MANY},
{ANY_SUM, 2, {1}, 1, EVERY, MANY},
{ANY_SUM, 3, {0}, 1, EVERY, MANY},
{ANY_SUM, 3, {40001}, 1, EVERY, ALL},

/* More than a grid's 65,535 groups. */
{LB_SUM, 1100000, {2}, 1, F64, ALL},

/* A device cuts a line into chunks, and the host into blocks. */
{LB_CUMSUM, 3, {300}, 2, EVERY, FEW},
{LB_CUMSUM, 9, {1100}, 4, EVERY, MANY},
{LB_CUMSUM, 2, {4200}, 2, EVERY, MANY},
