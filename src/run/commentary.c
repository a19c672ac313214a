#include "run/commentary.h"

#include "base/text.h"
#include "run/steps.h"
#include "sweep/wording.h"

enum { LISTED = 6 }; /* entries of a list that are spelt out */

static void describe_list(const axis *a, const value *v, const listener *to) {
    phrase entries = {0};
    for (size_t i = 0; i < v->count && i < LISTED; i++)
        phrase_add(&entries, "%s%s", i ? ", " : "", text_number(v->list[i]).text);
    if (v->count > LISTED)
        phrase_add(&entries, ", ..., %s", text_number(v->list[v->count - 1]).text);
    tell(to, DUFFING_PLAN, "%-11s %zu values: %s", a->name, a->count, entries.text);
}

static void describe_axis(const plan *p, const axis *a, const listener *to) {
    const settings *s = p->settings;
    if (a->id == AXIS_MEMBER) {
        tell(to, DUFFING_PLAN, "%-11s %zu start%s with spread %g, seed %llu", a->name, a->count,
             plural(a->count), s->spread, (unsigned long long)s->seed);
        return;
    }
    if (a->id == AXIS_DIRECTION) {
        tell(to, DUFFING_PLAN, "%-11s %s goes up and then down", a->name, p->chained->name);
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

void commentary_describe(const plan *p, const listener *to) {
    const phrase start = wording_start(p);
    tell(to, DUFFING_PLAN, "%-11s %s, from %s", "equation", wording_equation(p).text, start.text);
    for (const axis *a = p->axes; a < p->axes + p->rank; a++)
        describe_axis(p, a, to);
    if (p->model.flow)
        tell(to, DUFFING_PLAN,
             "%-11s %zu point%s, measured over a time of %.10g after a transient of %.10g", "run",
             p->points, plural(p->points), p->recipe.time, p->recipe.early_time);
    else
        tell(to, DUFFING_PLAN,
             "%-11s %zu point%s, measured over %d period%s after a transient of %d", "run",
             p->points, plural(p->points), p->recipe.periods, plural((size_t)p->recipe.periods),
             p->recipe.transient);
}

static void advise_on_detail(const plan *p, const listener *to) {
    const settings *s = p->settings;
    const recipe *r = &p->recipe;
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

void commentary_advise(const plan *p, const listener *to) {
    const settings *s = p->settings;
    advise_on_detail(p, to);
    for (int id = 0; id < s->parameter_count; id++) {
        const value *v = &s->parameters[id];
        if (v->count == 1 && v->from != v->to)
            tell(to, DUFFING_WARNING, "--%s: a range is FROM:TO:COUNT, so this one holds only %g",
                 s->names[id], v->from);
    }
    if (p->model.jumps && p->recipe.lyapunov)
        tell(to, DUFFING_WARNING,
             "sign() of a variable makes the rates jump, which neither the steps nor the Jacobian "
             "follow, so the exponents may be wrong; a steep tanh() is safer");
    if (s->ensemble > 1 && s->spread == 0 && s->parameters[PARAMETER_NOISE].to == 0)
        tell(to, DUFFING_WARNING,
             "the members of the ensemble are all alike; add --spread S or --noise D");
}

void commentary_warn(const plan *p, const size_t statuses[STATUS_COUNT], const listener *to) {
    const size_t coarse = statuses[STATUS_UNRESOLVED], escaped = statuses[STATUS_ESCAPED];
    if (coarse && p->recipe.precision == PRECISION_SINGLE)
        tell(to, DUFFING_WARNING,
             "%zu of %zu point%s flagged as unresolved: the step or single precision is too "
             "coarse; try --steps auto and --precision double",
             coarse, p->points, plural(p->points));
    else if (coarse && p->settings->dt > 0)
        tell(to, DUFFING_WARNING,
             "--dt %g is too coarse for %zu of %zu point%s, flagged as unresolved; use a shorter "
             "step, or --dt auto",
             p->settings->dt, coarse, p->points, plural(p->points));
    else if (coarse && p->model.flow)
        tell(to, DUFFING_WARNING,
             "the shortest automatic step, %g, is too coarse for %zu of %zu point%s, flagged as "
             "unresolved",
             p->recipe.time / p->recipe.periods / HIGHEST_RUNG, coarse, p->points,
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
             HIGHEST_RUNG, coarse, p->points, plural(p->points), MAX_STEPS);
    if (escaped)
        tell(to, DUFFING_WARNING, "%zu of %zu point%s escaped to infinity%s; their results are NaN",
             escaped, p->points, plural(p->points),
             p->model.typed ? ", or left the domain of a function" : "");
}
