#include "plot/diagram.h"

#include <stdlib.h>

#include "plot/palette.h"

static const struct {
    const char *name;
    pen mark;
    ink colour;
} kinds[ROW_KINDS] = {[ROW_FOLD] = {"fold", PEN_CIRCLES, INK('F', 0x000000)},
                      [ROW_DOUBLING] = {"doubling", PEN_TRIANGLES, INK('D', 0xc8102e)},
                      [ROW_BRANCHING] = {"branch point", PEN_SQUARES, INK('B', 0x007a4d)},
                      [ROW_TORUS] = {"torus", PEN_DIAMONDS, INK('T', 0x7b2d9e)},
                      [ROW_HOPF] = {"Hopf", PEN_DIAMONDS, INK('H', 0x7b2d9e)},
                      [ROW_CUSP] = {"cusp", PEN_DIAMONDS, INK('C', 0x000000)}};

/* The backdrop's points lie at the middles of even bins. */
static value lay_ruler(ruler *r, const canvas *c, const plan *p, int a, size_t bins) {
    axis fine = p->followed[a];
    fine.count = SIZE_MAX;
    ruler_along(r, c, (side_id)a, p, &fine, bins);
    r->axis = &p->followed[a];
    return (value){r->logarithmic ? VALUE_LOG_RANGE : VALUE_RANGE, r->bins, r->centre[0],
                   r->centre[r->bins - 1], NULL};
}

bool diagram_take(diagram **out, const canvas *c, const subject *s, size_t *counts, failure *why) {
    const plan *p = &s->file->plan;
    diagram *d = *out = allocated(calloc(1, sizeof *d), why);
    value axes[MAX_FOLLOWED];
    if (!d || !table_read(&d->table, s->file, &s->at, why))
        return false;
    if (counts && !backdrop_afford(s->file, counts, why))
        return false;
    for (int a = 0; a < p->followed_count; a++)
        axes[a] = lay_ruler(&d->rulers[a], c, p, a, counts ? counts[a] : MAX_BINS);
    return !counts || backdrop_run(s->file, axes, &d->backdrop, why);
}

void diagram_free(diagram *d) {
    if (d) {
        table_free(&d->table);
        backdrop_free(&d->backdrop);
    }
    free(d);
}

ink diagram_kind_ink(row_kind kind) {
    return kinds[kind].colour;
}

pen diagram_kind_pen(row_kind kind) {
    return kinds[kind].mark;
}

const char *diagram_kind_name(row_kind kind) {
    return kinds[kind].name;
}

void diagram_draw_marks(canvas *c, row_kind kind) {
    canvas_draw(c, kinds[kind].mark, kinds[kind].colour, kinds[kind].name);
}

void diagram_explain_lines(canvas *c, const char *solid, const char *dashed) {
    canvas_explain(c, PEN_BOLD, INK('*', 0x606060), solid);
    canvas_explain(c, PEN_DASHES, INK('#', 0x606060), dashed);
}
