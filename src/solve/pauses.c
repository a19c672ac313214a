#include "solve/pauses.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_SAVED = 2 * MAX_PERIOD }; /* periods of a forced run */
enum { FLOW_PAUSES = 4, FEWEST_FIXED_STEPS = 8192, FIRST_MAP_PAUSE = 1024 };

static int forced_pause(const run_spec *r, int part) {
    const long long periods = (long long)FIRST_PAUSE << part;
    return periods + LEAST_SAVED <= spec_length(r) ? (int)periods : spec_length(r);
}

/* After a sixteenth of the measured time, an eighth, a quarter and a half. Before a few thousand
 * fixed steps a pause would cost more than it is likely to save. */
static int flow_pause(const run_spec *r, int part) {
    const double steps = r->steps == AUTOMATIC ? FEWEST_AUTOMATIC_STEPS : r->steps;
    for (int halvings = FLOW_PAUSES; halvings > 0; halvings--) {
        const int measured = r->periods >> halvings, pause = r->transient + measured;
        if (measured > 0 && (r->method->adaptive || pause * steps >= FEWEST_FIXED_STEPS) &&
            part-- == 0)
            return pause;
    }
    return spec_length(r);
}

/* To settle a point costs the host as much as some thousand iterations do. */
static int map_pause(const run_spec *r, int part) {
    const long long iterations = (long long)FIRST_MAP_PAUSE << 2 * part;
    return 4 * iterations <= spec_length(r) ? (int)iterations : spec_length(r);
}

int part_end(const run_spec *r, int part) {
    static int (*const pause[MODEL_KINDS])(const run_spec *, int) = {
        [MODEL_FORCED] = forced_pause, [MODEL_FLOW] = flow_pause, [MODEL_MAP] = map_pause};
    if (part < 0)
        return 0;
    return r->settles ? pause[r->model->kind->id](r, part) : spec_length(r);
}

bool pauses_reach_closing(const run_spec *r, const job *j) {
    int last = 0;
    for (int part = 0; part_end(r, part) < j->periods; part++)
        last = part_end(r, part);
    return last > 0 && (r->method->adaptive || last >= job_closes_from(j));
}

double attempt_periods_saved(const pass *p, const attempt *a) {
    if (a->window == 0)
        return 0;
    const run_spec r = attempt_spec(p, a);
    const int part = part_of(a->window), begin = part_end(&r, part - 1);
    const double in_period = ceil((double)a->next.steps / steps_window(&r));
    return r.method->adaptive
               ? begin
               : fmin(begin + (double)window_in_part(a->window) / in_period, part_end(&r, part));
}

/* Each period that is hinted at takes laps of its own, one after another, and a GPU is no faster at
 * those for a few points than for many. So their time goes with the square of the longest. */
static int longest_period_sought(int pause) {
    return (int)fmin(sqrt(pause / 2.0), MAX_PERIOD);
}

void part_enter(pass *p, int part, long long window) {
    batch *b = &p->batch;
    job *j = &b->job;
    p->part = part, b->from = window, b->steps = 0;
    j->begin = part_end(&p->spec, part - 1), j->end = part_end(&p->spec, part);
    j->goal = (double)j->end / j->periods;
    j->returns = j->end < j->periods ? longest_period_sought(j->end) : 0;
    for (int g = 0; g < b->group_count; g++)
        b->steps += (double)p->groups[g].steps * (double)p->filled[g] * (j->end - j->begin);
}

/* Lists where each lane's entry of row 0 is to come from. No lane moves to a later place, and a
 * spare one repeats its neighbour, so the rows can be moved from the front within their memory. */
static size_t close_gaps(pass *p, size_t *sources) {
    const size_t width = p->width;
    size_t lanes = 0;
    for (size_t g = 0; g < (size_t)p->batch.group_count; g++) {
        const job_group group = p->groups[g];
        const size_t filled = p->filled[g];
        for (size_t k = g * width; k < g * width + filled; k++)
            if (!p->attempts[p->owner[k]].ended) {
                p->groups[lanes / width] = group, p->filled[lanes / width] = lanes % width + 1;
                sources[lanes] = pass_lane(p, k).first, p->owner[lanes++] = p->owner[k];
            }
        const bool last =
            g + 1 == (size_t)p->batch.group_count || p->groups[g + 1].steps != group.steps;
        for (; last && lanes % width != 0; lanes++)
            sources[lanes] = pass_lane(p, lanes - 1).first, p->owner[lanes] = p->owner[lanes - 1];
    }
    return lanes;
}

int pause_rows(const pass *p) {
    const batch *b = &p->batch;
    return batch_first_closing(b, b->until) < b->group_count ? b->job.row.count
                                                             : b->job.row.closing;
}

/* Only doubles settle. */
bool pause_regroup(pass *p, int threads, failure *why) {
    batch *b = &p->batch;
    const size_t width = p->width, pitch = width * (size_t)b->host_rows;
    const int rows = pause_rows(p);
    size_t *sources = calloc((size_t)b->group_count * width, sizeof *sources);
    if (!sources)
        return NO_MEMORY(why);
    const size_t groups = close_gaps(p, sources) / width;
#pragma omp parallel for num_threads(threads) if (groups * width > WORTH_THREADS)
    for (int row = 0; row < rows; row++) {
        double *first = (double *)b->job.data + (size_t)row * width;
        for (size_t g = 0; g < groups; g++)
            for (size_t k = 0; k < width; k++)
                first[g * pitch + k] = first[sources[g * width + k]];
    }
    b->group_count = (int)groups;
    free(sources);
    return true;
}
