/* The inputs with which a hunt covers the whole domain. This builds on the digests' frozen inputs,
   and no record depends on it, so a new kind of hard input belongs here. */
#pragma once

#include "hunt/hunt.h"
#include "numbers/random.h"

enum { KEPT_EDGES = 512 };

/* A place along one coordinate of a point at which the exact value changes its kind. */
struct known_edge {
    struct point at;
    int coordinate;
    uint64_t place;
};

struct generator {
    const struct function *f;
    const struct hunt *h;
    struct random random;
    uint64_t *half_pi_multiples;
    size_t specials_done, edges_found;
    struct known_edge edges[KEPT_EDGES];
};

void open_generator(struct generator *g, const struct function *f, const struct hunt *h);
void close_generator(struct generator *g);

/* The next input within the hunt's range. Some fall beside the edges that were remembered last. */
struct point cover_point(struct generator *g);
void remember_edge(struct generator *g, struct known_edge edge);
