/* What the options of the products and solves have in common. The host and device kernels share
   this. */
#pragma once

/* The terms in a panel. An entry's products are summed one panel at a time, so every result's bits
   depend on this number. docs/products.md and docs/solves.md give the order of operations. */
#define PANEL 128

INLINE int is_layout(int layout) { return layout == LB_ROW_MAJOR || layout == LB_COL_MAJOR; }
INLINE int is_uplo(int uplo) { return uplo == LB_UPPER || uplo == LB_LOWER; }
INLINE int is_trans(int trans) { return trans >= LB_NO_TRANS && trans <= LB_CONJ_NO_TRANS; }
INLINE int is_transposing(int trans) { return trans == LB_TRANS || trans == LB_CONJ_TRANS; }
INLINE int is_conjugating(int trans) { return trans >= LB_CONJ_TRANS; }
