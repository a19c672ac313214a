/* What the Python package calls, through ctypes. It is private to the package, which carries its
 * own copy of the library; duffing/_library.py mirrors it. */
#pragma once

#include "store/arrays.h"
#include "store/held.h"

/* An argument of a call. Its value is either text, or `count` numbers. */
typedef struct {
    const char *name;
    const char *text;
    const double *numbers;
    size_t count;
    enum { KEYWORD_ANY, KEYWORD_OWN_NAME, KEYWORD_CONFIG, KEYWORD_TABLE } kind;
} keyword;

/* All of it must outlast the call. */
typedef struct {
    const keyword *keywords;
    size_t keyword_count;
    const held_result *results; /* to draw; one without a config is the file of its name */
    size_t result_count;        /* 0 for a run */
} request;

typedef struct call call;

#pragma GCC visibility push(default)

/* The work goes to a thread of its own. So Python hears Ctrl-C between its waits, and the calling
 * thread starts no team of OpenMP, which a fork would lose. NULL if there is no thread or memory.
 */
call *bridge_start(const request *r);

/* Whether it has ended. */
bool bridge_wait(call *c, double seconds);

double bridge_progress(const call *c);
void bridge_stop(call *c);

/* The next that has not been heard, or NULL. It lasts until the next of these calls. */
const char *bridge_message(call *c, int *level);

/* These are for a call that has ended. */
const failure *bridge_failure(const call *c);
duffing *bridge_handle(const call *c);
arrays *bridge_results(const call *c);
void bridge_end(call *c);

/* With the small arrays read. */
arrays *bridge_open(const char *path, failure *why);
void bridge_close(arrays *all);
bool bridge_read(const array_box *box, double *values, failure *why);

void bridge_summarise(const arrays *all, arrays_summary *out);

/* Gives the values, if they are in memory, for bridge_free. */
double *bridge_take(arrays *all, size_t i, array_info *out);
void bridge_free(void *values);

const char *bridge_version(void);

/* The command, whose words end with NULL. */
int bridge_command(char **words);

#pragma GCC visibility pop
