/* File names and folders. */
#pragma once

#include "base/failure.h"

/* What follows the last slash. */
const char *path_name(const char *path);

/* New strings that the caller frees, or NULL if there is no memory.
 * Of "runs/ueda.h5" the folder is "runs" and the stem "ueda". Decimals are no extension, so "g0.1"
 * is its own stem. */
char *path_folder(const char *path);
char *path_stem(const char *path);

/* Likewise: where symbolic links lead, whether or not there is a file yet. */
char *path_follow(const char *path);

/* Makes the folders above a file. Gives 0, or the errno of the first that fails. */
int path_make_parents(char *path);

/* Makes the folder and its parents if need be, and checks that files can be created in it. */
bool path_prepare_folder(const char *folder, failure *why);

/* The folder for temporary files: TMPDIR if that is absolute, or else /tmp. */
const char *path_temporary(void);

bool path_same_file(const char *a, const char *b);
