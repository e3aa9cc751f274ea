/* n, c, d, h, w, then o, t, r, s, then z, p, q. Each kernel, with a panel's end. */
{LB_CONVOLUTION, 1, {1, 15, 1, 4, 5, 6, 1, 3, 3, 1, 4, 5}, 1, F32, FEW},
{LB_CONVOLUTION, 2, {1, 44, 1, 1, 9, 1, 1, 1, 3, 1, 1, 9}, 1, F32, FEW},
{LB_CONVOLUTION, 1, {1, 15, 1, 4, 5, 6, 1, 3, 3, 1, 4, 5}, 2, EVERY, MANY},
{LB_CONVOLUTION, 2, {1, 44, 1, 1, 9, 1, 1, 1, 3, 1, 1, 9}, 2, EVERY, MANY},
/* No terms, and no image. */
{LB_CONVOLUTION, 2, {2, 0, 1, 3, 3, 7, 1, 1, 1, 1, 3, 3}, 2, F32, MANY},
{LB_CONVOLUTION, 9, {1, 2, 1, 0, 3, 2, 1, 3, 1, 1, 2, 3}, 2, F32, MANY},
/* Several blocks of terms, of places and of rows. */
{LB_CONVOLUTION, 1, {2, 31, 1, 7, 7, 27, 1, 3, 3, 1, 7, 7}, 8, EVERY, MANY},
{LB_CONVOLUTION, 1, {1, 5, 1, 12, 45, 7, 1, 3, 3, 1, 12, 22}, 12, EVERY, MANY},
{LB_CONVOLUTION, 2, {3, 9, 1, 5, 20, 5, 1, 1, 1, 1, 5, 20}, 12, EVERY, MANY},
{LB_CONVOLUTION, 1, {1, 3, 4, 5, 18, 9, 2, 2, 2, 3, 4, 17}, 8, EVERY, MANY},
{LB_CONVOLUTION, 1, {1, 130, 1, 1, 3, 1040, 1, 1, 2, 1, 1, 2}, 2, F32, MANY},
/* A weight's gradient, whose taps are an image. */
{LB_CONVOLUTION, 1, {17, 2, 1, 9, 35, 5, 1, 9, 17, 1, 3, 3}, 12, EVERY, MANY},
/* Depthwise, with part of a vector of groups, and its weight's gradient. */
{LB_CONVOLUTION, 37, {2, 1, 1, 6, 25, 1, 1, 3, 3, 1, 6, 25}, 12, EVERY, MANY},
{LB_CONVOLUTION, 16, {1, 2, 2, 3, 9, 3, 2, 1, 3, 2, 3, 9}, 8, EVERY, MANY},
{LB_CONVOLUTION, 17, {1, 3, 1, 8, 9, 1, 1, 8, 9, 1, 3, 3}, 6, EVERY, MANY},
/* For threads, along the places and the rows. */
{LB_CONVOLUTION, 1, {1, 32, 1, 30, 30, 64, 1, 3, 3, 1, 30, 30}, 1, F32, MANY},
{LB_CONVOLUTION, 1, {1, 500, 1, 1, 70, 400, 1, 1, 1, 1, 1, 70}, 1, F32, MANY},
/* More than a grid's 65,535 groups. */
{LB_CONVOLUTION, 70000, {1, 1, 1, 1, 2, 1, 1, 1, 2, 1, 1, 1}, 1, F32, ALL},
