#include "catalogue/catalogue.h"

#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "registry.h"
#include "shapes.h"

#define POINTERS_UNARY (void *)arrays[0], (void *)arrays[1]
#define POINTERS_BINARY POINTERS_UNARY, (void *)arrays[2]
#define POINTERS_TERNARY POINTERS_BINARY, (void *)arrays[3]
#define POINTERS_TWO_RESULTS POINTERS_BINARY

#define BATCH(symbol, shape, ...)                              \
    static void symbol##_batch(size_t n, char *const arrays[]) \
    {                                                          \
        symbol##_array(n, POINTERS_##shape);                   \
    }

LB_REGISTRY(BATCH)

#define CALL_UNARY y[i] = f(a[i])
#define CALL_BINARY y[i] = f(a[i], b[i])
#define CALL_TERNARY y[i] = f(a[i], b[i], c[i])
#define CALL_TWO_RESULTS f(a[i], &y[i], &z[i])

/* The compiler cannot know that this is zero, so an index that adds it has to wait. */
static volatile unsigned char opaque_zero;

/* A struct of two floats is passed as a C complex value is, on x86-64 and AArch64 alike. */
#define CALLER(shape, in, out)                                                                     \
    static void call_##shape##_##in##_##out(any_function *any, size_t n, char *const arrays[],     \
                                            bool chained)                                          \
    {                                                                                              \
        LB_VALUE_##shape((*f), in, out) = (LB_VALUE_##shape((*), in, out))any;                     \
        __attribute__((unused)) const LB_TYPE_##in *a = (void *)arrays[0], *b = (void *)arrays[1], \
                                                   *c = (void *)arrays[2];                         \
        __attribute__((unused)) LB_TYPE_##out *y = (void *)arrays[LB_INPUTS_##shape],              \
                                              *z = (void *)arrays[2];                              \
        unsigned char zero = opaque_zero;                                                          \
        for (size_t i = 0; !chained && i < n; i++)                                                 \
            CALL_##shape;                                                                          \
        for (size_t i = 0; chained && i < n; i += 1 + (*(unsigned char *)&y[i] & zero))            \
            CALL_##shape;                                                                          \
    }

#include "callers.inc"

static const struct function functions[] = {
#include "catalogue.inc"
};
static const struct function *const end = functions + LENGTH(functions);

static bool matches(const struct function *f, const char *name, const char *type)
{
    return (!name || strcmp(f->name, name) == 0) && (!type || strcmp(f->type, type) == 0);
}

const struct function *find_function(const char *name, const char *type)
{
    char types[128] = "";
    for (const struct function *f = functions; f < end; f++) {
        if (matches(f, name, type))
            return f;
        if (matches(f, name, NULL))
            strcpy(stpcpy(types + strlen(types), " "), f->type);
    }
    if (!*types)
        refuse("unknown function '%s'; 'lastbit info' lists them", name);
    refuse("unknown type '%s' for %s, which has:%s", type, name, types);
}

const struct function *f32_form(const struct function *f)
{
    for (const struct function *g = functions; f->in == f->out && f->in->bits == 16 && g < end; g++)
        if (g->symbol && matches(g, f->name, "f32"))
            return g;
    return NULL;
}

void require_ours(const struct function *f)
{
    if (!f->symbol)
        refuse("the library has no %s %s; 'ulp' and 'eval' can check another's, with --system, "
               "--library or --source",
               f->name, f->type);
}

const struct function *next_function(const struct function *after, const char *name,
                                     const char *type)
{
    for (const struct function *f = after ? after + 1 : functions; f < end; f++)
        if (f->symbol && matches(f, name, type))
            return f;
    if (!after)
        require_ours(find_function(name, type));
    return NULL;
}
