#include "store/journal.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "base/array.h"
#include "base/file.h"
#include "base/timer.h"
#include "store/backlog.h"
#include "store/slots.h"

/* Flushes come this often. One of chains touches as many pages however little it holds, so those
 * are spaced out to take a hundredth of the cores' time at most. */
#define FLUSH_SECONDS 0.25
#define WORK_PER_FLUSH 100

enum { BACKLOG_BYTES = 96 << 20, BLANK_BYTES = 16 << 20, BLANKS = 1 << 15 };

struct journal {
    sink sink;
    const partial_file *file;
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

static file_array array_of(journal *j, column_id id) {
    return id == CHECKPOINTS
               ? (file_array){j->checkpoints, sizeof(state_header), j->sink.format.cell_bytes}
               : partial_array(j->file, id);
}

static int write_blanks(file_array s, size_t first, size_t end, const double *blanks) {
    const size_t count = (end - first) * s.size / sizeof *blanks;
    int error = 0;
    for (size_t done = 0; !error && done < count; done += BLANKS)
        error = file_write(s.file, file_array_place(s, first) + (off_t)(done * sizeof *blanks),
                           size_min(BLANKS, count - done) * sizeof *blanks, blanks);
    return error;
}

/* Pending points hold NaN. A large file gets those piece by piece, ahead of the workers. */
static int blank_some(journal *j) {
    const plan *p = j->file->plan;
    const size_t end = size_min(p->points, j->blanked + BLANK_BYTES / p->columns.solved_bytes + 1);
    double *blanks = malloc(BLANKS * sizeof *blanks);
    int error = blanks ? 0 : ENOMEM;
    for (size_t i = 0; blanks && i < BLANKS; i++)
        blanks[i] = NAN;
    for (column_id id = 0; !error && id < p->columns.count; id++)
        if (p->columns.at[id].type == TYPE_DOUBLE && column_solved_bytes(&p->columns.at[id]))
            error = write_blanks(array_of(j, id), j->blanked, end, blanks);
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
        slots_vacate(j->sink.format, array_of(j, CHECKPOINTS), j->file->plan, s.indices, s.count);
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
    return (backlog){.file = file, .only_statuses = !file->plan->chained};
}

static void *keep_flushing(void *own) {
    journal *j = own;
    backlog taken = empty_backlog(j->file);
    const int cores = cpu_allotted();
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
        pause = (timer_thread() - began) * WORK_PER_FLUSH / cores;
        if (!j->file->plan->chained || j->blanked < j->file->plan->points || pause < FLUSH_SECONDS)
            pause = FLUSH_SECONDS;
    }
    backlog_free(&taken);
    j->seconds = timer_thread() / cores;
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
    for (column_id id = 0; !error && id < from->columns->count; id++)
        if (from->data[id] && id != COLUMN_STATUS)
            error = file_array_write(array_of(j, id), indices, count, from->data[id]);
    return error;
}

static bool deliver(sink *self, const size_t *indices, size_t count, const results *from,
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

/* Exactly one of `from` and `to` is given. Gives 0 or an errno. */
static int move_entries(journal *j, column_id id, const size_t *indices, size_t count,
                        const void *from, void *to) {
    size_t *places = id == CHECKPOINTS ? malloc((count + 1) * sizeof *places) : NULL;
    if (id == CHECKPOINTS && !places)
        return ENOMEM;
    for (size_t i = 0; places && i < count; i++)
        places[i] = slots_place(j->sink.format, j->file->plan, indices[i]);
    const size_t *at = places ? places : indices;
    const int error = from ? file_array_write(array_of(j, id), at, count, from)
                           : file_array_read(array_of(j, id), at, count, to);
    free(places);
    return error;
}

static bool put(sink *self, column_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    journal *j = (journal *)self;
    int error = id == CHECKPOINTS ? begin_checkpoints(j) : 0;
    error = error ? error : move_entries(j, id, indices, count, from, NULL);
    if (!error)
        j->has_work = true;
    return partial_wrote(j->file, error, why);
}

static bool get(sink *self, column_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    journal *j = (journal *)self;
    return partial_read(j->file, move_entries(j, id, indices, count, NULL, to), why);
}

journal *journal_open(const partial_file *file, failure *why) {
    int state = -1;
    journal *j = calloc(1, sizeof *j);
    if (!(j || NO_MEMORY(why)) ||
        (file->resumed && !partial_read(file, state_open(file, STATE_CHECKPOINTS, &state), why))) {
        free(j);
        return NULL;
    }
    j->file = file;
    j->sink = (sink){.resumed = file->resumed,
                     .columns = &file->plan->columns,
                     .format = checkpoint_format_of(&file->plan->spec),
                     .processes = 1,
                     .chains = plan_chains(file->plan),
                     .claim = sink_claim,
                     .deliver = deliver,
                     .put = put,
                     .get = get};
    j->waiting = empty_backlog(file);
    j->blanked = file->resumed ? file->plan->points : 0;
    j->checkpoints = state;
    const off_t kept = state >= 0 ? lseek(state, 0, SEEK_END) : 0;
    j->sink.checkpointed = kept > 0 ? slots_reach(j->sink.format, file->plan, (size_t)kept) : 0;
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

sink *journal_sink(journal *j) {
    return &j->sink;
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
