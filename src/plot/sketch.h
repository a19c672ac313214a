/* From the quantities that are named, to the figure that can show them. */
#pragma once

#include "plot/subject.h"

typedef struct {
    naming named;       /* with what was left open filled in */
    const char *figure; /* a row of the table in catalogue.c */
    unsigned shows;     /* the free axes that it keeps */
} sketch;

/* Completes `named`. `several` results are to share the figure. */
bool sketch_make(sketch *k, const reader *file, const selection *at, bool several, failure *why);

/* "P-vs-omega" or "P-map", and "P against omega". */
phrase sketch_name(const sketch *k);
phrase sketch_title(const sketch *k);
