#include "plot/canvas.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "plot/typeset.h"

/* The margins keep their size beside the type, on a page of any size. They reach up to these. */
#define FOOT_MARGIN 0.155
#define KEY_MARGIN 0.65

/* Cairo takes far longer over a path that crosses itself than over its pieces. A variable colour
 * makes gnuplot stroke them one by one. */
static const struct {
    const char *columns, *drawn;
    const char *typed;    /* NULL if text cannot show it */
    const char *coloured; /* gnuplot's word for what takes the colour; NULL for piece by piece */
    double size;          /* of a point */
} pens[] = {
    [PEN_LINE] = {"1:2", "lines lw 1.3", "lines lt 1", "lc", 0},
    [PEN_BOLD] = {"1:2", "lines lw 2", "lines lt 1", "lc", 0},
    [PEN_HAIRLINE] = {"1:2", "lines lw 0.7", "lines lt 1", NULL, 0},
    [PEN_BOLD_DASHES] = {"1:2", "lines lw 2 dt (8,6)", "lines lt 2", "lc", 0},
    [PEN_DASHES] = {"1:2", "lines lw 1.5 dt 2", "lines lt 2", "lc", 0},
    [PEN_BAND] = {"1:2:3", "filledcurves fs solid noborder", NULL, "lc", 0},
    [PEN_BARS] = {"1:2:(0):($3-$2)", "vectors nohead lw 4", NULL, "lc", 0},
    [PEN_BLOCKS] = {"1:3:1:2:3:4", "boxxyerror fs solid border lc 'white'", "boxxyerror", "fc", 0},
    [PEN_ARROWS] = {"1:2:3:4", "vectors head filled size screen 0.016,20 fixed lw 0.5", NULL, "lc",
                    0},
    [PEN_DUST] = {"1:2", "points pt 5 lw 0.5", "points pt '.'", "lc", 0.2},
    [PEN_DOTS] = {"1:2", "points pt 7", "points pt 'o'", "lc", 0.45},
    [PEN_MARKS] = {"1:2", "points pt 7", "points pt 'o'", "lc", 1.1},
    [PEN_DISCS] = {"1:2", "points pt 7", NULL, "lc", 3.2},
    [PEN_RINGS] = {"1:2", "points pt 6", "points pt '@'", "lc", 3.2},
    [PEN_CROSSES] = {"1:2", "points pt 2", "points pt 'x'", "lc", 1},
    [PEN_CIRCLES] = {"1:2", "points pt 7", "points pt 'F'", "lc", 1.5},
    [PEN_TRIANGLES] = {"1:2", "points pt 9", "points pt 'D'", "lc", 1.8},
    [PEN_SQUARES] = {"1:2", "points pt 5", "points pt 'B'", "lc", 1.4},
    [PEN_DIAMONDS] = {"1:2", "points pt 13", "points pt 'O'", "lc", 2},
    [PEN_NUMBERS] = {"1:2:(sprintf('{/*0.75 %d}',int($3)))", "labels", NULL, "tc", 0},
};

static void set_style(const canvas *c) {
    fprintf(c->script,
            "unset key; unset colorbox; set zero 1e-300; set border front\n"
            "set tics front out nomirror scale %s\n",
            c->medium->text ? "0"
                            : "0.6,0.3; set minussign\nset xtics offset 0,0.3; "
                              "set ytics offset 0.4,0; set xlabel offset 0,0.6");
}

void canvas_say(canvas *c, const char *format, ...) {
    if (c->stale) {
        fputs("\nreset\n", c->script);
        set_style(c);
        c->stale = false;
    }
    va_list arguments;
    va_start(arguments, format);
    vfprintf(c->script, format, arguments);
    va_end(arguments);
}

/* gnuplot runs what stands in backquotes, so all but the harmless signs go as octal escapes. Those
 * that are markup to it need a backslash as well. A digit after an escape is escaped too, as some
 * versions would read it as a part of that escape. */
static void say_escaped(canvas *c, const char *text, bool marked_up) {
    bool escaped = false;
    for (const char *next = text; *next; next++) {
        const unsigned char byte = (unsigned char)*next;
        if (marked_up && strchr("^_{}@&~\\", byte))
            canvas_say(c, "\\\\");
        escaped = isdigit(byte)
                      ? escaped
                      : !isalpha(byte) && byte < 0x80 && !strchr(" .,:;=()[]+-*/^_|'%", byte);
        canvas_say(c, escaped ? "\\%03o" : "%c", byte);
    }
}

void canvas_say_bytes(canvas *c, const char *bytes) {
    say_escaped(c, bytes, false);
}

void canvas_quote(canvas *c, const char *before, const char *plain, const char *after) {
    const bool spared = typeset_is_spared(plain);
    const phrase set = typeset(plain);
    canvas_say(c, "%s \"", before);
    say_escaped(c, c->medium->text && !spared ? plain : set.text, !c->medium->text && !spared);
    canvas_say(c, "\"%s%s", spared ? " noenhanced" : "", after);
}

phrase canvas_words(const canvas *c, const char *plain) {
    phrase out = {0};
    phrase_add(&out, "%s", plain);
    return c->medium->text ? out : typeset(plain);
}

short_text canvas_number(double x, span range) {
    const double slack = 1e-5 * fmin(span_width(range), fabs(x));
    short_text out;
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, x);
        if (fabs(strtod(out.text, NULL) - x) <= slack)
            break;
    }
    /* gnuplot would read a long row of digits as an integer, and complain that it is too large. */
    if (fabs(x) > 1e9 && !strpbrk(out.text, ".e"))
        snprintf(out.text, sizeof out.text, "%.16e", x);
    return out;
}

void canvas_begin(canvas *c) {
    canvas_say(c, "set encoding utf8\nset terminal %s\nset multiplot\n\n",
               c->medium->terminal.text);
    set_style(c);
}

double canvas_fitting_size(const canvas *c, const char *text) {
    enum { PAGE_EMS = 56 };
    if (c->medium->text)
        return strlen(text) < PAGE_COLUMNS ? INFINITY : 0;
    return PAGE_EMS * c->medium->wide / fmax(typeset_width(text), 1);
}

void canvas_headline(canvas *c, const char *text, double height, double size) {
    if (c->medium->text) {
        /* gnuplot 5.2 drops text that is put in the first column, but moves a full line there. */
        phrase line = {0};
        phrase_add(&line, "%-*s", PAGE_COLUMNS, text);
        canvas_quote(c, "set label", line.text, "");
        canvas_say(c, " at screen 0.02,%g\n", height + 0.02);
        return;
    }
    canvas_quote(c, "set label", text, "");
    canvas_say(c, " at screen 0.5,%.4g center font ',%.3g'\n", 1 - (1 - height) / c->medium->tall,
               size * c->medium->type_size);
}

void canvas_heading(canvas *c, const char *title, const char *subtitle) {
    canvas_headline(c, title, 0.968, fmin(canvas_fitting_size(c, title), 1.1));
    if (*subtitle)
        canvas_headline(c, subtitle, 0.92, fmin(canvas_fitting_size(c, subtitle), 0.9));
}

void canvas_end(canvas *c) {
    c->stale = false;
    canvas_say(c, "\nunset multiplot\n");
}

static double stretch_up(const canvas *c, double y) {
    const double growth = c->medium->tall - 1 + c->lift;
    return y + growth * fmin(fmax((y - FOOT_MARGIN) / (PAGE_TOP - FOOT_MARGIN), 0), 1);
}

/* A panel that spans the page takes all of its growth, and leaves a key the room that it had. */
static box stretch(const canvas *c, box place) {
    const bool spans = place.left == PAGE_LEFT && place.right > KEY_MARGIN;
    const double rate = (c->medium->wide - 1) / ((spans ? place.right : PAGE_RIGHT) - PAGE_LEFT);
    return (box){place.left + rate * (place.left - PAGE_LEFT),
                 place.right + rate * (place.right - PAGE_LEFT), stretch_up(c, place.bottom),
                 stretch_up(c, place.top)};
}

void canvas_panel(canvas *c, box place) {
    const medium *m = c->medium;
    c->panel = stretch(c, place);
    canvas_say(c, "set lmargin at screen %.4g; set rmargin at screen %.4g\n",
               c->panel.left / m->wide, c->panel.right / m->wide);
    canvas_say(c, "set bmargin at screen %.4g; set tmargin at screen %.4g\n",
               c->panel.bottom / m->tall, c->panel.top / m->tall);
}

void canvas_colour_bar(canvas *c) {
    const medium *m = c->medium;
    canvas_say(c, "set colorbox user origin %.4g,%.4g size %.4g,%.4g\n",
               (c->panel.right + 0.015) / m->wide, c->panel.bottom / m->tall, 0.025 / m->wide,
               (c->panel.top - c->panel.bottom) / m->tall);
}

void canvas_key(canvas *c, key_place place) {
    static const char *const places[] = {
        [KEY_ABOVE] = "at graph 1,1.012 right bottom vertical maxrows 1 samplen 2",
        [KEY_BESIDE] = "at graph 1.01,1 left top vertical samplen 1 spacing 1.2",
        [KEY_OF_LINES] = "at graph 1.01,1 left top vertical samplen 2.5 spacing 1.2",
        [KEY_OVER_PAGE] = "at graph 1,1.07 right bottom vertical maxrows 1 samplen 2",
        [KEY_AT_FOOT] = "at screen 0.54,0.005 center bottom horizontal samplen 1",
    };
    if (c->medium->text && place == KEY_ABOVE) /* a row of text is too tall for that gap */
        canvas_say(c, "set key at screen 0.98,0.91 right top horizontal samplen 1 Left reverse\n");
    else if (c->medium->text && place == KEY_AT_FOOT) /* gnuplot 5.2 drops the last row */
        canvas_say(c, "set key at screen 0.54,(GPVAL_VERSION < 5.4 ? 0.03 : 0.005) center bottom "
                      "horizontal samplen 1 Left reverse\n");
    else
        canvas_say(c, "set key %s Left reverse\n", places[place]);
}

void canvas_caption(canvas *c, int line, const char *text) {
    canvas_quote(c, "set label", text, "");
    canvas_say(c, " at graph 0.5,1 center offset 0,%g\n",
               c->medium->text ? line + 1 : 1.1 * line + 0.8);
}

void canvas_zero_line(canvas *c) {
    canvas_say(c, "set xzeroaxis lt %d lw 0.7 lc rgb '#808080'\n", c->medium->text ? 0 : 1);
}

void canvas_diagonal(canvas *c) {
    if (!c->medium->text)
        canvas_say(c,
                   "set arrow from graph 0,0 to graph 1,1 nohead back lw 0.7 lc rgb '#808080'\n");
}

void canvas_layer(canvas *c) {
    canvas_say(c, c->layers++ ? ", \\\n  " : "plot ");
}

void canvas_end_panel(canvas *c) {
    canvas_say(c, c->layers ? "\n" : "plot NaN notitle\n");
    c->layers = 0;
    c->stale = true;
}

/* One empty line breaks a curve, and two end a block. */
static void print_row(canvas *c, const double *row, size_t used, bool visible) {
    if (visible && c->visible_rows == 0)
        fprintf(c->data, "%s# index %d\n", c->blocks ? "\n\n" : "", c->blocks);
    else if (visible && !c->in_line)
        fputc('\n', c->data);
    for (size_t i = 0; visible && i < used; i++)
        fprintf(c->data, "%s%c", text_number(row[i]).text, i + 1 < used ? ' ' : '\n');
    c->blocks += visible && c->visible_rows == 0;
}

void canvas_row(canvas *c, const double row[4], size_t used) {
    const bool visible = isfinite(row[0]) && isfinite(row[1]);
    if (c->editable)
        print_row(c, row, used, visible);
    else
        fwrite(row, sizeof *row, 4, c->data);
    c->rows++, c->visible_rows += visible, c->in_line = visible;
}

static void say_pen(canvas *c, pen with, ink colour) {
    if (c->medium->text) {
        canvas_say(c, " with %s", pens[with].typed);
        return;
    }
    if (pens[with].coloured)
        canvas_say(c, " with %s %s rgb '#%06x'", pens[with].drawn, pens[with].coloured,
                   INK_RGB(colour));
    else
        canvas_say(c, ":(0x%06x) with %s lc rgb variable", INK_RGB(colour), pens[with].drawn);
    if (pens[with].size > 0)
        canvas_say(c, " ps %.3g", pens[with].size * c->medium->point_size);
}

static void add_data(canvas *c, pen with) {
    canvas_layer(c);
    if (c->editable)
        canvas_say(c, "data index %d", c->blocks - 1);
    else
        canvas_say(c, "data binary skip=%zu record=%zu format='%%4float64'",
                   (size_t)ftell(c->data) - c->rows * 4 * sizeof(double), c->rows);
    canvas_say(c, " using %s", pens[with].columns);
}

void canvas_draw(canvas *c, pen with, ink colour, const char *title) {
    if (c->visible_rows > 0 && (!c->medium->text || pens[with].typed)) {
        add_data(c, with);
        say_pen(c, with, colour);
        if (title && with == PEN_DUST && !c->medium->text) { /* one speck is lost in a key */
            canvas_say(c, " notitle");
            canvas_layer(c);
            canvas_say(c, "keyentry");
            say_pen(c, PEN_MARKS, colour);
        }
        if (title)
            canvas_quote(c, " title", title, "");
        else
            canvas_say(c, " notitle");
    }
    c->rows = c->visible_rows = 0;
}

void canvas_draw_glyphs(canvas *c, pen with, ink colour) {
    if (c->medium->text && c->visible_rows > 0) {
        add_data(c, with);
        canvas_say(c, " with points pt '%c' notitle", INK_GLYPH(colour));
        c->visible_rows = 0;
    }
    canvas_draw(c, with, colour, NULL);
}

void canvas_draw_shades(canvas *c, pen with) {
    if (c->visible_rows > 0) {
        add_data(c, with);
        canvas_say(c, ":3 with %s lc palette", pens[with].drawn);
        if (pens[with].size > 0)
            canvas_say(c, " ps %.3g", pens[with].size * c->medium->point_size);
        canvas_say(c, " notitle");
    }
    c->rows = c->visible_rows = 0;
}

pen canvas_pen_for_dots(size_t count) {
    return count <= 1500 ? PEN_MARKS : count <= 20000 ? PEN_DOTS : PEN_DUST;
}

static void begin_entry(canvas *c) {
    if (c->layers == 0) { /* gnuplot fails on a panel that has nothing but a key */
        canvas_layer(c);
        canvas_say(c, "NaN notitle");
    }
    canvas_layer(c);
}

void canvas_explain(canvas *c, pen with, ink colour, const char *title) {
    begin_entry(c);
    canvas_say(c, "keyentry");
    say_pen(c, with, colour);
    canvas_quote(c, " title", title, "");
}

void canvas_swatch(canvas *c, ink colour, const char *title) {
    begin_entry(c);
    if (c->medium->text)
        canvas_say(c, "keyentry with points pt '%c'", INK_GLYPH(colour));
    else
        canvas_say(c, "keyentry with points pt 5 ps %.3g lc rgb '#%06x'",
                   2.2 * c->medium->point_size, INK_RGB(colour));
    canvas_quote(c, " title", title, "");
}
