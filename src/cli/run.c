/* duffing [CONFIG] [options] */
#include <stdio.h>

#include "cli/cli.h"
#include "handle.h"
#include "plot/plot.h"
#include "report/report.h"

static bool takes_value(const char *name) {
    const option *o = option_find(name);
    return !o || o->kind != OPTION_SWITCH;
}

static bool read_config(duffing *d, char **words) {
    const char *config = NULL;
    argument a;
    for (argument_list list = {words, takes_value, false}; next_argument(&list, &a);) {
        if (*a.name && !option_find(a.name))
            return option_refuse_unknown(a.name, a.dashes, &d->why);
        if (!*a.name && config)
            return REFUSE(&d->why,
                          "a run takes one config, but has both %s and %s; a list of values "
                          "has commas and no spaces",
                          config, a.value);
        config = *a.name ? config : a.value;
    }
    return !config || duffing_read_config(d, config) == DUFFING_OK;
}

static bool apply_flags(duffing *d, char **words) {
    argument a;
    for (argument_list list = {words, takes_value, false}; next_argument(&list, &a);)
        if (*a.name && duffing_set(d, a.name, a.value ? a.value : "yes") != DUFFING_OK)
            return false;
    return true;
}

/* Settings that will be refused are to leave no folder behind. */
static bool check_plots(duffing *d) {
    const settings *s = &d->settings;
    plan p;
    failure missing;
    if (s->no_plot || !plot_find_gnuplot(&missing))
        return true;
    if (!plan_make(&p, s, &d->why))
        return false;
    plan_free(&p);
    return plot_folder_check(s, &d->why);
}

static bool sweep(duffing *d) {
    duffing_listen(d, print_message, progress_show, &d->settings.quiet);
    progress_begin(d->settings.quiet);
    const duffing_code outcome = duffing_run(d);
    progress_end();
    return outcome == DUFFING_OK;
}

static void print_record(const run_record *r) {
    report_line(stdout, "backend", "%s", r->backend.text);
    if (r->steps > 0)
        report_line(stdout, "speed", "%.3g steps/s: %.3g steps in %s of kernel time, and %s in all",
                    r->steps / r->kernel_seconds, r->steps, text_duration(r->kernel_seconds).text,
                    text_duration(r->seconds).text);
    if (r->steps > 0)
        report_line(stdout, "saving", "%s along the way, and %s to start and finish the file",
                    text_duration(r->saving_seconds).text, text_duration(r->file_seconds).text);
    report_line(stdout, "results", "%s", r->path);
}

static bool present(duffing *d, const reader *file) {
    const settings *s = &d->settings;
    const plot_request request = {plot_folder(s), s->format, {0}, &d->listener};
    failure missing;
    if (!s->quiet) {
        if (!report_summary(file, &request.at, stdout, &d->why))
            return false;
        print_record(&d->record);
    }
    if (s->no_plot)
        return true;
    if (plot_find_gnuplot(&missing))
        return plot_file(file, &request, &d->why);
    tell(&d->listener, DUFFING_WARNING, "no plots: %s", missing.message);
    return true;
}

int command_run(char **words, const struct partners *others) {
    failure why;
    duffing *d = duffing_create();
    if (!d) {
        (void)NO_MEMORY(&why);
        return complain(&why);
    }
    d->settings.partners = others;
    bool ok = (*words || REFUSE(&d->why, "--omega is required: try duffing --omega 0.1:3.0:4096, "
                                         "or duffing --help")) &&
              read_config(d, words) && apply_flags(d, words) && check_plots(d) && sweep(d);
    reader *file = ok ? reader_open(duffing_output(d), &d->why) : NULL;
    ok = file && present(d, file);
    const int outcome = ok ? EXIT_DONE : complain(&d->why);
    reader_close(file);
    duffing_destroy(d);
    return outcome;
}
