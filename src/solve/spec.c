#include "solve/spec.h"

#include <math.h>

#include "base/portable.h"

enum { NOISE_INSTRUCTIONS = 80 };

/* Evenly spaced in the logarithm, as far as whole periods allow. */
static void history_periods(const run_spec *r, int *periods) {
    const int all = r->planned > 0 ? r->planned : r->periods;
    for (int i = 0; i < r->history; i++) {
        const double ideal = round(same_exp(same_log(all) * (i + 1) / r->history));
        const int earliest = i == 0 ? 1 : periods[i - 1] + 1;
        const int latest = all - (r->history - 1 - i);
        periods[i] = (int)fmin(fmax(ideal, earliest), latest);
    }
}

void spec_marks(const run_spec *r, mark_list *marks) {
    int history[MAX_HISTORY];
    history_periods(r, history);
    marks->batches = r->periods < MAX_BATCHES ? r->periods : MAX_BATCHES;
    marks->period[0] = r->transient;
    marks->count = 1, marks->estimates = 0;
    for (int h = 0, b = 0; b < marks->batches; marks->count++) {
        const int batch_end = (int)((long long)r->periods * (b + 1) / marks->batches);
        const int next = h < r->history && history[h] < batch_end ? history[h] : batch_end;
        marks->period[marks->count] = r->transient + next;
        if (h < r->history && history[h] == next)
            marks->history[h++] = marks->count, marks->estimates = h;
        if (batch_end == next)
            marks->batch_end[b++] = marks->count;
    }
}

int spec_samples(int steps, int most) {
    int samples = most > 1 ? most : 1;
    while (steps != AUTOMATIC && steps % samples != 0)
        samples--;
    return samples;
}

run_spec spec_onward(const run_spec *r, int periods) {
    return (run_spec){.model = r->model,
                      .method = r->method,
                      .automatic = r->automatic,
                      .precision = r->precision,
                      .periods = periods,
                      .time = r->time / r->periods * periods,
                      .steps = r->steps,
                      .tolerance = r->tolerance,
                      .history = 1,
                      .samples = r->samples,
                      .seed = r->seed,
                      .trusted = true};
}

run_spec spec_round_cycle(const run_spec *r, int periods) {
    const bool flow = r->model->kind->segmented;
    run_spec lap = spec_onward(r, flow ? 1 : periods);
    lap.measures = true, lap.lap = flow, lap.samples = 1,
    lap.earlier_periods = flow ? 0 : r->transient;
    lap.lyapunov = r->lyapunov; /* whose kernels are at hand */
    return lap;
}

double spec_period(const run_spec *r, const point *p) {
    if (r->lap)
        return p->duration;
    return r->model->kind->segmented ? r->time / r->periods : model_period(r->model, p);
}

double spec_duration(const run_spec *r, const point *p) {
    return (r->early_time + r->time) * (r->model->kind->segmented ? 1 : spec_period(r, p));
}

forecast spec_forecast(const run_spec *r, const point *p) {
    return r->model->rules->foresee(r->model, p, spec_period(r, p), spec_length(r));
}

double spec_moment(const run_spec *r, double periods) {
    if (!r->model->kind->segmented)
        return periods;
    if (periods < r->transient)
        return r->early_time * periods / r->transient;
    return r->early_time + r->time * (periods - r->transient) / r->periods;
}

kernel_order spec_kernels(const run_spec *r, bool simplest, bool noisy) {
    const model *m = r->model;
    const char *prebuilt = simplest && !noisy ? m->rules->simplest : m->rules->prebuilt;
    return (kernel_order){.model = m->code.header,
                          .prebuilt = spec_is_tallied(r) ? NULL : prebuilt,
                          .method = r->method->name,
                          .driver = r->method->driver,
                          .dimension = m->dimension,
                          .precision = r->precision,
                          .features = r->lyapunov | (noisy ? WITH_NOISE : 0),
                          .adaptive = r->method->adaptive,
                          .thin = m->thin,
                          .measures = spec_is_tallied(r)};
}

/* The Jacobian's entries are worked out once, and serve every column. */
static step_cost estimate_cost(const method *by, const emitted_model *code, int n, int tangents) {
    return (step_cost){
        (by->adaptive ? by->stages : by->nodes) * code->force_instructions,
        by->stages * code->rate_instructions + n * by->combining,
        by->stages * (code->tangent_instructions + (tangents - 1) * code->jacobian_entries) +
            n * tangents * by->combining};
}

int spec_instructions(const run_spec *r, const kernel_order *kernels) {
    step_cost cost =
        kernels->prebuilt == r->model->rules->prebuilt ? r->method->prebuilt : r->method->simplest;
    if (!kernels->prebuilt || cost.orbit == 0)
        cost = estimate_cost(r->method, &r->model->code, r->model->dimension, r->model->tangents);
    return (kernels->measures ? r->model->code.measure_instructions : 0) + cost.force +
           cost.orbit * (kernels->features & WITH_TWIN ? 2 : 1) +
           (kernels->features & WITH_JACOBIAN ? cost.jacobian : 0) +
           ((kernels->features & WITH_NOISE ? 1 : 0) + r->model->system->noise_count) *
               NOISE_INSTRUCTIONS;
}
