#include "plot/orbit.h"

#include "sweep/steps.h"

#define QUICK_STEPS 1e7

enum { STEPS_PER_SAMPLE = 2, MOST_SAMPLES = 8192 };

span track_span(track t, int variable) {
    span s = EMPTY_SPAN;
    for (size_t i = 0; i < t.count; i++)
        span_add(&s, track_state(t, i)[variable]);
    return s;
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
static int smooth_samples(const point *p) {
    const int enough = (int)fmin(fmax(MAX_SAMPLES, p->steps / STEPS_PER_SAMPLE), MOST_SAMPLES);
    const int samples = orbit_samples(p, enough);
    return 2 * samples < enough && p->steps <= MOST_SAMPLES ? p->steps : samples;
}

static bool run(orbit *o, const recipe *sweep, const point *p, orbit_wish wish, failure *why) {
    const int samples = smooth_samples(p);
    const double thrift = fmin(1, (double)LOWEST_RUNG / p->steps);
    const double path = fmax(ceil(wish.periods * thrift), wish.cycle + 1);
    const double sections = fmax(path, wish.sections * thrift);
    o->recipe = recipe_onward(sweep, wish.onward ? (int)sections : sweep->periods);
    o->recipe.transient = wish.onward ? 0 : sweep->transient;
    o->recipe.samples = samples;
    o->recipe.trajectory = (int)fmin(path, o->recipe.periods);
    o->recipe.poincare = (int)fmin(sections, o->recipe.periods);
    o->origin = wish.onward ? recipe_length(sweep) : 0;
    if (!replay_run(&o->recipe, p, 1, &o->results, why))
        return false;
    o->path = (track){results_doubles(&o->results, DATASET_TRAJECTORY, 0),
                      extent_size(&o->recipe, EXTENT_TRAJECTORY)};
    o->section =
        (track){results_doubles(&o->results, DATASET_POINCARE, 0), (size_t)o->recipe.poincare};
    return true;
}

bool orbit_trace(orbit *o, const reader *file, size_t index, orbit_wish wish, failure *why) {
    point start, end;
    *o = (orbit){0};
    if (!replay_point(file, index, &start, why) || !replay_point_onward(file, index, &end, why))
        return false;
    if (wish.onward || !orbit_is_quick_to_repeat(file, &start)) {
        wish.onward = true;
        if (!run(o, &file->plan.recipe, &end, wish, why))
            return false;
        if (isfinite(*o->path.states))
            return true;
        results_free(&o->results);
    }
    wish.onward = false;
    return run(o, &file->plan.recipe, &start, wish, why);
}

double orbit_time(const orbit *o, size_t sample) {
    return o->origin + extent_value(&o->recipe, EXTENT_TRAJECTORY, sample);
}
