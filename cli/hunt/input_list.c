#include "hunt/input_list.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "numbers/notation.h"

static const char separators[] = " \t\f,;\"'()[]{}";

struct numbers {
    uint64_t *at;
    size_t count, room;
};

static void append(struct numbers *list, uint64_t bits)
{
    if (list->count == list->room) {
        list->room = 2 * list->room + 64;
        uint64_t *larger = reallocarray(list->at, list->room, sizeof *list->at);
        if (!larger)
            refuse("out of memory for %zu numbers", list->room);
        list->at = larger;
    }
    list->at[list->count++] = bits;
}

/* Turns no-break spaces into plain ones, and closes up "1 + 2i" to "1+2i". */
static void tidy(char *line)
{
    for (char *space; (space = strstr(line, "\xc2\xa0"));)
        space[0] = space[1] = ' ';
    char *to = line;
    for (const char *from = line; *from;) {
        bool spaced_sign = from[0] == ' ' && (from[1] == '+' || from[1] == '-') && from[2] == ' ';
        *to++ = from[spaced_sign];
        from += spaced_sign ? 3 : 1;
    }
    *to = '\0';
}

/* Appends the numbers in the text, and returns the first word that is not one, or NULL. */
static const char *read_words(const struct type *t, char *text, struct numbers *list)
{
    const char *unread = NULL;
    char *rest = NULL;
    for (char *word = strtok_r(text, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest)) {
        uint64_t parts[2];
        int count = read_number(t, word, parts);
        unread = count || unread ? unread : word;
        for (int i = 0; i < count; i++)
            append(list, parts[i]);
    }
    return unread;
}

static struct point point_from(const struct function *f, const uint64_t *numbers)
{
    struct point p = {{0}};
    memcpy(p.at, numbers, (size_t)coordinates(f) * sizeof *numbers);
    return p;
}

struct point read_point(const struct function *f, int count, char *const words[])
{
    struct numbers list = {0};
    for (int i = 0; i < count; i++) {
        tidy(words[i]);
        const char *unread = read_words(f->in, words[i], &list);
        if (unread)
            refuse("cannot read '%s' as a number in %s's range", unread, f->in->name);
    }
    if (!list.at || list.count != (size_t)coordinates(f))
        refuse("%s %s takes %d number%s, not %zu", f->name, f->type, coordinates(f),
               coordinates(f) > 1 ? "s" : "", list.count);
    struct point p = point_from(f, list.at);
    free(list.at);
    return p;
}

/* Whether a comma stands between digits with a plain integer on one side: 1,5 or 1,234.5. */
static bool has_doubtful_comma(const char *line)
{
    for (const char *comma = strchr(line, ','); comma; comma = strchr(comma + 1, ',')) {
        const char *left = comma, *right = comma + 1;
        while (left > line && isdigit((unsigned char)left[-1]))
            left--;
        while (isdigit((unsigned char)*right))
            right++;
        if (left == comma || right == comma + 1)
            continue;
        left -= left > line && (left[-1] == '-' || left[-1] == '+');
        if (left == line || strchr(separators, left[-1]) || strchr(separators, *right))
            return true;
    }
    return false;
}

static void read_line(const struct function *f, char *line, const char *path, size_t number,
                      struct numbers *list)
{
    line[strcspn(line, "#")] = '\0';
    tidy(line);
    bool doubtful = has_doubtful_comma(line);
    bool starts_with_letter = isalpha((unsigned char)line[strspn(line, separators)]);
    size_t before = list->count, needed = (size_t)coordinates(f);
    const char *unread = read_words(f->in, line, list);
    size_t count = list->count - before;
    if (unread && !before && starts_with_letter && unread == line + strspn(line, separators)) {
        fprintf(stderr, "lastbit: %s, line %zu: taken as a heading\n", path, number);
        list->count = 0;
    } else if (unread) {
        refuse("%s, line %zu: cannot read '%s' as a number in %s's range", path, number, unread,
               f->in->name);
    } else if (doubtful && count != needed) {
        refuse(
            "%s, line %zu: a comma could be a decimal mark or a separator; write decimal points, "
            "and %zu number%s on each line",
            path, number, needed, needed > 1 ? "s" : "");
    } else if (count % needed) { // NOLINT(clang-analyzer-core.DivideZero): at least 1
        refuse("%s, line %zu: has %zu number%s, and %s %s takes %zu", path, number, count,
               count > 1 ? "s" : "", f->name, f->type, needed);
    }
}

struct point *read_points(const struct function *f, const char *path, size_t *count)
{
    char *text = read_text(path, (size_t)256 << 20);
    struct numbers list = {0};
    size_t number = 1;
    for (char *line = text, *next; *line; line = next, number++) {
        char *end = line + strcspn(line, "\r\n");
        next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        read_line(f, line, path, number, &list);
    }
    *count = list.count / (size_t)coordinates(f);
    if (!*count)
        refuse("%s holds no numbers that can be read", path);
    struct point *points = allocate(*count, sizeof *points);
    for (size_t i = 0; i < *count; i++)
        points[i] = point_from(f, list.at + i * (size_t)coordinates(f));
    free(list.at);
    free(text);
    return points;
}
