"""A program may unload the library straight after a threaded call, and no cached plan is left."""

from helpers.shell import BUILD, ROOT

PROGRAM = """
#include <dlfcn.h>
#include <malloc.h>
#include <stddef.h>
#include <unistd.h>
#include <lastbit/request.h>
int main(int count, char **words)
{
    static float x[1 << 22];
    for (int round = 0; round < 20; round++) {
        void *library = dlopen(words[1], RTLD_NOW);
        ((int (*)(int))dlsym(library, "lb_set_threads"))(2);
        ((void (*)(size_t, float *, float *))dlsym(library, "lb_cos_f32_array"))(1 << 22, x, x);
        const lb_tensor z = {x + 2, LB_TYPE_CF32, 1, (lb_i64[]){1 << 16}};
        if (((int (*)(void *))dlsym(library, "lb_compute"))(&(lb_request){LB_FFT, {z, z}}))
            return 2;
        if (dlclose(library) || dlopen(words[1], RTLD_NOW | RTLD_NOLOAD))
            return 1;
        usleep(1000);
    }
    if (mallinfo2().uordblks + mallinfo2().hblkhd > 1 << 19) /* which one plan would be */
        return 3;
    return !(x[0] > 0.73 && x[0] < 0.74 && x[(1 << 22) - 1] == x[0]);
}
"""


def test_dlclose_after_a_threaded_call(shell):
    folders = f"-I{ROOT}/include", f"-I{BUILD}/generated/include"
    shell.run("cc", *folders, shell.write("unload.c", PROGRAM), "-ldl")
    shell.run("./a.out", BUILD / "liblastbit.so")
