#include "plot/mosaic.h"

#include "plot/palette.h"

/* Viewers blur large pixels, and the bins of a list are uneven, so few bins get many pixels. */
enum { LEAST_PIXELS = 400 };

typedef struct {
    size_t count, bin[MAX_BINS];
} pixel_line;

static void lay_pixels(pixel_line *line, const ruler *r, size_t count) {
    line->count = count;
    for (size_t i = 0; i < count; i++)
        line->bin[i] = ruler_find(r, ruler_value(r, ((double)i + 0.5) / (double)count));
}

static size_t pixels_for(const ruler *r) {
    if (r->zoomed && r->values <= r->bins) /* whose cells do not end at the frame */
        return MAX_BINS;
    return r->axis || r->bins == 1 ? (LEAST_PIXELS + r->bins - 1) / r->bins * r->bins : r->bins;
}

static void add_pixel(canvas *c, ink colour, size_t x, size_t y) {
    if (!c->medium->text) {
        for (int shift = 16; shift >= 0; shift -= 8)
            putc_unlocked((int)(colour >> shift & 0xff), c->cells);
    } else if (INK_GLYPH(colour) != ' ') {
        canvas_say(c, "set label '%c' at second %zu,%zu back\n", INK_GLYPH(colour), x, y);
    }
}

/* Pixels lie on the second pair of axes, which stays linear whatever the first pair is. In a script
 * they lie on the first if they can, and so follow its ranges when those are edited. */
typedef struct {
    const ruler *across, *up;
    pixel_line columns, rows;
    bool placed;
} raster;

static void lay_raster(raster *r, const canvas *c, const ruler *across, const ruler *up) {
    const medium *m = c->medium;
    r->across = across, r->up = up;
    r->placed = c->editable && !across->logarithmic && !up->logarithmic;
    lay_pixels(&r->columns, across, m->text ? m->columns + 4 : pixels_for(across));
    lay_pixels(&r->rows, up, m->text ? m->rows + 4 : pixels_for(up));
}

static bool is_inside(const raster *r, size_t x, size_t y) {
    return r->columns.bin[x] != NO_BIN && r->rows.bin[y] != NO_BIN;
}

static void say_image(canvas *c, const raster *r, long start, const char *format,
                      const char *style) {
    const span across = ruler_range(r->across), up = ruler_range(r->up);
    const double dx = span_width(across) / (double)r->columns.count,
                 dy = span_width(up) / (double)r->rows.count;
    canvas_layer(c);
    canvas_say(c, "cells binary skip=%ld array=(%zu,%zu) format='%s' ", start, r->columns.count,
               r->rows.count, format);
    if (r->placed)
        canvas_say(c, "origin=(%s,%s) dx=%.6e dy=%.6e",
                   canvas_number(across.low + dx / 2, across).text,
                   canvas_number(up.low + dy / 2, up).text, dx, dy);
    canvas_say(c, "%s with %s notitle", r->placed ? "" : "axes x2y2", style);
}

void mosaic_draw(canvas *c, const ruler *across, const ruler *up, cell_painter *paint,
                 const void *user) {
    const long start = ftell(c->cells);
    raster r;
    lay_raster(&r, c, across, up);
    if (!r.placed)
        canvas_say(c,
                   "set x2range [-0.5:%zu.5]; set y2range [-0.5:%zu.5]; unset x2tics; unset y2tics"
                   " # the cells fill the panel, whatever its ranges\n",
                   r.columns.count - 1, r.rows.count - 1);
    for (size_t y = 0; y < r.rows.count; y++)
        for (size_t x = 0; x < r.columns.count; x++)
            add_pixel(
                c, is_inside(&r, x, y) ? paint(user, r.columns.bin[x], r.rows.bin[y]) : INK_PAPER,
                x, y);
    if (c->medium->text) {
        canvas_layer(c);
        canvas_say(c, "NaN notitle");
    } else {
        say_image(c, &r, start, "%3uchar", "rgbimage");
    }
}

typedef struct {
    const shading *shades; /* NULL where the values follow in a layer of their own */
    cell_reader *read;
    const void *user;
} reading_painter;

static ink paint_value(const void *user, size_t column, size_t row) {
    const reading_painter *p = user;
    ink instead = INK_PAPER;
    const double x = p->read(p->user, column, row, &instead);
    return isnan(x) || !p->shades ? instead : shading_ink(p->shades, x);
}

/* gnuplot leaves a pixel of NaN clear. */
void mosaic_draw_values(canvas *c, const ruler *across, const ruler *up, const shading *shades,
                        cell_reader *read, const void *user) {
    const bool apart = c->editable && !shades->classed;
    mosaic_draw(c, across, up, paint_value, &(reading_painter){apart ? NULL : shades, read, user});
    if (!apart)
        return;
    const long start = ftell(c->cells);
    raster r;
    lay_raster(&r, c, across, up);
    for (size_t y = 0; y < r.rows.count; y++)
        for (size_t x = 0; x < r.columns.count; x++) {
            double entry =
                is_inside(&r, x, y) ? read(user, r.columns.bin[x], r.rows.bin[y], &(ink){0}) : NAN;
            entry = shades->logarithmic && entry <= 0 ? shades->range.low : entry;
            fwrite(&entry, sizeof entry, 1, c->cells);
        }
    say_image(c, &r, start, "%float64", "image");
}
