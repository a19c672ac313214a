#include "bench/trial.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/timer.h"
#include "bench/gpu_stages.h"
#include "bench/textbook.h"
#include "bench/tuned.h"

/* A GPU needs so many points that fewer periods take long enough. */
enum { GPU_PERIODS = 100, GPU_LEAST_POINTS = 1 << 16 };
enum { CHECKED_PERIODS = 3, CHECKED_POINTS = 16 };

static bool run_textbook(const trial *t, answer *answers, timing *out, failure *why) {
    const sweep *s = &t->sweep;
    const double began = timer_now();
    answer *own = answers ? answers : malloc(s->points * sizeof *own);
    bool ok = own || NO_MEMORY(why);
    if (ok && t->at.device == DEVICE_GPU) {
        ok = gpu_textbook(s, own, &out->kernel_seconds, why);
    } else if (ok) {
#pragma omp parallel for num_threads(t->at.threads)
        for (size_t i = 0; i < s->points; i++)
            own[i] = textbook_point(textbook_omega(i, s->points), s->periods, SWEEP_STEPS);
        out->kernel_seconds = timer_now() - began;
    }
    if (!answers)
        free(own);
    out->steps = (double)s->points * s->periods * SWEEP_STEPS;
    out->seconds = timer_now() - began;
    return ok;
}

static bool run_once(const bench *b, const trial *t, answer *answers, timing *out, failure *why) {
    if (t->textbook)
        return run_textbook(t, answers, out, why);
    if (t->at.device != DEVICE_CPU)
        return tuned_run(bench_backend(b, t->at.device), &t->sweep, answers, out, why);
    backend *cpu = cpu_open(t->at.threads, why);
    const bool ok = cpu && tuned_run(cpu, &t->sweep, answers, out, why);
    if (cpu)
        cpu->close(cpu);
    return ok;
}

/* Twelve vectors are a whole number of tasks, however many a kernel keeps under way. */
static size_t least_points(const bench *b, const trial *t) {
    if (t->at.device != DEVICE_CPU)
        return bench_least_points(b, t->at.device, GPU_LEAST_POINTS);
    const int lanes = cpu_lanes(b->cpu.isa, trial_precision(t));
    return size_min((size_t)t->at.threads, (size_t)b->cpu.threads) *
           (size_t)(t->textbook ? 2 : 12 * lanes);
}

/* The periods grow first, since a short run spends too much on its start and end. */
static bool grow(sweep *s, int periods, double factor) {
    if (s->periods < periods) {
        s->periods = (int)fmin(periods, s->periods * factor);
        return true;
    }
    const size_t before = s->points;
    while (2 * (double)s->points <= fmin(factor * (double)before, MOST_POINTS))
        s->points *= 2;
    return s->points > before;
}

bool trial_size(const bench *b, trial *t, failure *why) {
    const bool on_gpu = t->at.device != DEVICE_CPU;
    const double wanted = bench_allowance(b) * (on_gpu ? 1.5 : 0.5);
    t->sweep.points = least_points(b, t), t->sweep.periods = 2;
    for (;;) {
        timing taken;
        if (!run_once(b, t, NULL, &taken, why))
            return false;
        const double factor = wanted / taken.kernel_seconds;
        if (factor < 2 || !grow(&t->sweep, on_gpu ? GPU_PERIODS : USUAL_PERIODS, fmin(factor, 32)))
            return true;
    }
}

/* Against the textbook at a finer step. Only the upper half of the frequencies is looked at, as in
 * the lower a few periods are time enough for chaos to part any two methods. */
static bool compare(const trial *t, const answer *found, failure *why) {
    const size_t points = t->sweep.points;
    const double tolerance = t->sweep.mode.single ? 1e-2 : 1e-5;
    for (size_t k = 0; k < CHECKED_POINTS; k++) {
        const size_t i = points - 1 - k * (points / 2) / CHECKED_POINTS;
        const double omega = textbook_omega(i, points);
        const answer due = textbook_point(omega, CHECKED_PERIODS, 4 * SWEEP_STEPS);
        /* A spectrum is sorted and adds up to 0, so it starts above 0 even if the twin shrank. */
        const double exponent = t->sweep.mode.both ? fabs(due.exponent) : due.exponent;
        const double error = fabs(found[i].x - due.x) + fabs(found[i].v - due.v) +
                             fabs(found[i].exponent - exponent);
        if (!(error <= tolerance))
            return FAIL(why, "the %s stage \"%s\" is off by %.2g at omega = %g, so it is not timed",
                        device_names[t->at.device], t->name, error, omega);
    }
    return true;
}

bool trial_check(const bench *b, const trial *t, failure *why) {
    trial brief = *t;
    brief.sweep.periods = CHECKED_PERIODS;
    timing taken;
    answer *found = calloc(t->sweep.points, sizeof *found);
    const bool ok = (found || NO_MEMORY(why)) && run_once(b, &brief, found, &taken, why) &&
                    compare(t, found, why);
    free(found);
    return ok;
}

typedef struct {
    const bench *bench;
    const trial *trial;
    timing *best;
} repetition;

static bool run_again(void *user, double *seconds, failure *why) {
    const repetition *r = user;
    timing taken;
    if (!run_once(r->bench, r->trial, NULL, &taken, why))
        return false;
    *r->best = (timing){taken.steps, fmin(r->best->kernel_seconds, taken.kernel_seconds),
                        fmin(r->best->seconds, taken.seconds)};
    *seconds = taken.seconds;
    return true;
}

bool trial_time(const bench *b, const trial *t, double allowance, timing *best, failure *why) {
    double shortest = INFINITY;
    *best = (timing){0, INFINITY, INFINITY};
    return bench_repeat(run_again, &(repetition){b, t, best}, allowance, &shortest, why);
}

sheet_row trial_row(const trial *t, table_id table, const timing *best) {
    return (sheet_row){table,
                       t->at.device,
                       t->name,
                       {[FIELD_THREADS] = t->at.threads,
                        [FIELD_POINTS] = (double)t->sweep.points,
                        [FIELD_PERIODS] = t->sweep.periods,
                        [FIELD_STEP_RATE] = best->steps / best->kernel_seconds}};
}
