/* What each operation must write, from the manual. */
#pragma once

#include "cases/case.h"

/* Writes a case's results, and returns the status that the host gives for them. */
lb_status specify_case(const struct test_case *c);
