/* duffing show FILE [--at NAME=VALUE] [--csv | --config] */
#include <signal.h>
#include <string.h>

#include "cli/cli.h"
#include "plan/config.h"
#include "plan/wording.h"
#include "report/report.h"
#include "study/notes.h"

typedef enum { SHOW_SUMMARY, SHOW_CSV, SHOW_CONFIG } show_mode;

static bool take_flag(void *user, const argument *a, failure *why) {
    show_mode *mode = user;
    const show_mode asked = strcmp(a->name, "csv") == 0 ? SHOW_CSV : SHOW_CONFIG;
    if (asked == SHOW_CONFIG && strcmp(a->name, "config") != 0)
        return REFUSE(why, "show has no option %s%s; it takes --at NAME=VALUE, --csv or --config",
                      a->dashes, a->name);
    if (a->value)
        return REFUSE(why, "--%s takes no value", a->name);
    if (*mode != SHOW_SUMMARY && *mode != asked)
        return REFUSE(why, "show takes --csv or --config, not both");
    *mode = asked;
    return true;
}

static bool print_summary(const reader *file, const selection *at, failure *why) {
    const listener terminal = {.message = print_message};
    report_line(stdout, "file", "%s, from duffing %s%s%s", file->path, file->version,
                file->backend ? " on the " : "; the run is unfinished",
                file->backend ? file->backend : "");
    notes_describe(&file->plan, &terminal);
    if (at->fixed)
        report_line(stdout, "at", "%s", wording_place(&file->plan, at->index, at->fixed).text);
    return report_summary(file, at, stdout, why);
}

int command_show(char **words) {
    show_mode mode = SHOW_SUMMARY;
    failure why;
    view v;
    sigset_t held; /* a pipe that closes early is not to swallow a warning of damage */
    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    sigprocmask(SIG_BLOCK, &held, NULL);
    bool ok = view_open(&v, "show", 1, words, take_flag, &mode, &why);
    if (ok && mode == SHOW_CONFIG)
        config_print_whole(v.files[0]->config, v.files[0]->settings.points, stdout);
    else if (ok)
        ok = mode == SHOW_CSV ? report_csv(*v.files, v.at, stdout, &why)
                              : print_summary(*v.files, v.at, &why);
    const int outcome = view_close(&v, ok, &why);
    sigprocmask(SIG_UNBLOCK, &held, NULL);
    return outcome;
}
