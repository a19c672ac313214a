#include "plan/doubt.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

enum { LONGEST = 100 }; /* a longer text is a list, or no person's typing */

/* The length of a whole number in groups of three, such as 1.000 or 12,345,678; else 0. */
static size_t grouped_length(const char *text, char separator) {
    const size_t lead = strspn(text, DIGITS);
    size_t length = lead;
    while (text[length] == separator && strspn(text + length + 1, DIGITS) == 3)
        length += 4;
    return lead >= 1 && lead <= 3 && *text != '0' && length > lead ? length : 0;
}

/* Only a closing zero is suspect: 6.283 is how anybody would write that number. */
phrase doubt_thousands(const char *text) {
    phrase out = {0};
    const int length = (int)grouped_length(text, '.'), lead = (int)strspn(text, DIGITS);
    if (length == lead + 4 && !text[length] && text[length - 1] == '0') {
        int kept = length;
        while (text[kept - 1] == '0')
            kept--;
        kept -= text[kept - 1] == '.';
        phrase_add(&out, "%s is read as %.*s; write that, or %.*s%s if the point marks thousands",
                   text, kept, text, lead, text, text + lead + 1);
    }
    return out;
}

/* Whether two entries of a list differ in their digits alone, as 1/3 and 2/3 do. */
static bool are_alike(const char *first, const char *second) {
    for (;; first++, second++) {
        first += strspn(first, DIGITS "+-"), second += strspn(second, DIGITS "+-");
        if (*first == ',' || *first != *second)
            return *first == ',' && (*second == ',' || !*second);
    }
}

/* Whether the comma that ends `entry` could be a decimal one within a longer expression. */
static bool could_join(const char *entry, const char *comma) {
    const char *left = comma, *right = comma + 1 + strspn(comma + 1, DIGITS);
    while (left > entry && isdigit((unsigned char)left[-1]))
        left--;
    const bool has_point = (left > entry && left[-1] == '.') || *right == '.';
    const char *before = left - (left > entry && strchr("+-", left[-1]));
    const bool in_exponent = before > entry && tolower((unsigned char)before[-1]) == 'e';
    return left < comma && right > comma + 1 && !has_point && !in_exponent &&
           !are_alike(entry, comma + 1);
}

/* The text with every other comma as a point, if each of those could be one. An entry may have
 * `several`, as 1,5/2,5 has. */
static phrase with_decimal_commas(const char *text, bool several) {
    phrase out = {0};
    phrase_add(&out, "%s", text);
    for (char *entry = out.text; entry;) {
        char *comma = text_find_comma(entry);
        if (!comma || !could_join(entry, comma))
            return (phrase){0};
        *comma = '.';
        char *next = text_find_comma(comma);
        for (entry = comma; next && several && could_join(entry, next);
             next = text_find_comma(next))
            *(entry = next) = '.';
        entry = next ? next + 1 : NULL;
    }
    return out;
}

/* 1.000,5 or 1,500.5 as one number. */
static phrase without_thousands(const char *text, char separator, char point) {
    phrase out = {0};
    const char *digits = text + strspn(text, "+-"),
               *mark = digits + grouped_length(digits, separator);
    if (mark > digits && *mark == point && isdigit((unsigned char)mark[1]) &&
        !strpbrk(mark + 1, ".,"))
        for (const char *c = text; *c; c++)
            if (*c != separator)
                phrase_add(&out, "%c", *c == point ? '.' : *c);
    return out;
}

phrase doubt_value(const char *text) {
    const char *colon = strchr(text, ':'), *third = colon ? strchr(colon + 1, ':') : NULL;
    phrase out = {0};
    if (third) {
        phrase_add(&out, "%.*s", (int)strcspn(third + 1, ":"), third + 1);
        return doubt_thousands(text_trim(out.text));
    }
    if (strlen(text) > LONGEST)
        return out;
    phrase joined = without_thousands(text, '.', ',');
    joined = *joined.text ? joined : without_thousands(text, ',', '.');
    for (int several = 0; several <= 1 && !*joined.text; several++)
        joined = with_decimal_commas(text, several);
    if (!*joined.text)
        return out;
    phrase_add(&out, "%s is read as the list ", text);
    for (const char *c = text; *c; c++)
        phrase_add(&out, *c == ',' ? "%c " : "%c", *c);
    phrase_add(&out, "; write it so, with spaces, or write %s if a comma is part of a number",
               joined.text);
    return out;
}
