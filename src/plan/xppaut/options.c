/* The options after @ that bear on an orbit. The rest concern XPPAUT's windows and its solvers. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plan/xppaut/file.h"

#define PARTINGS " \t\r,"
#define USUAL_TOTAL 20

/* Moves on to the next NAME=VALUE, and gives its value; NULL at the line's end. XPPAUT passes over
 * one with blanks beside its =. */
static const char *next_option(const char **at, const char **name) {
    for (size_t length; (length = strcspn(*at += strspn(*at, PARTINGS), PARTINGS));) {
        const char *sign = memchr(*name = *at, '=', length);
        *at += length;
        if (sign && sign + 1 < *at)
            return sign + 1;
    }
    return NULL;
}

/* XPPAUT drops whatever touches the @. */
static const char *first_option(const ode_line *line) {
    return line->text + strcspn(line->text, PARTINGS);
}

static bool begins(const char *name, const char *beginning) {
    return strncasecmp(name, beginning, strlen(beginning)) == 0;
}

static ode_option *find_option(ode_file *f, const char *name) {
    const struct {
        const char *beginning;
        ode_option *option;
    } known[] = {{"total", &f->total}, {"trans", &f->trans},         {"t0", &f->t0},
                 {"meth", &f->method}, {"tor_per", &f->fold_period}, {"dtm", NULL},
                 {"dt", &f->dt}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (begins(name, known[i].beginning))
            return known[i].option;
    return NULL;
}

static bool take_option(ode_file *f, ode_option *o, ode_place place) {
    const char *digits = place.at + (*place.at == '-' || *place.at == '+');
    const char *end = ode_number_end(digits);
    o->place = place;
    if (o == &f->method)
        return true;
    o->value = strtod(place.at, NULL);
    return (end > digits && strchr(PARTINGS ";#", *end) && isfinite(o->value)) ||
           ODE_MISTAKE(f, place.line, place.at, "this option takes a plain, finite number");
}

bool ode_read_options(ode_file *f, const ode_line *line) {
    const char *at = first_option(line), *name = NULL;
    for (const char *text; (text = next_option(&at, &name));) {
        ode_option *o = find_option(f, name);
        if (o && !take_option(f, o, (ode_place){line, text}))
            return false;
    }
    return true;
}

/* A method goes by its first letter. */
static bool method_is(const ode_file *f, char letter) {
    return f->method.place.line && tolower((unsigned char)*f->method.place.at) == letter;
}

bool ode_is_euler(const ode_file *f) {
    return method_is(f, 'e');
}

bool ode_is_map(const ode_file *f) {
    return f->method.place.line ? method_is(f, 'd') : f->has_next;
}

static bool check_positive(ode_file *f, const ode_option *o, const char *cause) {
    return !o->place.line || o->value > 0 ||
           ODE_MISTAKE(f, o->place.line, o->place.at, "%s", cause);
}

/* XPPAUT runs from t0 for the time total, and keeps what has |t| >= trans. A trans beyond the end
 * is a way to keep events alone, and no transient. */
bool ode_choose_times(ode_file *f, double *total, double *transient) {
    const double early = f->trans.value - f->t0.value;
    *total = f->total.place.line ? f->total.value : USUAL_TOTAL;
    *transient = fabs(f->t0.value) < f->trans.value && early < *total ? early : 0;
    if (f->has_next && !ode_is_map(f))
        return ODE_MISTAKE(
            f, f->method.place.line, f->method.place.at,
            "XPPAUT would integrate x(t+1) as a derivative by this method; write meth=discrete");
    if (ode_is_map(f))
        *total = floor(*total), *transient = ceil(*transient);
    return check_positive(f, &f->total, "total must be positive") &&
           check_positive(f, &f->fold_period, "tor_per must be positive") &&
           check_positive(f, &f->dt, "dt must be positive: runs backwards are not supported");
}

ode_place ode_find_fold(const ode_file *f, const ode_item *variable) {
    for (const ode_line *line = f->lines; line; line = line->next) {
        const char *at = first_option(line), *name = NULL;
        for (const char *text; *line->text == '@' && (text = next_option(&at, &name));)
            if (begins(name, "fold") && ode_is_word(text, (size_t)(at - text), variable->name.text))
                return (ode_place){line, text};
    }
    return (ode_place){0};
}
