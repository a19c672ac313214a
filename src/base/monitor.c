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
    _Atomic double tallies[TALLY_COUNT];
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

void monitor_add(monitor *m, tally_id id, double term) {
    double seen = monitor_read(m, id);
    while (m && !atomic_compare_exchange_weak(&m->tallies[id], &seen, seen + term))
        continue;
}

double monitor_read(monitor *m, tally_id id) {
    return m ? m->tallies[id] : 0;
}

double monitor_drain(monitor *m, tally_id id) {
    return m ? atomic_exchange(&m->tallies[id], 0) : 0;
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
        monitor_add(m, SECONDS_BUSY, earlier.from - earlier.to);
        latest = (spell){fmin(latest.from, earlier.from), fmax(latest.to, earlier.to)};
    }
    if (m->spell_count == RECENT_SPELLS) {
        m->spell_count /= 2;
        memcpy(m->spells, m->spells + m->spell_count, m->spell_count * sizeof(spell));
    }
    m->spells[m->spell_count++] = latest;
    monitor_add(m, SECONDS_BUSY, latest.to - latest.from);
    pthread_mutex_unlock(&m->lock);
}
