/* duffing plot FILE... [--at NAME=VALUE] [--format TYPE] [--plots DIR] [--quiet], and the options
 * of figures */
#include "plot/plot.h"

#include <string.h>

#include "base/path.h"
#include "cli/cli.h"
#include "plot/gnuplot.h"

bool plot_folder_check(const settings *s, failure *why) {
    return s->format == FORMAT_TERM || path_prepare_folder(plot_folder(s), why);
}

static bool take_flag(void *user, const argument *a, failure *why) {
    const option *o = option_find(a->name);
    if (!(o && o->topic == TOPIC_FIGURES) && strcmp(a->name, "format") != 0 &&
        strcmp(a->name, "plots") != 0 && strcmp(a->name, "quiet") != 0)
        return REFUSE(why,
                      "plot has no option %s%s; it takes --at NAME=VALUE, --format, --plots, "
                      "--quiet, and those that duffing --help lists for figures",
                      a->dashes, a->name);
    return argument_apply(a, user, why);
}

int command_plot(char **words) {
    settings s;
    failure why;
    view v;
    settings_init(&s);
    const listener terminal = {.message = print_message, .user = &s.quiet};
    bool ok =
        view_open(&v, "plot", MOST_PLOTTED_FILES, words, take_flag, &s, &why) && gnuplot_find(&why);
    plot_source sources[MOST_PLOTTED_FILES];
    for (size_t i = 0; i < v.count; i++)
        sources[i] = (plot_source){v.files[i], v.at[i]};
    ok = ok && plot_files(sources, v.count, &s, &terminal, &why);
    settings_free(&s);
    return view_close(&v, ok, &why);
}
