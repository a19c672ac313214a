/* A result file while it is being written: FILE.partial, and beside it FILE.partial.state. */
#ifndef DUFFING_STORE_PARTIAL_H
#define DUFFING_STORE_PARTIAL_H

#include "store/shelf.h"
#include "sweep/plan.h"

typedef struct {
    const plan *plan;
    const char *name;  /* for messages */
    const char *state; /* the path of the state file, which is made on first use */
    uint64_t stamp;    /* of the settings */
    int file;
    off_t offsets[POINT_DATASETS];
    bool resumed;
} partial_file;

shelf partial_shelf(const partial_file *f, dataset_id id);

/* For an errno: true if it is 0, and otherwise the failure to write, or to read. */
bool partial_wrote(const partial_file *f, int error, failure *why);
bool partial_read(const partial_file *f, int error, failure *why);

/* The state file holds checkpoints until all points are done. After that it holds the census so
 * far, and at the very end an undo copy behind it. */
typedef enum { STATE_CHECKPOINTS = 1, STATE_CLOSING } state_kind;

typedef struct {
    uint64_t stamp; /* a partial file may have been moved or copied without its own state */
    uint64_t kind;
    off_t undo; /* where a whole undo copy lies, or 0 */
} state_header;

/* These give 0 or an errno. */

/* Makes a state file that holds only its header. */
int state_create(const partial_file *f, state_kind kind, int *state);

/* `*state` is -1 unless there is one of this kind, with these settings. */
int state_open(const partial_file *f, state_kind kind, int *state);

/* Of whatever state file lies at the path: all zeros if there is none. */
int state_peek(const char *path, state_header *header);

#endif
