/* The names of a file: finding them in any case, what uses what, and our spelling of each. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "plan/xppaut/file.h"

enum { LONGEST_NAME = MAX_NAME - 2 }; /* which leaves room for a start's _0 */

void ode_point_out(ode_file *f, ode_place place, const char *format, ...) {
    phrase cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    parse_refuse(place.line->text, (int)(place.at - place.line->text), f->why, "%s", cause.text);
    f->why->line = place.line->number - 1;
}

const char *ode_skip(const char *c) {
    return c + strspn(c, " \t\r\f\v");
}

size_t ode_name_length(const char *c) {
    return isdigit((unsigned char)*c) ? 0 : strspn(c, ODE_LETTERS);
}

bool ode_is_word(const char *c, size_t length, const char *word) {
    return strncasecmp(c, word, length) == 0 && strlen(word) == length;
}

static const char *after_digits(const char *c) {
    return c + strspn(c, "0123456789");
}

const char *ode_number_end(const char *c) {
    if (!isdigit((unsigned char)c[*c == '.']))
        return c;
    c = after_digits(c);
    c = *c == '.' ? after_digits(c + 1) : c;
    if (*c != 'e' && *c != 'E')
        return c;
    const char *exponent = c + 1 + (c[1] == '+' || c[1] == '-');
    return isdigit((unsigned char)*exponent) ? after_digits(exponent) : c;
}

ode_item *ode_find(ode_file *f, const char *name, size_t length) {
    for (ode_item *i = f->items; i < f->items + f->item_count; i++)
        if (i->kind < ITEM_AUXILIARY && ode_is_word(name, length, i->name.text))
            return i;
    return NULL;
}

static bool check_declaration(ode_file *f, item_kind kind, ode_place place, size_t length) {
    const ode_item *earlier = kind < ITEM_AUXILIARY ? ode_find(f, place.at, length) : NULL;
    if (f->item_count == MAX_ITEMS)
        return ODE_MISTAKE(f, place.line, place.at, "the names are over the limit of %d",
                           MAX_ITEMS);
    if (kind == ITEM_VARIABLE && f->variable_count++ == MAX_DIM)
        return ODE_MISTAKE(f, place.line, place.at, "the state is over the limit of %d variables",
                           MAX_DIM);
    if (length == 0 && kind != ITEM_EVENT)
        return ODE_MISTAKE(f, place.line, place.at, "a name is missing here");
    if (length > LONGEST_NAME)
        return ODE_MISTAKE(f, place.line, place.at, "this name is over the limit of %d letters",
                           LONGEST_NAME);
    if (earlier && earlier->place.line)
        return ODE_MISTAKE(f, place.line, place.at,
                           "%.*s is defined twice: line %d has %s, and case does not matter",
                           (int)length, place.at, earlier->place.line->number, earlier->name.text);
    return !(earlier || (kind < ITEM_AUXILIARY && ode_is_word(place.at, length, "pi"))) ||
           ODE_MISTAKE(f, place.line, place.at, "the name %.*s is taken; call this something else",
                       (int)length, place.at);
}

ode_item *ode_declare(ode_file *f, item_kind kind, ode_place place, size_t length) {
    if (!check_declaration(f, kind, place, length))
        return NULL;
    ode_item *item = &f->items[f->item_count++];
    *item = (ode_item){.kind = kind, .place = place};
    /* An auxiliary quantity's name is a column's heading, such as P.E. */
    for (size_t i = 0; i < length; i++)
        item->name.text[i] = (char)(strchr(ODE_LETTERS, place.at[i]) ? place.at[i] : '_');
    if (isdigit((unsigned char)*item->name.text))
        *item->name.text = '_';
    item->spelt = item->name;
    return item;
}

void ode_note_use(const ode_file *f, ode_item *user, const ode_item *used) {
    const size_t k = (size_t)(used - f->items);
    user->uses[k / 64] |= (uint64_t)1 << k % 64;
}

bool ode_uses(const ode_file *f, const ode_item *user, const ode_item *used) {
    const size_t k = (size_t)(used - f->items);
    return user->uses[k / 64] >> k % 64 & 1;
}

bool ode_involves(const ode_file *f, const ode_item *item, item_kind kind) {
    if (item->kind == kind || item->kind <= ITEM_NOISE)
        return item->kind == kind;
    for (const ode_item *i = f->items; i < f->items + f->item_count; i++)
        if (i->kind == kind && ode_uses(f, item, i))
            return true;
    return false;
}

/* Warshall's closure. To use a variable is not to use what its rate does. */
static void add_indirect_uses(ode_file *f) {
    const ode_item *end = f->items + f->item_count;
    for (const ode_item *via = f->items; via < end; via++)
        for (ode_item *user = f->items; via->kind != ITEM_VARIABLE && user < end; user++)
            for (size_t w = 0; w < COUNT_OF(user->uses) && ode_uses(f, user, via); w++)
                user->uses[w] |= via->uses[w];
}

static bool is_in_laws(const ode_file *f, const ode_item *item) {
    for (const ode_item *i = f->items; i < f->items + f->item_count; i++)
        if ((i->kind == ITEM_VARIABLE || i->kind == ITEM_EVENT) && ode_uses(f, i, item))
            return true;
    return false;
}

static bool is_variable(ode_file *f, const char *name, size_t length) {
    const ode_item *item = ode_find(f, name, length);
    return item && item->kind == ITEM_VARIABLE;
}

/* Our language takes a definition of x0 or x_0 for the start of x, unless the laws use it. */
static bool passes_for_start(ode_file *f, const ode_item *item) {
    const char *name = item->spelt.text;
    const size_t length = strlen(name);
    return item->kind != ITEM_VARIABLE && item->kind != ITEM_FUNCTION &&
           ((text_ends_with(name, "0") && is_variable(f, name, length - 1)) ||
            (text_ends_with(name, "_0") && is_variable(f, name, length - 2))) &&
           !is_in_laws(f, item);
}

/* A function of the file would hide one that the translation calls. */
static bool is_ours(const ode_item *item) {
    const bool is_function = item->kind == ITEM_FUNCTION;
    const char *name = item->spelt.text;
    return parse_is_reserved(name, is_function) ||
           (is_function && (strcasecmp(name, "floor") == 0 || strcasecmp(name, "white") == 0));
}

/* Of two with one name the auxiliary quantity yields, or else the one that was respelt. */
static bool is_anothers(const ode_file *f, const ode_item *item) {
    const bool yields =
        item->kind == ITEM_AUXILIARY || strcmp(item->spelt.text, item->name.text) != 0;
    for (const ode_item *i = f->items; yields && i < f->items + f->item_count; i++)
        if (i != item && (i < item || i->kind != ITEM_AUXILIARY) &&
            strcasecmp(i->spelt.text, item->spelt.text) == 0)
            return true;
    return false;
}

void ode_settle_names(ode_file *f) {
    add_indirect_uses(f);
    for (ode_item *i = f->items; i < f->items + f->item_count; i++)
        for (size_t length = strlen(i->spelt.text);
             i->kind != ITEM_EVENT && length <= MAX_NAME &&
             (is_ours(i) || passes_for_start(f, i) || is_anothers(f, i));
             length++)
            i->spelt.text[length] = '_';
    f->surveyed = true;
}
