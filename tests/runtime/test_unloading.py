"""A program may unload the library straight after a threaded call."""

from helpers.shell import BUILD

PROGRAM = """
#include <dlfcn.h>
#include <stddef.h>
#include <unistd.h>
int main(int count, char **words)
{
    static float x[1 << 22];
    for (int round = 0; round < 20; round++) {
        void *library = dlopen(words[1], RTLD_NOW);
        ((int (*)(int))dlsym(library, "lb_set_threads"))(2);
        ((void (*)(size_t, float *, float *))dlsym(library, "lb_cos_f32_array"))(1 << 22, x, x);
        if (dlclose(library) || dlopen(words[1], RTLD_NOW | RTLD_NOLOAD))
            return 1;
        usleep(1000);
    }
    return !(x[0] > 0.73 && x[0] < 0.74 && x[(1 << 22) - 1] == x[0]);
}
"""


def test_dlclose_after_a_threaded_call(shell):
    shell.run("cc", shell.write("unload.c", PROGRAM), "-ldl")
    shell.run("./a.out", BUILD / "liblastbit.so")
