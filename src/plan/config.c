#include "plan/config.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "model/system.h"
#include "plan/config_line.h"
#include "plan/encoding.h"
#include "plan/spelling.h"

enum { MAX_CONFIG_BYTES = 16000000 };

#define EQUATION_KEY "equation"

typedef struct {
    settings *settings;
    const char *origin;
    ode_system *system; /* of the equation, if there is one; its names may be keys */
    int line;
    /* The lines on which each was first set. */
    int option_lines[MAX_OPTIONS], parameter_lines[MAX_PARAMETERS];
    int equation_lines[MAX_EQUATION_BYTES + 1]; /* and each line of the equation */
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
    const option *o = option_find(name);
    if (o != option_find(EQUATION_KEY))
        return true;
    char *joined =
        *r->equation_lines ? text_format("%s\n%s", r->settings->equation, text) : strdup(text);
    char **doubt = &r->settings->doubts[o - options], *earlier = *r->equation_lines ? *doubt : NULL;
    *doubt = earlier ? NULL : *doubt; /* the lines so far are in their plain spelling by now */
    const bool ok = (joined || NO_MEMORY(why)) && settings_set(r->settings, o, joined, why);
    free(earlier ? *doubt : NULL);
    *doubt = earlier ? earlier : *doubt;
    int *last = r->equation_lines;
    for (const char *c = r->settings->equation; ok && *c; c++)
        last += *c == '\n';
    *last = *last ? *last : r->line;
    free(joined);
    return ok || FAIL_AT(why, EQUATION_KEY ": ");
}

static bool is_own_name(const reading *r, const char *name) {
    return r->system && system_takes(r->system, name);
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
    if (system_find_variable(s, name) >= 0)
        return REFUSE(why, "%s is a variable of the equation; its start is called %s0", name, name);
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

static bool take_setting(reading *r, const char *name, char *text, failure *why) {
    const option *o = option_find(name);
    /* An equation's Gamma is its own, and not the option gamma in another case. */
    if (is_own_name(r, name) && !(o && strcmp(o->name, name) == 0 && !option_is_newer(o)))
        return set_parameter(r, name, text, why);
    if (!o)
        return refuse_key(r, name, why);
    if (o->kind == OPTION_VALUE)
        return set_parameter(r, o->name, text, why);
    if (o->kind == OPTION_ASSIGNMENT && strchr(text, '='))
        return take_assignment(r, text, why);
    if (strcmp(o->name, EQUATION_KEY) == 0)
        return true;
    return (o->kind == OPTION_NAMES || claim(r, &r->option_lines[o - options], o->name, why)) &&
           (settings_set(r->settings, o, text, why) || FAIL_AT(why, "%s = %.60s: ", o->name, text));
}

static bool take_line(reading *r, char *text, line_taker *take, failure *why) {
    config_line line;
    if (!config_line_split(text, &line, why))
        return false;
    char *name = line.key ? spelling_plain(line.key, why) : NULL;
    const bool ok = !line.key || (name && take(r, name, line.text, why));
    free(name);
    return ok;
}

static bool take_lines(reading *r, const char *text, line_taker *take, failure *why) {
    char *copy = strdup(text), *rest = copy;
    bool ok = copy || NO_MEMORY(why);
    for (r->line = 1; ok && rest; r->line++)
        ok = take_line(r, strsep(&rest, "\n"), take, why) ||
             FAIL_AT(why, "%s:%d: ", r->origin, r->line);
    free(copy);
    return ok;
}

/* An equation that was set before this config is not this config's fault. */
static bool parse_equation(reading *r, failure *why) {
    r->system = r->settings->equation ? system_create(r->settings->equation, why) : NULL;
    return r->system || !*r->equation_lines ||
           FAIL_AT(why, "%s:%d: " EQUATION_KEY ": ", r->origin, r->equation_lines[why->line]);
}

/* The equation goes first wherever it stands, since it decides what the other keys mean. */
bool config_parse(settings *s, const char *text, const char *origin, failure *why) {
    reading r = {.settings = s, .origin = origin};
    const bool ok = take_lines(&r, text, take_equation, why) && parse_equation(&r, why) &&
                    take_lines(&r, text, take_setting, why);
    if (r.system)
        system_destroy(r.system);
    return ok;
}

static char *read_text(FILE *file, const char *path, char *bytes, failure *why) {
    static const char hdf5_signature[] = "\x89HDF";
    const size_t size = fread(bytes, 1, MAX_CONFIG_BYTES + 1, file);
    if (ferror(file))
        (void)REFUSE(why, "cannot read the config %s: %s", path, strerror(errno));
    else if (size >= strlen(hdf5_signature) &&
             strncmp(bytes, hdf5_signature, strlen(hdf5_signature)) == 0)
        (void)REFUSE(why, "%s is a result file, not a config; use duffing show or duffing plot",
                     path);
    else if (size > MAX_CONFIG_BYTES)
        (void)REFUSE(why, "%s is over a config's limit of %s", path,
                     text_bytes(MAX_CONFIG_BYTES).text);
    else
        return encoding_decode(bytes, size, path, why);
    return NULL;
}

bool config_read(settings *s, const char *path, failure *why) {
    FILE *file = fopen(path, "re");
    if (!file)
        return REFUSE(why, "cannot read the config %s: %s", path, strerror(errno));
    char *bytes = malloc(MAX_CONFIG_BYTES + 1);
    free(s->config_path);
    s->config_path = strdup(path);
    memset(s->config_lines, 0, sizeof s->config_lines);
    const bool ready = (bytes && s->config_path) || NO_MEMORY(why);
    char *text = ready ? read_text(file, path, bytes, why) : NULL;
    const bool ok = text && config_parse(s, text, path, why);
    free(text);
    free(bytes);
    fclose(file);
    return ok;
}

static void print_parameter(const settings *s, int id, FILE *out) {
    fprintf(out, id < PARAMETER_COUNT ? "%s = " : "set = %s=", s->names[id]);
    value_print(&s->parameters[id], out);
    fputc('\n', out);
}

/* The axes come first, in their order. */
static void print_parameters(const settings *s, unsigned kind, FILE *out) {
    for (int position = 1; position <= s->parameter_count; position++)
        for (int id = 0; id < s->parameter_count; id++)
            if (s->position[id] == position && s->parameters[id].kind != VALUE_SINGLE)
                print_parameter(s, id, out);
    for (int id = 0; id < s->parameter_count; id++)
        if (s->parameters[id].kind == VALUE_SINGLE && (s->position[id] || kind == FOR_BUILT_IN))
            print_parameter(s, id, out);
}

/* An option is found in any case, and an equation's own name in one alone. */
static void print_key(const settings *s, const option *o, FILE *out) {
    phrase key = {0};
    phrase_add(&key, "%s", o->name);
    for (char *c = key.text;
         *c && option_is_newer(o) && settings_find_parameter(s, key.text) != NO_PARAMETER; c++)
        *c = (char)toupper((unsigned char)*c);
    fprintf(out, "%s = ", key.text);
}

char *config_text(const settings *s, unsigned kind) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    print_parameters(s, kind, out);
    for (const option *o = options + PARAMETER_COUNT; o < options + option_count; o++)
        if (o->topic != TOPIC_MACHINE && o->applies & kind && o->kind != OPTION_ASSIGNMENT &&
            (o->initial || settings_given(s, o->name))) {
            print_key(s, o, out);
            settings_print(s, o, out);
            fputc('\n', out);
        }
    if (fclose(out) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
