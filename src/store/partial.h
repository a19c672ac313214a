/* A result file while it is being written: FILE.partial, and beside it FILE.partial.state. */
#pragma once

#include "plan/plan.h"
#include "store/file_array.h"

typedef struct {
    const plan *plan;
    const char *name;  /* for messages */
    const char *state; /* the path of the state file, which is made on first use */
    uint64_t stamp;    /* of the settings */
    int file;
    off_t offsets[MAX_COLUMNS]; /* 0 for what the file does not have */
    bool resumed;
} partial_file;

file_array partial_array(const partial_file *f, column_id id);

/* For an errno: true if it is 0, and otherwise the failure to write, or to read. */
bool partial_wrote(const partial_file *f, int error, failure *why);
bool partial_read(const partial_file *f, int error, failure *why);

/* The state file holds checkpoints until all points are done. After that it holds the list of
 * attractors so far. */
typedef enum { STATE_CHECKPOINTS = 1, STATE_CLOSING } state_kind;

typedef struct {
    uint64_t stamp; /* a partial file may have been moved or copied without its own state */
    uint64_t kind;
} state_header;

/* These give 0 or an errno. */

/* Makes a state file that holds only its header. */
int state_create(const partial_file *f, state_kind kind, int *state);

/* `*state` is -1 unless there is one of this kind, with these settings. */
int state_open(const partial_file *f, state_kind kind, int *state);

/* Of whatever state file lies at the path: all zeros if there is none. */
int state_peek(const char *path, state_header *header);
