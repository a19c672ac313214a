/* The evidence for one point's exponent. */
#include "base/portable.h"
#include "plot/figure.h"
#include "plot/orbit.h"
#include "plot/palette.h"
#include "plot/scale.h"

#define TWIN_GAP 1e-8

enum { GAP_SAMPLES = 4096, FINE_HISTORY = 200 };

static double distance(const model *m, const double *a, const double *b) {
    double length = 0;
    for (int i = 0; i < m->dimension; i++)
        length = hypot(length,
                       notation_is_angle(m, i) ? remainder(a[i] - b[i], FULL_TURN) : a[i] - b[i]);
    return length > 0 ? length : NAN; /* two orbits may round to one */
}

/* Long enough for the gap to reach the size of the orbit, or to sink into the rounding. */
static run_spec separation_spec(const reader *file, const point *p, double rate) {
    const double needed = (rate > 0 ? 1.6 : 0.7) * -log(TWIN_GAP) / fabs(rate);
    const double affordable = fmin(isnan(rate) ? 100 : 500, ceil(2e6 / p->steps));
    run_spec r = orbit_spec(&file->plan.spec, (int)fmin(ceil(needed), affordable), p->steps);
    r.samples = spec_samples(p->steps, GAP_SAMPLES / r.periods);
    r.trajectory = r.periods;
    return r;
}

static double gap_at(const model *m, const results *pair, size_t i) {
    return distance(m, track_state(track_of(m, pair, COLUMN_TRAJECTORY, 0), i),
                    track_state(track_of(m, pair, COLUMN_TRAJECTORY, 1), i));
}

static void draw_separation(canvas *c, const run_spec *r, const results *pair, double first_gap,
                            double rate) {
    const size_t count = extent_size(r, EXTENT_TRAJECTORY);
    const double duration = r->periods * orbit_period(r);
    const phrase label =
        notation_time(r->model, model_goes_on(r->model) ? " since the end of the run" : "");
    span gaps = {first_gap, first_gap};
    CANVAS_ROW(c, 0, first_gap);
    for (size_t i = 0; i < count; i++) {
        span_add(&gaps, gap_at(r->model, pair, i));
        CANVAS_ROW(c, extent_value(r, EXTENT_TRAJECTORY, i), gap_at(r->model, pair, i));
    }
    gaps = (span){gaps.low / 4, gaps.high * 4};
    canvas_panel(c, WHOLE_PAGE);
    scale_set(c, "x", (scale){{0, duration}, label.text, 9, SCALE_EVEN});
    scale_set(c, "y", (scale){gaps, "distance between the states", 8, SCALE_LOGARITHMIC});
    canvas_key(c, KEY_ABOVE);
    if (isnan(*results_doubles(pair, COLUMN_STATE, 0)))
        canvas_caption(c, -2, "the orbit escapes soon after the end of the run");
    canvas_draw(c, PEN_LINE, INK_MAIN, "distance, never rescaled");
    const double exit_time = log((rate > 0 ? gaps.high : gaps.low) / first_gap) / rate;
    const double end = fmin(duration, fabs(exit_time));
    if (isfinite(rate)) {
        CANVAS_ROW(c, 0, first_gap);
        CANVAS_ROW(c, end, first_gap * exp(rate * end));
    }
    phrase slope = {0};
    phrase_add(&slope, "slope of exp(lambda1 %s)", r->model->kind->time_symbol);
    canvas_draw(c, PEN_DASHES, INK_ACCENT, slope.text);
    canvas_end_panel(c);
}

bool figure_separation(canvas *c, const subject *s, failure *why) {
    const run_spec *sweep = &s->file->plan.spec;
    point pair[2];
    if (!(model_goes_on(sweep->model) ? replay_point_onward : replay_point)(s->file, s->at.index,
                                                                            &pair[0], why))
        return false;
    const double gap = TWIN_GAP * fmax(1, s->point.amplitude);
    pair[1] = pair[0];
    for (int i = 0; i < sweep->model->dimension; i++)
        pair[1].start[i] += gap / sqrt(sweep->model->dimension);
    const double rate = s->point.exponent * spec_period(sweep, pair);
    const run_spec r = separation_spec(s->file, pair, rate);
    results traced = {0};
    const bool ok = replay_run(&r, pair, 2, &traced, why);
    if (ok)
        draw_separation(c, &r, &traced, gap, rate / orbit_period(sweep));
    results_free(&traced);
    return ok;
}

static void draw_convergence(canvas *c, const run_spec *r, const double *history,
                             const finding *f) {
    const double period = orbit_period(r);
    const phrase label = notation_time(r->model, " since the transient");
    double times[MAX_HISTORY];
    span values = {0, 0};
    for (int i = 0; i < r->history; i++) {
        times[i] = extent_value(r, EXTENT_HISTORY, (size_t)i);
        span_add(&values, history[i]);
        const double error = f->error * sqrt(r->periods * period / times[i]);
        if (isfinite(error))
            CANVAS_ROW(c, times[i], f->exponent - error, f->exponent + error);
    }
    span_join(&values, (span){f->exponent - 2 * f->error, f->exponent + 2 * f->error});
    const span duration = {r->history > 1 ? times[0] : period / 2, fmax(r->periods, 2) * period};
    canvas_panel(c, WHOLE_PAGE);
    scale_set(c, "x", (scale){duration, label.text, 9, SCALE_LOGARITHMIC});
    scale_set(c, "y",
              (scale){span_framed(values), notation_exponent(r->model).text, 8, SCALE_EVEN});
    canvas_zero_line(c);
    canvas_key(c, KEY_ABOVE);
    canvas_draw(c, r->history > 1 ? PEN_BAND : PEN_BARS, INK_PALE, "error, scaled by 1/sqrt(t)");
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
    run_spec r = s->file->plan.spec;
    results again = {0};
    double kept[MAX_HISTORY];
    point p;
    bool ok = replay_point(s->file, s->at.index, &p, why) &&
              reader_range(s->file, COLUMN_LYAPUNOV_HISTORY, s->at.index, 1, kept, why);
    const bool repeat = ok && orbit_is_quick_to_repeat(s->file, &p);
    if (repeat) {
        r = replay_spec(s->file, s->at.index, s->point.time_run);
        r.history = r.periods < FINE_HISTORY ? r.periods : FINE_HISTORY;
        r.poincare = r.trajectory = 0;
        ok = replay_run(&r, &p, 1, &again, why);
    }
    if (ok)
        draw_convergence(c, &r, repeat ? results_doubles(&again, COLUMN_LYAPUNOV_HISTORY, 0) : kept,
                         &s->point);
    results_free(&again);
    return ok;
}
