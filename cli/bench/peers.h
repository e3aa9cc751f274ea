/* Other vector libraries, loaded if the system's loader finds them. libmvec and SLEEF use their
   kernels for the instruction set of our current back end. A subject that cannot be had is absent.
   Their array length must be a multiple of 16. */
#pragma once

#include "bench/data.h"
#include "subjects/subject.h"

struct subject libmvec_subject(const struct function *f);
struct subject sleef_subject(const struct function *f); /* its 1-ulp kernel, or the nearest */
struct subject mkl_subject(const struct function *f);   /* VML in high-accuracy mode */
struct subject memcpy_subject(const struct function *f, size_t n); /* beside a conversion */

/* Our array call of g, if that is not NULL, as a contender beside f. It runs on n inputs of its
 * own. */
struct subject on_own_data(const struct function *f, const struct function *g, size_t n,
                           enum data kind);

/* Which files were loaded, MKL's choice of kernels among them. The caller frees it. */
char *describe_peers(void);
