#include "findings/store.h"

#include <stdlib.h>
#include <unistd.h>

#include "console/messages.h"
#include "findings/rewrite.h"
#include "hunt/input_list.h"
#include "numbers/random.h"

#define TITLE "lastbit hard inputs version"

enum { STORE_VERSION = 1, LARGEST_STORE = 16 << 20 };

static const unsigned char built_in_store[] = {
#include "cli/hard_inputs.inc"
    0};

static const char separators[] = " \t,;\"";

/* What one or more stores hold for one function. */
struct shelf {
    const struct function *f;
    struct point *at;
    size_t count, room;
    size_t end; /* where the line after its last input starts, or 0 */
};

static void shelve(struct shelf *s, struct point p)
{
    if (s->count == s->room) {
        s->room = 2 * s->room + 16;
        struct point *larger = reallocarray(s->at, s->room, sizeof *s->at);
        if (!larger)
            refuse("out of memory for %zu inputs", s->room);
        s->at = larger;
    }
    s->at[s->count++] = p;
}

static void check_version(const char *comment, const char *path)
{
    const char *title = strstr(comment, TITLE);
    long version = title ? strtol(title + strlen(TITLE), NULL, 10) : STORE_VERSION;
    if (version > STORE_VERSION)
        refuse("%s has format version %ld, and this lastbit reads stores up to version %d", path,
               version, STORE_VERSION);
}

/* Reads every function's lines, so that a mistake is met at once. Returns whether it was ours. */
static bool take_line(struct shelf *s, char *text, const char *path, size_t line)
{
    text += strspn(text, separators);
    if (*text == '#')
        check_version(text, path);
    if (*text == '#' || !*text)
        return false;
    char *numbers = NULL;
    const char *name = strtok_r(text, separators, &numbers);
    const char *type = strtok_r(NULL, separators, &numbers);
    const struct function *f = type ? function_named(name, type) : NULL;
    if (!f)
        refuse("%s, line %zu: '%.60s%s%.60s' is no function and type that 'lastbit info' lists; a "
               "store's line is FUNCTION TYPE NUMBER..., or starts with #",
               path, line, name, type ? " " : "", type ? type : "");
    struct point p = read_point_on_line(f, numbers, path, line);
    if (f == s->f)
        shelve(s, p);
    return f == s->f;
}

static void take_store(struct shelf *s, const char *text, const char *path)
{
    char *copy = text_of("%s", text), *rest = copy;
    for (size_t line = 1; *rest; line++)
        if (take_line(s, cut_line(&rest), path, line))
            s->end = (size_t)(rest - copy);
    free(copy);
}

/* A store that is not there yet, or is empty, has its title alone. */
static char *text_of_store(const char *path)
{
    char *text = access(path, F_OK) == 0 ? read_text(path, LARGEST_STORE) : NULL;
    if (text && *text)
        return text;
    free(text);
    return text_of("# " TITLE " %d\n", STORE_VERSION);
}

static void take_file(struct shelf *s, const char *path)
{
    char *text = text_of_store(path);
    take_store(s, text, path);
    free(text);
}

static int by_bits(const void *a, const void *b)
{
    const uint64_t *x = ((const struct point *)a)->at, *y = ((const struct point *)b)->at;
    for (int i = 0; i < MAX_COORDINATES; i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    return 0;
}

static bool is_within(const struct function *f, const struct hunt *h, const struct point *p)
{
    for (int i = 0; i < coordinates(f) - takes_exponent(f); i++)
        if (!in_range(h, f->in, p->at[i]))
            return false;
    return true;
}

/* They are sorted, so that the order of a store's lines cannot change a run. */
struct stored_inputs read_stores(const struct function *f, const struct hunt *h, bool built_in,
                                 const char *path)
{
    struct shelf s = {.f = f};
    if (built_in)
        take_store(&s, (const char *)built_in_store, "the built-in hard_inputs.txt");
    if (path)
        take_file(&s, path);
    if (s.count)
        qsort(s.at, s.count, sizeof *s.at, by_bits);

    struct stored_inputs stored = {.at = s.at};
    for (size_t i = 0; i < s.count; i++) {
        struct point p = s.at[i];
        if (!is_within(f, h, &p) || (stored.count && by_bits(&p, &s.at[stored.count - 1]) == 0))
            continue;
        stored.at[stored.count++] = p;
        for (int k = 0; k < coordinates(f); k++)
            stored.digest = mix(stored.digest + p.at[k] + 1);
    }
    return stored;
}

void require_store(const char *path)
{
    require_rewritable(path);
    take_file(&(struct shelf){.f = NULL}, path);
}

/* Shelves the input as it would read back, which for a NaN is without its payload, unless that is
   there already. */
static void shelve_if_new(struct shelf *s, const struct point *input)
{
    struct point p = read_point_on_line(s->f, point_text(s->f, input, in_hex).text, NULL, 0);
    for (size_t i = 0; i < s->count; i++)
        if (by_bits(&p, &s->at[i]) == 0)
            return;
    shelve(s, p);
}

static void shelve_findings(struct shelf *s, const struct findings *found)
{
    for (int i = 0; i < components(s->f); i++) {
        const struct component_tally *c = &found->tally.of[i];
        if (c->worst.count && c->worst.ulp > 0)
            shelve_if_new(s, &c->worst.input);
        if (c->broken.count)
            shelve_if_new(s, &c->broken.input);
        for (int kind = 0; kind < FAULT_KINDS; kind++)
            if (c->faults[kind].count)
                shelve_if_new(s, &c->faults[kind].input);
    }
    if (found->failure && found->failure->suspects == 1)
        shelve_if_new(s, &found->failure->input);
}

/* The shelf's inputs from `first` on go after the function's other lines, or else at the end. */
static char *with_new_lines(const char *text, const struct shelf *s, size_t first)
{
    const char *ending = strstr(text, "\r\n") ? "\r\n" : "\n";
    size_t cut = s->end ? s->end : strlen(text), size = 0;
    char *longer = NULL;
    FILE *stream = open_memstream(&longer, &size);
    fprintf(stream, "%.*s%s", (int)cut, text, strchr("\r\n", text[cut - 1]) ? "" : ending);
    for (size_t i = first; i < s->count; i++)
        fprintf(stream, "%s %s %s%s", s->f->name, s->f->type,
                point_text(s->f, &s->at[i], in_hex).text, ending);
    if (fputs(text + cut, stream) < 0 || fclose(stream) != 0)
        refuse("out of memory");
    return longer;
}

void add_to_store(const char *path, const struct findings *found)
{
    int lock = lock_folder_of(path);
    char *text = text_of_store(path);
    struct shelf s = {.f = found->function};
    take_store(&s, text, path);
    size_t old = s.count;
    shelve_findings(&s, found);
    char *longer = s.count > old ? with_new_lines(text, &s, old) : NULL;
    rewrite_and_unlock(path, longer, lock);
    fflush(stdout);
    fprintf(stderr, "lastbit: %s: %zu input%s added\n", path, s.count - old,
            s.count - old == 1 ? "" : "s");
    free(longer);
    free(text);
    free(s.at);
}
