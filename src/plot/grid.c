#include "plot/grid.h"

#include <stdlib.h>

size_t grid_place(const grid *g, size_t index) {
    const size_t column = ruler_bin_of_point(&g->across, index),
                 row = ruler_bin_of_point(&g->up, index);
    return column == NO_BIN || row == NO_BIN ? g->count : row * g->across.bins + column;
}

static void add_finding(void *user, const finding *f) {
    grid *g = user;
    const size_t place = grid_place(g, f->index);
    if (place == g->count)
        return;
    grid_cell *cell = &g->cells[place];
    if (cell->points++ == 0 || kind_is_flag(f->kind)) {
        cell->kind = (uint8_t)f->kind;
        cell->period = (uint8_t)f->period;
        cell->attractor = (int16_t)(isnan(f->attractor) ? -1 : f->attractor);
    }
}

grid *grid_take(const canvas *c, const subject *s, failure *why) {
    ruler across, up;
    /* A chart leaves a part of the page's width to its key. */
    ruler_along(&across, c, SIDE_X, &s->file->plan, s->across, c->medium->columns * 3 / 4);
    if (s->up)
        ruler_along(&up, c, SIDE_Y, &s->file->plan, s->up, c->medium->rows);
    else
        ruler_over(&up, (span){0, 1}, 1);
    grid *g = allocated(calloc(1, sizeof *g + across.bins * up.bins * sizeof *g->cells), why);
    if (!g)
        return NULL;
    g->across = across, g->up = up, g->count = across.bins * up.bins;
    if (walk(s->file, &s->at, add_finding, g, why))
        return g;
    free(g);
    return NULL;
}

unsigned grid_flags(const grid *g) {
    unsigned flags = 0;
    for (const grid_cell *cell = g->cells; cell < g->cells + g->count; cell++)
        flags |= kind_is_flag(cell->kind) ? 1U << cell->kind : 0;
    return flags;
}

void grid_panel(canvas *c, const grid *g, box place) {
    canvas_panel(c, place);
    ruler_set_scale(&g->across, c, "x", true);
    if (g->up.axis)
        ruler_set_scale(&g->up, c, "y", true);
    else
        canvas_say(c, "set yrange [0:1]\nunset ytics\n");
}
