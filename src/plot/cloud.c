#include "plot/cloud.h"

#include <stdlib.h>

#include "base/array.h"
#include "plot/orbit.h"

#define REPLAY_STEPS 1.5e8

enum { READ_STATES = 65536, LEAST_PERIODS = 8, MOST_PERIODS = 400 };

/* The latest states first, since they have settled best. */
static void add_track(cloud *out, size_t bin, track t) {
    for (size_t i = t.count; i-- > 0 && out->count[bin] < CLOUD_DEPTH;) {
        const double x = track_state(t, i)[VARIABLE_ACROSS];
        if (!isfinite(x))
            return;
        out->values[bin][out->count[bin]++] = x;
        span_add(&out->range, x);
    }
}

static bool read_sections(cloud *out, const subject *s, const profile *p, failure *why) {
    const plan *sweep = &s->file->plan;
    const size_t kept = (size_t)sweep->recipe.poincare, batch = READ_STATES / kept;
    size_t size[MAX_AXES], *along = &size[s->across - sweep->axes];
    for (int a = 0; a < MAX_AXES; a++)
        size[a] = 1;
    double *states = malloc(sizeof *states * READ_STATES * VARIABLE_COUNT);
    bool ok = states || NO_MEMORY(why);
    for (size_t first = 0; ok && first < s->across->count; first += batch) {
        const size_t corner = selection_index(&s->at, sweep, first);
        *along = size_min(batch, s->across->count - first);
        ok = reader_box(s->file, DATASET_POINCARE, corner, size, states, why);
        for (size_t i = 0; ok && i < *along; i++)
            add_track(out, ruler_bin_of_point(&p->ruler, corner + i * s->across->stride),
                      (track){states + i * kept * VARIABLE_COUNT, kept});
    }
    free(states);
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
    const double periods = fmin(fmax(REPLAY_STEPS / steps, LEAST_PERIODS), MOST_PERIODS);
    recipe r = recipe_onward(&s->file->plan.recipe, (int)periods);
    r.poincare = r.periods;
    results traced = {0};
    const bool ok = replay_run(&r, points, count, &traced, why);
    for (size_t i = 0; ok && i < count; i++)
        add_track(out, bins[i],
                  (track){results_doubles(&traced, DATASET_POINCARE, i), (size_t)r.poincare});
    results_free(&traced);
    return ok;
}

bool cloud_gather(cloud *out, const subject *s, const profile *p, failure *why) {
    const int kept = s->file->plan.recipe.poincare;
    out->range = EMPTY_SPAN;
    return (kept > 0 && kept <= READ_STATES ? read_sections : replay_sections)(out, s, p, why);
}
