#include "backend/resident.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/forks.h"

enum { MOST_UNUSED = 16 };

typedef struct entry {
    module_key key;
    void *module;
    void (*unload)(void *module);
    int users;
    struct entry *next;
} entry;

static entry *latest; /* to be loaded or asked for */
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
TAKEN_FOR_FORKS(guard)

void *resident_find(module_key key) {
    pthread_mutex_lock(&guard);
    entry **link = &latest;
    while (*link && ((*link)->key.product != key.product || (*link)->key.device != key.device))
        link = &(*link)->next;
    entry *found = *link;
    if (found) {
        *link = found->next;
        found->next = latest, latest = found, found->users++;
    }
    pthread_mutex_unlock(&guard);
    return found ? found->module : NULL;
}

bool resident_add(module_key key, void *module, void (*unload)(void *module)) {
    entry *e = malloc(sizeof *e);
    pthread_mutex_lock(&guard);
    if (e)
        *e = (entry){key, module, unload, 1, latest}, latest = e;
    pthread_mutex_unlock(&guard);
    return e != NULL;
}

void resident_release(void *module) {
    int unused = 0;
    pthread_mutex_lock(&guard);
    for (entry **link = &latest, *e; (e = *link);) {
        if (e->module == module && e->users > 0)
            e->users--, module = NULL;
        if (e->users > 0 || ++unused <= MOST_UNUSED) {
            link = &e->next;
            continue;
        }
        *link = e->next;
        e->unload(e->module);
        free(e);
    }
    pthread_mutex_unlock(&guard);
}

bool resident_has_source(uint64_t source) {
    pthread_mutex_lock(&guard);
    const entry *e = latest;
    while (e && e->key.source != source)
        e = e->next;
    pthread_mutex_unlock(&guard);
    return e != NULL;
}
