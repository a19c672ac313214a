#include "sweep/config.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MAX_CONFIG_BYTES = 16000000 };

#define EQUATION_KEY "equation"

typedef struct {
    settings *settings;
    bool has_equation; /* whose own names may then be keys */
    int line;
    /* The lines on which each was set. */
    int option_lines[MAX_OPTIONS], parameter_lines[MAX_PARAMETERS];
} reading;

static bool is_equation(const char *line) {
    line += strspn(line, " \t");
    if (strncmp(line, EQUATION_KEY, strlen(EQUATION_KEY)) != 0)
        return false;
    line += strlen(EQUATION_KEY);
    return line[strspn(line, " \t")] == '=';
}

/* A comment sign counts at the start of a line or after a space, so paths may hold one. Between
 * equations, a semicolon is none. */
static void cut_comment(char *line) {
    const char *signs = is_equation(line) ? "#" : "#;";
    for (char *c = line; *c; c++)
        if (strchr(signs, *c) && (c == line || isspace((unsigned char)c[-1]))) {
            *c = '\0';
            return;
        }
}

static char *unquote(char *text) {
    const size_t length = strlen(text);
    if (length < 2 || text[0] != '"' || text[length - 1] != '"')
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

static bool claim(const reading *r, int *line, const char *key, failure *why) {
    if (*line)
        return REFUSE(why, "%s is repeated: line %d has set it already", key, *line);
    *line = r->line;
    return true;
}

static bool set_parameter(reading *r, const char *name, const char *text, failure *why) {
    if (!settings_set_parameter(r->settings, name, text, why))
        return FAIL_AT(why, "%s = %.60s: ", name, text);
    return claim(r, &r->parameter_lines[settings_find_parameter(r->settings, name)], name, why);
}

/* Each further line adds an equation. */
static bool add_equation(reading *r, const option *o, const char *text, failure *why) {
    const bool first = r->option_lines[o - options] == 0;
    char *joined =
        text_format("%s%s%s", first ? "" : r->settings->equation, first ? "" : "\n", text);
    const bool ok = (joined || NO_MEMORY(why)) && settings_set(r->settings, o, joined, why);
    r->option_lines[o - options] = r->line;
    free(joined);
    return ok;
}

static bool parse_line(reading *r, char *line, failure *why) {
    cut_comment(line);
    const char *key = text_trim(strsep(&line, "="));
    if (!line)
        return !*key || REFUSE(why, "\"%.60s\" is not of the form key = value", key);
    char *text = unquote(text_trim(line));
    const option *o = option_find(key);
    if (!o && r->has_equation && set_parameter(r, key, text, why))
        return true;
    if (!o)
        return (!r->has_equation || option_nearest(key)) && option_refuse_unknown(key, "", why);
    if (o->kind == OPTION_VALUE)
        return set_parameter(r, key, text, why);
    if (o->kind == OPTION_ASSIGNMENT && strchr(text, '=')) {
        const char *name = text_trim(strsep(&text, "="));
        return set_parameter(r, name, text_trim(text), why);
    }
    if (strcmp(key, EQUATION_KEY) == 0)
        return add_equation(r, o, text, why);
    return (o->kind == OPTION_NAMES || claim(r, &r->option_lines[o - options], key, why)) &&
           (settings_set(r->settings, o, text, why) || FAIL_AT(why, "%s = %.60s: ", key, text));
}

bool config_parse(settings *s, const char *text, const char *origin, failure *why) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    reading r = {.settings = s};
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        r.has_equation = r.has_equation || is_equation(line);
    }
    char *copy = strdup(text), *rest = copy;
    bool ok = copy || NO_MEMORY(why);
    for (r.line = 1; ok && rest; r.line++)
        ok = parse_line(&r, strsep(&rest, "\n"), why) || FAIL_AT(why, "%s:%d: ", origin, r.line);
    free(copy);
    return ok;
}

static bool read_text(FILE *file, const char *path, char *text, failure *why) {
    static const char hdf5_signature[] = "\x89HDF";
    const size_t length = fread(text, 1, MAX_CONFIG_BYTES + 1, file);
    if (ferror(file))
        return REFUSE(why, "cannot read the config %s: %s", path, strerror(errno));
    text[length] = '\0';
    if (strncmp(text, hdf5_signature, strlen(hdf5_signature)) == 0)
        return REFUSE(why, "%s is a result file, not a config; use duffing show or duffing plot",
                      path);
    if (strlen(text) < length)
        return REFUSE(why, "%s is not a text file in UTF-8", path);
    return length <= MAX_CONFIG_BYTES || REFUSE(why, "%s is over a config's limit of %s", path,
                                                text_bytes(MAX_CONFIG_BYTES).text);
}

bool config_read(settings *s, const char *path, failure *why) {
    FILE *file = fopen(path, "re");
    if (!file)
        return REFUSE(why, "cannot read the config %s: %s", path, strerror(errno));
    char *text = malloc(MAX_CONFIG_BYTES + 2);
    free(s->config_path);
    s->config_path = strdup(path);
    const bool ok = ((text && s->config_path) || NO_MEMORY(why)) &&
                    read_text(file, path, text, why) && config_parse(s, text, path, why);
    free(text);
    fclose(file);
    return ok;
}

static void print_parameter(const settings *s, int id, FILE *out) {
    fprintf(out, id < PARAMETER_COUNT ? "%s = " : "set = %s=", s->names[id]);
    value_print(&s->parameters[id], out);
    fputc('\n', out);
}

/* The axes come first, in their order. */
static void print_parameters(const settings *s, equation_kind kind, FILE *out) {
    for (int position = 1; position <= s->parameter_count; position++)
        for (int id = 0; id < s->parameter_count; id++)
            if (s->position[id] == position && s->parameters[id].kind != VALUE_SINGLE)
                print_parameter(s, id, out);
    for (int id = 0; id < s->parameter_count; id++)
        if (s->parameters[id].kind == VALUE_SINGLE && (s->position[id] || kind == FOR_BUILT_IN))
            print_parameter(s, id, out);
}

char *config_text(const settings *s, equation_kind kind) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    print_parameters(s, kind, out);
    for (const option *o = options + PARAMETER_COUNT; o < options + option_count; o++)
        if (o->topic != TOPIC_MACHINE && o->applies & kind && o->kind != OPTION_ASSIGNMENT &&
            (o->initial || settings_given(s, o->name))) {
            fprintf(out, "%s = ", o->name);
            settings_print(s, o, out);
            fputc('\n', out);
        }
    if (fclose(out) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
