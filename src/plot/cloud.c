#include "plot/cloud.h"

#include <stdlib.h>

#include "base/array.h"
#include "plot/orbit.h"

#define REPLAY_STEPS 1.5e8

enum { READ_STATES = 65536, LEAST_PERIODS = 8, MOST_PERIODS = CLOUD_DEPTH, LANES_AT_ONCE = 8 };

typedef void value_visitor(cloud *k, size_t bin, double x);

static bool has_sections(const plan *sweep) {
    return sweep->spec.poincare > 0 && sweep->spec.poincare <= READ_STATES;
}

static bool shows_any(const cloud *k, size_t corner, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ruler_bin_of_point(&k->profile->ruler, corner + i * k->subject->across->stride) !=
            NO_BIN)
            return true;
    return false;
}

/* Every point has its last section in the file, if no more. */
static bool visit_file(cloud *k, value_visitor *visit, failure *why) {
    const subject *s = k->subject;
    const plan *sweep = &s->file->plan;
    const column_id id = has_sections(sweep) ? COLUMN_POINCARE
                         : k->profile->flow  ? COLUMN_SECTION
                                             : COLUMN_STATE;
    const size_t width = plan_width(sweep, id), n = (size_t)sweep->model.dimension,
                 batch = READ_STATES * n / width;
    size_t size[MAX_AXES], *along = &size[s->across - sweep->axes];
    for (int a = 0; a < MAX_AXES; a++)
        size[a] = 1;
    double *regimes = malloc(sizeof *regimes * batch * (2 + width));
    bool ok = regimes || NO_MEMORY(why);
    for (size_t first = 0; ok && first < s->across->count; first += batch) {
        const size_t corner = selection_index(&s->at, sweep, first);
        double *statuses = regimes + batch, *states = statuses + batch;
        *along = size_min(batch, s->across->count - first);
        if (!shows_any(k, corner, *along))
            continue;
        ok = reader_box(s->file, COLUMN_REGIME, corner, size, regimes, why) &&
             reader_box(s->file, COLUMN_STATUS, corner, size, statuses, why) &&
             reader_box(s->file, id, corner, size, states, why);
        for (size_t i = 0; ok && i < *along; i++) {
            const size_t bin =
                ruler_bin_of_point(&k->profile->ruler, corner + i * s->across->stride);
            if (bin == NO_BIN || statuses[i] == STATUS_STOPPED ||
                (k->profile->flow && regimes[i] == REGIME_EQUILIBRIUM))
                continue;
            for (size_t entry = (size_t)k->variable; entry < width; entry += n)
                if (isfinite(states[i * width + entry]))
                    visit(k, bin, states[i * width + entry]);
        }
    }
    free(regimes);
    return ok;
}

static bool visit_all(cloud *k, value_visitor *visit, failure *why) {
    for (size_t bin = 0; bin < k->profile->ruler.bins; bin++)
        for (size_t i = 0; i < k->count[bin]; i++)
            visit(k, bin, k->values[bin][i]);
    return visit_file(k, visit, why);
}

static void add_track(cloud *out, size_t bin, track t) {
    for (size_t i = 0; i < t.count; i++)
        if (isfinite(track_state(t, i)[out->variable]))
            out->values[bin][out->count[bin]++] = track_state(t, i)[out->variable];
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

static bool read_rests(cloud *k, failure *why) {
    for (size_t bin = 0; bin < k->profile->ruler.bins; bin++) {
        const size_t index = k->profile->bins[bin].resting;
        double state[MAX_DIM];
        if (index != NO_POINT &&
            !reader_range(k->subject->file, COLUMN_STATE, index, 1, state, why))
            return false;
        span_add(&k->range, k->rest[bin] = index == NO_POINT ? NAN : state[k->variable]);
    }
    return true;
}

static void widen(cloud *k, size_t bin, double x) {
    (void)bin;
    span_add(&k->range, x);
}

cloud *cloud_gather(const subject *s, const profile *p, int variable, failure *why) {
    const plan *sweep = &s->file->plan;
    cloud *k = allocated(calloc(1, sizeof *k), why);
    if (!k)
        return NULL;
    k->subject = s, k->profile = p, k->variable = variable, k->range = EMPTY_SPAN;
    if (read_rests(k, why) &&
        (has_sections(sweep) || !model_goes_on(&sweep->model) || replay_sections(k, s, p, why)) &&
        visit_all(k, widen, why))
        return k;
    free(k);
    return NULL;
}

static void hit(cloud *k, size_t bin, double x) {
    const size_t row = ruler_find(&k->rows, x);
    k->all[bin]++;
    if (row != NO_BIN)
        k->hits[row][bin]++, k->shown[bin]++;
}

bool cloud_count(cloud *k, scale up, size_t rows, failure *why) {
    ruler_over_scale(&k->rows, up, rows);
    return visit_all(k, hit, why);
}
