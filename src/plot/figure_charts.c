/* Charts over two swept parameters. */
#include <stdlib.h>

#include "plot/figure.h"
#include "plot/grid.h"
#include "plot/notation.h"
#include "plot/palette.h"

enum { EXPONENT_SHADES = 48 };

typedef struct {
    const grid *grid;
    double limit;
} heat;

static double mean_exponent(const grid_cell *cell) {
    return cell->exponents ? cell->exponent_sum / cell->exponents : NAN;
}

static ink paint_exponent(const void *user, size_t column, size_t row) {
    const heat *h = user;
    const grid_cell *cell = grid_at(h->grid, column, row);
    if (kind_is_flag(cell->kind))
        return palette_kind(cell->kind);
    const double shade = round(EXPONENT_SHADES * mean_exponent(cell) / h->limit);
    return isnan(shade) ? INK_PAPER : palette_diverging(shade / EXPONENT_SHADES);
}

bool figure_lyapunov_chart(canvas *c, const subject *s, failure *why) {
    grid *g = grid_take(c, s, why);
    if (!g)
        return false;
    heat h = {g, 1e-12};
    for (const grid_cell *cell = g->cells; cell < g->cells + g->count; cell++)
        h.limit = fmax(h.limit, fabs(mean_exponent(cell)));
    grid_panel(c, g, (box){PAGE_LEFT, 0.83, PAGE_BOTTOM, PAGE_TOP});
    palette_prepare_bar(c, (box){0.845, 0.87, PAGE_BOTTOM, PAGE_TOP}, h.limit,
                        s->members ? "mean " EXPONENT_LABEL : EXPONENT_LABEL);
    canvas_key(c, KEY_ABOVE);
    mosaic_draw(c, &g->across, &g->up, paint_exponent, &h);
    palette_bar(c, h.limit);
    palette_explain(c, grid_flags(g));
    canvas_end_panel(c);
    free(g);
    return true;
}

/* 0 unless the cell is periodic. */
static unsigned period_class(const grid_cell *cell) {
    if (cell->kind != REGIME_PERIODIC)
        return 0;
    return cell->period < LAST_INKED_PERIOD ? cell->period : LAST_INKED_PERIOD;
}

static ink paint_period(const void *user, size_t column, size_t row) {
    const grid_cell *cell = grid_at(user, column, row);
    if (cell->points == 0)
        return INK_PAPER;
    return period_class(cell) ? palette_period(period_class(cell)) : palette_kind(cell->kind);
}

static void explain_periods(canvas *c, const grid *g) {
    unsigned periods = 0, kinds = 0;
    for (const grid_cell *cell = g->cells; cell < g->cells + g->count; cell++) {
        periods |= 1U << period_class(cell);
        kinds |= cell->points && !period_class(cell) ? 1U << cell->kind : 0;
    }
    palette_explain_periods(c, periods);
    palette_explain(c, kinds);
}

bool figure_period_chart(canvas *c, const subject *s, failure *why) {
    grid *g = grid_take(c, s, why);
    if (!g)
        return false;
    grid_panel(c, g, (box){PAGE_LEFT, 0.79, PAGE_BOTTOM, 0.88});
    canvas_key(c, KEY_BESIDE);
    mosaic_draw(c, &g->across, &g->up, paint_period, g);
    explain_periods(c, g);
    canvas_end_panel(c);
    free(g);
    return true;
}
