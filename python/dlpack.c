/* The structures have the layout that version 1 of DLPack specifies. A capsule is only borrowed, so
   its own destructor frees what it holds. */
#include "dlpack.h"

#include <lastbit/lastbit.h>

enum { SIGNED = 0, FLOAT = 2, BFLOAT = 4, COMPLEX = 5, BOOLEAN = 6 }; /* codes of types */
enum { READ_ONLY = 1 };

struct dl_tensor {
    char *data;
    struct device device;
    int32_t axes;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t offset;
};

struct dl_versioned {
    uint32_t major, minor;
    void *owner, (*release)(void *);
    uint64_t flags;
    struct dl_tensor tensor;
};

/* The C interface, which makes no capsule. */
struct dl_exchange {
    uint32_t major, minor;
    void *older, *allocate, *export_owned, *import_owned;
    int (*borrow)(void *object, struct dl_tensor *tensor);
};

/* A capsule from before version 1 does not say whether its memory may be written. */
static struct dl_tensor *held_by(PyObject *capsule, bool *writable)
{
    *writable = false;
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned"))
        return PyCapsule_GetPointer(capsule, "dltensor");
    struct dl_versioned *held = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (held->major != 1) {
        PyErr_Format(PyExc_BufferError, "lastbit reads version 1 of DLPack, not %u", held->major);
        return NULL;
    }
    *writable = !(held->flags & READ_ONLY);
    return &held->tensor;
}

static bool borrow(PyObject *x, struct dl_tensor *dl)
{
    static PyObject *name;
    name = name ? name : PyUnicode_InternFromString("__dlpack_c_exchange_api__");
    PyObject *capsule = name ? PyObject_GetAttr((PyObject *)Py_TYPE(x), name) : NULL;
    const struct dl_exchange *api =
        capsule ? PyCapsule_GetPointer(capsule, "dlpack_exchange_api") : NULL;
    Py_XDECREF(capsule);
    if (api && (api->major != 1 || !api->borrow)) {
        PyErr_Format(PyExc_BufferError, "%s lacks version 1 of DLPack's C interface",
                     Py_TYPE(x)->tp_name);
        return false;
    }
    return api && api->borrow(x, dl) == 0;
}

static int type_of(const struct dl_tensor *dl)
{
    if (dl->code == FLOAT)
        return dl->bits == 16   ? LB_TYPE_F16
               : dl->bits == 32 ? LB_TYPE_F32
               : dl->bits == 64 ? LB_TYPE_F64
                                : 0;
    if (dl->code == COMPLEX)
        return dl->bits == 64 ? LB_TYPE_CF32 : dl->bits == 128 ? LB_TYPE_CF64 : 0;
    if (dl->code == SIGNED || dl->code == BOOLEAN)
        return dl->code == BOOLEAN ? LB_TYPE_BOOL : dl->bits == 64 ? LB_TYPE_I64 : 0;
    return dl->code == BFLOAT && dl->bits == 16 ? LB_TYPE_BF16 : 0;
}

static bool describe(const struct dl_tensor *dl, struct tensor *t)
{
    if (dl->axes > MAX_AXES) {
        PyErr_Format(PyExc_ValueError, "a tensor may have %d axes, and not %d", MAX_AXES, dl->axes);
        return false;
    }
    t->data = dl->data ? dl->data + dl->offset : NULL;
    t->type = type_of(dl);
    t->size = dl->bits / 8 * dl->lanes;
    set_shape(t, dl->axes, dl->shape, dl->strides);
    for (int i = 0; i < t->axes; i++)
        if (t->shape[i] == 0)
            return true;
    if (!t->data)
        PyErr_SetString(PyExc_BufferError, "a tensor has no memory of its own");
    return t->data;
}

bool tensor_of_dlpack(PyObject *x, struct tensor *t, struct device *device)
{
    struct dl_tensor borrowed;
    bool writable = false;
    const struct dl_tensor *dl = PyCapsule_CheckExact(x) ? held_by(x, &writable)
                                 : borrow(x, &borrowed)  ? &borrowed
                                                         : NULL;
    if (dl)
        *device = dl->device;
    return dl && describe(dl, t);
}

PyObject *dlpack_type(PyObject *Py_UNUSED(self), PyObject *capsule)
{
    bool writable = false;
    const struct dl_tensor *dl = held_by(capsule, &writable);
    return dl ? Py_BuildValue("iii", dl->code, dl->bits, dl->lanes) : NULL;
}

PyObject *dlpack_view(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    PyObject *capsule = NULL;
    PyArray_Descr *dtype = NULL;
    if (!PyArg_ParseTuple(arguments, "OO!", &capsule, &PyArrayDescr_Type, &dtype))
        return NULL;
    bool writable = false;
    struct tensor t;
    const struct dl_tensor *dl = held_by(capsule, &writable);
    if (!dl || !describe(dl, &t))
        return NULL;
    npy_intp shape[MAX_AXES], strides[MAX_AXES];
    for (int i = 0; i < t.axes; i++) {
        shape[i] = t.shape[i];
        strides[i] = t.stride[i] * t.size;
    }
    Py_INCREF(dtype);
    PyObject *view =
        PyArray_NewFromDescr(&PyArray_Type, dtype, t.axes, shape, t.data ? strides : NULL, t.data,
                             writable && t.data ? NPY_ARRAY_WRITEABLE : 0, NULL);
    if (view && t.data && PyArray_SetBaseObject((PyArrayObject *)view, Py_NewRef(capsule)))
        Py_CLEAR(view);
    return view;
}

PyObject *dlpack_relabel(PyObject *Py_UNUSED(self), PyObject *arguments)
{
    PyObject *capsule = NULL;
    uint8_t code = 0;
    bool writable = false;
    struct dl_tensor *dl =
        PyArg_ParseTuple(arguments, "Ob", &capsule, &code) ? held_by(capsule, &writable) : NULL;
    if (dl)
        dl->code = code;
    return dl ? Py_NewRef(capsule) : NULL;
}
