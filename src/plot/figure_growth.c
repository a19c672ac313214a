/* The evidence for one point's exponent. */
#include "plot/figure.h"
#include "plot/orbit.h"
#include "plot/palette.h"
#include "plot/scale.h"

#define TWIN_GAP 1e-8

enum { GAP_SAMPLES = 4096, FINE_HISTORY = 200 };

static double distance(const double *a, const double *b) {
    double length = 0;
    for (int i = 0; i < VARIABLE_COUNT; i++)
        length = hypot(length, a[i] - b[i]);
    return length > 0 ? length : NAN; /* two orbits may round to one */
}

/* Long enough for the gap to reach the size of the orbit, or to sink into the rounding. */
static recipe separation_recipe(const reader *file, const point *p, double rate) {
    const double needed = (rate > 0 ? 1.6 : 0.7) * -log(TWIN_GAP) / fabs(rate);
    const double affordable = fmin(isnan(rate) ? 100 : 500, ceil(2e6 / p->steps));
    recipe r = recipe_onward(&file->plan.recipe, (int)fmin(ceil(needed), affordable));
    r.samples = orbit_samples(p, GAP_SAMPLES / r.periods);
    r.trajectory = r.periods;
    return r;
}

static double gap_at(const results *pair, size_t i) {
    return distance(results_doubles(pair, DATASET_TRAJECTORY, 0) + i * VARIABLE_COUNT,
                    results_doubles(pair, DATASET_TRAJECTORY, 1) + i * VARIABLE_COUNT);
}

static void draw_separation(canvas *c, const recipe *r, const results *pair, double first_gap,
                            double rate) {
    const size_t count = extent_size(r, EXTENT_TRAJECTORY);
    span gaps = {first_gap, first_gap};
    CANVAS_ROW(c, 0, first_gap);
    for (size_t i = 0; i < count; i++) {
        span_add(&gaps, gap_at(pair, i));
        CANVAS_ROW(c, extent_value(r, EXTENT_TRAJECTORY, i), gap_at(pair, i));
    }
    gaps = (span){gaps.low / 4, gaps.high * 4};
    canvas_panel(c, WHOLE_PAGE);
    scale_set(c, "x",
              (scale){{0, r->periods}, "time since the end of the run (" TIME_UNIT ")", 9, false});
    scale_set(c, "y", (scale){gaps, "distance between the states", 8, true});
    canvas_key(c, KEY_ABOVE);
    if (isnan(*results_doubles(pair, DATASET_STATE, 0)))
        canvas_caption(c, -2, "the orbit escapes soon after the end of the run");
    canvas_draw(c, PEN_LINE, INK_MAIN, "distance, never rescaled");
    const double exit_time = log((rate > 0 ? gaps.high : gaps.low) / first_gap) / rate;
    const double end = fmin(r->periods, fabs(exit_time));
    if (isfinite(rate)) {
        CANVAS_ROW(c, 0, first_gap);
        CANVAS_ROW(c, end, first_gap * exp(rate * end));
    }
    canvas_draw(c, PEN_DASHES, INK_ACCENT, "slope of exp(lambda1 t)");
    canvas_end_panel(c);
}

bool figure_separation(canvas *c, const subject *s, failure *why) {
    point pair[2];
    double state[VARIABLE_COUNT];
    if (!replay_point_onward(s->file, s->at.index, &pair[0], why) ||
        !reader_range(s->file, DATASET_STATE, s->at.index, 1, state, why))
        return false;
    const double gap = TWIN_GAP * fmax(1, s->point.amplitude);
    for (int i = 0; i < VARIABLE_COUNT; i++)
        state[i] += gap / sqrt(VARIABLE_COUNT);
    pair[1] = pair[0];
    point_start_at(&pair[1], &s->file->plan.model, state);
    const double rate = s->point.exponent * notation_time_unit(pair);
    const recipe r = separation_recipe(s->file, pair, rate);
    results traced = {0};
    const bool ok = replay_run(&r, pair, 2, &traced, why);
    if (ok)
        draw_separation(c, &r, &traced, gap, rate);
    results_free(&traced);
    return ok;
}

static void draw_convergence(canvas *c, const recipe *r, const double *history, const finding *f) {
    double times[MAX_HISTORY];
    span values = {0, 0};
    for (int i = 0; i < r->history; i++) {
        times[i] = extent_value(r, EXTENT_HISTORY, (size_t)i);
        span_add(&values, history[i]);
        const double error = f->error * sqrt(r->periods / times[i]);
        if (isfinite(error))
            CANVAS_ROW(c, times[i], f->exponent - error, f->exponent + error);
    }
    span_join(&values, (span){f->exponent - 2 * f->error, f->exponent + 2 * f->error});
    const span duration = {r->history > 1 ? times[0] : 0.5, fmax(r->periods, 2)};
    canvas_panel(c, WHOLE_PAGE);
    scale_set(c, "x", (scale){duration, "time t since the transient (" TIME_UNIT ")", 9, true});
    scale_set(c, "y", (scale){span_framed(values), "lambda1 (" RATE_UNIT ")", 8, false});
    canvas_zero_line(c);
    canvas_key(c, KEY_ABOVE);
    canvas_draw(c, r->history > 1 ? PEN_BAND : PEN_BARS, INK_PALE, "error, scaled by 1/sqrtt");
    CANVAS_ROW(c, duration.low, f->exponent);
    CANVAS_ROW(c, duration.high, f->exponent);
    canvas_draw(c, PEN_DASHES, INK_ACCENT, "final value");
    for (int i = 0; i < r->history; i++)
        CANVAS_ROW(c, times[i], history[i]);
    canvas_draw(c, r->history > 1 ? PEN_LINE : PEN_MARKS, INK_MAIN, "running estimate");
    canvas_end_panel(c);
}

/* A run that is too long to repeat has to do with the few estimates in its file. */
bool figure_convergence(canvas *c, const subject *s, failure *why) {
    recipe r = s->file->plan.recipe;
    results again = {0};
    double kept[MAX_HISTORY];
    point p;
    bool ok = replay_point(s->file, s->at.index, &p, why) &&
              reader_range(s->file, DATASET_LYAPUNOV_HISTORY, s->at.index, 1, kept, why);
    const bool repeat = ok && orbit_is_quick_to_repeat(s->file, &p);
    if (repeat) {
        r.history = r.periods < FINE_HISTORY ? r.periods : FINE_HISTORY;
        r.poincare = r.trajectory = 0;
        ok = replay_run(&r, &p, 1, &again, why);
    }
    if (ok)
        draw_convergence(
            c, &r, repeat ? results_doubles(&again, DATASET_LYAPUNOV_HISTORY, 0) : kept, &s->point);
    results_free(&again);
    return ok;
}
