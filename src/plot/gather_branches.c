/* Any two columns of a table, along its branches. */
#include "plot/diagram.h"
#include "plot/overlay.h"

static sample row_sample(const table *t, const naming *n, const quantity *y, size_t row) {
    const quantity *const wanted[] = {&n->x, y, &n->colour};
    double values[SIDES];
    for (side_id side = 0; side < SIDES; side++)
        values[side] = wanted[side]->kind
                           ? table_entry(t, wanted[side]->column, row)[wanted[side]->entry]
                           : NAN;
    return (sample){values[SIDE_X], values[SIDE_Y], values[SIDE_COLOUR], EMPTY_SPAN};
}

static void add_stretches(overlay *g, const table *t, const naming *n, const quantity *y,
                          bool stable) {
    bool joined = false;
    for (size_t row = 0; row < t->count; row++) {
        const bool drawn =
            t->picked[row] && table_goes_on(t, row) && diagram_is_stable(t, row) == stable;
        if (drawn && !joined) {
            overlay_add_point(g, NAN, NAN);
            overlay_add(g, row_sample(t, n, y, row));
        }
        if (drawn)
            overlay_add(g, row_sample(t, n, y, row + 1));
        joined = drawn;
    }
}

static void add_branches(overlay *g, const table *t, const naming *n, const quantity *y,
                         const char *title) {
    const ink colour = overlay_next_colour(g);
    for (int stable = 1; stable >= 0; stable--) {
        const char *words = !stable ? "unstable" : *title ? "" : "stable";
        overlay_begin(g, (series){overlay_title(title, words), stable ? PEN_BOLD : PEN_DASHES,
                                  colour, .marked = false});
        add_stretches(g, t, n, y, stable);
    }
    /* With two axes every row has the kind of its curve. */
    const bool curves = t->file->plan.followed_count > 1;
    for (row_kind k = curves ? ROW_CUSP : ROW_FOLD; !n->colour.kind && k <= ROW_CUSP; k++) {
        overlay_begin(g, (series){overlay_title("", diagram_kind_name(k)), diagram_kind_pen(k),
                                  diagram_kind_ink(k), .marked = false});
        for (size_t row = 0; row < t->count; row++)
            if (t->picked[row] && table_own(t, TABLE_KIND, row) == k)
                overlay_add(g, row_sample(t, n, y, row));
    }
}

bool gather_branches(overlay *g, const canvas *c, const subject *s, const quantity *y,
                     const char *title, failure *why) {
    table t;
    const bool ok = table_read(&t, s->file, &s->at, why);
    (void)c;
    if (ok)
        add_branches(g, &t, s->named, y, title);
    table_free(&t);
    return ok;
}
