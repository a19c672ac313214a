#include "store/destination.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "store/reader.h"
#include "store/writer.h"

#define DEFAULT_FOLDER "output"

static char *default_name(const plan *p) {
    if (p->settings->config_path)
        return path_stem(p->settings->config_path);
    char *name = strdup(p->rank ? p->axes[0].name : "point");
    for (int a = 1; name && a < p->rank && axis_is_parameter(&p->axes[a]); a++) {
        char *longer = text_format("%s-%s", name, p->axes[a].name);
        free(name);
        name = longer;
    }
    return name;
}

static bool may_take(const char *path, const char *config) {
    struct stat existing;
    if (writer_is_busy(path))
        return false;
    if (lstat(path, &existing) != 0)
        return true;
    failure ignored;
    reader *earlier = reader_open(path, &ignored);
    const bool same = earlier && strcmp(earlier->config, config) == 0 &&
                      strcmp(earlier->version, DUFFING_VERSION) == 0;
    reader_close(earlier);
    return same;
}

static char *first_free(const plan *p) {
    char *name = default_name(p), *config = plan_config(p);
    char *path = name && config ? text_format(DEFAULT_FOLDER "/%s.h5", name) : NULL;
    for (int number = 2; path && !may_take(path, config); number++) {
        free(path);
        path = text_format(DEFAULT_FOLDER "/%s-%d.h5", name, number);
    }
    free(name);
    free(config);
    return path;
}

static bool check(const settings *s, failure *why) {
    if (!s->output)
        return path_prepare_folder(DEFAULT_FOLDER, why);
    return !s->config_path || !path_same_file(s->output, s->config_path) ||
           REFUSE(why, "--output %s would replace the config itself", s->output);
}

char *destination_choose(const plan *p, failure *why) {
    if (!check(p->settings, why))
        return NULL;
    char *path = p->settings->output ? strdup(p->settings->output) : first_free(p);
    if (!path)
        (void)NO_MEMORY(why);
    return path;
}
