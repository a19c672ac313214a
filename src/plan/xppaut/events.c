/* `global` as `when`. XPPAUT's resets follow one another, and ours all use the values from before.
 * So a variable that has been set is replaced, in the later resets, by what it was set to. */
#include <stdlib.h>
#include <string.h>

#include "plan/xppaut/file.h"

/* XPPAUT does not fire as a formula leaves 0, as sin(t) does at the start. So 0 must count as
 * having crossed, in single precision too. */
#define TINY "1e-37"

static bool expect(ode_file *f, ode_place *p, char sign) {
    p->at = ode_skip(p->at);
    if (*p->at != sign)
        return ODE_MISTAKE(f, p->line, p->at, "%c is missing here, as in global 1 x-1 {x=0;y=y+1}",
                           sign);
    p->at = ode_skip(p->at + 1);
    return true;
}

static bool write_condition(ode_file *f, ode_item *event, ode_place *p) {
    const bool braced = *p->at == '{';
    p->at += braced;
    return ode_write(f, *p, "when %s ", event->value > 0 ? "-" TINY " <" : TINY " >") &&
           ode_write_formula(f, event, p, "{}") && (!braced || expect(f, p, '}')) &&
           ode_write(f, *p, ": ");
}

/* `*out` is new. */
static bool translate_value(ode_file *f, ode_item *user, ode_place *p, char **out) {
    const size_t start = f->length;
    const bool ok = ode_write_formula(f, user, p, ";}") &&
                    (*out = allocated(strndup(f->out + start, f->length - start), f->why));
    f->length = start;
    return ok;
}

/* arret halts the run, and out_put only writes a row. */
static bool read_signal(ode_file *f, ode_place name, ode_place *p, bool *stops) {
    const bool halts = ode_is_word(name.at, ode_name_length(name.at), "arret");
    char *text = NULL;
    double number = 0;
    failure ignored;
    const bool ok = translate_value(f, NULL, p, &text) &&
                    (!halts || parse_value(text, &number, &ignored) ||
                     ODE_LACKS(f, name.line, name.at, "halts that depend on a formula (arret)"));
    free(text);
    *stops |= number > 0;
    return ok;
}

static bool read_reset(ode_file *f, ode_item *event, ode_place *p, bool *stops) {
    const ode_place name = *p;
    const size_t length = ode_name_length(name.at);
    ode_item *target = ode_find(f, name.at, length);
    char *text = NULL;
    p->at += length;
    if (!expect(f, p, '='))
        return false;
    if (!target &&
        (ode_is_word(name.at, length, "arret") || ode_is_word(name.at, length, "out_put")))
        return read_signal(f, name, p, stops);
    if (!target || target->kind != ITEM_VARIABLE)
        return ODE_MISTAKE(f, name.line, name.at,
                           "an event can only set a variable; to change a parameter such as k, "
                           "give it the equation k'=0 instead");
    if (!translate_value(f, event, p, &text))
        return false;
    free(target->reset);
    target->reset = text;
    return ode_spend(f, f->surveyed ? 0 : strlen(text), name);
}

static bool read_resets(ode_file *f, ode_item *event, ode_place *p, bool *stops) {
    if (!expect(f, p, '{'))
        return false;
    do {
        if (!read_reset(f, event, p, stops))
            return false;
    } while (*p->at == ';' && *(p->at = ode_skip(p->at + 1)) != '}');
    return expect(f, p, '}') &&
           (!*p->at || ODE_MISTAKE(f, p->line, p->at, "nothing can follow an event's resets"));
}

bool ode_write_event(ode_file *f, ode_item *event) {
    ode_place p = {event->place.line, event->body};
    const size_t start = f->length;
    bool stops = false, ok = write_condition(f, event, &p) && read_resets(f, event, &p, &stops);
    int count = 0;
    for (ode_item *i = f->items; i < f->items + f->item_count; i++) {
        ok = ok && (!i->reset ||
                    ode_write(f, p, "%s%s = %s", count++ ? ", " : "", i->spelt.text, i->reset));
        free(i->reset);
        i->reset = NULL;
    }
    if (ok && stops && count > 0)
        return ODE_LACKS(f, p.line, event->body, "events that both halt and set variables");
    if (!stops && count == 0) {
        f->length = start;
        memset(event->uses, 0, sizeof event->uses);
    }
    return ok && (!stops || ode_write(f, p, "stop"));
}
