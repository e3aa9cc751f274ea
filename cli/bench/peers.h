/* Other vector libraries, loaded if the system's loader finds them. libmvec and SLEEF use their
   kernels for the instruction set of our current back end. A subject that cannot be had is absent.
   Their array length must be a multiple of 16. */
#pragma once

#include "subjects/subject.h"

struct subject libmvec_subject(const struct function *f);
struct subject sleef_subject(const struct function *f);  /* its 1-ulp kernel, or the nearest */
struct subject mkl_subject(const struct function *f);    /* VML in high-accuracy mode */
struct subject memcpy_subject(const struct function *f); /* of the input, beside a conversion */

/* Our f32 function beside its bf16 or f16 form. It runs on n inputs of its own. */
struct subject f32_subject(const struct function *f, size_t n, bool whole_range);

/* Which files were loaded, MKL's choice of kernels among them. The caller frees it. */
char *describe_peers(void);
