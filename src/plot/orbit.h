/* One point's orbit in more detail than its file keeps. */
#ifndef DUFFING_PLOT_ORBIT_H
#define DUFFING_PLOT_ORBIT_H

#include "plot/notation.h"
#include "plot/track.h"
#include "report/walk.h"
#include "run/replay.h"

enum { USUAL_STEPS = 256 };

/* A lap is a forcing period, or a flow's mean time from one crossing of its section to the next. */
typedef struct {
    int sections; /* at USUAL_STEPS each; fewer where the steps or the variables are more */
    int laps;     /* of the path; fewer where the steps are more */
    int cycle;    /* the orbit's period, if it has one: the path then closes, whatever it costs */
    bool onward;  /* from the end of the run, rather than within it */
} orbit_wish;

typedef struct {
    recipe recipe;
    results results;
    track path, section; /* both end together */
    double lap;          /* in the recipe's periods */
    double origin;       /* the time at which the recipe began: 0, or the end of the file's run */
    bool rests; /* a flow that ends in equilibrium: the path is its way there, without a section */
    double rest[MAX_DIM];
} orbit;

/* A run that is too long to repeat is followed onward, and one that escapes then is repeated.
 * The caller frees the results, whatever the outcome. */
bool orbit_trace(orbit *o, const reader *file, const finding *f, orbit_wish wish, failure *why);

/* Times are in the file's unit: forcing periods, or a flow's own time. These two count from the
 * start of the file's run. */
double orbit_time(const orbit *o, size_t sample);
span orbit_closing_time(const orbit *o, int periods);

/* The time of one of the recipe's periods. */
double orbit_period(const recipe *r);

/* As recipe_onward, for points with about `steps` in a period for each core to take. */
recipe orbit_recipe(const recipe *sweep, int periods, double steps);

/* Whether an orbit can be taken up from its state alone: not that of a flow which uses t. */
bool orbit_can_go_on(const model *m);

bool orbit_is_quick_to_repeat(const reader *file, const point *p);

/* The most samples in a period, up to `most`, that fall on the point's steps. */
int orbit_samples(const point *p, int most);

#endif
