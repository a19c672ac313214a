/* The table that sets OpenCL beside CUDA. */
#include "base/array.h"
#include "bench/trial.h"

enum { DEFAULT_POINTS = 4096 };

typedef bool row_fn(bench *b, place at, sheet_row *row, failure *why);

static bool time_trial(bench *b, const trial *t, sheet_row *row, failure *why) {
    timing best;
    if (!trial_check(b, t, why) || !trial_time(b, t, 1.5 * bench_allowance(b), &best, why))
        return false;
    *row = trial_row(t, TABLE_OPENCL, &best);
    row->value[FIELD_SECONDS] = best.kernel_seconds;
    return true;
}

static bool measure_twins(bench *b, place at, sheet_row *row, failure *why) {
    trial t = {"twin, 256 steps", at, .textbook = false};
    return trial_size(b, &t, why) && time_trial(b, &t, row, why);
}

/* With all its points, so that the chip is as empty as a user finds it. */
static bool measure_default(bench *b, place at, sheet_row *row, failure *why) {
    trial t = {"default sweep", at, .sweep = {DEFAULT_POINTS, 1, {true, false, true}}};
    timing one;
    if (!trial_time(b, &t, 0, &one, why))
        return false;
    const double affordable = 4 * bench_allowance(b) / one.kernel_seconds;
    t.sweep.periods = (int)fmin(fmax(affordable, 1), USUAL_PERIODS);
    return time_trial(b, &t, row, why);
}

bool measure_opencl(bench *b, failure *why) {
    static row_fn *const measures[] = {measure_twins, measure_default, measure_bubble};
    for (size_t i = 0; b->opencl && i < COUNT_OF(measures); i++) {
        double base = INFINITY;
        for (int device = b->gpu ? DEVICE_GPU : DEVICE_OPENCL; device <= DEVICE_OPENCL; device++) {
            sheet_row row;
            if (!measures[i](b, bench_whole(b, device), &row, why))
                return false;
            if (!row.stage)
                continue;
            base = device == DEVICE_GPU ? row.value[FIELD_STEP_RATE] : base;
            row.table = TABLE_OPENCL, row.value[FIELD_POINT_RATE] = 0;
            row.value[FIELD_SPEED_UP] = row.value[FIELD_STEP_RATE] / base;
            if (!sheet_add(&b->sheet, row, why))
                return false;
        }
    }
    return true;
}
