#include "blas/vectors.h"

#include "runtime/counts.h"

struct shared_entries {
    vector_kernel *kernel;
    const struct vectors *v;
    int64_t size, parts;
};

static void do_part(const void *context, size_t part)
{
    enum { UNIT = 64 };
    const struct shared_entries *s = context;
    const int64_t first = start_of_part(s->v->n, UNIT, (int64_t)part, s->parts);
    struct vectors some = *s->v;
    some.n = start_of_part(s->v->n, UNIT, (int64_t)part + 1, s->parts) - first;
    some.x = (char *)some.x + first * some.incx * s->size;
    some.y = (char *)some.y + first * some.incy * s->size;
    s->kernel(&some);
}

void lb_blas_share_entries(vector_kernel *kernel, int type, const struct vectors *v)
{
    const int64_t size = element_size(type), parts = v->n / (BYTES_FOR_THREAD / size);
    lb_share_work_(do_part, &(struct shared_entries){kernel, v, size, parts}, (size_t)parts,
                   lb_threads_for_((double)parts, (double)parts));
}
