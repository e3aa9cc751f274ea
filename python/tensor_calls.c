#include "tensor_calls.h"

#include "dlpack.h"
#include "runtime/fp_mode.h"
#include "statuses.h"
#include "tensors/operations.h"

struct call {
    struct place place;
    struct tensor t[NORM_ARRAYS];
    union number {
        float f32;
        double f64;
        int i32;
        lb_i64 i64;
    } numbers[MAX_OPERANDS];
};

static bool read_place(PyObject *x, struct place *place)
{
    if (!PyTuple_Check(x) || PyTuple_GET_SIZE(x) != 3) {
        PyErr_SetString(PyExc_TypeError, "a place has three addresses");
        return false;
    }
    *place = (struct place){(thread_pool *)PyLong_AsVoidPtr(PyTuple_GET_ITEM(x, 0)),
                            PyLong_AsVoidPtr(PyTuple_GET_ITEM(x, 1)),
                            PyLong_AsVoidPtr(PyTuple_GET_ITEM(x, 2))};
    return !PyErr_Occurred();
}

static bool read_number(PyObject *x, const struct operands *kind, union number *n, struct tensor *t)
{
    t->data = (char *)n;
    t->type = t->axes = 0;
    t->size = kind->parts == 1 && kind->size >= 4 ? kind->size : 0; /* which no loop takes */
    if (kind->format == INTEGER) {
        n->i64 = PyLong_AsLongLong(x);
        if (kind->size == 4)
            n->i32 = (int)(n->i64 < INT_MIN ? INT_MIN : n->i64 > INT_MAX ? INT_MAX : n->i64);
    } else {
        n->f64 = PyFloat_AsDouble(x);
        fp_mode saved = enter_default_mode();
        if (kind->size == 4)
            *(volatile float *)&n->f32 = (float)*(volatile double *)&n->f64;
        restore_mode(saved);
    }
    return !PyErr_Occurred();
}

/* The results come last, and the others must be on their device. */
static bool read_tensors(struct call *c, const struct loop *loop, PyObject *const given[],
                         int count)
{
    struct device first = {0}, device = {0};
    for (int k = count - 1; k >= 0; k--) {
        bool is_number = PyFloat_Check(given[k]) || PyLong_Check(given[k]);
        c->t[k].is_number = is_number && loop && k < loop->in.count;
        if (c->t[k].is_number) {
            if (!read_number(given[k], kind_of(loop, k), &c->numbers[k], &c->t[k]))
                return false;
            continue;
        }
        if (!tensor_of_dlpack(given[k], &c->t[k], &device))
            return false;
        first = k == count - 1 ? device : first;
        bool is_host = device.kind == DLPACK_HOST || device.kind == DLPACK_PINNED;
        if (c->place.cuda ? device.kind != DLPACK_CUDA || device.number != first.number
                          : !is_host) {
            PyErr_SetString(PyExc_ValueError, "the tensors are not all on one device");
            return false;
        }
    }
    return true;
}

static bool read_call(struct call *c, const struct loop *loop, PyObject *const arguments[],
                      Py_ssize_t count, int options, int tensors)
{
    if (count != 1 + options + tensors) {
        PyErr_Format(PyExc_TypeError, "this call takes %d arguments", 1 + options + tensors);
        return false;
    }
    return read_place(arguments[0], &c->place) &&
           read_tensors(c, loop, arguments + 1 + options, tensors);
}

static PyObject *conclude(const struct call *c, PyThreadState *state, lb_status status)
{
    PyEval_RestoreThread(state);
    if (status == LB_DRIVER_ERROR)
        return PyErr_Format(PyExc_RuntimeError, "CUDA: %s",
                            CUDA_FUNCTION(&c->place, lb_cuda_error)());
    return unusable_or_error(status);
}

static const struct loop *read_loop(PyObject *name)
{
    Py_ssize_t length = 0;
    const char *text = PyUnicode_AsUTF8AndSize(name, &length);
    const struct loop *loop = text ? loop_named(text, (size_t)length) : NULL;
    if (text && !loop)
        PyErr_Format(PyExc_ValueError, "there is no loop named %s", text);
    return loop;
}

PyObject *map_call(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    struct call c;
    const struct loop *loop = read_loop(count > 1 ? arguments[1] : Py_None);
    if (!loop || !read_call(&c, loop, arguments, count, 1, loop->in.count + loop->out.count))
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    return conclude(&c, state, map_tensors(&c.place, loop, c.t));
}

PyObject *reduce_call(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    struct call c;
    if (!read_call(&c, NULL, arguments, count, 3, ARRAYS))
        return NULL;
    int operation = (int)PyLong_AsLong(arguments[1]);
    lb_i64 ddof = PyLong_AsLongLong(arguments[2]);
    uint64_t reduced = PyLong_AsUnsignedLongLong(arguments[3]);
    if (PyErr_Occurred())
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    return conclude(&c, state, reduce_tensors(&c.place, operation, ddof, reduced, c.t));
}

PyObject *multiply_call(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    struct call c;
    if (!read_call(&c, NULL, arguments, count, 1, ARRAYS))
        return NULL;
    bool weighs = arguments[1] == Py_True;
    PyThreadState *state = PyEval_SaveThread();
    return conclude(&c, state, (weighs ? weigh_tensors : multiply_tensors)(&c.place, c.t));
}

PyObject *normalise_call(PyObject *Py_UNUSED(self), PyObject *const arguments[], Py_ssize_t count)
{
    struct call c;
    if (!read_call(&c, NULL, arguments, count, 1, NORM_ARRAYS))
        return NULL;
    double epsilon = PyFloat_AsDouble(arguments[1]);
    if (PyErr_Occurred())
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    return conclude(&c, state, normalise_tensors(&c.place, epsilon, c.t));
}

PyObject *address_of_one(PyObject *Py_UNUSED(self), PyObject *name)
{
    const struct loop *loop = read_loop(name);
    return loop ? PyLong_FromVoidPtr((void *)loop->one) : NULL;
}
