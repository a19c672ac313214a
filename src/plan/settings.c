#include "plan/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "model/statements.h"
#include "plan/design.h"
#include "plan/doubt.h"
#include "plan/source.h"
#include "plan/spelling.h"

static bool check_limits(const option *o, double least, double most, failure *why) {
    if (least < o->least && o->least > 0 && least <= 0 && o->least < 1)
        return REFUSE(why, "%s must be positive (greater than 0)", o->name);
    if (least < o->least)
        return REFUSE(why, "%s must be at least %g", o->name, o->least);
    if (most > o->most)
        return REFUSE(why, "%s is over the limit of %.10g", o->name, o->most);
    return true;
}

static int find_exactly(const settings *s, const char *name) {
    for (int id = 0; id < s->parameter_count; id++)
        if (strcmp(s->names[id], name) == 0)
            return id;
    return NO_PARAMETER;
}

int settings_find_parameter(const settings *s, const char *name) {
    for (int id = 0; s->dialect == DIALECT_XPPAUT && id < s->parameter_count; id++)
        if (s->position[id] && strcasecmp(s->names[id], name) == 0)
            return id;
    const int id = find_exactly(s, name);
    const bool lenient = !s->equation && s->chained && strcmp(name, s->chained) == 0;
    const option *o = id == NO_PARAMETER && lenient ? option_find(name) : NULL;
    return o && o->kind == OPTION_VALUE ? (int)(o - options) : id;
}

static bool find_given(const void *user, const char *name, double *number) {
    const settings *s = user;
    const int id = settings_find_parameter(s, name);
    if (id == NO_PARAMETER || !s->position[id])
        return false;
    *number = s->parameters[id].kind == VALUE_SINGLE ? s->parameters[id].from : NAN;
    return true;
}

given_values settings_given_values(const settings *s) {
    return (given_values){find_given, s, s->dialect == DIALECT_XPPAUT};
}

bool settings_is_name(const char *text) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return *text && !isdigit((unsigned char)*text) && !text[strspn(text, letters)] &&
           strlen(text) < NAME_SIZE;
}

int settings_count_set(const settings *s) {
    int count = 0;
    for (int id = 0; id < s->parameter_count; id++)
        count += s->position[id] > 0;
    return count;
}

/* A later value takes the place of the earlier one's doubt too. */
static void note_doubt(char **kept, const char *name, phrase doubt) {
    free(*kept);
    *kept = *doubt.text ? text_format("%s: %s", name, doubt.text) : NULL;
}

static bool check_name(const settings *s, const char *name, failure *why) {
    if (!settings_is_name(name))
        return REFUSE(why,
                      "a name has letters, digits and _, and at most %d of them; the start of x' "
                      "is dx0, and that of x[1] is x1_0",
                      NAME_SIZE - 1);
    return find_exactly(s, name) != NO_PARAMETER || s->parameter_count < MAX_PARAMETERS ||
           REFUSE(why, "the names are over the limit of %d", MAX_PARAMETERS - PARAMETER_COUNT);
}

/* Takes the value over. */
static bool store_parameter(settings *s, const char *name, value v, phrase doubt, failure *why) {
    int id = find_exactly(s, name);
    if (id == PARAMETER_NOISE && !check_limits(&options[id], v.from, v.to, why)) {
        value_free(&v);
        return false;
    }
    if (id == NO_PARAMETER) {
        id = s->parameter_count++;
        snprintf(s->names[id], NAME_SIZE, "%s", name);
    }
    value_free(&s->parameters[id]);
    s->parameters[id] = v;
    s->config_lines[id] = 0;
    note_doubt(&s->doubts[MAX_OPTIONS + id], name, doubt);
    if (s->position[id] == 0)
        s->position[id] = settings_count_set(s) + 1;
    return true;
}

/* `typed` is what `text` is the plain spelling of, or is part of. */
static bool set_parameter(settings *s, const char *name, const char *text, const char *typed,
                          failure *why) {
    value parsed;
    if (!check_name(s, name, why))
        return false;
    if (!*text)
        return REFUSE(why, "the value is missing");
    const phrase doubt = spelling_doubt(typed);
    return value_parse(text, &parsed, why) &&
           store_parameter(s, name, parsed, *doubt.text ? doubt : doubt_value(text), why);
}

bool settings_set_numbers(settings *s, const char *name, const double *numbers, size_t count,
                          failure *why) {
    value list;
    return check_name(s, name, why) && value_of_numbers(numbers, count, &list, why) &&
           store_parameter(s, name, list, (phrase){0}, why);
}

bool settings_set_parameter(settings *s, const char *name, const char *typed, failure *why) {
    char *plain = spelling_plain(typed, why);
    const bool ok = plain && set_parameter(s, name, plain, typed, why);
    free(plain);
    return ok;
}

bool settings_set_points(settings *s, design *table) {
    const option *o = option_find("points");
    if (!table)
        return false;
    if (!s->points)
        s->points_position = settings_count_set(s);
    design_destroy(s->points);
    free(s->points_path);
    s->points = table, s->points_path = NULL, s->points_follow_config = true;
    s->given |= (uint64_t)1 << (o - options);
    note_doubt(&s->doubts[o - options], o->name, table->doubt);
    return true;
}

static bool read_file(settings *s, const option *o, const char *path, failure *why) {
    return o->offset == offsetof(settings, points_path)
               ? settings_set_points(s, design_read(path, why))
               : source_read(s, path, why);
}

static bool assign(settings *s, const char *text, const char *typed, failure *why) {
    char *copy = strdup(text), *rest = copy;
    if (!copy)
        return NO_MEMORY(why);
    const char *name = text_trim(strsep(&rest, "="));
    const bool ok = (rest || REFUSE(why, "write NAME=VALUE, as in rho=28")) &&
                    set_parameter(s, name, text_trim(rest), typed, why);
    free(copy);
    return ok;
}

static bool asks_for_automatic(const option *o, const char *text) {
    return o->initial && strcmp(o->initial, "auto") == 0 && strcasecmp(text, "auto") == 0;
}

static bool set_real(const option *o, const char *text, double *field, failure *why) {
    double number = 0;
    if (strchr(text, ':') || text_find_comma(text))
        return REFUSE(why, "%s takes a single number, with no comma or range", o->name);
    if (!asks_for_automatic(o, text) &&
        (!parse_value(text, &number, why) || !check_limits(o, number, number, why)))
        return false;
    *field = number;
    return true;
}

/* Where the comma marks decimals, 1.000 is a thousand. */
static bool refuse_thousands(const char *text, failure *why) {
    const int digits = (int)strspn(text, "0123456789");
    if (digits < 1 || digits > 3 || *text == '0' || strcmp(text + digits, ".000") != 0)
        return true;
    return REFUSE(why, "the point is ambiguous: write %.*s or %.*s000", digits, text, digits, text);
}

static bool set_count(const option *o, const char *text, int *field, failure *why) {
    double number = AUTOMATIC;
    if (!refuse_thousands(text, why))
        return false;
    if (!asks_for_automatic(o, text) && !set_real(o, text, &number, why))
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

/* After `earlier` and the joint, unless that is NULL. */
static bool set_text(const char *earlier, const char *joint, const char *text, char **field,
                     failure *why) {
    size_t stored = (earlier ? strlen(earlier) : 0) + strlen(text);
    for (const char *c = text; *c; c++)
        stored += *c == '\n'; /* which is stored as two bytes */
    if (stored > MAX_EQUATION_BYTES)
        return REFUSE(why, "the text is too long: it is over the limit of %d bytes",
                      MAX_EQUATION_BYTES);
    char *copy = text_format("%s%s%s", earlier ? earlier : "", earlier ? joint : "", text);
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

static bool set_field(settings *s, const option *o, const char *text, const char *typed,
                      failure *why) {
    void *field = (char *)s + o->offset;
    if (!*text && !option_is_caption(o))
        return REFUSE(why, "the value is missing");
    switch (o->kind) {
    case OPTION_VALUE:
        return set_parameter(s, o->name, text, typed, why);
    case OPTION_ASSIGNMENT:
        return assign(s, text, typed, why);
    case OPTION_COUNT:
        return set_count(o, text, field, why);
    case OPTION_REAL:
        return set_real(o, text, field, why);
    case OPTION_SEED:
        return set_seed(text, field, why);
    case OPTION_CHOICE:
        return set_choice(option_choices(o).text, text, field, why);
    case OPTION_TEXT:
        return set_text(NULL, "", text, field, why);
    case OPTION_FILE:
        return read_file(s, o, text, why) && set_text(NULL, "", text, field, why);
    case OPTION_NAMES:
    case OPTION_STATEMENTS:
        return set_text(*(char **)field, o->kind == OPTION_NAMES ? "," : "; ", text, field, why);
    default:
        return set_switch(text, field, why);
    }
}

/* MAX:x becomes max:x, while the name after the colon keeps its case. */
static void lower_prefix(char *text) {
    const size_t length = strcspn(text, ":");
    for (size_t i = 0; text[length] && i < length; i++)
        text[i] = (char)tolower((unsigned char)text[i]);
}

bool settings_set(settings *s, const option *o, const char *text, failure *why) {
    char *plain = option_is_verbatim(o) ? NULL : spelling_plain(text, why);
    if (plain && o->offset == offsetof(settings, section))
        lower_prefix(plain);
    const bool ok =
        (plain || option_is_verbatim(o)) && set_field(s, o, plain ? plain : text, text, why);
    if (ok && plain && o->kind != OPTION_VALUE && o->kind != OPTION_ASSIGNMENT) {
        const bool is_length =
            o->offset == offsetof(settings, time) || o->offset == offsetof(settings, transient);
        const phrase doubt = spelling_doubt(text);
        note_doubt(&s->doubts[o - options], o->name,
                   !*doubt.text && is_length ? doubt_thousands(plain) : doubt);
    }
    if (ok && o->offset == offsetof(settings, equation))
        source_forget(s);
    free(plain);
    s->given |= (uint64_t)ok << (o - options);
    return ok;
}

bool settings_given(const settings *s, const char *option_name) {
    const option *o = option_find(option_name);
    return o && s->given >> (o - options) & 1;
}

/* A line break within brackets is mere space, and elsewhere parts two equations. */
static void print_on_one_line(const char *text, FILE *out) {
    int depth = 0;
    for (const char *c = text; c && *c; c++) {
        depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
        if (*c == '\n' && depth == 0)
            fputs(c[1] == '\n' ? "" : "; ", out);
        else
            fputc(isspace((unsigned char)*c) ? ' ' : *c, out);
    }
}

void settings_print(const settings *s, const option *o, FILE *out) {
    const void *field = (const char *)s + o->offset;
    const int chained =
        field == &s->chained && s->chained ? settings_find_parameter(s, s->chained) : NO_PARAMETER;
    if (chained != NO_PARAMETER) {
        fputs(s->names[chained], out);
    } else if (o->kind == OPTION_VALUE) {
        value_print(field, out);
    } else if (o->kind == OPTION_REAL) {
        const double number = *(const double *)field;
        fputs(number == 0 && asks_for_automatic(o, "auto") ? "auto" : text_number(number).text,
              out);
    } else if (o->kind == OPTION_SEED) {
        fprintf(out, "%" PRIu64, *(const uint64_t *)field);
    } else if (option_is_verbatim(o) && *(char *const *)field) {
        fputs(*(char *const *)field, out);
    } else if (option_holds_text(o)) {
        print_on_one_line(*(char *const *)field, out);
    } else if (o->kind == OPTION_CHOICE) {
        size_t length = 0;
        const phrase choices = option_choices(o);
        const char *word = choice_at(choices.text, *(const int *)field, &length);
        fwrite(word, 1, length, out);
    } else if (o->kind == OPTION_SWITCH) {
        fputs(*(const int *)field ? "yes" : "no", out);
    } else if (*(const int *)field == AUTOMATIC) {
        fputs("auto", out);
    } else {
        fprintf(out, "%d", *(const int *)field);
    }
}

char *settings_text(const settings *s, const char *name) {
    const int id = find_exactly(s, name);
    const option *o = option_find(name);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (out && id != NO_PARAMETER && s->position[id])
        value_print(&s->parameters[id], out);
    else if (out && settings_given(s, name) && o->kind != OPTION_ASSIGNMENT)
        settings_print(s, o, out);
    if (out && fclose(out) == 0)
        return text;
    free(text);
    return NULL;
}

void settings_init(settings *s) {
    *s = (settings){.parameter_count = PARAMETER_COUNT};
    failure why;
    for (size_t i = 0; i < option_count; i++) {
        const option *o = &options[i];
        if (o->kind == OPTION_VALUE)
            snprintf(s->names[i], NAME_SIZE, "%s", o->name);
        if (o->kind == OPTION_VALUE && o->initial) {
            const double number = strtod(o->initial, NULL);
            s->parameters[i] = (value){VALUE_SINGLE, 1, number, number, NULL};
        } else if (o->initial) {
            set_field(s, o, o->initial, o->initial, &why);
        }
    }
}

void settings_free(settings *s) {
    for (int id = 0; id < s->parameter_count; id++)
        value_free(&s->parameters[id]);
    for (const option *o = options; o < options + option_count; o++)
        if (option_holds_text(o))
            free(*(char **)(void *)((char *)s + o->offset));
    for (size_t i = 0; i < COUNT_OF(s->doubts); i++)
        free(s->doubts[i]);
    source_forget(s);
    design_destroy(s->points);
    free(s->config_path);
    *s = (settings){0};
}
