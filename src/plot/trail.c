#include "plot/trail.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS = 512 };

/* A pass is a part of a line that goes one way across. */
struct trail {
    canvas *canvas;
    const ruler *rulers[2];
    int pass;
    bool solid, open, rightward;
    int passes[CELLS][CELLS]; /* the first through each cell, from 1 */
};

trail *trail_create(canvas *c, const ruler *across, const ruler *up) {
    trail *t = calloc(1, sizeof *t);
    if (t)
        t->canvas = c, t->rulers[0] = across, t->rulers[1] = up;
    return t;
}

void trail_begin(trail *t, bool solid) {
    if (t->pass > 0)
        memset(t->passes, 0, sizeof t->passes);
    t->pass = 0, t->solid = solid;
}

static double cell_of(const ruler *r, double x) {
    const span range = ruler_range(r);
    const double share = r->logarithmic ? log(x / range.low) / log(range.high / range.low)
                                        : (x - range.low) / span_width(range);
    return fmin(fmax(share * CELLS, 1), CELLS - 2);
}

/* Returns whether an earlier pass has come by there. */
static bool visit(trail *t, int x, int y) {
    bool taken = false;
    for (int near = 0; near < 9; near++) {
        const int pass = t->passes[x + near / 3 - 1][y + near % 3 - 1];
        taken = taken || (pass > 0 && pass != t->pass);
    }
    if (!taken)
        t->passes[x][y] = t->pass;
    return taken;
}

static bool is_covered(trail *t, const double *from, const double *to) {
    const double x = cell_of(t->rulers[0], from[0]), dx = cell_of(t->rulers[0], to[0]) - x;
    const double y = cell_of(t->rulers[1], from[1]), dy = cell_of(t->rulers[1], to[1]) - y;
    const int steps = (int)fmax(fabs(dx), fabs(dy)) + 1;
    bool covered = true;
    for (int i = 0; i <= steps; i++)
        covered &= visit(t, (int)(x + dx * i / steps), (int)(y + dy * i / steps));
    return covered;
}

void trail_add(trail *t, const double *from, const double *to, bool joined) {
    t->pass += !joined || t->rightward != (to[0] > from[0]);
    t->rightward = to[0] > from[0];
    const bool shown = t->solid || !is_covered(t, from, to);
    if (shown && !(t->open && joined)) {
        CANVAS_ROW(t->canvas, NAN, NAN);
        CANVAS_ROW(t->canvas, from[0], from[1]);
    }
    if (shown)
        CANVAS_ROW(t->canvas, to[0], to[1]);
    t->open = shown;
}

bool trail_draw(trail *t, ink colour) {
    canvas_draw(t->canvas, t->solid ? PEN_BOLD : PEN_DASHES, colour, NULL);
    return t->pass > 0;
}
