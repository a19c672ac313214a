/* The public interface. All other symbols are hidden. */
#pragma GCC visibility push(default)
#include "duffing.h"
#pragma GCC visibility pop

#include <dirent.h>
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "handle.h"
#include "options/config.h"

/* The caller's own settings, which are put aside during a call. A decimal comma would change what
 * is read, and a rounding mode or -ffast-math's flush to zero would change the bits. */
typedef struct {
    duffing *d;
    locale_t locale;
    fenv_t arithmetic;
} visit;

static visit enter(duffing *d) {
    visit v = {.d = d, .locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
    fegetenv(&v.arithmetic);
    fesetenv(FE_DFL_ENV);
    return v;
}

static duffing_code leave(const visit *v, bool ok) {
    const locale_t plain = uselocale(v->locale);
    if (plain != v->locale)
        freelocale(plain);
    fesetenv(&v->arithmetic);
    return ok ? DUFFING_OK : v->d->why.code;
}

duffing *duffing_create(void) {
    duffing *d = calloc(1, sizeof *d);
    const visit v = enter(d);
    if (d)
        settings_init(&d->settings);
    leave(&v, true);
    return d;
}

static void forget_run(duffing *d) {
    free(d->record.path);
    arrays_close(d->results);
    d->record.path = NULL;
    d->results = NULL;
}

void duffing_destroy(duffing *d) {
    if (d) {
        settings_free(&d->settings);
        forget_run(d);
    }
    free(d);
}

static bool set(duffing *d, const char *name, const char *text) {
    if (!name || !text)
        return REFUSE(&d->why, "an option needs a name and a value");
    const option *o = option_find(name);
    if (!o)
        return option_refuse_unknown(name, "--", &d->why);
    return settings_set(&d->settings, o, text, &d->why) ||
           FAIL_AT(&d->why, "--%s%s%.100s: ", name, *text ? " " : "", text);
}

duffing_code duffing_set(duffing *d, const char *name, const char *value) {
    const visit v = enter(d);
    return leave(&v, set(d, name, value));
}

duffing_code duffing_read_config(duffing *d, const char *path) {
    const visit v = enter(d);
    return leave(&v, path ? config_read(&d->settings, path, &d->why)
                          : REFUSE(&d->why, "a config needs a path"));
}

void duffing_listen(duffing *d, duffing_message_fn *message, duffing_progress_fn *progress,
                    void *user) {
    d->listener = (listener){message, progress, user};
}

/* The caller's functions run under the caller's own settings. */
static void relay_message(void *own, duffing_level level, const char *line) {
    visit *v = own;
    const listener *to = &v->d->listener;
    leave(v, true);
    if (to->message)
        to->message(to->user, level, line);
    *v = enter(v->d);
}

static int relay_progress(void *own, double share) {
    visit *v = own;
    const listener *to = &v->d->listener;
    leave(v, true);
    const int stop = to->progress ? to->progress(to->user, share) : 0;
    *v = enter(v->d);
    return stop;
}

static bool run(visit *v, const settings *s) {
    duffing *d = v->d;
    const listener relay = {relay_message, relay_progress, v};
    if (run_sweep(s, &relay, &d->record, &d->why))
        d->results = arrays_open(d->record.path, &d->why);
    if (!d->results)
        forget_run(d);
    return d->results != NULL;
}

duffing_code duffing_run(duffing *d) {
    visit v = enter(d);
    forget_run(d);
    const bool ok = run(&v, &d->settings);
    return leave(&v, ok);
}

/* With whatever a failed run has left in it. */
static void remove_folder(const char *path) {
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    rmdir(path);
}

static bool run_through(visit *v, const char *folder) {
    duffing *d = v->d;
    settings redirected = d->settings;
    redirected.output = text_format("%s/result.h5", folder);
    const bool ok = (redirected.output || NO_MEMORY(&d->why)) && run(v, &redirected) &&
                    arrays_load_all(d->results, &d->why);
    free(redirected.output);
    free(d->record.path);
    d->record.path = NULL;
    if (!ok)
        forget_run(d);
    remove_folder(folder);
    return ok;
}

duffing_code duffing_run_in_memory(duffing *d) {
    visit v = enter(d);
    forget_run(d);
    const char *parent = path_temporary();
    char *folder = text_format("%s/duffing-XXXXXX", parent);
    const bool ok = folder && mkdtemp(folder)
                        ? run_through(&v, folder)
                        : FAIL(&d->why, "cannot write in the folder %s: %s; name another in TMPDIR",
                               parent, strerror(errno));
    free(folder);
    return leave(&v, ok);
}

const char *duffing_output(const duffing *d) {
    return d->record.path;
}

duffing_code duffing_result(duffing *d, const char *name, const double **values, int *rank,
                            const size_t **shape) {
    const visit v = enter(d);
    return leave(&v, (name || REFUSE(&d->why, "a result needs a name")) &&
                         (d->results || REFUSE(&d->why, "there is no finished run to read")) &&
                         arrays_get(d->results, name, values, rank, shape, &d->why));
}

const char *duffing_error(const duffing *d) {
    return d->why.message;
}
