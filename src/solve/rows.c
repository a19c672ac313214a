/* Everything in a job that follows from the spec alone: its counts, and the rows of its blocks. */
#include "analysis/spectrum.h"
#include "base/portable.h"
#include "solve/delaying.h"

enum { PROBES_IN_WINDOW = 4 }; /* of a lap: at each place where a longer run may have one */

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

static int take(int *next, int rows) {
    *next += rows;
    return *next - rows;
}

static void lay_out_adaptive_rows(adaptive_rows *own, int n, int matrix, int switches, int *next) {
    own->stage = take(next, 1);
    own->time = take(next, 1);
    own->proposal = take(next, 1);
    own->slope = take(next, n);
    own->relative = take(next, n);
    own->unit = take(next, n);
    own->last_rates = take(next, n);
    own->lap = take(next, matrix);
    own->next_mark = take(next, 1);
    own->next_sample = take(next, 1);
    own->debt = take(next, 1);
    own->stiff_windows = take(next, 1);
    own->last_switch = take(next, 1);
    own->bracket = take(next, FAR_GUARDS + 2 * switches);
    own->peak_stage = take(next, PEAK_STEP + KEPT_STATE + n);
}

static void lay_out_measure_rows(measure_rows *own, const model *m, int *next) {
    const int *count = m->system->statistics.count;
    own->origin = take(next, m->dimension);
    own->elapsed = take(next, 1);
    own->begun = take(next, 1);
    own->whole_cycle = take(next, 1);
    own->totals = take(next, count[OF_MEAN]);
    own->residues = take(next, count[OF_MEAN]);
    own->shifts = take(next, count[OF_SHIFT]);
    own->peaks = take(next, count[OF_PEAK]);
    own->counts = take(next, count[OF_COUNT]);
    own->firsts = take(next, count[OF_COUNT]);
    own->holds = take(next, count[OF_COUNT]);
    own->batch_count = take(next, 1);
    own->batches = take(next, count[OF_MEAN] > 0 ? MAX_BATCHES * (1 + count[OF_MEAN]) : 0);
    own->first_sample = take(next, 1);
    own->next_sample = take(next, 1);
    own->indicators = take(next, m->measures.sali || m->measures.megno ? INDICATOR_ROWS : 0);
}

static job_rows lay_out_rows(job *j, const run_spec *r) {
    const bool adaptive = r->method->adaptive;
    const bool checked = steps_are_all_checked(r);
    const bool flow = r->model->kind->segmented;
    const int n = r->model->dimension, matrix = spec_has_monodromy(r) ? n * n : 0;
    const bool delayed = r->model->kind->delayed;
    const int columns = most(n, r->model->tangents);
    job_rows row;
    int next = 0;
    row.step = take(&next, 1);
    row.early_step = take(&next, flow);
    row.noise = take(&next, 1);
    row.member = take(&next, 1);
    row.scale = take(&next, 1);
    row.coefficients = take(&next, r->model->lowered.coefficient_count);
    j->past.fault = take(&next, delayed);
    j->past.given = take(&next, j->past.samples * n);
    row.state = take(&next, n);
    row.inputs_end = next;
    row.error = take(&next, 1);
    row.size = take(&next, 1);
    row.stiffness_max = take(&next, 1);
    row.stiffness_sum = take(&next, 1);
    row.trace_sum = take(&next, 1);
    row.probe_weight = take(&next, 1);
    row.roughness = take(&next, checked && !adaptive ? n : 0);
    row.greatest = take(&next, checked || adaptive ? n : 0);
    row.amplitude = take(&next, 1);
    row.speed = take(&next, 1);
    row.period = take(&next, 1);
    row.cycle_time = take(&next, flow);
    row.twin_growth = take(&next, 1);
    row.growth = take(&next, columns);
    row.marks = take(&next, j->features ? j->mark_count : 0);
    row.monodromy = take(&next, j->cycle > 0 ? matrix : 0);
    j->own.progress = take(&next, adaptive);
    j->own.fault = take(&next, method_tells_faults(r->method));
    j->own.reached = take(&next, method_tells_faults(r->method));
    j->own.held = take(&next, adaptive);
    j->own.sides = take(&next, adaptive);
    j->own.attempts = take(&next, adaptive);
    j->own.accepted = take(&next, adaptive);
    j->past.left = take(&next, j->past.samples * n);
    j->past.blur = take(&next, j->past.samples > 0);
    if (spec_is_tallied(r))
        lay_out_measure_rows(&j->tally, r->model, &next);
    row.carried = next;
    row.returns = take(&next, r->settles && !flow ? RETURN_ANCHOR + n : 0);
    row.twin = take(&next, n);
    row.twin_doublings = take(&next, 1);
    row.twin_origin = take(&next, 1);
    row.peak = take(&next, 3);
    row.crossings = take(&next, 1);
    row.late_crossings = take(&next, 1);
    row.echo = take(&next, n);
    row.basis = take(&next, j->features & WITH_JACOBIAN ? n * r->model->tangents : 0);
    row.doublings = take(&next, columns);
    row.origin = take(&next, columns);
    if (adaptive)
        lay_out_adaptive_rows(&j->own, n, matrix, r->model->code.switches, &next);
    row.closing = next;
    j->tally.samples = take(&next, j->signal_samples);
    row.trajectory = take(&next, j->trajectory * j->samples * n);
    row.outputs_end = next + most(r->poincare, flow) * n;
    row.sections = take(&next, j->sections * n);
    row.ring = take(&next, flow ? j->sections * (n + (adaptive ? KEPT_STATE : 2)) : 0);
    row.cycle = take(&next, j->cycle * matrix);
    j->own.sample_times = take(&next, adaptive ? SAMPLE_ROWS * j->trajectory * j->samples : 0);
    j->past.pacing = take(&next, delayed && flow ? j->sections : 0);
    j->past.nodes = take(&next, 3 * n * r->model->system->delay_count);
    j->past.ring = take(&next, j->past.length * delaying_rows(r));
    row.count = next;
    return row;
}

job lane_job(const run_spec *r, const mark_list *marks) {
    const int length = spec_length(r);
    job j = {.marks = marks->period,
             .seed = r->seed,
             .features = r->lyapunov,
             .window = steps_window(r),
             .angles = r->model->angles,
             .transient = r->transient,
             .periods = length,
             .end = length,
             .goal = 1,
             .mark_count = marks->count,
             /* Watching for peaks slows the steps, so it gets a small share of a short run. */
             .closing = least(r->periods, least(MAX_PERIOD, most(8, length / 16))),
             .sections = most(r->poincare, least(length, 2 * MAX_PERIOD)),
             .cycle = spec_has_monodromy(r) ? least(MAX_PERIOD, most(1, length / 2)) : 0,
             .trajectory = r->trajectory,
             .samples = r->samples,
             .past = {.samples = r->model->past_samples, .length = r->ring},
             .earlier_periods = r->earlier_periods,
             .signal_samples = r->highest_frequency > 0 ? SPECTRUM_SAMPLES : 0,
             .signal_interval = r->highest_frequency > 0 ? FULL_TURN / 2 / r->highest_frequency : 1,
             .tolerance = r->tolerance,
             .roughest = r->automatic && !r->trusted ? steps_roughest(r->tolerance) : 0,
             .shuns_stiffness = r->automatic && !r->lap};
    j.watched = j.closing;
    if (r->model->kind->segmented) {
        j.closing = least(r->periods, most(8, r->periods / 8));
        j.watched = r->poincare > 0 ? r->periods : j.closing;
        j.sections = most(r->poincare, 2 * MAX_PERIOD);
        j.cycle = r->lap ? j.cycle : 0;
    }
    if (r->lap && !r->model->kind->segmented) {
        j.closing = j.watched = j.sections = length, j.cycle = j.cycle > 0 ? length : 0;
        j.probes_all = true, j.window /= r->method->nodes == 0 ? 1 : PROBES_IN_WINDOW;
    }
    j.row = lay_out_rows(&j, r);
    return j;
}
