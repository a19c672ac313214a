/* Which attractor each start reaches, and where the attractors lie in the Poincare section. */
#include <stdlib.h>

#include "base/array.h"
#include "base/portable.h"
#include "plot/figure.h"
#include "plot/grid.h"
#include "plot/orbit.h"
#include "plot/palette.h"
#include "plot/plane.h"
#include "report/attractors.h"

enum { MARKED = 12, CHAOS_SECTIONS = 2000 };

#define MAP_RIGHT 0.72

typedef struct {
    attractor_table table;
    size_t marked;
    track sections[MARKED];
    bool rests[MARKED];
    results traced;
} attractors;

/* One axis of the panel in which they are marked. */
typedef struct {
    int variable;
    span range;
    bool angular;
} side;

static track known_points(const attractors *a, const model *m) {
    return (track){m, a->table.state, a->table.count};
}

static size_t wanted_sections(const attractors *a, size_t i) {
    return a->table.period[i] > 0 ? (size_t)a->table.period[i] : CHAOS_SECTIONS;
}

/* The file has one point of each. The rest follow from it. */
static bool trace_attractors(attractors *a, const subject *s, failure *why) {
    const plan *p = &s->file->plan;
    point points[MARKED];
    a->marked = size_min(a->table.count, MARKED);
    size_t most = p->model.kind->segmented ? CHAOS_SECTIONS : 1; /* a flow's laps may be long */
    for (size_t i = 0; i < a->marked; i++) {
        plan_point(p, s->at.index, &points[i]);
        point_start_at(&points[i], &p->model, track_state(known_points(a, &p->model), i));
        most = size_max(most, wanted_sections(a, i));
    }
    run_spec r = orbit_spec(&p->spec, (int)most, USUAL_STEPS);
    r.poincare = r.periods;
    if (a->marked > 0 && !replay_run(&r, points, a->marked, &a->traced, why))
        return false;
    for (size_t i = 0; i < a->marked; i++) {
        const track all = track_trimmed(track_of(r.model, &a->traced, COLUMN_POINCARE, i));
        a->rests[i] = p->model.kind->segmented && a->table.period[i] == 0 &&
                      *results_int8(&a->traced, COLUMN_REGIME, i) == REGIME_EQUILIBRIUM;
        a->sections[i] = a->rests[i] || all.count == 0 || r.model->drifts
                             ? (track){r.model, track_state(known_points(a, &p->model), i), 1}
                             : track_last(all, wanted_sections(a, i));
    }
    return true;
}

static ink basin_ink(size_t attractor) {
    return palette_numbered(attractor, (char)('a' + attractor % 26));
}

static ink paint_basin(const void *user, size_t column, size_t row) {
    const grid_cell *cell = grid_at(user, column, row);
    if (kind_is_flag(cell->kind))
        return palette_kind(cell->kind);
    if (cell->points == 0)
        return INK_PAPER;
    return cell->attractor < 0 ? INK_GREY : basin_ink((size_t)cell->attractor);
}

/* An angle is turned into the range, if it can be. */
static double place_on(const side *on, const double *state) {
    const double x = state[on->variable], middle = span_middle(on->range);
    return on->angular && !span_holds(on->range, x) ? middle + remainder(x - middle, FULL_TURN) : x;
}

/* Adds up to `most` of the attractor's points that lie within the ranges. */
static void add_points(canvas *c, const attractors *a, size_t i, const side sides[2], size_t most) {
    for (size_t k = 0; k < a->sections[i].count && c->rows < most; k++) {
        const double *state = track_state(a->sections[i], k);
        const double x = place_on(&sides[0], state), y = place_on(&sides[1], state);
        if (span_holds(sides[0].range, x) && span_holds(sides[1].range, y))
            CANVAS_ROW(c, x, y, (double)i);
    }
}

/* A numbered disc on each point of a short cycle; else dots, and one disc. */
static void mark_attractor(canvas *c, const attractors *a, size_t i, const side sides[2]) {
    static const pen disc[] = {PEN_DISCS, PEN_RINGS, PEN_NUMBERS};
    const bool is_short = a->sections[i].count <= 8;
    add_points(c, a, i, sides, is_short ? 0 : SIZE_MAX);
    canvas_draw(c, a->table.period[i] > 0 ? PEN_DOTS : PEN_DUST, INK_BLACK, NULL);
    bool seen = false;
    for (size_t k = 0; k < COUNT_OF(disc); k++) {
        add_points(c, a, i, sides, is_short ? SIZE_MAX : 1);
        seen = c->rows > 0;
        canvas_draw(c, disc[k], disc[k] == PEN_DISCS ? INK_PAPER : INK_BLACK, NULL);
    }
    phrase title = {0};
    if (a->table.period[i] > 0)
        phrase_add(&title, "%zu: period %.0f", i, a->table.period[i]);
    else
        phrase_add(&title, "%zu: %s", i, a->rests[i] ? "at rest" : "no period");
    phrase_add(&title, ", %.*f%%", a->table.fraction[i] < 0.0995, 100 * a->table.fraction[i]);
    canvas_swatch(c, basin_ink(i), title.text);
    if (!seen)
        canvas_swatch(c, INK_PAPER, "    lies off the chart");
}

static void explain_rest(canvas *c, const attractors *a, const grid *g) {
    bool unsettled = false;
    for (const grid_cell *cell = g->cells; cell < g->cells + g->count; cell++)
        unsettled |= cell->points && cell->attractor < 0 && !kind_is_flag(cell->kind);
    phrase more = {0};
    phrase_add(&more, "and %zu more", a->table.count - a->marked);
    if (a->table.count > a->marked)
        canvas_swatch(c, INK_PAPER, more.text);
    if (unsettled)
        canvas_swatch(c, INK_GREY, "-1: not settled");
    palette_explain(c, grid_flags(g));
}

static side side_of(const ruler *r) {
    const int variable = r->axis->variable;
    return (side){variable, ruler_range(r), notation_is_angle(&r->plan->model, variable)};
}

/* A line of starts is a strip, and the attractors get a panel of their own above it. */
static void prepare_line(canvas *c, const attractors *a, const grid *g, side sides[2]) {
    grid_panel(c, g, (box){PAGE_LEFT, MAP_RIGHT, PAGE_BOTTOM, 0.25});
    mosaic_draw(c, &g->across, &g->up, paint_basin, g);
    canvas_end_panel(c);
    canvas_panel(c, (box){PAGE_LEFT, MAP_RIGHT, 0.38, PAGE_TOP});
    const model *m = &g->across.plan->model;
    const int across = g->across.axis->variable;
    const int up = plane_partner(known_points(a, m), across, NO_VARIABLE);
    for (int k = 0; k < 2; k++) {
        const int variable = k ? up : across;
        const phrase label = notation_variable(m, variable);
        span all = EMPTY_SPAN;
        for (size_t i = 0; i < a->marked; i++)
            span_join(&all, track_span(a->sections[i], variable));
        const scale along = plane_scale(m, variable, span_framed(all), label.text, 6);
        sides[k] = (side){variable, along.range, false};
        scale_set(c, k ? "y" : "x", along);
    }
}

static void draw_basins(canvas *c, const attractors *a, const grid *g) {
    side sides[2] = {side_of(&g->across), side_of(g->up.axis ? &g->up : &g->across)};
    phrase caption = {0};
    phrase_add(&caption, "%zu attractor%s", a->table.count, plural(a->table.count));
    if (!isnan(a->table.entropy))
        phrase_add(&caption, ", basin entropy %.3f", a->table.entropy);
    if (g->up.axis)
        grid_panel(c, g, (box){PAGE_LEFT, MAP_RIGHT, PAGE_BOTTOM, PAGE_TOP});
    else
        prepare_line(c, a, g, sides);
    canvas_caption(c, 0, caption.text);
    canvas_key(c, KEY_BESIDE);
    if (g->up.axis)
        mosaic_draw(c, &g->across, &g->up, paint_basin, g);
    for (size_t i = 0; i < a->marked; i++)
        mark_attractor(c, a, i, sides);
    explain_rest(c, a, g);
    canvas_end_panel(c);
}

bool figure_basins(canvas *c, const subject *s, failure *why) {
    attractors a = {0};
    grid *g = grid_take(c, s, why);
    const bool ok =
        g && attractors_read(s->file, s->at.index, &a.table, why) && trace_attractors(&a, s, why);
    if (ok)
        draw_basins(c, &a, g);
    results_free(&a.traced);
    free(g);
    return ok;
}
