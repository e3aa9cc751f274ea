/* From the options to the subject that they name. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "console/messages.h"
#include "subjects/device.h"
#include "verbs/verbs.h"

static struct subject source_subject(const struct function *f, const struct options *o)
{
    const char *ending = strrchr(o->source, '.'), *backend = o->backend;
    if (!backend && ending)
        backend = strcmp(ending, ".cl") == 0       ? "opencl"
                  : strncmp(ending, ".cu", 3) == 0 ? "cuda"
                                                   : NULL;
    if (!backend || !is_device_name(backend))
        refuse("%s needs a device: name it .cl or .cu, or give --backend opencl or cuda",
               o->source);
    char *text = read_text(o->source, (size_t)16 << 20);
    struct subject s = device_subject(f, backend, text, o->symbol, o->flags);
    free(text);
    return s;
}

/* The loader does not look in the current folder for a bare name, but people expect it to. */
static struct subject named_library_subject(const struct function *f, const struct options *o)
{
    bool here = !strchr(o->library, '/') && access(o->library, F_OK) == 0;
    char *path = text_of("%s%s", here ? "./" : "", o->library);
    struct subject s = library_subject(f, path, o->symbol);
    free(path);
    return s;
}

struct subject chosen_subject(const struct options *o)
{
    const struct function *f = find_function(word(o, 0), word(o, 1));
    if (o->system + !!o->library + (o->source || o->backend) > 1)
        refuse("choose one of --system, --library, and --source or --backend");
    if ((o->library || o->source) && !o->symbol)
        refuse("%s needs --symbol, the function's name", o->library ? "--library" : "--source");
    if (o->symbol && !o->library && !o->source)
        refuse("--symbol needs --library or --source");
    if (o->flags && !o->source && !(o->backend && is_device_name(o->backend)))
        refuse("--flags are for a device's compiler: give --source, or --backend opencl or cuda");
    struct subject s = o->system    ? system_subject(f)
                       : o->library ? named_library_subject(f, o)
                       : o->source  ? source_subject(f, o)
                                    : our_subject(f, o->backend, o->flags);
    if (!s.run)
        refuse("%s", s.name);
    return s;
}
