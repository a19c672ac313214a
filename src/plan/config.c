#include "plan/config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "expr/parse.h"
#include "model/system.h"
#include "plan/config_line.h"
#include "plan/design.h"
#include "plan/encoding.h"
#include "plan/source.h"
#include "plan/spelling.h"

enum { MAX_CONFIG_BYTES = 16000000, MAX_EQUATION_LINES = 8000 };

#define EQUATION_KEY "equation"
#define POINTS_KEY "points"
#define TABLE_OPENING POINTS_KEY " = {"

typedef struct {
    settings *settings;
    const char *origin;
    ode_system *system; /* of the equation, if there is one; its names may be keys */
    bool counted;       /* but more of them may come with the value of a size */
    bool from_file, has_model;
    int line;
    char *rest;      /* of the text, after that line */
    char *table;     /* the lines between its braces, if that line opens one */
    int table_lines; /* with the closing one */
    bool dashed;     /* its key is written as a flag */
    /* The lines on which each was first set. */
    int option_lines[MAX_OPTIONS], parameter_lines[MAX_PARAMETERS];
    source_line equation[MAX_EQUATION_LINES];
    size_t equation_count;
} reading;

/* `name` is the key in its plain spelling. */
typedef bool line_taker(reading *r, const char *name, char *text, failure *why);

static bool claim(const reading *r, int *line, const char *key, failure *why) {
    if (*line)
        return REFUSE(why, "%s is repeated: line %d has set it already", key, *line);
    *line = r->line;
    return true;
}

static bool set_parameter(reading *r, const char *name, const char *text, failure *why) {
    if (!settings_set_parameter(r->settings, name, text, why))
        return FAIL_AT(why, "%.60s = %.60s: ", name, text);
    const int id = settings_find_parameter(r->settings, name);
    r->settings->config_lines[id] = r->settings->config_path ? r->line : 0;
    return claim(r, &r->parameter_lines[id], name, why);
}

/* Each further line adds an equation. */
static bool take_equation(reading *r, const char *name, char *text, failure *why) {
    if (option_find(name) != option_find(EQUATION_KEY))
        return true;
    if (!*text && r->equation_count == 0)
        return REFUSE(why, EQUATION_KEY ": the value is missing");
    if (r->equation_count == MAX_EQUATION_LINES)
        return REFUSE(why, "the equation is over the limit of %d lines", MAX_EQUATION_LINES);
    r->equation[r->equation_count] = (source_line){strdup(text), r->line};
    return allocated((char *)r->equation[r->equation_count++].text, why);
}

static bool is_own_name(const reading *r, const char *name) {
    return r->system && (system_takes(r->system, name) || system_defines(r->system, name));
}

/* An equation's Gamma is its own, and not the option gamma in another case. Dashes tell a newer
 * option from a name of the equation. */
static const option *find_option(const reading *r, const char *name) {
    const option *o = option_find(name);
    if (o && r->dashed && option_is_newer(o) && is_own_name(r, name))
        return o;
    return o && (!is_own_name(r, name) || (strcmp(o->name, name) == 0 && !option_is_newer(o)))
               ? o
               : NULL;
}

/* A file that a config names lies beside it. */
static bool set_option(reading *r, const option *o, const char *text, failure *why) {
    const bool beside = o->kind == OPTION_FILE && r->from_file && *text && *text != '/';
    const int folder = beside ? (int)(path_name(r->origin) - r->origin) : 0;
    char *whole = allocated(text_format("%.*s%s", folder, r->origin, text), why);
    const bool ok =
        whole &&
        (option_is_repeatable(o) || claim(r, &r->option_lines[o - options], o->name, why)) &&
        (settings_set(r->settings, o, whole, why) || FAIL_AT(why, "%s = %.60s: ", o->name, text));
    free(whole);
    return ok;
}

static bool decides_names(const option *o) {
    return o && (o->offset == offsetof(settings, model_path) ||
                 o->offset == offsetof(settings, dialect));
}

static bool take_model(reading *r, const char *name, char *text, failure *why) {
    const option *o = find_option(r, name);
    if (!decides_names(o))
        return true;
    if (o->kind == OPTION_FILE && r->equation_count > 0)
        return REFUSE(why, "a config has either a model or equations, and this has both");
    r->has_model = true;
    return set_option(r, o, text, why);
}

static bool refuse_key(const reading *r, const char *name, failure *why) {
    const ode_system *s = r->system;
    if (strchr(name, '\''))
        return REFUSE(why,
                      "%.60s cannot be a key; write each equation after \"equation =\", and the "
                      "start of x' as dx0",
                      name);
    if (strchr(name, ' '))
        return REFUSE(why, "\"%.60s\" is no key; a line has the form key = value", name);
    if (!s)
        return option_refuse_unknown(name, "", why);
    const int variable = system_find_variable(s, name);
    if (variable >= 0)
        return REFUSE(why, "%s is a variable of the equation; its start is called %s", name,
                      system_start_name(s, variable).text);
    suggestion meant = {.wrong = name};
    system_suggest(s, &meant);
    if (meant.distance >= strlen(name)) /* among single letters, any is near any other */
        meant = (suggestion){.wrong = name};
    option_suggest(&meant);
    if (!*meant.nearest.text)
        return REFUSE(why, "unknown option %.60s, and the equation does not use it", name);
    return REFUSE(why, "unknown option %.60s, and the equation does not use it; did you mean %s?",
                  name, meant.nearest.text);
}

static bool take_assignment(reading *r, char *text, failure *why) {
    char *name = spelling_plain(strsep(&text, "="), why);
    const option *o = name && !is_own_name(r, name) ? option_find(name) : NULL;
    const bool ok = name && set_parameter(r, o && o->kind == OPTION_VALUE ? o->name : name,
                                          spelling_trim(text), why);
    free(name);
    return ok;
}

/* No value starts with a brace, so this holds even if the equation has the name too. */
static bool gives_table(const char *name, const char *text) {
    return *text == '{' && option_find(name) == option_find(POINTS_KEY);
}

static bool take_table(reading *r, const char *text, failure *why) {
    return claim(r, &r->option_lines[option_find(POINTS_KEY) - options], POINTS_KEY, why) &&
           settings_set_points(r->settings, r->table
                                                ? design_parse(r->table, r->origin, r->line, why)
                                                : design_parse_summary(text, why));
}

/* x = 1 is a slip for a start, and size = 40 may be for an equation that is not whole without it.
 */
static bool is_meant_for_equation(const reading *r, const option *o, const char *text) {
    double number = 0;
    return o && o->topic == TOPIC_FIGURES && o->kind == OPTION_TEXT && !r->dashed &&
           (r->counted || !o->name[1]) && parse_value(text, &number, &(failure){0});
}

static bool take_setting(reading *r, const char *name, char *text, failure *why) {
    const option *o = find_option(r, name);
    o = is_meant_for_equation(r, o, text) ? NULL : o;
    if (gives_table(name, text))
        return take_table(r, text, why);
    if (!o && (is_own_name(r, name) || (r->counted && !strpbrk(name, "' "))))
        return set_parameter(r, name, text, why);
    if (!o)
        return refuse_key(r, name, why);
    if (o->kind == OPTION_VALUE)
        return set_parameter(r, o->name, text, why);
    if (o->kind == OPTION_ASSIGNMENT && strchr(text, '='))
        return take_assignment(r, text, why);
    return strcmp(o->name, EQUATION_KEY) == 0 ||
           (r->has_model && r->option_lines[o - options] == r->line) || set_option(r, o, text, why);
}

static bool cut_table(reading *r, failure *why) {
    for (r->table = r->rest; r->rest; r->table_lines++) {
        char *line = r->rest, *end = strchr(line, '\n');
        r->rest = end ? end + 1 : NULL;
        line += strspn(line, " \t");
        if (*line == '}' && line + 1 + strspn(line + 1, " \t") == line + strcspn(line, "\n")) {
            *line = '\0', r->table_lines++;
            return true;
        }
    }
    return REFUSE(why, POINTS_KEY ": the table has no end; close it with a line }");
}

static bool take_line(reading *r, char *text, line_taker *take, failure *why) {
    config_line line;
    if (!config_line_split(text, r->system, &line, why))
        return false;
    r->dashed = line.dashed;
    char *name = line.key ? spelling_plain(line.key, why) : NULL;
    const bool opens_table = name && gives_table(name, line.text) && !line.text[1];
    const bool ok =
        !line.key || (name && (!opens_table || cut_table(r, why)) && take(r, name, line.text, why));
    free(name);
    return ok;
}

static bool take_lines(reading *r, const char *text, line_taker *take, failure *why) {
    char *copy = r->rest = strdup(text);
    bool ok = copy || NO_MEMORY(why);
    for (r->line = 1; ok && r->rest; r->line += 1 + r->table_lines) {
        r->table = NULL, r->table_lines = 0;
        ok = take_line(r, strsep(&r->rest, "\n"), take, why) ||
             FAIL_AT(why, "%s:%d: ", r->origin, r->line);
    }
    free(copy);
    return ok;
}

/* One that was set before is not this config's fault. Nor need one be whole whose indices wait for
 * values. */
static bool parse_equation(reading *r, failure *why) {
    const settings *s = r->settings;
    const given_values given = {.xppaut = s->dialect == DIALECT_XPPAUT};
    system_destroy(r->system);
    r->system = s->equation ? system_create(s->equation, &given, &r->counted, why) : NULL;
    return r->system || r->counted || (r->equation_count == 0 && !r->has_model) ||
           source_locate(s, why);
}

static bool take_equations(reading *r, const char *text, failure *why) {
    failure ignored;
    if (!take_lines(r, text, take_equation, why))
        return false;
    if (r->equation_count > 0 &&
        !source_set(r->settings, r->equation, r->equation_count, r->origin, why))
        return FAIL_AT(why, "%s:%d: " EQUATION_KEY ": ", r->origin,
                       r->equation[r->equation_count - 1].number);
    const bool parsed = parse_equation(r, &ignored);
    return take_lines(r, text, take_model, why) &&
           ((parsed && !r->has_model) || parse_equation(r, why));
}

/* The equation goes first wherever it stands, since it decides what the other keys mean. */
bool config_parse(settings *s, const char *text, const char *origin, failure *why) {
    reading *r = allocated(calloc(1, sizeof *r), why);
    if (!r)
        return false;
    r->settings = s, r->origin = origin;
    r->from_file = s->config_path && strcmp(s->config_path, origin) == 0;
    const bool ok = take_equations(r, text, why) && take_lines(r, text, take_setting, why);
    for (size_t i = 0; i < r->equation_count; i++)
        free((char *)r->equation[i].text);
    system_destroy(r->system);
    free(r);
    s->points_follow_config = false;
    return ok;
}

bool config_read(settings *s, const char *path, failure *why) {
    /* A table may be longer as it is printed than as it was read. */
    const size_limit limit = {MAX_CONFIG_BYTES, TABLE_OPENING, 2 * (size_t)MAX_DESIGN_BYTES};
    char *text = encoding_read_within(path, "config", limit, why);
    if (!text)
        return false;
    free(s->config_path);
    s->config_path = strdup(path);
    memset(s->config_lines, 0, sizeof s->config_lines);
    const bool ok = allocated(s->config_path, why) && config_parse(s, text, path, why);
    free(text);
    return ok;
}

static void print_parameter(const settings *s, int id, FILE *out) {
    fprintf(out, id < PARAMETER_COUNT ? "%s = " : "set = %s=", s->names[id]);
    value_print(&s->parameters[id], out);
    fputc('\n', out);
}

/* The axes come first, in their order. */
static void print_parameters(const settings *s, unsigned kind, FILE *out) {
    for (int before = 0; before <= s->parameter_count; before++) {
        if (s->points && s->points_position == before) {
            fputs(POINTS_KEY " = ", out);
            design_print_summary(s->points, out);
            fputc('\n', out);
        }
        for (int id = 0; id < s->parameter_count; id++)
            if (s->position[id] == before + 1 && value_makes_axis(&s->parameters[id]))
                print_parameter(s, id, out);
    }
    for (int id = 0; id < s->parameter_count; id++)
        if (s->parameters[id].kind == VALUE_SINGLE && (s->position[id] || kind == FOR_BUILT_IN))
            print_parameter(s, id, out);
}

/* Written as a flag, a key is the option even where the equation has that name. */
static void print_key(const ode_system *system, const option *o, FILE *out) {
    const bool own = system && option_is_newer(o) &&
                     (system_takes(system, o->name) || system_defines(system, o->name));
    fprintf(out, "%s%s = ", own ? "--" : "", o->name);
}

void config_print_whole(const char *config, const design *table, FILE *out) {
    const char *summary = table ? strstr(config, TABLE_OPENING) : NULL;
    if (summary) {
        fprintf(out, "%.*s" TABLE_OPENING "\n", (int)(summary - config), config);
        design_print(table, out);
    }
    fputs(summary ? strchrnul(summary, '}') : config, out);
}

char *config_text(const settings *s, const ode_system *system, unsigned kind) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    print_parameters(s, kind, out);
    for (const option *o = options + PARAMETER_COUNT; o < options + option_count; o++)
        if (o->topic < TOPIC_MACHINE && o->applies & kind && o->kind != OPTION_ASSIGNMENT &&
            o->kind != OPTION_FILE && (o->initial || settings_given(s, o->name))) {
            print_key(system, o, out);
            settings_print(s, o, out);
            fputc('\n', out);
        }
    if (fclose(out) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
