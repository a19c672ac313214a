/* duffing bench [--csv] [--no-plot] [--plots DIR] [--format TYPE] [--threads N] [--backend NAME] */
#include "bench/bench.h"

#include <string.h>

#include "base/text.h"
#include "bench/figures.h"
#include "cli/cli.h"
#include "plot/gnuplot.h"

typedef struct {
    settings settings;
    int csv;
} request;

static const option *borrowed_option(const char *name) {
    static const char *const names[] = {"no-plot", "plots", "format", "threads", "backend"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return option_find(name);
    return NULL;
}

static bool takes_value(const char *name) {
    const option *o = borrowed_option(name);
    return o && o->kind != OPTION_SWITCH;
}

static bool take_argument(request *r, const argument *a, failure *why) {
    if (borrowed_option(a->name))
        return argument_apply(a, &r->settings, why);
    if (strcmp(a->name, "csv") != 0)
        return REFUSE(why,
                      "bench does not take %s%.100s; it takes --csv, --no-plot, --plots, --format, "
                      "--threads and --backend",
                      a->dashes, *a->name ? a->name : a->value);
    r->csv = true;
    return !a->value || REFUSE(why, "--csv takes no value");
}

/* What stands in the way of the plots should show now, not after the measurements. */
static bool read_request(request *r, char **words, const listener *to, failure *why) {
    settings *s = &r->settings;
    argument a;
    failure missing;
    for (argument_list list = {words, takes_value, false}; next_argument(&list, &a);)
        if (!take_argument(r, &a, why))
            return false;
    if (s->no_plot)
        return true;
    if (s->format == FORMAT_TERM && r->csv)
        return REFUSE(why, "--csv and --format term would share standard output; drop one");
    if (gnuplot_find(&missing))
        return plot_folder_check(s, why);
    tell(to, DUFFING_WARNING, "no plots: %s", missing.message);
    s->no_plot = true;
    return true;
}

static void print_devices(const bench *b) {
    printf("cpu: %s\n", b->sheet.hardware[DEVICE_CPU]);
    if (b->gpu)
        printf("gpu: %s, started in %s\n", b->sheet.hardware[DEVICE_GPU],
               text_duration(b->start_up).text);
    else
        printf("no %s: %s\n", b->opencl ? "CUDA" : "gpu", b->no_gpu.message);
    if (b->opencl)
        printf("opencl: %s\n", b->sheet.hardware[DEVICE_OPENCL]);
    puts("Each answer is checked first. Each time is the shortest of its repeats.");
}

/* A table appears as soon as it is measured. */
static bool measure(bench *b, bool csv, const listener *to, failure *why) {
    if (!csv)
        print_devices(b);
    for (table_id table = 0; table < TABLE_COUNT; table++) {
        fflush(stdout);
        if (!bench_fill(b, table, why))
            return false;
        if (!csv)
            sheet_print_table(&b->sheet, table, stdout);
    }
    if (csv)
        sheet_print_csv(&b->sheet, stdout);
    for (int device = 0; device < DEVICE_COUNT; device++)
        if (b->no_workloads[device].code)
            tell(to, DUFFING_WARNING, "no workloads on the %s: %s", device_names[device],
                 b->no_workloads[device].message);
    return true;
}

int command_bench(char **words) {
    request r = {0};
    bench b = {0};
    failure why;
    const settings *s = &r.settings;
    const listener terminal = {.message = print_message, .user = &r.csv};
    settings_init(&r.settings);
    bool ok = read_request(&r, words, &terminal, &why) && bench_open(&b, s, &why) &&
              measure(&b, r.csv, &terminal, &why);
    if (ok && !s->no_plot) {
        tell(&terminal, DUFFING_PLAN, "%s", "");
        ok = bench_plot(&b.sheet, plot_folder(s), s->format, &terminal, &why);
    }
    bench_close(&b);
    settings_free(&r.settings);
    return ok ? EXIT_DONE : complain(&why);
}
