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

/* For an errno: true if it is 0, and otherwise the failure to write. */
bool partial_report(const partial_file *f, int error, failure *why);

/* The state file holds these in turn, each when the one before is no longer needed. */
typedef enum { STATE_CHECKPOINTS, STATE_CENSUS, STATE_UNDO } state_kind;

/* It begins with a mark of its kind and of the settings, since a partial file may have been moved
 * or copied without its own. */
enum { STATE_MARK = sizeof(uint64_t) };

/* An empty state file, not yet marked. -1 with errno set on failure. */
int state_create(const partial_file *f);

/* Gives 0 or an errno. */
int state_mark(const partial_file *f, int state, state_kind kind);

/* -1 unless there is one with this mark. */
int state_open(const partial_file *f, state_kind kind);

#endif
