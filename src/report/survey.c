#include "report/survey.h"

#include "report/scan.h"

typedef struct {
    survey *found;
    double highest, lowest;
} tally;

static void add_exponent(tally *t, const scan *s, size_t i) {
    const double x = scan_value(s, COLUMN_LYAPUNOV, i, 0);
    if (!isfinite(x))
        return;
    if (x > t->highest)
        t->highest = x, t->found->highest = scan_index(s, i);
    if (x < t->lowest)
        t->lowest = x, t->found->lowest = scan_index(s, i);
    const double target = s->file->plan.spec.target;
    t->found->beyond_target += target > 0 && scan_value(s, COLUMN_LYAPUNOV_ERROR, i, 0) > target;
    moments_add(&t->found->exponents, x);
}

static bool add_batch(void *user, const scan *s) {
    tally *t = user;
    t->found->points += s->count;
    for (size_t i = 0; i < s->count; i++) {
        const status verdict = (status)s->column[COLUMN_STATUS][i];
        t->found->statuses[verdict]++;
        if (verdict != STATUS_OK)
            continue;
        t->found->regimes[(int)s->column[COLUMN_REGIME][i]]++;
        add_exponent(t, s, i);
    }
    return true;
}

bool survey_take(const reader *file, const selection *at, survey *out, failure *why) {
    *out = (survey){.highest = NO_POINT, .lowest = NO_POINT};
    return scan_file(file, at,
                     SCAN_OF(COLUMN_STATUS) | SCAN_OF(COLUMN_REGIME) | SCAN_OF(COLUMN_LYAPUNOV) |
                         SCAN_OF(COLUMN_LYAPUNOV_ERROR),
                     add_batch, &(tally){out, -INFINITY, INFINITY}, why);
}
