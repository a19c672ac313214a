/* A child of fork has none of its parent's other threads, so a lock that one of them held would
 * stay shut. These stand after a static mutex. */
#pragma once

#include <pthread.h>

/* The fork waits for it, so that what it guards is whole in the child. */
#define TAKEN_FOR_FORKS(mutex)                                                                     \
    static void take_##mutex(void) {                                                               \
        pthread_mutex_lock(&(mutex));                                                              \
    }                                                                                              \
    static void give_##mutex(void) {                                                               \
        pthread_mutex_unlock(&(mutex));                                                            \
    }                                                                                              \
    __attribute__((constructor)) static void watch_##mutex(void) {                                 \
        pthread_atfork(take_##mutex, give_##mutex, give_##mutex);                                  \
    }

/* For one that is held for long, and guards no data. */
#define RENEWED_BY_FORKS(mutex)                                                                    \
    static void renew_##mutex(void) {                                                              \
        pthread_mutex_init(&(mutex), NULL);                                                        \
    }                                                                                              \
    __attribute__((constructor)) static void watch_##mutex(void) {                                 \
        pthread_atfork(NULL, NULL, renew_##mutex);                                                 \
    }
