#include "plan/numeral.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plan/spelling.h"

static char *after_sign(char *text) {
    return text + (*text == '+' || *text == '-');
}

static char *after_digits(char *text) {
    while (isdigit((unsigned char)*text))
        text++;
    return text;
}

/* Stricter than strtod, which takes nan, inf and hexadecimals. */
static bool read_plain(char *text, numeral *out) {
    char *first = after_sign(text), *mark = after_digits(first);
    const bool marked = *mark == '.' || *mark == ',';
    char *last = after_digits(mark + marked), *end = last;
    if ((*last == 'e' || *last == 'E') && isdigit((unsigned char)*after_sign(last + 1)))
        end = after_digits(after_sign(last + 1));
    if (*end || last - first == marked)
        return false;
    const char typed = *mark;
    if (marked)
        *mark = '.';
    *out = (numeral){strtod(text, NULL), (char)(marked ? typed : '\0'),
                     mark > first && mark - first <= 3 && *first != '0' && last - mark == 4 &&
                         end == last};
    *mark = typed;
    return true;
}

static bool refuse(const char *text, failure *why) {
    if (!*text)
        return REFUSE(why, "the cell is empty; give it a number, or remove its row");
    if (!text[strspn(text, "+-0123456789.,' ")] && strpbrk(text, ".,' ") && strlen(text) > 4)
        return REFUSE(why, "\"%.40s\" is not a number; write thousands with no separator", text);
    return REFUSE(
        why,
        "\"%.40s\" is not a number; write one as 0.25 or -1e-3, or remove the row or the column",
        text);
}

bool numeral_read(char *text, numeral *out, failure *why) {
    bool ok = read_plain(text, out);
    if (!ok) {
        char *plain = spelling_plain(text, why);
        ok = plain && (read_plain(plain, out) || refuse(text, why));
        free(plain);
    }
    return ok && (isfinite(out->number) || REFUSE(why, "%.40s is too large a number", text));
}
