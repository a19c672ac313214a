/* The table of figures: when each is drawn, and what the user may choose in it. */
#pragma once

#include "plot/figure.h"

enum { SWEPT = FIRST_AXIS | MEMBERS, PLANE = FIRST_AXIS | SECOND_AXIS };

typedef struct {
    const char *name, *title; /* no title for those that only a sketch asks for */
    figure_function *draw;
    unsigned needs, shuns; /* all of these traits, and none of those */
    unsigned shows;        /* the free axes that it keeps */
} figure;

extern const figure catalogue[];
extern const size_t catalogue_size;

/* What a figure that is asked for by name lets --x and --y name besides swept axes, and the names
 * that stand for it where several results share it. "" is the variable of the section. */
typedef struct {
    const char *figure;
    unsigned takes[SIDE_COLOUR];
    bool shared;
    const char *names[SIDES];
} latitude;

/* NULL if there is none of that name. */
const figure *catalogue_find(const char *name);
const column *catalogue_measure(const plan *p, const char *name);

const latitude *catalogue_latitude(const figure *f);

/* The names of the figures that need no traits but these, and of the measures. */
phrase catalogue_list(const plan *p, unsigned traits);

/* What --figure names. That is NULL if it is not given, or names a measure. */
bool catalogue_wanted(const wishes *w, const plan *p, const figure **out, failure *why);

/* Refuses what the figure cannot show. */
bool catalogue_check(const figure *f, const naming *n, failure *why);
