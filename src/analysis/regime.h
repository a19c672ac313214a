/* What kind of motion a run has shown. */
#pragma once

#include <stdbool.h>

/* These numbers are part of the file format. */
typedef enum {
    REGIME_UNCLEAR,
    REGIME_PERIODIC,
    REGIME_QUASIPERIODIC,
    REGIME_CHAOTIC,
    REGIME_EQUILIBRIUM,
    REGIME_COUNT
} regime;

/* Ends with NULL. */
extern const char *const regime_names[REGIME_COUNT + 1];

typedef struct {
    /* Measured. A growth is the exponent times the time, and NaN where it was not measured. */
    int periods;
    int period; /* at which the sections repeat; 0 if they do not, and -1 if they nearly do */
    double growth, growth_error;
    double late_growth; /* over the last 15% of the run */
    double twin_growth;
    double sali, megno;     /* in a plane the first tells nothing, and is NaN too */
    const double *spectrum; /* the growth of each exponent, largest first; or NULL */
    int dimension;          /* of the spectrum, */
    bool partial;           /* which may lack the least exponents */
    bool twin_alone, single;
    double contraction; /* of phase-space volume over the run, in e-folds */
    double radians;     /* the orbit's fastest rate times the time */
    /* Known from the equation. */
    bool dissipative, can_be_chaotic, can_be_quasiperiodic, can_repeat;
    bool can_have_attracting_torus;
    bool neutral; /* volume may be kept on average, although the trace varies */
    bool flow;    /* one exponent is 0 just because the orbit moves */
    bool at_rest; /* if the sections stand still, so does the orbit */
} motion_evidence;

regime regime_of(const motion_evidence *e);
