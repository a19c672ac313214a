/* File names and folders. */
#ifndef DUFFING_BASE_PATH_H
#define DUFFING_BASE_PATH_H

#include "base/failure.h"

/* New strings that the caller frees, or NULL if there is no memory.
 * Of "runs/ueda.h5" the folder is "runs" and the stem "ueda". */
char *path_folder(const char *path);
char *path_stem(const char *path);

/* Likewise: where symbolic links lead, whether or not there is a file yet. */
char *path_follow(const char *path);

/* Makes the folder and its parents if need be, and checks that files can be created in it. */
bool path_prepare_folder(const char *folder, failure *why);

/* The folder for temporary files: TMPDIR if that is absolute, or else /tmp. */
const char *path_temporary(void);

bool path_same_file(const char *a, const char *b);

#endif
