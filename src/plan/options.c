#include "plan/options.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "plan/settings.h"
#include "plan/spelling.h"

#define AT(field) offsetof(settings, field)
#define PARAMETER(name, id, topic, initial, least, help)                                           \
    {                                                                                              \
        name, topic, FOR_ALL, OPTION_VALUE, AT(parameters[id]), initial, "V", help, least,         \
            DBL_MAX, NULL                                                                          \
    }
#define WHOLE(name, topic, applies, field, initial, least, most, help)                             \
    { name, topic, applies, OPTION_COUNT, AT(field), initial, "N", help, least, most, NULL }
#define REAL(name, topic, applies, field, initial, argument, least, most, help)                    \
    { name, topic, applies, OPTION_REAL, AT(field), initial, argument, help, least, most, NULL }
#define CHOICE(name, topic, applies, field, initial, argument, words, help)                        \
    { name, topic, applies, OPTION_CHOICE, AT(field), initial, argument, help, 0, 0, words }
#define OTHER(name, topic, applies, kind, field, initial, argument, help)                          \
    { name, topic, applies, kind, AT(field), initial, argument, help, 0, 0, NULL }
#define FIGURE(name, field, argument, help)                                                        \
    OTHER(name, TOPIC_FIGURES, FOR_ALL, OPTION_TEXT, figures.field, NULL, argument, help)

const option options[] = {
    PARAMETER("omega", PARAMETER_OMEGA, TOPIC_EQUATION, NULL, -DBL_MAX,
              "angular frequency of the force"),
    PARAMETER("delta", PARAMETER_DELTA, TOPIC_EQUATION, "0", -DBL_MAX, "damping"),
    PARAMETER("alpha", PARAMETER_ALPHA, TOPIC_EQUATION, "0", -DBL_MAX, "linear stiffness"),
    PARAMETER("beta", PARAMETER_BETA, TOPIC_EQUATION, "1", -DBL_MAX, "cubic stiffness"),
    PARAMETER("gamma", PARAMETER_GAMMA, TOPIC_EQUATION, "1", -DBL_MAX, "strength of the force"),
    PARAMETER("phase", PARAMETER_PHASE, TOPIC_EQUATION, "0", -DBL_MAX,
              "phase of the force, in radians"),
    PARAMETER("x0", PARAMETER_X0, TOPIC_EQUATION, "0", -DBL_MAX, "position at the start"),
    PARAMETER("v0", PARAMETER_V0, TOPIC_EQUATION, "0", -DBL_MAX, "velocity at the start"),
    PARAMETER("noise", PARAMETER_NOISE, TOPIC_STUDY, "0", 0,
              "white noise D: adds sqrt(2 D) dW to v"),
    CHOICE("forcing", TOPIC_EQUATION, FOR_BUILT_IN, forcing, "sin", "sin|cos", "sin|cos",
           "the function F"),

    OTHER("equation", TOPIC_TYPED, FOR_TYPED, OPTION_TEXT, equation, NULL, "TEXT",
          "such as \"x' = y; y' = -sin(x)\""),
    OTHER("set", TOPIC_TYPED, FOR_ALL, OPTION_ASSIGNMENT, parameters, NULL, "NAME=V",
          "a constant, or a start such as x0 or dx0"),
    OTHER("angle", TOPIC_TYPED, FOR_TYPED, OPTION_NAMES, angles, NULL, "NAME",
          "a variable that counts modulo 2 pi"),
    REAL("time", TOPIC_TYPED, FOR_FLOW, time, NULL, "T", 1e-100, 1e100,
         "time to measure, if there is no forcing period"),
    REAL("dt", TOPIC_TYPED, FOR_FLOW, dt, "auto", "H", 1e-100, 1e100, "the step, with --time"),
    OTHER("section", TOPIC_TYPED, FOR_FLOW, OPTION_TEXT, section, NULL, "WHERE",
          "with --time: z=27, max:x, min:x or \"x < 5\""),

    REAL("transient", TOPIC_RUN, FOR_ALL, transient, "100", "N", 0, 1e100,
         "periods or iterations to discard; with --time a time, T/10"),
    WHOLE("periods", TOPIC_RUN, FOR_PERIODIC | FOR_MAP, periods, "1000", 1, 1e9,
          "forcing periods or iterations to measure"),
    WHOLE("steps", TOPIC_RUN, FOR_PERIODIC, steps, "auto", 1, MAX_STEPS, "steps in a period"),
    CHOICE("method", TOPIC_RUN, FOR_CONTINUOUS, method, "auto", "NAME", NULL,
           "auto, rk4, split6, dop853 or rosenbrock"),
    CHOICE("precision", TOPIC_RUN, FOR_ALL, precision, "double", "TYPE", "double|single",
           "double or single"),
    /* In the order of the kernels' feature bits. */
    CHOICE("lyapunov", TOPIC_RUN, FOR_ALL, lyapunov, "both", "HOW", "none|twin|jacobian|both",
           "both, twin, jacobian or none"),
    WHOLE("poincare", TOPIC_RUN, FOR_ALL, poincare, "auto", 0, 1e6,
          "keep the last N section points"),
    WHOLE("trajectory", TOPIC_RUN, FOR_ALL, trajectory, "auto", 0, 1e5,
          "keep the last N periods or iterations of the orbit"),

    OTHER("continue", TOPIC_STUDY, FOR_ALL, OPTION_TEXT, chained, NULL, "NAME",
          "sweep NAME up and down, each point from the last"),
    WHOLE("ensemble", TOPIC_STUDY, FOR_ALL, ensemble, NULL, 1, 1e9,
          "random starts around (x0, v0)"),
    REAL("spread", TOPIC_STUDY, FOR_ALL, spread, "0", "S", 0, DBL_MAX, "their standard deviation"),
    OTHER("seed", TOPIC_STUDY, FOR_ALL, OPTION_SEED, seed, "0", "K",
          "for the starts and the noise"),

    CHOICE("backend", TOPIC_MACHINE, FOR_ALL, backend, "auto", "WHERE", NULL,
           "auto, cpu, gpu or opencl"),
    WHOLE("threads", TOPIC_MACHINE, FOR_ALL, threads, "auto", 1, 1024, "CPU threads"),
    OTHER("gpus", TOPIC_MACHINE, FOR_ALL, OPTION_TEXT, gpus, NULL, "LIST",
          "the GPUs to use, such as 0,1 [all]"),
    OTHER("resume", TOPIC_MACHINE, FOR_ALL, OPTION_SWITCH, resume, NULL, "",
          "go on with an unfinished run"),
    OTHER("output", TOPIC_MACHINE, FOR_ALL, OPTION_TEXT, output, NULL, "FILE",
          "the result file [output/NAME.h5]"),
    OTHER("plots", TOPIC_MACHINE, FOR_ALL, OPTION_TEXT, plots, NULL, "DIR",
          "folder for the plots [plots]"),
    CHOICE("format", TOPIC_MACHINE, FOR_ALL, format, "png", "TYPE", "png|pdf|svg|term",
           "plots as png, pdf, svg or term"),
    OTHER("no-plot", TOPIC_MACHINE, FOR_ALL, OPTION_SWITCH, no_plot, NULL, "", "draw nothing"),
    OTHER("quiet", TOPIC_MACHINE, FOR_ALL, OPTION_SWITCH, quiet, NULL, "",
          "print only warnings and errors"),

    /* Those that are newer than release 0.1.0 follow "quiet": see option_is_newer. */
    REAL("tol", TOPIC_RUN, FOR_CONTINUOUS, tolerance, NULL, "E", 1e-14, 1e-3,
         "relative error of an adaptive step [1e-9]"),
    CHOICE("settle", TOPIC_RUN, FOR_ALL, settle, "on", "on|off", "off|on",
           "end a point once it has converged"),
    REAL("target-error", TOPIC_RUN, FOR_ALL, target_error, NULL, "E", 1e-100, 1e100,
         "end a point once its error bar is at most E"),
    OTHER("follow", TOPIC_STUDY, FOR_ALL, OPTION_SWITCH, follow, NULL, "",
          "follow branches and bifurcations, as duffing follow does"),
    WHOLE("max-period", TOPIC_STUDY, FOR_ALL, max_period, NULL, 1, MAX_PERIOD,
          "the longest period to follow [8]"),
    OTHER("model", TOPIC_TYPED, FOR_TYPED, OPTION_FILE, model_path, NULL, "FILE",
          "equations from a file; FILE.ode is XPPAUT's"),
    CHOICE("dialect", TOPIC_TYPED, FOR_TYPED, dialect, NULL, "NAME", "duffing|xppaut",
           "xppaut takes names in any case, as a FILE.ode does"),
    WHOLE("exponents", TOPIC_RUN, FOR_ALL, exponents, NULL, 1, MAX_DIM,
          "only the N largest [all; 1 with delays or beyond 16 variables]"),
    OTHER("points", TOPIC_STUDY, FOR_ALL, OPTION_FILE, points_path, NULL, "FILE",
          "a point for each row of a CSV table"),
    OTHER("measure", TOPIC_STUDY, FOR_ALL, OPTION_STATEMENTS, measures, NULL, "\"N = e\"",
          "a dataset N, such as \"loss = mean(x'^2)\"; repeatable"),
    OTHER("power", TOPIC_STUDY, FOR_ALL, OPTION_TEXT, power, NULL, "e",
          "the power spectrum of e, such as x"),
    REAL("power-limit", TOPIC_STUDY, FOR_CONTINUOUS, power_limit, NULL, "W", 1e-100, 1e100,
         "its highest angular frequency [auto]"),
    OTHER("indicators", TOPIC_STUDY, FOR_ALL, OPTION_NAMES, indicators, NULL, "LIST",
          "sali, megno or both"),

    FIGURE("x", names[0], "NAME", "the axis, variable or dataset to draw across"),
    FIGURE("y", names[1], "NAME", "the same upward; several are parted by commas"),
    FIGURE("color", names[2], "NAME", "the same as a colour"),
    FIGURE("xrange", ranges[0], "A:B",
           "the range across; either end may be empty, and :log may follow"),
    FIGURE("yrange", ranges[1], "A:B", "the range upward"),
    FIGURE("crange", ranges[2], "A:B", "the range of the colours"),
    FIGURE("title", title, "TEXT", "in place of the heading; empty for none"),
    FIGURE("xlabel", labels[0], "TEXT", "the label across"),
    FIGURE("ylabel", labels[1], "TEXT", "the label upward"),
    FIGURE("size", size, "WxH", "in pixels, or as 3.4x2.4in or 8.6x6cm [1200x800]"),
    FIGURE("figure", figure, "NAME", "draw only this figure"),
    OTHER("script", TOPIC_FIGURES, FOR_ALL, OPTION_SWITCH, figures.script, NULL, "",
          "leave a gnuplot script and its data beside each figure"),
};

_Static_assert(COUNT_OF(options) <= MAX_OPTIONS, "settings.given has a bit for each option");

const size_t option_count = COUNT_OF(options);

static bool spells(const char *typed, const char *name) {
    for (; *typed && *name; typed++, name++)
        if (tolower((unsigned char)*typed) != *name && !(*name == '-' && strchr("_ ", *typed)))
            return false;
    return *typed == *name;
}

const option *option_find(const char *name) {
    failure ignored;
    char *plain = spelling_plain(name, &ignored);
    const char *wanted = plain ? plain : name;
    if (spells(wanted, "phi")) /* as papers write it */
        wanted = options[PARAMETER_PHASE].name;
    const option *o = options;
    while (o < options + option_count && !spells(wanted, o->name))
        o++;
    free(plain);
    return o < options + option_count ? o : NULL;
}

bool option_is_newer(const option *o) {
    return o > option_find("quiet");
}

bool option_is_caption(const option *o) {
    return o->offset == AT(figures.title) || o->offset == AT(figures.labels[0]) ||
           o->offset == AT(figures.labels[1]);
}

bool option_is_verbatim(const option *o) {
    return option_is_caption(o) || o->kind == OPTION_FILE ||
           o->offset == offsetof(settings, output) || o->offset == offsetof(settings, plots);
}

phrase option_choices(const option *o) {
    phrase out = {0};
    phrase_add(&out, "%s", o->choices ? o->choices : o->kind == OPTION_CHOICE ? "auto" : "");
    for (const backend_driver *const *d = backend_drivers; o->offset == AT(backend) && *d; d++)
        phrase_add(&out, "|%s", (*d)->name);
    for (const method *m = methods; o->offset == AT(method) && m->name && !m->driver; m++)
        phrase_add(&out, "|%s", m->name);
    return out;
}

void option_suggest(suggestion *s) {
    for (const option *o = options; o < options + option_count; o++)
        if (o->name[1]) /* a single letter is near any other */
            suggest(s, o->name);
}

bool option_refuse_unknown(const char *name, const char *prefix, failure *why) {
    suggestion meant = {.wrong = name};
    option_suggest(&meant);
    if (!*meant.nearest.text)
        return REFUSE(why, "unknown option %s%.60s; duffing --help lists them all", prefix, name);
    return REFUSE(why, "unknown option %s%.60s; did you mean %s%s?", prefix, name,
                  *prefix ? "--" : "", meant.nearest.text);
}
