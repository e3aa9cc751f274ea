#include "lines.h"

static const struct axis single = {1, {0, 0, 1}};

bool continues(const struct axis *inner, const struct axis *outer)
{
    for (int k = 0; k < ARRAYS; k++)
        if (outer->stride[k] != inner->stride[k] * inner->length)
            return false;
    return true;
}

/* Joins the axes that make one run of memory, in any order, and returns how many are left. */
static int join_axes(struct axis axes[], int count)
{
    for (int pair = 0; pair < count * count; pair++) {
        struct axis *inner = &axes[pair / count], *outer = &axes[pair % count];
        if (inner != outer && continues(inner, outer)) {
            inner->length *= outer->length;
            *outer = axes[--count];
            pair = -1; /* the longer axis may continue one that has been passed */
        }
    }
    return count;
}

/* Columns are best read side by side, if there are enough for a vector. Otherwise the more lines in
   a call, the better. */
static npy_intp merit(const struct axis *line, const struct axis *element)
{
    bool adjacent = labs(line->stride[X]) == 1 && labs(element->stride[X]) > 1 && line->length >= 4;
    return adjacent ? NPY_MAX_INTP : line->length;
}

static void choose_line(struct walk *w, bool dense_lines)
{
    struct axis *best = NULL;
    for (struct axis *a = w->others; a < w->others + w->other_count; a++)
        if ((!dense_lines || a->stride[OUT] == 1) &&
            (!best || merit(a, &w->element) > merit(best, &w->element)))
            best = a;
    w->line = best ? *best : single;
    if (best)
        *best = w->others[--w->other_count];
}

bool plan_walk(PyArrayObject *const arrays[ARRAYS], uint64_t reduced, bool dense_lines,
               struct walk *w)
{
    struct axis elements[NPY_MAXDIMS];
    int element_count = 0;
    bool is_empty = false;
    w->other_count = 0;
    for (int i = 0; i < PyArray_NDIM(arrays[X]); i++) {
        struct axis a = {PyArray_DIM(arrays[X], i), {0}};
        for (int k = 0; k < ARRAYS && a.length > 1; k++) {
            npy_intp bytes = PyArray_DIM(arrays[k], i) > 1 ? PyArray_STRIDE(arrays[k], i) : 0;
            if (bytes % PyArray_ITEMSIZE(arrays[k]))
                return false;
            a.stride[k] = bytes / PyArray_ITEMSIZE(arrays[k]);
        }
        if (a.length != 1)
            *(reduced >> i & 1 ? &elements[element_count++] : &w->others[w->other_count++]) = a;
        is_empty |= reduced >> i & 1 && !a.length;
    }
    element_count = join_axes(elements, element_count);
    w->element = is_empty ? (struct axis){0} : element_count ? elements[0] : single;
    w->other_count = join_axes(w->others, w->other_count);
    choose_line(w, dense_lines);
    return (is_empty || element_count <= 1) && PyArray_ISBEHAVED_RO(arrays[X]) &&
           PyArray_ISBEHAVED_RO(arrays[Y]) && PyArray_ISBEHAVED(arrays[OUT]);
}

npy_intp stride_of(PyArrayObject *array, int axis)
{
    return PyArray_DIM(array, axis) > 1 ? PyArray_STRIDE(array, axis) / PyArray_ITEMSIZE(array) : 0;
}

void plan_stack(PyArrayObject *const arrays[ARRAYS], int axes, struct walk *w)
{
    w->element = single;
    w->other_count = 0;
    for (int i = 0; i < axes; i++)
        if (PyArray_DIM(arrays[OUT], i) != 1)
            w->others[w->other_count++] = (struct axis){
                PyArray_DIM(arrays[OUT], i),
                {stride_of(arrays[X], i), stride_of(arrays[Y], i), stride_of(arrays[OUT], i)}};
    w->other_count = join_axes(w->others, w->other_count);
    choose_line(w, false);
}

npy_intp calls_in_walk(const struct walk *w)
{
    npy_intp calls = 1;
    for (int i = 0; i < w->other_count; i++)
        calls *= w->others[i].length;
    return calls;
}

char *start_of_call(const struct walk *w, PyArrayObject *const arrays[ARRAYS], int array,
                    npy_intp call)
{
    npy_intp first = 0;
    for (int i = w->other_count - 1; i >= 0; i--) {
        first += call % w->others[i].length * w->others[i].stride[array];
        call /= w->others[i].length;
    }
    return PyArray_BYTES(arrays[array]) + first * PyArray_ITEMSIZE(arrays[array]);
}
