/* The least and the greatest value of a variable along a sweep, by following its orbits onward. */
#include <stdlib.h>

#include "base/array.h"
#include "plot/orbit.h"
#include "plot/overlay.h"
#include "plot/palette.h"
#include "plot/profile.h"

#define AFFORDABLE_STEPS 1e8

enum { BATCH = 32, USUAL_PERIODS = 64, MOST_PERIODS = 1024, MOST_MARKED = 64 };

typedef struct {
    const subject *subject;
    const profile *profile;
    int variable;
    span extremes[MAX_BINS];
} envelope;

/* In the spec's periods: a whole cycle, or as long as is affordable where there is none. */
static bool length_for(const envelope *e, size_t index, const point *p, double *periods,
                       failure *why) {
    const reader *file = e->subject->file;
    finding f;
    double cycle = NAN;
    if (!walk_to(file, index, &f, why) ||
        (e->profile->flow && plan_width(&file->plan, COLUMN_CYCLE_TIME) &&
         !reader_range(file, COLUMN_CYCLE_TIME, index, 1, &cycle, why)))
        return false;
    cycle = e->profile->flow ? cycle / orbit_period(&file->plan.spec) : f.period;
    const double affordable = AFFORDABLE_STEPS / (double)e->profile->ruler.bins / p->steps;
    const double usual = e->profile->flow ? file->plan.spec.periods : USUAL_PERIODS;
    *periods = fmax(*periods, cycle > 0 ? cycle + 1 : fmin(usual, affordable));
    return true;
}

/* The section has the tips of spikes that even samples miss. */
static bool follow(envelope *e, size_t first, size_t end, failure *why) {
    const reader *file = e->subject->file;
    point points[BATCH];
    size_t bins[BATCH], count = 0;
    double periods = 1, steps = 0;
    for (size_t bin = first; bin < end; bin++) {
        const size_t index = e->profile->bins[bin].example;
        if (index == NO_POINT)
            continue;
        if (!replay_point_onward(file, index, &points[count], why) ||
            !length_for(e, index, &points[count], &periods, why))
            return false;
        steps = fmax(steps, points[count].steps), bins[count++] = bin;
    }
    run_spec r = orbit_spec(&file->plan.spec, (int)fmin(ceil(periods), MOST_PERIODS), steps);
    r.trajectory = r.poincare = r.periods, r.samples = file->plan.spec.samples;
    results traced = {0};
    const bool ok = count == 0 || replay_run(&r, points, count, &traced, why);
    for (size_t i = 0; ok && i < count; i++) {
        span_join(&e->extremes[bins[i]],
                  track_span(track_of(r.model, &traced, COLUMN_TRAJECTORY, i), e->variable));
        span_join(&e->extremes[bins[i]],
                  track_span(track_of(r.model, &traced, COLUMN_POINCARE, i), e->variable));
    }
    results_free(&traced);
    return ok;
}

static bool find_extremes(envelope *e, failure *why) {
    const size_t bins = e->profile->ruler.bins;
    for (size_t bin = 0; bin < bins; bin++) {
        const size_t resting = e->profile->bins[bin].resting;
        double state[MAX_DIM];
        if (resting != NO_POINT &&
            !reader_range(e->subject->file, COLUMN_STATE, resting, 1, state, why))
            return false;
        e->extremes[bin] =
            resting == NO_POINT ? EMPTY_SPAN : (span){state[e->variable], state[e->variable]};
    }
    for (size_t first = 0; first < bins; first += BATCH)
        if (!follow(e, first, size_min(first + BATCH, bins), why))
            return false;
    return true;
}

static void add_side(overlay *g, const envelope *e, series line, bool upper) {
    const profile *p = e->profile;
    const bool unresolved = line.with == PEN_CROSSES;
    overlay_begin(g, line);
    for (size_t bin = 0; bin < p->ruler.bins; bin++) {
        const span s = e->extremes[bin];
        const bool wanted =
            !span_is_empty(s) && (p->bins[bin].kinds[KIND_UNRESOLVED] > 0) == unresolved;
        if (wanted || !unresolved)
            overlay_add_point(g, p->ruler.centre[bin], !wanted ? NAN : upper ? s.high : s.low);
    }
}

static bool add_direction(overlay *g, const canvas *c, const subject *s, int variable, series line,
                          failure *why) {
    profile *p = profile_take(c, s, why);
    envelope e = {.subject = s, .profile = p, .variable = variable};
    const bool ok = p && find_extremes(&e, why);
    for (int upper = 1; ok && upper >= 0; upper--) {
        line.marked = p->ruler.values <= MOST_MARKED;
        add_side(g, &e, line, upper);
        add_side(g, &e, (series){.title = {"unresolved"}, .with = PEN_CROSSES, .colour = INK_BLACK},
                 upper);
        overlay_span_ruler(g, &p->ruler);
        g->gaps |= p->kinds >> KIND_ESCAPED << KIND_ESCAPED & ~(1U << KIND_UNRESOLVED);
    }
    free(p);
    return ok;
}

bool gather_envelope(overlay *g, const canvas *c, const subject *s, const quantity *y,
                     const char *title, failure *why) {
    for (size_t d = DIRECTION_UP; d <= DIRECTION_DOWN; d++) {
        subject one = *s;
        selection_fix(&one.at, &s->file->plan, s->directions, d);
        if (!add_direction(g, c, &one, (int)y->entry, overlay_directed(g, title, d), why))
            return false;
    }
    return true;
}
