/* Writes a figure as a gnuplot script with binary data. A figure is a heading and some panels; a
 * panel is its axes and key, then its layers, then canvas_end_panel. Every range is given, since
 * gnuplot fails where it has to guess one from no data. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/text.h"
#include "plot/span.h"

typedef struct {
    const char *extension, *terminal;
    const char *ending;   /* of a whole picture */
    double point_size;    /* makes the marks alike in all formats */
    size_t columns, rows; /* of cells, that a panel of the full size can show */
    bool text;
} medium;

/* By FORMAT_PNG, ... */
extern const medium media[];

/* In shares of the page. */
typedef struct {
    double left, right, bottom, top;
} box;

typedef struct {
    const medium *medium;
    FILE *script, *data;
    box panel;
    int layers;
    size_t rows, visible_rows; /* of the layer to come */
} canvas;

/* 0xRRGGBB, and above it the character that stands for the colour in text. */
typedef uint32_t ink;
#define INK(glyph, rgb) ((ink)(glyph) << 24 | (rgb))
#define INK_RGB(colour) ((colour)&0xffffffU)
#define INK_GLYPH(colour) ((char)((colour) >> 24))

#define PAGE_COLUMNS 79 /* of text */
#define PAGE_LEFT 0.12
#define PAGE_RIGHT 0.965
#define PAGE_BOTTOM 0.11
#define PAGE_TOP 0.84
#define ACROSS_PAGE(bottom, top) ((box){PAGE_LEFT, PAGE_RIGHT, bottom, top})
#define WHOLE_PAGE ACROSS_PAGE(PAGE_BOTTOM, PAGE_TOP)

typedef enum { KEY_ABOVE, KEY_BESIDE, KEY_OF_LINES, KEY_AT_FOOT } key_place;

/* A row is x and y, but where it says otherwise. A row with NaN breaks a line. */
typedef enum {
    PEN_LINE,
    PEN_BOLD,
    PEN_HAIRLINE,
    PEN_DASHES,
    PEN_BAND,   /* x, low, high */
    PEN_BARS,   /* x, low, high */
    PEN_BLOCKS, /* left, right, bottom, top */
    PEN_ARROWS, /* x, y, dx, dy */
    PEN_DUST,
    PEN_DOTS,
    PEN_MARKS,
    PEN_DISCS,
    PEN_RINGS,
    PEN_CROSSES,
    PEN_CIRCLES,
    PEN_TRIANGLES,
    PEN_SQUARES,
    PEN_DIAMONDS,
    PEN_NUMBERS /* x, y, number */
} pen;

PRINTF_LIKE(2) void canvas_say(canvas *c, const char *format, ...);

/* Says the plain text typeset and in quotes, between two pieces of script. */
void canvas_quote(canvas *c, const char *before, const char *plain, const char *after);

void canvas_begin(canvas *c);
void canvas_heading(canvas *c, const char *title, const char *subtitle);
void canvas_end(canvas *c);

/* Sizes of type are relative to that of the axes. A line of text fits at any size or at none. */
double canvas_fitting_size(const canvas *c, const char *text);
void canvas_headline(canvas *c, const char *text, double height, double size);

void canvas_panel(canvas *c, box place);
void canvas_key(canvas *c, key_place place);
void canvas_caption(canvas *c, int line, const char *text); /* above the panel; 0 is the nearest */
void canvas_zero_line(canvas *c);
void canvas_diagonal(canvas *c);
void canvas_end_panel(canvas *c);

#define CANVAS_ROW(c, ...) canvas_row(c, (const double[4]){__VA_ARGS__})
void canvas_row(canvas *c, const double row[4]);

/* Makes a layer of the rows since the last one, if there are any. The title may be NULL. */
void canvas_draw(canvas *c, pen with, ink colour, const char *title);

/* The same for points with no title, which in text show as their colour's character. */
void canvas_draw_glyphs(canvas *c, pen with, ink colour);

/* Each is an entry in the key alone. */
void canvas_explain(canvas *c, pen with, ink colour, const char *title);
void canvas_swatch(canvas *c, ink colour, const char *title);

/* Begins a layer that the caller words. */
void canvas_layer(canvas *c);
