/* An orbit that has come back close to an earlier section is taken onto its cycle by Newton's
 * method. It has settled if it was bound to go there, and would have arrived before the run
 * measures it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/contraction.h"
#include "base/portable.h"
#include "solve/lap.h"
#include "solve/measuring.h"

#define LEAST_DECAY 1e-3   /* in a cycle: below it the Jacobians cannot tell stable from neutral */
#define NEAR_A_SWITCH 1e-7 /* no smooth estimate sees a graze, so an orbit must get this close */
#define FARTHEST 0.1
#define LEAST_RADIUS 1e-7     /* of the monodromy's norm */
#define SAME_SECTION 1e-6     /* as the kernels' search for a period has it */
#define DISTINCT_SECTIONS 1e5 /* times the residue: that search may then be relied on */

#define ERROR_MARGIN 1.5
#define CLEARLY_COMPLEX 0.05
/* Of the monodromy's entries: from an adaptive step's tangents, from differences, and in any case.
 */
#define TANGENT_ERROR 1e-8
#define DIFFERENCES_ERROR 2e-6
#define ROUNDING_ERROR 1e-9

enum { MOST_ROUNDS = 6 };

typedef struct {
    size_t lane;
    int period; /* 0 once it is decided */
    int round, periods_run;
    double radius; /* 0 until it has settled: further rounds then find the error of that */
    double *guess, *image, *jacobian; /* the last two from where the lane stands */
} candidate;

/* One round's view, with the variables in units of their sizes. */
typedef struct {
    lap lap;
    double origin[MAX_MATRIX_DIM], size[MAX_MATRIX_DIM]; /* where the lane stands */
    double monodromy[MAX_ENTRIES], offset[MAX_MATRIX_DIM];
    double radius, stretch; /* the latter is the most within a cycle */
    multiplier_list multipliers;
} view;

/* A divisor of the period after which the corrected orbit repeats as well, or else the period. */
static int shortest_period(const view *v, const model *m, const double *step) {
    const int n = m->dimension, period = v->lap.period;
    for (int k = 1; k < period; k++) {
        double gap[MAX_MATRIX_DIM], jacobian[MAX_ENTRIES], moved[MAX_MATRIX_DIM];
        if (period % k != 0)
            continue;
        settle_difference(m, lap_section(&v->lap, k), lap_section(&v->lap, 0), v->size, gap);
        matrix_in_units(n, lap_jacobian(&v->lap, k), v->size, jacobian);
        matrix_multiply(n, 1, jacobian, step, moved);
        for (int i = 0; i < n; i++)
            gap[i] += moved[i] - step[i];
        if (matrix_norm(n, gap) < SAME_SECTION + 0.1 * matrix_norm(n, step))
            return k;
    }
    return period;
}

static bool sections_are_distinct(view *v, const pass *p) {
    const model *m = p->spec.model;
    const double least = DISTINCT_SECTIONS * fmax(settle_residue(&p->spec), p->spec.tolerance) / 10;
    const int period = v->lap.period, last = (p->batch.job.periods - p->batch.job.end) % period;
    v->stretch = 1;
    for (int k = 0; k < period; k++) {
        double jacobian[MAX_ENTRIES];
        matrix_in_units(m->dimension, lap_jacobian(&v->lap, k), v->size, jacobian);
        v->stretch = fmax(v->stretch, matrix_norm(m->dimension * m->dimension, jacobian));
        if (k != last && settle_distance(m, lap_section(&v->lap, k), lap_section(&v->lap, last),
                                         v->size) < least)
            return false;
    }
    return true;
}

/* Rounding moves a double multiplier by the root of itself, even one that is 0. */
static bool radius_is_resolved(const view *v, const pass *p) {
    const int n = v->lap.dimension;
    return !p->spec.lyapunov || v->radius > LEAST_RADIUS * matrix_norm(n * n, v->monodromy);
}

/* Whether the approach is over, that many periods before the end of the run. */
static bool has_arrived(const view *v, const pass *p, int age) {
    const int n = v->lap.dimension, periods = p->batch.job.periods - p->batch.job.end - age;
    double power[MAX_ENTRIES];
    matrix_power(n, v->monodromy, periods / v->lap.period, power);
    return periods >= 0 && matrix_norm(n * n, power) * v->stretch * matrix_norm(n, v->offset) <=
                               settle_residue(&p->spec);
}

/* An event may wait for a variable to get closer yet. And a lap from rest on a wall begins with a
 * bounce, which the orbit does not make. */
static bool switches_agree(const view *v, const pass *p, lane paused) {
    const adaptive_rows *own = &p->batch.job.own, *in_lap = &v->lap.job->own;
    return lane_cell(paused, own->sides) == lane_cell(v->lap.lane, in_lap->sides) &&
           (lane_cell(v->lap.lane, in_lap->held) == 0 ||
            lane_cell(paused, own->last_switch) > p->batch.job.end - 1);
}

static bool is_bound_to_arrive(const view *v, const pass *p, const candidate *c) {
    const model *m = p->spec.model;
    const double distance = matrix_norm(m->dimension, v->offset);
    double image[MAX_MATRIX_DIM];
    if (m->code.switches > 0 && !switches_agree(v, p, pass_lane(p, c->lane)))
        return false;
    if (distance <= fmax(NEAR_A_SWITCH, settle_precision(&p->spec)))
        return true;
    settle_difference(m, c->image, lap_section(&v->lap, 0), v->size, image);
    return m->code.switches == 0 && !(m->kind->iterated && m->has_kinks) &&
           approach_contracts(
               &(approach){m->dimension, v->radius, v->monodromy, v->offset, image, c->jacobian});
}

/* In a plane, a constant damping fixes the modulus of a complex pair. */
static bool growth_is_known(const view *v, const trial *t) {
    return v->lap.dimension == 2 && !isnan(t->forecast.damping) &&
           v->multipliers.imaginary[0] > CLEARLY_COMPLEX * v->radius;
}

/* All of it where the growth is known. Else what shorter steps would not show: that of the
 * Jacobians themselves. */
static double growth_error(const view *v, const pass *p, const trial *t, double time) {
    const lap *l = &v->lap;
    const double tangents =
        p->spec.method->adaptive ? TANGENT_ERROR * lane_cell(l->lane, l->job->own.accepted) : 0;
    const double entries = (lap_copies(p) > 1 ? DIFFERENCES_ERROR : tangents) + ROUNDING_ERROR;
    if (growth_is_known(v, t))
        return ERROR_MARGIN * fabs(same_log(v->radius) + t->forecast.damping * time / 2) +
               ROUNDING_ERROR;
    return entries * matrix_norm(l->dimension * l->dimension, v->monodromy) / v->radius;
}

static void find_remainder(const view *v, const job *whole, double *remainder) {
    const int n = v->lap.dimension, periods = whole->periods - whole->end;
    double power[MAX_ENTRIES];
    matrix_power(n, v->monodromy, periods / v->lap.period, power);
    matrix_multiply(n, 1, power, v->offset, remainder);
    for (int i = 0; i < n; i++)
        remainder[i] *= v->size[i];
    matrix_multiply(n, 1, lap_jacobian(&v->lap, periods % v->lap.period), remainder, remainder);
}

/* Its measures then come from a lap, which starts where the measured part does. */
static bool is_measured_on_cycle(const view *v, const pass *p, const candidate *c,
                                 const double **origin) {
    const job *whole = &p->batch.job;
    const int period = v->lap.period;
    const trial *t = &p->attempts[p->owner[c->lane]].next;
    double began[MAX_MATRIX_DIM];
    *origin = lap_section(&v->lap, ((whole->transient - whole->end) % period + period) % period);
    lane_get_rows(pass_lane(p, c->lane), whole->tally.origin, v->lap.dimension, began);
    return (whole->end <= whole->transient
                ? has_arrived(v, p, p->spec.periods)
                : settle_distance(p->spec.model, began, *origin, v->size) < NEAR_A_SWITCH) &&
           measuring_repeats(&p->spec, t->point, *origin, t->forecast.period * period);
}

static void try_to_end(view *v, pass *p, candidate *c) {
    const lap *l = &v->lap;
    const job *whole = &p->batch.job;
    const trial *t = &p->attempts[p->owner[c->lane]].next;
    const int measured = (int)fmax(fmin(MAX_PERIOD, whole->periods / 8.0), 2 * l->period);
    double growths[MAX_MATRIX_DIM], remainder[MAX_MATRIX_DIM];
    settle_difference(p->spec.model, v->origin, lap_section(l, 0), v->size, v->offset);
    const double *origin = NULL;
    if (!sections_are_distinct(v, p) || !radius_is_resolved(v, p) || !has_arrived(v, p, measured) ||
        (spec_is_tallied(&p->spec) && !is_measured_on_cycle(v, p, c, &origin)) ||
        !is_bound_to_arrive(v, p, c) ||
        !settle_growths(p, &v->multipliers, lane_volume_growth(l->lane, l->dimension), growths) ||
        settle_lies_on_kink(p, c->lane, lap_section(l, 0), v->size))
        return;
    const int kept = (int)fmax(p->spec.poincare, p->spec.trajectory);
    const double time = t->forecast.period * l->period;
    if (origin)
        lane_set_rows(pass_lane(p, c->lane), whole->tally.origin, l->dimension, origin);
    find_remainder(v, whole, remainder);
    lap_finish_run(l, p, pass_lane(p, c->lane), t->steps, v->radius, remainder);
    settle_point(p, c->lane, growths, time,
                 (settlement){.time_run = t->forecast.period * (whole->end + c->periods_run),
                              .error = growth_error(v, p, t, time) / time,
                              .lacks_detail = kept > measured && !has_arrived(v, p, kept)});
    if (p->spec.lyapunov && !growth_is_known(v, t) && !p->spec.model->kind->iterated)
        c->period = l->period, c->round = 0, c->radius = v->radius;
}

/* Gives the step of Newton's, unless the cycle is plainly no attractor. */
static bool find_step(view *v, const model *m, double *step) {
    const int n = m->dimension;
    double matrix[MAX_ENTRIES];
    matrix_in_units(n, lap_jacobian(&v->lap, v->lap.period), v->size, v->monodromy);
    stability_of_cycle(n, v->monodromy, NAN, &v->multipliers);
    v->radius = stability_modulus(&v->multipliers, 0);
    settle_difference(m, lap_section(&v->lap, v->lap.period), lap_section(&v->lap, 0), v->size,
                      step);
    for (int e = 0; e < n * n; e++)
        matrix[e] = (e % (n + 1) == 0) - v->monodromy[e];
    return v->radius < 1 - LEAST_DECAY && matrix_solve(n, 1, matrix, step) &&
           matrix_norm(n, step) < FARTHEST;
}

/* The step's error moves the cycle, and a multiplier may be very sensitive to that. So the cycle is
 * found once more with shorter steps. Where those lose it, the growth itself has to stand for the
 * change. */
static void gauge(pass *p, const detour *d, size_t i, candidate *c) {
    attempt *a = &p->attempts[p->owner[c->lane]];
    view v;
    double step[MAX_MATRIX_DIM];
    lane_sizes(pass_lane(p, c->lane), &p->spec, v.size);
    const bool found = lap_read(&v.lap, d, p, i, c->period, c->guess, v.size) &&
                       find_step(&v, p->spec.model, step);
    if (found && c->round++ == 0) {
        settle_correct(p->spec.model->dimension, step, v.size, c->guess);
        return;
    }
    const double change = fabs(same_log(found ? v.radius / c->radius : c->radius));
    a->settled.error += ERROR_MARGIN * change / (a->next.forecast.period * c->period);
    c->period = 0;
}

static void examine(pass *p, const detour *d, size_t i, candidate *c) {
    const model *m = p->spec.model;
    const size_t n = (size_t)m->dimension;
    const lane paused = pass_lane(p, c->lane);
    const int period = c->period;
    view v;
    double step[MAX_MATRIX_DIM];
    lane_get_rows(paused, paused.row->state, m->dimension, v.origin);
    lane_sizes(paused, &p->spec, v.size);
    c->period = 0, c->periods_run += period;
    if (!lap_read(&v.lap, d, p, i, period, c->guess, v.size) || !find_step(&v, m, step))
        return;
    if (c->round++ == 0) {
        memcpy(c->image, lap_section(&v.lap, period), n * sizeof *c->image);
        memcpy(c->jacobian, v.monodromy, n * n * sizeof *c->jacobian);
    }
    const int shortest = shortest_period(&v, m, step);
    const bool vanishes = settle_correct(m->dimension, step, v.size, c->guess);
    if (shortest < period) {
        memcpy(c->guess, v.origin, n * sizeof *c->guess);
        c->period = shortest, c->round = 0;
    } else if (matrix_norm(m->dimension, step) <= settle_precision(&p->spec) &&
               !(vanishes && c->round < MOST_ROUNDS)) {
        try_to_end(&v, p, c);
    } else if (c->round < MOST_ROUNDS) {
        c->period = period;
    }
}

/* Laps of different lengths go one after another, and on a GPU a few take as long as many. So those
 * that only gauge an error go on to a power of two. */
static int lap_length(const candidate *c) {
    int length = c->radius > 0 ? 1 : c->period;
    while (length < c->period)
        length *= 2;
    return length;
}

/* A long period may turn out to be a shorter one, and any may yet have to be gauged. */
static const candidate *most_urgent(const candidate *all, size_t count) {
    const candidate *first = all;
    for (const candidate *c = all; c < all + count; c++)
        if (c->radius == 0 && (first->radius > 0 || c->period > first->period))
            first = c;
    return first;
}

/* Takes a candidate round its cycle, and as many others of its kind as there is room for.
 * `chosen` and `lanes` are room to work in. */
static bool run_round(solver *s, pass *p, candidate *all, size_t count, candidate **chosen,
                      size_t *lanes, failure *why) {
    const size_t copies = lap_copies(p);
    detour d;
    const candidate *first = most_urgent(all, count);
    const int length = lap_length(first);
    lap_plan(&d, p, length);
    const bool gauges = d.fine = first->radius > 0;
    const size_t room = detour_room(&d) / copies;
    size_t taken = 0;
    for (candidate *c = all; c < all + count && taken < room; c++)
        if ((c->radius > 0) == gauges && lap_length(c) == length)
            chosen[taken++] = c;
    for (size_t k = 0; k < taken * copies; k++)
        lanes[k] = chosen[k / copies]->lane;
    bool ok = detour_fill(&d, s, p, lanes, taken * copies, p->batch.job.row.inputs_end, why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (taken > WORTH_THREADS)
    for (size_t i = 0; i < (ok ? taken : 0); i++) {
        double size[MAX_MATRIX_DIM];
        lane_sizes(pass_lane(p, chosen[i]->lane), &p->spec, size);
        lap_start(&d, p, i, chosen[i]->guess, size);
    }
    ok = ok && (!gauges || lap_refine(&d, s, p, why)) && detour_run(&d, s, why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (taken > WORTH_THREADS)
    for (size_t i = 0; i < (ok ? taken : 0); i++)
        (gauges ? gauge : examine)(p, &d, i, chosen[i]);
    detour_free(&d);
    return ok;
}

static int hinted_period(const pass *p, lane l) {
    const bool switches = p->spec.model->code.switches > 0;
    if ((p->spec.method->adaptive && lane_cell(l, p->batch.job.own.time) != 0) ||
        (switches && lane_cell(l, l.row->returns + RETURN_GAP) > sqrt(NEAR_A_SWITCH)))
        return 0;
    return (int)lane_cell(l, l.row->returns + RETURN_LAG);
}

static size_t drop_decided(candidate *all, size_t count) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (all[i].period > 0)
            all[left++] = all[i];
    return left;
}

bool settle_forced_cycles(solver *s, pass *p, size_t *lanes, size_t count, failure *why) {
    const size_t n = (size_t)p->spec.model->dimension, each = n * (2 + n);
    candidate *all = malloc((count + 1) * sizeof *all),
              **chosen = malloc((count + 1) * sizeof(candidate *));
    size_t *copied = malloc((count + 1) * lap_copies(p) * sizeof *copied);
    double *numbers = malloc((count + 1) * each * sizeof *numbers);
    bool ok = (all && chosen && copied && numbers) || NO_MEMORY(why);
#pragma omp parallel for num_threads(s->backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < (ok ? count : 0); i++) {
        const lane l = pass_lane(p, lanes[i]);
        double *own = numbers + i * each;
        all[i] = (candidate){lanes[i], hinted_period(p, l), 0, 0, 0, own, own + n, own + 2 * n};
        lane_get_rows(l, l.row->state, (int)n, own);
    }
    while (ok && (count = drop_decided(all, count)) > 0)
        ok = run_round(s, p, all, count, chosen, copied, why);
    free(all);
    free((void *)chosen);
    free(copied);
    free(numbers);
    return ok;
}
