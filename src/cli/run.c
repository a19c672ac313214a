/* duffing [CONFIG] [options]: a client of the library, which then shows and draws the result. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/sharing.h"
#include "cli/cli.h"
#include "plot/gnuplot.h"
#include "plot/plot.h"
#include "report/report.h"

/* Saving is mentioned only where it has slowed the run by more than both of these. */
#define NOTABLE_SECONDS 2.0
#define NOTABLE_SHARE 0.1

typedef struct {
    duffing *d;
    int quiet;
    failure why;
} command;

static bool succeeds(command *c, duffing_code code) {
    if (code != DUFFING_OK)
        failure_set(&c->why, code, "%s", duffing_error(c->d));
    return code == DUFFING_OK;
}

static bool takes_value(const char *name) {
    const option *o = option_find(name);
    return !o || o->kind != OPTION_SWITCH;
}

static bool read_config(command *c, char **words) {
    const char *config = NULL;
    argument a;
    for (argument_list list = {words, takes_value, false}; next_argument(&list, &a);) {
        if (*a.name && !option_find(a.name))
            return option_refuse_unknown(a.name, a.dashes, &c->why);
        if (!*a.name && config)
            return REFUSE(&c->why,
                          "a run takes one config, but has both %s and %s; a list of values "
                          "has commas and no spaces",
                          config, a.value);
        config = *a.name ? config : a.value;
    }
    return !config || succeeds(c, duffing_read_config(c->d, config));
}

static bool apply_flags(command *c, char **words) {
    bool ok = true;
    argument a;
    for (argument_list list = {words, takes_value, false}; ok && next_argument(&list, &a);)
        ok = !*a.name || (argument_is_whole(&a, &c->why) &&
                          succeeds(c, duffing_set(c->d, a.name, a.value ? a.value : "yes")));
    c->quiet = api_settings(c->d)->quiet;
    return ok;
}

static bool check_figures(command *c) {
    plan p;
    const bool ok =
        plan_make(&p, api_settings(c->d), &c->why) && plot_check(api_settings(c->d), &p, &c->why);
    plan_free(&p);
    return ok;
}

/* Settings that will be refused are to leave no folder behind. */
static bool check_plots(command *c) {
    const settings *s = api_settings(c->d);
    failure missing;
    bool wished = false;
    for (const option *o = options; o < options + option_count; o++)
        wished = wished || (o->topic == TOPIC_FIGURES && settings_given(s, o->name));
    if (s->no_plot || !gnuplot_find(&missing))
        return !wished || check_figures(c);
    return check_figures(c) && plot_folder_check(s, &c->why);
}

static bool sweep(command *c) {
    duffing_listen(c->d, print_message, progress_show, &c->quiet);
    progress_begin(c->quiet);
    const duffing_code outcome = duffing_run(c->d);
    if (progress_end() && outcome == DUFFING_OK) {
        failure_set(&c->why, DUFFING_INTERRUPTED, "interrupted, but %s is complete",
                    duffing_output(c->d));
        return false;
    }
    return succeeds(c, outcome);
}

static void print_record(const duffing *d, const char *backend) {
    const double steps = duffing_statistic(d, "steps"), all = duffing_statistic(d, "seconds");
    const double kernel = duffing_statistic(d, "kernel_seconds");
    const double saving = duffing_statistic(d, "saving_seconds");
    const double file = duffing_statistic(d, "file_seconds");
    report_line(stdout, "backend", "%s",
                duffing_statistic(d, "points") > 0 ? backend : "none, as the run had finished");
    if (steps > 0)
        report_line(stdout, "speed", "%.3g steps/s: %.3g steps in %s of kernel time, and %s in all",
                    steps / kernel, steps, text_duration(kernel).text, text_duration(all).text);
    if (getenv("DUFFING_TIMINGS") || saving + file > fmax(NOTABLE_SECONDS, NOTABLE_SHARE * all))
        report_line(stdout, "saving", "%s along the way, and %s to start and finish the file",
                    text_duration(saving).text, text_duration(file).text);
    report_line(stdout, "results", "%s", duffing_output(d));
}

static bool present(command *c, const reader *file) {
    const settings *s = api_settings(c->d);
    const listener terminal = {.message = print_message, .user = &c->quiet};
    const plot_source whole = {.file = file};
    failure missing;
    if (!s->quiet) {
        if (!report_summary(file, &whole.at, stdout, &c->why))
            return false;
        print_record(c->d, file->backend);
    }
    if (s->no_plot)
        return true;
    if (gnuplot_find(&missing))
        return plot_files(&whole, 1, s, &terminal, &c->why);
    tell(&terminal, DUFFING_WARNING, "no plots: %s", missing.message);
    return true;
}

int command_run(char **words, const struct ranks *others) {
    command c = {.d = duffing_create()};
    if (c.d)
        api_share_runs(c.d, others);
    bool ok = (c.d || NO_MEMORY(&c.why)) &&
              (*words || REFUSE(&c.why, "--omega is required: try duffing --omega 0.1:3.0:4096, "
                                        "or duffing --help")) &&
              read_config(&c, words) && apply_flags(&c, words) && check_plots(&c) && sweep(&c);
    reader *file = ok ? reader_open(duffing_output(c.d), &c.why) : NULL;
    ok = file && present(&c, file);
    reader_close(file);
    duffing_destroy(c.d);
    return ok ? EXIT_DONE : complain(&c.why);
}
