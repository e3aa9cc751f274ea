/* Along one coordinate, a bracket is cut in 16 again and again around an edge: a place where the
   exact value changes its kind, or passes a power of two. */
#pragma once

#include "hunt/generator.h"

enum { EDGE_CUTS = 16 };

struct edge {
    enum edge_kind kind;
    struct point at;
    int coordinate, component;
    uint64_t low, high; /* places; equal when the bracket is spent, or was never opened */
};

static inline bool is_spent(const struct edge *e) { return e->low == e->high; }

/* Brackets a stretch that starts at this point. */
struct edge open_edge(struct generator *g, enum edge_kind kind, struct point at);

void draw_cuts(const struct function *f, const struct edge *e, struct point cuts[EDGE_CUTS]);

/* Keeps one part that holds an edge. The generator remembers an edge that has been closed in. */
void narrow_edge(struct generator *g, struct edge *e, const struct judgement cuts[EDGE_CUTS]);
