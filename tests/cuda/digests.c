/* The quick digests of `lastbit verify`, through liblastbit_cuda's array kernels. The arguments
   name the functions, as lb_exp_f32 does, and the default is all. */
#include "cuda/binding.h"
#include "digests/digest.h"
#include "helpers/cuda_support.h"

static void run(const struct subject *self, size_t n, char *const arrays[])
{
    const struct function *f = self->function;
    struct operand operands[MAX_ARRAYS] = {{0}};
    for (int i = 0; i < f->inputs + f->outputs; i++)
        operands[i] = (struct operand){
            .at = copy_on_device(arrays[i], n * bytes_in(array_type(f, i))), .step = 1};
    succeeds(lb_cuda_map_(NULL, f->symbol + strlen("lb_"), 1, n, operands));
    for (int i = 0; i < f->inputs + f->outputs; i++) {
        if (i >= f->inputs)
            must(cudaMemcpy(arrays[i], operands[i].at, n * bytes_in(array_type(f, i)),
                            cudaMemcpyDeviceToHost));
        must(cudaFree(operands[i].at));
    }
}

int main(int count, char **words)
{
    puts(first_gpu().name);
    int checked = 0, differed = 0;
    FOR_FUNCTIONS (f, NULL, NULL) {
        if (!f->symbol || !is_chosen(f->symbol, count, words))
            continue;
        struct batch inputs = quick_inputs(f);
        const struct subject s = {.function = f, .run = run};
        checked++;
        if (quick_digest(&s, &inputs) != f->record.quick_digest) {
            printf("%s differs from its record\n", f->symbol);
            differed++;
        }
        free_batch(&inputs);
    }
    printf("%d of %d digests match the records\n", checked - differed, checked);
    return differed || !checked;
}
