/* Which attractor each start reaches, and where the attractors lie in the Poincare section. */
#include <stdlib.h>

#include "analysis/atlas.h"
#include "plot/grid.h"
#include "plot/orbit.h"
#include "plot/palette.h"

enum { MARKED = 12, CHAOS_SECTIONS = 2000 };

#define MAP_RIGHT 0.72

typedef struct {
    size_t count;
    double period[MAX_ATTRACTORS], fraction[MAX_ATTRACTORS];
    double state[MAX_ATTRACTORS * VARIABLE_COUNT];
    double entropy;
    size_t marked;
    track sections[MARKED];
    results traced;
} attractors;

static bool read_attractors(attractors *a, const subject *s, failure *why) {
    const size_t slice = plan_slice_of(&s->file->plan, s->at.index);
    if (!reader_range(s->file, DATASET_ATTRACTOR_PERIOD, slice, 1, a->period, why) ||
        !reader_range(s->file, DATASET_ATTRACTOR_FRACTION, slice, 1, a->fraction, why) ||
        !reader_range(s->file, DATASET_ATTRACTOR_STATE, slice, 1, a->state, why) ||
        !reader_range(s->file, DATASET_BASIN_ENTROPY, slice, 1, &a->entropy, why))
        return false;
    while (a->count < s->file->attractors && !isnan(a->state[a->count * VARIABLE_COUNT]))
        a->count++;
    a->marked = a->count < MARKED ? a->count : MARKED;
    return true;
}

/* The file has one point of each. The rest follow from it. */
static bool trace_attractors(attractors *a, const subject *s, failure *why) {
    point points[MARKED];
    recipe r = recipe_onward(&s->file->plan.recipe, 1);
    for (size_t i = 0; i < a->marked; i++) {
        plan_point(&s->file->plan, s->at.index, &points[i]);
        point_start_at(&points[i], r.model, a->state + i * VARIABLE_COUNT);
        a->sections[i].count = a->period[i] > 0 ? (size_t)a->period[i] : CHAOS_SECTIONS;
        r.poincare = r.periods = (int)fmax(r.periods, (double)a->sections[i].count);
    }
    if (a->marked > 0 && !replay_run(&r, points, a->marked, &a->traced, why))
        return false;
    for (size_t i = 0; i < a->marked; i++)
        a->sections[i].states = results_doubles(&a->traced, DATASET_POINCARE, i);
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

/* Adds up to `most` of the attractor's points that lie within the ranges. */
static void add_points(canvas *c, const attractors *a, size_t i, const span ranges[2],
                       size_t most) {
    for (size_t k = 0; k < a->sections[i].count && c->rows < most; k++) {
        const double *state = track_state(a->sections[i], k);
        if (span_holds(ranges[0], state[VARIABLE_ACROSS]) &&
            span_holds(ranges[1], state[VARIABLE_UP]))
            CANVAS_ROW(c, state[VARIABLE_ACROSS], state[VARIABLE_UP], (double)i);
    }
}

/* A numbered disc on each point of a short cycle; else dots, and one disc. */
static void mark_attractor(canvas *c, const attractors *a, size_t i, const span ranges[2]) {
    static const pen disc[] = {PEN_DISCS, PEN_RINGS, PEN_NUMBERS};
    const bool is_short = a->sections[i].count <= 8;
    add_points(c, a, i, ranges, is_short ? 0 : SIZE_MAX);
    canvas_draw(c, a->period[i] > 0 ? PEN_DOTS : PEN_DUST, INK_BLACK, NULL);
    bool seen = false;
    for (size_t k = 0; k < COUNT_OF(disc); k++) {
        add_points(c, a, i, ranges, is_short ? SIZE_MAX : 1);
        seen = c->rows > 0;
        canvas_draw(c, disc[k], disc[k] == PEN_DISCS ? INK_PAPER : INK_BLACK, NULL);
    }
    phrase title = {0};
    phrase_add(&title, a->period[i] > 0 ? "%zu: period %.0f" : "%zu: no period", i, a->period[i]);
    phrase_add(&title, ", %.*f%%", a->fraction[i] < 0.0995, 100 * a->fraction[i]);
    canvas_swatch(c, basin_ink(i), title.text);
    if (!seen)
        canvas_swatch(c, INK_PAPER, "    lies off the map");
}

static void explain_rest(canvas *c, const attractors *a, const grid *g) {
    unsigned flags = 0;
    bool unsettled = false;
    for (const grid_cell *cell = g->cells; cell < g->cells + g->count; cell++) {
        flags |= kind_is_flag(cell->kind) ? 1U << cell->kind : 0;
        unsettled |= cell->points && cell->attractor < 0 && !kind_is_flag(cell->kind);
    }
    phrase more = {0};
    phrase_add(&more, "and %zu more", a->count - a->marked);
    if (a->count > a->marked)
        canvas_swatch(c, INK_PAPER, more.text);
    if (unsettled)
        canvas_swatch(c, INK_GREY, "-1: not settled");
    palette_explain(c, flags);
}

/* A line of starts is a strip, and the attractors get a panel of their own above it. */
static void prepare_line(canvas *c, const attractors *a, const grid *g, span ranges[2]) {
    grid_panel(c, g, (box){PAGE_LEFT, MAP_RIGHT, PAGE_BOTTOM, 0.25});
    mosaic_draw(c, &g->across, &g->up, paint_basin, g);
    canvas_end_panel(c);
    canvas_panel(c, (box){PAGE_LEFT, MAP_RIGHT, 0.38, PAGE_TOP});
    for (int variable = VARIABLE_ACROSS; variable <= VARIABLE_UP; variable++) {
        span all = EMPTY_SPAN;
        for (size_t i = 0; i < a->marked; i++)
            span_join(&all, track_span(a->sections[i], variable));
        ranges[variable] = span_framed(span_framed(all));
        scale_set(c, variable == VARIABLE_UP ? "y" : "x",
                  (scale){ranges[variable], notation_variable(variable), 6, false});
    }
}

static void draw_basins(canvas *c, const attractors *a, const grid *g) {
    span ranges[2] = {ruler_range(&g->across), ruler_range(&g->up)};
    phrase caption = {0};
    phrase_add(&caption, "%zu attractor%s, basin entropy %.3f", a->count, plural(a->count),
               a->entropy);
    if (g->up.axis)
        grid_panel(c, g, (box){PAGE_LEFT, MAP_RIGHT, PAGE_BOTTOM, PAGE_TOP});
    else
        prepare_line(c, a, g, ranges);
    canvas_caption(c, 0, caption.text);
    canvas_key(c, KEY_BESIDE);
    if (g->up.axis)
        mosaic_draw(c, &g->across, &g->up, paint_basin, g);
    for (size_t i = 0; i < a->marked; i++)
        mark_attractor(c, a, i, ranges);
    explain_rest(c, a, g);
    canvas_end_panel(c);
}

bool figure_basins(canvas *c, const subject *s, failure *why) {
    attractors a = {0};
    grid *g = grid_take(c, s, why);
    const bool ok = g && read_attractors(&a, s, why) && trace_attractors(&a, s, why);
    if (ok)
        draw_basins(c, &a, g);
    results_free(&a.traced);
    free(g);
    return ok;
}
