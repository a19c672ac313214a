#include "store/journal.h"

#include <errno.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "base/timer.h"
#include "store/backlog.h"

/* Flushes come this often. One of chains touches as many pages however little it holds, so those
 * are spaced out to take a hundredth of the cores' time at most. */
#define FLUSH_SECONDS 0.25
#define WORK_PER_FLUSH 100

enum { BACKLOG_BYTES = 96 << 20, BLANK_BYTES = 16 << 20, BLANKS = 1 << 15 };

struct journal {
    depot depot;
    const partial_file *file;
    atomic_size_t next_chain;
    atomic_int checkpoints; /* their file, or -1 */
    atomic_bool has_work;
    pthread_t thread;
    bool running;
    double seconds;       /* that it has taken from each core, once it has ended */
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    backlog waiting;
    size_t blanked; /* the points before this one; only the thread changes it */
    bool closing;
    int error; /* the thread's errno */
};

static shelf shelf_of(journal *j, dataset_id id) {
    return id == CHECKPOINTS
               ? (shelf){j->checkpoints, sizeof(state_header), j->depot.seating.cell_bytes}
               : partial_shelf(j->file, id);
}

static int write_blanks(shelf s, size_t first, size_t end, const double *blanks) {
    const size_t count = (end - first) * s.size / sizeof *blanks;
    int error = 0;
    for (size_t done = 0; !error && done < count; done += BLANKS)
        error = file_write(s.file, shelf_place(s, first) + (off_t)(done * sizeof *blanks),
                           size_min(BLANKS, count - done) * sizeof *blanks, blanks);
    return error;
}

/* Pending points hold NaN. A large file gets those piece by piece, ahead of the workers. */
static int blank_some(journal *j) {
    const plan *p = j->file->plan;
    const size_t end =
        size_min(p->points, j->blanked + BLANK_BYTES / results_point_bytes(&p->recipe) + 1);
    double *blanks = malloc(BLANKS * sizeof *blanks);
    int error = blanks ? 0 : ENOMEM;
    for (size_t i = 0; blanks && i < BLANKS; i++)
        blanks[i] = NAN;
    for (dataset_id id = 0; !error && id < SOLVED_DATASETS; id++)
        if (datasets[id].type == TYPE_DOUBLE)
            error = write_blanks(shelf_of(j, id), j->blanked, end, blanks);
    free(blanks);
    pthread_mutex_lock(&j->lock);
    j->blanked = end, j->error = error;
    pthread_cond_broadcast(&j->changed);
    pthread_mutex_unlock(&j->lock);
    return error;
}

static int flush(journal *j, backlog *b) {
    const int checkpoints = j->checkpoints;
    int error = checkpoints >= 0 && fdatasync(checkpoints) != 0 ? errno : 0;
    while (!error && j->blanked < b->end)
        error = blank_some(j);
    if (!error && b->count > 0)
        error = backlog_write(b);
    for (backlog_stretch s = {0}; !error && checkpoints >= 0 && backlog_next(b, &s);)
        seats_vacate(j->depot.seating, shelf_of(j, CHECKPOINTS), j->file->plan, s.indices, s.count);
    return error;
}

static bool is_full(const journal *j) {
    return backlog_bytes(&j->waiting) >= BACKLOG_BYTES;
}

/* Waits until a flush is due, and swaps `spare` for the backlog. Returns whether it is the last. */
static bool take_backlog(journal *j, const struct timespec *due, backlog *spare) {
    backlog_clear(spare);
    pthread_mutex_lock(&j->lock);
    while (!j->closing && !is_full(j) && pthread_cond_timedwait(&j->changed, &j->lock, due) == 0)
        continue;
    const backlog taken = j->waiting;
    j->waiting = *spare, *spare = taken;
    const bool last = j->closing;
    pthread_cond_broadcast(&j->changed);
    pthread_mutex_unlock(&j->lock);
    return last;
}

/* The links of chains lie scattered over the file, so all their data wait to be written together.
 * Other points are written by their workers, and only their statuses wait. */
static backlog empty_backlog(const partial_file *file) {
    return (backlog){.file = file, .first = file->plan->chained ? 0 : DATASET_STATUS};
}

static void *keep_flushing(void *own) {
    journal *j = own;
    backlog taken = empty_backlog(j->file);
    double pause = FLUSH_SECONDS;
    /* After a power cut, statuses that had not reached the disk would read as ok. */
    int error = j->file->resumed || fdatasync(j->file->file) == 0 ? 0 : errno;
    for (bool last = false; !last && !error;) {
        const struct timespec due = timer_deadline(pause);
        const double enough = timer_now() + FLUSH_SECONDS;
        while (!error && j->blanked < j->file->plan->points && timer_now() < enough)
            error = blank_some(j);
        last = take_backlog(j, &due, &taken);
        const double began = timer_thread();
        error = error ? error : flush(j, &taken);
        pause = (timer_thread() - began) * WORK_PER_FLUSH / omp_get_num_procs();
        if (!j->file->plan->chained || j->blanked < j->file->plan->points || pause < FLUSH_SECONDS)
            pause = FLUSH_SECONDS;
    }
    backlog_free(&taken);
    j->seconds = timer_thread() / omp_get_num_procs();
    pthread_mutex_lock(&j->lock);
    j->error = error;
    pthread_cond_broadcast(&j->changed);
    pthread_mutex_unlock(&j->lock);
    return NULL;
}

static int write_data(journal *j, const size_t *indices, size_t count, const results *from) {
    pthread_mutex_lock(&j->lock);
    while (!j->error && j->blanked <= indices[count - 1])
        pthread_cond_wait(&j->changed, &j->lock);
    int error = j->error;
    pthread_mutex_unlock(&j->lock);
    for (dataset_id id = 0; !error && id < DATASET_STATUS; id++)
        if (from->column[id])
            error = shelf_write(shelf_of(j, id), indices, count, from->column[id]);
    return error;
}

static bool deliver(depot *self, const size_t *indices, size_t count, const results *from,
                    int threads, failure *why) {
    journal *j = (journal *)self;
    int error = j->file->plan->chained ? 0 : write_data(j, indices, count, from);
    pthread_mutex_lock(&j->lock);
    while (!j->error && is_full(j))
        pthread_cond_wait(&j->changed, &j->lock);
    error = error ? error : j->error;
    error = error ? error : backlog_add(&j->waiting, indices, count, from, threads);
    if (is_full(j))
        pthread_cond_broadcast(&j->changed);
    pthread_mutex_unlock(&j->lock);
    if (!error)
        j->has_work = true;
    return partial_wrote(j->file, error, why);
}

static int begin_checkpoints(journal *j) {
    pthread_mutex_lock(&j->lock);
    int error = j->error;
    if (!error && j->checkpoints < 0) {
        int state = -1;
        error = state_create(j->file, STATE_CHECKPOINTS, &state);
        j->checkpoints = state;
    }
    pthread_mutex_unlock(&j->lock);
    return error;
}

static bool put(depot *self, dataset_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    journal *j = (journal *)self;
    int error = id == CHECKPOINTS ? begin_checkpoints(j) : 0;
    error = error ? error : shelf_write(shelf_of(j, id), indices, count, from);
    if (!error)
        j->has_work = true;
    return partial_wrote(j->file, error, why);
}

static bool get(depot *self, dataset_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    journal *j = (journal *)self;
    return partial_read(j->file, shelf_read(shelf_of(j, id), indices, count, to), why);
}

static bool claim(depot *self, size_t *first, size_t *count, failure *why) {
    journal *j = (journal *)self;
    const size_t chains = plan_chains(j->file->plan);
    (void)why;
    *first = size_min(atomic_fetch_add(&j->next_chain, *count), chains);
    *count = size_min(*count, chains - *first);
    return true;
}

journal *journal_open(const partial_file *file, seating seats, failure *why) {
    int state = -1;
    journal *j = calloc(1, sizeof *j);
    if (!(j || NO_MEMORY(why)) ||
        (file->resumed && !partial_read(file, state_open(file, STATE_CHECKPOINTS, &state), why))) {
        free(j);
        return NULL;
    }
    j->file = file;
    j->depot = (depot){.resumed = file->resumed,
                       .plan = file->plan,
                       .seating = seats,
                       .processes = 1,
                       .claim = claim,
                       .deliver = deliver,
                       .put = put,
                       .get = get};
    j->waiting = empty_backlog(file);
    j->blanked = file->resumed ? file->plan->points : 0;
    j->checkpoints = state;
    const off_t kept = state >= 0 ? lseek(state, 0, SEEK_END) : 0;
    j->depot.checkpointed = kept > 0 ? seats_within(seats, (size_t)kept) : 0;
    pthread_mutex_init(&j->lock, NULL);
    pthread_cond_init(&j->changed, NULL);
    const int cause = pthread_create(&j->thread, NULL, keep_flushing, j);
    j->running = cause == 0;
    if (j->running)
        return j;
    (void)FAIL(why, "cannot start a thread: %s", strerror(cause));
    journal_close(j);
    return NULL;
}

depot *journal_depot(journal *j) {
    return &j->depot;
}

bool journal_settle(journal *j, failure *why) {
    if (j->running) {
        pthread_mutex_lock(&j->lock);
        j->closing = true;
        pthread_cond_broadcast(&j->changed);
        pthread_mutex_unlock(&j->lock);
        pthread_join(j->thread, NULL);
        j->running = false;
    }
    return partial_wrote(j->file, j->error, why);
}

double journal_seconds(const journal *j) {
    return j->seconds;
}

bool journal_has_work(journal *j) {
    return j && j->has_work;
}

void journal_close(journal *j) {
    failure ignored;
    if (!j)
        return;
    journal_settle(j, &ignored);
    if (j->checkpoints >= 0)
        close(j->checkpoints);
    backlog_free(&j->waiting);
    pthread_cond_destroy(&j->changed);
    pthread_mutex_destroy(&j->lock);
    free(j);
}
