#include "plot/mosaic.h"

#include "plot/gnuplot.h"

/* Viewers blur large pixels, and the bins of a list are uneven, so few bins get many pixels. */
enum { LEAST_PIXELS = 400 };

typedef struct {
    size_t count, bin[MAX_BINS];
} pixel_line;

static void lay_pixels(pixel_line *line, const ruler *r, size_t count) {
    line->count = count;
    for (size_t i = 0; i < count; i++)
        line->bin[i] = ruler_bin(r, ruler_value(r, ((double)i + 0.5) / (double)count));
}

static size_t pixels_for(const ruler *r) {
    return r->axis || r->bins == 1 ? (LEAST_PIXELS + r->bins - 1) / r->bins * r->bins : r->bins;
}

static void add_pixel(canvas *c, ink colour, size_t x, size_t y) {
    if (!c->medium->text) {
        for (int shift = 16; shift >= 0; shift -= 8)
            putc_unlocked((int)(colour >> shift & 0xff), c->data);
    } else if (INK_GLYPH(colour) != ' ') {
        canvas_say(c, "set label '%c' at second %zu,%zu back\n", INK_GLYPH(colour), x, y);
    }
}

/* The pixels lie on the second pair of axes, which stays linear whatever the first pair is. */
void mosaic_draw(canvas *c, const ruler *across, const ruler *up, cell_painter *paint,
                 const void *user) {
    const medium *m = c->medium;
    const long start = ftell(c->data);
    pixel_line columns, rows;
    lay_pixels(&columns, across, m->text ? m->columns + 4 : pixels_for(across));
    lay_pixels(&rows, up, m->text ? m->rows + 4 : pixels_for(up));
    canvas_say(c,
               "set x2range [-0.5:%zu.5]\nset y2range [-0.5:%zu.5]\nunset x2tics\nunset y2tics\n",
               columns.count - 1, rows.count - 1);
    for (size_t y = 0; y < rows.count; y++)
        for (size_t x = 0; x < columns.count; x++)
            add_pixel(c, paint(user, columns.bin[x], rows.bin[y]), x, y);
    canvas_layer(c);
    if (m->text)
        canvas_say(c, "NaN notitle");
    else
        canvas_say(c,
                   "'" GNUPLOT_DATA "' binary skip=%ld array=(%zu,%zu) format='%%3uchar' "
                   "axes x2y2 with rgbimage notitle",
                   start, columns.count, rows.count);
}
