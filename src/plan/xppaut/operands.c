/* The names and calls in a formula. Sums are written out, so that each shift finds its name. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "plan/xppaut/reader.h"

/* One argument or branch of `whole`. */
static bool read_inner(reader *r, part *whole) {
    part p = {0};
    return ode_read_whole(r, &p) && (absorb(whole, &p), true);
}

static bool read_bracketed(reader *r, part *whole) {
    return ode_expect(r, "(") && read_inner(r, whole) && ode_expect(r, ")");
}

/* XPPAUT cuts off the fraction. */
static bool read_count(reader *r, double *out) {
    ode_file *f = r->file;
    const char *at = r->place.at;
    const bool counting = r->counting;
    part p = {0};
    failure ignored;
    r->counting = true;
    if (!ode_read_whole(r, &p) || !ode_bracket(r, &p, SUM))
        return false;
    const bool ok = parse_value(f->out + p.start, out, &ignored) && fabs(*out) <= MAX_INDEX;
    r->counting = counting, f->length = p.start, *out = trunc(*out) + 0.0;
    return ok || MISTAKE(r, at, "a bound or a shift must be a number up to %d", MAX_INDEX);
}

static bool write_number(reader *r, double x) {
    return WRITE(r, signbit(x) ? "(%s)" : "%s", text_number(x).text);
}

static bool write_item(reader *r, ode_item *item, const char *at, part *p) {
    ode_file *f = r->file;
    if (r->counting && item->kind != ITEM_PARAMETER)
        return MISTAKE(r, at, "a bound or a shift can use only numbers, parameters and i'");
    item->pinned |= r->counting;
    if (item->pinned)
        return write_number(r, item->value);
    if (r->user)
        ode_note_use(f, r->user, item);
    p->has_noise |= f->surveyed && f->noise_count > 0 && ode_involves(f, item, ITEM_NOISE);
    p->has_state |= f->surveyed && f->noise_count > 0 && ode_involves(f, item, ITEM_VARIABLE);
    if (item->kind == ITEM_TIME && f->t0.value != 0)
        return WRITE(r, "(t + ") && write_number(r, f->t0.value) && WRITE(r, ")");
    return item->reset ? WRITE(r, "(%s)", item->reset) : WRITE(r, "%s", item->spelt.text);
}

static bool read_if(reader *r, part *p) {
    return WRITE(r, "if(") && read_bracketed(r, p) && ode_expect(r, "then") && WRITE(r, ", ") &&
           read_bracketed(r, p) && ode_expect(r, "else") && WRITE(r, ", ") &&
           read_bracketed(r, p) && WRITE(r, ")");
}

static bool skip_bracketed(reader *r) {
    if (!ode_expect(r, "("))
        return false;
    for (int depth = 1; depth > 0; r->place.at++) {
        if (!*r->place.at)
            return ode_expect(r, ")");
        depth += (*r->place.at == '(') - (*r->place.at == ')');
    }
    return true;
}

/* XPPAUT has one i' for all sums, which an inner one would spoil. */
static bool read_sum(reader *r, part *p) {
    double first = 0, last = 0, index = 0;
    if (r->index)
        return ODE_LACKS(r->file, r->place.line, r->place.at, "sums within sums");
    if (!ode_expect(r, "(") || !read_count(r, &first) || !ode_expect(r, ",") ||
        !read_count(r, &last) || !ode_expect(r, ")") || !ode_expect(r, "of"))
        return false;
    const ode_place term = r->place;
    bool ok = skip_bracketed(r) && WRITE(r, first <= last ? "(" : "(0");
    const size_t bytes = (size_t)(r->place.at - term.at);
    r->index = &index;
    for (int i = (int)first; ok && i <= (int)last; i++) {
        r->place = term, index = i;
        ok = (r->file->surveyed || ode_spend(r->file, bytes, term)) &&
             WRITE(r, index > first ? " + (" : "(") && read_bracketed(r, p) && WRITE(r, ")");
    }
    r->index = NULL;
    return ok && WRITE(r, ")");
}

/* Parameters of all sorts lie in one row, in the file's order. */
static item_kind row_of(const ode_item *item) {
    return item->kind == ITEM_NOISE || item->kind == ITEM_DERIVED ? ITEM_PARAMETER : item->kind;
}

static ode_item *find_shifted(ode_file *f, ode_item *from, int steps) {
    const int direction = steps < 0 ? -1 : 1;
    for (int k = (int)(from - f->items); k >= 0 && k < f->item_count; k += direction)
        if (row_of(&f->items[k]) == row_of(from) && (steps -= direction) == -direction)
            return &f->items[k];
    return NULL;
}

/* The first argument, moved on by the second if it is `shifted`. */
static bool read_named(reader *r, bool shifted, bool delayed, part *p) {
    double steps = 0;
    if (!ode_expect(r, "("))
        return false;
    const char *at = ode_skip(r->place.at);
    ode_item *from = ode_find(r->file, at, ode_name_length(at));
    if (delayed && (!from || from->kind != ITEM_VARIABLE))
        return MISTAKE(r, at, "a delay needs the name of a variable here");
    if (!from || from->kind == ITEM_FUNCTION)
        return MISTAKE(r, at, "shift needs the name of a variable or a parameter here");
    r->place.at = at + ode_name_length(at);
    if (shifted && (!ode_expect(r, ",") || !read_count(r, &steps)))
        return false;
    ode_item *item = find_shifted(r->file, from, (int)steps);
    return item ? write_item(r, item, at, p)
                : MISTAKE(r, at, "%s shifted by %g is out of range", from->name.text, steps);
}

static bool read_shift(reader *r, part *p) {
    return read_named(r, true, false, p) && ode_expect(r, ")");
}

static bool read_earlier(reader *r, bool shifted, part *p) {
    if (ode_is_map(r->file))
        return ODE_LACKS(r->file, r->place.line, r->place.at, "delays in a difference equation");
    r->file->has_delays = true;
    return read_named(r, shifted, true, p) && ode_expect(r, ",") && WRITE(r, "(t - (") &&
           read_inner(r, p) && ode_expect(r, ")") && WRITE(r, "))");
}

static bool read_delay(reader *r, part *p) {
    return read_earlier(r, false, p);
}

static bool read_shifted_delay(reader *r, part *p) {
    return read_earlier(r, true, p);
}

static bool read_arguments(reader *r, const char *at, int count, part *p) {
    bool ok = ode_expect(r, "(") && WRITE(r, "(");
    int found = 0;
    do
        ok = ok && (found++ == 0 || WRITE(r, ", ")) && read_inner(r, p);
    while (ok && ode_accept(r, ","));
    return ok && ode_expect(r, ")") && WRITE(r, ")") &&
           (found == count || MISTAKE(r, at, "%.*s takes %d argument%s", (int)ode_name_length(at),
                                      at, count, plural((size_t)count)));
}

static bool read_erfc(reader *r, part *p) {
    return WRITE(r, "(1 - erf(") && read_bracketed(r, p) && WRITE(r, "))");
}

/* Each has a count of arguments, or a reader, or else is something that we lack. */
static const struct builtin {
    const char *name;
    int count;
    const char *ours; /* if that differs; or what we lack */
    bool (*read)(reader *r, part *p);
} builtins[] = {
    {.name = "sin", 1},
    {.name = "cos", 1},
    {.name = "tan", 1},
    {.name = "asin", 1},
    {.name = "acos", 1},
    {.name = "atan", 1},
    {.name = "sinh", 1},
    {.name = "cosh", 1},
    {.name = "tanh", 1},
    {.name = "exp", 1},
    {.name = "ln", 1},
    {.name = "log", 1},
    {.name = "log10", 1},
    {.name = "sqrt", 1},
    {.name = "abs", 1},
    {.name = "sign", 1},
    {.name = "heav", 1},
    {.name = "erf", 1},
    {.name = "flr", 1, "floor"},
    {.name = "atan2", 2},
    {.name = "min", 2},
    {.name = "max", 2},
    {.name = "mod", 2},
    {"erfc", .read = read_erfc},
    {"if", .read = read_if},
    {"sum", .read = read_sum},
    {"shift", .read = read_shift},
    {"delay", .read = read_delay},
    {"del_shft", .read = read_shifted_delay},
    {"ran", .ours = "random numbers other than wiener's (ran)"},
    {"normal", .ours = "random numbers other than wiener's (normal)"},
    {"poisson", .ours = "random numbers other than wiener's (poisson)"},
    {"besselj", .ours = "Bessel functions"},
    {"bessely", .ours = "Bessel functions"},
    {"besseli", .ours = "Bessel functions"},
    {"lgamma", .ours = "gamma functions"},
    {"ishift", .ours = "addresses of variables (ishift)"},
    {"set", .ours = "assignments within formulas (set)"},
    {"hom_bcs", .ours = "homoclinic boundary conditions"},
};

static const struct builtin *find_builtin(const char *name, size_t length) {
    for (const struct builtin *b = builtins; b < builtins + COUNT_OF(builtins); b++)
        if (ode_is_word(name, length, b->name))
            return b;
    return NULL;
}

static bool refuse_unknown(reader *r, const char *at, size_t length) {
    const ode_file *f = r->file;
    short_text name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, at);
    suggestion meant = {.wrong = name.text};
    for (const ode_item *i = f->items; i < f->items + f->item_count; i++) {
        if (i->kind == ITEM_AUXILIARY && ode_is_word(at, length, i->name.text))
            return MISTAKE(r, at, "%s is auxiliary, so no formula can use it; leave out its aux",
                           name.text);
        if (i->kind < ITEM_AUXILIARY)
            suggest(&meant, i->name.text);
    }
    return *meant.nearest.text && meant.distance < length
               ? MISTAKE(r, at, "unknown name %s; did you mean %s?", name.text, meant.nearest.text)
               : MISTAKE(r, at, "unknown name %s: no line of the file defines it", name.text);
}

/* A function would see the variables from before the event, and XPPAUT's sees the new ones. */
static bool check_resets(reader *r, const ode_item *function, const char *at) {
    const ode_file *f = r->file;
    for (const ode_item *i = f->items; i < f->items + f->item_count; i++)
        if (i->reset && ode_uses(f, function, i))
            return MISTAKE(r, at, "%s uses %s, which this event has set; pass that as an argument",
                           function->name.text, i->name.text);
    return true;
}

static bool read_call(reader *r, const char *at, size_t length, part *p) {
    const struct builtin *b = find_builtin(at, length);
    ode_item *item = ode_find(r->file, at, length);
    if (item && item->kind == ITEM_FUNCTION)
        return (b ? MISTAKE(r, at, "%s is XPPAUT's own function, and cannot be defined", b->name)
                  : check_resets(r, item, at)) &&
               write_item(r, item, at, p) && read_arguments(r, at, item->argument_count, p) &&
               ode_check_noise(r, at, p->has_noise && p->has_state);
    if (!b)
        return item ? MISTAKE(r, r->place.at, "a product needs a *, as in 2*x")
                    : refuse_unknown(r, at, length);
    if (b->read)
        return b->read(r, p);
    return b->count == 0
               ? ODE_LACKS(r->file, r->place.line, at, b->ours)
               : WRITE(r, "%s", b->ours ? b->ours : b->name) && read_arguments(r, at, b->count, p);
}

/* Its place among them from 1, or 0. */
static int find_argument(const ode_item *function, const char *name, size_t length) {
    const char *c = function ? function->arguments : NULL;
    for (int k = 1; c && k <= function->argument_count; k++) {
        const size_t letters = ode_name_length(c);
        if (letters == length && strncasecmp(c, name, length) == 0)
            return k;
        c = ode_skip(ode_skip(c + letters) + 1);
    }
    return 0;
}

bool ode_write_argument(ode_file *f, const ode_item *function, int k) {
    const char *c = function->arguments;
    while (--k > 0)
        c = ode_skip(strchr(c, ',') + 1);
    phrase name = {0};
    phrase_add(&name, "%.*s", (int)ode_name_length(c), c);
    bool hides = parse_is_reserved(name.text, false);
    for (const ode_item *i = f->items; i < f->items + f->item_count; i++)
        hides = hides || (strcmp(i->spelt.text, name.text) == 0 && ode_uses(f, function, i));
    return ode_write(f, function->place, hides ? "_%s_" : "%s", name.text);
}

bool ode_read_name(reader *r, part *p) {
    const char *at = r->place.at;
    const size_t length = ode_name_length(at);
    const int argument = find_argument(r->user, at, length);
    r->place.at += length;
    if (*ode_skip(r->place.at) == '(')
        return read_call(r, at, length, p);
    if (ode_is_word(at, length, "i") && ode_accept(r, "'"))
        return r->index ? write_number(r, *r->index)
                        : MISTAKE(r, at, "i' has a value only within a sum");
    if (argument)
        return r->counting
                   ? MISTAKE(r, at, "a bound or a shift can use only numbers, parameters and i'")
                   : ode_write_argument(r->file, r->user, argument);
    if (ode_is_word(at, length, "pi"))
        return WRITE(r, "pi");
    ode_item *item = ode_find(r->file, at, length);
    if (item ? item->kind == ITEM_FUNCTION : find_builtin(at, length) != NULL)
        return MISTAKE(r, at, "this is a function; write %.*s(...)", (int)length, at);
    return item ? write_item(r, item, at, p) : refuse_unknown(r, at, length);
}
