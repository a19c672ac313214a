#include "plot/refine.h"

#include <stdlib.h>
#include <string.h>

#include "plot/plane.h"

enum { PARTS = 16, ROUNDS = 6, MOST_GAPS = 4096 };

#define WIDEST_GAP 0.02 /* of a variable's range */

/* Lists the samples that a gap follows. */
static size_t find_gaps(track path, size_t *gaps) {
    double widest[MAX_DIM];
    for (int v = 0; v < path.model->dimension; v++)
        widest[v] = WIDEST_GAP * span_width(span_framed(track_span(path, v)));
    size_t count = 0;
    for (size_t i = 1; i < path.count && count <= MOST_GAPS; i++) {
        bool wide = false;
        for (int v = 0; v < path.model->dimension; v++)
            wide =
                wide || (!plane_wraps(path, i, v) &&
                         fabs(track_state(path, i)[v] - track_state(path, i - 1)[v]) > widest[v]);
        if (wide)
            gaps[count++] = i - 1;
    }
    return count;
}

static bool run_gaps(const orbit *o, const size_t *gaps, size_t count, results *out, failure *why) {
    run_spec r = spec_onward(&o->spec, 1);
    r.lap = true, r.lyapunov = o->spec.lyapunov, r.trajectory = 1, r.samples = PARTS;
    point *points = malloc(count * sizeof *points);
    if (!points)
        return NO_MEMORY(why);
    for (size_t k = 0; k < count; k++) {
        points[k] = o->point;
        points[k].duration = orbit_time(o, gaps[k] + 1) - orbit_time(o, gaps[k]);
        point_start_at(&points[k], r.model, track_state(o->path, gaps[k]));
    }
    const bool ok = replay_run(&r, points, count, out, why);
    free(points);
    return ok;
}

static bool merge(orbit *o, const size_t *gaps, size_t count, const results *found, failure *why) {
    const size_t n = (size_t)o->path.model->dimension, most = o->path.count + count * (PARTS - 1);
    double *times = malloc(most * (1 + n) * sizeof *times);
    if (!times)
        return NO_MEMORY(why);
    double *states = times + most;
    size_t filled = 0;
    for (size_t i = 0, k = 0; i < o->path.count; i++) {
        times[filled] = orbit_time(o, i);
        memcpy(states + n * filled++, track_state(o->path, i), n * sizeof *states);
        if (k == count || gaps[k] != i)
            continue;
        const track parts =
            track_last(track_of(o->path.model, found, COLUMN_TRAJECTORY, k++), PARTS);
        const double step = (orbit_time(o, i + 1) - orbit_time(o, i)) / PARTS;
        for (size_t part = 1; part < PARTS && isfinite(*track_state(parts, part - 1)); part++) {
            times[filled] = orbit_time(o, i) + step * (double)part;
            memcpy(states + n * filled++, track_state(parts, part - 1), n * sizeof *states);
        }
    }
    free(o->times);
    o->times = times, o->path.states = states, o->path.count = filled;
    return true;
}

bool refine_path(orbit *o, failure *why) {
    const model *m = o->spec.model;
    if (!m->kind->segmented || m->drifts || !methods[o->point.method].adaptive)
        return true;
    size_t gaps[MOST_GAPS + 1];
    bool ok = true;
    for (int round = 0; ok && round < ROUNDS; round++) {
        const size_t count = find_gaps(o->path, gaps);
        if (count == 0 || count > MOST_GAPS)
            break;
        results found = {0};
        ok = run_gaps(o, gaps, count, &found, why) && merge(o, gaps, count, &found, why);
        results_free(&found);
    }
    return ok;
}
