/* Writes each item of a file as statements of ours. That is done twice: the first time tells what
 * uses what, on which the spelling of the names depends. */
#include "plan/xppaut/xppaut.h"

#include <stdlib.h>
#include <string.h>

#include "base/portable.h"
#include "plan/xppaut/file.h"

enum { MOST_LINES = MAX_ITEMS + 3 * MAX_DIM }; /* a variable adds its start and two folds */

typedef struct {
    ode_file file;
    size_t starts[MOST_LINES + 1]; /* of each statement in the output, and of the one in hand */
    int numbers[MOST_LINES];
    size_t count;
} draft;

static bool end_statement(draft *d, ode_place place) {
    ode_file *f = &d->file;
    if (f->length == d->starts[d->count])
        return true;
    if (!ode_write(f, place, "\n"))
        return false;
    d->numbers[d->count++] = place.line->number, d->starts[d->count] = f->length;
    return true;
}

static bool write_body(ode_file *f, ode_item *item) {
    ode_place body = {item->place.line, item->body};
    return ode_write(f, body, " = ") && ode_write_formula(f, item, &body, "");
}

static bool is_declared(ode_file *f, const ode_item *variable, const char *suffix) {
    phrase name = {0};
    phrase_add(&name, "%s%s", variable->spelt.text, suffix);
    const ode_item *other = ode_find(f, name.text, strlen(name.text));
    return other && strcmp(other->spelt.text, other->name.text) == 0;
}

/* The length of x in x12, if that is to be our x[12], whose start cannot be taken for x120; or 0.
 */
static int stem_of(ode_file *f, const ode_item *variable) {
    const char *name = variable->spelt.text;
    const size_t length = strlen(name);
    size_t stem = length;
    while (stem > 1 && length - stem < 4 && strchr("0123456789", name[stem - 1]))
        stem--;
    while (name[stem] == '0' && name[stem + 1])
        stem++;
    const bool wanted = variable->place.line->repeated || is_declared(f, variable, "0");
    return wanted && stem < length ? (int)stem : 0;
}

static double fold_period(const ode_file *f) {
    return f->fold_period.place.line ? f->fold_period.value : FULL_TURN;
}

/* XPPAUT's history is 0, whatever the start, unless x(0)= gives another. */
static bool write_history(ode_file *f, const ode_item *variable) {
    ode_place place = variable->history;
    return ode_write(f, variable->start, "if(t < 0, ") &&
           (place.line ? ode_write_formula(f, NULL, &place, "")
                       : ode_write(f, variable->start, "0")) &&
           ode_write(f, variable->start, ", ");
}

static bool history_is_start(const ode_file *f, const ode_item *variable) {
    char *end = NULL;
    if (!f->has_delays || !variable->history.line)
        return !f->has_delays || (!variable->start_is_formula && variable->value == 0);
    return strtod(variable->history.at, &end) == variable->value && !*ode_skip(end);
}

static bool write_start(draft *d, const ode_item *variable, bool folded) {
    ode_file *f = &d->file;
    ode_place place = variable->start;
    const bool plain = history_is_start(f, variable);
    const char *name = variable->spelt.text;
    const bool taken = is_declared(f, variable, "_0");
    if (taken && (stem_of(f, variable) || is_declared(f, variable, "0")))
        return ODE_MISTAKE(f, place.line, place.at,
                           "the name %s_0 is needed for this start; call the other something else",
                           name);
    return ode_write(f, place, "%s%s = %s", name, taken ? "0" : "_0", folded ? "mod(" : "") &&
           (plain || write_history(f, variable)) &&
           (variable->start_is_formula
                ? ode_write_formula(f, NULL, &place, "")
                : ode_write(f, place, "%s", text_number(variable->value).text)) &&
           (plain || ode_write(f, place, ")")) &&
           (!folded || ode_write(f, place, ", %s)", text_number(fold_period(f)).text)) &&
           end_statement(d, place);
}

static bool write_fold(draft *d, const char *x, ode_place place) {
    const short_text period = text_number(fold_period(&d->file));
    return ode_write(&d->file, place, "when %s > %s: %s = 0", x, period.text, x) &&
           end_statement(d, place) &&
           ode_write(&d->file, place, "when %s < 0: %s = %s", x, x, period.text) &&
           end_statement(d, place);
}

static bool write_variable(draft *d, ode_item *item) {
    ode_file *f = &d->file;
    const char *name = item->spelt.text;
    const int stem = stem_of(f, item);
    const ode_place fold = ode_find_fold(f, item);
    const bool map = ode_is_map(f), wraps = map && fold.line;
    ode_place body = {item->place.line, item->body};
    return (stem ? ode_write(f, item->place, "%.*s[%s]", stem, name, name + stem)
                 : ode_write(f, item->place, "%s", name)) &&
           ode_write(f, body, "%s = %s", map ? "[t+1]" : "'", wraps ? "mod(" : "") &&
           ode_write_formula(f, item, &body, "") &&
           (!wraps || ode_write(f, body, ", %s)", text_number(fold_period(f)).text)) &&
           end_statement(d, item->place) &&
           (!item->start.line || write_start(d, item, fold.line)) &&
           (!fold.line || map || write_fold(d, name, fold));
}

static bool write_function(ode_file *f, ode_item *item) {
    bool ok = ode_write(f, item->place, "%s(", item->spelt.text);
    for (int k = 1; ok && k <= item->argument_count; k++)
        ok = ode_write_argument(f, item, k) &&
             ode_write(f, item->place, k < item->argument_count ? ", " : ")");
    return ok && write_body(f, item);
}

/* XPPAUT works it out only before a run. */
static bool check_derived(ode_file *f, const ode_item *item) {
    return !(ode_involves(f, item, ITEM_VARIABLE) || ode_involves(f, item, ITEM_TIME) ||
             ode_involves(f, item, ITEM_NOISE)) ||
           ODE_MISTAKE(f, item->place.line, item->place.at,
                       "a derived parameter can use only parameters; leave out the ! if it is to "
                       "change in a run");
}

/* aux i=i only gives a quantity a column. */
static bool repeats_its_name(const ode_item *item) {
    const size_t length = ode_name_length(item->body);
    return ode_is_word(item->body, length, item->name.text) && !*ode_skip(item->body + length);
}

static bool write_item(draft *d, ode_item *item) {
    ode_file *f = &d->file;
    const char *name = item->spelt.text;
    switch (item->kind) {
    case ITEM_VARIABLE:
        return write_variable(d, item);
    case ITEM_PARAMETER:
        return item->pinned ||
               ode_write(f, item->place, "%s = %s", name, text_number(item->value).text);
    case ITEM_NOISE:
        return ode_write(f, item->place, "%s = white(%g)", name, item->value);
    case ITEM_FUNCTION:
        return write_function(f, item);
    case ITEM_EVENT:
        return ode_write_event(f, item);
    default:
        return (item->kind == ITEM_AUXILIARY && repeats_its_name(item)) ||
               (ode_write(f, item->place, "%s", name) && write_body(f, item) &&
                (item->kind != ITEM_DERIVED || check_derived(f, item)));
    }
}

static bool write_items(draft *d) {
    ode_file *f = &d->file;
    f->length = d->count = 0;
    for (ode_item *item = f->items + 1; item < f->items + f->item_count; item++)
        if (!write_item(d, item) || !end_statement(d, item->place))
            return false;
    return true;
}

static bool hand_over(const draft *d, xppaut_translation *out, failure *why) {
    out->text = strndup(d->file.out, d->file.length);
    out->lines = calloc(d->count + 1, sizeof *out->lines);
    if (!out->text || !out->lines)
        return NO_MEMORY(why);
    for (out->count = 0; out->count < d->count; out->count++) {
        out->text[d->starts[out->count + 1] - 1] = '\0';
        out->lines[out->count] =
            (source_line){out->text + d->starts[out->count], d->numbers[out->count]};
    }
    return true;
}

/* A sum in one may pin a parameter. */
static bool survey_starts(ode_file *f) {
    for (const ode_item *i = f->items; i < f->items + f->item_count; i++) {
        ode_place place = i->history;
        f->length = 0;
        if (place.line && (i->start_is_formula || f->has_delays) &&
            !ode_write_formula(f, NULL, &place, ""))
            return false;
    }
    return true;
}

/* The starts are read after the first writing, which tells whether there are delays. */
static bool translate(draft *d, const char *text, xppaut_translation *out) {
    ode_file *f = &d->file;
    f->items[f->item_count++] = (ode_item){.kind = ITEM_TIME, .name = {"t"}, .spelt = {"t"}};
    if (!ode_read_lines(f, text) || !ode_read_declarations(f) ||
        !ode_choose_times(f, &out->total, &out->transient) || !write_items(d) ||
        !ode_read_starts(f) || !survey_starts(f))
        return false;
    ode_settle_names(f);
    return write_items(d) && hand_over(d, out, f->why);
}

bool xppaut_translate(const char *text, const char *path, xppaut_translation *out, failure *why) {
    draft *d = allocated(calloc(1, sizeof *d), why);
    *out = (xppaut_translation){0};
    if (!d)
        return false;
    d->file.why = why;
    const bool ok = translate(d, text, out) || FAIL_AT(why, "%s:%d: ", path, why->line + 1);
    ode_free_lines(d->file.lines);
    free(d);
    return ok;
}

void xppaut_free(xppaut_translation *t) {
    free(t->lines);
    free(t->text);
    *t = (xppaut_translation){0};
}
