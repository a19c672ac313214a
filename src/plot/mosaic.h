/* A layer of coloured cells that fills its panel. */
#pragma once

#include "plot/ruler.h"
#include "plot/shading.h"

typedef ink cell_painter(const void *user, size_t column, size_t row);

/* It must be the panel's first layer. */
void mosaic_draw(canvas *c, const ruler *across, const ruler *up, cell_painter *paint,
                 const void *user);

/* Gives NaN for a cell that has no value, and its colour instead. */
typedef double cell_reader(const void *user, size_t column, size_t row, ink *instead);

/* Likewise. A script gets the values themselves, so that its palette and range can be edited. */
void mosaic_draw_values(canvas *c, const ruler *across, const ruler *up, const shading *shades,
                        cell_reader *read, const void *user);
