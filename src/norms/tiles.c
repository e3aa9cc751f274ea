#include "norms/tiles.h"

#include "operations/copy.h"
#include "runtime/platform.h"

enum {
    TILE_BYTES = 16 << 10,
    FEWEST_ACROSS = 4,
    MOST_ALONG = 32,
    ROOMS =
        UNIT + MOST_SUMS /* a tile's worth for each input that may be gathered, and each result */
};

static bool are_adjacent(lb_i64 members, lb_i64 n, const struct grid *x)
{
    return members >= FEWEST_ACROSS && (n < FEWEST_ACROSS || llabs(x->step[0]) < llabs(x->step[2]));
}

static bool is_across(const struct block *b) { return are_adjacent(b->members, b->n, b->input); }

static lb_i64 room_size(const struct block *b)
{
    return (rounded_up(b->tile_size * size_of(b->type), SPARE_BYTES) + 1) * SPARE_BYTES;
}

/* Along the rows, a block is one tile or one member, so that later sweeps find it in the cache. */
bool lb_open_blocks(struct block *b, const struct norm *p, int type, const struct sum_kernels *sums)
{
    const struct grid x = grid_of(&p->operand[OF_X], 0);
    const lb_i64 size = most(p->m * p->n, 1), tile_size = TILE_BYTES / size_of(type);
    const bool goes_across = are_adjacent(p->count, p->n, &x);
    const lb_i64 members = goes_across ? MOST_MEMBERS : least(tile_size / size, MOST_ALONG);
    b->members = least(p->count, most(members, 1));
    b->m = p->m;
    b->n = p->n;
    b->type = type;
    b->sums = sums;
    b->tile_size = least(b->members * size, goes_across ? 4 * tile_size : tile_size);
    b->ledger = allocate_bytes((double)sizeof *b->ledger + (double)(ROOMS * room_size(b)));
    b->room = b->ledger ? (char *)(b->ledger + 1) : NULL;
    return b->ledger;
}

/* A tile starts at number j of row i. */
struct place {
    lb_i64 i, j, rows, numbers;
};

static struct place place_at(const struct block *b, lb_i64 i, lb_i64 j)
{
    const lb_i64 each = b->tile_size / b->members;
    return (struct place){i, j, least(b->m - i, most(each / most(b->n, 1), 1)),
                          least(b->n - j, each)};
}

static struct place next_place(const struct block *b, struct place p)
{
    return p.j + p.numbers < b->n ? place_at(b, p.i, p.j + p.numbers)
                                  : place_at(b, p.i + p.rows, 0);
}

#define FOR_PLACES(p, b) \
    for (struct place p = place_at(b, 0, 0); (p).rows && (p).numbers; (p) = next_place(b, p))

/* A grid of the block from a place on, with its axes in the tile's order. */
static struct grid from_place(const struct block *b, struct grid x, struct place p)
{
    char *at = x.at + (p.i * x.step[1] + p.j * x.step[2]) * size_of(x.type);
    return is_across(b) ? (struct grid){at, x.type, {x.step[1], x.step[2], x.step[0]}}
                        : (struct grid){at, x.type, {x.step[0], x.step[1], x.step[2]}};
}

static struct line line_at(const struct grid *x, lb_i64 i, lb_i64 j)
{
    return (struct line){x->at + (i * x->step[0] + j * x->step[1]) * size_of(x->type), x->type,
                         x->step[2]};
}

static struct grid in_room(const struct block *b, int room, const lb_i64 length[3])
{
    return (struct grid){
        b->room + room * room_size(b), b->type, {length[1] * length[2], length[2], 1}};
}

/* A number that repeats is gathered once, unless it is to be read in whole vectors. */
static struct grid gathered(const struct block *b, enum input k, struct grid x)
{
    lb_i64 length[3];
    for (int axis = 0; axis < 3; axis++)
        length[axis] = x.step[axis] || k <= IN_DY ? b->tile.length[axis] : 1;
    struct grid copy = in_room(b, (int)k, length);
    for (lb_i64 i = 0; i < length[0]; i++)
        for (lb_i64 j = 0; j < length[1]; j++)
            lb_gather_line(length[2], line_at(&x, i, j), line_at(&copy, i, j).at, b->type);
    for (int axis = 0; k > IN_DY && axis < 3; axis++)
        copy.step[axis] = x.step[axis] ? copy.step[axis] : 0;
    return copy;
}

static void fetch(struct block *b, const struct sweep *sweep, struct place p)
{
    struct tile *t = &b->tile;
    const int members = is_across(b) ? 2 : 0;
    t->length[members] = b->members;
    t->length[!members] = p.rows;
    t->length[!members + 1] = p.numbers;
    for (enum input k = 0; k < INPUTS; k++) {
        if (!((sweep->inputs & ~b->kept) >> k & 1))
            continue;
        const struct grid x = from_place(b, b->input[k], p);
        const bool is_ready = x.type == b->type && (x.step[2] == 1 || (!x.step[2] && k > IN_DY));
        t->input[k] = is_ready ? x : gathered(b, k, x);
    }
    b->kept |= p.rows == b->m && p.numbers == b->n ? sweep->inputs : 0;
}

void lb_write_tiles(struct block *b, const struct sweep *sweep, struct grid out)
{
    struct tile *t = &b->tile;
    FOR_PLACES(p, b)
    {
        fetch(b, sweep, p);
        const struct grid y = from_place(b, out, p);
        const bool is_ready = y.type == b->type && y.step[2] == 1;
        *t->result = is_ready ? y : in_room(b, UNIT, t->length);
        sweep->kernel(t);
        for (lb_i64 i = 0; !is_ready && i < t->length[0]; i++)
            for (lb_i64 j = 0; j < t->length[1]; j++)
                lb_scatter_line(t->length[2], line_at(t->result, i, j).at, line_at(&y, i, j));
    }
}

static void make_terms(struct block *b, const struct sweep *sweep, struct place p)
{
    struct tile *t = &b->tile;
    fetch(b, sweep, p);
    for (int k = 0; k < sweep->results; k++)
        t->result[k] = sweep->kernel ? in_room(b, UNIT + k, t->length) : t->input[IN_X];
    if (sweep->kernel)
        sweep->kernel(t);
}

/* The sum of n terms of each member, which lie as in a tile. */
static struct task sum_of(const struct block *b, int operation, lb_i64 n, const struct grid *terms,
                          void *out)
{
    const lb_strides strides =
        is_across(b) ? (lb_strides){1, terms->step[1]} : (lb_strides){terms->step[0], 1};
    return (struct task){{operation, b->type, b->type, b->members, n, strides, strides, {1, 1}},
                         terms->at,
                         terms->at,
                         out};
}

/* The sums' second step, for a member that the first has left in doubt. */
OUT_OF_LINE void sum_exactly(struct block *whole, const struct sweep *sweep, int operation,
                             int member, int k, char *out)
{
    struct block b = *whole;
    b.members = 1;
    b.kept = whole->kept = 0;
    for (struct grid *x = b.input; x < b.input + INPUTS; x++)
        x->at = x->at ? x->at + member * x->step[0] * size_of(x->type) : NULL;
    exact_sum sum;
    exact_clear(&sum, is_wide(b.type));
    FOR_PLACES(p, &b)
    {
        make_terms(&b, sweep, p);
        const struct task part = sum_of(&b, operation, p.rows * p.numbers, &b.tile.result[k], NULL);
        b.sums->deposit(&part, first_lines(1), &sum);
        exact_carry(&sum);
    }
    const struct task all = sum_of(&b, operation, b.m * b.n, b.input, out);
    store_exact_results(&all, member, &sum);
}

void lb_sum_tiles(struct block *b, const struct sweep *sweep, int operation, void *const out[])
{
    struct estimates *estimates = b->ledger->estimates;
    struct task all = sum_of(b, operation, b->m * b->n, b->input, NULL);
    for (int k = 0; k < sweep->results; k++)
        b->sums->clear(&all, &estimates[k]);
    FOR_PLACES(p, b)
    {
        make_terms(b, sweep, p);
        for (int k = 0; k < sweep->results; k++) {
            const struct task part =
                sum_of(b, operation, p.rows * p.numbers, &b->tile.result[k], NULL);
            b->sums->estimate(&part, &estimates[k]);
        }
    }
    for (int k = 0; k < sweep->results; k++) {
        int undecided[MOST_MEMBERS];
        all.out = out[k];
        for (int left = b->sums->decide(&all, &estimates[k], undecided); left--;)
            sum_exactly(b, sweep, operation, undecided[left], k, out[k]);
    }
}
