/* The commands, and what they share. Each takes the words after its name, and gives a status. */
#pragma once

#include "base/failure.h"
#include "plot/plot.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

struct ranks;

/* `others` is NULL but under MPI. */
int cli_main(char **words, const struct ranks *others);

int command_run(char **words, const struct ranks *others);
int command_show(char **words);
int command_plot(char **words);
int command_bench(char **words);
int command_devices(char **words);

/* A folder that cannot take the plots should show before the work, not after it. */
bool plot_folder_check(const settings *s, failure *why);

void help_print(bool everything);

/* Prints the cause, and gives the exit status that goes with it. */
int complain(const failure *why);

/* A duffing_message_fn. `user` points to an int that is not 0 under --quiet. */
void print_message(void *user, duffing_level level, const char *line);

/* A word of the command line, or a flag together with its value. */
typedef struct {
    char name[64];      /* of a flag, without its dashes; empty for any other word */
    const char *dashes; /* before a flag, to quote it as it was typed */
    const char *value;  /* the word itself, the flag's value, or NULL for a flag without one */
} argument;

typedef struct {
    char **words;
    bool (*takes_value)(const char *name);
    bool only_files; /* after a bare -- */
} argument_list;

/* False at the end. */
bool next_argument(argument_list *list, argument *out);

/* Refuses a caption that has no text after it. */
bool argument_is_whole(const argument *a, failure *why);

/* For a flag that is in the table of options. */
bool argument_apply(const argument *a, settings *s, failure *why);

/* What `show` and `plot` share: files, and a selection within each. */
typedef struct {
    size_t count;
    reader *files[MOST_PLOTTED_FILES];
    selection at[MOST_PLOTTED_FILES];
} view;

/* Opens the files among the words, and applies every --at to each. `flag` takes the other flags. */
bool view_open(view *v, const char *command, size_t most_files, char **words,
               bool (*flag)(void *user, const argument *a, failure *why), void *user, failure *why);

/* Warns if a file is damaged, or complains unless `ok`. Gives the exit status. */
int view_close(view *v, bool ok, failure *why);

/* Progress on standard error, if that is a terminal. It also watches for Ctrl-C. */
void progress_begin(bool quiet);
int progress_show(void *user, double share);
void progress_clear(void);
bool progress_end(void); /* whether a stop was asked for */
