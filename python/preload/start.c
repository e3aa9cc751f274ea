/* Starts lastbit/_switch in each Python that has this library preloaded, before its `site`.

   A sitecustomize module would be lost to the options -I, -E and -S, and to any child with a
   PYTHONPATH of its own. An audit hook is not. But Python may change its allocator after a
   library's constructor has run, and would then free the hook with the wrong one. So the
   constructor sets the hook for opening code, which allocates nothing, and that adds the audit
   hook. */
#include "python_api.h"

#include <dlfcn.h>
#include <stdbool.h>

#include "objects.h"

/* It is imported without its parent, which would bring NumPy into every process. */
static const char program[] =
    "import os, sys\n"
    "from _frozen_importlib import _load\n"
    "from _frozen_importlib_external import spec_from_file_location\n"
    "source = os.path.join(os.path.dirname(os.fsdecode(library)), '_switch', '__init__.py')\n"
    "switch = _load(spec_from_file_location('lastbit._switch', source))\n"
    "switch.start(loaded, imports, address)\n";

static bool has_started;

/* Puts a new reference into a dictionary. */
static int put(PyObject *names, const char *name, PyObject *value)
{
    const int failed = !value || PyDict_SetItemString(names, name, value);
    Py_DecRef(value);
    return failed;
}

/* Python would swallow the error of some imports, and run without the switch. */
static void start(void)
{
    Dl_info self;
    dladdr(&has_started, &self);
    PyObject *names = Py_BuildValue("{sysN}", "library", self.dli_fname, "__builtins__",
                                    PyImport_ImportModule("builtins"));
    int failed = !names;
    for (PyMethodDef *each = object_functions; !failed && each->ml_name; each++)
        failed = put(names, each->ml_name, (PyCFunction_NewEx)(each, NULL, NULL));
    PyObject *none = failed ? NULL : PyRun_StringFlags(program, Py_file_input, names, names, NULL);
    if (!none) {
        PyErr_Print();
        fputs("lastbit: the switch could not start\n", stderr);
        _Exit(1);
    }
    Py_DecRef(names);
    Py_DecRef(none);
}

/* The streams are the last thing that Python makes before it imports `site`, or runs a program. */
static int on_event(const char *event, PyObject *Py_UNUSED(arguments), void *Py_UNUSED(data))
{
    if (has_started || (strcmp(event, "import") != 0 && strncmp(event, "cpython.run_", 12) != 0) ||
        !PySys_GetObject("__stdout__"))
        return 0;
    has_started = true;
    start();
    return 0;
}

static PyObject *open_code(PyObject *path, void *Py_UNUSED(data))
{
    static bool has_hook;
    if (!has_hook) {
        has_hook = true;
        if (PySys_AddAuditHook(on_event, NULL))
            return NULL;
    }
    PyObject *io = PyImport_ImportModule("_io");
    PyObject *file = io ? PyObject_CallMethod(io, "open", "Os", path, "rb") : NULL;
    Py_DecRef(io);
    return file;
}

__attribute__((constructor)) static void wait_for_python(void)
{
    if (PyFile_SetOpenCodeHook && !Py_IsInitialized())
        PyFile_SetOpenCodeHook(open_code, NULL);
}
