/* What the dynamic linker has loaded and bound, for lastbit/_switch/libraries.py. Paths are bytes.
 */
#pragma once

#include "python_api.h"

/* loaded(): the objects that may be new, each as its path and the two ends of its addresses.
   imports(path, start, end): the names that an object imports, and that are bound in that range.
   address(path, name): where an object or one of those that it needs has that name, or 0. */
extern PyMethodDef object_functions[];
