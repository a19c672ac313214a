#include "report/walk.h"

#include "plan/wording.h"
#include "report/scan.h"

typedef struct {
    visitor *visit;
    void *user;
} walker;

_Static_assert(KIND_COUNT - KIND_ESCAPED == STATUS_COUNT - STATUS_ESCAPED,
               "the flags are in the order of the statuses");

const char *kind_name(kind k) {
    return kind_is_flag(k) ? status_names[k - KIND_ESCAPED + STATUS_ESCAPED] : regime_names[k];
}

static finding finding_at(const scan *s, size_t i) {
    const status verdict = (status)s->column[COLUMN_STATUS][i];
    finding f = {.index = scan_index(s, i),
                 .kind = verdict == STATUS_OK ? (kind)s->column[COLUMN_REGIME][i]
                                              : kind_of_status(verdict),
                 .exponent = scan_value(s, COLUMN_LYAPUNOV, i, 0),
                 .error = scan_value(s, COLUMN_LYAPUNOV_ERROR, i, 0),
                 .amplitude = scan_value(s, COLUMN_AMPLITUDE, i, 0),
                 .period = scan_value(s, COLUMN_PERIOD, i, 0),
                 .attractor = scan_value(s, COLUMN_ATTRACTOR, i, 0),
                 .time_run = scan_value(s, COLUMN_TIME_RUN, i, 0)};
    if (verdict == STATUS_PENDING) /* so that nothing takes it for an orbit to replay */
        f.amplitude = NAN;
    for (size_t k = 0; k < LATER_EXPONENTS; k++)
        f.later_exponents[k] = scan_value(s, COLUMN_SPECTRUM, i, k + 1);
    return f;
}

static bool visit_batch(void *user, const scan *s) {
    const walker *w = user;
    for (size_t i = 0; i < s->count; i++) {
        const finding f = finding_at(s, i);
        w->visit(w->user, &f);
    }
    return true;
}

bool walk(const reader *file, const selection *at, visitor *visit, void *user, failure *why) {
    const uint64_t wanted =
        SCAN_OF(COLUMN_STATUS) | SCAN_OF(COLUMN_REGIME) | SCAN_OF(COLUMN_LYAPUNOV) |
        SCAN_OF(COLUMN_LYAPUNOV_ERROR) | SCAN_OF(COLUMN_SPECTRUM) | SCAN_OF(COLUMN_AMPLITUDE) |
        SCAN_OF(COLUMN_PERIOD) | SCAN_OF(COLUMN_ATTRACTOR) | SCAN_OF(COLUMN_TIME_RUN);
    return scan_file(file, at, wanted, visit_batch, &(walker){visit, user}, why);
}

static void keep(void *user, const finding *f) {
    *(finding *)user = *f;
}

bool walk_to(const reader *file, size_t index, finding *out, failure *why) {
    return walk(file, &(selection){.fixed = ALL_AXES, .index = index}, keep, out, why);
}
