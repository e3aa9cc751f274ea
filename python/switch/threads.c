/* PyTorch's threads, under the switch. */
#include "switch.h"

#include <stdatomic.h>

#include <lastbit/lastbit.h>

#include "runtime/counts.h"
#include "runtime/pool.h"

/* Other libraries may share PyTorch's OpenMP runtime, so its default team is held to one thread.
   Our kernels ask for a team of their own size. */
static void (*start_team)(void (*member)(void *job), void *job, unsigned threads, unsigned flags);

struct job {
    int64_t first, length, parts;
    void (*run)(int64_t first, int64_t end, void *context);
    void *context;
    atomic_llong next;
};

static void take_parts(void *job)
{
    struct job *j = job;
    for (int64_t part = j->next++; part < j->parts; part = j->next++)
        j->run(j->first + start_of_part(j->length, 1, part, j->parts),
               j->first + start_of_part(j->length, 1, part + 1, j->parts), j->context);
}

static int32_t share_in_team(int64_t first, int64_t end, int64_t grain,
                             void (*run)(int64_t first, int64_t end, void *context), void *context)
{
    const int threads = lb_threads();
    const int64_t parts = least(threads, rounded_up(end - first, grain));
    struct job job = {first, end - first, parts, run, context, 0};
    if (parts > 1) /* always the whole team, which the runtime would otherwise shrink and regrow */
        start_team(take_parts, &job, (unsigned)threads, 0);
    else
        take_parts(&job);
    return 0;
}

PyObject *team_pool(PyObject *Py_UNUSED(self), PyObject *address)
{
    thread_pool *pool = share_in_team;
    *(void **)&start_team = PyLong_AsVoidPtr(address);
    return PyErr_Occurred() ? NULL : PyLong_FromVoidPtr((void *)pool);
}

/* A profiler that leaves at its first event. */
static int call_once(PyObject *function, PyFrameObject *Py_UNUSED(frame), int Py_UNUSED(event),
                     PyObject *Py_UNUSED(argument))
{
    Py_INCREF(function);
    PyEval_SetProfile(NULL, NULL);
    PyObject *result = PyObject_CallNoArgs(function);
    Py_DECREF(function);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

PyObject *call_in_other_threads(PyObject *Py_UNUSED(self), PyObject *function)
{
    PyThreadState *here = PyThreadState_Get();
    const Py_tracefunc profiler = here->c_profilefunc;
    PyObject *its_object = Py_XNewRef(here->c_profileobj);
#if PY_VERSION_HEX >= 0x030c0000
    PyEval_SetProfileAllThreads(call_once, function);
#else
    for (PyThreadState *each = PyInterpreterState_ThreadHead(here->interp); each;
         each = PyThreadState_Next(each))
        if (_PyEval_SetProfile(each, call_once, function))
            break;
#endif
    PyEval_SetProfile(profiler, its_object);
    Py_XDECREF(its_object);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}
