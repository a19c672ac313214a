/* A backend runs the kernels on one device. The rest of the program sees only this interface. */
#ifndef DUFFING_BACKEND_BACKEND_H
#define DUFFING_BACKEND_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#include "backend/variants.h"
#include "base/failure.h"
#include "base/monitor.h"
#include "base/timer.h"
#include "compile/source.h"
#include "kernels/job.h"

typedef enum { MODEL_CUBIC, MODEL_DUFFING, MODEL_COUNT } model_id;

/* A job in the host's memory, with its groups sorted by falling steps. */
typedef struct {
    job job;
    model_id model;
    const char *source; /* of a typed model, which then takes its place */
    int method, precision;
    int dimension;
    bool flow;
    int instructions; /* in one step, roughly */
    int group_count;
    int host_rows; /* rows to a block in job.data */
    /* The leg to take, in windows. Unless that is the whole run, job.data holds every row. */
    long long from, until;
    size_t table_bytes;
    int slice_limit; /* the most windows in one slice; 0 leaves it to the backend */
    double steps;    /* of all its points together, padding left out */
} batch;

typedef struct backend backend;

/* How fast a device is, roughly. */
typedef struct {
    double rate[PRECISION_COUNT];  /* instructions a second, over all its lanes */
    double delay[PRECISION_COUNT]; /* seconds an instruction, along one orbit */
} pace;

/* For `all` instructions, of which `serial` follow one another. */
double pace_seconds(const pace *p, int precision, double all, double serial);

struct backend {
    char name[160];
    int group_size[PRECISION_COUNT];
    bool in_place;    /* works in job.data itself, which must then hold every row */
    size_t good_tile; /* enough points to keep it busy */
    size_t round;     /* the points that it works on side by side; a tile is best a multiple */
    size_t room;      /* bytes of its own memory that a batch's blocks may take */
    pace pace;
    int host_threads; /* for the host's share of the work */

    /* Reads the input rows, and fills the output rows. Typed batches must all be of one model. */
    bool (*run)(backend *self, const batch *b, monitor *m, failure *why);

    /* The four words of Philox block `block` of each member's stream. */
    bool (*draw)(backend *self, uint64_t seed, uint64_t block, const uint32_t *members,
                 size_t count, uint32_t *words, failure *why);

    /* c = a b for `count` pairs of n x n matrices in the host's memory, 2 <= n <= MAX_DIM.
     * Element e of matrix i lies at [e * count + i]. */
    bool (*matmul)(backend *self, int n, size_t count, const double *a, const double *b, double *c,
                   failure *why);

    void (*close)(backend *self);
};

/* The windows in a whole run at `steps` a period. */
static inline long long batch_windows(const batch *b, int steps) {
    return (long long)b->job.periods * ((steps + b->job.window - 1) / b->job.window);
}

/* The first group that may have written to its closing rows after that many windows. So may all
 * that follow it. */
int batch_first_closing(const batch *b, long long windows);

/* What to compile for a typed model. */
kernel_order batch_order(const batch *b);

enum { NOISE_INSTRUCTIONS = 80 };

/* The floating-point instructions in one step of a built-in model's inner loop. */
int backend_instructions(model_id model, int method, int features);

static inline bool batch_ends(const batch *b) {
    return b->until >= batch_windows(b, b->job.groups[0].steps);
}

/* What one window of one group adds to the batch's progress. */
double batch_window_worth(const batch *b);

#endif
