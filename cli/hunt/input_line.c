#include "hunt/input_line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "numbers/notation.h"

static const char separators[] = " \t\f,;\"'()[]{}", digits[] = "0123456789";
static const char no_break_space[] = "\xc2\xa0";

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool has_doubtful_mark(const char *text)
{
    for (const char *left = text, *mark; (left = strpbrk(left, digits)); left = mark) {
        mark = left + strspn(left, digits);
        size_t width = starts_with(mark, no_break_space) ? 2 : *mark == ',' || *mark == '\'';
        size_t after = width ? strspn(mark + width, digits) : 0;
        left -= left > text && (left[-1] == '-' || left[-1] == '+');
        bool integer_before = left == text || strchr(separators, left[-1]);
        if (*mark == ',' ? after && (integer_before || strchr(separators, mark[1 + after]))
                         : after == 3 && integer_before)
            return true;
    }
    return false;
}

/* Makes each run of spaces one plain space, and closes up "1 + 2i" and R's "1+ 2i" to "1+2i". */
static void tidy(char *text)
{
    for (char *space = text; (space = strstr(space, no_break_space));)
        space[0] = space[1] = ' ';
    char *to = text;
    for (const char *from = text; *(from += strspn(from, " "));) {
        bool after_sign = to > text + 1 && (to[-1] == '+' || to[-1] == '-');
        if (after_sign && to[-2] == ' ') {
            to[-2] = to[-1];
            to--;
        } else if (!after_sign && to > text) {
            *to++ = ' ';
        }
        while (*from && *from != ' ')
            *to++ = *from++;
    }
    *to = '\0';
}

/* Whether NumPy, PyTorch or R prints this word around numbers. `next` is the character after it. */
static bool is_wrapper(const char *word, char next)
{
    return starts_with(word, "dtype=") ||
           (next == '(' && (strcmp(word, "array") == 0 || strcmp(word, "tensor") == 0 ||
                            strcmp(word, "c") == 0 || starts_with(word, "np.")));
}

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

struct line read_line(const struct function *f, char *text, struct numbers *list)
{
    tidy(text);
    struct line line = {0};
    size_t reals = 0;
    for (char *word = text, *end, next = '\0'; *word; word = end + (next != '\0')) {
        bool follows_word = next == ' ' && word[-2] != '\0'; /* with only a space between */
        end = word + strcspn(word, separators);
        next = *end;
        *end = '\0';
        if (word == end || is_wrapper(word, next))
            continue;

        uint64_t parts[2];
        int coordinate = (int)(line.count % (size_t)coordinates(f));
        const struct type *t = coordinate_type(f, coordinate);
        enum notation kind = read_number(t, word, parts);
        if (kind == NOT_A_NUMBER && !line.unread) {
            line.unread = word;
            line.wanted = t;
            line.starts_unread = !line.count;
        } else if (kind == REAL_NUMBER) {
            reals++;
            append(list, parts[0]);
            line.count++;
        } else if (kind != NOT_A_NUMBER) {
            /* NumPy pads the real parts of a column, so that 7-3.5j comes out as "7.  -3.5j". */
            bool joins = kind == IMAGINARY_NUMBER && coordinate % 2 && follows_word &&
                         strchr("+-\xe2", *word);
            line.splits_pair |= coordinate % 2 && !joins;
            line.has_complex = true;
            reals -= joins && reals;
            for (int i = joins; i < 2; i++, line.count++)
                append(list, parts[i]);
        }
    }
    line.has_real = reals > 0;
    return line;
}
