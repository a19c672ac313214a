#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/monitor.h"

#define FLUSH_SECONDS 0.25

enum { WORTH_FLUSHING = 1 << 18, BLANKS = 1 << 15 }; /* bytes; doubles */
enum { STAMP = sizeof(uint64_t) };

/* Statuses that wait for their points' data to be flushed. */
typedef struct {
    size_t *indices;
    int8_t *values;
    size_t count, index_room, value_room;
} backlog;

struct journal {
    depot depot;
    journal_setup at;
    size_t checkpoint_size;
    atomic_size_t next_chain;
    atomic_int checkpoints; /* their file, or -1 */
    atomic_bool has_work;
    pthread_t thread;
    bool running;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    backlog waiting;
    bool blanked, closing;
    int error; /* the thread's errno */
};

/* These give 0 or an errno. Exactly one of `from` and `to` is given; past the end lie zeros. */
static int move_bytes(int file, off_t offset, size_t bytes, const char *from, char *to) {
    for (size_t done = 0; done < bytes;) {
        const off_t at = offset + (off_t)done;
        const ssize_t moved = from ? pwrite(file, from + done, bytes - done, at)
                                   : pread(file, to + done, bytes - done, at);
        if (moved == 0 && to) {
            memset(to + done, 0, bytes - done);
            break;
        }
        if (moved <= 0 && errno != EINTR)
            return moved == 0 ? EIO : errno;
        done += moved > 0 ? (size_t)moved : 0;
    }
    return 0;
}

static size_t run_length(const size_t *indices, size_t count) {
    size_t length = 1;
    while (length < count && indices[length] == indices[0] + length)
        length++;
    return length;
}

static int move_entries(journal *j, dataset_id id, const size_t *indices, size_t count,
                        const char *from, char *to) {
    const bool aside = id == CHECKPOINTS;
    const size_t size = aside ? j->checkpoint_size : dataset_bytes(&j->at.plan->recipe, id);
    const int file = aside ? j->checkpoints : j->at.file;
    int error = 0;
    for (size_t first = 0, length; !error && first < count; first += length) {
        const off_t offset = (aside ? STAMP : j->at.offsets[id]) + (off_t)(indices[first] * size);
        length = run_length(indices + first, count - first);
        error = move_bytes(file, offset, length * size, from ? from + first * size : NULL,
                           to ? to + first * size : NULL);
        if (from && !aside && length * size >= WORTH_FLUSHING) /* sets the disk to work at once */
            sync_file_range(file, offset, (off_t)(length * size), SYNC_FILE_RANGE_WRITE);
    }
    return error;
}

/* Pending points hold NaN. */
static int blank(journal *j) {
    const plan *p = j->at.plan;
    double *blanks = malloc(BLANKS * sizeof *blanks);
    int error = blanks ? 0 : ENOMEM;
    for (size_t i = 0; blanks && i < BLANKS; i++)
        blanks[i] = NAN;
    for (dataset_id id = 0; id < SOLVED_DATASETS; id++) {
        const size_t count =
            datasets[id].type == TYPE_DOUBLE ? dataset_width(&p->recipe, id) * p->points : 0;
        for (size_t first = 0; !error && first < count; first += BLANKS)
            error = move_bytes(j->at.file, j->at.offsets[id] + (off_t)(first * sizeof *blanks),
                               size_min(BLANKS, count - first) * sizeof *blanks,
                               (const char *)blanks, NULL);
    }
    free(blanks);
    return error;
}

static int flush(journal *j, const backlog *b) {
    const int checkpoints = j->checkpoints;
    if ((checkpoints >= 0 && fdatasync(checkpoints) != 0) ||
        (b->count > 0 && fdatasync(j->at.file) != 0))
        return errno;
    const int error =
        move_entries(j, DATASET_STATUS, b->indices, b->count, (const char *)b->values, NULL);
    for (size_t first = 0, length; !error && checkpoints >= 0 && first < b->count;
         first += length) {
        length = run_length(b->indices + first, b->count - first);
        fallocate(checkpoints, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  STAMP + (off_t)(2 * b->indices[first] * j->checkpoint_size),
                  (off_t)(2 * length * j->checkpoint_size));
    }
    return error;
}

static void *keep_flushing(void *own) {
    journal *j = own;
    int error = j->at.resumed ? 0 : blank(j);
    pthread_mutex_lock(&j->lock);
    j->blanked = true, j->error = error;
    pthread_cond_broadcast(&j->changed);
    for (bool last = false; !last;) {
        const struct timespec until = monitor_deadline(FLUSH_SECONDS);
        while (!j->closing && pthread_cond_timedwait(&j->changed, &j->lock, &until) == 0)
            continue;
        const backlog taken = j->waiting;
        j->waiting = (backlog){0};
        last = j->closing;
        pthread_mutex_unlock(&j->lock);
        error = error ? error : flush(j, &taken);
        free(taken.indices);
        free(taken.values);
        pthread_mutex_lock(&j->lock);
        j->error = error;
    }
    pthread_mutex_unlock(&j->lock);
    return NULL;
}

static bool report(const journal *j, int error, failure *why) {
    return !error || FAIL(why, "cannot write %s: %s", j->at.name, strerror(error));
}

static int defer_statuses(backlog *b, const size_t *indices, size_t count, const void *from) {
    if (!ARRAY_RESERVE(b->indices, b->index_room, b->count + count) ||
        !ARRAY_RESERVE(b->values, b->value_room, b->count + count))
        return ENOMEM;
    memcpy(b->indices + b->count, indices, count * sizeof *indices);
    memcpy(b->values + b->count, from, count);
    b->count += count;
    return 0;
}

static int begin_checkpoints(journal *j) {
    j->checkpoints =
        open(j->at.checkpoints, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    return j->checkpoints < 0
               ? errno
               : move_bytes(j->checkpoints, 0, STAMP, (const char *)&j->at.stamp, NULL);
}

/* Those of other settings turn up where a partial file has been moved or copied without its own. */
static int find_checkpoints(const journal_setup *at) {
    const int file = open(at->checkpoints, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    uint64_t stamp = 0;
    if (file < 0 || (read(file, &stamp, STAMP) == STAMP && stamp == at->stamp))
        return file;
    close(file);
    return -1;
}

static bool put(depot *self, dataset_id id, const size_t *indices, size_t count, const void *from,
                failure *why) {
    journal *j = (journal *)self;
    pthread_mutex_lock(&j->lock);
    while (!j->blanked)
        pthread_cond_wait(&j->changed, &j->lock);
    int error = j->error;
    if (!error && id == DATASET_STATUS)
        error = defer_statuses(&j->waiting, indices, count, from);
    if (!error && id == CHECKPOINTS && j->checkpoints < 0)
        error = begin_checkpoints(j);
    pthread_mutex_unlock(&j->lock);
    if (!error && id != DATASET_STATUS)
        error = move_entries(j, id, indices, count, from, NULL);
    if (!error && (id == DATASET_STATUS || id == CHECKPOINTS))
        j->has_work = true;
    return report(j, error, why);
}

static bool get(depot *self, dataset_id id, const size_t *indices, size_t count, void *to,
                failure *why) {
    journal *j = (journal *)self;
    return report(j, move_entries(j, id, indices, count, NULL, to), why);
}

static bool claim(depot *self, size_t *first, size_t *count, failure *why) {
    journal *j = (journal *)self;
    const size_t chains = j->at.plan->points / plan_links(j->at.plan);
    (void)why;
    *first = size_min(atomic_fetch_add(&j->next_chain, *count), chains);
    *count = size_min(*count, chains - *first);
    return true;
}

journal *journal_open(const journal_setup *setup, failure *why) {
    journal *j = calloc(1, sizeof *j);
    if (!j) {
        (void)NO_MEMORY(why);
        return NULL;
    }
    j->at = *setup;
    j->depot =
        (depot){.resumed = setup->resumed, .processes = 1, .claim = claim, .put = put, .get = get};
    j->checkpoint_size = depot_entry_bytes(&setup->plan->recipe, CHECKPOINTS);
    j->checkpoints = setup->resumed ? find_checkpoints(setup) : -1;
    const off_t kept = j->checkpoints >= 0 ? lseek(j->checkpoints, 0, SEEK_END) : 0;
    j->depot.checkpointed = kept > 0 ? (size_t)kept / (2 * j->checkpoint_size) + 1 : 0;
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
    return report(j, j->error, why);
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
    pthread_cond_destroy(&j->changed);
    pthread_mutex_destroy(&j->lock);
    free(j);
}
