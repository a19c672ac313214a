#include "plot/orbit.h"

#include "sweep/typed.h"

#define QUICK_STEPS 1e7
#define SCOUTING_STEPS 1e6

/* Steps times variables that take, with exponents, about as long as compiling a typed model. */
#define COMPILE_WORK 3e7

enum { STEPS_PER_SAMPLE = 2, MOST_SAMPLES = 8192, MOST_PATH_SAMPLES = 1 << 17 };
enum { LONGEST_APPROACH = 1024, LAPS_IN_APPROACH = 8 };
enum { SCOUTED_CROSSINGS = 4096, LAPS_WITHOUT_CROSSINGS = 40, FEW_VARIABLES = 4 };

double orbit_period(const recipe *r) {
    return r->model->flow ? r->time / r->periods : 1;
}

/* A typed model is compiled once for each choice of exponents, and the run's is at hand. */
recipe orbit_recipe(const recipe *sweep, int periods, double steps) {
    recipe r = recipe_onward(sweep, periods);
    if (r.model->typed && periods * steps * r.model->dimension <= COMPILE_WORK)
        r.lyapunov = sweep->lyapunov;
    return r;
}

bool orbit_can_go_on(const model *m) {
    return !m->flow || m->typed->system->time_place < 0;
}

bool orbit_is_quick_to_repeat(const reader *file, const point *p) {
    return (double)recipe_length(&file->plan.recipe) * p->steps <= QUICK_STEPS;
}

int orbit_samples(const point *p, int most) {
    int samples = most > 1 ? most : 1;
    while (p->steps % samples != 0)
        samples--;
    return samples;
}

/* A point that needs many steps swings many times in a period, and needs many samples too. */
static int smooth_samples(const point *p, int periods) {
    const double most = fmin(MOST_SAMPLES, (double)MOST_PATH_SAMPLES / periods);
    const int enough = (int)fmin(fmax(MAX_SAMPLES, (double)p->steps / STEPS_PER_SAMPLE), most);
    const int samples = orbit_samples(p, enough);
    return 2 * samples < enough && p->steps <= most ? p->steps : samples;
}

/* A flow's segments say nothing of how fast it moves, so its crossings are counted first. */
static bool measure_lap(orbit *o, const recipe *sweep, const point *p, failure *why) {
    const double affordable = fmin(ceil(SCOUTING_STEPS / p->steps), SCOUTED_CROSSINGS);
    recipe r = orbit_recipe(sweep, (int)fmin(sweep->periods, affordable), p->steps);
    r.poincare = SCOUTED_CROSSINGS;
    results scouted = {0};
    const bool ok = replay_run(&r, p, 1, &scouted, why);
    const size_t crossings =
        ok ? track_trimmed(track_of(r.model, &scouted, DATASET_POINCARE, 0)).count : 0;
    o->lap = r.periods / (crossings ? (double)crossings : LAPS_WITHOUT_CROSSINGS);
    results_free(&scouted);
    return ok;
}

static bool run(orbit *o, const recipe *sweep, const point *p, orbit_wish wish, failure *why) {
    const model *m = sweep->model;
    const double thrift = fmin(1, USUAL_STEPS / (p->steps * o->lap));
    const double laps = fmax(ceil(wish.laps * thrift), wish.cycle + 1);
    const double sections =
        fmax(laps, floor(wish.sections * thrift * fmin(1, (double)FEW_VARIABLES / m->dimension)));
    const double spare = m->flow; /* since its laps differ in length */
    recipe *r = &o->recipe;
    *r = orbit_recipe(sweep, wish.onward ? (int)ceil((sections + spare) * o->lap) : sweep->periods,
                      p->steps);
    if (!wish.onward)
        r->transient = sweep->transient, r->early_time = sweep->early_time, r->time = sweep->time;
    r->trajectory = (int)fmin(ceil((laps + spare) * o->lap), r->periods);
    r->poincare = (int)(m->flow ? sections : fmin(sections, r->periods));
    r->samples = smooth_samples(p, r->trajectory);
    o->origin = !wish.onward ? 0 : m->flow ? sweep->early_time + sweep->time : recipe_length(sweep);
    if (!replay_run(r, p, 1, &o->results, why))
        return false;
    o->path = track_of(m, &o->results, DATASET_TRAJECTORY, 0);
    o->section = track_trimmed(track_of(m, &o->results, DATASET_POINCARE, 0));
    return true;
}

static bool run_either_way(orbit *o, const reader *file, size_t index, orbit_wish wish,
                           failure *why) {
    const recipe *sweep = &file->plan.recipe;
    const bool can_go_on = orbit_can_go_on(sweep->model);
    point start, end;
    if (!replay_point(file, index, &start, why) || !replay_point_onward(file, index, &end, why) ||
        (sweep->model->flow && !measure_lap(o, sweep, can_go_on ? &end : &start, why)))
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
    const recipe *sweep = &file->plan.recipe;
    const double segment =
        sweep->transient ? sweep->early_time / sweep->transient : orbit_period(sweep);
    recipe *r = &o->recipe;
    point p;
    if (!replay_point(file, index, &p, why) ||
        !reader_range(file, DATASET_STATE, index, 1, o->rest, why))
        return false;
    *r = orbit_recipe(sweep, (int)fmin(recipe_length(sweep), LONGEST_APPROACH), p.steps);
    r->time = r->periods * segment, r->trajectory = r->periods;
    r->samples = smooth_samples(&p, r->periods);
    if (!replay_run(r, &p, 1, &o->results, why))
        return false;
    o->path = track_of(r->model, &o->results, DATASET_TRAJECTORY, 0);
    o->section = track_last(o->path, 0);
    r->periods = r->trajectory = (int)ceil((double)moving_samples(o) / r->samples);
    r->time = r->periods * segment;
    o->path.count = extent_size(r, EXTENT_TRAJECTORY);
    o->lap = (double)r->periods / LAPS_IN_APPROACH;
    return true;
}

bool orbit_trace(orbit *o, const reader *file, const finding *f, orbit_wish wish, failure *why) {
    *o = (orbit){.lap = 1, .rests = file->plan.model.flow && f->kind == REGIME_EQUILIBRIUM};
    return o->rests ? approach(o, file, f->index, why)
                    : run_either_way(o, file, f->index, wish, why);
}

double orbit_time(const orbit *o, size_t sample) {
    return o->origin + extent_value(&o->recipe, EXTENT_TRAJECTORY, sample);
}

span orbit_closing_time(const orbit *o, int periods) {
    const double end = orbit_time(o, o->path.count - 1);
    return (span){fmax(end - periods * orbit_period(&o->recipe), 0), end};
}
