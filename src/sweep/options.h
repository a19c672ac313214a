/* The one table of options, behind the flags, the config keys, --help, the C API and the settings
 * stored in a result file. */
#ifndef DUFFING_SWEEP_OPTIONS_H
#define DUFFING_SWEEP_OPTIONS_H

#include <stdint.h>

#include "backend/variants.h"
#include "base/failure.h"
#include "sweep/value.h"

/* What can be swept. These are also the first rows of the table, in this order. */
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

enum { AUTOMATIC = -1 }; /* a count left to the program */
enum { MAX_STEPS = 1 << 22 };
enum { FORCING_SIN, FORCING_COS };
enum { BACKEND_AUTO, BACKEND_CPU, BACKEND_GPU };
enum { FORMAT_PNG, FORMAT_PDF, FORMAT_SVG, FORMAT_TERM };

typedef struct {
    value parameters[PARAMETER_COUNT]; /* omega's count is 0 until it is set */
    int position[PARAMETER_COUNT];     /* 1 for the first that was set, and so on; else 0 */
    int forcing;
    int transient, periods, steps;
    int method, precision;
    int lyapunov; /* WITH_TWIN | WITH_JACOBIAN */
    int poincare, trajectory;
    int chained; /* 1 + the parameter that --continue names, or 0 */
    int ensemble;
    double spread;
    uint64_t seed;
    int backend, threads;
    char *output, *plots;
    int format, no_plot, quiet;
    char *config_path; /* of the last config that was read */
} settings;

typedef enum {
    OPTION_VALUE,  /* a `value` */
    OPTION_COUNT,  /* an int, or AUTOMATIC where that is the default */
    OPTION_REAL,   /* a double */
    OPTION_SEED,   /* a uint64_t */
    OPTION_CHOICE, /* an int: the place of a word in `choices` */
    OPTION_PATH,   /* a char * */
    OPTION_SWITCH  /* an int, from a flag that takes no value */
} option_kind;

typedef enum {
    TOPIC_EQUATION,
    TOPIC_RUN,
    TOPIC_STUDY,
    TOPIC_MACHINE /* changes no result, so it is not stored with one */
} option_topic;

typedef struct {
    const char *name;
    option_topic topic;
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

/* NULL if there is none of that name. */
const option *option_find(const char *name);

/* Refuses an unknown name, and offers the nearest known one with `prefix` in front of it. */
bool option_refuse_unknown(const char *name, const char *prefix, failure *why);

void settings_init(settings *s);
void settings_free(settings *s);

/* The message names the cause alone; the caller adds the place. */
bool settings_set(settings *s, const option *o, const char *text, failure *why);

/* As text that settings_set takes. */
void settings_print(const settings *s, const option *o, FILE *out);

#endif
