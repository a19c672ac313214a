/* Finds where a function of the solution is 0, within the step from `a` to `b`. */
#pragma once

#include "study/follow/solution.h"

typedef struct step_function {
    double (*value)(const struct step_function *f, const solution *s);
    int index;         /* of a test or a multiplier */
    const solution *a; /* whose arc leads to b */
    const solution *b;
} step_function;

/* A solution, and how far from `a` it lies. The caller frees it; NULL where none was found. */
typedef struct {
    solution *row;
    double s;
} mark;

static inline bool roots_bracketed(const step_function *f) {
    return (f->value(f, f->a) < 0) != (f->value(f, f->b) < 0);
}

mark roots_find(const problem *p, const step_function *f);

enum { STENCIL = 4 };

/* Newton's method fails at a branch point, and loses digits near it. So this interpolates between
 * solutions on both sides, and gives those too, in their order. The root has the findings of the
 * second. The caller frees them all, whatever the outcome. */
mark roots_interpolate(const problem *p, const step_function *f, solution *around[STENCIL]);
