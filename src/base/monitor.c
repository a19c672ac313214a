#include "base/monitor.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { RECENT_SPELLS = 1024 };

typedef struct {
    double from, to;
} spell;

struct monitor {
    pthread_mutex_t lock;
    atomic_bool stopped;
    _Atomic double expected, done, kernel_steps, saving_seconds;
    double kernel_seconds;
    /* The latest busy spells, apart and in order. A new one may swallow some. */
    spell spells[RECENT_SPELLS];
    size_t spell_count;
};

monitor *monitor_create(void) {
    monitor *m = calloc(1, sizeof *m);
    if (m)
        pthread_mutex_init(&m->lock, NULL);
    return m;
}

void monitor_destroy(monitor *m) {
    if (m)
        pthread_mutex_destroy(&m->lock);
    free(m);
}

static void add(_Atomic double *sum, double term) {
    double seen = atomic_load(sum);
    while (!atomic_compare_exchange_weak(sum, &seen, seen + term))
        continue;
}

void monitor_expect(monitor *m, double steps) {
    if (m)
        add(&m->expected, steps);
}

void monitor_advance(monitor *m, double steps) {
    if (m)
        add(&m->done, steps);
}

double monitor_share(monitor *m) {
    return m && m->expected > 0 ? fmin(m->done / m->expected, 1) : 0;
}

void monitor_drain(monitor *m, double *expected, double *done) {
    *expected = m ? atomic_exchange(&m->expected, 0) : 0;
    *done = m ? atomic_exchange(&m->done, 0) : 0;
}

void monitor_stop(monitor *m) {
    if (m)
        m->stopped = true;
}

bool monitor_stopped(monitor *m) {
    return m && m->stopped;
}

void monitor_note_kernels(monitor *m, double from, double to) {
    if (!m)
        return;
    pthread_mutex_lock(&m->lock);
    spell latest = {from, to};
    while (m->spell_count > 0 && m->spells[m->spell_count - 1].to >= latest.from) {
        const spell earlier = m->spells[--m->spell_count];
        m->kernel_seconds -= earlier.to - earlier.from;
        latest = (spell){fmin(latest.from, earlier.from), fmax(latest.to, earlier.to)};
    }
    if (m->spell_count == RECENT_SPELLS) {
        m->spell_count /= 2;
        memcpy(m->spells, m->spells + m->spell_count, m->spell_count * sizeof(spell));
    }
    m->spells[m->spell_count++] = latest;
    m->kernel_seconds += latest.to - latest.from;
    pthread_mutex_unlock(&m->lock);
}

void monitor_note_steps(monitor *m, double steps) {
    if (m)
        add(&m->kernel_steps, steps);
}

double monitor_kernel_steps(monitor *m) {
    return m ? m->kernel_steps : 0;
}

double monitor_kernel_seconds(monitor *m) {
    if (!m)
        return 0;
    pthread_mutex_lock(&m->lock);
    const double seconds = m->kernel_seconds;
    pthread_mutex_unlock(&m->lock);
    return seconds;
}

void monitor_note_saving(monitor *m, double seconds) {
    if (m)
        add(&m->saving_seconds, seconds);
}

double monitor_saving_seconds(monitor *m) {
    return m ? m->saving_seconds : 0;
}
