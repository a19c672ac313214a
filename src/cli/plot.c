/* duffing plot FILE [--at NAME=VALUE] [--format TYPE] [--plots DIR] [--quiet] */
#include "plot/plot.h"

#include <string.h>

#include "base/path.h"
#include "cli/cli.h"
#include "plot/gnuplot.h"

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
    return argument_apply(a, user, why);
}

int command_plot(char **words) {
    settings s;
    failure why;
    view v;
    settings_init(&s);
    const listener terminal = {.message = print_message, .user = &s.quiet};
    bool ok = view_open(&v, "plot", words, take_flag, &s, &why) && gnuplot_find(&why);
    const plot_request request = {plot_folder(&s), s.format, v.at, &terminal};
    ok = ok && plot_file(v.file, &request, &why);
    settings_free(&s);
    return view_close(&v, ok, &why);
}
