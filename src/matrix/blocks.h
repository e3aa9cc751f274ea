/* The sizes of each build's tiles and blocks. They decide the speed, and never the bits. */
#pragma once

#include "matrix/element.h"

/* clang-format off */
/*                          rows   direct   second   terms
                                   width    cache    f32  f64  cf32 cf64 */
#define BLOCKS_scalar       6,     2,       256,     2,   2,   2,   1
#define BLOCKS_scalar_fma   6,     2,       256,     2,   2,   2,   1
#define BLOCKS_neon         6,     2,       256,     2,   2,   2,   1
#define BLOCKS_avx2         6,     2,       256,     2,   2,   2,   1
#define BLOCKS_avx512       12,    4,       256,     2,   2,   2,   1
/* clang-format on */

/* The columns are:

   rows           of the microkernel's tile, which has one lane value in each. A complex row counts
                  as two. The tile takes three quarters of the registers on x86-64.
   direct width   the registers in each of the four rows of the direct kernel's tile.
   second cache   KiB for a packed block that is to stay there. It is half of Zen 3's. With
                  AVX-512 on Zen 5, twice as much gained nothing, and nor did more terms.
   terms          the panels that a product adds to a tile of C at each visit. */
#define NAME_SIZES(rows, width, cache, f32, f64, cf32, cf64)                      \
    enum {                                                                        \
        MR = (rows) / LB_PARTS,                                                   \
        DIRECT_WIDTH = (width),                                                   \
        CACHED = ((cache) << 10) / sizeof(stored), /* entries */                  \
        BLOCK_TERMS = PANEL * (LB_PARTS == 1 ? PICK(f32, f64) : PICK(cf32, cf64)) \
    }
#define NAME_ROW(row) NAME_SIZES(row)
#define ROW_OF(build) JOIN(BLOCKS_, build, , )

NAME_ROW(ROW_OF(LB_BUILD)); /* NOLINT(bugprone-branch-clone) */
