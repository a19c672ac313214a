#include "solve/measuring.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/spectrum.h"
#include "base/portable.h"
#include "expr/functions.h"

#define ON_THE_CYCLE 1e-6 /* of each variable's size */
#define ON_A_FLOWS_CYCLE 1e-5
#define SAME_VALUE 1e-9
#define ASIDE 0.00123
#define ODD_SHARE 0.2913 /* of a cycle, at whose multiples no tone has a node */

typedef double statistic_values[STATISTIC_KINDS * MAX_OF_A_KIND];

static double cell(const outcome *o, int row) {
    return lane_cell(o->lane, row);
}

static point final_point(const outcome *o) {
    point at;
    point_copy(o->spec->model, &at, o->trial->point);
    lane_states(o->lane, o->spec->model, o->lane.row->state, 0, 1, at.start);
    return at;
}

static void read_last_values(const outcome *o, statistic_values found) {
    const model *m = o->spec->model;
    const statistic_set *all = &m->system->statistics;
    const point at = final_point(o);
    const double time = o->status == STATUS_STOPPED ? o->time_run : spec_duration(o->spec, &at);
    double *values = model_evaluate(m, m->measures.statistic_schedule, &at, time);
    for (int k = 0; values && k < all->count[OF_LAST]; k++)
        found[statistic_index(OF_LAST, k)] = values[all->of[OF_LAST][k]];
    free(values);
}

/* Of an orbit that is lost, only a first crossing is known. One that has stopped is measured until
 * then. */
static void read_statistics(const outcome *o, statistic_values found) {
    const measure_rows *row = o->tally;
    const int *count = o->spec->model->system->statistics.count;
    const bool begun = system_is_measured(o->spec->model->system) &&
                       (cell(o, row->begun) > 0 || o->settled->time_run > 0);
    const bool whole = !o->lost || o->status == STATUS_STOPPED;
    for (statistic_kind kind = 0; kind < STATISTIC_KINDS; kind++)
        for (int k = 0; k < count[kind == OF_FIRST ? OF_COUNT : kind]; k++)
            found[statistic_index(kind, k)] = NAN;
    for (int k = 0; begun && whole && k < count[OF_MEAN]; k++)
        found[statistic_index(OF_MEAN, k)] = cell(o, row->totals + k) / cell(o, row->elapsed);
    for (int k = 0; begun && whole && k < count[OF_PEAK]; k++)
        found[statistic_index(OF_PEAK, k)] = cell(o, row->peaks + k);
    for (int k = 0; k < count[OF_COUNT]; k++) {
        found[statistic_index(OF_COUNT, k)] = !whole ? NAN : begun ? cell(o, row->counts + k) : 0;
        found[statistic_index(OF_FIRST, k)] = begun ? cell(o, row->firsts + k) : NAN;
    }
    if (whole && count[OF_LAST] > 0)
        read_last_values(o, found);
}

static void evaluate(const model *m, const statistic_values found, double *values, double *out) {
    const graph *g = &m->system->graph;
    for (const expression *e = m->measures.value_schedule; *e != NO_NODE; e++)
        if (g->nodes[*e].op == OP_STATISTIC)
            values[*e] = found[g->nodes[*e].index];
    graph_evaluate(g, m->measures.value_schedule, values);
    for (int k = 0; k < m->measures.count; k++)
        out[k] = values[m->measures.at[k].value];
}

/* By the jackknife: each measure is worked out again without each batch in turn. */
static void find_errors(outcome *o, statistic_values found, double *values) {
    const model *m = o->spec->model;
    const measure_rows *row = o->tally;
    const int means = m->system->statistics.count[OF_MEAN],
              batches = (int)cell(o, row->batch_count);
    double squares[MAX_MEASURES] = {0}, without[MAX_MEASURES];
    for (int b = 0; b < batches; b++) {
        const int end = row->batches + b * (1 + means), start = end - (1 + means);
        const double time = cell(o, row->elapsed) - cell(o, end) + (b > 0 ? cell(o, start) : 0);
        for (int k = 1; k <= means; k++)
            found[statistic_index(OF_MEAN, k - 1)] =
                (cell(o, row->totals + k - 1) - cell(o, end + k) +
                 (b > 0 ? cell(o, start + k) : 0)) /
                time;
        evaluate(m, found, values, without);
        for (int k = 0; k < m->measures.count; k++)
            squares[k] += (without[k] - o->measures[k]) * (without[k] - o->measures[k]);
    }
    for (int k = 0; k < m->measures.count; k++)
        o->measure_errors[k] = batches > 1 ? sqrt(squares[k] * (batches - 1) / batches) : NAN;
}

void measuring_judge(outcome *o) {
    const model *m = o->spec->model;
    statistic_values found;
    double *values = model_evaluate(m, m->measures.value_schedule, o->trial->point, 0);
    for (int k = 0; k < m->measures.count; k++)
        o->measures[k] = o->measure_errors[k] = NAN;
    if (!values)
        return;
    read_statistics(o, found);
    evaluate(m, found, values, o->measures);
    if (m->system->statistics.count[OF_MEAN] > 0 && !o->lost && cell(o, o->tally->whole_cycle) == 0)
        find_errors(o, found, values);
    else
        for (int k = 0; !o->lost && k < m->measures.count; k++)
            o->measure_errors[k] = o->measures[k] * 0;
    free(values);
}

/* With the angle a between the two vectors, SALI is 2 sin(a / 2). */
void measuring_indicators(const outcome *o, double *sali, double *megno) {
    const int row = o->tally->indicators;
    const double tangent =
        functions[FUNCTION_EXP].evaluate(cell(o, row + SALI_GAP)) / fabs(cell(o, row + SALI_LEAN));
    *sali = 2 * functions[FUNCTION_SIN].evaluate(functions[FUNCTION_ATAN].evaluate(tangent) / 2);
    *megno = cell(o, row + MEGNO_SUM) / cell(o, row + MEGNO_TIME);
}

void measuring_spectrum(const outcome *o, double *density) {
    const int first = (int)fmin(cell(o, o->tally->first_sample), SPECTRUM_SAMPLES);
    const int count = (int)fmin(cell(o, o->tally->next_sample), SPECTRUM_SAMPLES) - first;
    double samples[SPECTRUM_SAMPLES];
    lane_get_rows(o->lane, o->tally->samples + first, count, samples);
    spectrum_of(samples, count, o->spec->highest_frequency, density);
}

void measuring_raw(const outcome *o, double *statistics) {
    statistic_values found = {0};
    read_statistics(o, found);
    memcpy(statistics, found, RAW_STATISTICS * sizeof *found);
}

/* Bit k of each mask tells that the mean or the peak k has the same value a cycle later. */
static void find_repeating(const model *m, const point *at, double cycle_time, uint64_t masks[2]) {
    const statistic_set *all = &m->system->statistics;
    point beside;
    point_copy(m, &beside, at);
    for (int i = 0; i < m->dimension; i++) /* as the state itself may hide the time, at a 0 */
        beside.start[i] += ASIDE * (1 + i) * (at->start[i] != 0 ? at->start[i] : 1);
    for (statistic_kind kind = OF_MEAN; kind <= OF_PEAK; kind++)
        masks[kind] = m->measures.in_tones[kind] | UINT64_MAX << all->count[kind];
    for (int trial = 1; trial <= 3; trial++) {
        double *early = model_evaluate(m, m->measures.statistic_schedule, &beside,
                                       ODD_SHARE * trial * cycle_time);
        double *late = model_evaluate(m, m->measures.statistic_schedule, &beside,
                                      (1 + ODD_SHARE * trial) * cycle_time);
        for (statistic_kind kind = OF_MEAN; kind <= OF_PEAK; kind++)
            for (int k = 0; k < all->count[kind]; k++) {
                const expression e = all->of[kind][k];
                const bool same = !graph_uses(&m->system->graph, e, USES_TIME) ||
                                  (!m->kind->segmented && early && late &&
                                   fabs(late[e] - early[e]) <= SAME_VALUE * fabs(early[e]));
                masks[kind] &= ~((uint64_t)!same << k);
            }
        free(early);
        free(late);
    }
}

bool measuring_repeats(const run_spec *r, const point *p, const double *state, double cycle_time) {
    const int *count = r->model->system->statistics.count;
    point at;
    uint64_t masks[2];
    point_copy(r->model, &at, p);
    point_start_at(&at, r->model, state);
    find_repeating(r->model, &at, cycle_time, masks);
    return count[OF_COUNT] == 0 && (masks[OF_MEAN] & masks[OF_PEAK]) == UINT64_MAX;
}

bool measuring_needs_lap(const outcome *o) {
    const run_spec *r = o->spec;
    const model *m = r->model;
    if (!r->measures || r->trusted || !system_is_measured(m->system) || o->lost)
        return false;
    if (o->settled->time_run > 0)
        return true;
    if (o->regime != REGIME_PERIODIC || m->system->statistics.count[OF_MEAN] == 0)
        return false;
    const bool attracts = !m->code.conservative && model_goes_on(m);
    return attracts && (m->kind->segmented ? outcome_affords_lap(o) : r->periods % o->period != 0);
}

void measuring_learn(const outcome *o, const double *end, const double *statistics) {
    const model *m = o->spec->model;
    const int *count = m->system->statistics.count;
    const measure_rows *row = o->tally;
    const bool settled = o->settled->time_run > 0;
    const point at = final_point(o);
    double apart[MAX_DIM], size[MAX_DIM];
    uint64_t masks[2];
    lane_get_rows(o->lane, row->origin, m->dimension, apart);
    lane_sizes(o->lane, o->spec, size);
    for (int i = 0; i < m->dimension; i++)
        apart[i] -= end[i],
            size[i] = o->spec->method->adaptive ? cell(o, o->lane.row->greatest + i) : size[i];
    model_wrap(m, apart);
    for (int i = 0; i < m->dimension && !settled; i++)
        if (!(fabs(apart[i]) <= (m->kind->segmented ? ON_A_FLOWS_CYCLE : ON_THE_CYCLE) * size[i]))
            return;
    find_repeating(
        m, &at, settled ? cell(o, o->lane.row->period) * o->trial->forecast.period : o->cycle_time,
        masks);
    if (settled)
        lane_set(o->lane, row->elapsed, 1);
    for (int k = 0; k < count[OF_MEAN]; k++)
        if (masks[OF_MEAN] >> k & 1)
            lane_set(o->lane, row->totals + k,
                     statistics[statistic_index(OF_MEAN, k)] * cell(o, row->elapsed));
    if (settled)
        lane_set_rows(o->lane, row->peaks, count[OF_PEAK],
                      statistics + statistic_index(OF_PEAK, 0));
    lane_set(o->lane, row->whole_cycle, masks[OF_MEAN] == UINT64_MAX);
}
