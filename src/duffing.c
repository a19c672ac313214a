/* The public interface. */
#include "duffing.h"

#include <locale.h>
#include <stdlib.h>

#include "handle.h"
#include "sweep/config.h"

/* Numbers are read and written with a decimal point, whatever locale the caller has chosen. */
static locale_t enter_plain_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static duffing_code leave(const duffing *d, locale_t callers, bool ok) {
    const locale_t plain = uselocale(callers);
    if (plain != callers)
        freelocale(plain);
    return ok ? DUFFING_OK : d->why.code;
}

duffing *duffing_create(void) {
    duffing *d = calloc(1, sizeof *d);
    if (d)
        settings_init(&d->settings);
    return d;
}

void duffing_destroy(duffing *d) {
    if (d) {
        settings_free(&d->settings);
        free(d->record.path);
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
    const locale_t callers = enter_plain_locale();
    return leave(d, callers, set(d, name, value));
}

duffing_code duffing_read_config(duffing *d, const char *path) {
    const locale_t callers = enter_plain_locale();
    return leave(d, callers,
                 path ? config_read(&d->settings, path, &d->why)
                      : REFUSE(&d->why, "a config needs a path"));
}

void duffing_listen(duffing *d, duffing_message_fn *message, duffing_progress_fn *progress,
                    void *user) {
    d->listener = (listener){message, progress, user};
}

duffing_code duffing_run(duffing *d) {
    const locale_t callers = enter_plain_locale();
    free(d->record.path);
    return leave(d, callers, run_sweep(&d->settings, &d->listener, &d->record, &d->why));
}

const char *duffing_output(const duffing *d) {
    return d->record.path;
}

const char *duffing_error(const duffing *d) {
    return d->why.message;
}
