/* What a .ode file declares, and the steps from its text to ours. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "expr/parse.h"
#include "kernels/job.h"
#include "model/names.h"

enum { MAX_ITEMS = MAX_DEFINITIONS, MAX_WRITTEN_OUT = 250000 /* bytes */ };

#define ODE_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

/* A line of the file, with its continuations joined and an array's index filled in. */
typedef struct ode_line {
    struct ode_line *next;
    int number;
    bool repeated, has_range; /* it is one of an array; by a range of its own, and not a block's */
    char text[];
} ode_line;

typedef struct {
    const ode_line *line;
    const char *at;
} ode_place;

typedef enum {
    ITEM_TIME,
    ITEM_VARIABLE,
    ITEM_PARAMETER,
    ITEM_NOISE,
    ITEM_DERIVED,
    ITEM_FIXED,
    ITEM_FUNCTION,
    ITEM_AUXILIARY,
    ITEM_EVENT
} item_kind;

typedef struct {
    item_kind kind;
    short_text name, spelt; /* in the file, and in the translation */
    ode_place place;
    const char *body, *arguments;
    int argument_count;
    double value; /* of a parameter, or a start's number; the k of white(k); an event's sign */
    ode_place start;
    bool start_is_formula;
    ode_place history;             /* the formula of x(0)=, in a file with delays */
    bool pinned;                   /* a parameter that counts terms, and so cannot be set */
    char *reset;                   /* what the event in hand has made of a variable so far */
    uint64_t uses[MAX_ITEMS / 64]; /* a bit for each item */
} ode_item;

typedef struct {
    double value;
    ode_place place; /* without a line unless it is set */
} ode_option;

typedef struct {
    failure *why; /* whose `line` counts the file's from 0 */
    ode_line *lines;
    size_t written_out;
    ode_item items[MAX_ITEMS];
    int item_count, variable_count, noise_count;
    ode_option total, trans, t0, dt, method, fold_period;
    bool has_next; /* an equation has the form x(t+1)= */
    bool has_delays;
    bool surveyed; /* the uses are known */
    char out[MAX_EQUATION_BYTES + 1];
    size_t length;
} ode_file;

/* names.c */

PRINTF_LIKE(3) void ode_point_out(ode_file *f, ode_place place, const char *format, ...);
#define ODE_MISTAKE(f, line, at, ...) (ode_point_out(f, (ode_place){line, at}, __VA_ARGS__), false)
#define ODE_LACKS(f, line, at, what) ODE_MISTAKE(f, line, at, "%s are not supported", what)

const char *ode_skip(const char *c);
size_t ode_name_length(const char *c);
bool ode_is_word(const char *c, size_t length, const char *word);

/* The end of the unsigned decimal at `c`, which is `c` if there is none. */
const char *ode_number_end(const char *c);

/* Auxiliary quantities are not found, as no formula can name them. */
ode_item *ode_find(ode_file *f, const char *name, size_t length);
ode_item *ode_declare(ode_file *f, item_kind kind, ode_place place, size_t length);

void ode_note_use(const ode_file *f, ode_item *user, const ode_item *used);
bool ode_uses(const ode_file *f, const ode_item *user, const ode_item *used);

/* Whether it is of that kind, or uses one that is. */
bool ode_involves(const ode_file *f, const ode_item *item, item_kind kind);

/* Once every direct use is noted: adds the indirect ones, and chooses the spellings. */
void ode_settle_names(ode_file *f);

/* lines.c */

bool ode_read_lines(ode_file *f, const char *text);
void ode_free_lines(ode_line *line);
bool ode_spend(ode_file *f, size_t bytes, ode_place place);

/* statements.c */

bool ode_is_done(const char *text);

/* Refuses a statement of a kind that we lack. */
bool ode_check_kind(ode_file *f, const ode_line *line);
bool ode_read_declarations(ode_file *f);
bool ode_read_starts(ode_file *f);

/* options.c */

bool ode_read_options(ode_file *f, const ode_line *line);
bool ode_choose_times(ode_file *f, double *total, double *transient);
bool ode_is_euler(const ode_file *f);
bool ode_is_map(const ode_file *f);

/* Where an option folds the variable onto a circle; else without a line. */
ode_place ode_find_fold(const ode_file *f, const ode_item *variable);

/* formula.c and operands.c */

PRINTF_LIKE(3) bool ode_write(ode_file *f, ode_place place, const char *format, ...);

/* Writes the formula at `place`, moves past it, and notes what `user` uses, unless that is NULL.
 * One of `ends` must follow, or else the line's end. */
bool ode_write_formula(ode_file *f, ode_item *user, ode_place *place, const char *ends);

/* The name of its k-th argument, from 1. */
bool ode_write_argument(ode_file *f, const ode_item *function, int k);

/* events.c */

bool ode_write_event(ode_file *f, ode_item *event);
