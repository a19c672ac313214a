#include "plan/source.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plan/encoding.h"
#include "plan/spelling.h"
#include "plan/xppaut/xppaut.h"

enum { MAX_MODEL_BYTES = 1000000 };

void source_forget(settings *s) {
    free(s->equation_file);
    free(s->equation_lines);
    s->equation_file = NULL, s->equation_lines = NULL;
    if (s->file_time > 0) {
        s->dialect = DIALECT_DUFFING;
        s->given &= ~((uint64_t)1 << (option_find("dialect") - options));
    }
    s->file_time = s->file_transient = 0;
}

bool source_locate(const settings *s, failure *why) {
    int lines = 1;
    for (const char *c = s->equation; c && *c; c++)
        lines += *c == '\n';
    if (why->line >= lines) /* its text follows the equation's */
        return FAIL_AT(why, "--measure: ");
    return s->equation_file
               ? FAIL_AT(why, "%s:%d: equation: ", s->equation_file, s->equation_lines[why->line])
               : FAIL_AT(why, "--equation: ");
}

bool source_set(settings *s, const source_line *lines, size_t count, const char *path,
                failure *why) {
    char *text = NULL;
    size_t length = 0, kept = 0;
    FILE *out = open_memstream(&text, &length);
    int *numbers = calloc(count + 1, sizeof *numbers);
    bool ok = (out && numbers) || NO_MEMORY(why);
    for (size_t i = 0; ok && i < count; i++) {
        char *plain = spelling_plain(lines[i].text, why);
        ok = plain != NULL;
        ok = ok &&
             (!strchr(plain, '\n') ||
              REFUSE(why, "line %d holds a sign that breaks it; end it with a plain line break",
                     lines[i].number));
        if (ok && *plain)
            fprintf(out, "%s\n", lines[i].text), numbers[kept++] = lines[i].number;
        free(plain);
    }
    ok = (!out || fclose(out) == 0 || NO_MEMORY(why)) && ok &&
         (kept > 0 || REFUSE(why, "there is no equation in it; write one as x' = -x")) &&
         settings_set(s, option_find("equation"), text, why) &&
         allocated(s->equation_file = strdup(path), why);
    free(text);
    if (ok)
        s->equation_lines = numbers;
    else
        free(numbers);
    return ok;
}

static bool take_plain(settings *s, char *text, const char *path, failure *why) {
    size_t count = 1;
    for (const char *c = text; *c; c++)
        count += *c == '\n';
    source_line *lines = allocated(calloc(count, sizeof *lines), why);
    for (size_t i = 0; lines && i < count; i++) {
        char *line = strsep(&text, "\n");
        line[strcspn(line, "#")] = '\0';
        lines[i] = (source_line){spelling_trim(line), (int)i + 1};
    }
    const bool ok = lines && source_set(s, lines, count, path, why);
    free(lines);
    return ok;
}

static bool take_xppaut(settings *s, const char *text, const char *path, failure *why) {
    xppaut_translation t;
    const bool ok = xppaut_translate(text, path, &t, why) &&
                    source_set(s, t.lines, t.count, path, why) &&
                    settings_set(s, option_find("dialect"), "xppaut", why);
    if (ok)
        s->file_time = t.total, s->file_transient = t.transient;
    xppaut_free(&t);
    return ok;
}

bool source_read(settings *s, const char *path, failure *why) {
    const char *extension = strrchr(path, '.');
    char *text = encoding_read(path, "model", MAX_MODEL_BYTES, why);
    const bool ok =
        text && (extension && strcasecmp(extension, ".ode") == 0 ? take_xppaut(s, text, path, why)
                                                                 : take_plain(s, text, path, why));
    free(text);
    return ok;
}
