#include "study/sweep.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/spectrum.h"
#include "base/array.h"
#include "base/timer.h"
#include "study/basins.h"
#include "study/follow/follow.h"
#include "study/notes.h"
#include "study/tiles.h"

#define PROGRESS_SECONDS 0.1

typedef struct {
    plan plan;
    workload work;
    const struct ranks *others;
    store *store;
    sink *sink;
    device_set devices;
    monitor *monitor;
    attractor_list attractors;
    followed_table table;
    run_record *record;
    failure *why;
    bool computed;
    bool served;         /* the other ranks, */
    failure their_cause; /* or else why not */
} run;

/* Tracing follows few orbits for long, which suits the CPU whatever ran the sweep. */
static bool find_basins(run *r) {
    const int threads = r->plan.settings->threads;
    solver follower = {.backend = cpu_open(threads == AUTOMATIC ? 0 : threads, r->why),
                       .monitor = r->monitor};
    if (!follower.backend)
        return false;
    const bool ok =
        basins_find(&r->plan, r->store->saved, r->sink, &follower, &r->attractors, r->why);
    solver_free(&follower);
    follower.backend->close(follower.backend);
    columns_resize(&r->plan.columns, EXTENT_ATTRACTOR, size_max(1, r->attractors.most));
    return ok;
}

static void *serve(void *own) {
    run *r = own;
    r->served = r->others->serve(&r->plan, r->sink, r->monitor, &r->their_cause);
    return NULL;
}

static bool take_tiles(run *r) {
    const struct ranks *others = r->others;
    pthread_t server;
    r->sink->processes = others ? others->processes : 1;
    const int cause = others ? pthread_create(&server, NULL, serve, r) : 0;
    if (cause != 0)
        return FAIL(r->why, "cannot start a thread: %s", strerror(cause));
    bool ok = tiles_run(&r->plan, &r->work, &r->devices, r->sink, r->monitor, r->why);
    if (!others)
        return ok;
    pthread_join(server, NULL);
    if (!r->served)
        failure_gather(&ok, r->why, &r->their_cause);
    return ok;
}

static bool settle(run *r) {
    const double began = timer_now();
    const bool ok = r->store->settle(r->store, &r->record->saving_seconds, r->why);
    r->record->saving_seconds +=
        monitor_read(r->monitor, SECONDS_SAVING) / fmax(r->devices.count, 1);
    r->record->file_seconds += timer_now() - began;
    return ok;
}

static void *compute(void *own) {
    run *r = own;
    r->computed = take_tiles(r) && settle(r);
    r->record->steps = monitor_read(r->monitor, STEPS_TAKEN);
    r->record->kernel_seconds = monitor_read(r->monitor, SECONDS_BUSY);
    r->computed = r->computed && (!r->plan.basins || find_basins(r));
    return NULL;
}

static bool ends_soon(pthread_t thread) {
    const struct timespec until = timer_deadline(PROGRESS_SECONDS);
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

/* The work goes to another thread, so that this one is free to report and to hear a stop. */
static bool compute_and_watch(run *r, void *(*work)(void *), const listener *to) {
    pthread_t thread;
    const int cause = pthread_create(&thread, NULL, work, r);
    if (cause != 0)
        return FAIL(r->why, "cannot start a thread: %s", strerror(cause));
    do {
        const double share =
            monitor_read(r->monitor, STEPS_DONE) / monitor_read(r->monitor, STEPS_EXPECTED);
        if (to->progress && to->progress(to->user, fmin(fmax(share, 0), 1)) != 0)
            monitor_stop(r->monitor);
    } while (!ends_soon(thread));
    return r->computed;
}

static bool count_statuses(run *r, size_t counts[STATUS_COUNT]) {
    enum { CHUNK = 2048 };
    size_t indices[CHUNK];
    int8_t statuses[CHUNK];
    memset(counts, 0, STATUS_COUNT * sizeof *counts);
    for (size_t first = 0; first < r->plan.points; first += CHUNK) {
        const size_t count = size_min(CHUNK, r->plan.points - first);
        for (size_t i = 0; i < count; i++)
            indices[i] = first + i;
        if (!r->sink->get(r->sink, COLUMN_STATUS, indices, count, statuses, r->why))
            return false;
        for (size_t i = 0; i < count; i++)
            counts[(uint8_t)statuses[i] % STATUS_COUNT]++;
    }
    return true;
}

static bool open_devices(run *r, const listener *to) {
    const struct ranks *others = r->others;
    r->work = workload_of(&r->plan);
    if (!devices_open(&r->plan, &r->work, others, to, &r->devices, r->why))
        return false;
    if (others && others->processes > 1)
        phrase_add(&r->devices.name, " on the first of %d MPI ranks", others->processes);
    r->monitor = monitor_create();
    monitor_add(r->monitor, STEPS_EXPECTED, r->work.steps);
    return r->monitor || NO_MEMORY(r->why);
}

static bool start_store(run *r, const listener *to) {
    size_t statuses[STATUS_COUNT];
    const double began = timer_now();
    r->sink = r->store->start(r->store, r->why);
    r->record->file_seconds = timer_now() - began;
    if (!r->sink || !r->sink->resumed)
        return r->sink != NULL;
    if (!count_statuses(r, statuses))
        return false;
    const size_t done = r->plan.points - statuses[STATUS_PENDING];
    monitor_add(r->monitor, STEPS_EXPECTED, -r->work.steps * (double)done / (double)r->plan.points);
    tell(to, DUFFING_NOTE, "resuming %s.partial, with %zu of %zu point%s done%s", r->store->path,
         done, r->plan.points, plural(r->plan.points),
         r->sink->checkpointed && done < r->plan.points ? ", and checkpoints of work under way"
                                                        : "");
    return true;
}

static bool finish(run *r) {
    const double began = timer_now();
    r->record->results = r->store->finish(r->store, r->devices.name.text, &r->attractors, r->why);
    r->record->file_seconds += timer_now() - began;
    return r->record->results &&
           (!r->store->path || (r->record->path = strdup(r->store->path)) || NO_MEMORY(r->why));
}

/* Whatever can be refused is tried before anything slow. */
static bool sweep(run *r, const listener *to) {
    size_t statuses[STATUS_COUNT];
    if (!open_devices(r, to) || !start_store(r, to))
        return false;
    r->record->points = (double)r->plan.points;
    notes_describe(&r->plan, to);
    notes_advise(&r->plan, to);
    if (!compute_and_watch(r, compute, to) || !count_statuses(r, statuses))
        return false;
    if (r->attractors.recalled > 0)
        tell(to, DUFFING_NOTE,
             "the search for attractors had saved %zu of its %zu set%s of parameters",
             r->attractors.recalled, r->attractors.slice_count, plural(r->attractors.slice_count));
    if (statuses[STATUS_PENDING] > 0)
        return FAIL(r->why, "%zu points were left undone", statuses[STATUS_PENDING]);
    if (!finish(r))
        return false;
    notes_warn(&r->plan, statuses, to);
    return true;
}

static void *compute_table(void *own) {
    run *r = own;
    r->computed = follow_run(&r->plan, r->monitor, &r->table, r->why);
    r->record->steps = monitor_read(r->monitor, STEPS_TAKEN);
    r->record->kernel_seconds = monitor_read(r->monitor, SECONDS_BUSY);
    return NULL;
}

static bool deliver_table(run *r) {
    size_t *indices = allocated(malloc(r->plan.points * sizeof *indices), r->why);
    for (size_t i = 0; indices && i < r->plan.points; i++)
        indices[i] = i;
    const bool ok =
        indices && r->sink->deliver(r->sink, indices, r->plan.points, &r->table.rows, 1, r->why);
    free(indices);
    return ok;
}

/* The file is laid out only once the rows are known. */
static bool follow(run *r, const listener *to) {
    notes_describe(&r->plan, to);
    notes_advise(&r->plan, to);
    follow_advise(&r->plan, to);
    if (!(r->monitor = allocated(monitor_create(), r->why)) ||
        !compute_and_watch(r, compute_table, to))
        return false;
    r->record->points = (double)r->plan.points, r->devices.name = r->table.device;
    if (!start_store(r, to) || !deliver_table(r) || !settle(r) || !finish(r))
        return false;
    follow_warn(&r->plan, &r->table, to);
    return true;
}

static bool carry_out(run *r, const listener *to) {
    if (!r->store->complete)
        return (r->plan.settings->follow ? follow : sweep)(r, to);
    tell(to, DUFFING_NOTE, "the run had finished, so %s is not computed again", r->store->path);
    return finish(r);
}

bool run_sweep(const settings *s, store_opener *open_store, const struct ranks *others,
               const listener *to, run_record *record, failure *why) {
    const double began = timer_now();
    run_record_free(record);
    run *r = allocated(calloc(1, sizeof *r), why); /* a caller's stack may be small */
    if (!r)
        return false;
    r->others = others, r->record = record, r->why = why;
    const bool ok = plan_make(&r->plan, s, why) &&
                    (r->plan.spec.highest_frequency == 0 || spectrum_prepare(why)) &&
                    (r->store = open_store(&r->plan, to, why)) && carry_out(r, to);
    attractor_list_free(&r->attractors);
    follow_free(&r->table);
    monitor_destroy(r->monitor);
    devices_close(&r->devices);
    if (r->store)
        r->store->close(r->store, ok ? NULL : why);
    plan_free(&r->plan);
    free(r);
    record->seconds = timer_now() - began;
    if (!ok)
        run_record_free(record);
    return ok;
}

void run_record_free(run_record *record) {
    free(record->path);
    arrays_close(record->results);
    *record = (run_record){0};
}
