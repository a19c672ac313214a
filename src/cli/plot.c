/* duffing plot FILE [--at NAME=VALUE] [--format TYPE] [--plots DIR] [--quiet] */
#include "plot/plot.h"

#include <string.h>

#include "base/path.h"
#include "cli/cli.h"

const char *plot_folder(const settings *s) {
    return s->plots ? s->plots : "plots";
}

bool plot_folder_check(const settings *s, failure *why) {
    return s->format == FORMAT_TERM || path_prepare_folder(plot_folder(s), why);
}

static bool take_flag(void *user, const argument *a, failure *why) {
    if (strcmp(a->name, "format") != 0 && strcmp(a->name, "plots") != 0 &&
        strcmp(a->name, "quiet") != 0)
        return REFUSE(why,
                      "plot has no option %s%s; it takes --at NAME=VALUE, --format, --plots and "
                      "--quiet",
                      a->dashes, a->name);
    return settings_set(user, option_find(a->name), a->value ? a->value : "yes", why) ||
           FAIL_AT(why, "--%s %.100s: ", a->name, a->value ? a->value : "");
}

int command_plot(char **words) {
    settings s;
    failure why;
    view v;
    settings_init(&s);
    const listener terminal = {.message = print_message, .user = &s.quiet};
    bool ok = view_open(&v, "plot", words, take_flag, &s, &why) && plot_find_gnuplot(&why);
    const plot_request request = {plot_folder(&s), s.format, v.at, &terminal};
    ok = ok && plot_file(v.file, &request, &why);
    reader_close(v.file);
    settings_free(&s);
    return ok ? EXIT_DONE : complain(&why);
}
