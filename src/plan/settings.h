/* What a run is asked to do: a field for each option, set from text and printed as text. */
#pragma once

#include <stdint.h>

#include "plan/options.h"
#include "plan/value.h"
#include "solve/spec.h"

enum {
    MAX_PARAMETERS = PARAMETER_COUNT + MAX_CONSTANTS + MAX_DIM,
    NO_PARAMETER = -1,
    NAME_SIZE = 24
};
enum { FORCING_SIN, FORCING_COS };
enum { BACKEND_AUTO, BACKEND_CPU, BACKEND_GPU }; /* after auto, 1 + the row in the registry */
enum { METHOD_AUTO };
enum { DIALECT_DUFFING, DIALECT_XPPAUT };
enum { FORMAT_PNG, FORMAT_PDF, FORMAT_SVG, FORMAT_TERM };

typedef struct {
    int parameter_count;
    value parameters[MAX_PARAMETERS]; /* omega's count is 0 until it is set */
    char names[MAX_PARAMETERS][NAME_SIZE];
    int position[MAX_PARAMETERS]; /* 1 for the first that was set, and so on; else 0 */
    uint64_t given;               /* a bit for each option that was set */
    int forcing;
    char *equation, *angles, *section;
    char *model_path;
    int dialect;
    char *equation_file; /* that the equation is from, or NULL; */
    int *equation_lines; /* and there, the number of each of its lines */
    char *points_path;
    struct design *points;                    /* the table of --points, or NULL */
    int points_position;                      /* the parameters that were set before it */
    bool points_follow_config;                /* so that its columns replace the config's values */
    double time, dt, tolerance, target_error; /* 0 unless set */
    double transient;
    double file_time, file_transient; /* a .ode file's whole run, and its discarded part; or 0 */
    int periods, steps;
    int method; /* METHOD_AUTO, or 1 + its place in the table */
    int precision;
    int settle;
    int lyapunov;  /* WITH_TWIN | WITH_JACOBIAN */
    int exponents; /* 0 unless set */
    int poincare, trajectory;
    char *chained;          /* what --continue names */
    int follow, max_period; /* the latter is 0 unless set */
    char *measures, *power, *indicators;
    bool skips_measures; /* they are read, for their constants, but not taken */
    double power_limit;  /* 0 unless set */
    int ensemble;
    double spread;
    uint64_t seed;
    int backend, threads;
    char *gpus;
    int resume;
    char *output, *plots;
    int format, no_plot, quiet;
    struct {
        char *names[3], *ranges[3], *labels[2]; /* for x, y and the colour */
        char *title, *size, *figure;
        int script;
    } figures;
    char *config_path;                /* of the last config that was read */
    int config_lines[MAX_PARAMETERS]; /* on which it set each parameter, or else 0 */
    /* Warnings of text that may have been meant another way: by option, and then by parameter. */
    char *doubts[MAX_OPTIONS + MAX_PARAMETERS];
} settings;

void settings_init(settings *s);
void settings_free(settings *s);

/* The message names the cause alone; the caller adds the place. */
bool settings_set(settings *s, const option *o, const char *text, failure *why);

bool settings_set_parameter(settings *s, const char *name, const char *typed, failure *why);

bool settings_set_numbers(settings *s, const char *name, const double *numbers, size_t count,
                          failure *why);

/* Takes the table over, in place of any earlier one. False, and no more, if it is NULL. */
bool settings_set_points(settings *s, struct design *table);

/* Whether a parameter could be called that. */
bool settings_is_name(const char *text);

/* The parameters that have been set. */
int settings_count_set(const settings *s);

/* NO_PARAMETER if there is none of that name. For the built-in equation, what --continue names may
 * be in any case. */
int settings_find_parameter(const settings *s, const char *name);

/* What a model may ask of them while it is read. */
given_values settings_given_values(const settings *s);

bool settings_given(const settings *s, const char *option_name);

/* As text that settings_set takes. */
void settings_print(const settings *s, const option *o, FILE *out);

/* What a parameter or an option has been set to, or else nothing. The caller frees it. */
char *settings_text(const settings *s, const char *name);
