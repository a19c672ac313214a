#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

char *path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return strdup(".");
    return strndup(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_stem(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    const bool extended = dot && dot != name && !isdigit((unsigned char)dot[1]);
    return strndup(name, extended ? (size_t)(dot - name) : strlen(name));
}

char *path_follow(const char *path) {
    enum { MOST_LINKS = 40 };
    char *place = strdup(path), link[PATH_MAX];
    for (int links = 0; place && links < MOST_LINKS; links++) {
        const ssize_t length = readlink(place, link, sizeof link - 1);
        if (length <= 0)
            break;
        link[length] = '\0';
        char *folder = path_folder(place);
        free(place);
        place = *link == '/' ? strdup(link) : folder ? text_format("%s/%s", folder, link) : NULL;
        free(folder);
    }
    return place;
}

int path_make_parents(char *path) {
    int cause = 0;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST && cause == 0)
            cause = errno;
        *slash = '/';
    }
    return cause;
}

bool path_prepare_folder(const char *folder, failure *why) {
    /* Permission bits do not tell the whole story, so the test is to create a file. */
    char *trial = text_format("%s/.duffing-XXXXXX", folder);
    if (!trial)
        return NO_MEMORY(why);
    int cause = path_make_parents(trial);
    const int file = mkstemp(trial);
    if (file >= 0) {
        close(file);
        unlink(trial);
    } else if (cause == 0) {
        cause = errno;
    }
    free(trial);
    return file >= 0 || FAIL(why, "cannot write in the folder %s: %s", folder, strerror(cause));
}

const char *path_temporary(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen == '/' ? chosen : "/tmp";
}

bool path_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
