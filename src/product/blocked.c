/* A product by Goto's loops around the microkernel. This file is compiled once for each type of
   input (LB_ELEMENT) and build.

   A block of A, of MC rows and KC columns, is packed into rows and lives in the last cache. A block
   of B, of KC rows and NC columns, is packed into micro-panels and lives in the second. MR rows of
   A stay in the first while the micro-panels stream past them, so C is visited along its rows. KC
   is a whole number of panels, and the tile of C is updated after each. */
#include LB_LANES

#include "product/kernels.h"
#include "product/macrokernel.h"
#include "product/pack_factor.h"
#include "product/triangular.h"

enum {
    KC = BLOCK_TERMS,
    NC = CACHED / KC / LANES * LANES,
    MC = 1032, /* a multiple of MR */
    /* Packing A does not pay if its rows will meet no more micro-panels than this. */
    FEW_PANELS = 4,
    SMALL_MATRIX = 32 << 10 /* bytes */
};

INLINE bool packs_a(const struct product *p)
{
    const lb_product *s = &p->shape;
    bool is_small = s->n <= FEW_PANELS * NR && (s->a.column == 1 || s->m <= FEW_PANELS * NR);
    return PAIRING > 1 || (LB_PARTS == 2 && s->a.conjugated) || p->form_a || !is_small;
}

/* The workspace holds the block of B, and then that of A. What suits a product suits its parts. */
INLINE int64_t packed_b_size(const lb_product *s)
{
    return rounded_up(least(s->n, NC), NR) * panel_step(least(s->k, KC));
}

static size_t workspace_size(const struct product *p)
{
    const lb_product *s = &p->shape;
    if (!IS_NARROW && is_triangular(p->form_a))
        return triangular_workspace_size(s);
    int64_t a_size = packs_a(p) ? least(s->m, MC) * pitch_for(least(s->k, KC)) : 0;
    return aligned_size(packed_b_size(s) * (int64_t)sizeof(element) +
                        a_size * (int64_t)sizeof(stored));
}

INLINE void multiply_member(const struct product *product, block *b, stored *c, element *packed_b,
                            stored *packed_a)
{
    const lb_product *s = &product->shape;
    const factor left = factor_of(b->a, s->a, product->form_a),
                 right = factor_of(b->b, transposed_view(s->b), product->form_b);
    region all = {s->m, s->n, s->lowest, s->highest};
    for (int64_t i = 0; i < s->m; i += MC) {
        for (int64_t p = 0; p < s->k; p += KC) {
            b->depth = least(s->k - p, KC);
            b->scales = p == 0 && s->scales;
            b->clears = p == 0 && s->clears;
            b->finishes = p + KC >= s->k;
            const input *from = b->a + i * s->a.row + p * s->a.column;
            strided rows = {(const stored *)from, s->a.row, s->a.column};
            if (packed_a) {
                rows = (strided){packed_a, pitch_for(b->depth), 1};
                pack_factor((packing){packed_a, rows.row, false}, &left,
                            (span){i, least(s->m - i, MC)}, (span){p, b->depth});
            }
            for (int64_t j = 0; j < s->n; j += NC) {
                region r = part_at(all, i, j, MC, NC);
                if (is_void(r))
                    continue;
                pack_factor((packing){packed_b, panel_step(b->depth), true}, &right,
                            (span){j, r.columns}, (span){p, b->depth});
                macrokernel(b, rows, packed_b, r, c + i * b->ldc + j);
            }
        }
    }
}

/* The processor does not foresee a batch of small products, so each fetches the next one's matrices
   as it goes. Matrices with wide gaps between their lines are left alone. */
INLINE int64_t fetched_by_a_tile(const lb_product *s)
{
    int64_t reach = 1 + most((s->m - 1) * s->a.row + (s->k - 1) * s->a.column,
                             (s->k - 1) * s->b.row + (s->n - 1) * s->b.column);
    if (s->count == 1 || reach > SMALL_MATRIX / (int64_t)sizeof(input) ||
        reach > 2 * s->k * most(s->m, s->n))
        return 0;
    return rounded_up(reach, rounded_up(s->m, MR) * rounded_up(s->n, NR));
}

static void multiply_all(const struct product *p, void *workspace)
{
    const lb_product *s = &p->shape;
    if (!IS_NARROW && is_triangular(p->form_a)) {
        multiply_triangular(p, workspace);
        return;
    }
    block b = {.alpha = {{-1}}, .ldc = s->c.row, .subtracts = s->subtracts, .swapped = s->swapped};
    if (!s->subtracts) {
        b.alpha = *(const stored *)p->alpha;
        b.beta = *(const stored *)p->beta;
    }
    stored *packed_a = packs_a(p) ? (stored *)((element *)workspace + packed_b_size(s)) : NULL;
    b.fetched = fetched_by_a_tile(s);
    for (int64_t member = 0; member < s->count; member++) {
        b.a = (const input *)p->a + index_in(&s->a, 0, 0, member);
        b.b = (const input *)p->b + index_in(&s->b, 0, 0, member);
        b.next_a = s->a.stride;
        b.next_b = s->b.stride;
        multiply_member(p, &b, (stored *)p->c + index_in(&s->c, 0, 0, member), workspace, packed_a);
    }
}

extern const struct blocked_kernel BUILT(lb_blocked_kernel_);
const struct blocked_kernel BUILT(lb_blocked_kernel_) = {MR, NR, workspace_size, multiply_all};
