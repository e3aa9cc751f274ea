/* The kernel around a one-value function: one text for OpenCL and CUDA. */
#include "subjects/device.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "console/progress.h"

static const char device_header[] =
#include "device/header_text.inc"
    ;

/* The device's number if the name is of this kind, such as "opencl", and otherwise -1. */
static int device_index(const char *backend, const char *kind)
{
    if (strncmp(backend, kind, strlen(kind)) != 0)
        return -1;
    const char *rest = backend + strlen(kind);
    if (!*rest)
        return 0;
    size_t digits = strspn(rest + 1, "0123456789");
    return *rest == ':' && digits >= 1 && digits <= 4 && !rest[1 + digits]
               ? (int)strtol(rest + 1, NULL, 10)
               : -1;
}

bool is_device_name(const char *backend)
{
    return device_index(backend, "opencl") >= 0 || device_index(backend, "cuda") >= 0;
}

void run_on_device(const struct subject *self, size_t n, char *const arrays[])
{
    const struct function *f = self->function;
    void *buffers[MAX_ARRAYS] = {NULL};
#pragma omp critical(device)
    if (n) {
        for (int i = 0; i < f->inputs + f->outputs; i++)
            buffers[i] = self->device->copy_in(self, arrays[i], n * bytes_in(array_type(f, i)));
        self->device->launch(self, n, buffers);
        for (int i = 0; i < f->inputs + f->outputs; i++)
            self->device->copy_out(self, buffers[i], i < f->inputs ? NULL : arrays[i],
                                   n * bytes_in(array_type(f, i)));
    }
}

static void require_identifier(const char *symbol)
{
    bool plain = *symbol && !isdigit((unsigned char)*symbol);
    for (const char *c = symbol; *c; c++)
        plain &= isalnum((unsigned char)*c) || *c == '_';
    if (!plain)
        refuse("'%s' is not the name of a function", symbol);
}

static void write_kernel(FILE *to, const struct function *f, const char *symbol, bool ours,
                         bool cuda)
{
    fprintf(to, "\n\n%s void lb_kernel(unsigned int lb_n",
            cuda ? "extern \"C\" __global__" : "__kernel");
    for (int i = 0; i < f->inputs + f->outputs; i++) {
        const struct type *t = array_type(f, i);
        fprintf(to, ", %s%s *lb_%d", cuda ? "" : "__global ", ours ? t->our_name : t->device_name,
                i);
    }
    fprintf(to, ")\n{\n    unsigned int lb_i = %s;\n    if (lb_i >= lb_n)\n        return;\n",
            cuda ? "blockIdx.x * blockDim.x + threadIdx.x" : "get_global_id(0)");
    if (f->outputs == 2) {
        fprintf(to, "    %s lb_a;\n    %s lb_b;\n    %s(lb_0[lb_i], &lb_a, &lb_b);\n",
                ours ? f->out->our_name : f->out->device_name,
                ours ? f->last_out->our_name : f->last_out->device_name, symbol);
        fputs("    lb_1[lb_i] = lb_a;\n    lb_2[lb_i] = lb_b;\n}\n", to);
        return;
    }
    fprintf(to, "    lb_%d[lb_i] = %s(", f->inputs, symbol);
    for (int i = 0; i < f->inputs; i++)
        fprintf(to, "%slb_%d[lb_i]", i ? ", " : "", i);
    fputs(");\n}\n", to);
}

/* `texts` define `symbol`, which has the arguments and results of `shape`. */
static struct subject build_subject(const struct function *shape, const char *backend,
                                    const char *const texts[2], const char *symbol,
                                    struct kernel_source kernel)
{
    bool cuda = device_index(backend, "cuda") >= 0;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!shape->operation) {
        fprintf(stream, "%s%s", texts[0], texts[1]);
        write_kernel(stream, shape, symbol, kernel.ours, cuda);
    }
    fclose(stream);

    kernel.text = text;
    kernel.header = device_header;
    kernel.flags = kernel.flags ? kernel.flags : "";
    struct subject s = cuda ? cuda_subject(shape, device_index(backend, "cuda"), &kernel)
                            : opencl_subject(shape, device_index(backend, "opencl"), &kernel);
    free(text);
    if (s.run) {
        s.name = text_of("%s on %s", kernel.ours ? "lastbit" : symbol, backend);
        s.on_device = true;
    }
    return s;
}

struct subject device_subject(const struct function *f, const char *backend, const char *source,
                              const char *symbol, const char *flags)
{
    symbol = source ? symbol : f->symbol;
    if (f->operation && flags)
        return absent_subject(f, text_of("--flags do not reach the operations"));
    if (source)
        require_identifier(symbol);
    struct kernel_source kernel = {.flags = flags, .ours = !source, .bits = needs_f64(f) ? 64 : 32};
    return build_subject(f, backend, (const char *[]){source ? source : device_header, ""}, symbol,
                         kernel);
}

enum { BLOCK = 256, MAX_BLOCKS = 1 << 20 }; /* no launch is long enough for a watchdog */

/* The sum of digests/digest.c over one block of inputs. NVRTC takes every function as the device's.
 */
static char *digest_text(const struct function *f, int block)
{
    const char *call = f->outputs == 2  ? "(x.v[0], &y.v, &z.v)"
                       : f->inputs == 2 ? "(x.v[0], x.v[1])"
                                        : "(x.v[0])";
    static const char *const words[] = {"unsigned char", "unsigned short", "unsigned", "",
                                        "lb_u64_"};
    return text_of(
        "lb_u64_ lb_mix(lb_u64_ x) {\n"
        "    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;\n"
        "    x = (x ^ x >> 27) * 0x94d049bb133111ebU;\n"
        "    return x ^ x >> 31;\n"
        "}\n"
        "lb_i64 lb_digest(int block) {\n"
        "    lb_u64_ sum = 0;\n"
        "    for (unsigned i = 0; i < %d; i++) {\n"
        "        union { unsigned all; %s w[2]; %s v[2]; } x = {(unsigned)block * %d + i};\n"
        "        union { %s w; %s v; } y;\n"
        "        union { %s w; %s v; } z = {0};\n"
        "        %s%s%s;\n"
        "        lb_u64_ h = 1;\n"
        "        for (int k = 0; k < %d; k++) h = lb_mix(h + x.w[k]);\n"
        "        for (int k = 0; k < %d; k++) h = lb_mix(h + (k ? z.w : y.w));\n"
        "        sum += h;\n"
        "    }\n"
        "    return (lb_i64)sum;\n"
        "}\n",
        block, words[f->in->bits / 16], f->in->our_name, block, words[f->out->bits / 16],
        f->out->our_name, words[f->last_out->bits / 16], f->last_out->our_name,
        f->outputs == 2 ? "" : "y.v = ", f->symbol, call, f->inputs, f->outputs);
}

struct subject digest_subject(const struct function *f, const char *backend, const char *flags)
{
    static const struct function shape = {.in = &type_i32,
                                          .out = &type_i64,
                                          .last_in = &type_i32,
                                          .last_out = &type_i64,
                                          .inputs = 1,
                                          .outputs = 1};
    require_ours(f);
    struct kernel_source kernel = {.flags = flags, .ours = true, .bits = needs_f64(f) ? 64 : 32};
    char *text = digest_text(f, BLOCK);
    struct subject s =
        build_subject(&shape, backend, (const char *[]){device_header, text}, "lb_digest", kernel);
    free(text);
    return s;
}

uint64_t device_digest(const struct subject *s, const struct function *f)
{
    const struct function *shape = s->function;
    uint64_t blocks = (UINT64_C(1) << input_bits(f)) / BLOCK, sum = 0;
    size_t count = blocks < MAX_BLOCKS ? blocks : MAX_BLOCKS;
    struct batch b = new_batch(shape, count);
    struct progress progress = start_progress();
    for (uint64_t first = 0; first < blocks; first += count) {
        for (size_t i = 0; i < count; i++)
            set_part(shape->in, b.arrays[0], i, first + i);
        s->run(s, count, b.arrays);
        for (size_t i = 0; i < count; i++)
            sum += get_part(shape->out, b.arrays[1], i);
        show_progress(&progress, (double)(first + count) / (double)blocks, -1);
    }
    end_progress(&progress);
    free_batch(&b);
    return sum;
}
