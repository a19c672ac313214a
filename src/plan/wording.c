#include "plan/wording.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LIST = 360 }; /* bytes, before the rest is only counted */

/* NaN for a swept parameter. */
static double known_value(const settings *s, int id) {
    return s->parameters[id].kind == VALUE_SINGLE ? s->parameters[id].from : NAN;
}

/* " + 0.3 x'", or " - x", or nothing for a coefficient of 0. `factor` may be empty. */
static void add_term(phrase *out, double coefficient, parameter id, const char *factor,
                     bool leads) {
    if (coefficient == 0)
        return;
    if (leads)
        phrase_add(out, "%s", coefficient < 0 ? "-" : "");
    else
        phrase_add(out, "%s", coefficient < 0 ? " - " : " + ");
    const char *gap = *factor ? " " : "";
    if (isnan(coefficient))
        phrase_add(out, "%s%s", options[id].name, gap);
    else if (fabs(coefficient) != 1 || !*factor)
        phrase_add(out, "%.7g%s", fabs(coefficient), gap);
    phrase_add(out, "%s", factor);
}

static phrase built_in_equation(const settings *s) {
    double known[PARAMETER_COUNT];
    for (parameter id = 0; id < PARAMETER_COUNT; id++)
        known[id] = known_value(s, (int)id);
    phrase out = {"x''"}, force = {0};
    add_term(&out, known[PARAMETER_DELTA], PARAMETER_DELTA, "x'", false);
    add_term(&out, known[PARAMETER_ALPHA], PARAMETER_ALPHA, "x", false);
    add_term(&out, known[PARAMETER_BETA], PARAMETER_BETA, "x^3", false);
    phrase_add(&force, "%s(", s->forcing == FORCING_SIN ? "sin" : "cos");
    add_term(&force, known[PARAMETER_OMEGA], PARAMETER_OMEGA, "t", true);
    add_term(&force, known[PARAMETER_PHASE], PARAMETER_PHASE, "", false);
    phrase_add(&force, ")");
    const bool driven = known[PARAMETER_GAMMA] != 0;
    phrase_add(&out, " = %s", driven || known[PARAMETER_NOISE] != 0 ? "" : "0");
    add_term(&out, known[PARAMETER_GAMMA], PARAMETER_GAMMA, force.text, true);
    if (known[PARAMETER_NOISE] != 0)
        phrase_add(&out, "%snoise", driven ? " + " : "");
    if (known[PARAMETER_NOISE] > 0)
        phrase_add(&out, " (D = %.7g)", known[PARAMETER_NOISE]);
    return out;
}

static phrase typed_equation(const plan *p) {
    enum { LONGEST = 300 }; /* leaves room for the constants */
    const settings *s = p->settings;
    const ode_system *system = p->model.system;
    phrase out = {0};
    for (const char *c = s->equation; *c && strlen(out.text) < LONGEST; c++)
        if (*c != ' ' || c[1] != ' ')
            phrase_add(&out, *c == '\n' ? "; " : "%c", isspace((unsigned char)*c) ? ' ' : *c);
    phrase_add(&out, "%s", strlen(out.text) >= LONGEST ? " ..." : "");
    const char *joint = ", with ";
    for (int id = 0; id < s->parameter_count; id++) {
        const bool shown = id == PARAMETER_NOISE
                               ? known_value(s, id) > 0
                               : s->position[id] && (system_find_start(system, s->names[id]) < 0 ||
                                                     system_laws_use(system, s->names[id]));
        if (shown && !isnan(known_value(s, id))) {
            phrase_add(&out, "%s%s = %.7g", joint, s->names[id], known_value(s, id));
            joint = ", ";
        }
    }
    return out;
}

phrase wording_equation(const plan *p) {
    return p->model.built_in ? built_in_equation(p->settings) : typed_equation(p);
}

phrase wording_start(const plan *p) {
    enum { ALL_SPELT = 4 }; /* with more variables, those at 0 are left out */
    const model *m = &p->model;
    phrase out = {0};
    bool skipped = false, derived = false;
    point first, last;
    plan_point(p, 0, &first), plan_point(p, p->points - 1, &last);
    for (int i = 0; i < m->dimension; i++) {
        const int id = p->start_of[i];
        const double x = id == NO_PARAMETER ? first.start[i] : known_value(p->settings, id);
        const char *comma = *out.text ? ", " : "";
        if (strlen(out.text) > LONGEST_LIST / 2) {
            phrase_add(&out, ", ...");
            return out;
        }
        if (id == NO_PARAMETER && m->system->starts[i] != NO_NODE && x != last.start[i])
            derived = true;
        else if (isnan(x) && id != NO_PARAMETER)
            phrase_add(&out, "%s%s = %s", comma, m->variables[i], p->settings->names[id]);
        else if (x != 0 || m->dimension <= ALL_SPELT)
            phrase_add(&out, "%s%s = %.7g", comma, m->variables[i], x);
        else
            skipped = true;
    }
    if (derived)
        phrase_add(&out, "%s", *out.text ? " and the rest as defined" : "the start as defined");
    else if (skipped)
        phrase_add(&out, "%s", *out.text ? " and 0 elsewhere" : "the origin");
    return out;
}

phrase wording_state(const model *m, const double *state, int digits) {
    phrase out = {0};
    for (int i = 0; i < m->dimension; i++) {
        if (strlen(out.text) > LONGEST_LIST) {
            phrase_add(&out, ", and %d more", m->dimension - i);
            break;
        }
        phrase_add(&out, "%s%s = %.*g", i ? ", " : "", m->variables[i], digits, state[i]);
    }
    return out;
}

short_text wording_axis_value(const plan *p, const axis *a, size_t i) {
    short_text out;
    if (a->id == AXIS_DIRECTION) {
        snprintf(out.text, sizeof out.text, "%s", direction_names[i]);
        return out;
    }
    /* Enough digits to tell the value from its neighbour's. */
    const double x = plan_axis_value(p, a, i);
    const double gap = a->count > 1 ? fabs(plan_axis_value(p, a, i ? i - 1 : 1) - x) : 0;
    const double digits = gap > 0 && x != 0 ? ceil(log10(fabs(x) / gap)) + 2 : 0;
    snprintf(out.text, sizeof out.text, "%.*g", (int)fmin(fmax(digits, 6), 17), x);
    return out;
}

static void add_row(phrase *out, const plan *p, size_t row) {
    enum { SPELT = 6 }; /* columns */
    for (int i = 0; i < p->along_rows_count && i < SPELT; i++)
        phrase_add(out, "%s%s = %.7g", i ? ", " : " (", p->along_rows[i].name,
                   plan_axis_value(p, &p->along_rows[i], row));
    phrase_add(out, "%s)", p->along_rows_count > SPELT ? ", ..." : "");
}

phrase wording_place(const plan *p, size_t index, unsigned axes) {
    phrase out = {0};
    for (int i = 0; i < p->rank; i++) {
        const axis *a = &p->axes[i];
        if (axes >> i & 1)
            phrase_add(&out, "%s%s = %s", *out.text ? ", " : "", a->name,
                       wording_axis_value(p, a, axis_index(a, index)).text);
        if (axes >> i & 1 && a->id == AXIS_ROW)
            add_row(&out, p, axis_index(a, index));
    }
    return out;
}

char *wording_flags(const char *const *flags) {
    size_t bytes = 1;
    for (size_t i = 0; flags && flags[i]; i++)
        bytes += strlen(flags[i]) + 1;
    char *words = calloc(bytes, 1), *end = words;
    for (size_t i = 0; words && flags && flags[i]; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), flags[i]);
    return words;
}
