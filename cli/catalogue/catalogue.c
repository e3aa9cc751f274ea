#include "catalogue/catalogue.h"

#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"

/* The compiler cannot know that this is zero, so an index that adds it has to wait. */
static volatile unsigned char opaque_zero;

/* The callers in this table also serve C's own complex functions: a struct of two floats is passed
   as a C complex value is, on x86-64 and AArch64 alike. */
#include "cli/catalogue.inc"

static const struct function *const end = functions + LENGTH(functions);

static bool matches(const struct function *f, const char *name, const char *type)
{
    return (!name || strcmp(f->name, name) == 0) && (!type || strcmp(f->type, type) == 0);
}

const struct function *function_named(const char *name, const char *type)
{
    for (const struct function *f = functions; f < end; f++)
        if (matches(f, name, type))
            return f;
    return NULL;
}

const struct function *find_function(const char *name, const char *type)
{
    const struct function *named = function_named(name, type);
    if (named)
        return named;
    char types[128] = "";
    for (const struct function *f = functions; f < end; f++)
        if (matches(f, name, NULL))
            strcat(strcat(types, " "), f->type);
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

static struct short_text joined(struct short_text first, struct short_text last)
{
    if (*first.text)
        strcat(strcat(first.text, " "), last.text);
    return *first.text ? first : last;
}

struct short_text point_text(const struct function *f, const struct point *p, writer *write)
{
    int last = coordinates(f) - 1;
    return joined(write(f->in, p->at, last), write(f->last_in, p->at + last, 1));
}

struct short_text result_text(const struct function *f, const struct result *y, writer *write)
{
    int last = components(f) - 1;
    return joined(write(f->out, y->at, last), write(f->last_out, y->at + last, 1));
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
