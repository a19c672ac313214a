#include "store/resume.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "store/partial.h"
#include "store/reader.h"

enum { NAMED = 3, SHOWN = 50 }; /* lines of each config; bytes of each line */

static bool has_line(const char *text, const char *line, size_t length) {
    for (; *text; text += strcspn(text, "\n"), text += *text == '\n')
        if (strcspn(text, "\n") == length && strncmp(text, line, length) == 0)
            return true;
    return false;
}

static phrase lines_missing(const char *lines, const char *text) {
    phrase out = {0};
    for (int named = 0; *lines && named < NAMED; lines += *lines == '\n') {
        const size_t length = strcspn(lines, "\n");
        if (!has_line(text, lines, length))
            phrase_add(&out, "%s%.*s%s", named++ ? ", " : "", length > SHOWN ? SHOWN : (int)length,
                       lines, length > SHOWN ? "..." : "");
        lines += length;
    }
    return out;
}

static void name_difference(const reader *earlier, const char *config, phrase *out) {
    const phrase then = lines_missing(earlier->config, config),
                 now = lines_missing(config, earlier->config);
    if (strcmp(earlier->version, DUFFING_VERSION) != 0)
        phrase_add(out, "it is from duffing %.30s, and this is " DUFFING_VERSION, earlier->version);
    else if (*then.text || *now.text)
        phrase_add(out, "it has %s where this run has %s", *then.text ? then.text : "nothing",
                   *now.text ? now.text : "nothing");
    else
        phrase_add(out, "its axes are in another order");
}

/* A file that was cut off while being completed is unreadable, until its own run undoes that. */
static bool awaits_other_run(const char *path, const plan *p) {
    char *state = text_format("%s.state", path);
    state_header header;
    uint64_t stamp = 0;
    const bool waits = state && state_peek(state, &header) == 0 && header.kind == STATE_CLOSING &&
                       header.undo > 0 && resume_stamp(p, &stamp) && header.stamp != stamp;
    free(state);
    return waits;
}

static leftover inspect_unreadable(const char *path, const plan *p, int fault, phrase *detail) {
    struct stat existing;
    if (fault) {
        phrase_add(detail, "%s", strerror(fault));
        return LEFT_UNKNOWN;
    }
    if (stat(path, &existing) != 0 || existing.st_size == 0)
        return LEFT_NOTHING;
    if (reader_is_of_other_version(path))
        phrase_add(detail, "it is from another version of duffing");
    else if (awaits_other_run(path, p))
        phrase_add(detail, "it has other settings");
    else
        return LEFT_DAMAGED;
    return LEFT_OTHER;
}

leftover resume_inspect(const char *path, const plan *p, phrase *detail) {
    failure ignored;
    reader *earlier = reader_open(path, &ignored);
    if (!earlier)
        return inspect_unreadable(path, p, errno, detail);
    char *config = plan_config(p);
    leftover found = LEFT_OTHER;
    if (config && strcmp(earlier->config, config) == 0 &&
        strcmp(earlier->version, DUFFING_VERSION) == 0)
        found = earlier->backend ? LEFT_FINISHED : LEFT_UNFINISHED;
    else if (config)
        name_difference(earlier, config, detail);
    free(config);
    reader_close(earlier);
    return found;
}

bool resume_stamp(const plan *p, uint64_t *stamp) {
    char *config = plan_config(p);
    if (!config)
        return false;
    const char *const parts[] = {DUFFING_VERSION, config};
    *stamp = 0xcbf29ce484222325; /* FNV-1a */
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *c = parts[i]; *c; c++)
            *stamp = (*stamp ^ (uint8_t)*c) * 0x100000001b3;
    free(config);
    return true;
}
