/* States in a row: samples of an orbit, or its section points. */
#pragma once

#include "model/model.h"
#include "plot/span.h"
#include "solve/results.h"

typedef struct {
    const model *model;
    const double *states;
    size_t count;
} track;

static inline const double *track_state(track t, size_t i) {
    return t.states + i * (size_t)t.model->dimension;
}

static inline track track_last(track t, size_t most) {
    return most < t.count ? (track){t.model, track_state(t, t.count - most), most} : t;
}

/* Without the NaN in front, which stands for crossings that a flow has not made. */
static inline track track_trimmed(track t) {
    size_t count = t.count;
    while (count > 0 && isnan(*track_state(t, t.count - count)))
        count--;
    return track_last(t, count);
}

/* Point i's entries in a dataset of states. */
static inline track track_of(const model *m, const results *r, column_id id, size_t i) {
    return (track){m, results_doubles(r, id, i), r->columns->at[id].width / (size_t)m->dimension};
}

static inline span track_span(track t, int variable) {
    span s = EMPTY_SPAN;
    for (size_t i = 0; i < t.count; i++)
        span_add(&s, track_state(t, i)[variable]);
    return s;
}
