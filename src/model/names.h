/* What a name stands for while a model's text is read: a local, a definition or a function, which
 * are written out in its place, or else a symbol. */
#pragma once

#include "expr/parse.h"
#include "kernels/job.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
#define SPACES " \t\r"

enum { MAX_SYMBOLS = 512, MAX_DEFINITIONS = 1024, MAX_LOCALS = 12, MAX_FAMILIES = 64 };
enum {
    MAX_EQUATION_BYTES = 64000,
    MAX_SIZES = 16,
    MAX_WHITE = 999,
    MAX_INDEX = 9999,
    MAX_EXPANSION = 2000000 /* bytes */
};

/* The values that the run sets. */
typedef struct {
    /* Whether it sets that name. The value is NaN if that is swept. */
    bool (*find)(const void *user, const char *name, double *value);
    const void *user;
    bool xppaut; /* names are in any case, and a definition may go unused */
} given_values;

/* The indices of repetitions and sums, and a function's arguments. */
typedef struct {
    int count;
    struct {
        char name[MAX_NAME + 1];
        expression value;
    } at[MAX_LOCALS];
} scope;

typedef struct {
    symbol name;
    const char *body;
    scope locals;
    bool is_function;
    bool replaced; /* by a value that the run sets */
    bool used, open, probed;
    bool in_laws;     /* the rates or the events use it */
    bool moves;       /* with the state or the time, once it is probed */
    expression value; /* NO_NODE until it is built */
} definition;

/* The names that differ in their index. */
typedef struct {
    char stem[MAX_NAME + 1];
    int first, last;
    bool wraps;
} family;

typedef enum {
    BUILDING,
    SKIMMING, /* a left side, for its derivatives */
    PROBING,  /* for anything that moves */
    COUNTING  /* an index or a bound, which must come out as a number */
} reading_mode;

enum { MAX_DERIVATIVES = 2 * MAX_DIM };

/* Calls that only a further text has. */
typedef struct {
    bool (*knows)(const char *name);
    bool (*take)(void *user, const symbol *s, expression *result);
    void *user;
} further_calls;

/* OP_SYMBOL leaves count the symbols, each of which has the place of its first use. */
typedef struct {
    parser parser;
    char text[2 * MAX_EQUATION_BYTES + 3]; /* the model's, and then a further one on its names */
    given_values given;
    further_calls further;
    const char *further_text; /* NULL until there is one */
    reading_mode mode;
    const scope *locals;
    bool by_leibniz; /* dx/dt is a derivative here */
    bool moved, met_local;
    size_t expanded;
    symbol symbols[MAX_SYMBOLS];
    int symbol_count;
    symbol derivatives[MAX_DERIVATIVES]; /* on the left sides, each with its most primes */
    int derivative_count;
    int skimmed[MAX_DERIVATIVES], skimmed_count; /* those on the last left side, */
    symbol skimmed_as[MAX_DERIVATIVES];          /* and how they stand there */
    definition definitions[MAX_DEFINITIONS];
    int definition_count;
    family families[MAX_FAMILIES];
    int family_count;
    symbol sizes[MAX_SIZES]; /* given values that have been counted with */
    int size_count;
    bool counted; /* an index or a bound has used a name, so the text may hang on given values */
    bool has_derivatives;       /* on a left side */
    char counter[MAX_NAME + 1]; /* of a map's iterations, as the n of x[n+1]; or else empty */
    struct {
        symbol name;
        expression when;
    } delayed[MAX_LAGGED]; /* as in x(t - tau) */
    int delayed_count, dimension;
    bool has_laws;          /* they have been read */
    expression usual_omega; /* its default, or NO_NODE */
} names;

/* `n` is all zeros. */
bool names_begin(names *n, const char *text, graph *g, const given_values *given, failure *why);

/* Puts the parser at the start of a further text. */
bool names_turn_to(names *n, const char *text, failure *why);

bool names_match(const names *n, const char *a, const char *b);

#define NAMES_MISTAKE(n, place, ...)                                                               \
    (parse_refuse((n)->parser.text, place, (n)->parser.why, __VA_ARGS__), false)

static inline int names_place(names *n) {
    parse_peek(&n->parser);
    return (int)(n->parser.at - n->parser.text);
}

/* Once the left sides have been skimmed. */
bool names_is_variable(const names *n, const char *name);

bool names_is_given(const names *n, const char *name);

/* NULL if there is none. */
definition *names_find(names *n, const char *name, bool is_function);

/* Its body is at the parser's place. */
bool names_define(names *n, const symbol *name, const scope *locals, bool is_function);

bool names_add_local(names *n, scope *to, const symbol *name, expression value);

/* Reads a whole number. */
bool names_count(names *n, int *out);

/* Lets the family of an indexed name reach that far. */
bool names_extend_family(names *n, const symbol *member, bool wraps);

/* Lets each take in the names next to it that are written without brackets, as x1 is. */
void names_widen_families(names *n);

/* Counts against the limit of the text's expansion. */
bool names_spend(names *n, size_t bytes, int place);

/* Whether the definition hangs on the state or the time. */
bool names_probe(names *n, definition *d, bool *moves);

bool names_expand(names *n, definition *d, expression *result);

int names_symbol(names *n, const symbol *s);
