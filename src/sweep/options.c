/* Turning text into settings and back, by the table in option_table.c. */
#include "sweep/options.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "sweep/arithmetic.h"

const option *option_find(const char *name) {
    for (size_t i = 0; i < option_count; i++)
        if (strcmp(options[i].name, name) == 0)
            return &options[i];
    return NULL;
}

bool option_refuse_unknown(const char *name, const char *prefix, failure *why) {
    const char *nearest = options[0].name;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < option_count; i++) {
        const bool abbreviates =
            strlen(name) > 2 && strncasecmp(name, options[i].name, strlen(name)) == 0;
        const size_t distance = abbreviates ? 1 : text_distance(name, options[i].name);
        if (distance < least)
            least = distance, nearest = options[i].name;
    }
    if (least > 1 + strlen(nearest) / 3)
        return REFUSE(why, "unknown option %s%.60s; duffing --help lists them all", prefix, name);
    return REFUSE(why, "unknown option %s%.60s; did you mean %s%s?", prefix, name, prefix, nearest);
}

static bool check_limits(const option *o, double least, double most, failure *why) {
    if (least < o->least && o->least > 0 && o->least < 1)
        return REFUSE(why, "%s must be positive (greater than 0)", o->name);
    if (least < o->least)
        return REFUSE(why, "%s must be at least %.0f", o->name, o->least);
    if (most > o->most)
        return REFUSE(why, "%s is over the limit of %.0f", o->name, o->most);
    return true;
}

static bool set_value(settings *s, const option *o, const char *text, failure *why) {
    value parsed;
    if (!value_parse(text, &parsed, why))
        return false;
    if (!check_limits(o, parsed.from, parsed.to, why)) {
        value_free(&parsed);
        return false;
    }
    const size_t id = (size_t)(o - options);
    value_free(&s->parameters[id]);
    s->parameters[id] = parsed;
    int set_before = 0;
    for (size_t p = 0; p < PARAMETER_COUNT; p++)
        set_before += s->position[p] > 0;
    if (s->position[id] == 0)
        s->position[id] = set_before + 1;
    return true;
}

static bool set_real(const option *o, const char *text, double *field, failure *why) {
    double number = 0;
    if (strpbrk(text, ":,"))
        return REFUSE(why, "%s takes a single number, with no comma or range", o->name);
    if (!arithmetic_parse(text, &number, why) || !check_limits(o, number, number, why))
        return false;
    *field = number;
    return true;
}

static bool set_count(const option *o, const char *text, int *field, failure *why) {
    double number = AUTOMATIC;
    const bool automatic =
        o->initial && strcmp(o->initial, "auto") == 0 && strcasecmp(text, "auto") == 0;
    if (!automatic && !set_real(o, text, &number, why))
        return false;
    if (number != floor(number))
        return REFUSE(why, "%s must be a whole number", o->name);
    *field = (int)number;
    return true;
}

static bool set_seed(const char *text, uint64_t *field, failure *why) {
    errno = 0;
    const uint64_t seed = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] || errno != 0)
        return REFUSE(why, "a seed is a whole number from 0 to %" PRIu64, UINT64_MAX);
    *field = seed;
    return true;
}

/* The word at `place` among the choices, and its length; NULL past the last. */
static const char *choice_at(const char *choices, int place, size_t *length) {
    for (; place > 0 && choices; place--) {
        choices = strchr(choices, '|');
        choices = choices ? choices + 1 : NULL;
    }
    *length = choices ? strcspn(choices, "|") : 0;
    return choices;
}

static bool set_choice(const char *choices, const char *text, int *field, failure *why) {
    size_t length = 0;
    const char *word = NULL;
    for (int place = 0; (word = choice_at(choices, place, &length)); place++)
        if (strlen(text) == length && strncasecmp(word, text, length) == 0) {
            *field = place;
            return true;
        }
    return REFUSE(why, "choose one of %s", choices);
}

static bool set_path(const char *text, char **field, failure *why) {
    char *copy = strdup(text);
    if (!copy)
        return NO_MEMORY(why);
    free(*field);
    *field = copy;
    return true;
}

static bool set_switch(const char *text, int *field, failure *why) {
    int place = 0;
    if (!set_choice("no|yes|false|true|off|on|0|1", text, &place, why))
        return REFUSE(why, "choose yes or no");
    *field = place % 2;
    return true;
}

bool settings_set(settings *s, const option *o, const char *text, failure *why) {
    void *field = (char *)s + o->offset;
    if (!*text)
        return REFUSE(why, "the value is missing");
    switch (o->kind) {
    case OPTION_VALUE:
        return set_value(s, o, text, why);
    case OPTION_COUNT:
        return set_count(o, text, field, why);
    case OPTION_REAL:
        return set_real(o, text, field, why);
    case OPTION_SEED:
        return set_seed(text, field, why);
    case OPTION_CHOICE:
        return set_choice(o->choices, text, field, why);
    case OPTION_PATH:
        return set_path(text, field, why);
    default:
        return set_switch(text, field, why);
    }
}

void settings_print(const settings *s, const option *o, FILE *out) {
    const void *field = (const char *)s + o->offset;
    if (o->kind == OPTION_VALUE) {
        value_print(field, out);
    } else if (o->kind == OPTION_REAL) {
        fputs(text_number(*(const double *)field).text, out);
    } else if (o->kind == OPTION_SEED) {
        fprintf(out, "%" PRIu64, *(const uint64_t *)field);
    } else if (o->kind == OPTION_PATH) {
        fputs(*(char *const *)field ? *(char *const *)field : "", out);
    } else if (o->kind == OPTION_CHOICE) {
        size_t length = 0;
        const char *word = choice_at(o->choices, *(const int *)field, &length);
        fwrite(word, 1, length, out);
    } else if (*(const int *)field == AUTOMATIC) {
        fputs("auto", out);
    } else {
        fprintf(out, "%d", *(const int *)field);
    }
}

void settings_init(settings *s) {
    *s = (settings){0};
    failure why;
    for (size_t i = 0; i < option_count; i++) {
        const option *o = &options[i];
        if (o->kind == OPTION_VALUE && o->initial) {
            const double number = strtod(o->initial, NULL);
            s->parameters[i] = (value){VALUE_SINGLE, 1, number, number, NULL};
        } else if (o->initial) {
            settings_set(s, o, o->initial, &why);
        }
    }
}

void settings_free(settings *s) {
    for (size_t p = 0; p < PARAMETER_COUNT; p++)
        value_free(&s->parameters[p]);
    free(s->output);
    free(s->plots);
    free(s->config_path);
    *s = (settings){0};
}
