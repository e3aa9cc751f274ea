/* The functions that the command knows, made from the registry and the records. */
#pragma once

#include <string.h>

#include "numbers/types.h"

enum { MAX_COORDINATES = 4, MAX_COMPONENTS = 2, MAX_ARRAYS = 4 };

/* One call's real numbers, as bit patterns: its arguments' parts, and its results' parts. */
struct point {
    uint64_t at[MAX_COORDINATES];
};

struct result {
    uint64_t at[MAX_COMPONENTS];
};

enum promise { ROUNDED, FAITHFUL, NORMWISE };

typedef void any_function(void);

struct function {
    const char *name, *type;
    const char *system; /* the registry's column, or NULL */
    const struct type *in, *out;
    int inputs, outputs;
    enum promise promise;
    double bound;
    struct {
        double low, high;
    } ordinary[3];

    /* Calls a C function of this signature on each element. Arrays are inputs, then outputs. If
       `chained`, each call waits for the result of the one before. */
    void (*caller)(any_function *f, size_t n, char *const arrays[], bool chained);

    /* Ours; all NULL if the library lacks the function. */
    const char *symbol;
    void (*array)(size_t n, char *const arrays[]);
    any_function *value;

    struct {
        const char *evidence; /* NULL if there is no record */
        double max_ulp;
        uint64_t quick_digest, full_digest;
    } record;
};

static inline int coordinates(const struct function *f) { return f->inputs * f->in->parts; }
static inline int components(const struct function *f) { return f->outputs * f->out->parts; }
static inline int input_bits(const struct function *f) { return coordinates(f) * f->in->bits; }
static inline bool can_exhaust(const struct function *f) { return input_bits(f) <= 32; }

static inline bool needs_f64(const struct function *f)
{
    return f->in->digits == 53 || f->out->digits == 53;
}

static inline bool is_conversion(const struct function *f)
{
    return strncmp(f->name, "from_", 5) == 0;
}

static inline const struct type *array_type(const struct function *f, int array)
{
    return array < f->inputs ? f->in : f->out;
}

/* The function of this name and type. An unknown one is refused. */
const struct function *find_function(const char *name, const char *type);

/* The library's next function after `after` (NULL to start) with this name and type, where NULL
   matches any. A choice that matches nothing is refused. */
const struct function *next_function(const struct function *after, const char *name,
                                     const char *type);

#define FOR_FUNCTIONS(f, name, type) \
    for (const struct function *f = NULL; ((f) = next_function(f, name, type));)

/* Our f32 function that a bf16 or f16 one corresponds to, or NULL. */
const struct function *f32_form(const struct function *f);

/* Refuses a function that the library lacks. */
void require_ours(const struct function *f);
