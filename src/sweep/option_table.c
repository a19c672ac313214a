/* Every option, one to a row. */
#include <float.h>
#include <stddef.h>

#include "base/text.h"
#include "sweep/options.h"

#define AT(field) offsetof(settings, field)
#define PARAMETER(name, id, topic, initial, least, help)                                           \
    { name, topic, OPTION_VALUE, AT(parameters[id]), initial, "V", help, least, DBL_MAX, NULL }
#define WHOLE(name, topic, field, initial, least, most, help)                                      \
    { name, topic, OPTION_COUNT, AT(field), initial, "N", help, least, most, NULL }
#define CHOICE(name, topic, field, initial, argument, words, help)                                 \
    { name, topic, OPTION_CHOICE, AT(field), initial, argument, help, 0, 0, words }
#define OTHER(name, topic, kind, field, initial, argument, help)                                   \
    { name, topic, kind, AT(field), initial, argument, help, 0, DBL_MAX, NULL }

const option options[] = {
    PARAMETER("omega", PARAMETER_OMEGA, TOPIC_EQUATION, NULL, DBL_MIN,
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
    CHOICE("forcing", TOPIC_EQUATION, forcing, "sin", "sin|cos", "sin|cos", "the function F"),

    WHOLE("transient", TOPIC_RUN, transient, "100", 0, 1e9, "forcing periods to discard"),
    WHOLE("periods", TOPIC_RUN, periods, "1000", 1, 1e9, "forcing periods to measure"),
    WHOLE("steps", TOPIC_RUN, steps, "auto", 1, MAX_STEPS, "steps in a period"),
    CHOICE("method", TOPIC_RUN, method, "rk4", "NAME", "rk4|split6",
           "rk4, or split6 for a splitting of order 6"),
    CHOICE("precision", TOPIC_RUN, precision, "double", "TYPE", "double|single",
           "double or single"),
    /* In the order of the kernels' feature bits. */
    CHOICE("lyapunov", TOPIC_RUN, lyapunov, "both", "HOW", "none|twin|jacobian|both",
           "both, twin, jacobian or none"),
    WHOLE("poincare", TOPIC_RUN, poincare, "auto", 0, 1e7, "keep the last N section points"),
    WHOLE("trajectory", TOPIC_RUN, trajectory, "auto", 0, 1e5,
          "keep the last N periods of the orbit"),

    /* In the order of `parameter`. */
    CHOICE("continue", TOPIC_STUDY, chained, "none", "NAME",
           "none|omega|delta|alpha|beta|gamma|phase|x0|v0|noise",
           "sweep NAME up and down, each point from the last"),
    WHOLE("ensemble", TOPIC_STUDY, ensemble, NULL, 1, 1e9, "random starts around (x0, v0)"),
    OTHER("spread", TOPIC_STUDY, OPTION_REAL, spread, "0", "S", "their standard deviation"),
    OTHER("seed", TOPIC_STUDY, OPTION_SEED, seed, "0", "K", "for the starts and the noise"),

    CHOICE("backend", TOPIC_MACHINE, backend, "auto", "WHERE", "auto|cpu|gpu", "auto, cpu or gpu"),
    WHOLE("threads", TOPIC_MACHINE, threads, "auto", 1, 1024, "CPU threads"),
    OTHER("output", TOPIC_MACHINE, OPTION_PATH, output, NULL, "FILE",
          "the result file [output/NAME.h5]"),
    OTHER("plots", TOPIC_MACHINE, OPTION_PATH, plots, NULL, "DIR", "folder for the plots [plots]"),
    CHOICE("format", TOPIC_MACHINE, format, "png", "TYPE", "png|pdf|svg|term",
           "plots as png, pdf, svg or term"),
    OTHER("no-plot", TOPIC_MACHINE, OPTION_SWITCH, no_plot, NULL, "", "draw nothing"),
    OTHER("quiet", TOPIC_MACHINE, OPTION_SWITCH, quiet, NULL, "", "print only warnings and errors"),
};

const size_t option_count = COUNT_OF(options);
