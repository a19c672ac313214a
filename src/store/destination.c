#include "store/destination.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "store/names.h"
#include "store/resume.h"

#define DEFAULT_FOLDER "output"

char *destination_stem(const plan *p) {
    if (p->settings->config_path)
        return path_stem(p->settings->config_path);
    if (p->settings->points_path)
        return path_stem(p->settings->points_path);
    if (p->followed_count > 0)
        return text_format("follow-%s%s%s", p->followed[0].name, p->followed_count > 1 ? "-" : "",
                           p->followed_count > 1 ? p->followed[1].name : "");
    char *name = strdup(p->rank ? p->axes[0].name : "point");
    for (int a = 1; name && a < p->rank && axis_is_parameter(&p->axes[a]); a++) {
        char *longer = text_format("%s-%s", name, p->axes[a].name);
        free(name);
        name = longer;
    }
    return name;
}

static bool is_free_or_ours(const char *path, const plan *p) {
    struct stat existing;
    return lstat(path, &existing) != 0 || resume_inspect(path, p, &(phrase){0}) > LEFT_OTHER;
}

typedef enum { TAKEN, FREE, RESUMABLE } availability;

static availability examine(const char *path, const plan *p) {
    result_names n;
    const bool named = names_make(&n, path), busy = named && names_are_locked(&n);
    const leftover found =
        named ? resume_inspect(n.of[NAME_PARTIAL], p, &(phrase){0}) : LEFT_NOTHING;
    names_free(&n);
    if (found == LEFT_OTHER || (found == LEFT_UNKNOWN && !p->settings->resume) ||
        !is_free_or_ours(path, p))
        return TAKEN;
    /* Under --resume a second copy of a running job is to be refused, not doubled. */
    if (found > LEFT_DAMAGED && p->settings->resume)
        return RESUMABLE;
    return busy ? TAKEN : FREE;
}

static char *numbered(const char *name, int number) {
    return number == 1 ? text_format(DEFAULT_FOLDER "/%s.h5", name)
                       : text_format(DEFAULT_FOLDER "/%s-%d.h5", name, number);
}

static void explain_passing(const char *name, int number, const plan *p, const listener *to) {
    char *path = numbered(name, number);
    result_names n;
    phrase difference = {0};
    if (names_make(&n, path) && resume_inspect(n.of[NAME_PARTIAL], p, &difference) == LEFT_OTHER)
        tell(to, DUFFING_WARNING, "not resuming %s: %s", n.of[NAME_PARTIAL], difference.text);
    names_free(&n);
    free(path);
}

/* A run to resume may lie beyond numbers that have come free since. */
static char *first_free(const plan *p, const listener *to) {
    enum { LOOK_AHEAD = 100 };
    char *name = destination_stem(p);
    int chosen = 0, last = 0;
    bool resumes = false;
    for (int number = 1; name && (!chosen || number <= last); number++) {
        char *path = numbered(name, number);
        const availability found = path ? examine(path, p) : FREE;
        free(path);
        if (found == RESUMABLE || (found == FREE && !chosen)) {
            chosen = number, resumes = found == RESUMABLE;
            last = found == FREE && p->settings->resume ? number + LOOK_AHEAD : 0;
        }
    }
    for (int number = 1; name && p->settings->resume && !resumes && number < chosen; number++)
        explain_passing(name, number, p, to);
    char *path = name ? numbered(name, chosen) : NULL;
    free(name);
    return path;
}

static bool check(const settings *s, failure *why) {
    if (!s->output)
        return path_prepare_folder(DEFAULT_FOLDER, why);
    if (names_are_reserved(s->output))
        return REFUSE(why,
                      "--output %s: such names are kept for unfinished runs; name the result "
                      "itself, also to resume it",
                      s->output);
    if (s->points_path && path_same_file(s->output, s->points_path))
        return REFUSE(why, "--output %s would replace the table of --points", s->output);
    return !s->config_path || !path_same_file(s->output, s->config_path) ||
           REFUSE(why, "--output %s would replace the config itself", s->output);
}

char *destination_choose(const plan *p, const listener *to, failure *why) {
    if (!check(p->settings, why))
        return NULL;
    return allocated(p->settings->output ? strdup(p->settings->output) : first_free(p, to), why);
}
