#include "findings/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <cairo-svg.h>
#include <cairo.h>

#include "console/messages.h"
#include "hunt/survey.h"

/* The layout, in pixels. */
enum { LEFT = 84, TOP = 68, SIDE = 512, GRAPH_WIDTH = 768, BOTTOM = 58, GAP = 30, KEY_WIDTH = 130 };

struct colour {
    double red, green, blue;
};

static const struct colour ink = {0.1, 0.1, 0.1}, paper = {1, 1, 1}, fault_colour = {1, 0, 1};

/* One scale for every picture, so that any two can be compared: blues are faithful. */
static const struct {
    double ulp;
    struct colour colour;
} scale[] = {{0, {0.93, 0.96, 1}}, {0.5, {0.55, 0.72, 0.9}}, {0.999, {0.13, 0.33, 0.68}},
             {1, {1, 0.85, 0.3}},  {2, {0.96, 0.5, 0.1}},    {4, {0.75, 0.08, 0.08}},
             {8, {0.15, 0, 0}}};

static struct colour colour_of(double ulp)
{
    size_t i = 1;
    while (i + 1 < LENGTH(scale) && ulp > scale[i].ulp)
        i++;
    double t = fmin((ulp - scale[i - 1].ulp) / (scale[i].ulp - scale[i - 1].ulp), 1);
    struct colour a = scale[i - 1].colour, b = scale[i].colour;
    return (struct colour){a.red + t * (b.red - a.red), a.green + t * (b.green - a.green),
                           a.blue + t * (b.blue - a.blue)};
}

static void use(cairo_t *c, struct colour colour)
{
    cairo_set_source_rgb(c, colour.red, colour.green, colour.blue);
}

static void fill(cairo_t *c, struct colour colour, double x, double y, double width, double height)
{
    use(c, colour);
    cairo_rectangle(c, x, y, width, height);
    cairo_fill(c);
}

/* Writes and frees the text. `align` is 0 to start at x, 0.5 to centre and 1 to end there. */
static void label(cairo_t *c, double x, double y, double align, char *text)
{
    cairo_text_extents_t size;
    cairo_text_extents(c, text, &size);
    use(c, ink);
    cairo_move_to(c, x - align * size.x_advance, y + 4);
    cairo_show_text(c, text);
    cairo_new_path(c);
    free(text);
}

static void upright_label(cairo_t *c, double x, double y, char *text)
{
    cairo_save(c);
    cairo_translate(c, x, y);
    cairo_rotate(c, -M_PI_2);
    label(c, 0, 0, 0.5, text);
    cairo_restore(c);
}

struct panel {
    cairo_t *cairo;
    double left, width;
};

static void tick(const struct panel *p, bool across, double position, char *text)
{
    if (across) {
        fill(p->cairo, ink, p->left + position * p->width - 0.5, TOP + SIDE, 1, 5);
        label(p->cairo, p->left + position * p->width, TOP + SIDE + 16, 0.5, text);
    } else {
        fill(p->cairo, ink, p->left - 5, TOP + (1 - position) * SIDE - 0.5, 5, 1);
        label(p->cairo, p->left - 8, TOP + (1 - position) * SIDE, 1, text);
    }
}

/* 1, 2 or 5 times a power of ten, such that at most `most` steps span the length. */
static double round_step(double length, double most)
{
    double unit = pow(10, floor(log10(length / most))), needed = length / most / unit;
    return unit * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

static void linear_ticks(const struct panel *p, bool across, double low, double high)
{
    double step = high > low ? round_step(high - low, 8) : 0;
    if (!(step > 0)) {
        tick(p, across, 0.5, text_of("%g", low));
        return;
    }
    int digits = (int)fmax(6, fmin(17, log10(fmax(fabs(low), fabs(high)) / step) + 2));
    for (int i = 0; i <= 8; i += digits > 6 && across ? 3 : 1) {
        double x = (ceil(low / step) + i) * step + 0;
        if (x <= high)
            tick(p, across, (x - low) / (high - low), text_of("%.*g", digits, x));
    }
}

static void axis_ticks(const struct panel *p, bool across, const struct axis *a)
{
    if (a->linear) {
        linear_ticks(p, across, a->low, a->high);
        return;
    }
    int stride = (int)ceil(round_step(ldexp(a->high - a->low, 1 - a->type->digits) * log10(2), 8));
    double zero = axis_position(a, 0);
    if (zero >= 0 && zero <= 1)
        tick(p, across, zero, text_of("0"));
    for (int e = -400 / stride * stride; e <= 400; e += stride) {
        for (int sign = -1; sign <= 1; sign += 2) {
            double position = axis_position(a, nearest(a->type, sign * pow(10, e)));
            if (position >= 0 && position <= 1 && fabs(position - zero) > 0.07)
                tick(p, across, position, text_of(e ? "%de%d" : "%d", sign, e));
        }
    }
}

static char *coordinate_name(const struct function *f, const struct axis *a, int coordinate)
{
    const char *spacing = a->linear ? "" : " (logarithmic)";
    int argument = f->inputs > 1 ? 'a' + coordinate / f->in->parts : f->in->parts == 2 ? 'z' : 'x';
    return text_of("%s%c%s",
                   f->in->parts == 1 ? ""
                   : coordinate % 2  ? "Im "
                                     : "Re ",
                   argument, spacing);
}

static void ring(const struct panel *p, double x, double y)
{
    if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1))
        return;
    use(p->cairo, ink);
    cairo_arc(p->cairo, p->left + x * p->width, TOP + (1 - y) * SIDE, 7, 0, 2 * M_PI);
    cairo_stroke(p->cairo);
}

/* A grid of the largest error in each cell: -1 where there is none, and infinite for a fault. */
static double *empty_grid(int columns, int rows)
{
    size_t cells = (size_t)columns * (size_t)rows;
    double *grid = allocate(cells, sizeof *grid);
    for (size_t i = 0; i < cells; i++)
        grid[i] = -1;
    return grid;
}

static void mark(double *grid, int columns, int rows, double x, double y, const struct verdict *v)
{
    if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1))
        return;
    double *cell =
        &grid[(int)fmin((1 - y) * rows, rows - 1) * columns + (int)fmin(x * columns, columns - 1)];
    *cell = fmax(*cell, v->fault ? (double)INFINITY : v->ulp);
}

static void paint_grid(const struct panel *p, double *grid, int columns, int rows)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns, rows);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    for (int i = 0; i < columns * rows; i++) {
        struct colour c = grid[i] < 0 ? paper : isinf(grid[i]) ? fault_colour : colour_of(grid[i]);
        pixels[i] = (uint32_t)(255 * c.red) << 16 | (uint32_t)(255 * c.green) << 8 |
                    (uint32_t)(255 * c.blue);
    }
    cairo_surface_mark_dirty(image);
    cairo_save(p->cairo);
    cairo_translate(p->cairo, p->left, TOP);
    cairo_scale(p->cairo, p->width / columns, (double)SIDE / rows);
    cairo_set_source_surface(p->cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(p->cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(p->cairo);
    cairo_restore(p->cairo);
    cairo_surface_destroy(image);
    free(grid);
}

/* The height of an error in a graph: linear, or by powers of ten if the errors are large. */
static double height_of(double ulp, double top)
{
    return top > 20 ? fmax(log10(ulp) + 1, 0) / (log10(top) + 1) : ulp / top;
}

static void draw_panel(const struct panel *p, const struct findings *found, const struct survey *v,
                       int k)
{
    const struct function *f = found->function;
    const struct example *worst = &found->tally.of[k].worst;
    bool map = coordinates(f) - takes_exponent(f) > 1;
    double top = fmax(1, 1.08 * worst->ulp);
    int columns = map ? MAP_CELLS : GRAPH_WIDTH / 2, rows = MAP_CELLS;
    double *grid = empty_grid(columns, rows);
    for (const struct dot *d = v->dots; d < v->dots + v->count; d++) {
        const struct verdict *verdict = &d->judgement.of[k];
        double y = map ? (double)d->y : verdict->fault ? 0.99 : height_of(verdict->ulp, top);
        if (d->judgement.in_domain)
            mark(grid, columns, rows, (double)d->x, y, verdict);
    }
    paint_grid(p, grid, columns, rows);
    use(p->cairo, ink);
    cairo_rectangle(p->cairo, p->left - 0.5, TOP - 0.5, p->width + 1, SIDE + 1);
    cairo_stroke(p->cairo);
    if (worst->count)
        ring(p, axis_position(&v->axis, worst->input.at[v->across]),
             map ? axis_position(&v->axis, worst->input.at[v->up]) : height_of(worst->ulp, top));

    axis_ticks(p, true, &v->axis);
    if (map)
        axis_ticks(p, false, &v->axis);
    else if (top <= 20)
        linear_ticks(p, false, 0, top);
    for (int e = 0; !map && top > 20 && e <= log10(top); e += (int)ceil(log10(top) / 8))
        tick(p, false, height_of(pow(10, e), top), text_of("1e%d", e));
    label(p->cairo, p->left + p->width / 2, TOP + SIDE + 40, 0.5,
          coordinate_name(f, &v->axis, v->across));
    upright_label(p->cairo, p->left - 68, TOP + SIDE / 2.0,
                  map ? coordinate_name(f, &v->axis, v->up) : text_of("error in ulp"));
    label(p->cairo, p->left + p->width / 2, TOP - 14, 0.5,
          text_of("%s: largest error %.4g ulp (ringed)", component_name(f, k), worst->ulp));
}

static void draw_key(cairo_t *c, double left)
{
    enum { STEP = 80, STEPS = 5, WIDTH = 18 };
    static const double marks[STEPS + 1] = {0, 0.5, 1, 2, 4, 8};
    double bottom = TOP + STEP * STEPS;
    for (int i = 0; i < STEP * STEPS; i++) {
        double low = marks[i / STEP], high = marks[i / STEP + 1];
        fill(c, colour_of(low + (high - low) * (i % STEP) / STEP), left, bottom - i - 1, WIDTH, 1);
    }
    for (int i = 0; i <= STEPS; i++)
        label(c, left + WIDTH + 6, bottom - i * STEP, 0,
              text_of("%g%s", marks[i], i == STEPS ? " and up" : ""));
    label(c, left, TOP - 20, 0, text_of("error in ulp"));
    fill(c, fault_colour, left, bottom + 40, WIDTH, WIDTH);
    label(c, left + WIDTH + 6, bottom + 42, 0, text_of("wrong inf,"));
    label(c, left + WIDTH + 6, bottom + 58, 0, text_of("NaN or \u00b10"));
}

static bool ends_with(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

void require_plot_path(const char *path)
{
    if (!ends_with(path, ".png") && !ends_with(path, ".svg"))
        refuse("cannot draw to %s: the name must end in .png or .svg", path);
    require_writable(path);
}

void plot(const char *path, const struct subject *s, struct findings *found,
          const struct point *list, size_t count)
{
    const struct function *f = found->function;
    struct tally counted_already = {0};
    bool is_new = found->hunt.method == SEARCHED || found->hunt.method == SAMPLED;
    struct survey v =
        take_survey(s, &found->hunt, list, count, is_new ? &found->tally : &counted_already);
    if (failure_of(s)) {
        free(v.dots);
        return;
    }

    int panel_width = coordinates(f) - takes_exponent(f) > 1 ? SIDE : GRAPH_WIDTH,
        panels = components(f) * (LEFT + panel_width);
    int width = panels + GAP + KEY_WIDTH, height = TOP + SIDE + BOTTOM;
    bool svg = ends_with(path, ".svg");
    cairo_surface_t *surface = svg ? cairo_svg_surface_create(path, width, height)
                                   : cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *c = cairo_create(surface);
    fill(c, paper, 0, 0, width, height);
    cairo_set_line_width(c, 1);
    cairo_select_font_face(c, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(c, 18);
    label(c, LEFT, 22, 0,
          text_of("%s %s, %s (%s)", f->name, f->type, found->subject,
                  method_names[found->hunt.method]));
    cairo_set_font_size(c, 13);
    for (int k = 0; k < components(f); k++)
        draw_panel(&(struct panel){c, LEFT + k * (LEFT + panel_width), panel_width}, found, &v, k);
    draw_key(c, panels + GAP);

    cairo_status_t status = cairo_status(c);
    if (!status && !svg)
        status = cairo_surface_write_to_png(surface, path);
    cairo_destroy(c);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    if (status)
        refuse("cannot write %s: %s", path, cairo_status_to_string(status));
    cairo_surface_destroy(surface);
    free(v.dots);
}
