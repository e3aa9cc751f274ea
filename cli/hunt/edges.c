#include "hunt/edges.h"

/* A change of kind may be anywhere, whereas most functions pass a power of two within a binade. */
struct edge open_edge(struct generator *g, enum edge_kind kind, struct point at)
{
    struct edge e = {.kind = kind, .at = at};
    e.coordinate = draw_between(&g->random, 0, coordinates(g->f) - 1);
    e.component = draw_between(&g->random, 0, components(g->f) - 1);
    const struct type *t = coordinate_type(g->f, e.coordinate);
    int width = kind == CHANGE_OF_KIND ? t->bits : t->digits - (int)draw_length(&g->random, 3) / 2;
    uint64_t a = place_of(t, at.at[e.coordinate]);
    uint64_t b = place_in_box(g, e.coordinate, a, width);
    e.low = a < b ? a : b;
    e.high = a < b ? b : a;
    return e;
}

static uint64_t cut_of(const struct edge *e, int i)
{
    uint64_t span = e->high - e->low, parts = EDGE_CUTS - 1;
    return e->low + span / parts * (uint64_t)i + span % parts * (uint64_t)i / parts;
}

void draw_cuts(const struct function *f, const struct edge *e, struct point cuts[EDGE_CUTS])
{
    for (int i = 0; i < EDGE_CUTS; i++) {
        cuts[i] = e->at;
        cuts[i].at[e->coordinate] = at_place(coordinate_type(f, e->coordinate), cut_of(e, i));
    }
}

static bool lies_between(const struct edge *e, const struct verdict *a, const struct verdict *b)
{
    return e->kind == CHANGE_OF_KIND ? a[0].region != b[0].region || a[1].region != b[1].region
                                     : a[e->component].binade != b[e->component].binade;
}

void narrow_edge(struct generator *g, struct edge *e, const struct judgement cuts[EDGE_CUTS])
{
    int changes = 0, chosen = 0;
    for (int i = 0; i + 1 < EDGE_CUTS; i++)
        if (lies_between(e, cuts[i].of, cuts[i + 1].of) && one_in(&g->random, ++changes))
            chosen = i;
    uint64_t low = cut_of(e, chosen), high = cut_of(e, chosen + 1);
    e->low = low;
    e->high = changes && high - low > 1 ? high : low;
    if (changes && is_spent(e)) {
        const struct verdict *before = cuts[chosen].of, *after = cuts[chosen + 1].of;
        bool rises =
            (unsigned char)(after[e->component].binade - before[e->component].binade) < 128;
        remember_edge(g, e->kind, (struct known_edge){e->at, e->coordinate, low, rises});
    }
}
