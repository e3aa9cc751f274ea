#include "catalogue/batch.h"

#include <stdlib.h>

#include "console/messages.h"

struct batch new_batch(const struct function *f, size_t n)
{
    struct batch b = {{NULL}};
    for (int i = 0; i < f->inputs; i++)
        b.arrays[i] = allocate(n, bytes_in(array_type(f, i)));
    for (int i = f->inputs; i < f->inputs + f->outputs; i++)
        b.arrays[i] = allocate(n, bytes_in(array_type(f, i)));
    return b;
}

void free_batch(struct batch *b)
{
    for (int i = 0; i < MAX_ARRAYS; i++)
        free(b->arrays[i]);
}

void put_point(const struct function *f, const struct batch *b, size_t i, const struct point *p)
{
    for (int array = 0, k = 0; array < f->inputs; array++) {
        const struct type *t = array_type(f, array);
        for (size_t part = 0; part < (size_t)t->parts; part++)
            set_part(t, b->arrays[array], i * (size_t)t->parts + part, p->at[k++]);
    }
}

/* The parts of element i, in the arrays from `first` up to `end`. */
static void get_parts(const struct function *f, const struct batch *b, int first, int end, size_t i,
                      uint64_t *parts)
{
    for (int array = first; array < end; array++) {
        const struct type *t = array_type(f, array);
        for (size_t part = 0; part < (size_t)t->parts; part++)
            *parts++ = get_part(t, b->arrays[array], i * (size_t)t->parts + part);
    }
}

struct point get_point(const struct function *f, const struct batch *b, size_t i)
{
    struct point p = {{0}};
    get_parts(f, b, 0, f->inputs, i, p.at);
    return p;
}

struct result get_result(const struct function *f, const struct batch *b, size_t i)
{
    struct result result = {{0}};
    get_parts(f, b, f->inputs, f->inputs + f->outputs, i, result.at);
    return result;
}

void put_places(const struct function *f, const struct batch *b, uint64_t low, uint64_t span,
                uint64_t first, size_t n)
{
    const struct type t = *f->in;
    if (t.bits == 32) { /* at_place, in a form that vectorises */
        uint32_t *bits = (uint32_t *)b->arrays[0], place = (uint32_t)(low + first);
        for (size_t i = 0; i < n; i++, place++)
            bits[i] = place >> 31 || t.integer ? place ^ 0x80000000U : ~place;
        return;
    }
    if (t.bits == 8) {
        for (size_t i = 0; i < n; i++)
            set_part(&t, b->arrays[0], i, at_place(&t, low + first + i));
        return;
    }
    uint16_t *quick = (uint16_t *)b->arrays[f->inputs - 1], *slow = (uint16_t *)b->arrays[0];
    for (size_t i = 0; i < n;) {
        uint64_t row = (first + i) / span, column = (first + i) % span;
        for (; i < n && column < span; i++, column++) {
            slow[i] = (uint16_t)at_place(&t, low + row);
            quick[i] = (uint16_t)at_place(&t, low + column);
        }
    }
}
