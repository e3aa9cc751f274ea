/* np.geterr() takes longer than a small ufunc call. NumPy keeps the state as an immutable object in
   a context variable, so it is asked only when that object is another than last time. */
#include "numpy_api.h"

#include "errstate.h"

/* A new reference to module.name, or NULL. */
static PyObject *imported(const char *module, const char *name)
{
    PyObject *found = PyImport_ImportModule(module);
    PyObject *value = found ? PyObject_GetAttrString(found, name) : NULL;
    Py_XDECREF(found);
    return value;
}

/* The variable's name is private to NumPy. Without it, calls are slower but their warnings right.
 */
static PyObject *state_variable(void)
{
    static PyObject *variable;
    if (!variable) {
        PyObject *found = imported("numpy._core.umath", "_extobj_contextvar");
        PyErr_Clear();
        variable = found ? found : Py_None;
    }
    return variable;
}

static int geterr_ignores_underflow(void)
{
    PyObject *geterr = imported("numpy", "geterr");
    PyObject *modes = geterr ? PyObject_CallNoArgs(geterr) : NULL;
    PyObject *mode = modes ? PyDict_GetItemString(modes, "under") : NULL;
    int ignored = modes ? mode && PyUnicode_CompareWithASCIIString(mode, "ignore") == 0 : -1;
    Py_XDECREF(geterr);
    Py_XDECREF(modes);
    return ignored;
}

int numpy_ignores_underflow(void)
{
    static PyObject *last_state;
    static int last_answer;

    PyObject *variable = state_variable(), *state = NULL;
    if (!PyContextVar_CheckExact(variable))
        return 0;
    if (PyContextVar_Get(variable, Py_None, &state))
        return -1;
    int answer = state == last_state ? last_answer : geterr_ignores_underflow();
    if (answer < 0) {
        Py_DECREF(state);
        return -1;
    }
    last_answer = answer;
    Py_XSETREF(last_state, state);
    return answer;
}
