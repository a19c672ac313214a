#include "sweep/run.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "store/destination.h"
#include "sweep/basins.h"
#include "sweep/commentary.h"
#include "sweep/tiles.h"

enum { PROGRESS_NANOSECONDS = 100000000, NANOSECONDS = 1000000000 };

typedef struct {
    plan plan;
    writer *file;
    crew crew;
    monitor *monitor;
    size_t statuses[STATUS_COUNT];
    census attractors;
    run_record *record;
    failure *why;
    bool computed;
} run;

/* Tracing follows few orbits for long, which suits the CPU whatever ran the sweep. */
static bool find_basins(run *r) {
    const int threads = r->plan.settings->threads;
    solver follower = {.backend = cpu_open_best(threads == AUTOMATIC ? 0 : threads, r->why),
                       .monitor = r->monitor};
    if (!follower.backend)
        return false;
    const bool ok = basins_find(&r->plan, r->file, &follower, &r->attractors, r->why);
    solver_free(&follower);
    follower.backend->close(follower.backend);
    return ok;
}

static void *compute(void *own) {
    run *r = own;
    r->computed = tiles_run(&r->plan, &r->crew, r->file, r->monitor, r->statuses, r->why);
    r->record->steps = monitor_kernel_steps(r->monitor);
    r->record->kernel_seconds = monitor_kernel_seconds(r->monitor);
    r->computed = r->computed && (!r->plan.basins || find_basins(r));
    return NULL;
}

static bool ends_soon(pthread_t thread) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += PROGRESS_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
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

static bool open_crew(run *r, const listener *to) {
    const workload work = choice_workload(&r->plan);
    const double began = monitor_now();
    if (!choice_open(&r->plan, &work, to, &r->crew, r->why))
        return false;
    r->record->start_seconds = monitor_now() - began;
    snprintf(r->record->backend, sizeof r->record->backend, "%s", r->crew.members[0]->name);
    r->monitor = monitor_create();
    monitor_expect(r->monitor, work.steps);
    return r->monitor || NO_MEMORY(r->why);
}

/* Whatever can be refused is tried before anything slow. */
static bool carry_out(run *r, const settings *s, const listener *to) {
    if (!plan_make(&r->plan, s, r->why))
        return false;
    r->record->path = destination_choose(&r->plan, r->why);
    r->file = r->record->path ? writer_open(r->record->path, &r->plan, r->why) : NULL;
    if (!r->file || !open_crew(r, to))
        return false;
    commentary_describe(&r->plan, to);
    commentary_advise(&r->plan, to);
    if (!compute_and_watch(r, to) ||
        !writer_commit(r->file, r->record->backend, &r->attractors, r->why))
        return false;
    commentary_warn(&r->plan, r->statuses, to);
    return true;
}

bool run_sweep(const settings *s, const listener *to, run_record *record, failure *why) {
    const double began = monitor_now();
    run r = {.record = record, .why = why};
    *record = (run_record){0};
    const bool ok = carry_out(&r, s, to);
    census_free(&r.attractors);
    monitor_destroy(r.monitor);
    crew_close(&r.crew);
    writer_close(r.file);
    plan_free(&r.plan);
    if (!ok) {
        free(record->path);
        record->path = NULL;
    }
    record->seconds = monitor_now() - began;
    return ok;
}
