#include <stdio.h>
#include <string.h>

#include <lastbit/lastbit.h>

#include "console/messages.h"
#include "subjects/device.h"
#include "verbs/verbs.h"

static void list_proved_bounds(void)
{
    const char *heading = "\nproved bounds, and the largest errors found, in ulp\n";
    FOR_FUNCTIONS (f, NULL, NULL) {
        if (f->record.proved_ulp == 0)
            continue;
        printf("%s  %-11s %-4s %-10.8g %.5f\n", heading, f->name, f->type, f->record.proved_ulp,
               f->record.max_ulp);
        heading = "";
    }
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

    list_proved_bounds();

    printf("\nfunctions");
    const char *previous = "";
    FOR_ENTRIES (f, ANY_KIND, NULL, NULL) {
        if (strcmp(f->name, previous) != 0)
            printf("\n  %-11s", f->name);
        printf(" %s", f->type);
        previous = f->name;
    }
    putchar('\n');
    return EXIT_PASSED;
}
