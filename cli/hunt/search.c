/* The search, by bracket and bisect. It works in rounds, each with three kinds of point:

   cover     hard inputs from everywhere, and the surroundings of the edges found so far
   edges     along one coordinate, a bracket is cut in 16 again and again around a place where the
             exact value changes sign, overflows, underflows or leaves the domain
   brackets  each niche of the input space keeps, for each component, a box around its worst input.
             The worst boxes are sampled, moved to the worst point and halved, down to
             neighbouring bit patterns; then they open again

   Points are drawn and learnt from in one thread, and only judged in parallel, so a seed and a
   number of evaluations fix the whole run. */
#include <math.h>
#include <stdlib.h>

#include "console/messages.h"
#include "console/progress.h"
#include "hunt/generator.h"

const char *const method_names[METHODS] = {"searched", "sampled", "exhaustive", "listed"};

enum {
    GROUP = 16, /* points that one bracket gets in a round */
    EDGE_GROUPS = 8,
    BRACKET_GROUPS = 80,
    ROUND = 2048,
    NICHES = 2048,
    COVER_ROUNDS = 8, /* before there is anything worth splitting */
    ROUNDS_PER_RANKING = 4,
    NARROWEST = 2
};

struct bracket {
    struct point worst;
    double ulp;
    int width; /* the box reaches 2^width places each way */
};

struct edge {
    struct point at;
    int coordinate;
    uint64_t low, high; /* places; equal when the bracket is spent */
};

struct state {
    const struct function *f;
    const struct hunt *h;
    struct generator cover;
    struct random *random; /* the generator's, so that one seed fixes everything */

    struct bracket niches[MAX_COMPONENTS][NICHES], *ranked[MAX_COMPONENTS][NICHES];
    size_t occupied[MAX_COMPONENTS];
    struct edge closing[EDGE_GROUPS];

    struct point points[ROUND];
    struct judgement judgements[ROUND];
    int widths[ROUND]; /* of the box that each point came from */
};

static int widest(const struct state *s) { return s->f->in->digits + !s->f->in->integer; }

/* Edges. */

static void open_edge(struct state *s, struct edge *e)
{
    e->at = cover_point(&s->cover);
    e->coordinate = draw_between(s->random, 0, coordinates(s->f) - 1);
    struct hunt h = along(s->h, s->f, e->coordinate);
    uint64_t a = place_of(coordinate_type(s->f, e->coordinate), e->at.at[e->coordinate]);
    uint64_t b = h.first + draw_up_to(s->random, h.last - h.first);
    e->low = a < b ? a : b;
    e->high = a < b ? b : a;
}

static uint64_t cut_of(const struct edge *e, int i)
{
    uint64_t span = e->high - e->low, parts = GROUP - 1;
    return e->low + span / parts * (uint64_t)i + span % parts * (uint64_t)i / parts;
}

static void draw_edge(struct state *s, struct edge *e, struct point *points)
{
    if (e->low == e->high)
        open_edge(s, e);
    for (int i = 0; i < GROUP; i++) {
        points[i] = e->at;
        points[i].at[e->coordinate] = at_place(coordinate_type(s->f, e->coordinate), cut_of(e, i));
    }
}

static void narrow_edge(struct state *s, struct edge *e, const struct judgement *j)
{
    int changes = 0, chosen = 0;
    for (int i = 0; i + 1 < GROUP; i++) {
        bool differs = j[i].of[0].region != j[i + 1].of[0].region ||
                       j[i].of[1].region != j[i + 1].of[1].region;
        if (differs && one_in(s->random, ++changes))
            chosen = i;
    }
    uint64_t low = cut_of(e, chosen), high = cut_of(e, chosen + 1);
    e->low = low;
    e->high = changes && high - low > 1 ? high : low;
    if (changes && e->high == low)
        remember_edge(&s->cover, (struct known_edge){e->at, e->coordinate, low});
}

/* Brackets. */

/* Binades near 1 are niches of their own, far ones share; so does each scale of distance from 1. */
static size_t niche_of(const struct state *s, const struct point *p)
{
    const struct type *t = s->f->in;
    uint64_t hash = 0, one = (uint64_t)t->emax << (t->digits - 1);
    for (int i = 0; i < coordinates(s->f) - takes_exponent(s->f); i++) {
        uint64_t size = p->at[i] & ~sign_bit(t), distance = size > one ? size - one : one - size;
        int length = 64 - __builtin_clzll(distance | 1);
        int kept = coordinates(s->f) == 1 ? 5 : length < t->digits ? 0 : 2;
        uint64_t leading = length > kept ? distance >> (length - kept) : distance;
        int scale = length < t->digits - 3 ? length / 4 * 4 : length;
        hash = mix(hash + (leading << 8 | (uint64_t)scale << 1 | (size > one)));
    }
    return hash % NICHES;
}

static int by_falling_error(const void *a, const void *b)
{
    const struct bracket *x = *(struct bracket *const *)a, *y = *(struct bracket *const *)b;
    return x->ulp != y->ulp ? (x->ulp < y->ulp) - (x->ulp > y->ulp) : (x > y) - (x < y);
}

static void rank_brackets(struct state *s)
{
    for (int k = 0; k < components(s->f); k++) {
        s->occupied[k] = 0;
        for (struct bracket *b = s->niches[k]; b < s->niches[k] + NICHES; b++)
            if (b->ulp > 0)
                s->ranked[k][s->occupied[k]++] = b;
        qsort((void *)s->ranked[k], s->occupied[k], sizeof(struct bracket *), by_falling_error);
    }
}

/* Moving one coordinate alone keeps the rounding errors that the others have lined up. */
static struct point point_in_box(struct state *s, struct point p, int width)
{
    int count = coordinates(s->f),
        only = one_in(s->random, 2) ? draw_between(s->random, 0, count - 1) : -1;
    for (int i = 0; i < count; i++) {
        if (only >= 0 && i != only)
            continue;
        const struct type *t = coordinate_type(s->f, i);
        struct hunt h = along(s->h, s->f, i);
        uint64_t place = place_of(t, p.at[i]), reach = UINT64_C(1)
                                                       << (width < t->bits ? width : t->bits - 1);
        uint64_t low = place - h.first > reach ? place - reach : h.first;
        uint64_t high = h.last - place > reach ? place + reach : h.last;
        p.at[i] = at_place(t, low + draw_up_to(s->random, high - low));
    }
    return p;
}

/* Samples a bracket, the worse the likelier, and halves it. The last round takes the very worst. */
static void draw_bracket(struct state *s, int component, size_t start, bool last_round)
{
    uint64_t rank = draw_length(s->random, last_round ? 2 : 9) % s->occupied[component];
    struct bracket *b = s->ranked[component][rank];
    for (size_t i = start; i < start + GROUP; i++) {
        s->widths[i] = last_round ? NARROWEST : b->width;
        s->points[i] = point_in_box(s, b->worst, s->widths[i]);
    }
    b->width = b->width > NARROWEST ? b->width - 1 : widest(s);
}

static void keep_worst(struct state *s, size_t i)
{
    size_t niche = niche_of(s, &s->points[i]);
    for (int k = 0; k < components(s->f); k++) {
        struct bracket *b = &s->niches[k][niche];
        if (s->judgements[i].of[k].ulp > b->ulp)
            *b = (struct bracket){s->points[i], s->judgements[i].of[k].ulp, s->widths[i]};
    }
}

/* Rounds. Brackets come first, so that a round which the budget cuts short still has them. */

static const size_t edge_start = (size_t)BRACKET_GROUPS * GROUP;

static void draw_round(struct state *s, uint64_t round, bool last_round)
{
    bool searching = s->h->method == SEARCHED;
    if (searching && (round % ROUNDS_PER_RANKING == 0 || last_round))
        rank_brackets(s);
    for (size_t start = 0; start < ROUND; start += GROUP) {
        size_t group = start / GROUP;
        int component = (int)group % components(s->f);
        if (searching && start < edge_start && round >= COVER_ROUNDS && s->occupied[component]) {
            draw_bracket(s, component, start, last_round);
            continue;
        }
        bool edge = searching && start >= edge_start && group < BRACKET_GROUPS + EDGE_GROUPS;
        if (edge)
            draw_edge(s, &s->closing[group - BRACKET_GROUPS], &s->points[start]);
        for (size_t i = start; i < start + GROUP; i++) {
            s->points[i] = edge ? s->points[i] : cover_point(&s->cover);
            s->widths[i] = widest(s);
        }
    }
}

static void learn_from_round(struct state *s)
{
    for (size_t i = 0; i < ROUND; i++)
        keep_worst(s, i);
    for (size_t i = 0; i < EDGE_GROUPS; i++)
        narrow_edge(s, &s->closing[i], &s->judgements[edge_start + i * GROUP]);
}

void search(const struct subject *subject, const struct hunt *h, struct tally *t)
{
    struct state *s = allocate(1, sizeof *s);
    s->f = subject->function;
    s->h = h;
    open_generator(&s->cover, s->f, h);
    s->random = &s->cover.random;

    uint64_t shards = (uint64_t)h->shards, used = 0;
    uint64_t budget = h->evaluations
                          ? h->evaluations / shards + ((uint64_t)h->shard < h->evaluations % shards)
                          : UINT64_MAX;
    struct progress progress = start_progress();
    bool last_round = false;
    for (uint64_t round = 0; !last_round && !must_stop(subject); round++) {
        double time_used = h->seconds > 0 ? (seconds_now() - progress.started) / h->seconds : 0;
        size_t n = budget - used < ROUND ? budget - used : ROUND;
        last_round = time_used >= 1 || used + n == budget;
        draw_round(s, round, last_round);
        examine(subject, n, s->points, s->judgements, t);
        used += n;
        if (h->method == SEARCHED)
            learn_from_round(s);
        show_progress(&progress, fmax(time_used, (double)used / (double)budget), max_ulp(t));
    }
    end_progress(&progress);
    close_generator(&s->cover);
    free(s);
}
