/* The users' measures under adaptive steps. Each method surveys a step at nodes of its own. */
#ifndef DUFFING_KERNELS_MEASURE_TALLY_ADAPTIVE_H
#define DUFFING_KERNELS_MEASURE_TALLY_ADAPTIVE_H

#include "kernels/measure/tally.h"
#include "kernels/method/control.h"

/* What a step adds to each integral, and the signals at a stiff method's two inner nodes. */
typedef struct {
    real integrals[INTEGRALS + 1], inner[2][SIGNALS + 1];
} survey;

FN real time_of_transient(const job *j, const stored *block, job_group group) {
    return get(block, j->row.early_step) * splat(group.steps) * splat(j->transient);
}

/* At the time t of a stage. */
FN void set_moment(const job *j, const stored *block, job_group group, const stage *s,
                   const real *c, real t, real *moment) {
    real whole = s->first + splat(j->earlier_periods);
    moment[MOMENT_TIME] = FLOW ? time_of_transient(j, block, group) + t : FMA(whole, s->period, t);
    moment[MOMENT_STEP] = moment[MOMENT_SMOOTH_STEP] = splat(0);
    set_tones(c, FLOW ? splat(0) : whole, FLOW ? moment[MOMENT_TIME] : t / s->period, moment);
    get_rows(block, j->tally.shifts, SHIFTS, moment + MOMENT_SHIFTS);
}

FN real time_at_end(const job *j, const stored *block, job_group group, const stage *s) {
    return FLOW ? time_of_transient(j, block, group) + s->end
                : s->period * splat(j->periods + j->earlier_periods);
}

FN mask is_measured(const job *j, mask where, const stage *s) {
    return both(where, s->first >= splat(j->transient));
}

/* Before the step is known to pass, since that needs the method's notes. */
LONG_FN void survey_step(const job *j, stored *block, mask where, const stage *s, const equation *e,
                         const departure *from, const method_notes *notes, const arrival *to,
                         survey *out) {
    real moment[MOMENT_ENTRIES];
    if (!MEASURING || !any_lane(where = is_measured(j, where, s)))
        return;
    mask begins = both(where, get(block, j->tally.begun) == splat(0));
    if (any_lane(begins)) {
        set_moment(j, block, j->groups[0], s, e->c, from->t, moment);
        begin_tally(j, block, begins, e->c, moment, from->y,
                    time_at_end(j, block, j->groups[0], s));
    }
    EACH (k, INTEGRALS)
        out->integrals[k] = splat(0);
    EACH_STAGE (node, INTEGRALS > 0 || FOR_STIFF ? SURVEY_NODES : 0) {
        real y[DIM], values[INTEGRALS + 1] = {0}, signals[2 * SIGNALS + 1] = {0};
        if (survey_weight(node) == 0)
            continue;
        survey_state(e, from, notes, to, node, y);
        set_moment(j, block, j->groups[0], s, e->c, FMA(splat(survey_time(node)), from->h, from->t),
                   moment);
        model_add_integrands(e->c, moment, y, values);
        EACH (k, INTEGRALS)
            out->integrals[k] =
                FMA(values[k], from->h * splat(survey_weight(node)), out->integrals[k]);
        const int inner = FOR_STIFF && node > 0 && node < SURVEY_NODES - 1;
        if (inner)
            model_signals(e->c, moment, y, signals);
        EACH (k, inner ? SIGNALS : 0)
            out->inner[node > 1][k] = signals[2 * k];
    }
}

/* A stiff equation's slopes magnify the state's error. These are those of the cubic through
 * Lobatto's four nodes. */
FN void slopes_from_survey(const survey *v, int k, arc_ends *e) {
    const double near = 8.090169943749475, far = -3.090169943749474;
    real first = v->inner[0][k], second = v->inner[1][k];
    e->slope[0] = FMA(first - e->value[0], splat(near),
                      FMA(second - e->value[0], splat(far), e->value[1] - e->value[0]));
    e->slope[1] = FMA(e->value[1] - second, splat(near),
                      FMA(e->value[1] - first, splat(far), e->value[1] - e->value[0]));
}

/* An event may have made the condition true since the last step. */
FN void count_condition(const job *j, stored *block, mask where, int k, const arc_ends *e, real t,
                        real h, sightings *seen) {
    mask jumped =
        both(where, both(get(block, j->tally.holds + k) == splat(0), e->value[0] < splat(0)));
    mask crossed = both(where, descends(e)), grazes = both(where, may_graze(e));
    seen->first[k] = choose(unless(jumped, is_number(seen->first[k])), t, seen->first[k]);
    seen->count[k] += choose(either(jumped, crossed), splat(1), splat(0));
    put_where(block, where, j->tally.holds + k, choose(e->value[1] < splat(0), splat(1), splat(0)));
    if (!any_lane(either(grazes, unless(crossed, is_number(seen->first[k])))))
        return;
    const crossing_count found =
        take_crossing(crossed, grazes, *e, t, h, seen->count[k], seen->first[k]);
    seen->count[k] = found.count, seen->first[k] = found.first;
}

FN void watch_signals(const job *j, stored *block, mask where, const stage *s, const equation *e,
                      const departure *from, const arrival *to, const survey *v) {
    real moment[2][MOMENT_ENTRIES], signals[2][2 * SIGNALS + 1] = {{splat(0)}},
                                                             bends[2][SIGNALS + 1] = {{splat(0)}};
    real h = from->h, end = time_at_end(j, block, j->groups[0], s);
    sightings seen;
    load_sightings(j, block, end, &seen);
    EACH (side, 2) {
        set_moment(j, block, j->groups[0], s, e->c, side ? from->t + h : from->t, moment[side]);
        model_signals(e->c, moment[side], side ? to->y : from->y, signals[side]);
        if (!FOR_STIFF)
            model_bends(e->c, moment[side], side ? to->y : from->y, bends[side]);
    }
    EACH_UNROLLED (k, SIGNALS, 16) {
        arc_ends a = {{signals[0][2 * k], signals[1][2 * k]},
                      {signals[0][2 * k + 1] * h, signals[1][2 * k + 1] * h},
                      {bends[0][k] * h * h, bends[1][k] * h * h}};
        if (FOR_STIFF)
            slopes_from_survey(v, k, &a), bend_as_cubic(&a);
        straighten(unless(where, is_finite(a.slope[0] + a.slope[1] + a.bend[0] + a.bend[1])), &a);
        if (k < PEAKS) {
            raise_peak(where, a.value[0], &seen.peak[k]),
                raise_peak(where, a.value[1], &seen.peak[k]);
            if (any_lane(both(where, has_crest(&a))))
                take_crest(both(where, has_crest(&a)), &a, &seen.peak[k]);
        } else if (k < PEAKS + CONDITIONS) {
            count_condition(j, block, where, k - PEAKS, &a, moment[0][MOMENT_TIME], h, &seen);
        } else if (any_lane(both(where, seen.sample_time <= moment[0][MOMENT_TIME] + h))) {
            take_samples(j, block, where, &a, moment[0][MOMENT_TIME], h, end, &seen);
        }
    }
    save_sightings(j, block, &seen);
}

/* For a step that is taken, and ends at the stage's time t. */
LONG_FN void tally_step(const job *j, stored *block, mask where, const stage *s, const equation *e,
                        const departure *from, real t, const arrival *to, const survey *v) {
    if (!MEASURING || !any_lane(where = is_measured(j, where, s)))
        return;
    if (SIGNALS > 0)
        watch_signals(j, block, where, s, e, from, to, v);
    EACH (k, INTEGRALS)
        add_to_total(j, block, where, k, v->integrals[k]);
    put_where(block, where, j->tally.elapsed,
              FLOW ? t : FMA(s->first - splat(j->transient), s->period, t));
    const real none[INTEGRALS + 1] = {0};
    end_batch(j, block, FLOW ? where : both(where, t == s->end), position_in(s, t), none);
}

#endif
