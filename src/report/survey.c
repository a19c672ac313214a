#include "report/survey.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"

bool scan_next(scan *s) {
    const plan *p = &s->file->plan;
    s->done += s->count;
    if (s->done == selection_points(&s->at, p))
        return false;
    s->corner = selection_index(&s->at, p, s->done);
    s->count = 1;
    bool whole = true; /* the box spans every free axis so far */
    for (int i = p->rank - 1; i >= 0; i--) {
        const axis *a = &p->axes[i];
        const bool fixed = s->at.fixed >> i & 1;
        const size_t left = a->count - axis_index(a, s->corner);
        s->size[i] = whole && !fixed ? size_min(left, SCAN_BATCH / s->count) : 1;
        s->count *= s->size[i];
        whole = whole && (fixed || s->size[i] == a->count);
    }
    return true;
}

bool scan_read(const scan *s, dataset_id id, double *values, failure *why) {
    return reader_box(s->file, id, s->corner, s->size, values, why);
}

typedef struct {
    double status[SCAN_BATCH], regime[SCAN_BATCH], exponent[SCAN_BATCH];
    double highest, lowest;
} tally;

static void add_exponent(tally *t, const scan *s, size_t i, survey *out) {
    const double x = t->exponent[i];
    if (!isfinite(x))
        return;
    if (out->highest == NO_POINT || x > t->highest)
        t->highest = x, out->highest = scan_index(s, i);
    if (out->lowest == NO_POINT || x < t->lowest)
        t->lowest = x, out->lowest = scan_index(s, i);
    moments_add(&out->exponents, x);
}

bool survey_take(const reader *file, const selection *at, survey *out, failure *why) {
    const bool exponents = plan_yields(&file->plan, DATASET_LYAPUNOV);
    *out = (survey){.highest = NO_POINT, .lowest = NO_POINT};
    tally *t = calloc(1, sizeof *t);
    bool ok = t || NO_MEMORY(why);
    for (scan s = {.file = file, .at = *at}; ok && scan_next(&s); out->points += s.count) {
        ok = scan_read(&s, DATASET_STATUS, t->status, why) &&
             scan_read(&s, DATASET_REGIME, t->regime, why) &&
             (!exponents || scan_read(&s, DATASET_LYAPUNOV, t->exponent, why));
        for (size_t i = 0; ok && i < s.count; i++) {
            out->statuses[(int)t->status[i]]++;
            if (t->status[i] != STATUS_OK)
                continue;
            out->regimes[(int)t->regime[i]]++;
            if (exponents)
                add_exponent(t, &s, i, out);
        }
    }
    free(t);
    return ok;
}
