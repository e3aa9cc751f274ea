#include <stdio.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "subjects/device.h"
#include "verbs/verbs.h"

int run_info(const struct options *o)
{
    (void)o;
    printf("lastbit %s, %d thread%s\n\nback ends\n", lb_version(), lb_threads(),
           lb_threads() > 1 ? "s" : "");
    for (int i = 0; lb_available_backend(i); i++) {
        const char *name = lb_available_backend(i);
        printf("  %-9s %s\n", name, strcmp(name, lb_backend()) == 0 ? "in use" : "available");
    }
    list_opencl_devices();
    list_cuda_devices();

    printf("\nfunctions");
    const char *previous = "";
    FOR_FUNCTIONS (f, NULL, NULL) {
        if (strcmp(f->name, previous) != 0)
            printf("\n  %-11s", f->name);
        printf(" %s", f->type);
        previous = f->name;
    }
    putchar('\n');
    return EXIT_PASSED;
}
