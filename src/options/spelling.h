/* Mathematics as it is typed or pasted from a paper, in UTF-8, and its plain spelling in ASCII. */
#ifndef DUFFING_OPTIONS_SPELLING_H
#define DUFFING_OPTIONS_SPELLING_H

#include <stddef.h>

#include "base/failure.h"

/* A new, trimmed string, or NULL. Greek letters become their names and 1d-3 becomes 1e-3; Unicode's
 * signs, primes, spaces and small digits become ASCII. The rest is left for a parser to judge. */
char *spelling_plain(const char *text, failure *why);

/* The bytes of the white or invisible character that `text` starts with, or 0. */
size_t spelling_blank(const char *text);

/* Cuts those off both ends, in place. */
char *spelling_trim(char *text);

#endif
