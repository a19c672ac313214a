/* Writes a figure as a gnuplot script with its data. A figure is a heading and some panels; a
 * panel is its axes and key, then its layers, then canvas_end_panel. Every range is given, since
 * gnuplot fails where it has to guess one from no data. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "plot/medium.h"
#include "plot/wishes.h"

/* In shares of the usual page. */
typedef struct {
    double left, right, bottom, top;
} box;

typedef struct {
    const medium *medium;
    wishes *wishes;              /* or NULL */
    FILE *script, *data, *cells; /* the script knows the last two by those names */
    bool editable;               /* the data are text, in a block for each layer */
    double lift;                 /* of the panels' top, into room that the heading leaves */
    box panel;                   /* in lengths of the usual page, at the same size of type */
    int layers, blocks;
    bool stale;                /* the settings are those of a panel that has ended */
    bool in_line;              /* the last row was visible */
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

typedef enum { KEY_ABOVE, KEY_BESIDE, KEY_OF_LINES, KEY_AT_FOOT, KEY_OVER_PAGE } key_place;

/* A row is x and y, but where it says otherwise. A row with NaN breaks a line. */
typedef enum {
    PEN_LINE,
    PEN_BOLD,
    PEN_HAIRLINE,
    PEN_BOLD_DASHES,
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

/* For use within double quotes, where gnuplot would take some for commands. */
void canvas_say_bytes(canvas *c, const char *bytes);

/* As the medium shows them, for joining to a user's own text. */
phrase canvas_words(const canvas *c, const char *plain);

/* In as few digits as are exact enough to place it within a range. */
short_text canvas_number(double x, span range);

void canvas_begin(canvas *c);
void canvas_heading(canvas *c, const char *title, const char *subtitle);
void canvas_end(canvas *c);

/* Sizes of type are relative to that of the axes. A line of text fits at any size or at none. */
double canvas_fitting_size(const canvas *c, const char *text);
void canvas_headline(canvas *c, const char *text, double height, double size);

void canvas_panel(canvas *c, box place);
void canvas_colour_bar(canvas *c); /* beside the panel */
void canvas_key(canvas *c, key_place place);
void canvas_caption(canvas *c, int line, const char *text); /* above the panel; 0 is the nearest */
void canvas_zero_line(canvas *c);
void canvas_diagonal(canvas *c);
void canvas_end_panel(canvas *c);

#define CANVAS_ROW(c, ...)                                                                         \
    canvas_row(c, (const double[4]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))
void canvas_row(canvas *c, const double row[4], size_t used);

/* Makes a layer of the rows since the last one, if there are any. The title may be NULL. */
void canvas_draw(canvas *c, pen with, ink colour, const char *title);

/* The same for points with no title, which in text show as their colour's character. */
void canvas_draw_glyphs(canvas *c, pen with, ink colour);

/* The same for rows whose third number is their place on the colour bar. */
void canvas_draw_shades(canvas *c, pen with);

pen canvas_pen_for_dots(size_t count);

/* Each is an entry in the key alone. */
void canvas_explain(canvas *c, pen with, ink colour, const char *title);
void canvas_swatch(canvas *c, ink colour, const char *title);

/* Begins a layer that the caller words. */
void canvas_layer(canvas *c);
