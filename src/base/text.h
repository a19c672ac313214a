/* Small helpers for strings and for numbers as text. */
#ifndef DUFFING_BASE_TEXT_H
#define DUFFING_BASE_TEXT_H

#include <stddef.h>

#include "base/failure.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    char text[32];
} short_text;

/* A line that is put together piece by piece. Whatever does not fit is cut off. */
typedef struct {
    char text[512];
} phrase;

PRINTF_LIKE(2) void phrase_add(phrase *p, const char *format, ...);

/* The shortest decimal that reads back as exactly x. */
short_text text_number(double x);

/* For example "21.4 MB". */
short_text text_bytes(double bytes);

/* For example "14.2 ms" or "3 min 20 s". */
short_text text_duration(double seconds);

/* A new string that the caller frees, or NULL if there is no memory. */
PRINTF_LIKE(1) char *text_format(const char *format, ...);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);

bool text_ends_with(const char *text, const char *end);

/* The number of letters to insert, delete, replace or swap to get from a to b, ignoring case. */
size_t text_distance(const char *a, const char *b);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
