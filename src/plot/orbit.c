#include "plot/orbit.h"

#include <stdlib.h>

#define QUICK_STEPS 1e7
#define COUNTING_STEPS 1e6

/* Steps times variables that take, with exponents, about as long as compiling a typed model. */
#define COMPILE_WORK 3e7

enum { STEPS_PER_SAMPLE = 2, MOST_SAMPLES = 8192, MOST_PATH_SAMPLES = 1 << 17 };
enum { LONGEST_SERIES = 8192, LONGEST_APPROACH = 1024, LAPS_IN_APPROACH = 8 };
enum { COUNTED_CROSSINGS = 4096, LAPS_WITHOUT_CROSSINGS = 40, FEW_VARIABLES = 4 };

double orbit_period(const run_spec *r) {
    return r->model->kind->segmented ? r->time / r->periods : 1;
}

/* A typed model is compiled once for each choice of exponents, and the run's is at hand. */
run_spec orbit_spec(const run_spec *sweep, int periods, double steps) {
    run_spec r = spec_onward(sweep, periods);
    if (!r.model->built_in && periods * steps * r.model->dimension <= COMPILE_WORK)
        r.lyapunov = sweep->lyapunov;
    return r;
}

bool orbit_is_quick_to_repeat(const reader *file, const point *p) {
    return (double)spec_length(&file->plan.spec) * p->steps <= QUICK_STEPS;
}

/* A point that needs many steps swings many times in a period, and needs many samples too. */
static int smooth_samples(const point *p, int periods) {
    const double most = fmin(MOST_SAMPLES, (double)MOST_PATH_SAMPLES / periods);
    const int enough = (int)fmin(fmax(MAX_SAMPLES, (double)p->steps / STEPS_PER_SAMPLE), most);
    const int samples = spec_samples(p->steps, enough);
    return 2 * samples < enough && p->steps <= most ? p->steps : samples;
}

/* A flow's segments say nothing of how fast it moves, so its crossings are counted first. */
static bool measure_lap(orbit *o, const run_spec *sweep, const point *p, failure *why) {
    const double affordable = fmin(ceil(COUNTING_STEPS / p->steps), COUNTED_CROSSINGS);
    run_spec r = orbit_spec(sweep, (int)fmin(sweep->periods, affordable), p->steps);
    r.poincare = COUNTED_CROSSINGS;
    results counted = {0};
    const bool ok = replay_run(&r, p, 1, &counted, why);
    const size_t crossings =
        ok ? track_trimmed(track_of(r.model, &counted, COLUMN_POINCARE, 0)).count : 0;
    o->lap = r.periods / (crossings ? (double)crossings : LAPS_WITHOUT_CROSSINGS);
    results_free(&counted);
    return ok;
}

static bool run(orbit *o, const run_spec *sweep, const point *p, orbit_wish wish, failure *why) {
    const model *m = sweep->model;
    const double thrift = fmin(1, USUAL_STEPS / (p->steps * o->lap));
    const double laps = fmax(ceil(wish.laps * thrift), wish.cycle + 1);
    const double sections =
        fmax(laps, floor(wish.sections * thrift * fmin(1, (double)FEW_VARIABLES / m->dimension)));
    const double spare = m->kind->segmented; /* since its laps differ in length */
    run_spec *r = &o->spec;
    *r = orbit_spec(sweep, wish.onward ? (int)ceil((sections + spare) * o->lap) : sweep->periods,
                    p->steps);
    if (!wish.onward)
        r->transient = sweep->transient, r->early_time = sweep->early_time, r->time = sweep->time;
    r->trajectory = (int)fmin(ceil((laps + spare) * o->lap), r->periods);
    r->poincare = (int)(m->kind->segmented ? sections : fmin(sections, r->periods));
    r->samples = smooth_samples(p, r->trajectory);
    o->origin = !wish.onward ? 0 : sweep->early_time + sweep->time;
    o->point = *p;
    if (!replay_run(r, p, 1, &o->results, why))
        return false;
    o->path = track_of(m, &o->results, COLUMN_TRAJECTORY, 0);
    o->section = track_trimmed(track_of(m, &o->results, COLUMN_POINCARE, 0));
    return true;
}

static bool run_either_way(orbit *o, const reader *file, const finding *f, orbit_wish wish,
                           failure *why) {
    const size_t index = f->index;
    const run_spec own = replay_spec(file, index, f->time_run), *sweep = &own;
    const bool can_go_on = model_goes_on(sweep->model);
    point start, end;
    if (!replay_point(file, index, &start, why) || !replay_point_onward(file, index, &end, why) ||
        (sweep->model->kind->segmented && !measure_lap(o, sweep, can_go_on ? &end : &start, why)))
        return false;
    if (can_go_on && (wish.onward || !orbit_is_quick_to_repeat(file, &start))) {
        wish.onward = true;
        if (!run(o, sweep, &end, wish, why))
            return false;
        if (isfinite(*o->path.states))
            return true;
        results_free(&o->results);
    }
    wish.onward = false;
    return run(o, sweep, &start, wish, why);
}

/* The samples before the path has come to rest, as far as a picture can show. */
static size_t moving_samples(const orbit *o) {
    size_t count = 1;
    for (int v = 0; v < o->path.model->dimension; v++) {
        const double visible = 1e-3 * span_width(track_span(o->path, v));
        for (size_t i = count; i < o->path.count; i++)
            count = fabs(track_state(o->path, i)[v] - o->rest[v]) > visible ? i + 1 : count;
    }
    return count;
}

static bool approach(orbit *o, const reader *file, size_t index, failure *why) {
    const run_spec *sweep = &file->plan.spec;
    const double segment =
        sweep->transient ? sweep->early_time / sweep->transient : orbit_period(sweep);
    run_spec *r = &o->spec;
    point p;
    if (!replay_point(file, index, &p, why) ||
        !reader_range(file, COLUMN_STATE, index, 1, o->rest, why))
        return false;
    *r = orbit_spec(sweep, (int)fmin(spec_length(sweep), LONGEST_APPROACH), p.steps);
    r->time = r->periods * segment, r->trajectory = r->periods;
    r->samples = smooth_samples(&p, r->periods);
    o->point = p;
    if (!replay_run(r, &p, 1, &o->results, why))
        return false;
    o->path = track_of(r->model, &o->results, COLUMN_TRAJECTORY, 0);
    o->section = track_last(o->path, 0);
    r->periods = r->trajectory = (int)ceil((double)moving_samples(o) / r->samples);
    r->time = r->periods * segment;
    o->path.count = extent_size(r, EXTENT_TRAJECTORY);
    o->lap = (double)r->periods / LAPS_IN_APPROACH;
    return true;
}

bool orbit_trace(orbit *o, const reader *file, const finding *f, orbit_wish wish, failure *why) {
    *o = (orbit){.lap = 1,
                 .rests = file->plan.model.kind->segmented && f->kind == REGIME_EQUILIBRIUM};
    return o->rests ? approach(o, file, f->index, why) : run_either_way(o, file, f, wish, why);
}

/* In the spec's periods, of which a flow's transient has its own length. */
static double periods_until(const run_spec *r, double time) {
    if (!r->model->kind->segmented)
        return time;
    return time < r->early_time ? time / r->early_time * r->transient
                                : r->transient + (time - r->early_time) / orbit_period(r);
}

bool orbit_trace_times(orbit *o, const reader *file, const finding *f, const side_wish *times,
                       failure *why) {
    const run_spec sweep = replay_spec(file, f->index, f->time_run);
    const double length = spec_moment(&sweep, spec_length(&sweep));
    const span wanted = wish_range(times, (span){0, length});
    *o = (orbit){.lap = 1};
    if (wanted.low >= length || wanted.high <= 0)
        return REFUSE(why, "--xrange lies outside the run, which goes from t = 0 to %g%s", length,
                      sweep.model->kind->time_unit);
    const double first = floor(periods_until(&sweep, fmax(wanted.low, 0))),
                 last = fmin(ceil(periods_until(&sweep, wanted.high)), spec_length(&sweep));
    if (last - first > LONGEST_SERIES)
        return REFUSE(why,
                      "--xrange is too long to draw the orbit; give a part of %.3g of it or less",
                      LONGEST_SERIES / (last - first));
    if (!replay_point(file, f->index, &o->point, why))
        return false;
    run_spec *r = &o->spec;
    const bool early = last <= sweep.transient;
    *r = orbit_spec(&sweep, (int)(early ? last : last - sweep.transient), o->point.steps);
    r->transient = early ? 0 : sweep.transient, r->early_time = early ? 0 : sweep.early_time;
    r->time =
        early ? sweep.early_time * last / sweep.transient : sweep.time * r->periods / sweep.periods;
    r->trajectory = (int)(last - first), r->samples = smooth_samples(&o->point, r->trajectory);
    if (!replay_run(r, &o->point, 1, &o->results, why))
        return false;
    o->path = track_of(r->model, &o->results, COLUMN_TRAJECTORY, 0);
    o->section = track_last(o->path, 0);
    return true;
}

void orbit_free(orbit *o) {
    results_free(&o->results);
    free(o->times);
}

double orbit_time(const orbit *o, size_t sample) {
    return o->times ? o->times[sample]
                    : o->origin + extent_value(&o->spec, EXTENT_TRAJECTORY, sample);
}

span orbit_closing_time(const orbit *o, int periods) {
    const double end = orbit_time(o, o->path.count - 1);
    return (span){fmax(end - periods * orbit_period(&o->spec), 0), end};
}
