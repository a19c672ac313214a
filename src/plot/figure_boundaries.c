/* Curves of bifurcations over two axes, on the chart of periods. */
#include <stdlib.h>

#include "plot/diagram.h"
#include "plot/figure.h"
#include "plot/mosaic.h"
#include "plot/palette.h"
#include "plot/trail.h"

#define PALENESS 0.33

enum {
    LONG_PERIOD = 5,
    CLASSES = LONG_PERIOD + REGIME_COUNT + 1,
    MOST_COLUMNS = 400,
    MOST_ROWS = 300
};

/* The periods from 1 on, then the regimes, and last the points that are flagged. */
static int class_at(const diagram *d, size_t column, size_t row) {
    const backdrop *b = &d->backdrop;
    const size_t i = column * d->rulers[1].bins + row;
    if (b->status[i] != STATUS_OK)
        return CLASSES - 1;
    return b->regime[i] == REGIME_PERIODIC ? (int)fmin(b->period[i], LONG_PERIOD) - 1
                                           : LONG_PERIOD + (int)b->regime[i];
}

static ink class_ink(int class) {
    /* Once pale, the fifth colour is that of chaos. */
    const size_t place = class == LONG_PERIOD - 1 ? LAST_INKED_PERIOD - 1 : (size_t) class;
    const ink full = class < LONG_PERIOD    ? palette_numbered(place, (char)('1' + class))
                     : class == CLASSES - 1 ? palette_kind(KIND_ESCAPED)
                                            : palette_kind((kind)(class - LONG_PERIOD));
    const double strength =
        class == 1 || class == 4 || class == LONG_PERIOD ? 2 * PALENESS : PALENESS;
    return INK(INK_GLYPH(full), INK_RGB(palette_tint(full, strength)));
}

static ink paint(const void *user, size_t column, size_t row) {
    return class_ink(class_at(user, column, row));
}

static void explain_chart(canvas *c, const diagram *d) {
    unsigned present = 0;
    for (size_t column = 0; column < d->rulers[0].bins; column++)
        for (size_t row = 0; row < d->rulers[1].bins; row++)
            present |= 1U << class_at(d, column, row);
    for (int class = 0; class < CLASSES; class ++) {
        phrase title = {0};
        if (class < LONG_PERIOD)
            phrase_add(&title, "period %d%s", class + 1, class + 1 == LONG_PERIOD ? "+" : "");
        else
            phrase_add(&title, "%s",
                       class == CLASSES - 1 ? "flagged" : regime_names[class - LONG_PERIOD]);
        if (present >> class & 1)
            canvas_swatch(c, class_ink(class), title.text);
    }
}

static row_kind curve_at(const table *t, size_t row) {
    const row_kind own = (row_kind)table_own(t, TABLE_KIND, row);
    return own == ROW_CUSP ? ROW_FOLD : own;
}

/* Returns whether there are any. */
static bool draw_stretches(trail *line, const table *t, row_kind curve, bool stable) {
    trail_begin(line, stable);
    bool joined = false;
    for (size_t row = 0; row < t->count; row++) {
        const bool drawn = t->picked[row] && table_goes_on(t, row) && curve_at(t, row) == curve &&
                           diagram_is_stable(t, row) == stable;
        if (drawn)
            trail_add(line, (double[]){table_place(t, 0, row), table_place(t, 1, row)},
                      (double[]){table_place(t, 0, row + 1), table_place(t, 1, row + 1)}, joined);
        joined = drawn;
    }
    return trail_draw(line, diagram_kind_ink(curve));
}

static void draw_curves(canvas *c, trail *line, const table *t) {
    bool any_unstable = false;
    for (row_kind curve = ROW_FOLD; curve <= ROW_HOPF; curve++) {
        const bool unstable = draw_stretches(line, t, curve, false);
        const bool stable = draw_stretches(line, t, curve, true);
        if (stable || unstable)
            canvas_explain(c, PEN_BOLD, diagram_kind_ink(curve), diagram_kind_name(curve));
        any_unstable = any_unstable || unstable;
    }
    if (any_unstable)
        canvas_explain(c, PEN_DASHES, INK('#', 0x606060), "if unstable");
    for (size_t row = 0; row < t->count; row++)
        if (t->picked[row] && table_own(t, TABLE_KIND, row) == ROW_CUSP)
            CANVAS_ROW(c, table_place(t, 0, row), table_place(t, 1, row));
    diagram_draw_marks(c, ROW_CUSP);
}

bool figure_boundaries(canvas *c, const subject *s, failure *why) {
    size_t counts[] = {c->medium->text ? c->medium->columns : MOST_COLUMNS,
                       c->medium->text ? c->medium->rows : MOST_ROWS};
    diagram *d = NULL;
    trail *line = NULL;
    const bool ok = diagram_take(&d, c, s, counts, why) &&
                    (line = allocated(trail_create(c, &d->rulers[0], &d->rulers[1]), why));
    if (ok) {
        canvas_panel(c, DIAGRAM_PAGE);
        ruler_set_scale(&d->rulers[0], c, "x", true);
        ruler_set_scale(&d->rulers[1], c, "y", true);
        canvas_key(c, KEY_OF_LINES);
        mosaic_draw(c, &d->rulers[0], &d->rulers[1], paint, d);
        draw_curves(c, line, &d->table);
        explain_chart(c, d);
        canvas_end_panel(c);
    }
    free(line);
    diagram_free(d);
    return ok;
}
