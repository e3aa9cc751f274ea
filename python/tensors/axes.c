#include "axes.h"

bool split_axes(const struct tensor t[], int count, uint64_t reduced, struct shared_axis *element,
                struct walk *w)
{
    struct shared_axis elements[MAX_AXES];
    int found = 0;
    bool is_empty = false;
    w->other_count = 0;
    for (int i = 0; i < t->axes; i++) {
        struct shared_axis a = {1, {0}};
        for (int k = 0; k < count; k++) {
            a.length = t[k].shape[i] == 1 ? a.length : t[k].shape[i];
            a.stride[k] = t[k].stride[i];
        }
        if (a.length != 1)
            *(reduced >> i & 1 ? &elements[found++] : &w->others[w->other_count++]) = a;
        is_empty |= reduced >> i & 1 && !a.length;
    }
    found = join_axes(elements, found);
    *element = found && !is_empty ? elements[0] : (struct shared_axis){!is_empty, {0}};
    return is_empty || found <= 1;
}

/* A run follows the results through memory, unless it would then not fill a vector. */
static lb_i64 merit_as_run(const struct shared_axis *a, lb_i64 result)
{
    return a->stride[result] == 1 && a->length >= 16 ? INT64_MAX : a->length + 1;
}

void plan_runs(const struct tensor t[], int count, struct walk *w)
{
    struct shared_axis none;
    (void)split_axes(t, count, 0, &none, w);
    choose_line(w, merit_as_run, count - 1);
}
