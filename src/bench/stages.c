/* The tables that run one sweep in several ways: by stage, by mode and by thread count. */
#include "base/text.h"
#include "bench/trial.h"
#include "solve/method.h"

/* The speed-up is over `base`, in steps a second, which the row sets if it is 0. */
static bool measure(bench *b, table_id table, trial t, double *base, failure *why) {
    timing best;
    double peak = 0;
    if (!trial_size(b, &t, why) || !trial_check(b, &t, why) ||
        !bench_peak(b, t.at, trial_precision(&t), &peak, why) ||
        !trial_time(b, &t, 1.5 * bench_allowance(b), &best, why))
        return false;
    sheet_row row = trial_row(&t, table, &best);
    const double rate = row.value[FIELD_STEP_RATE];
    *base = *base > 0 ? *base : rate;
    row.value[FIELD_SPEED_UP] = rate / *base;
    const step_cost cost = methods[0].simplest;
    const int instructions = cost.force + 2 * cost.orbit + (t.sweep.mode.both ? cost.jacobian : 0);
    row.value[FIELD_PEAK] = peak;
    row.value[FIELD_OF_PEAK] = rate * instructions / peak;
    row.value[FIELD_EFFICIENCY] = table == TABLE_THREADS ? rate / *base / t.at.threads : 0;
    return sheet_add(&b->sheet, row, why);
}

bool measure_stages(bench *b, failure *why) {
    const place one = {DEVICE_CPU, 1}, all = bench_whole(b, DEVICE_CPU);
    const place gpu = bench_whole(b, DEVICE_GPU);
    const trial stages[] = {
        {"textbook loop", one, .textbook = true},   {"textbook, OpenMP", all, .textbook = true},
        {"SIMD", one, .textbook = false},           {"SIMD, OpenMP", all, .textbook = false},
        {"textbook kernel", gpu, .textbook = true}, {"tuned kernel", gpu, .textbook = false}};
    double base = 0;
    for (const trial *t = stages; t < stages + COUNT_OF(stages); t++)
        if ((t->at.device == DEVICE_CPU || b->gpu) && !measure(b, TABLE_STAGES, *t, &base, why))
            return false;
    return true;
}

bool measure_modes(bench *b, failure *why) {
    static const struct {
        const char *name;
        sweep_mode mode;
    } modes[] = {{"twin, double", {.both = false}},
                 {"twin, single", {.single = true}},
                 {"both, double", {.both = true}},
                 {"both, single", {.both = true, .single = true}},
                 {"both, auto steps", {.both = true, .automatic_steps = true}}};
    double base = 0;
    for (int device = 0; device < bench_devices(b); device++)
        for (size_t i = 0; i < COUNT_OF(modes); i++) {
            const trial t = {modes[i].name, bench_whole(b, device), .sweep.mode = modes[i].mode};
            base = modes[i].mode.single ? base : 0;
            if (!measure(b, TABLE_MODES, t, &base, why))
                return false;
        }
    return true;
}

/* In strides that keep the table short, with stops at the physical cores and at all threads. */
static int next_threads(const bench *b, int threads) {
    const int limit =
        threads < b->cpu.cores && b->cpu.cores < b->threads ? b->cpu.cores : b->threads;
    const int next = threads * (b->threads > 64 ? 4 : 2);
    return next < limit ? next : limit;
}

bool measure_threads(bench *b, failure *why) {
    double base = 0;
    for (int threads = 1;; threads = next_threads(b, threads)) {
        const trial t = {threads <= b->cpu.cores ? "own cores" : "shared cores",
                         .at = {DEVICE_CPU, threads}};
        if (!measure(b, TABLE_THREADS, t, &base, why))
            return false;
        if (threads == b->threads)
            return true;
    }
}
