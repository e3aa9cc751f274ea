#include "hunt/input_list.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/messages.h"
#include "hunt/input_line.h"

/* The lines at the end of the file so far that are alike in starting with a whole number, and in
   holding more than one input. A table that was printed with its row labels looks like that. */
struct column {
    size_t rows, first_line, width;
    unsigned long label;
    bool counts_up, has_fraction;
};

struct reader {
    const struct function *f;
    const char *path; /* NULL for the command line */
    size_t line, rows;
    struct numbers list;
    bool has_heading, indented_heading;
    char label_end; /* the delimiter after each row's label, if a heading has shown that there are
                       any */
    struct column first_column;
};

static _Noreturn void refuse_line(const struct reader *r, const char *cause)
{
    if (r->path)
        refuse("%s, line %zu: %s", r->path, r->line, cause);
    refuse("%s", cause);
}

static void require_readable(const struct reader *r, const struct line *line)
{
    if (line->unread &&
        (strcmp(line->unread, "...") == 0 || strcmp(line->unread, "\xe2\x80\xa6") == 0))
        refuse_line(r, "'...' stands for numbers that were left out; save the whole array");
    if (line->unread)
        refuse_line(r, text_of("cannot read '%s' as a number in %s's range", line->unread,
                               line->wanted->name));
    if (line->splits_pair ||
        (line->has_real && line->has_complex && line->count > (size_t)coordinates(r->f)))
        refuse_line(r, "real and complex numbers are mixed; write every value as a+bi, or every "
                       "value as two numbers");
}

static struct point point_from(const struct function *f, const uint64_t *numbers)
{
    struct point p = {{0}};
    memcpy(p.at, numbers, (size_t)coordinates(f) * sizeof *numbers);
    return p;
}

/* A # starts a comment, but not in Microsoft C's 1.#INF, or in a spreadsheet's #N/A or #DIV/0!. */
static void cut_comment(char *text)
{
    char *mark = strchr(text, '#');
    if (!mark)
        return;
    size_t capitals = strspn(mark + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool is_value = capitals && ((mark > text && mark[-1] == '.') || mark[1 + capitals] == '!' ||
                                 strncmp(mark, "#N/A", 4) == 0);
    if (!is_value)
        *mark = '\0';
}

struct point read_point_on_line(const struct function *f, char *text, const char *path, size_t line)
{
    struct reader r = {.f = f, .path = path, .line = line};
    if (path)
        cut_comment(text);
    struct line numbers = read_line(f, text, &r.list);
    require_readable(&r, &numbers);
    if (!r.list.at || numbers.count != (size_t)coordinates(f))
        refuse_line(&r, text_of("%s %s takes %d number%s, not %zu", f->name, f->type,
                                coordinates(f), coordinates(f) > 1 ? "s" : "", numbers.count));
    struct point p = point_from(f, r.list.at);
    free(r.list.at);
    return p;
}

/* R prints "[3] " or "[3,] " before a row, and "[,3]" above a column. This blanks them, and returns
   whether there were any. */
static bool blank_r_indices(char *text)
{
    bool found = false;
    for (char *open = text; *(open += strspn(open, " ")) == '['; found = true) {
        size_t length = 1 + strspn(open + 1, "0123456789,");
        if (open[length] != ']')
            break;
        size_t gap = strspn(open + length + 1, " ");
        bool before_row =
            gap && !strchr("[],;", open[length + 1 + gap]) && strcspn(open, ",") >= length - 1;
        if (open[1] != ',' && !before_row)
            break;
        memset(open, ' ', length + 1);
    }
    return found;
}

/* pandas and R leave the first cell of the heading empty when each row starts with a label. This
   gives the delimiter after such a cell, or 0. */
static char empty_corner(const char *text)
{
    text += strncmp(text, "\"\"", 2) == 0 ? 2 : 0;
    return (char)(strchr(",;\t", *text) ? *text : 0);
}

/* pandas names the columns 0, 1 and so on if nobody else has. Without labels in the next row, the
   same line is data beside an empty column. */
static bool numbers_columns(const char *text, const char *next_line)
{
    return empty_corner(text) && text[1] == '0' && (!text[2] || text[2] == *text) &&
           isalnum((unsigned char)*next_line);
}

static char *after_label(const struct reader *r, char *text)
{
    char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
    char *end = strchr(quote ? quote : text, r->label_end), *number_end = NULL;
    if (!end)
        return text;
    (void)strtod(text, &number_end);
    if (number_end == end && memchr(text, '.', (size_t)(end - text)))
        refuse_line(r, "the first column has no heading, so it could be row labels or inputs; name "
                       "it or remove it");
    for (const char *cut = end; cut && end > text; cut = strchr(cut + 1, r->label_end))
        if (!cut[1] || cut[1] == r->label_end)
            refuse_line(r, "a cell is empty; write nan if that is meant");
    return end + 1;
}

/* A title starts with a letter, and is no word for a missing value. In UTF-8, signs and symbols
   start with the bytes C2, E2 and EF, as does the letter for micro. */
static bool starts_title(const char *word)
{
    static const char *const missing[] = {"NA", "n/a", "None", "null", "missing"};
    for (size_t i = 0; i < LENGTH(missing); i++)
        if (strcasecmp(word, missing[i]) == 0)
            return false;
    unsigned char c = (unsigned char)*word;
    return isalpha(c) || (c > 0xc2 && c != 0xe2 && c != 0xef) || strncmp(word, "\xc2\xb5", 2) == 0;
}

static bool leaves_bracket_open(const char *text)
{
    long depth = 0;
    for (; *text; text++)
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    return depth > 0;
}

/* What a line's own text shows, before it is cut into words. */
struct outline {
    bool indented, open, ends_with_colon, doubtful, has_label, has_fraction;
    char corner;
    unsigned long label;
};

static struct outline outline_of(const char *text)
{
    const char *first = text + strspn(text, " \""), *end = first + strspn(first, "0123456789");
    return (struct outline){.indented = *text == ' ',
                            .open = leaves_bracket_open(text),
                            .ends_with_colon = *text && text[strlen(text) - 1] == ':',
                            .doubtful = has_doubtful_mark(text),
                            .has_label = end > first && strchr(" \t,;\"", *end),
                            .has_fraction = strchr(text, '.') != NULL,
                            .corner = empty_corner(text),
                            .label = strtoul(first, NULL, 10)};
}

static void watch_first_column(struct reader *r, const struct outline *o, size_t width)
{
    struct column *c = &r->first_column;
    bool labelled = o->has_label && width > (size_t)coordinates(r->f) && !r->label_end;
    if (!labelled || !c->rows || width != c->width)
        *c = (struct column){
            .first_line = r->line, .width = width, .label = o->label - 1, .counts_up = true};
    c->rows += labelled;
    c->counts_up &= o->label == c->label + 1;
    c->has_fraction |= o->has_fraction;
    c->label = o->label;
}

/* One row may come before the column, since numbers can be the names of a table's columns. */
static void require_no_labels(struct reader *r)
{
    const struct column *c = &r->first_column;
    bool counts = c->counts_up && c->rows >= 2 && (r->has_heading || c->has_fraction);
    r->line = c->first_line;
    if (c->rows && c->rows + 1 >= r->rows && (counts || r->indented_heading))
        refuse_line(r, "the first column could be row labels or inputs; remove it, or write one "
                       "input on each line");
}

static void require_whole_inputs(const struct reader *r, const struct line *line, bool doubtful)
{
    require_readable(r, line);
    size_t needed = (size_t)coordinates(r->f);
    const char *plural = needed > 1 ? "s" : "";
    if (doubtful && line->count != needed)
        refuse_line(r, text_of("a comma or other mark between digits could be part of a number; "
                               "write decimal points, and %s",
                               r->path ? text_of("%zu number%s on each line", needed, plural)
                                       : "spaces between numbers"));
    if (line->count % needed) // NOLINT(clang-analyzer-core.DivideZero): at least 1
        refuse_line(r, text_of("%s %zu number%s, and %s %s takes %zu number%s at a time",
                               r->path ? "has" : "this has", line->count,
                               line->count > 1 ? "s" : "", r->f->name, r->f->type, needed, plural));
}

static void take_line(struct reader *r, char *text, const char *next_line)
{
    const struct function *f = r->f;
    if (strcmp(text, "\"\"") == 0) /* pandas writes this for a NaN that is alone in its row. */
        refuse_line(r, "a cell is empty; write nan if that is meant");
    cut_comment(text);
    bool indexed = blank_r_indices(text);
    bool numbered = !r->rows && numbers_columns(text, next_line);
    struct outline whole = outline_of(text);
    char *cells = r->label_end && !numbered ? after_label(r, text) : text;
    struct outline o = cells == text ? whole : outline_of(cells);
    struct line line = read_line(f, cells, &r->list);

    bool titled =
        !indexed && line.starts_unread && (starts_title(line.unread) || o.ends_with_colon);
    if (!r->rows && (numbered || (titled && !(o.open && line.count)))) {
        fprintf(stderr, "lastbit: %s, line %zu: taken as a heading%s\n", r->path, r->line,
                whole.corner ? ", and the first column as row labels" : "");
        r->list.count = 0;
        r->has_heading = true;
        r->indented_heading = whole.indented;
        r->label_end = whole.corner;
        return;
    }
    require_whole_inputs(r, &line, o.doubtful);
    if (line.count) {
        r->rows++;
        watch_first_column(r, &o, line.count);
    }
}

static char *line_of_words(int count, char *const words[])
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < count; i++)
        fprintf(stream, "%s ", words[i]);
    fclose(stream);
    blank_r_indices(text);
    return text;
}

struct point read_point(const struct function *f, int count, char *const words[])
{
    char *text = line_of_words(count, words);
    struct point p = read_point_on_line(f, text, NULL, 0);
    free(text);
    return p;
}

struct numbers read_terms(const struct function *f, int count, char *const words[])
{
    struct reader r = {.f = f};
    char *text = line_of_words(count, words);
    bool doubtful = has_doubtful_mark(text);
    struct line line = read_line(f, text, &r.list);
    require_whole_inputs(&r, &line, doubtful);
    free(text);
    return r.list;
}

char *cut_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    return line;
}

struct point *read_points(const struct function *f, const char *path, size_t *count)
{
    char *text = read_text(path, (size_t)256 << 20);
    struct reader r = {.f = f, .path = path};
    for (char *rest = text; *rest;) {
        char *line = cut_line(&rest);
        r.line++;
        take_line(&r, line, rest);
    }
    require_no_labels(&r);
    *count = r.list.count / (size_t)coordinates(f);
    if (!*count)
        refuse("%s holds no numbers that can be read", path);
    struct point *points = allocate(*count, sizeof *points);
    for (size_t i = 0; i < *count; i++)
        points[i] = point_from(f, r.list.at + i * (size_t)coordinates(f));
    free(r.list.at);
    free(text);
    return points;
}
