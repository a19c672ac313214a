/* Charts over two swept parameters. */
#include <stdlib.h>

#include "plot/figure.h"
#include "plot/grid.h"
#include "plot/shading.h"
#include "plot/typeset.h"

/* The mean of its points, or the first one's class. A flag speaks for it unless its point has a
 * value to trust. */
typedef struct {
    double sum;
    uint32_t count;
    kind flag;
} heat_cell;

typedef struct {
    grid *grid;
    heat_cell *cells;
    const shading *shades;
} heat;

static void add_reading(void *user, const reading *r) {
    const heat *h = user;
    const size_t place = grid_place(h->grid, r->index);
    const double x = r->values[0];
    if (place == h->grid->count)
        return;
    heat_cell *cell = &h->cells[place];
    if (r->flag && (r->flag == KIND_UNRESOLVED || !isfinite(x) || (h->shades->classed && x < 0)))
        cell->flag = r->flag;
    else if (isfinite(x) && !(h->shades->classed && cell->count))
        cell->sum += x, cell->count++;
}

static double mean_of(const heat_cell *cell) {
    return cell->count ? cell->sum / cell->count : NAN;
}

static double read_cell(const void *user, size_t column, size_t row, ink *instead) {
    const heat *h = user;
    const heat_cell *cell = &h->cells[row * h->grid->across.bins + column];
    *instead = cell->flag ? palette_kind(cell->flag) : INK_PAPER;
    return cell->flag ? NAN : mean_of(cell);
}

static bool take_heat(heat *h, const canvas *c, const subject *s, shading *shades, unsigned *flags,
                      failure *why) {
    *h = (heat){.grid = grid_take(c, s, why), .shades = shades};
    if (!h->grid || !(h->cells = allocated(calloc(h->grid->count, sizeof *h->cells), why)) ||
        !quantity_walk(s->file, &s->at, (const quantity *[SIDES]){&s->named->colour}, add_reading,
                       h, why))
        return false;
    for (const heat_cell *cell = h->cells; cell < h->cells + h->grid->count; cell++) {
        shading_add(shades, mean_of(cell));
        *flags |= cell->flag ? 1U << cell->flag : 0;
    }
    return true;
}

/* Side by side. They share the axis upward, whose range is that of all. */
static void draw_heats(canvas *c, const subject *first, heat *heats, size_t count, unsigned flags) {
    const double gap = 0.04,
                 pitch = (shading_edge(heats->shades) + gap - PAGE_LEFT) / (double)count;
    const subject *s = first;
    for (heat *h = heats; h < heats + count; h++)
        span_join(&heats->grid->up.range, ruler_range(&h->grid->up));
    for (heat *h = heats; h < heats + count; h++, s = s->next) {
        const double left = PAGE_LEFT + pitch * (double)(h - heats);
        phrase name = {AS_TYPED};
        phrase_add(&name, "%s", subject_name(first, s).text);
        h->grid->up.range = heats->grid->up.range,
        h->grid->up.logarithmic = heats->grid->up.logarithmic;
        canvas_panel(c, (box){left, left + pitch - gap, PAGE_BOTTOM, count > 1 ? 0.8 : PAGE_TOP});
        ruler_set_scale(&h->grid->across, c, "x", true);
        ruler_set_scale(&heats->grid->up, c, "y", h == heats);
        if (count > 1)
            canvas_caption(c, 0, name.text);
        (s->next ? shading_say_colours : shading_prepare)(c, h->shades);
        if (!s->next && count > 1 && !h->shades->classed)
            canvas_key(c, KEY_OVER_PAGE);
        mosaic_draw_values(c, &h->grid->across, &h->grid->up, h->shades, read_cell, h);
        if (!s->next) {
            shading_explain(c, h->shades);
            palette_explain(c, flags);
        }
        canvas_end_panel(c);
    }
}

bool figure_chart(canvas *c, const subject *first, failure *why) {
    heat heats[MOST_CHARTS] = {0};
    shading shades = shading_begin(&first->named->colour);
    size_t count = 0;
    unsigned flags = 0;
    bool ok = true;
    if (first->members && !shades.classed) {
        shades.label = (phrase){"mean "};
        phrase_add(&shades.label, "%s", quantity_label(&shades.quantity).text);
    }
    for (const subject *s = first; ok && s; s = s->next)
        ok = take_heat(&heats[count++], c, s, &shades, &flags, why);
    if (ok) {
        shading_settle(&shades, c);
        draw_heats(c, first, heats, count, flags);
    }
    for (size_t i = 0; i < count; i++) {
        free(heats[i].grid);
        free(heats[i].cells);
    }
    return ok;
}

bool figure_lyapunov_chart(canvas *c, const subject *s, failure *why) {
    const naming n = {.colour = quantity_of_column(&s->file->plan, COLUMN_LYAPUNOV)};
    subject coloured = *s;
    coloured.named = &n;
    return figure_chart(c, &coloured, why);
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
