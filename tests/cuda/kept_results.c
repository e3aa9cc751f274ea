/* Keeps the results of someone's CUDA function on a machine that has no MPFR, for the hunter's
   judge to see on one that has. The inputs are a sample of the quick digest's, which are frozen.

   usage: cuda_kept_results keep FILE SOURCE FUNCTION TYPE SYMBOL FLAGS
          cuda_kept_results judge FILE

   `keep` adds a line that names the function, and then the bytes of each of its arrays of results.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "console/messages.h"
#include "digests/digest.h"
#include "digests/inputs.h"
#include "subjects/device.h"

#ifdef HAVE_REFERENCE
#include "findings/findings.h"
#endif

#define HEADING "lastbit kept results 1: "

enum { SAMPLE = 1 << 14 };

/* A quarter at most are special values, and the rest are spread over the hard and ordinary ones. */
static struct point *sample_of(const struct function *f)
{
    struct point *points = allocate(SAMPLE, sizeof *points);
    for (size_t i = 0; i < SAMPLE; i++) {
        const bool is_special = i < special_points(f) && i < SAMPLE / 4;
        points[i] = quick_point(f, is_special ? i : i * (QUICK_INPUTS / SAMPLE));
    }
    return points;
}

static size_t bytes_of(const struct function *f, int array)
{
    return SAMPLE * bytes_in(array_type(f, array));
}

/* One write adds it all, since other processes may be adding to the file. */
static void keep(const char *path, const char *source, const struct function *f, const char *symbol,
                 const char *flags)
{
    char *text = read_text(source, (size_t)16 << 20), *record = NULL;
    struct subject s = device_subject(f, "cuda", text, symbol, flags);
    if (!s.run)
        refuse("%s", s.name);
    struct point *points = sample_of(f);
    struct batch b = new_batch(f, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++)
        put_point(f, &b, i, &points[i]);
    s.run(&s, SAMPLE, b.arrays);

    size_t size = 0;
    FILE *stream = open_memstream(&record, &size);
    fprintf(stream, HEADING "%s %s %s\n", f->name, f->type, symbol);
    for (int i = f->inputs; i < f->inputs + f->outputs; i++)
        fwrite(b.arrays[i], 1, bytes_of(f, i), stream);
    fclose(stream);
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
    if (file < 0 || write(file, record, size) != (ssize_t)size || close(file))
        refuse("cannot write %s", path);
    printf("%d results are kept in %s\n", SAMPLE, path);
    free(record);
    free_batch(&b);
    free(points);
    close_subject(&s);
    free(text);
}

#ifdef HAVE_REFERENCE
/* The subject's state is the file, at the start of its results. */
static void replay(const struct subject *self, size_t n, char *const arrays[])
{
    const struct function *f = self->function;
    for (int i = f->inputs; i < f->inputs + f->outputs; i++)
        if (n != SAMPLE || fread(arrays[i], 1, bytes_of(f, i), self->state) != bytes_of(f, i))
            refuse("the results of %s %s are cut short", f->name, f->type);
}

static void judge_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        refuse("cannot read %s", path);
    for (char line[256], name[64], type[64], symbol[64]; fgets(line, sizeof line, file);) {
        if (sscanf(line, HEADING "%63s %63s %63s", name, type, symbol) != 3)
            refuse("%s is not a file of kept results, in version 1", path);
        const struct function *f = find_function(name, type);
        const struct subject s = {.function = f, .run = replay, .state = file};
        struct findings found = {f, symbol, whole_hunt(f, LISTED), .complete = true};
        struct point *points = sample_of(f);
        examine(&s, SAMPLE, points, NULL, &found.tally);
        print_findings(&found);
        printf("=> %s as %s %s: %.4g ulp\n\n", symbol, name, type, max_ulp(&found.tally));
        free(points);
    }
    fclose(file);
}
#else
static void judge_file(const char *path) { refuse("judging %s takes a build with MPFR", path); }
#endif

int main(int count, char **words)
{
    if (count == 8 && strcmp(words[1], "keep") == 0)
        keep(words[2], words[3], find_function(words[4], words[5]), words[6], words[7]);
    else if (count == 3 && strcmp(words[1], "judge") == 0)
        judge_file(words[2]);
    else
        refuse("usage: %s keep FILE SOURCE FUNCTION TYPE SYMBOL FLAGS, or judge FILE", words[0]);
}
