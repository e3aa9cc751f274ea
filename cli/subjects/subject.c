#include "subjects/subject.h"

#include <complex.h>
#include <dlfcn.h>
#include <fenv.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "cases/case.h"
#include "console/messages.h"
#include "subjects/device.h"

#if defined(__aarch64__)
const char *const all_backends[MAX_BACKENDS] = {"scalar", "neon", "opencl", "cuda", NULL};
#else
const char *const all_backends[MAX_BACKENDS] = {"scalar", "avx2", "avx512", "opencl", "cuda", NULL};
#endif

struct subject absent_subject(const struct function *f, char *reason)
{
    return (struct subject){.function = f, .name = reason};
}

static void run_ours(const struct subject *self, size_t n, char *const arrays[])
{
    if (lb_backend() != self->state)
        lb_set_backend(self->state);
    self->function->array(n, arrays);
}

static void compute_ours(const struct subject *self, const struct test_case *c)
{
    lb_set_backend(self->state);
    compute_on_host(c);
}

struct subject our_subject(const struct function *f, const char *backend, const char *flags)
{
    require_ours(f);
    const char *current = lb_backend();
    backend = backend ? backend : current;
    if (is_device_name(backend))
        return device_subject(f, backend, NULL, NULL, flags);
    lb_status status = lb_set_backend(backend);
    const char *chosen = lb_backend();
    lb_set_backend(current);
    if (status == LB_UNKNOWN_BACKEND)
        refuse("unknown back end '%s'; 'lastbit info' lists them", backend);
    if (status != LB_SUCCESS)
        return absent_subject(f, text_of("this processor does not run %s", backend));
    return (struct subject){f, text_of("lastbit on %s", backend), run_ours, compute_ours,
                            .state = (void *)chosen};
}

void run_case(const struct subject *s, const struct test_case *c)
{
    struct test_case there = *c;
#pragma omp critical(device)
    {
        FOR_OPERANDS (k, c)
            if (s->device)
                there.p.operand[k].data = s->device->copy_in(s, c->p.operand[k].data, c->bytes[k]);
        s->compute(s, &there);
        FOR_OPERANDS (k, c)
            if (s->device)
                s->device->copy_out(s, there.p.operand[k].data, c->p.operand[k].data, c->bytes[k]);
    }
}

static void run_code(const struct subject *self, size_t n, char *const arrays[])
{
    self->function->caller(self->code, n, arrays, false);
}

struct subject code_subject(const struct function *f, const char *name, any_function *code)
{
    return (struct subject){
        .function = f, .name = text_of("%s", name), .run = run_code, .code = code};
}

/* Why an address from dlsym, which also searches a library's dependencies, is not a function of
   the library itself; or NULL. The code that an IFUNC symbol chooses has no entry of its own. */
static char *objection_to(void *address, void *handle, const char *library, const char *symbol)
{
    Dl_info place;
    struct link_map *named = NULL, *owner = NULL;
    const ElfW(Sym) *entry = NULL;
    if (!address)
        return text_of("%s has no symbol '%s'", library, symbol);
    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&named);
    if (!dladdr1(address, &place, (void **)&owner, RTLD_DL_LINKMAP) ||
        !dladdr1(address, &place, (void **)&entry, RTLD_DL_SYMENT) ||
        (entry && ELF64_ST_TYPE(entry->st_info) == STT_OBJECT))
        return text_of("'%s' in %s is a variable, not a function", symbol, library);
    if (owner != named)
        return text_of("%s does not define '%s' itself: that is a function of %s", library, symbol,
                       place.dli_fname);
    return NULL;
}

struct subject library_subject(const struct function *f, const char *library, const char *symbol)
{
    /* Without deep binding, a library's calls to its own expf would reach the libm that this
       command has loaded. AddressSanitizer does not allow it. */
    int binding = dlsym(RTLD_DEFAULT, "__asan_init") ? 0 : RTLD_DEEPBIND;
    fenv_t mode; /* A library linked with -ffast-math turns on flush-to-zero as it loads. */
    fegetenv(&mode);
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | binding);
    fesetenv(&mode);
    if (!handle)
        return absent_subject(f, text_of("cannot load the library %s: %s", library, dlerror()));
    void *address = dlsym(handle, symbol);
    char *objection = objection_to(address, handle, library, symbol);
    if (objection)
        return absent_subject(f, objection);
    return (struct subject){.function = f,
                            .name = text_of("%s in %s", symbol, library),
                            .run = run_code,
                            .code = (any_function *)address};
}

#define OPERATOR_LOOP(name, type, operator)                                        \
    static void name(const struct subject *self, size_t n, char *const arrays[])   \
    {                                                                              \
        (void)self;                                                                \
        for (size_t i = 0; i < n; i++)                                             \
            ((type *)arrays[2])[i] =                                               \
                ((const type *)arrays[0])[i] operator((const type *)arrays[1])[i]; \
    }

OPERATOR_LOOP(multiply_cf32, float complex, *)
OPERATOR_LOOP(multiply_cf64, double complex, *)
OPERATOR_LOOP(divide_cf32, float complex, /)
OPERATOR_LOOP(divide_cf64, double complex, /)

struct subject system_subject(const struct function *f)
{
    if (!f->system)
        return absent_subject(f, text_of("C has no counterpart of %s %s", f->name, f->type));
    bool single = f->in->bits == 32;
    if (strcmp(f->system, "*") == 0)
        return (struct subject){.function = f,
                                .name = text_of("the compiler's product"),
                                .run = single ? multiply_cf32 : multiply_cf64};
    if (strcmp(f->system, "/") == 0)
        return (struct subject){.function = f,
                                .name = text_of("the compiler's division"),
                                .run = single ? divide_cf32 : divide_cf64};
    char *symbol = text_of("%s%s", f->system, single ? "f" : "");
    struct subject s = library_subject(f, "libm.so.6", symbol);
    free(symbol);
    return s;
}

void close_subject(struct subject *s)
{
    if (s->release)
        s->release(s->state);
    free(s->name);
}

void evaluate(const struct subject *s, size_t n, const struct point *points, struct result *results)
{
    struct batch b = new_batch(s->function, n);
    for (size_t i = 0; i < n; i++)
        put_point(s->function, &b, i, &points[i]);
    s->run(s, n, b.arrays);
    for (size_t i = 0; i < n; i++)
        results[i] = get_result(s->function, &b, i);
    free_batch(&b);
}
