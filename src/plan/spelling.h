/* Mathematics as it is typed or pasted from a paper, in UTF-8, and its plain spelling in ASCII. */
#pragma once

#include <stddef.h>

#include "base/text.h"

/* A new, trimmed string, or NULL. Greek letters become their names and 1d-3 becomes 1e-3; Unicode's
 * signs, primes, spaces and small digits become ASCII. The rest is left for a parser to judge. */
char *spelling_plain(const char *text, failure *why);

/* A warning where a superscript runs into a number, as in x²2; else empty. */
phrase spelling_doubt(const char *text);

/* The bytes of the white or invisible character that `text` starts with, or 0. */
size_t spelling_blank(const char *text);

/* Cuts those off both ends, in place. */
char *spelling_trim(char *text);
