#include <stdio.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "reductions/catalogue.h"
#include "subjects/device.h"
#include "verbs/verbs.h"

static void list_function(const char *name, const char *type, const char **previous)
{
    if (strcmp(name, *previous) != 0)
        printf("\n  %-11s", name);
    printf(" %s", type);
    *previous = name;
}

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
    FOR_FUNCTIONS (f, NULL, NULL)
        list_function(f->name, f->type, &previous);
    FOR_SUMS (f, NULL, NULL)
        list_function(f->name, f->type->name, &previous);
    putchar('\n');
    return EXIT_PASSED;
}
