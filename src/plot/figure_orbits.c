/* Orbits in the phase plane and against time. */
#include <string.h>

#include "plan/wording.h"
#include "plot/figure.h"
#include "plot/heading.h"
#include "plot/orbit.h"
#include "plot/palette.h"
#include "plot/plane.h"
#include "plot/refine.h"
#include "report/survey.h"

enum { MOST_SERIES = 4 };

static bool stands_still(const finding *f) {
    return f->kind == REGIME_PERIODIC || f->kind == REGIME_EQUILIBRIUM;
}

/* A section that repeats has few distinct points, which would be lost as dust. */
static pen section_pen(track t, const finding *f) {
    if (stands_still(f) || t.count <= 100)
        return PEN_MARKS;
    return t.count > 1000 ? PEN_DUST : PEN_DOTS;
}

/* An orbit that repeats needs one cycle, and no more. */
static orbit_wish wish_for(const finding *f, int sections, int laps, bool onward) {
    if (stands_still(f))
        return (orbit_wish){.cycle = (int)fmax(f->period, 1), .onward = onward};
    return (orbit_wish){.sections = sections, .laps = laps, .onward = onward};
}

static phrase name_times(const char *what, const orbit *o, int periods) {
    const span times = orbit_closing_time(o, periods);
    const int decimals = (int)fmax(ceil(-log10(orbit_period(&o->spec)) - 0.3), 0);
    phrase out = {0};
    phrase_add(&out, "%s, %s = %.*f to %.*f%s", what, o->spec.model->kind->time_symbol, decimals,
               times.low, decimals, times.high, o->spec.model->kind->time_unit);
    return out;
}

static plane named_plane(const naming *n, track t, int usual, int barred) {
    const int up = naming_variable(n->y, NO_VARIABLE);
    const int across = naming_variable(&n->x, up == usual ? plane_partner(t, up, barred) : usual);
    return plane_of(t.model, across, up != NO_VARIABLE ? up : plane_partner(t, across, barred));
}

/* A lone variable is drawn against its own value a delay earlier, or else a quarter of a lap. */
static plane path_plane(const orbit *o, const naming *n) {
    const model *m = o->spec.model;
    plane p = named_plane(n, o->path, 0, NO_VARIABLE);
    if (m->dimension == 1) {
        const double delay =
            spec_forecast(&o->spec, &o->point).delay / spec_period(&o->spec, &o->point);
        const double lag = delay > 0 && delay < o->spec.trajectory / 2.0
                               ? round(delay * o->spec.samples)
                               : ceil(fmin(o->lap, o->spec.trajectory) * o->spec.samples / 4);
        p.lag = (size_t)fmax(lag, 1);
        phrase_add(&p.across_label, "(t - %.3g%s)",
                   (double)p.lag / o->spec.samples * orbit_period(&o->spec), m->kind->time_unit);
        phrase_add(&p.up_label, "(t)");
    }
    return p;
}

/* A lone variable's lag needs even times. */
static bool trace_for_plane(orbit *o, const subject *s, const finding *f, orbit_wish wish,
                            failure *why) {
    return orbit_trace(o, s->file, f, wish, why) &&
           (o->spec.model->dimension == 1 || refine_path(o, why));
}

/* Where the section has room for only one direction or two, its return map says more. */
static plane section_plane(const orbit *o, const section_terms *terms, const naming *n) {
    const model *m = o->spec.model;
    const bool both_named = n->x.kind && n->y->kind;
    const bool returns =
        both_named ? n->x.entry == n->y->entry : m->dimension <= (m->kind->segmented ? 3 : 1);
    if (!returns || o->section.count == 0)
        return named_plane(n, o->section, terms->shown, terms->fixed);
    const int shown = naming_variable(n->y, naming_variable(&n->x, terms->shown));
    plane p = plane_of(m, shown, shown);
    p.lag = 1;
    phrase_add(&p.across_label, " %s n", m->kind->section_event);
    phrase_add(&p.up_label, " %s n + 1", m->kind->section_event);
    return p;
}

static void mark_rest(canvas *c, const plane *p, const orbit *o) {
    if (o->rests)
        CANVAS_ROW(c, o->rest[p->across], o->rest[p->up]);
    canvas_draw(c, PEN_MARKS, palette_kind(REGIME_EQUILIBRIUM), kind_name(REGIME_EQUILIBRIUM));
}

bool figure_portrait(canvas *c, const subject *s, failure *why) {
    const plan *sweep = &s->file->plan;
    if (sweep->model.kind->iterated) /* whose orbit is its section */
        return figure_section(c, s, why);
    const int laps = sweep->model.kind->segmented ? 100 : 40;
    orbit o;
    const bool ok = trace_for_plane(&o, s, &s->point,
                                    wish_for(&s->point, 0, c->medium->text ? 4 : laps, false), why);
    if (ok) {
        const plane p = path_plane(&o, s->named);
        plane_panel(c, &p, WHOLE_PAGE, o.path, o.section);
        canvas_key(c, KEY_ABOVE);
        plane_draw(c, &p, o.path, PEN_HAIRLINE, INK_MAIN,
                   name_times("orbit", &o, o.spec.trajectory).text);
        if (!p.lag)
            plane_draw(c, &p, o.section,
                       sweep->model.kind->segmented && o.section.count > 40 ? PEN_DOTS : PEN_MARKS,
                       INK_ACCENT, notation_section(sweep).when.text);
        mark_rest(c, &p, &o);
        canvas_end_panel(c);
    }
    orbit_free(&o);
    return ok;
}

static void draw_section(canvas *c, const subject *s, const orbit *o) {
    const section_terms terms = notation_section(&s->file->plan);
    const plane p = section_plane(o, &terms, s->named);
    const bool crosses = o->section.count > 0;
    phrase caption = {0};
    phrase_add(&caption, "%s%s",
               !crosses ? "no crossings "
               : p.lag  ? "return map "
                        : "",
               terms.when.text);
    plane_panel(c, &p, WHOLE_PAGE, o->section,
                stands_still(&s->point) || !crosses ? o->path : o->section);
    canvas_caption(c, 0,
                   o->rests ? "the orbit comes to rest at this point"
                            : name_times(caption.text, o, o->spec.periods).text);
    if (p.lag)
        canvas_diagonal(c);
    plane_draw(c, &p, o->section, section_pen(o->section, &s->point), INK_MAIN, NULL);
    mark_rest(c, &p, o);
    canvas_end_panel(c);
}

bool figure_section(canvas *c, const subject *s, failure *why) {
    orbit o;
    const bool ok = orbit_trace(&o, s->file, &s->point, wish_for(&s->point, 20000, 1, true), why);
    if (ok)
        draw_section(c, s, &o);
    orbit_free(&o);
    return ok;
}

static void draw_variable(canvas *c, const orbit *o, int variable, int row, int rows) {
    const model *m = o->spec.model;
    const double height = (0.875 - PAGE_BOTTOM) / (rows - 0.1);
    const double bottom = PAGE_BOTTOM + height * (rows - 1 - row);
    const phrase time = notation_time(m, ""), name = notation_variable(m, variable);
    canvas_panel(c, ACROSS_PAGE(bottom, bottom + 0.9 * height));
    (row == rows - 1 ? scale_set : scale_set_bare)(
        c, "x", (scale){orbit_closing_time(o, o->spec.trajectory), time.text, 9, SCALE_EVEN});
    scale_set(c, "y",
              plane_scale(m, variable, track_span(o->path, variable), name.text, rows > 3 ? 5 : 6));
    for (size_t i = 0; i < o->path.count; i++) {
        if (plane_wraps(o->path, i, variable))
            CANVAS_ROW(c, NAN, NAN);
        CANVAS_ROW(c, orbit_time(o, i), track_state(o->path, i)[variable]);
    }
    const bool dotted = m->kind->iterated;
    canvas_draw(c, o->path.count > 8192 || dotted ? PEN_HAIRLINE : PEN_LINE, INK_MAIN, NULL);
    for (size_t i = 0; dotted && i < o->path.count; i++)
        CANVAS_ROW(c, orbit_time(o, i), track_state(o->path, i)[variable]);
    canvas_draw(c, o->path.count > 200 ? PEN_DOTS : PEN_MARKS, INK_MAIN, NULL);
    canvas_end_panel(c);
}

/* If not all fit, velocities go first, and the rest are thinned evenly. */
static void draw_series(canvas *c, const orbit *o, const naming *n) {
    const model *m = o->spec.model;
    int variables[MAX_DIM] = {0}, count = 0;
    for (; count < (int)n->y_count; count++)
        variables[count] = (int)n->y[count].entry;
    for (int i = 0; n->y_count == 0 && i < m->dimension; i++)
        if (m->dimension <= MOST_SERIES || !notation_is_velocity(m, i))
            variables[count++] = i;
    const int rows = count < MOST_SERIES || n->y_count ? count : MOST_SERIES;
    for (int row = 0; row < rows; row++)
        draw_variable(c, o, variables[row ? row * (count - 1) / (rows - 1) : 0], row, rows);
}

/* Noise shows its effects over a longer time. */
static int series_laps(const canvas *c, const subject *s) {
    point p;
    plan_point(&s->file->plan, s->at.index, &p);
    if (c->medium->text)
        return 5;
    if (point_is_noisy(&s->file->plan.model, &p))
        return 200;
    return stands_still(&s->point) ? 10 : 40;
}

bool figure_series(canvas *c, const subject *s, failure *why) {
    const orbit_wish wish = {.laps = series_laps(c, s), .cycle = 2 * (int)s->point.period};
    orbit o;
    const side_wish *times =
        wishes_claim(c->wishes, SIDE_X, notation_time(&s->file->plan.model, "").text);
    const bool ok = (times && times->ranged ? orbit_trace_times(&o, s->file, &s->point, times, why)
                                            : orbit_trace(&o, s->file, &s->point, wish, why)) &&
                    refine_path(&o, why);
    if (ok)
        draw_series(c, &o, s->named);
    orbit_free(&o);
    return ok;
}

/* With as many of its values as fit half a page. */
static phrase name_row(const canvas *c, const plan *p, const axis *rows, size_t row) {
    const size_t room = c->medium->text ? PAGE_COLUMNS / 3 : PAGE_COLUMNS / 2;
    phrase out = {0};
    phrase_add(&out, "%s %zu", rows->name, row);
    for (int i = 0; i < p->along_rows_count; i++) {
        phrase longer = out;
        phrase_add(&longer, "%s%s = %.4g", i ? ", " : ": ", p->along_rows[i].name,
                   plan_axis_value(p, &p->along_rows[i], row));
        if (strlen(longer.text) > room) {
            phrase_add(&out, "%s", i ? ", ..." : "");
            break;
        }
        out = longer;
    }
    return out;
}

/* In text, half a page is too narrow for the regime and the exponent on one line. */
static void caption_extreme(canvas *c, const subject *s, const finding *f) {
    const plan *sweep = &s->file->plan;
    const phrase where = s->across->id == AXIS_ROW
                             ? name_row(c, sweep, s->across, axis_index(s->across, f->index))
                             : wording_place(sweep, f->index, 1U << (s->across - sweep->axes));
    phrase found = heading_finding(f);
    char *comma = c->medium->text ? strstr(found.text, ", ") : NULL;
    int line = 0;
    if (comma) {
        *comma = '\0';
        canvas_caption(c, line++, comma + 2);
    }
    canvas_caption(c, line + 1, notation_rename(sweep, where.text).text);
    canvas_caption(c, line, found.text);
}

static bool draw_extreme(canvas *c, const subject *s, size_t index, box place, failure *why) {
    const plan *sweep = &s->file->plan;
    finding f;
    orbit o = {0};
    const bool ok = walk_to(s->file, index, &f, why) &&
                    trace_for_plane(&o, s, &f,
                                    wish_for(&f, f.kind == REGIME_CHAOTIC ? 3000 : 600,
                                             sweep->model.kind->segmented ? 50 : 12, true),
                                    why);
    if (ok) {
        const bool map = sweep->model.kind->iterated;
        const section_terms terms = notation_section(sweep);
        const plane p = map ? section_plane(&o, &terms, s->named) : path_plane(&o, s->named);
        plane_panel(c, &p, place, o.path, o.section);
        caption_extreme(c, s, &f);
        if (place.left == PAGE_LEFT && !map)
            canvas_key(c, KEY_AT_FOOT);
        if (map)
            plane_draw(c, &p, o.section, section_pen(o.section, &f), INK_MAIN, NULL);
        else if (!c->medium->text || stands_still(&f) || p.lag)
            plane_draw(c, &p, o.path, PEN_HAIRLINE,
                       palette_tint(INK_MAIN, stands_still(&f) ? 1 : 0.5), "orbit");
        if (!p.lag && !map)
            plane_draw(c, &p, o.section, section_pen(o.section, &f), INK_ACCENT, "section");
        mark_rest(c, &p, &o);
        canvas_end_panel(c);
    }
    orbit_free(&o);
    return ok;
}

bool figure_extremes(canvas *c, const subject *s, failure *why) {
    survey all;
    if (!survey_take(s->file, &s->at, &all, why))
        return false;
    if (all.highest != NO_POINT)
        return draw_extreme(c, s, all.highest, (box){PAGE_LEFT, 0.48, 0.16, 0.79}, why) &&
               draw_extreme(c, s, all.lowest, (box){0.605, PAGE_RIGHT, 0.16, 0.79}, why);
    const track none = {.model = &s->file->plan.model};
    const plane p = plane_of(none.model, 0, plane_partner(none, 0, NO_VARIABLE));
    plane_panel(c, &p, WHOLE_PAGE, none, none);
    canvas_caption(c, 0, "no orbit to show: every point is flagged");
    canvas_end_panel(c);
    return true;
}
