#include "study/follow/sieve.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/follow/guesses.h"

#define SWEEP_TOLERANCE 1e-5
#define CLOSE_RETURN 0.02 /* of the motion's extent */
#define FIRST_RETURN 0.2  /* a flow's first, which may be to an unstable cycle */
#define CLOSER 10         /* times, for a longer cycle to count instead of a shorter one */
#define RETRY 5           /* times closer, before Newton's method is tried again */
#define KNOWN 0.02        /* of each size: an orbit this near a stable seed is taken to end there */
#define SAME_SEED 1e-4
#define SAME_LAP 1e-3
#define AT_REST 1e-6
#define LEAST_CYCLE 1e-4  /* of a flow, as a share of its variables' sizes */
#define E_FOLDS 8         /* that the damping is given time for */
#define ESCAPE 1e3        /* times the size of the round before */
#define FIRST_ESCAPE 1e12 /* while the scales are unknown */
#define OFF_SECTION 0.37  /* of the time between two crossings */
#define BOUNDED 1.02      /* times the most before */

enum { FEWEST_PERIODS = 128, UNKNOWN_DAMPING_PERIODS = 256, ROUND_PERIODS = 16, FLOW_ROUNDS = 8 };
enum { MOST_LAPS = 256 };

/* A round of a flow ends after as many crossings as one of periods, or else after a span. */
enum { FLOW_SPANS = 4 }; /* in the run's time */

typedef struct {
    point at;
    double place;
    double size[MAX_MATRIX_DIM], greatest[MAX_MATRIX_DIM];
    double closest; /* of the returns that have come to nothing, as a share of what counts as one */
    int rounds;     /* that are left */
    bool solves, scouts;
} runner;

/* The shots and guesses go with the runners that are still under way, in their order. */
typedef struct {
    const problem *problem;
    runner *runners;
    shot *shots;
    double *crossings;
    solution **guesses;
    size_t count, lost;
    int crossing_room;
    arc *found;
    sweep_reach *reach;
} sweep;

static bool is_flow(const problem *p) {
    return p->model->kind->segmented;
}

static int round_periods(const problem *p) {
    return (int)fmax(ROUND_PERIODS, 2 * p->longest_period + 1);
}

static int rounds_for(const problem *p, const point *at) {
    const run_spec *r = &p->plan->spec;
    if (p->model->code.conservative || is_flow(p))
        return p->model->code.conservative ? 2 : 1 + FLOW_ROUNDS;
    const forecast ahead = spec_forecast(r, at);
    const double needed = isnan(ahead.damping) ? UNKNOWN_DAMPING_PERIODS
                                               : 2 * E_FOLDS / (fabs(ahead.damping) * ahead.period);
    const double periods = fmin(fmax(needed, fmax(FEWEST_PERIODS, r->transient)), spec_length(r));
    return (int)fmax(ceil(periods / round_periods(p)), 2);
}

static solution *guess_at(const problem *p, double place, const double *state, int periods,
                          double span) {
    solution *guess = solution_create(p, 1, periods);
    if (!guess)
        return NULL;
    guess->z[0] = place;
    memcpy(node_of(guess, 0), state, (size_t)guess->dimension * sizeof *state);
    node_of(guess, 0)[guess->dimension] = span;
    problem_sizes(p, state, state, guess->size);
    return guess;
}

/* A lap takes a step at least, and must go somewhere. */
static int laps_by_shooting(const problem *p, const solution *s) {
    const shot_order order = {.tolerance = SEED_TOLERANCE, .most_attempts = p->effort};
    const double extent = fmin(solution_extent(s), 1);
    point at;
    problem_point(p, s->z, &at);
    for (int laps = (int)fmin(s->found.steps, MOST_LAPS); laps > 1; laps--) {
        shot part = {.at = &at, .size = s->size, .span = span_of(s, 0) / laps};
        memcpy(part.start, node_of(s, 0), (size_t)s->dimension * sizeof *part.start);
        if (!problem_fire(p, &order, &part, 1) || !part.arrived)
            continue;
        double reach = 0;
        for (int v = 0; v < s->dimension; v++)
            reach = fmax(reach, (part.most[v] - part.least[v]) / s->size[v]);
        if (reach > extent / 2 && problem_gap(p, part.start, part.end, s->size) < SAME_LAP * extent)
            return laps;
    }
    return 1;
}

/* One that has gone round its cycle several times is found again, going round once. A flow's may
 * have no sections to tell by. */
static void shorten(const problem *p, solution **found) {
    solution *s = *found;
    const int sections = s->found.sections;
    int laps = 1;
    if (sections == 0)
        laps = laps_by_shooting(p, s);
    else if (s->found.period <= sections)
        laps = sections / solution_repeats_after(p, s, SAME_SEED);
    if (laps == 1)
        return;
    node_of(s, 0)[s->dimension] /= laps;
    s->periods = is_flow(p) ? 1 : sections / laps;
    guesses_converge(p, found, 1, (old_news){0});
}

static bool is_stable(const solution *s) {
    return s->found.critical.unstable == 0;
}

/* An orbit that spirals into an equilibrium closes too. And chaos holds unstable cycles without
 * end, of which only the shortest are wanted. */
static bool is_worth_following(const problem *p, const solution *s) {
    return s->found.period <= p->longest_period && (s->found.period <= 1 || is_stable(s)) &&
           s->found.critical.nearest[TEST_FOLD] > (s->periods > 0 ? 1e-5 : 1e-9) &&
           (!solution_is_autonomous(p, s) || solution_extent(s) > LEAST_CYCLE);
}

/* Takes the solution over, which may be NULL. Returns whether it is stable. */
static bool keep(const problem *p, solution *s, arc *found) {
    if (s && s->periods > 0)
        shorten(p, &s);
    bool fresh = s && is_worth_following(p, s);
    const bool stable = fresh && is_stable(s);
    for (size_t i = found->count; fresh && i-- > 0;) {
        const solution *known = found->rows[i];
        fresh = known->z[0] != s->z[0] || known->periods != s->periods ||
                solution_distance(p, known, s) > SAME_SEED;
    }
    if (fresh)
        arc_add(p, found, s);
    else
        free(s);
    return stable;
}

static const double *crossing_of(const shot *s, int n, int age) {
    return s->crossings + (ptrdiff_t)(s->kept - 1 - age) * (1 + n);
}

/* After how many crossings the orbit has last come back `within` that, which is set to how close;
 * or 0. */
static int find_return(const problem *p, const shot *s, const double *size, double *within,
                       int laps) {
    const int n = p->model->dimension;
    double closest = *within * CLOSER;
    int found = 0;
    for (int lag = 1; lag <= p->longest_period && lag * laps < s->kept; lag++) {
        double gap = 0;
        for (int age = 0; age < lag * laps; age += lag)
            gap = fmax(gap, problem_gap(p, crossing_of(s, n, age) + 1,
                                        crossing_of(s, n, age + lag) + 1, size));
        if (gap * CLOSER < closest && closest > SWEEP_TOLERANCE * CLOSER)
            found = lag, closest = gap;
    }
    *within = closest;
    return found;
}

static bool is_known(const sweep *w, const runner *r, const shot *s, int lag) {
    const int n = w->problem->model->dimension;
    for (size_t i = w->found->count; i-- > 0;) {
        const solution *known = w->found->rows[i];
        if (known->z[0] != r->place || !is_stable(known) || known->periods == 0 ||
            lag % known->found.period != 0)
            continue;
        for (int k = 0; k < known->found.sections; k++)
            if (problem_gap(w->problem, known->sections + (ptrdiff_t)k * n,
                            crossing_of(s, n, 0) + 1,
                            known->size) < KNOWN * (lag == known->found.period ? 1 : 0.1))
                return true;
    }
    return false;
}

/* NULL unless it has come back to something new. A flow's return is judged by its own extent, or
 * any spiral would do. */
static solution *guess_cycle(const sweep *w, runner *r, const shot *s, bool first) {
    const problem *p = w->problem;
    const int n = p->model->dimension;
    double extent = 0;
    for (int v = 0; v < n; v++)
        extent = fmax(extent, (s->most[v] - s->least[v]) / r->size[v]);
    if (is_flow(p) && extent < AT_REST && !first)
        r->rounds = 0;
    if ((is_flow(p) && extent < LEAST_CYCLE) || p->model->code.conservative)
        return NULL;
    const bool early = first && is_flow(p);
    const double usual = (early ? FIRST_RETURN : CLOSE_RETURN) * (is_flow(p) ? fmin(extent, 1) : 1);
    double gap = usual * r->closest;
    const int lag = early && !r->solves ? 0 : find_return(p, s, r->size, &gap, early ? 1 : 2);
    if (lag > 0 && !early)
        r->closest = fmax(gap / usual / RETRY, CLOSER * SWEEP_TOLERANCE / CLOSE_RETURN);
    if (lag == 0 || (!is_flow(p) && !s->arrived))
        return NULL;
    if (!early && is_known(w, r, s, lag)) {
        r->rounds = 0;
        return NULL;
    }
    solution *guess = guess_at(p, r->place, s->end, is_flow(p) ? 1 : lag,
                               is_flow(p) ? *crossing_of(s, n, 0) - *crossing_of(s, n, lag) : lag);
    if (guess)
        memcpy(guess->size, r->size, sizeof r->size);
    return guess;
}

static bool fire_round(sweep *w, bool first) {
    const problem *p = w->problem;
    const run_spec *r = &p->plan->spec;
    const size_t each = (size_t)w->crossing_room * (1 + (size_t)p->model->dimension);
    const shot_order order = {.tolerance = problem_loosely(p, SWEEP_TOLERANCE),
                              .crossing_room = w->crossing_room,
                              .most_attempts = p->effort,
                              .escape = p->scale[0] > 0 ? ESCAPE : FIRST_ESCAPE,
                              .most_crossings = !is_flow(p) ? 0
                                                : first     ? 2
                                                            : round_periods(p)};
    for (size_t i = 0; i < w->count; i++) {
        shot *s = &w->shots[i];
        s->at = &w->runners[i].at, s->size = w->runners[i].size, s->from = 0;
        s->span = is_flow(p) ? (r->early_time + r->time) / FLOW_SPANS : round_periods(p);
        s->first_step = is_flow(p) ? s->span * 1e-6 : 0, s->longest_step = 0;
        s->crossings = w->crossings + i * each, s->log = NULL;
        memcpy(s->start, s->at->start, sizeof s->start);
    }
    return problem_fire(p, &order, w->shots, w->count);
}

void sieve_widen(sweep_reach *reach, int dimension, const double *least, const double *most,
                 int attempts) {
    for (int v = 0; v < dimension; v++) {
        reach->least[v] = reach->attempts > 0 ? fmin(reach->least[v], least[v]) : least[v];
        reach->most[v] = reach->attempts > 0 ? fmax(reach->most[v], most[v]) : most[v];
    }
    reach->attempts = attempts > reach->attempts ? attempts : reach->attempts;
}

/* A drawn start that gets nowhere with far more steps than the given ones need is given up. */
static void move_on(const sweep *w, runner *r, const shot *s) {
    const problem *p = w->problem;
    const int n = p->model->dimension;
    point_start_at(&r->at, p->model, s->end);
    problem_sizes(p, s->least, s->most, r->size);
    bool bounded = true;
    for (int v = 0; v < n; v++)
        bounded = bounded && r->size[v] <= BOUNDED * r->greatest[v];
    for (int v = 0; v < n; v++)
        r->greatest[v] = fmax(r->greatest[v], r->size[v]);
    if (bounded)
        sieve_widen(w->reach, n, s->least, s->most, s->attempts);
    r->rounds -= is_flow(p) && s->arrived ? FLOW_ROUNDS / FLOW_SPANS : 1;
    if (s->attempts == p->effort && (s->crossed < 2 || r->scouts) && p->effort < MOST_EFFORT)
        r->rounds = 0;
}

/* A flow may be on its way to rest, or have come past an equilibrium that is far from any start. */
static void solve_for_rest(const sweep *w) {
    for (size_t i = 0; i < w->count; i++) {
        const runner *r = &w->runners[i];
        w->guesses[i] = r->rounds <= 0 && w->shots[i].sound
                            ? guess_at(w->problem, r->place, r->at.start, 0, 0)
                            : NULL;
    }
    guesses_converge(w->problem, w->guesses, w->count, (old_news){w->found, true});
    for (size_t i = 0; i < w->count; i++)
        keep(w->problem, w->guesses[i], w->found);
}

/* A flow's round ends just after a crossing, where an event may have reset it; or right on a plane,
 * which would then count twice or not at all. */
static void move_off_section(const sweep *w) {
    const problem *p = w->problem;
    const shot_order order = {.tolerance = SEED_TOLERANCE, .most_attempts = p->effort};
    for (size_t i = 0; i < w->count; i++) {
        solution *guess = w->guesses[i];
        if (!guess)
            continue;
        const shot *last = &w->shots[i];
        const int n = guess->dimension;
        shot on = {.at = last->at,
                   .size = guess->size,
                   .span = OFF_SECTION * (*crossing_of(last, n, 0) - *crossing_of(last, n, 1))};
        memcpy(on.start, last->end, sizeof on.start);
        if (problem_fire(p, &order, &on, 1) && on.arrived)
            memcpy(node_of(guess, 0), on.end, (size_t)n * sizeof *on.end);
    }
}

static void run_round(sweep *w, bool first) {
    const problem *p = w->problem;
    if (!fire_round(w, first)) {
        w->count = 0;
        return;
    }
    for (size_t i = 0; i < w->count; i++) {
        runner *r = &w->runners[i];
        w->guesses[i] = NULL;
        w->lost += !w->shots[i].sound || w->shots[i].attempts == p->effort;
        if (w->shots[i].sound) {
            move_on(w, r, &w->shots[i]);
            w->guesses[i] = guess_cycle(w, r, &w->shots[i], first);
        }
    }
    if (is_flow(p) && (p->model->code.leaps || p->model->section.watched.count > 0))
        move_off_section(w);
    guesses_converge(p, w->guesses, w->count, (old_news){w->found, false});
    for (size_t i = 0; i < w->count; i++)
        if ((keep(p, w->guesses[i], w->found) && !(first && is_flow(p))) || !w->shots[i].sound)
            w->runners[i].rounds = 0;
    if (is_flow(p))
        solve_for_rest(w);
    size_t left = 0;
    for (size_t i = 0; i < w->count; i++)
        if (w->runners[i].rounds > 0)
            w->runners[left++] = w->runners[i];
    w->count = left;
}

size_t sieve_sweep(const problem *p, const trial_start *starts, size_t count, arc *found,
                   sweep_reach *reach) {
    sweep w = {.problem = p, .crossing_room = 2 * p->longest_period + 1, .found = found};
    w.reach = reach;
    w.runners = problem_keep(p, calloc(count + 1, sizeof *w.runners));
    w.shots = problem_keep(p, malloc((count + 1) * sizeof *w.shots));
    w.guesses = (solution **)problem_keep(p, malloc((count + 1) * sizeof(solution *)));
    w.crossings = problem_keep(p, malloc((count + 1) * (size_t)w.crossing_room *
                                         (size_t)(1 + p->model->dimension) * sizeof *w.crossings));
    for (; w.runners && w.shots && w.guesses && w.crossings && w.count < count; w.count++) {
        runner *r = &w.runners[w.count];
        const trial_start *own = &starts[w.count];
        problem_point(p, &own->place, &r->at);
        point_start_at(&r->at, p->model, own->state);
        problem_sizes(p, own->state, own->state, r->size);
        r->closest = 1, r->solves = own->solves, r->scouts = own->scouts, r->place = own->place,
        r->rounds = rounds_for(p, &r->at);
    }
    for (bool first = true; w.count > 0; first = false)
        run_round(&w, first);
    free(w.runners);
    free(w.shots);
    free((void *)w.guesses);
    free(w.crossings);
    return w.lost;
}

void sieve_solve(const problem *p, const trial_start *starts, size_t count, arc *found) {
    solution **guesses = (solution **)problem_keep(p, malloc((count + 1) * sizeof(solution *)));
    if (!guesses)
        return;
    for (size_t i = 0; i < count; i++)
        guesses[i] = is_flow(p) || starts[i].solves
                         ? guess_at(p, starts[i].place, starts[i].state, !is_flow(p), !is_flow(p))
                         : NULL;
    guesses_converge(p, guesses, count, (old_news){found, true});
    for (size_t i = 0; i < count; i++)
        keep(p, guesses[i], found);
    free((void *)guesses);
}
