/* Time against the size of the sweep, and the size from which the GPU pays. */
#include <math.h>

#include "bench/trial.h"
#include "bench/tuned.h"

enum { LEAST_POINTS = 16, SIZE_STEP = 4, SEARCHED_POINTS = 1 << 26 };

/* The usual length, unless one core would take too long over even the smallest sweep. */
static int periods_for_sizes(const bench *b) {
    const double rate = sheet_first(&b->sheet, TABLE_THREADS)->value[FIELD_STEP_RATE];
    const double affordable = bench_allowance(b) * rate / (SIZE_STEP * LEAST_POINTS * SWEEP_STEPS);
    return (int)fmax(1, fmin(USUAL_PERIODS, affordable));
}

static bool measure_size(bench *b, const trial *t, timing *best, failure *why) {
    if (!trial_check(b, t, why) || !trial_time(b, t, bench_allowance(b) / 3, best, why))
        return false;
    sheet_row row = trial_row(t, TABLE_SIZES, best);
    row.value[FIELD_SECONDS] = best->kernel_seconds;
    row.value[FIELD_WITH_TRANSFERS] = best->seconds;
    row.value[FIELD_WITH_START_UP] = t->at.device == DEVICE_GPU ? best->seconds + b->start_up : 0;
    return sheet_add(&b->sheet, row, why);
}

bool measure_sizes(bench *b, failure *why) {
    for (int device = 0; device < bench_devices(b); device++) {
        trial t = {device == DEVICE_GPU ? "tuned kernel" : "SIMD, OpenMP", bench_whole(b, device),
                   .sweep = {LEAST_POINTS, periods_for_sizes(b), {0}}};
        for (timing best = {0}; t.sweep.points <= MOST_POINTS && best.seconds < bench_allowance(b);
             t.sweep.points *= SIZE_STEP)
            if (!measure_size(b, &t, &best, why))
                return false;
    }
    return true;
}

/* Along straight lines between the sizes that were timed. Past the last, in proportion. */
static double seconds_at(const bench *b, device_id device, double points) {
    double known_points = 0, known_seconds = 0;
    for (const sheet_row *row = NULL; sheet_next(&b->sheet, TABLE_SIZES, &row);) {
        const double size = row->value[FIELD_POINTS], seconds = row->value[FIELD_WITH_TRANSFERS];
        if (row->device != device)
            continue;
        if (points <= size)
            return known_seconds +
                   (seconds - known_seconds) * (points - known_points) / (size - known_points);
        known_points = size, known_seconds = seconds;
    }
    return known_seconds * points / known_points;
}

typedef enum { WHEN_STARTED, FROM_COLD, BY_AUTO, CONTEST_COUNT } contest;

static bool gpu_wins(const bench *b, contest c, const sweep *s, bool *wins, failure *why) {
    if (c == BY_AUTO)
        return tuned_takes_gpu(s, b->threads, wins, why);
    *wins = seconds_at(b, DEVICE_GPU, (double)s->points) + (c == FROM_COLD ? b->start_up : 0) <
            seconds_at(b, DEVICE_CPU, (double)s->points);
    return true;
}

/* By bisection of the logarithm, to within 1%. Infinite if the GPU never wins. */
static bool least_winning(const bench *b, contest c, int periods, double *points, failure *why) {
    double low = LEAST_POINTS, high = SEARCHED_POINTS;
    while (high > 1.01 * low) {
        const double middle = sqrt(low * high);
        bool wins = false;
        if (!gpu_wins(b, c, &(sweep){(size_t)middle, periods, {0}}, &wins, why))
            return false;
        *(wins ? &high : &low) = middle;
    }
    *points = high < SEARCHED_POINTS ? floor(high) : INFINITY;
    return true;
}

bool find_crossover(bench *b, failure *why) {
    static const char *const names[CONTEST_COUNT] = {
        "overtakes, once started", "overtakes, start-up counted", "taken by --backend auto"};
    const int periods = periods_for_sizes(b);
    for (contest c = 0; b->gpu && c < CONTEST_COUNT; c++) {
        sheet_row row = {TABLE_CROSSOVER, DEVICE_GPU, names[c], {[FIELD_PERIODS] = periods}};
        if (!least_winning(b, c, periods, &row.value[FIELD_POINTS], why) ||
            !sheet_add(&b->sheet, row, why))
            return false;
    }
    return true;
}
