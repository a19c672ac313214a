/* Branches along one axis: their sections over the sweep's bifurcation diagram, and their
 * amplitudes.
 */
#include <stdlib.h>

#include "plot/diagram.h"
#include "plot/figure.h"
#include "plot/mosaic.h"
#include "plot/palette.h"
#include "plot/plane.h"
#include "plot/trail.h"

#define RUNAWAY 10 /* times its least amplitude: how far a branch without bound is shown */
#define UPSIDE_DOWN (-3.141592) /* an angle that rounding has taken from pi to -pi */

enum { SHADES = 4, LONG_PERIOD = 9 };

typedef struct {
    const diagram *diagram;
    const table *table;
    int variable; /* NO_VARIABLE for the dataset */
    quantity dataset;
    ruler rows;
    uint8_t (*hits)[MAX_BINS]; /* by row, then column */
} view;

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int period_of(const table *t, size_t row) {
    return (int)*table_entry(t, COLUMN_PERIOD, row);
}

/* A flow's sections have no lasting order, so they are sorted. Returns how many there are. */
static int heights_of(const view *v, size_t row, double *heights) {
    const plan *p = &v->table->file->plan;
    const int kept = p->spec.poincare, n = p->model.dimension;
    const int count =
        v->variable == NO_VARIABLE ? 1 : (int)fmin(fmax(period_of(v->table, row), 1), kept);
    for (int k = 0; k < count; k++)
        heights[k] =
            v->variable == NO_VARIABLE
                ? table_entry(v->table, v->dataset.column, row)[v->dataset.entry]
                : table_entry(v->table, COLUMN_POINCARE, row)[(kept - 1 - k) * n + v->variable];
    for (int k = 0; notation_is_angle(&p->model, v->variable) && k < count; k++)
        heights[k] = heights[k] < UPSIDE_DOWN ? -heights[k] : heights[k];
    if (p->model.kind->segmented)
        qsort(heights, (size_t)count, sizeof *heights, rising);
    return count;
}

static double shown_amplitude(const table *t, size_t first, size_t end) {
    double least = INFINITY;
    for (size_t row = first; row < end; row++)
        least = fmin(least, *table_entry(t, COLUMN_AMPLITUDE, row));
    const bool runs_away = table_own(t, TABLE_REASON, first) == REASON_UNBOUNDED ||
                           table_own(t, TABLE_REASON, end - 1) == REASON_UNBOUNDED;
    return runs_away ? RUNAWAY * least : INFINITY;
}

static span span_of_rows(const view *v) {
    const table *t = v->table;
    span range = EMPTY_SPAN;
    double heights[MAX_PERIOD];
    for (size_t first = 0, end; first < t->count; first = end) {
        const double most = shown_amplitude(t, first, end = table_branch_end(t, first));
        for (size_t row = first; t->picked[first] && row < end; row++) {
            const double kind = table_own(t, TABLE_KIND, row);
            const bool shown = *table_entry(t, COLUMN_AMPLITUDE, row) <= most ||
                               (kind != ROW_REGULAR && kind != ROW_END);
            for (int k = shown ? heights_of(v, row, heights) : 0; k-- > 0;)
                span_add(&range, heights[k]);
        }
    }
    return range;
}

static int class_of(const table *t, size_t row) {
    return period_of(t, row) < LONG_PERIOD ? period_of(t, row) : LONG_PERIOD;
}

static ink class_ink(int period) {
    return period > 0 ? palette_strong((size_t)period - 1) : INK_BLACK;
}

/* Line k of the stretches of one class and stability. Returns whether there are any. */
static bool add_line(trail *line, const view *v, int period, bool stable, int k) {
    const table *t = v->table;
    const bool angle = notation_is_angle(&t->file->plan.model, v->variable);
    double here[MAX_PERIOD], next[MAX_PERIOD];
    bool joined = false, any = false;
    for (size_t row = 0; row < t->count; row++) {
        const bool drawn = t->picked[row] && table_goes_on(t, row) && class_of(t, row) == period &&
                           diagram_is_stable(t, row) == stable && k < heights_of(v, row, here) &&
                           heights_of(v, row + 1, next) == heights_of(v, row, here) &&
                           !(angle && fabs(next[k] - here[k]) > 3);
        if (drawn)
            trail_add(line, (double[]){table_place(t, 0, row), here[k]},
                      (double[]){table_place(t, 0, row + 1), next[k]}, joined);
        joined = drawn, any = any || drawn;
    }
    return any;
}

/* Long periods go first, and so lie below. */
static void draw_lines(canvas *c, trail *line, const view *v) {
    bool present[LONG_PERIOD + 1] = {false};
    for (int stable = 0; stable <= 1; stable++)
        for (int period = LONG_PERIOD; period >= 0; period--) {
            trail_begin(line, stable);
            for (int k = 0; add_line(line, v, period, stable, k); k++)
                present[period] = true;
            trail_draw(line, class_ink(period));
        }
    diagram_explain_lines(c, "stable", "unstable");
    for (int period = 0; period <= LONG_PERIOD && !c->medium->text; period++) {
        phrase title = {0};
        phrase_add(&title, period ? "period %d%s" : "equilibrium", period,
                   period == LONG_PERIOD ? "+" : "");
        if (present[period])
            canvas_explain(c, PEN_BOLD, class_ink(period), title.text);
    }
}

static void draw_marks(canvas *c, const view *v) {
    const table *t = v->table;
    double heights[MAX_PERIOD];
    for (row_kind kind = ROW_FOLD; kind <= ROW_HOPF; kind++) {
        for (size_t row = 0; row < t->count; row++)
            if (t->picked[row] && table_own(t, TABLE_KIND, row) == kind)
                for (int k = heights_of(v, row, heights); k-- > 0;)
                    CANVAS_ROW(c, table_place(t, 0, row), heights[k]);
        diagram_draw_marks(c, kind);
    }
}

/* NaN where the sweep has no such section. A spiral into an equilibrium has none that lasts. */
static double swept_height(const view *v, size_t column, size_t k) {
    const backdrop *b = &v->diagram->backdrop;
    const model *m = &v->table->file->plan.model;
    if (b->status[column] != STATUS_OK ||
        (m->kind->segmented && b->regime[column] == REGIME_EQUILIBRIUM))
        return NAN;
    return b->poincare[(column * b->sections + k) * (size_t)m->dimension + (size_t)v->variable];
}

static ink paint_sweep(const void *user, size_t column, size_t row) {
    const int hits = ((const view *)user)->hits[row][column];
    if (hits == 0)
        return INK_PAPER;
    return INK('.', INK_RGB(palette_tint(INK_BLACK, 0.1 + 0.08 * (hits < SHADES ? hits : SHADES))));
}

/* What the sweep has far beyond all branches is cut off. */
static span widen_for_sweep(const view *v, span range) {
    const double width = fmax(span_width(range), span_magnitude(range));
    const span allowed = {range.low - 2 * width, range.high + 2 * width};
    for (size_t column = 0; column < v->diagram->rulers[0].bins; column++)
        for (size_t k = 0; k < v->diagram->backdrop.sections; k++)
            if (span_holds(allowed, swept_height(v, column, k)) || width == 0)
                span_add(&range, swept_height(v, column, k));
    return range;
}

static void draw_sweep(canvas *c, view *v, span range) {
    const ruler *across = &v->diagram->rulers[0];
    for (size_t column = 0; column < across->bins; column++)
        for (size_t k = 0; k < v->diagram->backdrop.sections; k++)
            if (span_holds(range, swept_height(v, column, k)))
                v->hits[ruler_bin(&v->rows, swept_height(v, column, k))][column]++;
    mosaic_draw(c, across, &v->rows, paint_sweep, v);
}

static bool draw(canvas *c, view *v, scale up, failure *why) {
    up = scale_wished(c, "y", up);
    ruler_over_scale(&v->rows, up, c->medium->rows);
    trail *line = trail_create(c, &v->diagram->rulers[0], &v->rows);
    if (!line)
        return NO_MEMORY(why);
    canvas_panel(c, DIAGRAM_PAGE);
    ruler_set_scale(&v->diagram->rulers[0], c, "x", true);
    scale_set(c, "y", up);
    canvas_key(c, KEY_OF_LINES);
    if (v->hits)
        draw_sweep(c, v, up.range);
    draw_lines(c, line, v);
    draw_marks(c, v);
    if (v->hits)
        canvas_swatch(c, INK('.', 0xb8b8b8), "sweep");
    canvas_end_panel(c);
    free(line);
    return true;
}

bool figure_branches(canvas *c, const subject *s, failure *why) {
    const plan *p = &s->file->plan;
    const section_terms terms = notation_section(p);
    view v = {.variable = naming_variable(s->named->y, terms.shown),
              .hits = calloc(MAX_BINS, sizeof *v.hits)};
    diagram *d = NULL;
    bool ok = (v.hits || NO_MEMORY(why)) &&
              diagram_take(&d, c, s, (size_t[]){c->medium->columns * 3 / 4}, why);
    if (ok) {
        phrase label = notation_variable(&p->model, v.variable);
        phrase_add(&label, " %s%s", terms.when.text,
                   p->model.kind->segmented ? ", or at rest" : "");
        v.diagram = d, v.table = &d->table;
        ok = draw(c, &v,
                  plane_scale(&p->model, v.variable, widen_for_sweep(&v, span_of_rows(&v)),
                              label.text, 8),
                  why);
    }
    diagram_free(d);
    free((void *)v.hits);
    return ok;
}

bool figure_response(canvas *c, const subject *s, failure *why) {
    diagram *d = NULL;
    bool ok = diagram_take(&d, c, s, NULL, why);
    if (ok) {
        view v = {.diagram = d, .table = &d->table, .variable = NO_VARIABLE};
        phrase label = {0};
        phrase_add(&label, "amplitude, the largest |%s|",
                   notation_variable(&s->file->plan.model, 0).text);
        v.dataset = s->named->y->kind == QUANTITY_DATASET
                        ? *s->named->y
                        : quantity_of_column(&s->file->plan, COLUMN_AMPLITUDE);
        if (v.dataset.column != COLUMN_AMPLITUDE)
            label = quantity_label(&v.dataset);
        ok = draw(c, &v, (scale){span_framed(span_of_rows(&v)), label.text, 8, SCALE_EVEN}, why);
    }
    diagram_free(d);
    return ok;
}
