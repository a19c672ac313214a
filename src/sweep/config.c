#include "sweep/config.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MAX_CONFIG_BYTES = 16000000 };

/* A comment sign counts at the start of a line or after a space, so paths may hold one. */
static void cut_comment(char *line) {
    for (char *c = line; *c; c++)
        if ((*c == '#' || *c == ';') && (c == line || isspace((unsigned char)c[-1]))) {
            *c = '\0';
            return;
        }
}

/* `seen` holds the line on which each option was set. */
static bool parse_line(settings *s, char *line, int number, int *seen, failure *why) {
    cut_comment(line);
    const char *key = text_trim(strsep(&line, "="));
    if (!line)
        return !*key || REFUSE(why, "\"%.60s\" is not of the form key = value", key);
    const char *text = text_trim(line);
    const option *o = option_find(key);
    if (!o)
        return option_refuse_unknown(key, "", why);
    if (seen[o - options])
        return REFUSE(why, "%s is repeated: line %d has set it already", key, seen[o - options]);
    seen[o - options] = number;
    return settings_set(s, o, text, why) || FAIL_AT(why, "%s = %.60s: ", key, text);
}

bool config_parse(settings *s, const char *text, const char *origin, failure *why) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    char *copy = strdup(text), *rest = copy;
    int *seen = calloc(option_count, sizeof *seen);
    bool ok = (copy && seen) || NO_MEMORY(why);
    for (int number = 1; ok && rest; number++)
        ok = parse_line(s, strsep(&rest, "\n"), number, seen, why) ||
             FAIL_AT(why, "%s:%d: ", origin, number);
    free(seen);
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

static void print_line(const settings *s, const option *o, FILE *out) {
    fprintf(out, "%s = ", o->name);
    settings_print(s, o, out);
    fputc('\n', out);
}

char *config_text(const settings *s) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    for (int position = 1; position <= PARAMETER_COUNT; position++)
        for (size_t p = 0; p < PARAMETER_COUNT; p++)
            if (s->position[p] == position && s->parameters[p].kind != VALUE_SINGLE)
                print_line(s, &options[p], out);
    for (size_t i = 0; i < option_count; i++) {
        const option *o = &options[i];
        const bool axis = i < PARAMETER_COUNT && s->parameters[i].kind != VALUE_SINGLE;
        const bool unset = o->offset == offsetof(settings, ensemble) && s->ensemble == 0;
        if (o->topic != TOPIC_MACHINE && !axis && !unset)
            print_line(s, o, out);
    }
    if (fclose(out) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
