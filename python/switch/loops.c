/* Our loops in NumPy's own ufuncs, which keep their types, their dispatch and their errors. */
#include "switch.h"

enum { SLOTS = 256 };

static struct slot {
    const struct loop *loop;
    PyUFuncGenericFunction numpys; /* which a guarded loop keeps */
} slots[SLOTS];

/* A part's bits without its sign, at the top of a word. Comparing a NaN would raise a flag. */
static uint64_t size_of_part(const char *z, int part, enum format format)
{
    uint64_t wide = 0;
    uint32_t narrow = 0;
    if (format == F64)
        memcpy(&wide, z + part * 8, 8);
    else
        memcpy(&narrow, z + part * 4, 4);
    return (wide | (uint64_t)narrow << 32) << 1;
}

bool is_regular(const struct loop *loop, const char *a, const char *b)
{
    const enum format format = loop->in.format;
    const uint64_t infinity = format == F64 ? 0x7ffULL << 53 : 0xffULL << 56;
    const uint64_t re = size_of_part(a, 0, format), im = size_of_part(a, 1, format);
    return re < infinity && im < infinity && (re || im || loop->warnings != POLE_AT_FIRST) &&
           size_of_part(b, 0, format) < infinity && size_of_part(b, 1, format) < infinity;
}

/* NumPy's infinities, NaNs and warnings are not always those of C's Annex G, and they stay. So the
   elements go in runs, to our loop and to NumPy's in turn. In reduce and accumulate, an operand is
   the result before, and is not there to be looked at until its turn. */
static void run_guarded(const struct slot *slot, char **arguments, npy_intp n,
                        const npy_intp *strides, void *data)
{
    const int inputs = slot->loop->in.count;
    const bool is_chain = feeds_back(arguments[0], strides[0], arguments[inputs], strides[inputs]);
    for (npy_intp first = 0, count = 0; first < n; first += count) {
        char *start[] = {arguments[0] + first * strides[0], arguments[1] + first * strides[1],
                         inputs > 1 ? arguments[2] + first * strides[2] : NULL};
        const char *a = start[0], *b = inputs > 1 ? start[1] : a;
        const bool is_ours = is_regular(slot->loop, a, b);
        for (count = 1; first + count < n && !is_chain; count++) {
            a += strides[0];
            b += strides[inputs - 1];
            if (is_regular(slot->loop, a, b) != is_ours)
                break;
        }
        if (is_ours)
            run_loop(start, &count, strides, (void *)slot->loop);
        else
            slot->numpys(start, &count, strides, data);
    }
}

static __attribute__((noinline)) void run_slot(char **arguments, const npy_intp *n,
                                               const npy_intp *strides, void *data, int number)
{
    const struct slot *slot = &slots[number];
    if (slot->numpys)
        run_guarded(slot, arguments, *n, strides, data);
    else
        run_loop(arguments, n, strides, (void *)slot->loop);
}

/* NumPy lets us replace a loop's function but not its data, so each slot has a function. */
/* clang-format off */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define SIXTY_FOUR(X, n) \
    EIGHT(X, n##0) EIGHT(X, n##1) EIGHT(X, n##2) EIGHT(X, n##3) \
    EIGHT(X, n##4) EIGHT(X, n##5) EIGHT(X, n##6) EIGHT(X, n##7)
#define IN_OCTAL(X) SIXTY_FOUR(X, 00) SIXTY_FOUR(X, 01) SIXTY_FOUR(X, 02) SIXTY_FOUR(X, 03)
/* clang-format on */
#define DEFINE(number)                                                                     \
    static void run_##number(char **arguments, const npy_intp *n, const npy_intp *strides, \
                             void *data)                                                   \
    {                                                                                      \
        run_slot(arguments, n, strides, data, number);                                     \
    }
#define LIST(number) run_##number,

IN_OCTAL(DEFINE)
static const PyUFuncGenericFunction functions[SLOTS] = {IN_OCTAL(LIST)};

PyObject *replace_loop(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    static int used;
    PyUFuncObject *ufunc = NULL;
    const char *numbers = NULL, *name = NULL;
    Py_ssize_t count = 0;
    int is_guarded = 0, types[MAX_OPERANDS] = {0};
    if (!PyArg_ParseTuple(arguments, "O!y#sp", &PyUFunc_Type, &ufunc, &numbers, &count, &name,
                          &is_guarded))
        return NULL;
    for (Py_ssize_t k = 0; k < count && k < MAX_OPERANDS; k++)
        types[k] = (unsigned char)numbers[k];

    const struct named_loop *kept = find_in(extremes, name);
    kept = kept->name ? kept : find_in(arithmetic, name);
    PyUFuncGenericFunction function = kept->function, numpys = NULL;
    const struct loop *loop = function ? NULL : loop_named(name, strlen(name));
    if (loop && used < SLOTS)
        function = functions[used];
    if (!function || count != ufunc->nargs || count > MAX_OPERANDS ||
        PyUFunc_ReplaceLoopBySignature(ufunc, function, types, &numpys))
        return PyErr_Format(PyExc_LookupError, "%s has no loop like %s", ufunc->name, name);
    if (kept->numpys)
        *kept->numpys = numpys;
    if (loop)
        slots[used++] = (struct slot){loop, is_guarded ? numpys : NULL};
    Py_RETURN_NONE;
}
