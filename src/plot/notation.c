#include "plot/notation.h"

#include <ctype.h>
#include <string.h>

#include "plot/typeset.h"

static const char *const axis_labels[PARAMETER_COUNT] = {
    [PARAMETER_OMEGA] = "forcing frequency omega (rad per unit time)",
    [PARAMETER_DELTA] = "damping delta",
    [PARAMETER_ALPHA] = "linear stiffness alpha",
    [PARAMETER_BETA] = "cubic stiffness beta",
    [PARAMETER_GAMMA] = "forcing amplitude gamma",
    [PARAMETER_PHASE] = "phase (rad)",
    [PARAMETER_X0] = "initial position x0",
    [PARAMETER_V0] = "initial velocity v0",
    [PARAMETER_NOISE] = "noise intensity D",
};

bool notation_is_velocity(const model *m, int variable) {
    if (variable >= m->dimension)
        return false;
    return m->system->variables[variable].is_velocity;
}

phrase notation_exponent(const model *m) {
    phrase out = {0};
    phrase_add(&out, "lambda1 (%s)", m->kind->rate_unit);
    return out;
}

phrase notation_frequency(const model *m) {
    phrase out = {0};
    phrase_add(&out, "angular frequency (rad %s)", m->kind->rate_unit);
    return out;
}

phrase notation_time(const model *m, const char *since) {
    phrase out = {0};
    phrase_add(&out, "%s %s%s%s", m->kind->time_name, m->kind->time_symbol, since,
               m->kind->time_label);
    return out;
}

phrase notation_variable(const model *m, int variable) {
    const bool derived = !m->built_in && notation_is_velocity(m, variable);
    phrase out = {0};
    phrase_add(&out, "%s%s", m->variables[variable - derived], derived ? "'" : "");
    return out;
}

/* The plan has already checked the text. */
section_terms notation_section(const plan *p) {
    const model *m = &p->model;
    if (!m->kind->segmented)
        return (section_terms){0, NO_VARIABLE,
                               m->kind->iterated ? (phrase){"after each iteration"}
                                                 : (phrase){"after each period"}};
    const int i = m->section.variable;
    section_terms out = {i, notation_is_velocity(m, i + 1) ? i + 1 : NO_VARIABLE, {""}};
    if (m->section.kind == AT_AN_EVENT) {
        out = (section_terms){m->dimension > 1, NO_VARIABLE, {"at each reset"}};
    } else if (m->section.kind == ON_A_CONDITION) {
        out = (section_terms){0, NO_VARIABLE, {""}};
        for (int k = m->dimension - 1; k >= 0; k--)
            out.shown = m->section.involved >> k & 1 ? out.shown : k;
        phrase_add(&out.when, "where %s sets in", m->section.words.text);
    } else if (m->section.kind != ON_A_PLANE) {
        phrase_add(&out.when, "at %s of %s", m->section.kind == AT_MINIMA ? "minima" : "maxima",
                   notation_variable(m, i).text);
    } else {
        /* A plane through one of several oscillators is for looking at the others. */
        const int other = notation_is_velocity(m, 1) && m->dimension > 2 ? 2 : m->dimension > 1;
        out.fixed = i, out.shown = i == 0 ? other : 0;
        phrase_add(&out.when, "where %s = %.7g", notation_variable(m, i).text, m->section.level);
    }
    return out;
}

/* The start of x stays x0, but that of x1 would read as a tenth variable. */
static phrase rename_word(const plan *p, const phrase *word) {
    const model *m = &p->model;
    for (int i = 0; !m->built_in && i < m->dimension; i++) {
        phrase name = notation_variable(m, i);
        if (strcmp(word->text, m->variables[i]) == 0)
            return name;
        if (p->start_of[i] != NO_PARAMETER && !isalpha(name.text[strlen(name.text) - 1]) &&
            strcmp(word->text, p->settings->names[p->start_of[i]]) == 0) {
            phrase_add(&name, "(0)");
            return name;
        }
    }
    return *word;
}

phrase notation_rename(const plan *p, const char *text) {
    phrase out = {0};
    while (*text) {
        const size_t length = typeset_word_length(text);
        phrase word = {0};
        phrase_add(&word, "%.*s", length ? (int)length : 1, text);
        text += strlen(word.text);
        /* The user's a+-b is no error bar. */
        phrase_add(&out, "%s%s", rename_word(p, &word).text,
                   *word.text == '+' && *text == '-' ? " " : "");
    }
    return out;
}

/* In a typed equation, a name such as delta means whatever its author meant. */
phrase notation_axis(const plan *p, const axis *a) {
    const model *m = &p->model;
    phrase out = {0};
    if (m->built_in || a->id == PARAMETER_NOISE || (a->id == PARAMETER_OMEGA && m->frequency >= 0))
        phrase_add(&out, "%s", a->id < PARAMETER_COUNT ? axis_labels[a->id] : a->name);
    else if (axis_is_start(a))
        phrase_add(&out, "initial %s", notation_variable(m, a->variable).text);
    else
        phrase_add(&out, "%s", a->name);
    return out;
}
