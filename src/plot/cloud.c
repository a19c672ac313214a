#include "plot/cloud.h"

#include <stdlib.h>

#include "base/array.h"
#include "plot/orbit.h"

#define REPLAY_STEPS 1.5e8

enum { READ_STATES = 65536, LEAST_PERIODS = 8, MOST_PERIODS = 400, LANES_AT_ONCE = 8 };

/* The latest states first, since they have settled best. */
static void add_track(cloud *out, size_t bin, track t) {
    for (size_t i = t.count; i-- > 0 && out->count[bin] < CLOUD_DEPTH;) {
        const double x = track_state(t, i)[out->variable];
        if (!isfinite(x))
            return;
        out->values[bin][out->count[bin]++] = x;
        span_add(&out->range, x);
    }
}

static bool read_sections(cloud *out, const subject *s, const profile *p, failure *why) {
    const plan *sweep = &s->file->plan;
    const size_t kept = (size_t)sweep->spec.poincare, batch = READ_STATES / kept;
    size_t size[MAX_AXES], *along = &size[s->across - sweep->axes];
    for (int a = 0; a < MAX_AXES; a++)
        size[a] = 1;
    const size_t width = plan_width(&s->file->plan, COLUMN_POINCARE);
    double *regimes = malloc(sizeof *regimes * batch * (1 + width));
    bool ok = regimes || NO_MEMORY(why);
    for (size_t first = 0; ok && first < s->across->count; first += batch) {
        const size_t corner = selection_index(&s->at, sweep, first);
        *along = size_min(batch, s->across->count - first);
        double *states = regimes + batch;
        ok = reader_box(s->file, COLUMN_REGIME, corner, size, regimes, why) &&
             reader_box(s->file, COLUMN_POINCARE, corner, size, states, why);
        for (size_t i = 0; ok && i < *along; i++)
            if (!p->flow || regimes[i] != REGIME_EQUILIBRIUM)
                add_track(out, ruler_bin_of_point(&p->ruler, corner + i * s->across->stride),
                          (track){&sweep->model, states + i * width, kept});
    }
    free(regimes);
    return ok;
}

/* One point in each bin. */
static bool replay_sections(cloud *out, const subject *s, const profile *p, failure *why) {
    point points[MAX_BINS];
    size_t bins[MAX_BINS], count = 0;
    double steps = 0;
    for (size_t bin = 0; bin < p->ruler.bins; bin++) {
        if (p->bins[bin].example == NO_POINT)
            continue;
        if (!replay_point_onward(s->file, p->bins[bin].example, &points[count], why))
            return false;
        steps += points[count].steps;
        bins[count++] = bin;
    }
    if (count == 0)
        return true;
    const run_spec *sweep = &s->file->plan.spec;
    const double most = fmax(MOST_PERIODS, p->flow ? sweep->periods : 0); /* its laps may be long */
    const double periods = fmin(fmax(REPLAY_STEPS / steps, LEAST_PERIODS), most);
    run_spec r = orbit_spec(sweep, (int)periods, steps / fmin((double)count, LANES_AT_ONCE));
    r.poincare = p->flow ? MOST_PERIODS : r.periods;
    results traced = {0};
    const bool ok = replay_run(&r, points, count, &traced, why);
    for (size_t i = 0; ok && i < count; i++)
        add_track(out, bins[i], track_of(r.model, &traced, COLUMN_POINCARE, i));
    results_free(&traced);
    return ok;
}

/* NaN for NO_POINT. */
static bool read_value(cloud *out, const subject *s, column_id id, size_t index, double *x,
                       failure *why) {
    double state[MAX_DIM];
    *x = NAN;
    if (index == NO_POINT)
        return true;
    if (!reader_range(s->file, id, index, 1, state, why))
        return false;
    span_add(&out->range, *x = state[out->variable]);
    return true;
}

/* All that there is of a flow which cannot be followed onward. */
static bool read_last_crossings(cloud *out, const subject *s, const profile *p, failure *why) {
    for (size_t bin = 0; bin < p->ruler.bins; bin++) {
        if (!read_value(out, s, COLUMN_SECTION, p->bins[bin].example, out->values[bin], why))
            return false;
        out->count[bin] = isfinite(*out->values[bin]) != 0;
    }
    return true;
}

bool cloud_gather(cloud *out, const subject *s, const profile *p, failure *why) {
    const plan *sweep = &s->file->plan;
    out->variable = notation_section(sweep).shown;
    out->range = EMPTY_SPAN;
    for (size_t bin = 0; bin < p->ruler.bins; bin++)
        if (!read_value(out, s, COLUMN_STATE, p->bins[bin].resting, &out->rest[bin], why))
            return false;
    if (sweep->spec.poincare > 0 && sweep->spec.poincare <= READ_STATES)
        return read_sections(out, s, p, why);
    return (!sweep->model.drifts ? replay_sections : read_last_crossings)(out, s, p, why);
}
