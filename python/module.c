/* lastbit._core: the ufuncs, the settings, and the calls under the sums, products, solves
   and frameworks. */
#define IMPORTS_NUMPY
#include "numpy_api.h"

#include <lastbit/lastbit.h>

#include "dlpack.h"
#include "plain_calls.h"
#include "routines.h"
#include "statuses.h"
#include "sums.h"
#include "switch/switch.h"
#include "tensor_calls.h"
#include "transforms.h"
#include "ufuncs.h"
#include "xla.h"

static PyObject *backend(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    return PyUnicode_FromString(lb_backend());
}

static PyObject *threads(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    return PyLong_FromLong(lb_threads());
}

static PyObject *set_backend(PyObject *Py_UNUSED(self), PyObject *argument)
{
    const char *name = NULL;
    return PyArg_Parse(argument, "s", &name) ? none_or_error(lb_set_backend(name)) : NULL;
}

static PyObject *set_threads(PyObject *Py_UNUSED(self), PyObject *argument)
{
    int count = 0;
    return PyArg_Parse(argument, "i", &count) ? none_or_error(lb_set_threads(count)) : NULL;
}

/* Sets the calling thread's own count, or 0 for none, and returns the one that it replaces. */
static PyObject *exchange_local_threads(PyObject *Py_UNUSED(self), PyObject *argument)
{
    static _Thread_local int current;
    int count = 0;
    if (!PyArg_Parse(argument, "i", &count))
        return NULL;
    const lb_status status = lb_set_local_threads(count);
    if (status)
        return error_for(status);
    const int before = current;
    current = count;
    return PyLong_FromLong(before);
}

/* The processor's exception flags, as NumPy numbers them. They are cleared. */
static PyObject *take_flags(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    return PyLong_FromLong(PyUFunc_getfperr());
}

/* (name, flags): whatever np.errstate asks for. */
static PyObject *give_warnings(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    const char *name = NULL;
    int flags = 0;
    if (!PyArg_ParseTuple(arguments, "si", &name, &flags) ||
        PyUFunc_GiveFloatingpointErrors(name, flags) < 0)
        return NULL;
    Py_RETURN_NONE;
}

/* (stack, lower): zeros in the other triangle of each square matrix, in C order. np.tril copies. */
static PyObject *keep_triangles(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    PyArrayObject *stack = NULL;
    int lower = 0;
    if (!PyArg_ParseTuple(arguments, "O!p", &PyArray_Type, &stack, &lower))
        return NULL;
    const npy_intp n = PyArray_DIM(stack, PyArray_NDIM(stack) - 1), size = PyArray_ITEMSIZE(stack);
    for (npy_intp row = 0, all = PyArray_SIZE(stack); row * n < all; row++) {
        const npy_intp first = lower ? row % n + 1 : 0, end = lower ? n : row % n;
        memset(PyArray_BYTES(stack) + (row * n + first) * size, 0, (size_t)((end - first) * size));
    }
    Py_RETURN_NONE;
}

static PyObject *xla_target(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(nothing))
{
    return PyCapsule_New((void *)xla_handler, NULL, NULL);
}

#define FAST(function) (PyCFunction)(void (*)(void)) function, METH_FASTCALL

static PyMethodDef methods[] = {
    {"backend", backend, METH_NOARGS, "The back end in use: 'scalar', 'avx2', 'avx512' or 'neon'."},
    {"set_backend", set_backend, METH_O, "Choose a back end. No result depends on it."},
    {"threads", threads, METH_NOARGS, "How many threads a large contiguous call may use."},
    {"set_threads", set_threads, METH_O, "Allow this many threads. No result depends on it."},
    {"_exchange_local_threads", exchange_local_threads, METH_O, NULL},
    {"_take_flags", take_flags, METH_NOARGS, NULL},
    {"_give_warnings", give_warnings, METH_VARARGS, NULL},
    {"_keep_triangles", keep_triangles, METH_VARARGS, NULL},
    {"_reduce_lines", reduce_lines, METH_VARARGS, NULL},
    {"_reduce_plainly", reduce_plainly, METH_VARARGS, NULL},
    {"_multiply_plainly", FAST(multiply_plainly), NULL},
    {"_apply_plainly_at", FAST(apply_plainly_at), NULL},
    {"_merge_accumulators", merge_accumulators, METH_VARARGS, NULL},
    {"_round_accumulators", round_accumulators, METH_VARARGS, NULL},
    {"_scale_for", scale_for, METH_VARARGS, NULL},
    {"_transform_plainly", FAST(transform_plainly), NULL},
    {"_dlpack_type", dlpack_type, METH_O, NULL},
    {"_dlpack_view", dlpack_view, METH_VARARGS, NULL},
    {"_dlpack_relabel", dlpack_relabel, METH_VARARGS, NULL},
    {"_map", FAST(map_call), NULL},
    {"_run", FAST(run_call), NULL},
    {"_chain", FAST(chain_call), NULL},
    {"_call_routine", FAST(call_routine), NULL},
    {"_address_of_one", address_of_one, METH_O, NULL},
    {"_xla_target", xla_target, METH_NOARGS, NULL},
    {"_replace_loop", replace_loop, METH_VARARGS, NULL},
    {"_replace_scalar_arithmetic", replace_scalar_arithmetic, METH_NOARGS, NULL},
    {"_replace_sorts", replace_sorts, METH_NOARGS, NULL},
    {"_replace_partitions", replace_partitions, METH_NOARGS, NULL},
    {"_team_pool", team_pool, METH_O, NULL},
    {"_call_in_other_threads", call_in_other_threads, METH_O, NULL},
    {NULL, NULL, 0, NULL}};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "lastbit._core", .m_size = -1,
                                     .m_methods = methods};
    if (PyArray_ImportNumPyAPI() < 0 || PyUFunc_ImportUFuncAPI() < 0)
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (add_ufuncs(module) || PyModule_AddStringConstant(module, "__version__", lb_version())))
        Py_CLEAR(module);
    return module;
}
