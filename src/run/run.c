#include "run/run.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/timer.h"
#include "run/basins.h"
#include "run/checkpoint.h"
#include "run/commentary.h"
#include "run/partners.h"
#include "run/tiles.h"
#include "store/destination.h"
#include "store/writer.h"

#define PROGRESS_SECONDS 0.1

typedef struct {
    plan plan;
    workload work;
    writer *file;
    depot *depot;
    crew crew;
    monitor *monitor;
    census attractors;
    run_record *record;
    failure *why;
    bool computed;
    bool served;         /* the partners, */
    failure their_cause; /* or else why not */
} run;

/* Tracing follows few orbits for long, which suits the CPU whatever ran the sweep. */
static bool find_basins(run *r) {
    const int threads = r->plan.settings->threads;
    solver follower = {.backend = cpu_open_best(threads == AUTOMATIC ? 0 : threads, r->why),
                       .monitor = r->monitor};
    if (!follower.backend)
        return false;
    const bool ok =
        basins_find(writer_partial(r->file), r->depot, &follower, &r->attractors, r->why);
    solver_free(&follower);
    follower.backend->close(follower.backend);
    return ok;
}

static void *serve(void *own) {
    run *r = own;
    r->served = r->plan.settings->partners->serve(r->depot, r->monitor, &r->their_cause);
    return NULL;
}

static bool take_tiles(run *r) {
    const struct partners *others = r->plan.settings->partners;
    pthread_t server;
    r->depot->processes = others ? others->processes : 1;
    const int cause = others ? pthread_create(&server, NULL, serve, r) : 0;
    if (cause != 0)
        return FAIL(r->why, "cannot start a thread: %s", strerror(cause));
    bool ok = tiles_run(&r->work, &r->crew, r->depot, r->monitor, r->why);
    if (!others)
        return ok;
    pthread_join(server, NULL);
    if (!r->served)
        failure_gather(&ok, r->why, &r->their_cause);
    return ok;
}

static bool settle(run *r) {
    const double began = timer_now();
    const bool ok = writer_settle(r->file, &r->record->saving_seconds, r->why);
    r->record->saving_seconds += monitor_saving_seconds(r->monitor) / r->crew.count;
    r->record->file_seconds += timer_now() - began;
    return ok;
}

static void *compute(void *own) {
    run *r = own;
    r->computed = take_tiles(r) && settle(r);
    r->record->steps = monitor_kernel_steps(r->monitor);
    r->record->kernel_seconds = monitor_kernel_seconds(r->monitor);
    r->computed = r->computed && (!r->plan.basins || find_basins(r));
    return NULL;
}

static bool ends_soon(pthread_t thread) {
    const struct timespec until = timer_deadline(PROGRESS_SECONDS);
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

/* The work goes to another thread, so that this one is free to report and to hear a stop. */
static bool compute_and_watch(run *r, const listener *to) {
    pthread_t thread;
    const int cause = pthread_create(&thread, NULL, compute, r);
    if (cause != 0)
        return FAIL(r->why, "cannot start a thread: %s", strerror(cause));
    do {
        if (to->progress && to->progress(to->user, monitor_share(r->monitor)) != 0)
            monitor_stop(r->monitor);
    } while (!ends_soon(thread));
    return r->computed;
}

static bool count_statuses(run *r, size_t counts[STATUS_COUNT]) {
    enum { CHUNK = 8192 };
    size_t indices[CHUNK];
    int8_t statuses[CHUNK];
    memset(counts, 0, STATUS_COUNT * sizeof *counts);
    for (size_t first = 0; first < r->plan.points; first += CHUNK) {
        const size_t count = size_min(CHUNK, r->plan.points - first);
        for (size_t i = 0; i < count; i++)
            indices[i] = first + i;
        if (!r->depot->get(r->depot, DATASET_STATUS, indices, count, statuses, r->why))
            return false;
        for (size_t i = 0; i < count; i++)
            counts[(uint8_t)statuses[i] % STATUS_COUNT]++;
    }
    return true;
}

static bool open_crew(run *r, const listener *to) {
    const struct partners *others = r->plan.settings->partners;
    r->work = choice_workload(&r->plan);
    if (!choice_open(&r->plan, &r->work, to, &r->crew, r->why))
        return false;
    r->record->backend = r->crew.name;
    if (others && others->processes > 1)
        phrase_add(&r->record->backend, " on the first of %d MPI ranks", others->processes);
    r->monitor = monitor_create();
    monitor_expect(r->monitor, r->work.steps);
    return r->monitor || NO_MEMORY(r->why);
}

static bool start_file(run *r, const listener *to) {
    size_t statuses[STATUS_COUNT];
    const char *reason = writer_would_discard(r->file);
    if (reason)
        tell(to, DUFFING_WARNING, "starting afresh in place of %s.partial, as %s", r->record->path,
             reason);
    const double began = timer_now();
    r->depot = writer_start(r->file, checkpoint_seating(&r->plan.recipe), r->why);
    r->record->file_seconds = timer_now() - began;
    if (!r->depot || !r->depot->resumed)
        return r->depot != NULL;
    if (!count_statuses(r, statuses))
        return false;
    const size_t done = r->plan.points - statuses[STATUS_PENDING];
    monitor_expect(r->monitor, -r->work.steps * (double)done / (double)r->plan.points);
    tell(to, DUFFING_NOTE, "resuming %s.partial, with %zu of %zu point%s done%s", r->record->path,
         done, r->plan.points, plural(r->plan.points),
         r->depot->checkpointed && done < r->plan.points ? ", and checkpoints of work under way"
                                                         : "");
    return true;
}

/* Whatever can be refused is tried before anything slow. */
static bool carry_out(run *r, const settings *s, const listener *to) {
    size_t statuses[STATUS_COUNT];
    if (!plan_make(&r->plan, s, r->why))
        return false;
    r->record->path = destination_choose(&r->plan, to, r->why);
    r->file = r->record->path ? writer_open(r->record->path, &r->plan, r->why) : NULL;
    if (r->file && writer_is_complete(r->file)) {
        tell(to, DUFFING_NOTE, "the run had finished, so %s is not computed again",
             r->record->path);
        phrase_add(&r->record->backend, "none, as the run had finished");
        return writer_commit(r->file, NULL, NULL, r->why);
    }
    if (!r->file || !open_crew(r, to) || !start_file(r, to))
        return false;
    commentary_describe(&r->plan, to);
    commentary_advise(&r->plan, to);
    if (!compute_and_watch(r, to) || !count_statuses(r, statuses))
        return false;
    if (statuses[STATUS_PENDING] > 0)
        return FAIL(r->why, "%zu points were left undone", statuses[STATUS_PENDING]);
    const double began = timer_now();
    if (!writer_commit(r->file, r->record->backend.text, &r->attractors, r->why))
        return false;
    r->record->file_seconds += timer_now() - began;
    commentary_warn(&r->plan, statuses, to);
    return true;
}

bool run_sweep(const settings *s, const listener *to, run_record *record, failure *why) {
    const double began = timer_now();
    run r = {.record = record, .why = why};
    *record = (run_record){0};
    const bool ok = carry_out(&r, s, to);
    census_free(&r.attractors);
    monitor_destroy(r.monitor);
    crew_close(&r.crew);
    if (writer_close(r.file, !ok && why->code == DUFFING_INTERRUPTED)) {
        const failure cause = *why;
        failure_set(why, cause.code,
                    "%.1200s; %.600s.partial has the work so far, and --resume goes on from there",
                    cause.message, record->path);
    }
    plan_free(&r.plan);
    if (!ok) {
        free(record->path);
        record->path = NULL;
    }
    record->seconds = timer_now() - began;
    return ok;
}
