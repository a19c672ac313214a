/* A selection reduced to the cells of a chart. */
#pragma once

#include "plot/mosaic.h"
#include "plot/subject.h"

/* Where points share a cell, a flagged one speaks for it if there is one, and else the first. */
typedef struct {
    uint32_t points;
    int16_t attractor;
    uint8_t kind, period;
} grid_cell;

typedef struct {
    ruler across, up; /* one row, if the subject has one axis */
    size_t count;
    grid_cell cells[];
} grid;

/* NULL on failure. The caller frees it. */
grid *grid_take(const canvas *c, const subject *s, failure *why);

static inline const grid_cell *grid_at(const grid *g, size_t column, size_t row) {
    return &g->cells[row * g->across.bins + column];
}

/* Of a point's cell, or the count of cells if it has none. */
size_t grid_place(const grid *g, size_t index);

/* The mask of the flags that its cells show. */
unsigned grid_flags(const grid *g);

/* Begins a panel with the grid's axes. */
void grid_panel(canvas *c, const grid *g, box place);
