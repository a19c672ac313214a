#include "plan/length.h"

#include <math.h>

#include "plan/design_axes.h"

#define MAX_SEGMENTS 1e9
#define FOLLOWED_TIME 1000       /* for the search of a flow's branches, unless it is given */
#define MOST_FREE_SEGMENTS 65536 /* where they do not set the step, and so may be long */

enum { FEWEST_STEPS = 64, MOST_STEPS = 4096 }; /* in a segment of a long run */

enum { MOST_IN_FLOATS = 500000 }; /* iterations, of which each may halve a vector 24 times */

/* The whole number of `parts` that cover `length`, forgiving the rounding of decimals. */
static double covering(double length, double part) {
    return ceil(length / part * (1 - 1e-12));
}

/* The divisor of both that is nearest `aim` in ratio, from `least` up; or 0. */
static int nearest_divisor(double a, double b, double aim, double least) {
    int best = 0;
    for (int n = (int)ceil(least); n <= 2 * aim; n++)
        if (fmod(a, n) == 0 && fmod(b, n) == 0 && (best == 0 || (double)n * best < aim * aim))
            best = n;
    return best;
}

/* About one unit of time, if that leaves enough segments for an error bar. */
static int steps_in_segment(const run_spec *r, double dt) {
    const double total = covering(r->time, dt), early = covering(r->early_time, dt);
    const double aim =
        fmax(1, fmin(fmin(fmax(1 / dt, FEWEST_STEPS), MOST_STEPS), total / (2 * MAX_BATCHES)));
    int steps = nearest_divisor(total, early, aim, aim / 4);
    if (steps == 0)
        steps = nearest_divisor(total, 0, aim, total <= 16 * MOST_STEPS ? 1 : aim / 16);
    return steps ? steps : (int)(aim / FEWEST_STEPS) * FEWEST_STEPS;
}

/* A .ode file's run ends where XPPAUT's does. That is often too brief for a search of branches. */
static void choose_times(run_spec *r, const settings *s) {
    const bool has_transient = settings_given(s, "transient");
    const bool by_file = s->file_time > 0 && !s->follow;
    const double usual = by_file ? s->file_time - (has_transient ? 0 : s->file_transient)
                                 : fmax(FOLLOWED_TIME, s->file_time);
    r->time = s->time > 0 ? s->time : usual;
    r->early_time = has_transient ? s->transient : by_file ? s->file_transient : r->time / 10;
}

/* No step is longer than --dt, and it is that itself where it fits. */
static bool cut_segments(run_spec *r, const settings *s, failure *why) {
    const double dt = s->dt;
    if (!(s->time > 0) && !(s->file_time > 0) && !s->follow)
        return REFUSE(why, "--time is required: an equation without both t and omega has no "
                           "forcing period to count in");
    choose_times(r, s);
    r->steps = AUTOMATIC;
    if (dt > 0 && (r->time + r->early_time) / dt > MAX_SEGMENTS * FEWEST_STEPS)
        return REFUSE(why, "--time %g in steps of %g is over the limit of %g steps", r->time, dt,
                      MAX_SEGMENTS * FEWEST_STEPS);
    if (dt > 0)
        r->steps = steps_in_segment(r, dt);
    const double most = r->tolerance > 0 ? MOST_FREE_SEGMENTS : INFINITY;
    const double measured =
        dt > 0 ? covering(r->time, dt * r->steps) : fmin(fmax(ceil(r->time), MAX_BATCHES), most);
    const double early = covering(r->early_time, r->time / measured);
    if (measured > MAX_SEGMENTS || early > MAX_SEGMENTS)
        return REFUSE(why, "--time %g with --transient %g is over the limit of %g segments of %g",
                      r->time, r->early_time, MAX_SEGMENTS, r->time / measured);
    r->periods = (int)measured, r->transient = (int)early;
    return true;
}

static bool take_counts(run_spec *r, double transient, int periods, failure *why) {
    const char *unit = r->model->kind->period_unit;
    if (transient > MAX_SEGMENTS)
        return REFUSE(why, "--transient %g: transient must be at most %g %s", transient,
                      MAX_SEGMENTS, unit);
    r->early_time = r->transient = (int)transient;
    r->time = r->periods = periods;
    return transient == floor(transient) ||
           REFUSE(why, "--transient %g: transient must be a whole number of %s", transient, unit);
}

static bool count_periods(run_spec *r, const settings *s, failure *why) {
    if (s->position[PARAMETER_OMEGA] && s->parameters[PARAMETER_OMEGA].from <= 0) {
        (void)REFUSE(why, "omega must be positive (greater than 0), but is %g",
                     s->parameters[PARAMETER_OMEGA].from);
        if (s->parameters[PARAMETER_OMEGA].kind == VALUE_COLUMN)
            return design_locate_least(s, PARAMETER_OMEGA, why);
        const int line = s->config_lines[PARAMETER_OMEGA];
        return line ? FAIL_AT(why, "%s:%d: ", s->config_path, line) : FAIL_AT(why, "--omega: ");
    }
    r->steps = s->steps;
    return take_counts(r, s->transient, s->periods, why);
}

static bool count_iterations(run_spec *r, const settings *s, failure *why) {
    const bool by_file = s->file_time > 0 && !s->follow, early = settings_given(s, "transient");
    const double transient = by_file && !early ? s->file_transient : s->transient;
    const double periods = by_file && !settings_given(s, "periods")
                               ? s->file_time - (early ? 0 : transient)
                               : s->periods;
    r->steps = 1;
    if (s->precision == PRECISION_SINGLE && s->lyapunov && transient + periods > MOST_IN_FLOATS)
        return REFUSE(why,
                      "--precision single counts a map's growth over at most %d iterations; "
                      "use doubles, or --lyapunov none",
                      MOST_IN_FLOATS);
    return take_counts(r, transient, (int)fmin(fmax(periods, 1), MAX_SEGMENTS), why);
}

bool length_choose(run_spec *r, const settings *s, failure *why) {
    static bool (*const choose[MODEL_KINDS])(run_spec *, const settings *,
                                             failure *) = {[MODEL_FORCED] = count_periods,
                                                           [MODEL_FLOW] = cut_segments,
                                                           [MODEL_MAP] = count_iterations};
    return choose[r->model->kind->id](r, s, why);
}
