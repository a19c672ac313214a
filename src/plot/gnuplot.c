#include "plot/gnuplot.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

static bool locate(char path[PATH_MAX]) {
    const char *folders = getenv("PATH");
    for (const char *next = folders ? folders : "/usr/bin:/bin";; next++) {
        const int length = (int)strcspn(next, ":");
        struct stat about;
        snprintf(path, PATH_MAX, "%.*s/gnuplot", length ? length : 1, length ? next : ".");
        if (stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, X_OK) == 0)
            return true;
        next += length;
        if (!*next)
            return false;
    }
}

bool gnuplot_find(failure *why) {
    char path[PATH_MAX];
    return locate(path) ||
           FAIL(why, "gnuplot is not installed; on Debian or Ubuntu: sudo apt install gnuplot-nox");
}

bool gnuplot_open(gnuplot *g, const medium *m, wishes *w, failure *why) {
    *g = (gnuplot){.canvas = {.medium = m, .wishes = w, .editable = w && w->script}};
    for (int i = 0; i < STREAM_COUNT; i++) {
        const int descriptor = memfd_create("duffing-plot", MFD_CLOEXEC);
        if (descriptor < 0)
            return FAIL(why, "cannot make a file in memory for gnuplot: %s", strerror(errno));
        if (!(g->streams[i] = fdopen(descriptor, "w+"))) {
            close(descriptor);
            return NO_MEMORY(why);
        }
    }
    g->canvas.script = g->streams[STREAM_SCRIPT], g->canvas.data = g->streams[STREAM_DATA];
    g->canvas.cells = g->streams[STREAM_CELLS];
    canvas_say(&g->canvas, "data = '/dev/fd/%d'; cells = '/dev/fd/%d'\n", STREAM_DATA,
               STREAM_CELLS);
    g->opening_bytes = ftell(g->canvas.script);
    canvas_begin(&g->canvas);
    return true;
}

/* The status is 0 too if the caller's SIGCHLD is ignored; the picture then speaks for itself. */
static int await(gnuplot *g) {
    int outcome = 0;
    while (g->process && waitpid(g->process, &outcome, 0) < 0 && errno == EINTR)
        continue;
    g->process = 0;
    return outcome;
}

void gnuplot_close(gnuplot *g) {
    await(g);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (g->streams[i])
            fclose(g->streams[i]);
    *g = (gnuplot){0};
}

/* Ours, with a fixed locale and no default terminal. The caller frees the list alone. */
static char **neutral_environment(void) {
    size_t count = 0, kept = 0;
    while (environ[count])
        count++;
    char **list = calloc(count + 2, sizeof *list);
    if (list)
        list[kept++] = "LC_ALL=C.UTF-8";
    for (char **entry = environ; list && *entry; entry++)
        if (strncmp(*entry, "LC_", 3) != 0 && strncmp(*entry, "LANG", 4) != 0 &&
            strncmp(*entry, "GNUTERM=", 8) != 0)
            list[kept++] = *entry;
    return list;
}

/* 0, or the number of the error. */
static int spawn(gnuplot *g, char **environment) {
    char path[PATH_MAX], *const words[] = {"gnuplot", "-d", "/dev/fd/0", NULL};
    posix_spawn_file_actions_t actions;
    int cause = locate(path) ? posix_spawn_file_actions_init(&actions) : ENOENT;
    if (cause)
        return cause;
    for (int i = 0; !cause && i < STREAM_COUNT; i++)
        cause = posix_spawn_file_actions_adddup2(&actions, fileno(g->streams[i]), i);
    pid_t process = 0;
    if (!cause && !(cause = posix_spawn(&process, path, &actions, NULL, words, environment)))
        g->process = process;
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool gnuplot_start(gnuplot *g, failure *why) {
    canvas_end(&g->canvas);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (fflush(g->streams[i]) != 0 || ferror(g->streams[i]))
            return FAIL(why, "cannot hand the data to gnuplot: %s", strerror(errno));
    char **environment = neutral_environment();
    const int cause = environment ? spawn(g, environment) : ENOMEM;
    free(environment);
    return !cause || FAIL(why, "cannot start gnuplot: %s", strerror(cause));
}

/* Reads the last `room` bytes, or all if there are fewer, and returns how many that is. */
static size_t read_tail(FILE *stream, char *bytes, size_t room) {
    if (fseek(stream, -(long)room, SEEK_END) != 0)
        rewind(stream);
    return fread(bytes, 1, room, stream);
}

/* The picture is whole if it has its medium's ending among its last bytes. */
static bool await_picture(gnuplot *g, failure *why) {
    const char *ending = g->canvas.medium->ending;
    const int outcome = await(g);
    char tail[256] = "";
    const size_t length = read_tail(g->streams[STREAM_PICTURE], tail, 16);
    if (outcome == 0 && memmem(tail, length, ending, strlen(ending)))
        return true;
    if (WIFSIGNALED(outcome))
        return FAIL(why, "gnuplot was stopped: %s", strsignal(WTERMSIG(outcome)));
    tail[read_tail(g->streams[STREAM_ERRORS], tail, sizeof tail - 1)] = '\0';
    const char *said = text_trim(tail), *last_line = strrchr(said, '\n');
    if (!*said)
        return FAIL(why, "gnuplot gave no whole picture");
    return FAIL(why, "gnuplot failed: %s", last_line ? last_line + 1 : said);
}

static bool copy_rest(FILE *stream, FILE *out) {
    char bytes[16384];
    for (size_t count = 0; (count = fread(bytes, 1, sizeof bytes, stream)) > 0;)
        if (fwrite(bytes, 1, count, out) != count)
            return false;
    return !ferror(stream);
}

static bool print_picture(FILE *picture) {
    rewind(picture);
    if (fgetc(picture) != '\f') /* gnuplot begins a page of text with one, even under nofeed */
        rewind(picture);
    return copy_rest(picture, stdout) && puts("\n") >= 0;
}

static bool write_draft(const char *opening, FILE *stream, const char *draft) {
    unlink(draft); /* of a killed process that had our number */
    FILE *out = fopen(draft, "wxe");
    if (!out)
        return false;
    const bool copied = fputs(opening, out) >= 0 && copy_rest(stream, out);
    return fclose(out) == 0 && copied;
}

bool gnuplot_save(const char *opening, FILE *stream, long skipped, const char *path, failure *why) {
    char *folder = path_folder(path);
    char *draft = folder ? text_format("%s/.duffing-plot-%ld", folder, (long)getpid()) : NULL;
    free(folder);
    if (!draft)
        return NO_MEMORY(why);
    const bool ok = (fseek(stream, skipped, SEEK_SET) == 0 && write_draft(opening, stream, draft) &&
                     rename(draft, path) == 0) ||
                    FAIL(why, "cannot write %s: %s", path, strerror(errno));
    if (!ok)
        unlink(draft);
    free(draft);
    return ok;
}

bool gnuplot_finish(gnuplot *g, const char *name, const char *path, const listener *to,
                    failure *why) {
    FILE *picture = g->streams[STREAM_PICTURE];
    if (g->canvas.medium->text)
        return await_picture(g, why) &&
               (print_picture(picture) || FAIL(why, "cannot print the %s plot", name));
    if (!path)
        return NO_MEMORY(why);
    if (!await_picture(g, why))
        return FAIL_AT(why, "cannot write %s: ", path);
    if (!gnuplot_save("", picture, 0, path, why))
        return false;
    tell(to, DUFFING_PLAN, "%-11s %s", "plot", path);
    return true;
}
