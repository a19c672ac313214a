#include "study/notes.h"

#include "base/text.h"
#include "plan/design_axes.h"
#include "plan/table.h"
#include "plan/wording.h"
#include "solve/steps.h"

enum { CYCLE_OF_FLOATS = 1 << 12 }; /* iterations: the root of the count of floats in an octave */
enum { LISTED = 6 };                /* entries of a list that are spelt out */

static void describe_list(const axis *a, const value *v, const listener *to) {
    phrase entries = {0};
    for (size_t i = 0; i < v->count && i < LISTED; i++)
        phrase_add(&entries, "%s%s", i ? ", " : "", text_number(v->list[i]).text);
    if (v->count > LISTED)
        phrase_add(&entries, ", ..., %s", text_number(v->list[v->count - 1]).text);
    tell(to, DUFFING_PLAN, "%-11s %zu values: %s", a->name, a->count, entries.text);
}

static void describe_rows(const plan *p, const axis *rows, const listener *to) {
    phrase ranges = {0};
    for (int i = 0; i < p->along_rows_count && i < LISTED; i++) {
        const axis *a = &p->along_rows[i];
        const value *v = &p->settings->parameters[a->id];
        if (design_varies(p, a))
            phrase_add(&ranges, "%s%s from %.7g to %.7g", i ? ", " : "", a->name, v->from, v->to);
        else
            phrase_add(&ranges, "%s%s = %.7g", i ? ", " : "", a->name, v->from);
    }
    if (p->along_rows_count > LISTED)
        phrase_add(&ranges, ", and %d more", p->along_rows_count - LISTED);
    tell(to, DUFFING_PLAN, "%-11s %zu row%s: %s", rows->name, rows->count, plural(rows->count),
         ranges.text);
}

static void describe_axis(const plan *p, const axis *a, const listener *to) {
    const settings *s = p->settings;
    if (a->id == AXIS_MEMBER) {
        tell(to, DUFFING_PLAN, "%-11s %zu start%s with spread %g, seed %llu", a->name, a->count,
             plural(a->count), s->spread, (unsigned long long)s->seed);
        return;
    }
    if (a->id == AXIS_DIRECTION) {
        tell(to, DUFFING_PLAN, "%-11s %s goes up and then down", a->name, s->chained);
        return;
    }
    if (a->id == AXIS_ROW) {
        describe_rows(p, a, to);
        return;
    }
    const value *v = &s->parameters[a->id];
    if (v->kind == VALUE_LIST)
        describe_list(a, v, to);
    else if (v->count == 1)
        tell(to, DUFFING_PLAN, "%-11s 1 value: %.10g", a->name, v->from);
    else
        tell(to, DUFFING_PLAN, "%-11s %zu values from %.10g to %.10g, in %s of %.6g", a->name,
             a->count, v->from, v->to, v->kind == VALUE_RANGE ? "steps" : "ratios",
             v->kind == VALUE_RANGE ? value_at(v, 1) - v->from : value_at(v, 1) / v->from);
}

static void describe_sweep(const plan *p, const listener *to) {
    const phrase start = wording_start(p);
    const char *most = p->spec.target > 0 ? "at most " : "";
    tell(to, DUFFING_PLAN, "%-11s %s, from %s", "equation", wording_equation(p).text, start.text);
    for (const axis *a = p->axes; a < p->axes + p->rank; a++)
        describe_axis(p, a, to);
    if (p->followed_count > 0)
        tell(to, DUFFING_PLAN, "%-11s %s, up to the period %d", "follow",
             p->followed_count > 1      ? "curves of bifurcations"
             : p->model.kind->segmented ? "equilibria and cycles"
                                        : "cycles",
             table_longest_period(p));
    else if (p->model.kind->segmented)
        tell(to, DUFFING_PLAN,
             "%-11s %zu point%s, measured over %sa time of %.10g after a transient of %.10g", "run",
             p->points, plural(p->points), most, p->spec.time, p->spec.early_time);
    else
        tell(to, DUFFING_PLAN, "%-11s %zu point%s, measured over %s%d %s%s after a transient of %d",
             "run", p->points, plural(p->points), most, p->spec.periods, p->model.kind->period_name,
             plural((size_t)p->spec.periods), p->spec.transient);
}

void notes_describe(const plan *p, const listener *to) {
    const plan grid = p->followed_count > 0 ? table_grid(p) : *p;
    describe_sweep(&grid, to);
}

static void advise_on_detail(const plan *p, const listener *to) {
    const settings *s = p->settings;
    const run_spec *r = &p->spec;
    if (p->thinned)
        tell(to, DUFFING_NOTE,
             "the sweep is large, so it keeps %d section points and %d period%s of trajectory for "
             "each point; --poincare N and --trajectory N change that",
             r->poincare, r->trajectory, plural((size_t)r->trajectory));
    if (s->poincare > r->poincare)
        tell(to, DUFFING_NOTE, "--poincare %d: the run has only %d sections, and keeps them all",
             s->poincare, r->poincare);
    if (s->trajectory > r->trajectory)
        tell(to, DUFFING_NOTE, "--trajectory %d: the run has only %d periods, and keeps them all",
             s->trajectory, r->trajectory);
}

static void advise_on_exponents(const plan *p, const listener *to) {
    const model *m = &p->model;
    const bool noisy = plan_is_noisy(p) || p->settings->parameters[PARAMETER_NOISE].to > 0;
    if (m->kind->iterated && p->spec.precision == PRECISION_SINGLE && !noisy &&
        spec_length(&p->spec) > CYCLE_OF_FLOATS)
        tell(to, DUFFING_WARNING,
             "in single precision a chaotic orbit of a map can fall onto a cycle after a few "
             "thousand iterations, and its error bars are then too small; use --precision double");
    if (m->jumps && p->spec.lyapunov && !m->kind->iterated)
        tell(to, DUFFING_WARNING,
             "the rates jump with a variable, as by sign() or if(), which neither fixed steps nor "
             "their Jacobian follow, so the exponents %s%s",
             m->kind->delayed ? "are NaN" : "may be wrong",
             m->kind->delayed ? "; write a kink with max(), and a relay as a steep tanh()"
             : noisy          ? ""
                              : "; --method auto follows both");
}

void notes_advise(const plan *p, const listener *to) {
    const settings *s = p->settings;
    if (!s->follow)
        advise_on_detail(p, to);
    for (size_t i = 0; i < COUNT_OF(s->doubts); i++)
        if (s->doubts[i])
            tell(to, DUFFING_WARNING, "%s", s->doubts[i]);
    for (int i = 0; i < p->model.dimension; i++) {
        const ode_system *system = p->model.system;
        const char *start =
            p->start_of[i] == NO_PARAMETER ? system->start_names[i] : s->names[p->start_of[i]];
        if (start && system_laws_use(system, start))
            tell(to, DUFFING_WARNING,
                 "%s is a constant of the equation, and sets the start of %s as well; if the two "
                 "differ, set that start as %s_0",
                 start, p->model.variables[i], p->model.variables[i]);
    }
    for (int id = 0; id < s->parameter_count; id++) {
        const value *v = &s->parameters[id];
        if (v->count == 1 && v->from != v->to)
            tell(to, DUFFING_WARNING, "--%s: a range is FROM:TO:COUNT, so this one holds only %g",
                 s->names[id], v->from);
    }
    advise_on_exponents(p, to);
    if (p->model.hides_pulses && p->spec.steps == AUTOMATIC)
        tell(to, DUFFING_WARNING,
             "the steps of a delay equation do not land on pulses in t, and can miss a narrow one "
             "without a flag; %s resolves it",
             p->model.kind->segmented ? "a --dt below its width" : "a high enough --steps");
    if (p->model.code.overfull)
        tell(
            to, DUFFING_WARNING,
            "only %d of the equation's events, jumps and pulses are located, so the steps may miss "
            "a narrow one of the rest, and the exponents may be wrong",
            MAX_SWITCHES);
    if (s->ensemble > 1 && s->spread == 0 && s->parameters[PARAMETER_NOISE].to == 0 &&
        !plan_is_noisy(p))
        tell(to, DUFFING_WARNING,
             "the members of the ensemble are all alike; add --spread S or --noise D");
}

/* Empty where the count of steps alone is to blame. */
static phrase cause_of_unresolved(const plan *p) {
    phrase out = {0};
    if (p->model.kind->iterated)
        phrase_add(&out, "a variable has come within rounding of an unstable cycle or of another "
                         "variable, or met an "
                         "infinite slope. Binary arithmetic does that to every orbit of the tent "
                         "and doubling maps, where a slope of 1.999999 helps; for a population "
                         "that underflows, iterate its logarithm");
    else if (p->model.past_samples > 0)
        phrase_add(&out,
                   "the history has more detail than the %d samples that --continue hands on, or "
                   "else the steps are too coarse",
                   p->model.past_samples);
    else if (p->model.jumps && p->model.kind->delayed)
        phrase_add(&out, "the steps are too coarse for the jumps in the rates, or for the cycle "
                         "that they make; give a --dt or --steps well below the delay, or write a "
                         "relay as a steep tanh()");
    else if (p->spec.tolerance > 0 && p->model.kind->delayed)
        phrase_add(
            &out,
            "the shortest step, or the longest history that there is room for, does "
            "not meet the tolerance; try a looser --tol, or --lyapunov twin where a "
            "slope is infinite. If a population has underflowed to 0, integrate its logarithm");
    else if (p->spec.tolerance > 0)
        phrase_add(&out, "the steps shrank to nothing, at a singularity, %s",
                   p->spec.automatic || !p->spec.method->fallback
                       ? "or where switches follow each other without end; --lyapunov none or a "
                         "looser --tol may get through"
                       : "a jump or a stiff stretch; for the last, try --method rosenbrock");
    else if (p->spec.precision == PRECISION_SINGLE)
        phrase_add(&out, "the step or single precision is too coarse; try --steps auto and "
                         "--precision double");
    return out;
}

void notes_warn(const plan *p, const size_t statuses[STATUS_COUNT], const listener *to) {
    const size_t coarse = statuses[STATUS_UNRESOLVED], escaped = statuses[STATUS_ESCAPED];
    const phrase cause = cause_of_unresolved(p);
    if (coarse && *cause.text)
        tell(to, DUFFING_WARNING, "%zu of %zu point%s flagged as unresolved: %s", coarse, p->points,
             plural(p->points), cause.text);
    else if (coarse && p->settings->dt > 0)
        tell(to, DUFFING_WARNING,
             "--dt %g is too coarse for %zu of %zu point%s, flagged as unresolved; use a shorter "
             "step, or --dt auto",
             p->settings->dt, coarse, p->points, plural(p->points));
    else if (coarse && p->model.kind->segmented)
        tell(to, DUFFING_WARNING,
             "the shortest automatic step, %g, is too coarse for %zu of %zu point%s, flagged as "
             "unresolved",
             p->spec.time / p->spec.periods / MOST_AUTOMATIC_STEPS, coarse, p->points,
             plural(p->points));
    else if (coarse && p->settings->steps != AUTOMATIC)
        tell(to, DUFFING_WARNING,
             "--steps %d is too coarse for %zu of %zu point%s, flagged as unresolved; use more "
             "steps, or --steps auto",
             p->settings->steps, coarse, p->points, plural(p->points));
    else if (coarse)
        tell(to, DUFFING_WARNING,
             "the cap of %d steps a period is too coarse for %zu of %zu point%s, flagged as "
             "unresolved; --steps takes up to %d",
             MOST_AUTOMATIC_STEPS, coarse, p->points, plural(p->points), MAX_STEPS);
    if (escaped)
        tell(to, DUFFING_WARNING, "%zu of %zu point%s escaped to infinity; their results are NaN",
             escaped, p->points, plural(p->points));
    if (statuses[STATUS_UNDEFINED])
        tell(to, DUFFING_WARNING,
             "%zu of %zu point%s left the domain of a function, as in the root of a negative "
             "number; they are flagged as undefined, and their results are NaN",
             statuses[STATUS_UNDEFINED], p->points, plural(p->points));
}
