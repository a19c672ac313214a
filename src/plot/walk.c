#include "plot/walk.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "sweep/wording.h"

static const dataset_id wanted[] = {DATASET_STATUS,         DATASET_REGIME,   DATASET_LYAPUNOV,
                                    DATASET_LYAPUNOV_ERROR, DATASET_SPECTRUM, DATASET_AMPLITUDE,
                                    DATASET_PERIOD,         DATASET_ATTRACTOR};

typedef struct {
    double *column[POINT_DATASETS]; /* NULL for those that are not read */
    size_t width[POINT_DATASETS];
} batch_values;

_Static_assert(KIND_PENDING - KIND_ESCAPED == STATUS_PENDING - STATUS_ESCAPED,
               "the flags are in the order of the statuses");

const char *kind_name(kind k) {
    return kind_is_flag(k) ? status_names[k - KIND_ESCAPED + STATUS_ESCAPED] : regime_names[k];
}

static double entry(const batch_values *b, dataset_id id, size_t i, size_t place) {
    return place < b->width[id] ? b->column[id][i * b->width[id] + place] : NAN;
}

static void visit_batch(const batch_values *b, const scan *s, visitor *visit, void *user) {
    for (size_t i = 0; i < s->count; i++) {
        const status verdict = (status)entry(b, DATASET_STATUS, i, 0);
        const kind flag =
            verdict < STATUS_COUNT ? KIND_ESCAPED + verdict - STATUS_ESCAPED : KIND_UNRESOLVED;
        finding f = {.index = scan_index(s, i),
                     .kind = verdict == STATUS_OK ? (kind)entry(b, DATASET_REGIME, i, 0) : flag,
                     .exponent = entry(b, DATASET_LYAPUNOV, i, 0),
                     .error = entry(b, DATASET_LYAPUNOV_ERROR, i, 0),
                     .amplitude = entry(b, DATASET_AMPLITUDE, i, 0),
                     .period = entry(b, DATASET_PERIOD, i, 0),
                     .attractor = entry(b, DATASET_ATTRACTOR, i, 0)};
        if (verdict == STATUS_PENDING) /* so that nothing takes it for an orbit to replay */
            f.amplitude = NAN;
        for (size_t k = 0; k < LATER_EXPONENTS; k++)
            f.later_exponents[k] = entry(b, DATASET_SPECTRUM, i, k + 1);
        visit(user, &f);
    }
}

bool walk(const reader *file, const selection *at, visitor *visit, void *user, failure *why) {
    const size_t room = size_min(selection_points(at, &file->plan), SCAN_BATCH);
    batch_values b = {0};
    bool ok = true;
    for (const dataset_id *id = wanted; ok && id < wanted + COUNT_OF(wanted); id++)
        if (plan_yields(&file->plan, *id)) {
            b.width[*id] = reader_width(file, *id);
            ok = (b.column[*id] = malloc(room * b.width[*id] * sizeof(double))) || NO_MEMORY(why);
        }
    for (scan s = {.file = file, .at = *at}; ok && scan_next(&s);) {
        for (dataset_id id = 0; ok && id < POINT_DATASETS; id++)
            ok = !b.column[id] || scan_read(&s, id, b.column[id], why);
        if (ok)
            visit_batch(&b, &s, visit, user);
    }
    for (dataset_id id = 0; id < POINT_DATASETS; id++)
        free(b.column[id]);
    return ok;
}

static void keep(void *user, const finding *f) {
    *(finding *)user = *f;
}

bool walk_to(const reader *file, size_t index, finding *out, failure *why) {
    return walk(file, &(selection){ALL_AXES, index}, keep, out, why);
}

/* For two significant digits. */
static int decimals(double error) {
    return (int)fmax(1 - floor(log10(error)), 0);
}

phrase finding_words(const finding *f) {
    phrase out = {0};
    if (f->kind == REGIME_PERIODIC && f->period > 0)
        phrase_add(&out, "period %.0f", f->period);
    else
        phrase_add(&out, "%s", kind_name(f->kind));
    if (f->kind == KIND_UNRESOLVED)
        phrase_add(&out, " (the step is too coarse)");
    else if (f->error > 1e-9 && f->error < 1e9)
        phrase_add(&out, ", lambda1 = %.*f +- %.*f", decimals(f->error), f->exponent,
                   decimals(f->error), f->error);
    else if (isfinite(f->exponent))
        phrase_add(&out, ", lambda1 = %.4g", f->exponent);
    return out;
}
