/* The inputs with which a hunt covers the whole domain. This builds on the digests' frozen inputs,
   and no record depends on it, so a new kind of hard input belongs here. */
#pragma once

#include "hunt/hunt.h"
#include "numbers/random.h"

enum { KEPT_EDGES = 512 };

enum edge_kind {
    CHANGE_OF_KIND, /* the exact value changes sign, overflows, underflows or leaves the domain */
    POWER_OF_TWO,   /* just under one, a relative error is worth twice the ulps that it is above */
    EDGE_KINDS
};

/* The last place before an edge, along one coordinate of a point. */
struct known_edge {
    struct point at;
    int coordinate;
    uint64_t place;
    bool rises; /* whether the exact value is larger in size after it */
};

struct generator {
    const struct function *f;
    const struct hunt *h;
    struct random random;
    uint64_t *half_pi_multiples;
    size_t specials_done, edges_found[EDGE_KINDS];
    struct known_edge edges[EDGE_KINDS][KEPT_EDGES];
};

void open_generator(struct generator *g, const struct function *f, const struct hunt *h);
void close_generator(struct generator *g);

/* The next input within the hunt's range. Some fall beside seams, stored inputs, and the edges that
   were remembered last. */
struct point cover_point(struct generator *g);
void remember_edge(struct generator *g, enum edge_kind kind, struct known_edge edge);

/* A place of a coordinate within the hunt's range, up to 2^width from one that is in it too. */
uint64_t place_in_box(struct generator *g, int coordinate, uint64_t place, int width);

/* The same for one coordinate of a point, or for all. */
struct point point_in_box(struct generator *g, struct point p, int width);
