/* The one table of options, behind the flags, the config keys, --help, the C API and the settings
 * stored in a result file. */
#pragma once

#include "base/text.h"
#include "model/model.h"

enum { MAX_OPTIONS = 64 };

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

typedef enum {
    OPTION_VALUE,      /* a `value` */
    OPTION_COUNT,      /* an int, or AUTOMATIC where that is the default */
    OPTION_REAL,       /* a double, or 0 for "auto" where that is the default */
    OPTION_SEED,       /* a uint64_t */
    OPTION_CHOICE,     /* an int: the place of a word in `choices` */
    OPTION_TEXT,       /* a char * */
    OPTION_FILE,       /* a char *: a path, whose file is read into other fields at once */
    OPTION_NAMES,      /* a char *, to which each use adds a comma and more */
    OPTION_STATEMENTS, /* likewise, with a semicolon */
    OPTION_ASSIGNMENT, /* NAME=VALUE, for any parameter */
    OPTION_SWITCH      /* an int, from a flag that takes no value */
} option_kind;

typedef enum {
    TOPIC_EQUATION,
    TOPIC_TYPED,
    TOPIC_RUN,
    TOPIC_STUDY,
    TOPIC_MACHINE, /* from here on they change no result, and so are not stored with one */
    TOPIC_FIGURES
} option_topic;

/* A bit for each kind of typed model, and one for the built-in equation. */
enum {
    FOR_FORCED = 1 << MODEL_FORCED,
    FOR_FLOW = 1 << MODEL_FLOW,
    FOR_MAP = 1 << MODEL_MAP,
    FOR_BUILT_IN = 1 << MODEL_KINDS,
    FOR_PERIODIC = FOR_BUILT_IN | FOR_FORCED,
    FOR_TYPED = FOR_BUILT_IN - 1,
    FOR_ALL = FOR_BUILT_IN | FOR_TYPED,
    FOR_CONTINUOUS = FOR_ALL & ~FOR_MAP
};

typedef struct {
    const char *name;
    option_topic topic;
    unsigned applies;
    option_kind kind;
    size_t offset;       /* in `settings` */
    const char *initial; /* NULL for none */
    const char *argument;
    const char *help;
    double least, most;
    const char *choices; /* words between bars; NULL for those of the methods or the backends */
} option;

extern const option options[];
extern const size_t option_count;

/* In any case, in Greek, or with _ for -. NULL if there is none of that name. */
const option *option_find(const char *name);

/* The words of an OPTION_CHOICE, between bars. */
phrase option_choices(const option *o);

static inline bool option_holds_text(const option *o) {
    return o->kind >= OPTION_TEXT && o->kind <= OPTION_STATEMENTS;
}

static inline bool option_is_repeatable(const option *o) {
    return o->kind == OPTION_NAMES || o->kind == OPTION_STATEMENTS;
}

/* Than release 0.1.0. In a config, such an option leaves its name to an equation that uses it. */
bool option_is_newer(const option *o);

/* A figure's title or label, which may be empty. */
bool option_is_caption(const option *o);

/* A path or a caption is taken byte for byte, where any other text is first given its plain
 * spelling. */
bool option_is_verbatim(const option *o);

/* Offers the name of each. */
void option_suggest(suggestion *s);

/* Refuses an unknown name, and offers the nearest known one. `prefix` is a flag's dashes. */
bool option_refuse_unknown(const char *name, const char *prefix, failure *why);
