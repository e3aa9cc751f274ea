/* Where particular functions are hard: at zeros that no float reaches, and along curves of them. */
#pragma once

#include "catalogue/catalogue.h"
#include "numbers/random.h"

/* Moves one point in two onto or beside one of the function's hard places, if it has any. These use
   the system's libm, so another machine may draw other points. */
void aim_at_hard_places(const struct function *f, struct point *p, struct random *r);
