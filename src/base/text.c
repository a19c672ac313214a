#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"

void phrase_add(phrase *p, const char *format, ...) {
    const size_t used = strlen(p->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->text + used, sizeof p->text - used, format, arguments);
    va_end(arguments);
}

short_text text_number(double x) {
    short_text out;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(out.text, sizeof out.text, "%.*g", digits, x);
        if (strtod(out.text, NULL) == x)
            break;
    }
    return out;
}

short_text text_bytes(double bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    short_text out;
    snprintf(out.text, sizeof out.text, "%.3g %s", bytes, units[unit]);
    return out;
}

short_text text_duration(double seconds) {
    short_text out;
    const double whole = round(seconds), minutes = floor(whole / 60);
    if (seconds < 0.9995)
        snprintf(out.text, sizeof out.text, "%.4g ms", seconds * 1e3);
    else if (whole < 60)
        snprintf(out.text, sizeof out.text, "%.3g s", seconds);
    else if (minutes < 60)
        snprintf(out.text, sizeof out.text, "%.0f min %.0f s", minutes, fmod(whole, 60));
    else
        snprintf(out.text, sizeof out.text, "%.6g h %.0f min", floor(minutes / 60),
                 fmod(minutes, 60));
    return out;
}

char *text_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

char *text_find_comma(const char *text) {
    for (int depth = 0; *text && (depth > 0 || *text != ','); text++)
        depth += (*text == '(') - (*text == ')');
    return *text ? (char *)text : NULL;
}

char *text_take_entry(char **list) {
    char *entry = *list, *comma = text_find_comma(entry);
    if (comma)
        *comma = '\0';
    *list = comma ? comma + 1 : NULL;
    return entry;
}

bool text_ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The number of letters to insert, delete, replace or swap to get from a to b, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 32 };
    const size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t k = 0; k <= columns; k++) {
            if (i == 0 || k == 0) {
                cost[i][k] = i + k;
                continue;
            }
            cost[i][k] = size_min(size_min(cost[i - 1][k], cost[i][k - 1]) + 1,
                                  cost[i - 1][k - 1] + !alike(a[i - 1], b[k - 1]));
            if (i > 1 && k > 1 && alike(a[i - 1], b[k - 2]) && alike(a[i - 2], b[k - 1]))
                cost[i][k] = size_min(cost[i][k], cost[i - 2][k - 2] + 1);
        }
    return cost[rows][columns];
}

void suggest(suggestion *s, const char *candidate) {
    const size_t length = strlen(s->wrong);
    const size_t own = strlen(candidate);
    const bool spelt_out =
        length > own && length <= own + 2 && isalpha((unsigned char)s->wrong[own]);
    const size_t shared = spelt_out ? own : length;
    const bool abbreviates = shared > 2 && strncasecmp(s->wrong, candidate, shared) == 0;
    const size_t distance =
        size_min(edit_distance(s->wrong, candidate), abbreviates ? 1 : SIZE_MAX);
    if (distance > 1 + own / 4 || (*s->nearest.text && distance >= s->distance))
        return;
    snprintf(s->nearest.text, sizeof s->nearest.text, "%s", candidate);
    s->distance = distance;
}
