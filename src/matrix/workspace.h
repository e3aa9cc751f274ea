/* The memory into which a kernel packs its operands. Its caller provides it. */
#pragma once

#include <stddef.h>

#include "runtime/counts.h"

enum { WORKSPACE_ALIGNMENT = 128 };

INLINE size_t aligned_size(int64_t bytes)
{
    return (size_t)(rounded_up(bytes, WORKSPACE_ALIGNMENT) * WORKSPACE_ALIGNMENT);
}
