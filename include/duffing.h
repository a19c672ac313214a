/* duffing: parameter sweeps of x'' + delta x' + alpha x + beta x^3 = gamma F(omega t + phase), or
 * of an equation of your own.
 *
 * Make a handle, set options by the names that the command line uses, run, and ask for results. The
 * library never prints, exits or handles signals, and ignores the locale. A handle serves one
 * thread at a time; several handles can run side by side. */
#ifndef DUFFING_H
#define DUFFING_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DUFFING_VERSION "0.2.0"

typedef struct duffing duffing;

typedef enum {
    DUFFING_OK = 0,
    DUFFING_FAILED = 1,     /* the machine let us down: a file, the memory or a device */
    DUFFING_BAD_INPUT = 2,  /* an option, a value or a config is wrong */
    DUFFING_INTERRUPTED = 3 /* the progress function asked to stop */
} duffing_code;

typedef enum {
    DUFFING_PLAN = 0,   /* what the run is about to do */
    DUFFING_NOTE = 1,   /* a choice that was made for you */
    DUFFING_WARNING = 2 /* a result or a setting needs your attention */
} duffing_level;

/* Both are called on the thread that called duffing_run. Progress comes about ten times a second,
 * with a share from 0 to 1; a return other than 0 stops the run. */
typedef void duffing_message_fn(void *user, duffing_level level, const char *line);
typedef int duffing_progress_fn(void *user, double share);

/* NULL if there is no memory. Every function refuses that as a handle, or else ignores it. */
duffing *duffing_create(void);
void duffing_destroy(duffing *d);

/* For example duffing_set(d, "omega", "0.1:3.0:4096"). A later value replaces an earlier one. */
duffing_code duffing_set(duffing *d, const char *name, const char *value);

/* What an option, or a typed equation's name, has been set to: empty for an option that is left to
 * its default. Valid until the next duffing_get. */
duffing_code duffing_get(duffing *d, const char *name, const char **value);

/* Sets the options in a file. After a failure, some of them may have been set. */
duffing_code duffing_read_config(duffing *d, const char *path);

/* Either function may be NULL. */
void duffing_listen(duffing *d, duffing_message_fn *message, duffing_progress_fn *progress,
                    void *user);

/* Whether the options make a sweep. Its files and devices are left for the run to check. */
duffing_code duffing_check(duffing *d);

/* Runs the sweep and writes its result file. On failure an existing file is left as it was. */
duffing_code duffing_run(duffing *d);

/* The same, but the results stay in memory and no file is written, whatever "output" says. */
duffing_code duffing_run_in_memory(duffing *d);

/* The file that the last run wrote, or NULL if there is none. Valid until the next run. */
const char *duffing_output(const duffing *d);

/* A dataset or an axis of the last run, by its name in the result file, such as "lyapunov" or
 * "omega": shape[0] * ... * shape[rank - 1] doubles in row-major order, or one for a rank of 0.
 * Pass NULL for what you do not need. The handle owns the memory until its next run. */
duffing_code duffing_result(duffing *d, const char *name, const double **values, int *rank,
                            const size_t **shape);

/* What the last run took: "points" (0 if there was nothing to resume but a finished file), "steps",
 * "seconds", "kernel_seconds", "saving_seconds" along the way, or "file_seconds" to start and
 * finish the file. NaN for another name, or without a finished run. */
double duffing_statistic(const duffing *d, const char *name);

/* Why the last call failed. */
const char *duffing_error(const duffing *d);

#ifdef __cplusplus
}
#endif

#endif
