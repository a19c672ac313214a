#include "python/keywords.h"

#include <stdlib.h>
#include <string.h>

#include "model/system.h"
#include "plan/config.h"
#include "plan/design.h"
#include "plan/spelling.h"

static bool is_exactly(const char *name, const option *o) {
    size_t i = 0;
    while (name[i] && name[i] == (o->name[i] == '-' ? '_' : o->name[i]))
        i++;
    return !name[i] && !o->name[i];
}

static bool is_for_figures(const option *o) {
    return o->topic == TOPIC_FIGURES || o->offset == offsetof(settings, plots) ||
           o->offset == offsetof(settings, format);
}

/* Whether the equation has the name, or may have it once its sizes are known. */
static bool equation_may_have(const settings *s, const char *name) {
    bool counted = false;
    const given_values given = {.xppaut = s->dialect == DIALECT_XPPAUT};
    ode_system *system = system_create(s->equation, &given, &counted, &(failure){0});
    const bool has = !system || system_takes(system, name) || system_defines(system, name);
    system_destroy(system);
    return has;
}

/* NULL for a name of the equation. Its Omega is its own, and so is its y. */
static const option *find_option(const settings *s, const char *name) {
    const option *o = option_find(name);
    if (!o || (is_exactly(name, o) && !is_for_figures(o)))
        return o;
    return s->equation && equation_may_have(s, name) ? NULL : o;
}

/* As in gpus=[0, 1]. */
static bool set_as_text(settings *s, const option *o, const keyword *k, failure *why) {
    phrase text = {0};
    for (size_t i = 0; i < k->count; i++)
        phrase_add(&text, "%s%s", i ? "," : "", text_number(k->numbers[i]).text);
    return settings_set(s, o, text.text, why);
}

static bool locate(const keyword *k, failure *why) {
    return k->text ? FAIL_AT(why, "%s=%.100s: ", k->name, k->text) : FAIL_AT(why, "%s: ", k->name);
}

static bool set_option(settings *s, const option *o, const keyword *k, failure *why) {
    return (k->text ? settings_set(s, o, k->text, why) : set_as_text(s, o, k, why)) ||
           locate(k, why);
}

static bool set_parameter(settings *s, const char *name, const keyword *k, failure *why) {
    return (k->text ? settings_set_parameter(s, name, k->text, why)
                    : settings_set_numbers(s, name, k->numbers, k->count, why)) ||
           locate(k, why);
}

static bool refuse_unknown(const char *name, failure *why) {
    suggestion meant = {.wrong = name};
    option_suggest(&meant);
    for (char *dash; (dash = strchr(meant.nearest.text, '-'));)
        *dash = '_';
    if (*meant.nearest.text)
        return REFUSE(why, "unknown option %.60s; did you mean %s?", name, meant.nearest.text);
    return REFUSE(why, "unknown option %.60s; duffing --help lists them all", name);
}

/* A slip for an option is told as that. Of any other stray name the plan has more to say. */
static bool is_slip(const settings *s, const char *name) {
    enum { SHORTEST = 4 };
    suggestion meant = {.wrong = name};
    option_suggest(&meant);
    return *meant.nearest.text && strlen(name) >= SHORTEST && !equation_may_have(s, name);
}

static bool set_named(settings *s, const char *name, const keyword *k, failure *why) {
    const option *o = k->kind == KEYWORD_ANY ? find_option(s, name) : NULL;
    if (!o && k->kind == KEYWORD_ANY && (!s->equation || is_slip(s, name)))
        return refuse_unknown(name, why);
    if (o && is_for_figures(o))
        return REFUSE(why, "%s is an option of duffing.plot, and a run draws nothing", name);
    if (o && o->kind != OPTION_VALUE)
        return set_option(s, o, k, why);
    return set_parameter(s, o ? o->name : name, k, why);
}

static bool set_table(settings *s, const char *csv, failure *why) {
    char *copy = allocated(strdup(csv), why);
    const bool ok = copy && settings_set_points(s, design_parse(copy, "points", 0, why));
    free(copy);
    return ok;
}

static bool apply(settings *s, const keyword *k, failure *why) {
    if (k->kind == KEYWORD_CONFIG)
        return config_read(s, k->text, why);
    if (k->kind == KEYWORD_TABLE)
        return set_table(s, k->text, why);
    char *name = spelling_plain(k->name, why);
    const bool ok = name && set_named(s, name, k, why);
    free(name);
    return ok;
}

/* The config goes first, and then what tells the equation's names. */
static int turn_of(const keyword *k) {
    const option *o = k->kind == KEYWORD_ANY ? option_find(k->name) : NULL;
    const bool names =
        o && is_exactly(k->name, o) &&
        (o->offset == offsetof(settings, equation) || o->offset == offsetof(settings, model_path) ||
         o->offset == offsetof(settings, dialect));
    return k->kind == KEYWORD_CONFIG ? 0 : names ? 1 : 2;
}

bool keywords_for_run(const request *r, settings *s, failure *why) {
    for (int turn = 0; turn <= 2; turn++)
        for (const keyword *k = r->keywords; k < r->keywords + r->keyword_count; k++)
            if (turn_of(k) == turn && !apply(s, k, why))
                return false;
    return true;
}

bool keywords_for_plot(const request *r, settings *s, failure *why) {
    for (const keyword *k = r->keywords; k < r->keywords + r->keyword_count; k++) {
        const option *o = option_find(k->name);
        if (strcmp(k->name, "at") == 0)
            continue;
        if (!o)
            return refuse_unknown(k->name, why);
        if (!is_for_figures(o) && o->offset != offsetof(settings, quiet))
            return REFUSE(why, "%s is an option of a run; at= chooses a part of its result",
                          k->name);
        if (!set_option(s, o, k, why))
            return false;
    }
    return true;
}
