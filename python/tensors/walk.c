#include "walk.h"

#include <stdlib.h>

static const struct axis single = {1, {0, 0, 1}};

bool continues(const struct axis *inner, const struct axis *outer)
{
    for (int k = 0; k < MAX_ARRAYS; k++)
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
static int64_t merit(const struct axis *line, const struct axis *element)
{
    bool adjacent =
        llabs(line->stride[X]) == 1 && llabs(element->stride[X]) > 1 && line->length >= 4;
    return adjacent ? INT64_MAX : line->length;
}

static void take_line(struct walk *w, struct axis *chosen)
{
    w->line = chosen ? *chosen : single;
    if (chosen)
        *chosen = w->others[--w->other_count];
}

static void choose_line(struct walk *w, bool dense_lines)
{
    struct axis *best = NULL;
    for (struct axis *a = w->others; a < w->others + w->other_count; a++)
        if ((!dense_lines || a->stride[OUT] == 1) &&
            (!best || merit(a, &w->element) > merit(best, &w->element)))
            best = a;
    take_line(w, best);
}

static struct axis shared_axis(const struct tensor t[], int count, int i)
{
    struct axis a = {1, {0}};
    for (int k = 0; k < count; k++) {
        a.length = t[k].shape[i] == 1 ? a.length : t[k].shape[i];
        a.stride[k] = t[k].stride[i];
    }
    return a;
}

bool plan_lines(const struct tensor t[ARRAYS], uint64_t reduced, bool dense_lines, struct walk *w)
{
    struct axis elements[MAX_AXES];
    int element_count = 0;
    bool is_empty = false;
    w->other_count = 0;
    for (int i = 0; i < t[X].axes; i++) {
        struct axis a = shared_axis(t, ARRAYS, i);
        if (a.length != 1)
            *(reduced >> i & 1 ? &elements[element_count++] : &w->others[w->other_count++]) = a;
        is_empty |= reduced >> i & 1 && !a.length;
    }
    element_count = join_axes(elements, element_count);
    w->element = is_empty ? (struct axis){0} : element_count ? elements[0] : single;
    w->other_count = join_axes(w->others, w->other_count);
    choose_line(w, dense_lines);
    return is_empty || element_count <= 1;
}

static void take_axes(const struct tensor t[], int count, int axes, struct walk *w)
{
    w->element = single;
    w->other_count = 0;
    for (int i = 0; i < axes; i++)
        if (t[count - 1].shape[i] != 1)
            w->others[w->other_count++] = shared_axis(t, count, i);
    w->other_count = join_axes(w->others, w->other_count);
}

void plan_stack(const struct tensor t[ARRAYS], int axes, struct walk *w)
{
    take_axes(t, ARRAYS, axes, w);
    choose_line(w, false);
}

/* A run follows the results through memory, unless it would then not fill a vector. */
static int64_t merit_as_run(const struct axis *a, int result)
{
    return a->stride[result] == 1 && a->length >= 16 ? INT64_MAX : a->length;
}

void plan_runs(const struct tensor t[], int count, struct walk *w)
{
    take_axes(t, count, t[0].axes, w);
    struct axis *best = NULL;
    for (struct axis *a = w->others; a < w->others + w->other_count; a++)
        if (!best || merit_as_run(a, count - 1) > merit_as_run(best, count - 1))
            best = a;
    take_line(w, best);
}

int64_t calls_in_walk(const struct walk *w)
{
    int64_t calls = 1;
    for (int i = 0; i < w->other_count; i++)
        calls *= w->others[i].length;
    return calls;
}

char *start_of_call(const struct walk *w, const struct tensor t[], int k, int64_t call,
                    int64_t first)
{
    int64_t index = first * w->line.stride[k];
    for (int i = w->other_count - 1; i >= 0; i--) {
        index += call % w->others[i].length * w->others[i].stride[k];
        call /= w->others[i].length;
    }
    return t[k].data + index * t[k].size;
}
