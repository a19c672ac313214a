/* One point's orbit in more detail than its file keeps.  */
#ifndef DUFFING_PLOT_ORBIT_H
#define DUFFING_PLOT_ORBIT_H

#include "plot/notation.h"
#include "plot/span.h"
#include "sweep/replay.h"

/* States in a row. */
typedef struct {
    const double *states;
    size_t count;
} track;

static inline const double *track_state(track t, size_t i) {
    return t.states + i * VARIABLE_COUNT;
}

span track_span(track t, int variable);

typedef struct {
    int sections; /* at 256 steps each; fewer where the steps are more */
    int periods;  /* of the path; likewise */
    int cycle;    /* the orbit's period, if it has one: the path then closes, whatever it costs */
    bool onward;  /* from the end of the run, rather than within it */
} orbit_wish;

typedef struct {
    recipe recipe;
    results results;
    track path, section; /* both end together */
    int origin;          /* the period at which the recipe began: 0, or the end of the file's run */
} orbit;

/* A run that is too long to repeat is followed onward, and one that escapes then is repeated.
 * The caller frees the results, whatever the outcome. */
bool orbit_trace(orbit *o, const reader *file, size_t index, orbit_wish wish, failure *why);

/* Of a sample of the path, in periods since the start of the file's run. */
double orbit_time(const orbit *o, size_t sample);

bool orbit_is_quick_to_repeat(const reader *file, const point *p);

/* The most samples in a period, up to `most`, that fall on the point's steps. */
int orbit_samples(const point *p, int most);

#endif
