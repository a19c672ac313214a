#include "plot/notation.h"

#include <ctype.h>
#include <string.h>

#include "base/portable.h"

static const char *const axis_labels[PARAMETER_COUNT] = {
    [PARAMETER_OMEGA] = "forcing frequency omega (rad " RATE_UNIT ")",
    [PARAMETER_DELTA] = "damping delta",
    [PARAMETER_ALPHA] = "linear stiffness alpha",
    [PARAMETER_BETA] = "cubic stiffness beta",
    [PARAMETER_GAMMA] = "forcing amplitude gamma",
    [PARAMETER_PHASE] = "phase (rad)",
    [PARAMETER_X0] = "initial position x0",
    [PARAMETER_V0] = "initial velocity v0",
    [PARAMETER_NOISE] = "noise intensity D",
};

/* The first that matches is taken. */
static const struct {
    const char *plain, *typeset;
} symbols[] = {
    {"omega", "ω"},
    {"delta", "δ"},
    {"alpha", "α"},
    {"beta", "β"},
    {"gamma", "γ"},
    {"phase", "φ"},
    {"lambda1", "λ₁"},
    {"lambda2", "λ₂"},
    {"x0", "x₀"},
    {"v0", "v₀"},
    {"x''", "ẍ"},
    {"x'", "ẋ"},
    {"x^3", "x³"},
    {"+-", "±"},
    {"-", "−"},
    {"sqrt", "√"},
    {"Poincare", "Poincaré"},
};

double notation_time_unit(const point *p) {
    return FULL_TURN / p->value[PARAMETER_OMEGA];
}

const char *notation_variable(int variable) {
    return variable ? "v" : "x";
}

const axis *notation_start_axis(const plan *p, int variable) {
    return plan_axis(p, PARAMETER_X0 + variable);
}

phrase notation_axis(const axis *a) {
    phrase out = {0};
    phrase_add(&out, "%s", a->id < PARAMETER_COUNT ? axis_labels[a->id] : a->name);
    return out;
}

static size_t find_symbol(const char *text) {
    size_t i = 0;
    while (i < COUNT_OF(symbols) && strncmp(text, symbols[i].plain, strlen(symbols[i].plain)) != 0)
        i++;
    return i;
}

phrase notation_typeset(const char *plain) {
    phrase out = {0};
    for (const char *next = plain; *next;) {
        const bool in_word = next > plain && isalpha(next[-1]) && isalpha(*next);
        const size_t i = in_word ? COUNT_OF(symbols) : find_symbol(next);
        if (i < COUNT_OF(symbols)) {
            phrase_add(&out, "%s", symbols[i].typeset);
            next += strlen(symbols[i].plain);
        } else {
            phrase_add(&out, "%c", *next++);
        }
    }
    return out;
}
