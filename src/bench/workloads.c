/* Typed equations under the default method, through the library: a bubble that collapses, a valve
 * that hits its seat, and a stiff oscillator. The answers are those of tests/reference/hard.toml.
 */
#include <math.h>

#include "base/text.h"
#include "bench/trial.h"

enum { MOST_OPTIONS = 14, LEAST_POINTS = 8, GPU_LEAST_POINTS = 1 << 14 };

/* Names and values, up to the first NULL. */
typedef const char *const option_list[MOST_OPTIONS][2];

typedef struct {
    const char *name;
    option_list options;
    const char *range, *spacing; /* of the sweep: what comes before and after its count */
    option_list check;           /* turns it into one point, whose `dataset` starts with `due` */
    const char *dataset;
    double due;
} typed_sweep;

static const typed_sweep sweeps[] = {
    {"bubble, 32 periods",
     {{"equation", "x'' = (((P + 2*sigma/Re)*(1 - 3.2*Re*F/c*x')*x^(-4.2)"
                   " - (P + pa*sin(omega*t))*(1 + Re*F/c*x') - (2*sigma/Re + 4*mu*F*x')/x"
                   " - x*pa*omega*Re*F/c*cos(omega*t))/(rho*(Re*F)^2)"
                   " - (1.5 - 0.5*Re*F/c*x')*x'^2)/(x - Re*F/c*x*x' + 4*mu/(rho*Re*c))"},
      {"set", "Re=1e-5"},
      {"set", "pa=1.5e5"},
      {"set", "P=96833.224361047997"},
      {"set", "rho=997.0639504998557"},
      {"set", "c=1497.251785455527"},
      {"set", "sigma=0.071977583160056"},
      {"set", "mu=8.902125058209557e-4"},
      {"set", "x0=1"},
      {"omega", "2*pi"},
      {"periods", "32"}},
     .range = "F=2e4:1e6",
     .spacing = ":log",
     .check = {{"set", "F=1218171.897/(2*pi)"}, {"periods", "64"}},
     .dataset = "state",
     .due = 3.1583641},
    {"valve, to t = 200",
     {{"equation", "y1' = y2; y2' = -1.25*y2 - (y1 + 10) + y3; y3' = 20*(q - y1*sqrt(y3));"
                   " when y1 < 0: y2 = -0.8*y2"},
      {"set", "y10=0.2"},
      {"time", "200"}},
     .range = "q=0.2:10",
     .spacing = "",
     .check = {{"set", "q=4"}},
     .dataset = "section",
     .due = 3.6181233},
    {"stiff, to t = 3000",
     {{"equation", "x'' = mu*(1 - x^2)*x' - x"},
      {"set", "x0=2"},
      {"time", "3000"},
      {"tol", "1e-7"}},
     .range = "mu=100:1000",
     .spacing = "",
     .check = {{"set", "mu=1000"}},
     .dataset = "state",
     .due = -1.5106069}};

static bool succeeds(duffing *d, duffing_code code, failure *why) {
    if (code != DUFFING_OK)
        failure_set(why, code, "%s", duffing_error(d));
    return code == DUFFING_OK;
}

static bool set_all(duffing *d, option_list list, failure *why) {
    for (int i = 0; i < MOST_OPTIONS && list[i][0]; i++)
        if (!succeeds(d, duffing_set(d, list[i][0], list[i][1]), why))
            return false;
    return true;
}

static bool set_up(duffing *d, const typed_sweep *s, place at, failure *why) {
    const short_text threads = text_number(at.threads);
    const bool on_gpu = at.device != DEVICE_CPU;
    option_list common = {{"transient", "0"},
                          {"lyapunov", "none"},
                          {"settle", "off"},
                          {"poincare", "0"},
                          {"trajectory", "0"},
                          {"backend", device_names[at.device]},
                          {on_gpu ? "gpus" : "threads", on_gpu ? "0" : threads.text}};
    return set_all(d, s->options, why) && set_all(d, common, why);
}

static bool run_sweep_once(void *d, double *seconds, failure *why) {
    const bool ok = succeeds(d, duffing_run_in_memory(d), why);
    *seconds = duffing_statistic(d, "kernel_seconds");
    return ok;
}

static bool compare(duffing *d, const typed_sweep *s, place at, failure *why) {
    const double *found = NULL;
    return succeeds(d, duffing_result(d, s->dataset, &found, NULL, NULL), why) &&
           (fabs(*found - s->due) <= 1e-5 ||
            FAIL(why, "the %s workload \"%s\" is off by %.2g, so it is not timed",
                 device_names[at.device], s->name, fabs(*found - s->due)));
}

/* The points grow until a run takes a fair part of the allowance. */
static bool time_sweep(bench *b, duffing *d, const typed_sweep *s, place at, sheet_row *row,
                       failure *why) {
    const double allowance = bench_allowance(b);
    double points = at.device == DEVICE_CPU
                        ? LEAST_POINTS * at.threads
                        : (double)bench_least_points(b, at.device, GPU_LEAST_POINTS);
    double best = 0;
    for (;;) {
        phrase range = {0};
        phrase_add(&range, "%s:%.0f%s", s->range, points, s->spacing);
        if (!succeeds(d, duffing_set(d, "set", range.text), why) || !run_sweep_once(d, &best, why))
            return false;
        const double factor = fmin(fmin(0.5 * allowance / best, 32), MOST_POINTS / points);
        if (factor < 2)
            break;
        points *= exp2(floor(log2(factor)));
    }
    if (!bench_repeat(run_sweep_once, d, allowance, &best, why))
        return false;
    *row = (sheet_row){TABLE_WORKLOADS,
                       at.device,
                       s->name,
                       {[FIELD_THREADS] = at.threads,
                        [FIELD_POINTS] = points,
                        [FIELD_SECONDS] = best,
                        [FIELD_STEP_RATE] = duffing_statistic(d, "steps") / best,
                        [FIELD_POINT_RATE] = points / best}};
    return true;
}

/* The check's run compiles the kernels. A machine that cannot do that is no reason to fail. */
static bool check_and_time(bench *b, duffing *d, const typed_sweep *s, place at, sheet_row *row,
                           failure *why) {
    double seconds = 0;
    if (!set_up(d, s, at, why) || !set_all(d, s->check, why))
        return false;
    if (!run_sweep_once(d, &seconds, why)) {
        b->no_workloads[at.device] = *why;
        return why->code == DUFFING_FAILED;
    }
    return compare(d, s, at, why) && set_up(d, s, at, why) && time_sweep(b, d, s, at, row, why);
}

static bool measure(bench *b, const typed_sweep *s, place at, sheet_row *row, failure *why) {
    duffing *d = allocated(duffing_create(), why);
    *row = (sheet_row){0};
    const bool ok = d && check_and_time(b, d, s, at, row, why);
    duffing_destroy(d);
    return ok;
}

bool measure_bubble(bench *b, place at, sheet_row *row, failure *why) {
    return measure(b, sweeps, at, row, why);
}

bool measure_workloads(bench *b, failure *why) {
    for (int device = 0; device < bench_devices(b); device++)
        for (size_t i = 0; i < COUNT_OF(sweeps) && !b->no_workloads[device].code; i++) {
            sheet_row row;
            if (!measure(b, &sweeps[i], bench_whole(b, device), &row, why) ||
                (row.stage && !sheet_add(&b->sheet, row, why)))
                return false;
        }
    return true;
}
