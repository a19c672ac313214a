/* Which part of a sweep a figure shows, and how its file name says so. */
#pragma once

#include "plot/naming.h"

/* What a figure shows: a selection in which only the axes named here are free. */
typedef struct subject {
    const reader *file;
    selection at;
    const naming *named;
    const struct subject *next; /* of another result in the same figure, or NULL */
    const axis *across, *up;    /* parameters or `row`; or NULL */
    const axis *members, *directions;
    finding point; /* the selection's first */
} subject;

/* What a selection has to show. */
enum {
    FIRST_AXIS = 1 << 0, /* a free parameter; the continued one comes first, then the starts */
    SECOND_AXIS = 1 << 1,
    MEMBERS = 1 << 2,
    CHAIN = 1 << 3,  /* the continued parameter, and both directions */
    BASINS = 1 << 4, /* free starts, whose attractors are known */
    EXPONENTS = 1 << 5,
    ORBIT = 1 << 6, /* its first point stayed finite */
    /* A table has one of these alone. */
    BRANCHES = 1 << 7,
    BOUNDARIES = 1 << 8,
    ROWS = 1 << 9,
    SCATTERED = 1 << 10, /* the one free axis is `row`, and the rows lie along no curve */
    SHARES = 1 << 11,    /* basins along a parameter, whose starts all stay free */
    POWER = 1 << 12,
    ITERATED = 1 << 13,
    GRAPH = 1 << 14,      /* a map of one variable, which is the same in each iteration */
    NEIGHBOURS = 1 << 15, /* a nearby orbit can be followed */
    EVERY_AXIS = 1 << 16, /* no trait: it keeps them all free, and none is `across` */
    NAMED = 1 << 17       /* nor this: no selection has it, so the figure comes only by its names */
};

/* Keeps the free axes that the traits in `shows` stand for, and fixes the others: parameters at
 * their middle values, and the member and the direction at their first. Axes that are named come
 * first. */
bool subject_choose(subject *s, const reader *file, const selection *at, const naming *named,
                    unsigned shows, failure *why);

/* Of the selection from which the subject was chosen. */
unsigned subject_traits(const subject *s, const selection *at);

static inline bool subject_has_exponents(const plan *p) {
    return plan_width(p, COLUMN_LYAPUNOV) && model_neighbours_follow(&p->model);
}

/* For a file name: "-omega=1.88", or nothing for a whole sweep. */
phrase subject_tag(const plan *p, const selection *at);

/* Of a result's name, without its extension. */
int subject_stem_length(const char *name);

/* That stem, or the whole path's where another subject from `first` on has the same. */
phrase subject_name(const subject *first, const subject *s);
