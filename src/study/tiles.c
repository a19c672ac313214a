#include "study/tiles.h"

#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "solve/solver.h"

enum { WORTH_THREADS = 4096 }; /* points */

/* A tile is a run of chains, which advance side by side, a link at a time. */
typedef struct {
    const plan *plan;
    const workload *work;
    solver solver;
    pthread_t thread;
    size_t tile;
    size_t reserve; /* it leaves the last this many chains to faster devices */
    /* For each chain of the tile: */
    double *ends;     /* where its last link here ended */
    size_t *reached;  /* the link after that one, or 0 */
    bool may_be_done; /* some of the tile's next links, by an earlier run */
    /* For each point of the link under way: */
    size_t *chains, *indices;
    int8_t *statuses;
    point_list points;
    results results;
    bool ok;
    failure why;
} worker;

/* Lists those of the link's `*count` points that are still to do. */
static bool list_pending(worker *w, size_t first_chain, size_t link, size_t *count) {
    sink *d = w->solver.sink;
    for (size_t i = 0; i < *count; i++)
        w->chains[i] = i, w->indices[i] = plan_chain_index(w->plan, first_chain + i, link);
    if (!w->may_be_done)
        return true;
    if (!d->get(d, COLUMN_STATUS, w->indices, *count, w->statuses, &w->why))
        return false;
    size_t pending = 0;
    for (size_t i = 0; i < *count; i++)
        if (w->statuses[i] == STATUS_PENDING)
            w->chains[pending] = i, w->indices[pending++] = w->indices[i];
    w->may_be_done = pending < *count;
    *count = pending;
    return true;
}

static double *end_of(const worker *w, size_t i) {
    return w->ends + w->chains[i] * (size_t)model_handed_on(&w->plan->model);
}

/* Notes the states among the results as the ends of the links before `next`. A chain starts afresh
 * after a link that has stopped, as after one that has no state. */
static void keep_ends(worker *w, size_t next, size_t count) {
    const column_id end = column_handed_on(&w->plan->model);
    for (size_t i = 0; i < count; i++) {
        if (w->reached[w->chains[i]] == next)
            continue;
        memcpy(end_of(w, i), results_doubles(&w->results, end, i), w->plan->columns.at[end].bytes);
        if (*results_int8(&w->results, COLUMN_STATUS, i) == STATUS_STOPPED)
            *end_of(w, i) = NAN;
        w->reached[w->chains[i]] = next;
    }
}

/* The end of a link that an earlier run has done comes from the sink. */
static bool recall_ends(worker *w, size_t first_chain, size_t link, size_t count) {
    sink *d = w->solver.sink;
    const column_id end = column_handed_on(&w->plan->model);
    bool at_hand = true;
    for (size_t i = 0; i < count; i++)
        at_hand = at_hand && w->reached[w->chains[i]] == link;
    if (!at_hand) {
        for (size_t i = 0; i < count; i++)
            w->indices[i] = plan_chain_index(w->plan, first_chain + w->chains[i], link - 1);
        if (!d->get(d, end, w->indices, count, w->results.data[end], &w->why) ||
            !d->get(d, COLUMN_STATUS, w->indices, count, w->results.data[COLUMN_STATUS], &w->why))
            return false;
        keep_ends(w, link, count);
    }
    return true;
}

static bool take_link(worker *w, size_t first_chain, size_t link, size_t count) {
    if (!list_pending(w, first_chain, link, &count))
        return false;
    if (count == 0)
        return true;
    if (link > 0 && !recall_ends(w, first_chain, link, count))
        return false;
#pragma omp parallel for num_threads(w->solver.backend->host_threads) if (count > WORTH_THREADS)
    for (size_t i = 0; i < count; i++)
        plan_point_after(w->plan, plan_chain_index(w->plan, first_chain + w->chains[i], link),
                         link > 0 ? end_of(w, i) : NULL, points_at(w->points, i));
    if (!solver_run(&w->solver, &w->plan->spec, w->points, count, &w->results, &w->why))
        return false;
    if (w->plan->chained)
        keep_ends(w, link + 1, count);
    return true;
}

static bool take_tiles(worker *w) {
    sink *d = w->solver.sink;
    for (;;) {
        size_t first = 0, count = w->tile;
        if (!d->claim(d, &first, &count, &w->why))
            return false;
        w->may_be_done = d->resumed;
        memset(w->reached, 0, count * sizeof *w->reached);
        for (size_t link = 0; count > 0 && link < plan_links(w->plan); link++)
            if (!take_link(w, first, link, count))
                return false;
        if ((double)(first + count + w->reserve) >= w->work->chains)
            return true;
    }
}

static void *work(void *own) {
    worker *w = own;
    w->reached = malloc(w->tile * sizeof *w->reached);
    w->chains = malloc(w->tile * sizeof *w->chains);
    w->indices = malloc(w->tile * sizeof *w->indices);
    w->statuses = malloc(w->tile * sizeof *w->statuses);
    w->ends = malloc(w->tile * (size_t)model_handed_on(&w->plan->model) * sizeof *w->ends);
    w->points = points_create(&w->plan->model, w->tile);
    w->ok = ((w->reached && w->chains && w->indices && w->statuses && w->ends && w->points.first) ||
             NO_MEMORY(&w->why)) &&
            results_create(&w->results, &w->plan->spec, w->tile, &w->why) && take_tiles(w);
    if (!w->ok)
        monitor_stop(w->solver.monitor);
    results_free(&w->results);
    solver_free(&w->solver);
    free(w->reached);
    free(w->chains);
    free(w->indices);
    free(w->statuses);
    free(w->ends);
    free(w->points.first);
    return NULL;
}

size_t tiles_limit(const char *variable) {
    const char *text = getenv(variable);
    const long limit = text ? strtol(text, NULL, 10) : 0;
    return limit > 0 ? size_min((size_t)limit, INT32_MAX) : 0;
}

/* A worker's share of the chains, in equal tiles, so that none is left to finish alone. Processes
 * of unknown speed take theirs in several helpings. */
static size_t tile_size(const worker *w, double share) {
    enum { HELPINGS = 4 };
    const backend *b = w->solver.backend;
    const int processes = w->solver.sink->processes;
    const double own = ceil(w->work->chains * share / processes);
    const double instructions = w->work->steps / (double)w->plan->points * w->work->instructions;
    const size_t most = solver_tile_in_time(&w->solver, &w->plan->spec, instructions);
    const double tiles =
        fmax(ceil(own / (double)most), processes > 1 && b->in_place ? HELPINGS : 1);
    const size_t even = (size_t)ceil(own / tiles);
    const size_t unit = backend_tile_unit(b, w->plan->spec.precision, even);
    const size_t rounded = size_min((even + unit - 1) / unit * unit, most);
    const size_t usual = size_min(rounded, (size_t)w->work->chains),
                 limit = tiles_limit("DUFFING_TILE");
    return limit > 0 ? size_min(limit, usual) : usual;
}

static void assign(worker *workers, const plan *p, const workload *load, const device_set *c,
                   sink *d, monitor *m) {
    double total = 0;
    for (int i = 0; i < c->count; i++)
        total += c->speed[i];
    for (int i = 0; i < c->count; i++) {
        worker *w = &workers[i];
        w->plan = p, w->work = load;
        w->solver = (solver){.backend = c->members[i],
                             .monitor = m,
                             .sink = d,
                             .slice_limit = (int)tiles_limit("DUFFING_SLICE"),
                             .interval_limit = (int)tiles_limit("DUFFING_LEG")};
        w->tile = tile_size(w, c->speed[i] / total);
        if (c->count > 1 && c->members[i]->in_place) /* what the GPUs do during one of its tiles */
            w->reserve = (size_t)((double)w->tile * (total / c->speed[i] - 1));
    }
}

bool tiles_run(const plan *p, const workload *load, const device_set *c, sink *d, monitor *m,
               failure *why) {
    assert(c->count > 0);
    worker *workers = calloc((size_t)c->count, sizeof *workers);
    if (!workers)
        return NO_MEMORY(why);
    assign(workers, p, load, c, d, m);
    int started = 1; /* this thread is the first, and takes the tiles of any that cannot start */
    while (started < c->count &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(workers);
    bool ok = true;
    for (const worker *w = workers; w < workers + started; w++) {
        if (w > workers)
            pthread_join(w->thread, NULL);
        if (!w->ok)
            failure_gather(&ok, why, &w->why);
    }
    free(workers);
    return ok;
}
