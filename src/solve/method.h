/* The table of methods. Each has its kernel in kernels/method, under its name. */
#pragma once

#include <stdbool.h>

/* The floating-point instructions in one step. */
typedef struct {
    int force, orbit, jacobian;
} step_cost;

/* These numbers are part of the file format. */
typedef enum {
    METHOD_RK4,
    METHOD_SPLIT6,
    METHOD_DOP853,
    METHOD_ROSENBROCK,
    METHOD_ITERATION,
    METHOD_RK4_DELAY,
    METHOD_COUNT
} method_id;

typedef struct method {
    const char *name;
    const struct method *fallback; /* where --method auto goes on to; it comes later in the table */
    /* Its own loops in kernels/driver, or NULL. Such a method goes with a kind of model, and is not
     * for --method to choose. */
    const char *driver;
    const struct oversight *oversight; /* which goes with those */
    int order;
    /* Each point chooses its own steps as it goes. Of the rest, such a method has only a window, a
     * nominal number of steps for the progress bar, and its costs. */
    bool adaptive;
    bool guesses_end; /* its last stage does, which checks the step */
    bool splitting;   /* it takes the damping apart from the rates */
    /* The force is taken at this many nodes after a step's start, and they take that much room in a
     * table. The shares of a step between them go on in mirror image after the distinct ones. */
    int nodes, pitch, distinct;
    const double *drifts;
    /* Choosing and judging steps. An angle is a rate times the step. A resolved step stretches by
     * at most e^max_angle, so a window cannot take the twin out of the linear range. */
    int window, fewest_steps;
    double longest_step, aimed_angle, max_angle;
    double damping;     /* an oscillation loses this times (w h)^6 of its amplitude in a step */
    bool spares_floats; /* where the rates are known, floats keep a whole window */
    /* Evaluations of the rates in a step, and further instructions for each variable. */
    int stages, combining;
    step_cost simplest, prebuilt; /* as counted in the built-in kernels, if it has any */
} method;

/* These end with a row without a name. */
extern const method methods[METHOD_COUNT + 1];
extern const char *const method_names[METHOD_COUNT + 1];

/* Whether its kernels say why and when an orbit has ended early. */
static inline bool method_tells_faults(const method *m) {
    return m->adaptive || m->driver;
}
