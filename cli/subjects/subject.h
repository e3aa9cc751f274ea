/* A subject is an implementation under test: ours on some back end, or anyone's. */
#pragma once

#include "catalogue/batch.h"

struct subject;
struct test_case;

/* What a kind of device does. copy_out releases the buffer, and copies nothing if `to` is null. */
struct device {
    void *(*copy_in)(const struct subject *s, void *from, size_t size);
    void (*copy_out)(const struct subject *s, void *buffer, void *to, size_t size);
    void (*launch)(const struct subject *s, size_t n, void *const buffers[]);
};

struct subject {
    const struct function *function;
    char *name;
    /* Applies it to n elements of each array: inputs, then outputs. Safe from several threads. */
    void (*run)(const struct subject *self, size_t n, char *const arrays[]);
    /* For an operation, on a case whose arrays are where the subject is. */
    void (*compute)(const struct subject *self, const struct test_case *c);
    void (*release)(void *state); /* may be NULL */
    void *state;
    any_function *code;
    bool on_device;
    const struct device *device; /* if it is on one, in this process */
};

/* How many elements to run at once: what fits the cache, or what repays a kernel launch. */
static inline size_t best_block(const struct subject *s)
{
    return s->on_device ? 1 << 22 : 1 << 15;
}

/* Each of these returns a subject whose run is NULL, and whose name says why, if what it needs is
   not on this machine. */

/* Ours, on a CPU back end, "opencl", "opencl:N" or "cuda"; NULL is the current CPU back end. A
   device's compiler also gets `flags`, which may be NULL. An unknown name is refused. */
struct subject our_subject(const struct function *f, const char *backend, const char *flags);

/* A function with the ordinary C signature, which the shared library itself must define. */
struct subject library_subject(const struct function *f, const char *library, const char *symbol);

/* The system's counterpart: libm's function, or the compiler's operator. */
struct subject system_subject(const struct function *f);

/* A C function in this program, called once for each element. */
struct subject code_subject(const struct function *f, const char *name, any_function *code);

struct subject absent_subject(const struct function *f, char *reason);
void close_subject(struct subject *s);

/* Every back end that verify and report try, whether or not it is on this machine. */
enum { MAX_BACKENDS = 8 };
extern const char *const all_backends[MAX_BACKENDS]; /* ends with NULL */

/* Runs a case of an operation in place. Safe from several threads. */
void run_case(const struct subject *s, const struct test_case *c);

void evaluate(const struct subject *s, size_t n, const struct point *points,
              struct result *results);
