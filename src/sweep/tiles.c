#include "sweep/tiles.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "sweep/solver.h"

/* A tile is a run of chains, which advance side by side, a link at a time. */
typedef struct {
    const plan *plan;
    writer *file;
    size_t chains, tile;
    atomic_size_t next_chain;
} tiling;

typedef struct {
    tiling *shared;
    solver solver;
    pthread_t thread;
    size_t count; /* chains in the tile under way */
    size_t *indices;
    point *points;
    uint32_t *members, *words; /* for an ensemble's starts */
    results results;
    size_t statuses[STATUS_COUNT];
    bool ok;
    failure why;
} worker;

/* The results still hold the link before. A chain that has overflowed starts afresh. */
static const double *last_end(const worker *w, size_t link, size_t i) {
    const double *end = results_doubles(&w->results, DATASET_STATE, i);
    return link > 0 && !isnan(end[0]) ? end : NULL;
}

static bool scatter_starts(worker *w, size_t link) {
    const plan *p = w->shared->plan;
    backend *b = w->solver.backend;
    for (int block = 0; block < plan_start_blocks(p); block++) {
        if (!b->draw(b, p->recipe.seed, (uint64_t)block, w->members, w->count, w->words, &w->why))
            return false;
        for (size_t i = 0; i < w->count; i++)
            if (!last_end(w, link, i))
                plan_scatter(p, block, w->words + 4 * i, &w->points[i]);
    }
    return true;
}

static bool place_points(worker *w, size_t first_chain, size_t link) {
    const plan *p = w->shared->plan;
    bool afresh = false;
    for (size_t i = 0; i < w->count; i++) {
        const double *end = last_end(w, link, i);
        w->indices[i] = plan_chain_index(p, first_chain + i, link);
        plan_point(p, w->indices[i], &w->points[i]);
        w->members[i] = w->points[i].member;
        if (end)
            point_start_at(&w->points[i], &p->model, end);
        afresh = afresh || !end;
    }
    return !afresh || scatter_starts(w, link);
}

static bool save_results(worker *w) {
    for (size_t i = 0; i < w->count; i++)
        w->statuses[*results_int8(&w->results, DATASET_STATUS, i)]++;
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++)
        if (w->results.column[id] &&
            !writer_put(w->shared->file, id, w->indices, w->count, w->results.column[id], &w->why))
            return false;
    return true;
}

static bool take_tiles(worker *w) {
    tiling *t = w->shared;
    for (size_t first; (first = atomic_fetch_add(&t->next_chain, t->tile)) < t->chains;) {
        w->count = size_min(t->tile, t->chains - first);
        for (size_t link = 0; link < plan_links(t->plan); link++)
            if (!place_points(w, first, link) ||
                !solver_run(&w->solver, &t->plan->recipe, w->points, w->count, &w->results,
                            &w->why) ||
                !save_results(w))
                return false;
    }
    return true;
}

static void *work(void *own) {
    worker *w = own;
    const size_t tile = w->shared->tile;
    w->indices = malloc(tile * sizeof *w->indices);
    w->points = malloc(tile * sizeof *w->points);
    w->members = malloc(tile * sizeof *w->members);
    w->words = malloc(tile * 4 * sizeof *w->words);
    w->ok = ((w->indices && w->points && w->members && w->words) || NO_MEMORY(&w->why)) &&
            results_create(&w->results, &w->shared->plan->recipe, tile, &w->why) && take_tiles(w);
    if (!w->ok)
        monitor_stop(w->solver.monitor);
    results_free(&w->results);
    solver_free(&w->solver);
    free(w->indices);
    free(w->points);
    free(w->members);
    free(w->words);
    return NULL;
}

/* DUFFING_TILE and DUFFING_SLICE cut the work finer, to show that the cuts change nothing. */
static size_t limit_from(const char *variable, size_t usual) {
    const char *text = getenv(variable);
    const long limit = text ? strtol(text, NULL, 10) : 0;
    return limit > 0 ? size_min((size_t)limit, usual) : usual;
}

/* Equal tiles, as many for one worker as for another, so that none is left to finish alone. */
static size_t tile_size(const worker *first, size_t workers) {
    const tiling *t = first->shared;
    const size_t most = solver_tile(&first->solver, &t->plan->recipe);
    const size_t round = first->solver.backend->round;
    const size_t tiles = (t->chains + most * workers - 1) / (most * workers) * workers;
    const size_t rounds = ((t->chains + tiles - 1) / tiles + round - 1) / round;
    return limit_from("DUFFING_TILE", size_min(size_min(rounds * round, most), t->chains));
}

bool tiles_run(const plan *p, const crew *c, writer *file, monitor *m,
               size_t statuses[STATUS_COUNT], failure *why) {
    tiling shared = {.plan = p, .file = file, .chains = p->points / plan_links(p)};
    worker workers[GPU_STREAMS];
    const int slice_limit = (int)limit_from("DUFFING_SLICE", INT32_MAX);
    for (int i = 0; i < GPU_STREAMS; i++)
        workers[i] = (worker){
            .shared = &shared,
            .solver = {.backend = c->members[i], .monitor = m, .slice_limit = slice_limit}};
    shared.tile = tile_size(workers, (size_t)c->count);
    int started = 1; /* this thread is the first, and takes the tiles of any that cannot start */
    while (started < c->count &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(workers);
    bool ok = true;
    for (const worker *w = workers; w < workers + started; w++) {
        if (w > workers)
            pthread_join(w->thread, NULL);
        for (int s = 0; s < STATUS_COUNT; s++)
            statuses[s] += w->statuses[s];
        /* One worker's failure interrupts the others, and is the cause to report. */
        if (!w->ok && (ok || why->code == DUFFING_INTERRUPTED))
            *why = w->why;
        ok = ok && w->ok;
    }
    return ok;
}
