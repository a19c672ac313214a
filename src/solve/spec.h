/* What a solver is asked for: points, and a spec that they all follow. */
#pragma once

#include "backend/backend.h"
#include "model/model.h"
#include "solve/method.h"

#define USUAL_TOLERANCE 1e-9

enum { MAX_STEPS = 1 << 22 };
enum { MAX_SAMPLES = 64, MAX_HISTORY = 256 };

typedef struct {
    const model *model;
    const method *method;
    bool automatic; /* a point may go on from that to its fallbacks */
    bool lap; /* each point goes once round its cycle: a flow in one segment of its `duration` */
    bool settles; /* a point ends once it has converged */
    bool chained; /* each point starts where another has ended */
    int precision;
    int transient, periods; /* for a flow, segments */
    double early_time,
        time;         /* what those add up to in the file's unit: periods, or a flow's time */
    int planned;      /* the periods that the history is spread over, if those are more */
    double target;    /* for the error bar, or 0 */
    int steps;        /* as given, or AUTOMATIC */
    double tolerance; /* 0 where the steps are fixed, and not held to one */
    int lyapunov;     /* WITH_TWIN | WITH_JACOBIAN */
    int history;      /* running estimates to keep: at most `periods` and MAX_HISTORY */
    int poincare, trajectory;
    int samples; /* of the trajectory in a period; divides every point's steps */
    int ring;    /* entries of a delay's history: a batch's, or the most that a checkpoint holds */
    uint64_t seed;
    bool measures;            /* the model's are taken */
    bool raw;                 /* as statistics, in place of the measures themselves */
    int earlier_periods;      /* before this run, as they count the time */
    double highest_frequency; /* of the spectrum, which has none where this is 0 */
    bool frequency_is_taken;  /* as a name */
    bool trusted;             /* the points' steps have passed their checks in an earlier run */
} run_spec;

/* The moments at which the kernels note the growth, and what each is for. */
typedef struct {
    int count;
    int period[1 + MAX_HISTORY + MAX_BATCHES]; /* rising, the transient included */
    int estimates;                             /* of the history, that lie within the run */
    int history[MAX_HISTORY];                  /* the mark of each running estimate */
    int batches;
    int batch_end[MAX_BATCHES]; /* the mark that ends each batch of the error bar */
} mark_list;

void spec_marks(const run_spec *r, mark_list *marks);

/* The most samples in a period, up to `most`, that fall on that many steps. */
int spec_samples(int steps, int most);

/* For following orbits on from the end of a run of `r`: no transient, exponents or detail. */
run_spec spec_onward(const run_spec *r, int periods);

/* The same run by another method. */
static inline run_spec spec_by(const run_spec *r, const method *by) {
    run_spec other = *r;
    other.method = by;
    return other;
}

/* Of those that the run may come to, or NULL. */
static inline const method *spec_fallback(const run_spec *r, const method *after) {
    return r->automatic ? after->fallback : NULL;
}

static inline bool spec_has_monodromy(const run_spec *r) {
    return r->lyapunov & WITH_JACOBIAN && !r->model->thin;
}

static inline bool spec_is_tallied(const run_spec *r) {
    return r->measures && model_is_measured(r->model);
}

/* Once round a cycle of that many forcing periods, or of each point's `duration`, for its measures.
 */
run_spec spec_round_cycle(const run_spec *r, int periods);

/* The length in time of one measured period. */
double spec_period(const run_spec *r, const point *p);

/* That of the whole run, as `time_run` counts it. */
double spec_duration(const run_spec *r, const point *p);

/* What the trajectory of a flow covers. */
static inline double spec_trajectory_time(const run_spec *r) {
    return r->trajectory * r->time / r->periods;
}

forecast spec_forecast(const run_spec *r, const point *p);

/* A moment in periods since the start, in the file's unit of time. */
double spec_moment(const run_spec *r, double periods);

/* For points that all have the model's simplest form, or not, and with noise or without. */
kernel_order spec_kernels(const run_spec *r, bool simplest, bool noisy);

/* The floating-point instructions in one step of those. */
int spec_instructions(const run_spec *r, const kernel_order *kernels);

static inline int spec_length(const run_spec *r) {
    return r->transient + r->periods;
}
