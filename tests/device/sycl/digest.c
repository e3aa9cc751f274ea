/* The command's digests, for kernels.cpp. */
#include <stdio.h>

#include "digests/digest.h"

typedef void array_call(size_t n, char *const arrays[]);

int check_digest(const char *symbol, array_call *call);

static void run(const struct subject *self, size_t n, char *const arrays[])
{
    ((array_call *)self->code)(n, arrays);
}

int check_digest(const char *symbol, array_call *call)
{
    const struct function *f = next_entry(NULL, ELEMENTWISE, NULL, NULL);
    while (strcmp(f->symbol, symbol) != 0)
        f = next_entry(f, ELEMENTWISE, NULL, NULL);
    struct subject s = {.function = f, .run = run, .code = (any_function *)call};
    struct batch inputs = quick_inputs(f);
    bool same = quick_digest(&s, &inputs) == f->record.quick_digest;
    if (!same)
        printf("%s: DIFFERENT BITS\n", symbol);
    free_batch(&inputs);
    return same;
}
