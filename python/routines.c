#include "routines.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/fp_mode.h"
#include "runtime/pool.h"
#include "statuses.h"

enum { OPTIONS = 4, MOST_ARGUMENTS = 16, CACHE_LINE = 64 };

/* Fortran takes each argument by its address, and then the length of each string. Those fill the
   same registers and stack slots, and the caller removes them. So one type serves every routine. */
typedef uintptr_t word;
typedef void routine(word, word, word, word, word, word, word, word, word, word, word, word, word,
                     word, word, word, word, word);

struct batch {
    routine *routine;
    int count;
    size_t workspace; /* the bytes of all of them together */
    struct argument {
        word start, step;
        bool is_workspace; /* whose start is an offset */
    } arguments[MOST_ARGUMENTS];
};

static void call_member(const struct batch *b, word member, word workspace)
{
    word w[MOST_ARGUMENTS];
    for (int k = 0; k < MOST_ARGUMENTS; k++) {
        const struct argument *a = &b->arguments[k];
        w[k] = k >= b->count ? 1 : a->start + (a->is_workspace ? workspace : member * a->step);
    }
    b->routine(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
               w[13], w[14], w[15], 1, 1);
}

static lb_status call_members(const void *batch, int64_t Py_UNUSED(call), int64_t first,
                              int64_t end)
{
    const struct batch *b = batch;
    void *workspace = aligned_alloc(CACHE_LINE, b->workspace + CACHE_LINE);
    if (!workspace)
        return LB_NO_MEMORY;
    const fp_mode saved = hold_exceptions();
    for (int64_t member = first; member < end; member++)
        call_member(b, (word)member, (word)memset(workspace, 0, b->workspace));
    release_exceptions(saved);
    free(workspace);
    return LB_SUCCESS;
}

static bool add_argument(struct batch *b, PyObject *x)
{
    struct argument *a = &b->arguments[b->count++];
    if (PyBytes_Check(x)) {
        a->start = (word)PyBytes_AS_STRING(x);
    } else if (PyTuple_Check(x) && PyTuple_GET_SIZE(x) == 2) {
        a->start = PyLong_AsSize_t(PyTuple_GET_ITEM(x, 0));
        a->step = PyLong_AsSize_t(PyTuple_GET_ITEM(x, 1));
    } else {
        *a = (struct argument){.start = b->workspace, .is_workspace = true};
        b->workspace += (PyLong_AsSize_t(x) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    }
    return !PyErr_Occurred();
}

PyObject *call_routine(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    if (count < OPTIONS || count > OPTIONS + MOST_ARGUMENTS)
        return PyErr_Format(PyExc_TypeError, "a routine has at most %d arguments", MOST_ARGUMENTS);
    thread_pool *pool = (thread_pool *)PyLong_AsVoidPtr(arguments[0]);
    struct batch b = {.routine = (routine *)PyLong_AsVoidPtr(arguments[1])};
    const struct work work = {1, PyLong_AsLongLong(arguments[2]), PyFloat_AsDouble(arguments[3])};
    bool is_read = !PyErr_Occurred();
    for (Py_ssize_t k = OPTIONS; is_read && k < count; k++)
        is_read = add_argument(&b, arguments[k]);
    if (!is_read)
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    const lb_status status = lb_share_(pool, call_members, &b, work);
    PyEval_RestoreThread(state);
    return none_or_error(status);
}
