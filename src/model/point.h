/* One orbit to be solved for. It owes nothing to a grid. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/system.h"

/* One that lies in a point_list has room for its own model's numbers alone. So copy it with
 * point_copy, and not by assignment. */
typedef struct {
    double noise;
    double duration; /* of a lap */
    double scale;    /* of an earlier run that this one goes on from; else 0 */
    size_t index;    /* under which its results and checkpoints are kept */
    uint32_t member; /* picks its random stream */
    int steps;       /* in a period, or AUTOMATIC */
    int method;      /* that those steps were for, where a run has a choice */
    double start[MAX_DIM + MAX_CONSTANTS]; /* and right after it the constants */
} point;

/* In the order of the model's system. */
#define POINT_CONSTANTS(m, p) ((p)->start + (m)->dimension)

/* After those, if the model has `past_samples`. The first is NaN where its own history holds. */
#define POINT_PAST(m, p) (POINT_CONSTANTS(m, p) + (m)->system->constant_count)

typedef struct {
    char *first;
    size_t stride; /* in bytes */
} point_list;

/* Of whole points. */
static inline point_list points_in(const point *array) {
    return (point_list){(char *)array, sizeof *array};
}

static inline point *points_at(point_list list, size_t i) {
    return (point *)(void *)(list.first + i * list.stride);
}

static inline point_list points_from(point_list list, size_t i) {
    return (point_list){list.first + i * list.stride, list.stride};
}
