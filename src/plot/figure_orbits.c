/* Orbits in the phase plane and against time. */
#include "plot/figure.h"
#include "plot/orbit.h"
#include "plot/palette.h"
#include "plot/scale.h"
#include "sweep/wording.h"

static void set_variable_scale(canvas *c, const char *name, int variable, span range, int ticks) {
    scale_set(c, name, (scale){span_framed(range), notation_variable(variable), ticks, false});
}

static void set_plane(canvas *c, box place, track a, track b) {
    canvas_panel(c, place);
    for (int variable = VARIABLE_ACROSS; variable <= VARIABLE_UP; variable++) {
        span range = track_span(a, variable);
        span_join(&range, track_span(b, variable));
        set_variable_scale(c, variable == VARIABLE_UP ? "y" : "x", variable, range, 8);
    }
}

static void draw_track(canvas *c, track t, pen with, ink colour, const char *title) {
    for (size_t i = 0; i < t.count; i++)
        CANVAS_ROW(c, track_state(t, i)[VARIABLE_ACROSS], track_state(t, i)[VARIABLE_UP]);
    canvas_draw(c, with, colour, title);
}

static bool stands_still(const finding *f) {
    return f->kind == REGIME_PERIODIC || f->kind == REGIME_EQUILIBRIUM;
}

/* A section that repeats has few distinct points, which would be lost as dust. */
static void draw_section(canvas *c, track t, const finding *f, ink colour, const char *title) {
    const pen by_count = t.count > 1000 ? PEN_DUST : t.count > 100 ? PEN_DOTS : PEN_MARKS;
    draw_track(c, t, stands_still(f) ? PEN_MARKS : by_count, colour, title);
}

/* An orbit that repeats needs one cycle, and no more. */
static orbit_wish wish_for(const finding *f, int sections, int periods, bool onward) {
    if (stands_still(f))
        return (orbit_wish){.cycle = (int)fmax(f->period, 1), .onward = onward};
    return (orbit_wish){.sections = sections, .periods = periods, .onward = onward};
}

static phrase name_periods(const char *what, const orbit *o, int periods) {
    phrase out = {0};
    const long long end = (long long)o->origin + recipe_length(&o->recipe);
    phrase_add(&out, "%s, t = %lld to %lld periods", what, end - periods, end);
    return out;
}

bool figure_portrait(canvas *c, const subject *s, failure *why) {
    const orbit_wish wish = wish_for(&s->point, 0, c->medium->text ? 4 : 40, false);
    orbit o;
    const bool ok = orbit_trace(&o, s->file, s->at.index, wish, why);
    if (ok) {
        set_plane(c, WHOLE_PAGE, o.path, o.section);
        canvas_key(c, KEY_ABOVE);
        draw_track(c, o.path, PEN_HAIRLINE, INK_MAIN,
                   name_periods("orbit", &o, o.recipe.trajectory).text);
        draw_track(c, o.section, PEN_MARKS, INK_ACCENT, "after each period");
        canvas_end_panel(c);
    }
    results_free(&o.results);
    return ok;
}

bool figure_section(canvas *c, const subject *s, failure *why) {
    const orbit_wish wish = wish_for(&s->point, 20000, 1, true);
    orbit o;
    const bool ok = orbit_trace(&o, s->file, s->at.index, wish, why);
    if (ok) {
        set_plane(c, WHOLE_PAGE, o.section, stands_still(&s->point) ? o.path : o.section);
        canvas_caption(c, 0, name_periods("once a period", &o, o.recipe.poincare).text);
        draw_section(c, o.section, &s->point, INK_MAIN, NULL);
        canvas_end_panel(c);
    }
    results_free(&o.results);
    return ok;
}

static void draw_variable(canvas *c, const orbit *o, int variable) {
    const double height = (PAGE_TOP + 0.06 - PAGE_BOTTOM) / VARIABLE_COUNT;
    const double bottom = PAGE_BOTTOM + height * (VARIABLE_COUNT - 1 - variable);
    const double end = orbit_time(o, o->path.count - 1);
    const char *label = variable == VARIABLE_COUNT - 1 ? "time t (" TIME_UNIT ")" : NULL;
    canvas_panel(c, ACROSS_PAGE(bottom, bottom + 0.92 * height));
    scale_set(c, "x", (scale){{end - o->recipe.trajectory, end}, label, 9, false});
    set_variable_scale(c, "y", variable, track_span(o->path, variable), 6);
    for (size_t i = 0; i < o->path.count; i++)
        CANVAS_ROW(c, orbit_time(o, i), track_state(o->path, i)[variable]);
    canvas_draw(c, o->path.count > 8192 ? PEN_HAIRLINE : PEN_LINE, INK_MAIN, NULL);
    canvas_end_panel(c);
}

/* Noise shows its effects over a longer time. */
static int series_periods(const canvas *c, const subject *s) {
    point p;
    plan_point(&s->file->plan, s->at.index, &p);
    if (c->medium->text)
        return 5;
    if (p.value[PARAMETER_NOISE] > 0)
        return 200;
    return stands_still(&s->point) ? 10 : 40;
}

bool figure_series(canvas *c, const subject *s, failure *why) {
    const orbit_wish wish = {.periods = series_periods(c, s), .cycle = 2 * (int)s->point.period};
    orbit o;
    const bool ok = orbit_trace(&o, s->file, s->at.index, wish, why);
    for (int variable = 0; ok && variable < VARIABLE_COUNT; variable++)
        draw_variable(c, &o, variable);
    results_free(&o.results);
    return ok;
}

static bool draw_extreme(canvas *c, const subject *s, size_t index, box place, failure *why) {
    const plan *p = &s->file->plan;
    finding f;
    orbit o = {0};
    const bool ok = walk_to(s->file, index, &f, why) &&
                    orbit_trace(&o, s->file, index,
                                wish_for(&f, f.kind == REGIME_CHAOTIC ? 3000 : 600, 12, true), why);
    if (ok) {
        set_plane(c, place, o.path, o.section);
        canvas_caption(c, 1, wording_place(p, index, 1U << (s->across - p->axes)).text);
        canvas_caption(c, 0, finding_words(&f).text);
        if (place.left == PAGE_LEFT)
            canvas_key(c, KEY_AT_FOOT);
        if (!c->medium->text || stands_still(&f))
            draw_track(c, o.path, PEN_HAIRLINE, palette_tint(INK_MAIN, stands_still(&f) ? 1 : 0.5),
                       "orbit");
        draw_section(c, o.section, &f, INK_ACCENT, "section");
        canvas_end_panel(c);
    }
    results_free(&o.results);
    return ok;
}

bool figure_extremes(canvas *c, const subject *s, failure *why) {
    survey all;
    if (!survey_take(s->file, &s->at, &all, why))
        return false;
    if (all.highest != NO_POINT)
        return draw_extreme(c, s, all.highest, (box){PAGE_LEFT, 0.48, 0.16, 0.79}, why) &&
               draw_extreme(c, s, all.lowest, (box){0.605, PAGE_RIGHT, 0.16, 0.79}, why);
    set_plane(c, WHOLE_PAGE, (track){0}, (track){0});
    canvas_caption(c, 0, "no orbit to show: every point is flagged");
    canvas_end_panel(c);
    return true;
}
