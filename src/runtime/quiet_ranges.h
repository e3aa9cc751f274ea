/* The quiet ranges of src/registry.txt are those of GCC's code. Clang also computes parts of
   branches that are not taken, which raise flags on ordinary arguments, so its builds guard every
   call. */
#pragma once

#ifdef __clang__
#define HAS_QUIET_RANGES 0
#else
#define HAS_QUIET_RANGES 1
#endif
