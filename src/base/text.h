/* Small helpers for strings and for numbers as text. */
#pragma once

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

/* The first comma outside brackets, or NULL; and strsep at that comma. */
char *text_find_comma(const char *text);
char *text_take_entry(char **list);

bool text_ends_with(const char *text, const char *end);

/* The search for what a name is a slip for. Set `wrong`, zero the rest, and offer candidates. */
typedef struct {
    const char *wrong;
    short_text nearest; /* empty unless one is near enough */
    size_t distance;
} suggestion;

void suggest(suggestion *s, const char *candidate);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
