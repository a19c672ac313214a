/* One point's orbit in more detail than its file keeps. */
#pragma once

#include "plot/notation.h"
#include "plot/track.h"
#include "plot/wishes.h"
#include "report/walk.h"
#include "study/replay.h"

enum { USUAL_STEPS = 256 };

/* A lap is a forcing period, or a flow's mean time from one crossing of its section to the next. */
typedef struct {
    int sections; /* at USUAL_STEPS each; fewer where the steps or the variables are more */
    int laps;     /* of the path; fewer where the steps are more */
    int cycle;    /* the orbit's period, if it has one: the path then closes, whatever it costs */
    bool onward;  /* from the end of the run, rather than within it */
} orbit_wish;

typedef struct {
    run_spec spec;
    point point; /* as it was run */
    results results;
    track path, section; /* both end together */
    double *times;       /* of a refined path, followed by its states; else NULL */
    double lap;          /* in the spec's periods */
    double origin;       /* the time at which the spec began: 0, or the end of the file's run */
    bool rests; /* a flow that ends in equilibrium: the path is its way there, without a section */
    double rest[MAX_DIM];
} orbit;

/* A run that is too long to repeat is followed onward, and one that escapes then is repeated.
 * The caller frees the orbit, whatever the outcome. */
bool orbit_trace(orbit *o, const reader *file, const finding *f, orbit_wish wish, failure *why);

/* Repeats the run from its start, for the path over the times that are wished. */
bool orbit_trace_times(orbit *o, const reader *file, const finding *f, const side_wish *times,
                       failure *why);

void orbit_free(orbit *o);

/* Times are in the file's unit: forcing periods, or a flow's own time. These two count from the
 * start of the file's run. */
double orbit_time(const orbit *o, size_t sample);
span orbit_closing_time(const orbit *o, int periods);

/* The time of one of the spec's periods. */
double orbit_period(const run_spec *r);

/* As spec_onward, for points with about `steps` in a period for each core to take. */
run_spec orbit_spec(const run_spec *sweep, int periods, double steps);

bool orbit_is_quick_to_repeat(const reader *file, const point *p);
