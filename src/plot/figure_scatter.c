/* Scatter plots for the rows of --points, where they lie along no curve. */
#include <stdlib.h>

#include "base/array.h"
#include "plan/design_axes.h"
#include "plot/figure.h"
#include "plot/notation.h"
#include "plot/palette.h"
#include "plot/scale.h"

enum { MOST_ROWS = 20000, MOST_PAIRED = 4, MOST_PANELS = 6, MOST_TICKS_ALONG = 8 };
enum { MOST_MARKS = 2000, MOST_DOTS = 30000 }; /* rows in a panel of the full size */

/* A row's shade is its period, or else FIRST_KIND plus its kind. */
enum { FIRST_KIND = LAST_INKED_PERIOD + 1, SHADES = FIRST_KIND + KIND_COUNT };

#define SCATTER_PAGE ((box){PAGE_LEFT, 0.79, PAGE_BOTTOM, PAGE_TOP})

typedef struct {
    size_t row;
    unsigned shade;
    double exponent;
} dot;

typedef struct {
    const plan *plan;
    const axis *rows;
    int varying; /* columns, of which the first few follow */
    const axis *columns[MOST_PANELS];
    unsigned shades; /* a bit for each that occurs */
    size_t count;
    dot dots[MOST_ROWS];
} scatter;

/* Multiples of the golden ratio thin the rows evenly, and fall into step with no pattern in them.
 */
static void add_finding(void *user, const finding *f) {
    scatter *s = user;
    const size_t row = axis_index(s->rows, f->index);
    const double lot = fmod((double)row * (sqrt(5) - 1) / 2, 1);
    if (s->count == MOST_ROWS || lot * (double)s->rows->count >= MOST_ROWS)
        return;
    const unsigned shade = f->kind == REGIME_PERIODIC && f->period >= 1
                               ? (unsigned)fmin(f->period, LAST_INKED_PERIOD)
                               : FIRST_KIND + f->kind;
    s->dots[s->count++] = (dot){row, shade, f->exponent};
    s->shades |= 1U << shade;
}

/* NULL on failure. The caller frees it. */
static scatter *scatter_take(const subject *about, failure *why) {
    const plan *p = &about->file->plan;
    scatter *s = allocated(calloc(1, sizeof *s), why);
    if (!s)
        return NULL;
    s->plan = p, s->rows = about->across;
    for (const axis *a = p->along_rows; a < p->along_rows + p->along_rows_count; a++)
        if (design_varies(p, a) && s->varying++ < MOST_PANELS)
            s->columns[s->varying - 1] = a;
    if (walk(about->file, &about->at, add_finding, s, why))
        return s;
    free(s);
    return NULL;
}

/* A column of NULL stands for the exponent. */
static double coordinate(const scatter *s, const axis *column, const dot *d) {
    return column ? plan_axis_value(s->plan, column, d->row) : d->exponent;
}

/* Whether an even scale would crowd most of the rows into its first fifth. */
static bool spans_decades(const scatter *s, const axis *column, span range) {
    size_t low = 0;
    for (const dot *d = s->dots; d < s->dots + s->count; d++)
        low += coordinate(s, column, d) < range.high / 5;
    return range.low > 0 && range.high >= 50 * range.low && 2 * low > s->count;
}

static void set_decades(canvas *c, const char *name, scale along) {
    const span logs = span_framed((span){log10(along.range.low), log10(along.range.high)});
    const double step = ceil(span_width(logs) / (along.ticks - 1));
    double marks[MOST_TICKS_ALONG];
    size_t count = 0;
    for (; count < COUNT_OF(marks) && ceil(logs.low) + (double)count * step <= logs.high; count++)
        marks[count] = pow(10, ceil(logs.low) + (double)count * step);
    along.range = (span){pow(10, logs.low), pow(10, logs.high)}, along.spacing = SCALE_LOGARITHMIC;
    scale_set_marked(c, name, along, marks, count);
}

/* The full wording of the built-in equation's names fits only a whole page. */
static void set_scale(canvas *c, const scatter *s, const char *name, const axis *column,
                      bool labelled, int panels) {
    const phrase label = !column      ? notation_exponent(&s->plan->model)
                         : panels > 1 ? notation_rename(s->plan, column->name)
                                      : notation_axis(s->plan, column);
    const side_wish *wish = wishes_claim(c->wishes, *name == 'x' ? SIDE_X : SIDE_Y, label.text);
    const bool ranged = wish && wish->ranged;
    scale along = {EMPTY_SPAN, labelled || ranged ? label.text : NULL,
                   panels > 1 ? 5 : MOST_TICKS_ALONG, SCALE_EVEN};
    for (const dot *d = s->dots; d < s->dots + s->count; d++)
        span_add(&along.range, coordinate(s, column, d));
    if (!column)
        span_add(&along.range, 0);
    if (column && !ranged && spans_decades(s, column, along.range)) {
        set_decades(c, name, along);
    } else {
        along.range = span_framed(along.range);
        (labelled ? scale_set : scale_set_bare)(c, name, along);
    }
}

static ink shade_ink(unsigned shade) {
    return shade < FIRST_KIND ? palette_period(shade) : palette_kind(shade - FIRST_KIND);
}

static void draw_dots(canvas *c, const scatter *s, const axis *x, const axis *y, int panels) {
    const size_t crowd = s->count * (size_t)panels * (size_t)panels;
    const pen with = crowd <= MOST_MARKS ? PEN_MARKS : crowd <= MOST_DOTS ? PEN_DOTS : PEN_DUST;
    for (unsigned shade = 0; shade < SHADES; shade++) {
        for (const dot *d = s->dots; s->shades >> shade & 1 && d < s->dots + s->count; d++)
            if (d->shade == shade)
                CANVAS_ROW(c, coordinate(s, x, d), coordinate(s, y, d));
        canvas_draw_glyphs(c, with, shade_ink(shade));
    }
}

/* On an empty panel of the full height, as a small one would break the key into columns. */
static void explain(canvas *c, const scatter *s, int shown, unsigned shades) {
    phrase left_out = {0};
    if (s->count < s->rows->count)
        phrase_add(&left_out, "%zu of %zu rows", s->count, s->rows->count);
    if (shown < s->varying)
        phrase_add(&left_out, "%s%d of %d columns", *left_out.text ? ", " : "", shown, s->varying);
    if (*left_out.text)
        canvas_headline(c, left_out.text, 0.865, 0.74);
    canvas_panel(c, SCATTER_PAGE);
    canvas_say(c, "unset border\nunset tics\nset xrange [0:1]\nset yrange [0:1]\n");
    canvas_key(c, KEY_BESIDE);
    palette_explain_periods(c, shades & ((1U << FIRST_KIND) - 1));
    palette_explain(c, shades >> FIRST_KIND);
    canvas_end_panel(c);
}

/* Rows count from the top. `gap` is the room below each panel but the last. */
static box panel_box(int column, int columns, int row, int rows, double gap) {
    const box page = SCATTER_PAGE;
    const double side = 0.025, width = (page.right - page.left + side) / columns;
    const double height = (page.top - page.bottom + gap) / rows;
    return (box){page.left + column * width, page.left + (column + 1) * width - side,
                 page.top - (row + 1) * height + gap, page.top - row * height};
}

static void draw_pair(canvas *c, const scatter *s, int x, int y, int side) {
    canvas_panel(c, panel_box(x, side, y - 1, side, 0.025));
    set_scale(c, s, "x", s->columns[x], y == side, side);
    set_scale(c, s, "y", s->columns[y], x == 0, side);
    draw_dots(c, s, s->columns[x], s->columns[y], side);
    canvas_end_panel(c);
}

bool figure_scatter(canvas *c, const subject *about, failure *why) {
    scatter *s = scatter_take(about, why);
    if (!s)
        return false;
    const int shown = (int)size_min((size_t)s->varying, c->medium->text ? 2 : MOST_PAIRED);
    for (int y = 1; y < shown; y++)
        for (int x = 0; x < y; x++)
            draw_pair(c, s, x, y, shown - 1);
    explain(c, s, shown, s->shades);
    free(s);
    return true;
}

bool figure_lyapunov_scatter(canvas *c, const subject *about, failure *why) {
    scatter *s = scatter_take(about, why);
    if (!s)
        return false;
    const int shown = (int)size_min((size_t)s->varying, c->medium->text ? 2 : MOST_PANELS);
    const int rows = shown > 3 ? 2 : 1, across = (shown + rows - 1) / rows;
    unsigned shades = 0;
    for (const dot *d = s->dots; d < s->dots + s->count; d++)
        shades |= isfinite(d->exponent) ? 1U << d->shade : 0;
    for (int i = 0; i < shown; i++) {
        canvas_panel(c, panel_box(i % across, across, i / across, rows, 0.11));
        set_scale(c, s, "x", s->columns[i], true, across);
        set_scale(c, s, "y", NULL, i % across == 0, rows);
        canvas_zero_line(c);
        draw_dots(c, s, s->columns[i], NULL, across);
        canvas_end_panel(c);
    }
    explain(c, s, shown, shades);
    free(s);
    return true;
}
