/* Finished points that wait in memory, to be written many at a time. */
#pragma once

#include "solve/results.h"
#include "store/partial.h"

/* Points with consecutive indices, and the place of the first in the columns. */
typedef struct {
    size_t index;
    uint32_t place, length;
} backlog_run;

/* Set the first two fields, and zero the rest. */
typedef struct {
    const partial_file *file;
    bool only_statuses;
    size_t count; /* points */
    size_t end;   /* no index reaches this */
    backlog_run *runs;
    size_t run_count, run_room;
    char *column[MAX_COLUMNS];
    size_t room[MAX_COLUMNS];
} backlog;

/* These two give 0 or an errno. */
int backlog_add(backlog *b, const size_t *indices, size_t count, const results *from, int threads);

/* Writes the data, flushes the file, and only then writes the statuses. No other thread may write
 * to the datasets that the backlog keeps. */
int backlog_write(backlog *b);

enum { BACKLOG_STRETCH = 4096 };

/* Some of its points, spelt out. All zeros lies before the first. */
typedef struct {
    size_t count;
    size_t indices[BACKLOG_STRETCH], places[BACKLOG_STRETCH];
    size_t run, within; /* where the next begins */
} backlog_stretch;

/* False once none are left. */
bool backlog_next(const backlog *b, backlog_stretch *s);

size_t backlog_bytes(const backlog *b);

/* Keeps the memory. */
void backlog_clear(backlog *b);

void backlog_free(backlog *b);
