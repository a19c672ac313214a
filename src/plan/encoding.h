/* From the bytes that an editor saved to text. */
#pragma once

#include <stddef.h>

#include "base/failure.h"

/* Takes UTF-8, UTF-16, UTF-32 and Latin-1, with any line endings. Gives a new string in UTF-8
 * whose lines end in \n, or NULL. `origin` names the bytes in messages. */
char *encoding_decode(const char *bytes, size_t size, const char *origin, failure *why);

/* The same for a whole file of at most `most` bytes. `what` it is to be, such as "config", is for
 * messages. */
char *encoding_read(const char *path, const char *what, size_t most, failure *why);

/* Likewise, but `more` bytes are allowed if there is a `sign` among the first `most`. */
typedef struct {
    size_t most;
    const char *sign;
    size_t more;
} size_limit;

char *encoding_read_within(const char *path, const char *what, size_limit limit, failure *why);
