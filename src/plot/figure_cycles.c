/* The orbits of some rows of a table, in the phase plane, or a lone variable against the time. */
#include <stdlib.h>
#include <string.h>

#include "plot/diagram.h"
#include "plot/figure.h"
#include "plot/palette.h"
#include "plot/plane.h"
#include "study/follow/portrait.h"

enum { MOST_ORBITS = 12 };

typedef struct {
    const table *table;
    size_t count, all, rows[MOST_ORBITS];
    portrait orbits[MOST_ORBITS];
} collection;

static bool take_orbit(collection *all, size_t row, double wanted, failure *why) {
    const table *t = all->table;
    const plan *p = &t->file->plan;
    table_row own = {.period = *table_entry(t, COLUMN_PERIOD, row),
                     .cycle_time = *table_entry(t, COLUMN_CYCLE_TIME, row)};
    for (int a = 0; a < p->followed_count; a++)
        own.places[a] = table_place(t, a, row);
    memcpy(own.state, table_entry(t, COLUMN_STATE, row),
           (size_t)p->model.dimension * sizeof(double));
    all->rows[all->count] = row;
    return portrait_take(p, &own, wanted, &all->orbits[all->count++], why);
}

/* The stable ones first, if not all have room. */
static bool collect(collection *all, const selection *at, failure *why) {
    const table *t = all->table;
    const bool moves = t->file->plan.followed_count == 1 && !at->fixed;
    for (int stable = 1; stable >= 0; stable--)
        for (size_t row = 0; row < t->count; row++)
            if (t->picked[row] && table_own(t, TABLE_STABLE, row) == stable &&
                all->all++ < MOST_ORBITS &&
                !take_orbit(all, row, moves ? at->picks[TABLE_AXIS] : NAN, why))
                return false;
    return true;
}

static track track_at(const collection *all, size_t i) {
    return (track){&all->table->file->plan.model, all->orbits[i].states, all->orbits[i].count};
}

static void begin_panel(canvas *c, const collection *all, const plane *p) {
    const model *m = &all->table->file->plan.model;
    span across = EMPTY_SPAN, up = EMPTY_SPAN;
    for (size_t i = 0; i < all->count; i++) {
        span_join(&across, track_span(track_at(all, i), p->across));
        span_join(&up, track_span(track_at(all, i), p->up));
    }
    canvas_panel(c, (box){PAGE_LEFT, 0.68, PAGE_BOTTOM, PAGE_TOP});
    span times = {0, 0};
    const phrase label = notation_time(m, "");
    for (size_t i = 0; i < all->count; i++)
        span_add(&times, all->orbits[i].times[all->orbits[i].count - 1]);
    scale_set(c, "x",
              m->dimension == 1 ? (scale){span_framed(times), label.text, 7, SCALE_EVEN}
                                : plane_scale(m, p->across, across, p->across_label.text, 7));
    scale_set(c, "y", plane_scale(m, p->up, up, p->up_label.text, 8));
    canvas_key(c, KEY_OF_LINES);
}

static phrase name_place(const collection *all, size_t i) {
    const plan *p = &all->table->file->plan;
    phrase out = {0};
    if (p->followed_count > 1)
        return table_where(all->table, all->rows[i], 6);
    phrase_add(&out, "%s = %.6g", p->followed[0].name, all->orbits[i].place);
    return out;
}

static void add_series(canvas *c, const collection *all, size_t i) {
    for (size_t k = 0; k < all->orbits[i].count; k++) {
        if (plane_wraps(track_at(all, i), k, 0))
            CANVAS_ROW(c, NAN, NAN);
        CANVAS_ROW(c, all->orbits[i].times[k], all->orbits[i].states[k]);
    }
}

static void draw_orbit(canvas *c, const collection *all, const plane *p, size_t i, bool one_place) {
    const table *t = all->table;
    const size_t row = all->rows[i];
    const bool stable = table_own(t, TABLE_STABLE, row) != 0;
    const int period = (int)*table_entry(t, COLUMN_PERIOD, row);
    phrase title = {0};
    phrase_add(&title, "branch %.0f, ", table_own(t, TABLE_BRANCH, row));
    if (!all->orbits[i].closes)
        phrase_add(&title, "too unstable to close");
    else if (!one_place)
        phrase_add(&title, "%s", name_place(all, i).text);
    else
        phrase_add(&title, period ? "period %d" : "at rest", period);
    const bool dotted =
        period == 0 || (t->file->plan.model.kind->iterated && t->file->plan.model.dimension > 1);
    const pen with = dotted ? stable ? PEN_CIRCLES : PEN_CROSSES : stable ? PEN_BOLD : PEN_DASHES;
    if (t->file->plan.model.dimension == 1) {
        add_series(c, all, i);
        canvas_draw(c, with, palette_strong(i), title.text);
        return;
    }
    plane_draw(c, p, track_at(all, i), with, palette_strong(i), title.text);
    if (!dotted)
        plane_draw(c, p, (track){&t->file->plan.model, all->orbits[i].states, 1}, PEN_MARKS,
                   palette_strong(i), NULL);
}

static void draw(canvas *c, const collection *all) {
    const plan *sweep = &all->table->file->plan;
    size_t longest = 0;
    bool one_place = true;
    for (size_t i = 0; i < all->count; i++) {
        longest = all->orbits[i].count > all->orbits[longest].count ? i : longest;
        one_place = one_place && strcmp(name_place(all, i).text, name_place(all, 0).text) == 0;
    }
    const plane p =
        plane_of(&sweep->model, 0, plane_partner(track_at(all, longest), 0, NO_VARIABLE));
    phrase caption = one_place ? notation_rename(sweep, name_place(all, 0).text) : (phrase){0};
    if (all->all > all->count)
        phrase_add(&caption, "%s%zu of %zu orbits", one_place ? ": " : "", all->count, all->all);
    begin_panel(c, all, &p);
    canvas_caption(c, 0, caption.text);
    for (size_t i = 0; i < all->count; i++)
        draw_orbit(c, all, &p, i, one_place);
    diagram_explain_lines(c, "stable", "unstable");
    canvas_end_panel(c);
}

bool figure_cycles(canvas *c, const subject *s, failure *why) {
    table t;
    collection all = {.table = &t};
    const bool ok = table_read(&t, s->file, &s->at, why) && collect(&all, &s->at, why);
    if (ok)
        draw(c, &all);
    for (size_t i = 0; i < all.count; i++)
        free(all.orbits[i].states), free(all.orbits[i].times);
    table_free(&t);
    return ok;
}
