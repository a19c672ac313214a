/* XPPAUT's .ode files, translated into our language. */
#pragma once

#include "plan/source.h"

typedef struct {
    source_line *lines;
    size_t count;
    char *text;              /* which the lines point into */
    double total, transient; /* the whole run's time, and the part of it that XPPAUT discards */
} xppaut_translation;

/* A mistake's message begins with the path and the line. The caller frees `out` either way. */
bool xppaut_translate(const char *text, const char *path, xppaut_translation *out, failure *why);

void xppaut_free(xppaut_translation *t);
