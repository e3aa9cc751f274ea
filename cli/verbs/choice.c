/* From the options to the subject that they name. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "console/messages.h"
#include "subjects/device.h"
#include "subjects/isolation.h"
#include "verbs/verbs.h"

/* What a worker needs in order to load the subject. */
static struct choice {
    const struct function *f;
    const struct options *o;
    const char *backend, *source;
} choice;

static const char *device_for_source(const struct options *o)
{
    const char *ending = strrchr(o->source, '.'), *backend = o->backend;
    if (!backend && ending)
        backend = strcmp(ending, ".cl") == 0       ? "opencl"
                  : strncmp(ending, ".cu", 3) == 0 ? "cuda"
                                                   : NULL;
    if (!backend || !is_device_name(backend))
        refuse("%s needs a device: name it .cl or .cu, or give --backend opencl or cuda",
               o->source);
    return backend;
}

static struct subject load(const void *context)
{
    const struct choice *c = context;
    const struct options *o = c->o;
    if (o->system)
        return system_subject(c->f);
    if (o->source)
        return device_subject(c->f, c->backend, c->source, o->symbol, o->flags);

    /* The loader does not look in the current folder for a bare name, but people expect it to. */
    bool here = !strchr(o->library, '/') && access(o->library, F_OK) == 0;
    char *path = text_of("%s%s", here ? "./" : "", o->library);
    struct subject s = library_subject(c->f, path, o->symbol);
    free(path);
    return s;
}

struct subject chosen_subject(const struct options *o, int threads)
{
    const struct function *f = find_entry(word(o, 0), word(o, 1));
    if (f->operation && (o->system || o->library || o->source || o->symbol || o->flags))
        refuse("only lastbit's own %s can be checked: choose it with --backend alone", f->name);
    if (o->system + !!o->library + (o->source || o->backend) > 1)
        refuse("choose one of --system, --library, and --source or --backend");
    if ((o->library || o->source) && !o->symbol)
        refuse("%s needs --symbol, the function's name", o->library ? "--library" : "--source");
    if (o->symbol && !o->library && !o->source)
        refuse("--symbol needs --library or --source");
    if (o->flags && !o->source && !(o->backend && is_device_name(o->backend)))
        refuse("--flags are for a device's compiler: give --source, or --backend opencl or cuda");

    choice = (struct choice){.f = f, .o = o};
    if (o->source) {
        choice.backend = device_for_source(o);
        choice.source = read_text(o->source, (size_t)16 << 20);
    }
    struct isolation recipe = {.load = load,
                               .context = &choice,
                               .name = o->system    ? "the system's"
                                       : o->library ? o->library
                                                    : o->source,
                               .workers = o->source ? 1 : threads,
                               .timeout = o->timeout,
                               .on_device = o->source != NULL};
    bool ours = !o->system && !o->library && !o->source;
    struct subject s = ours ? our_subject(f, o->backend, o->flags) : isolated_subject(f, recipe);
    if (!s.run)
        refuse("%s", s.name);
    return s;
}
