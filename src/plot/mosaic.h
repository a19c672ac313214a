/* A layer of coloured cells that fills its panel. */
#pragma once

#include "plot/ruler.h"

typedef ink cell_painter(const void *user, size_t column, size_t row);

/* It must be the panel's first layer. */
void mosaic_draw(canvas *c, const ruler *across, const ruler *up, cell_painter *paint,
                 const void *user);
