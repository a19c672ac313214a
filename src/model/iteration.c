#include "model/iteration.h"

#include <string.h>

#define MISTAKE NAMES_MISTAKE

/* What follows the letters of `form`, which may stand apart; or NULL. */
static const char *after_form(const char *c, const char *form) {
    for (; *form; form++, c++)
        if (c += strspn(c, SPACES), *c != *form)
            return NULL;
    return c;
}

/* Reads the name after a bracket, and gives what follows it. */
static const char *after_name(const char *bracket, symbol *out) {
    const char *name = bracket + 1 + strspn(bracket + 1, SPACES);
    const size_t length = strspn(name, "0123456789") ? 0 : strspn(name, NAME_LETTERS);
    *out = (symbol){0};
    memcpy(out->name, name, length <= MAX_NAME ? length : 0);
    return name + length;
}

static bool is_local(const names *n, const char *name) {
    for (int i = 0; n->locals && i < n->locals->count; i++)
        if (strcmp(n->locals->at[i].name, name) == 0)
            return true;
    return false;
}

static bool has_value(names *n, const char *name) {
    return names_find(n, name, false) || names_is_given(n, name);
}

/* Beside a differential equation, k[n+1] = 3 defines an element of k. */
bool iteration_recognise(names *n, bool *is_next) {
    const char *name = n->parser.at, *bracket = name + strspn(name, NAME_LETTERS);
    const char *closing = bracket + strcspn(bracket, "]=;\n");
    const int place = names_place(n);
    symbol counter;
    *is_next = false;
    bracket = *bracket == '[' && *closing == ']' && closing[1] == '[' ? closing + 1 : bracket;
    if (bracket == name || (*bracket != '[' && *bracket != '('))
        return true;
    const char *rest = after_name(bracket, &counter);
    const bool known = n->has_derivatives && has_value(n, counter.name);
    if (!*counter.name || is_local(n, counter.name) || known)
        return true;
    if (*bracket == '(' || !after_form(rest, "+1]="))
        return n->has_derivatives ||
               !(after_form(rest, "+1)=") || (*bracket == '[' && !has_value(n, counter.name))) ||
               MISTAKE(n, place,
                       "a map gives each variable's next value, as in x[n+1] = r*x[n]*(1 - x[n])");
    if (n->has_derivatives)
        return MISTAKE(n, place,
                       "a map cannot stand beside a differential equation; an event "
                       "makes a flow jump, as in when x > 1: x = 0");
    if (*n->counter && strcmp(n->counter, counter.name) != 0)
        return MISTAKE(n, place, "the iterations are counted by %s already", n->counter);
    memcpy(n->counter, counter.name, sizeof n->counter);
    return *is_next = true;
}

bool iteration_take(parser *p, symbol *s) {
    names *n = (names *)p;
    symbol counter;
    const char *rest = *n->counter && *p->at == '[' ? after_name(p->at, &counter) : NULL;
    if (!rest || strcmp(counter.name, n->counter) != 0 || is_local(n, counter.name))
        return true;
    const char *present = after_form(rest, "]"), *next = after_form(rest, "+1]");
    if (!present && !next)
        return MISTAKE(n, (int)(p->at - p->text),
                       "a map has only %s[%s] and %s[%s+1]; keep an earlier value in a variable of "
                       "its own, as in y[n+1] = x[n]",
                       s->name, n->counter, s->name, n->counter);
    p->at = next ? next : present, s->primes = next != NULL;
    return true;
}

bool iteration_is_counter(names *n, const symbol *s) {
    return s->primes == 0 && strcmp(s->name, n->counter) == 0 && !has_value(n, s->name);
}
