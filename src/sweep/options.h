/* The one table of options, behind the flags, the config keys, --help, the C API and the settings
 * stored in a result file. */
#ifndef DUFFING_SWEEP_OPTIONS_H
#define DUFFING_SWEEP_OPTIONS_H

#include <stdint.h>

#include "backend/variants.h"
#include "base/failure.h"
#include "sweep/value.h"

/* What can be swept, besides the names of a typed equation. These are also the first rows of the
 * table, in this order. */
typedef enum {
    PARAMETER_OMEGA,
    PARAMETER_DELTA,
    PARAMETER_ALPHA,
    PARAMETER_BETA,
    PARAMETER_GAMMA,
    PARAMETER_PHASE,
    PARAMETER_X0,
    PARAMETER_V0,
    PARAMETER_NOISE,
    PARAMETER_COUNT
} parameter;

enum { MAX_PARAMETERS = PARAMETER_COUNT + 48, NO_PARAMETER = -1, NAME_SIZE = 24, MAX_OPTIONS = 64 };
enum { AUTOMATIC = -1 }; /* a count left to the program */
enum { MAX_STEPS = 1 << 22 };
enum { FORCING_SIN, FORCING_COS };
enum { BACKEND_AUTO, BACKEND_CPU, BACKEND_GPU };
enum { FORMAT_PNG, FORMAT_PDF, FORMAT_SVG, FORMAT_TERM };

typedef struct {
    int parameter_count;
    value parameters[MAX_PARAMETERS]; /* omega's count is 0 until it is set */
    char names[MAX_PARAMETERS][NAME_SIZE];
    int position[MAX_PARAMETERS]; /* 1 for the first that was set, and so on; else 0 */
    uint64_t given;               /* a bit for each option that was set */
    int forcing;
    char *equation, *angles, *section;
    double time, dt; /* 0 unless set */
    double transient;
    int periods, steps;
    int method, precision;
    int lyapunov; /* WITH_TWIN | WITH_JACOBIAN */
    int poincare, trajectory;
    char *chained; /* what --continue names */
    int ensemble;
    double spread;
    uint64_t seed;
    int backend, threads;
    char *gpus;
    int resume;
    const struct partners *partners; /* NULL for a process on its own */
    char *output, *plots;
    int format, no_plot, quiet;
    char *config_path; /* of the last config that was read */
} settings;

typedef enum {
    OPTION_VALUE,      /* a `value` */
    OPTION_COUNT,      /* an int, or AUTOMATIC where that is the default */
    OPTION_REAL,       /* a double, or 0 for "auto" where that is the default */
    OPTION_SEED,       /* a uint64_t */
    OPTION_CHOICE,     /* an int: the place of a word in `choices` */
    OPTION_TEXT,       /* a char * */
    OPTION_NAMES,      /* a char *, to which each use adds a comma and more */
    OPTION_ASSIGNMENT, /* NAME=VALUE, for any parameter */
    OPTION_SWITCH      /* an int, from a flag that takes no value */
} option_kind;

typedef enum {
    TOPIC_EQUATION,
    TOPIC_TYPED,
    TOPIC_RUN,
    TOPIC_STUDY,
    TOPIC_MACHINE /* changes no result, so it is not stored with one */
} option_topic;

typedef enum {
    FOR_BUILT_IN = 1,
    FOR_FORCED = 2, /* typed, with a forcing period */
    FOR_FLOW = 4,   /* typed, without */
    FOR_PERIODIC = FOR_BUILT_IN | FOR_FORCED,
    FOR_TYPED = FOR_FORCED | FOR_FLOW,
    FOR_ALL = FOR_BUILT_IN | FOR_TYPED
} equation_kind;

typedef struct {
    const char *name;
    option_topic topic;
    equation_kind applies;
    option_kind kind;
    size_t offset;       /* in `settings` */
    const char *initial; /* NULL for none */
    const char *argument;
    const char *help;
    double least, most;
    const char *choices; /* words between bars */
} option;

extern const option options[];
extern const size_t option_count;

/* In any case, in Greek, or with _ for -. NULL if there is none of that name. */
const option *option_find(const char *name);

/* A path is taken byte for byte, where any other text is first given its plain spelling. */
bool option_is_path(const option *o);

/* What `name` is likely a slip for, or NULL. */
const option *option_nearest(const char *name);

/* Refuses an unknown name, and offers the nearest known one with `prefix` in front of it. */
bool option_refuse_unknown(const char *name, const char *prefix, failure *why);

void settings_init(settings *s);
void settings_free(settings *s);

/* The message names the cause alone; the caller adds the place. */
bool settings_set(settings *s, const option *o, const char *text, failure *why);

bool settings_set_parameter(settings *s, const char *name, const char *text, failure *why);

/* NO_PARAMETER if there is none of that name. For the built-in equation, what --continue names may
 * be in any case. */
int settings_find_parameter(const settings *s, const char *name);

bool settings_given(const settings *s, const char *option_name);

/* As text that settings_set takes. */
void settings_print(const settings *s, const option *o, FILE *out);

#endif
