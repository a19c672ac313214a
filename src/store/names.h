/* The files that go with a result's name: those of its run, and what is moved out of its way. */
#pragma once

#include "base/failure.h"

typedef enum {
    NAME_RESULT,
    NAME_PARTIAL,
    NAME_STATE,
    NAME_LOCK, /* on NFS and SMB a lock on the partial file would bar its readers */
    NAME_SCRATCH,
    NAME_COUNT
} name_id;

typedef struct {
    char *of[NAME_COUNT];
} result_names;

/* False if there is no memory. The caller frees them whatever the outcome. */
bool names_make(result_names *n, const char *result);
void names_free(result_names *n);

/* Likewise, those of RESULT.old, RESULT.old-2 and so on: one of them, and the first unused. */
bool names_make_old(result_names *n, const char *result, int number);
bool names_make_aside(result_names *n, const char *result);

bool names_are_used(const result_names *n);

/* Whether the path is that of a run's own file. */
bool names_are_reserved(const char *path);

/* Takes the lock, and gives its descriptor; or -1 with an errno, which is EAGAIN if another run
 * holds it. Where a file system has no locks, a run goes ahead without one. */
int names_lock(const result_names *n);
void names_unlock(const result_names *n, int lock);
bool names_are_locked(const result_names *n);
