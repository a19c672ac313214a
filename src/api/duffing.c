/* The public interface. All other symbols are hidden. */
#pragma GCC visibility push(default)
#include "duffing.h"
#pragma GCC visibility pop

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/sharing.h"
#include "base/conventions.h"
#include "plan/config.h"
#include "study/sweep.h"

struct duffing {
    settings settings;
    listener listener;
    const struct ranks *others;
    run_record record; /* of the last run */
    char *printed;     /* by duffing_get */
    failure why;
};

typedef struct {
    duffing *d;
    conventions own;
} visit;

static visit enter(duffing *d) {
    return (visit){d, conventions_put_aside()};
}

static duffing_code leave(const visit *v, bool ok) {
    conventions_restore(&v->own);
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

void duffing_destroy(duffing *d) {
    if (d) {
        settings_free(&d->settings);
        run_record_free(&d->record);
        free(d->printed);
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
    if (!d)
        return DUFFING_BAD_INPUT;
    const visit v = enter(d);
    return leave(&v, set(d, name, value));
}

static bool get(duffing *d, const char *name, const char **value) {
    if (!name || !value)
        return REFUSE(&d->why, "an option needs a name and a place for its value");
    if (!option_find(name) && settings_find_parameter(&d->settings, name) == NO_PARAMETER)
        return option_refuse_unknown(name, "--", &d->why);
    free(d->printed);
    *value = d->printed = settings_text(&d->settings, name);
    return d->printed || NO_MEMORY(&d->why);
}

duffing_code duffing_get(duffing *d, const char *name, const char **value) {
    if (!d)
        return DUFFING_BAD_INPUT;
    const visit v = enter(d);
    return leave(&v, get(d, name, value));
}

duffing_code duffing_check(duffing *d) {
    if (!d)
        return DUFFING_BAD_INPUT;
    const visit v = enter(d);
    plan p;
    const bool ok = plan_make(&p, &d->settings, &d->why);
    plan_free(&p);
    return leave(&v, ok);
}

duffing_code duffing_read_config(duffing *d, const char *path) {
    if (!d)
        return DUFFING_BAD_INPUT;
    const visit v = enter(d);
    return leave(&v, path ? config_read(&d->settings, path, &d->why)
                          : REFUSE(&d->why, "a config needs a path"));
}

void duffing_listen(duffing *d, duffing_message_fn *message, duffing_progress_fn *progress,
                    void *user) {
    if (d)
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

void api_share_runs(duffing *d, const struct ranks *others) {
    d->others = others;
}

settings *api_settings(duffing *d) {
    return &d->settings;
}

arrays *api_results(duffing *d) {
    return d->record.results;
}

static duffing_code run(duffing *d, store_opener *open_store) {
    if (!d)
        return DUFFING_BAD_INPUT;
    visit v = enter(d);
    const listener relay = {relay_message, relay_progress, &v};
    const bool ok = run_sweep(&d->settings, open_store, d->others, &relay, &d->record, &d->why);
    return leave(&v, ok);
}

duffing_code duffing_run(duffing *d) {
    return run(d, store_in_file);
}

duffing_code duffing_run_in_memory(duffing *d) {
    return run(d, store_in_memory);
}

double duffing_statistic(const duffing *d, const char *name) {
    if (!d || !d->record.results || !name)
        return NAN;
    const run_record *r = &d->record;
    const struct {
        const char *name;
        double value;
    } all[] = {{"points", r->points},
               {"steps", r->steps},
               {"seconds", r->seconds},
               {"kernel_seconds", r->kernel_seconds},
               {"saving_seconds", r->saving_seconds},
               {"file_seconds", r->file_seconds}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (strcmp(name, all[i].name) == 0)
            return all[i].value;
    return NAN;
}

const char *duffing_output(const duffing *d) {
    return d ? d->record.path : NULL;
}

duffing_code duffing_result(duffing *d, const char *name, const double **values, int *rank,
                            const size_t **shape) {
    if (!d)
        return DUFFING_BAD_INPUT;
    const visit v = enter(d);
    return leave(&v,
                 (name || REFUSE(&d->why, "a result needs a name")) &&
                     (d->record.results || REFUSE(&d->why, "there is no finished run to read")) &&
                     arrays_get(d->record.results, name, values, rank, shape, &d->why));
}

const char *duffing_error(const duffing *d) {
    return d ? d->why.message
             : "the handle is NULL; duffing_create gives that if there is no memory";
}
