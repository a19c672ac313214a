#include "plan/value.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/portable.h"
#include "base/text.h"
#include "expr/parse.h"

/* Longer ranges are worked out entry by entry, so that memory does not grow with the sweep. */
enum { LONGEST_STORED_RANGE = 100000 };

static const char *const DIGITS = "0123456789";

static double range_entry(const value *v, size_t i) {
    if (i == 0 || i + 1 == v->count)
        return i == 0 ? v->from : v->to;
    /* Weighing both ends alike puts the middle of a symmetric range exactly on zero. */
    const double last = (double)(v->count - 1), left = last - (double)i, right = (double)i;
    if (v->kind == VALUE_LOG_RANGE)
        return same_exp((same_log(v->from) * left + same_log(v->to) * right) / last);
    const double sum = v->from * left + v->to * right;
    return isfinite(sum) ? sum / last : v->from * (left / last) + v->to * (right / last);
}

/* 0.30000000000000004 becomes 0.3, so that typing the value again gives the same point. */
static double tidy(double x, double rounding) {
    char text[32];
    snprintf(text, sizeof text, "%.12g", x);
    const double short_x = strtod(text, NULL);
    if (fabs(x) <= rounding)
        return 0;
    return fabs(short_x - x) <= rounding ? short_x : x;
}

static bool store_range(value *v, failure *why) {
    if (v->count > LONGEST_STORED_RANGE)
        return true;
    v->list = malloc(v->count * sizeof *v->list);
    if (!v->list)
        return NO_MEMORY(why);
    const double end = fmax(fabs(v->from), fabs(v->to));
    const double spacing = (v->to - v->from) / (double)v->count;
    for (size_t i = 0; i < v->count; i++) {
        const double x = range_entry(v, i);
        const double rounding = v->kind == VALUE_LOG_RANGE ? x * 0x1p-49 : end * 0x1p-52;
        const bool inner = i > 0 && i + 1 < v->count;
        v->list[i] = inner ? tidy(x, fmin(rounding, spacing / 64)) : x;
    }
    return true;
}

/* Offers ours for what a refused range may have meant: one that falls, or MATLAB's FROM:STEP:TO. */
static bool refuse_range(const char *cause, const value *v, double count, failure *why) {
    enum { FEW = 10 }; /* a larger whole number is a count, unless the step fits it exactly */
    const double step = fabs(v->to), low = fmin(v->from, count), high = fmax(v->from, count);
    const double exact = (count - v->from) / v->to, steps = floor(exact + 1e-9);
    const bool falls = v->to < v->from && count >= 2 && count == floor(count);
    phrase hints = {0};
    if (falls)
        phrase_add(&hints, "; for %.0f values from %s down to %s, write %s:%s:%.0f%s", count,
                   text_number(v->from).text, text_number(v->to).text, text_number(v->to).text,
                   text_number(v->from).text, count, v->kind == VALUE_LOG_RANGE ? ":log" : "");
    if (v->kind == VALUE_RANGE && steps >= 2 && steps < MAX_POINTS &&
        (!falls || count <= FEW || exact - steps < 1e-9)) {
        const double last = tidy(v->from + steps * v->to, fmax(fabs(low), fabs(high)) * 1e-12);
        phrase_add(&hints, "; for steps of %s %s to %s, write %s:%s:%.0f", text_number(step).text,
                   v->to > 0 ? "up" : "down", text_number(count).text,
                   text_number(fmin(v->from, last)).text, text_number(fmax(v->from, last)).text,
                   steps + 1);
    }
    return REFUSE(why, "a range is FROM:TO:COUNT and %s%s", cause, hints.text);
}

static bool check_range(const value *v, double count, failure *why) {
    const double matlab_steps = (1 - v->from) / v->to;
    if (v->to < v->from || (v->to == v->from && count != 1))
        return refuse_range("must rise", v, count, why);
    if (count != floor(count))
        return refuse_range("needs a whole count", v, count, why);
    if (count < 1)
        return refuse_range("needs a count of at least 1", v, count, why);
    if (count == 1 && v->to > v->from && matlab_steps > 1.5 &&
        fabs(matlab_steps - round(matlab_steps)) < 1e-9)
        return refuse_range("this one would hold a single point", v, count, why);
    if (count > MAX_POINTS)
        return REFUSE(why, "the count is over the limit of %.0f points", MAX_POINTS);
    if (v->kind == VALUE_LOG_RANGE && v->from <= 0)
        return REFUSE(why, "a log range must start above 0");
    return true;
}

static bool parse_range(char *text, value *v, failure *why) {
    if (text_find_comma(text))
        return REFUSE(why, "a range FROM:TO:COUNT has no commas; write decimals with a point");
    char *fields[5] = {NULL};
    size_t found = 0;
    while (text && found < COUNT_OF(fields))
        fields[found++] = text_trim(strsep(&text, ":"));
    if (found < 3 || found > 4 || (found == 4 && strcasecmp(fields[3], "log") != 0))
        return REFUSE(why, "a range is FROM:TO:COUNT or FROM:TO:COUNT:log, as in 0.1:3:4096");
    double count = 0;
    v->kind = found == 4 ? VALUE_LOG_RANGE : VALUE_RANGE;
    if (!parse_value(fields[0], &v->from, why) || !parse_value(fields[1], &v->to, why) ||
        !parse_value(fields[2], &count, why) || !check_range(v, count, why))
        return false;
    v->count = (size_t)count;
    return store_range(v, why);
}

/* 1,88 and -1,5e-3 could each be one number or two. */
static bool refuse_decimal_comma(const char *text, failure *why) {
    const char *digits = text + strspn(text, "+-"), *gap = digits + strspn(digits, DIGITS);
    const char *comma = gap + strspn(gap, " \t");
    if (gap == digits || *comma != ',')
        return true;
    const char *second = comma + 1 + strspn(comma + 1, " \t"),
               *rest = second + strspn(second, DIGITS);
    const bool exponent = (*rest == 'e' || *rest == 'E') && !strchr(rest, ',');
    if (rest == second || (*rest && !exponent))
        return true;
    const int left = (int)(gap - text), right = (int)(rest - second);
    return REFUSE(why,
                  "the comma is ambiguous: for a decimal comma write %.*s.%s, and for a list of "
                  "two values write %.*s.0,%.*s.0%s",
                  left, text, second, left, text, right, second, rest);
}

/* 0,2, 0,3 is likely two numbers, and 1,000,000 one. */
static bool refuse_mixed_commas(const char *text, failure *why) {
    bool tight = false, spaced = false, padded = false;
    for (const char *c = text_find_comma(text); c; c = text_find_comma(c + 1)) {
        tight = tight || isdigit((unsigned char)c[1]);
        spaced = spaced || c[1] == ' ';
        padded = padded || (c[1] == '0' && isdigit((unsigned char)c[2]));
    }
    if (!padded && (strchr(text, '.') || !tight || !spaced))
        return true;
    return REFUSE(why, "the commas are ambiguous: write decimals with a point and thousands with "
                       "no separator, as in 0.2,0.35,1000");
}

static bool parse_list(char *text, value *v, failure *why) {
    if (!refuse_decimal_comma(text, why) || !refuse_mixed_commas(text, why))
        return false;
    v->kind = VALUE_LIST;
    for (const char *comma = text; (comma = text_find_comma(comma)); comma++)
        v->count++;
    v->list = malloc(v->count * sizeof *v->list);
    if (!v->list)
        return NO_MEMORY(why);
    v->from = INFINITY, v->to = -INFINITY;
    for (size_t i = 0; i < v->count; i++) {
        const char *entry = text_take_entry(&text);
        if (!parse_value(entry, &v->list[i], why))
            return FAIL_AT(why, "entry %zu of the list: ", i + 1);
        if (v->list[i] == 0) /* which keeps its sign, as it was printed */
            v->list[i] = copysign(0, strtod(entry, NULL));
        v->from = fmin(v->from, v->list[i]), v->to = fmax(v->to, v->list[i]);
    }
    return true;
}

bool value_parse(const char *text, value *v, failure *why) {
    *v = (value){.kind = VALUE_SINGLE, .count = 1};
    char *copy = strdup(text);
    if (!copy)
        return NO_MEMORY(why);
    bool ok = false;
    if (strchr(copy, ':')) {
        ok = parse_range(copy, v, why);
    } else if (text_find_comma(copy)) {
        ok = parse_list(text_trim(copy), v, why);
    } else {
        ok = parse_value(copy, &v->from, why);
        v->to = v->from;
    }
    free(copy);
    if (!ok)
        value_free(v);
    return ok;
}

bool value_of_numbers(const double *numbers, size_t count, value *v, failure *why) {
    /* A list of one would be printed as a single number, which makes no axis. */
    *v = (value){count == 1 ? VALUE_RANGE : VALUE_LIST, count, INFINITY, -INFINITY, NULL};
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i]))
            return REFUSE(why, "the entry at index %zu is not a finite number", i);
        v->from = fmin(v->from, numbers[i]), v->to = fmax(v->to, numbers[i]);
    }
    if (count == 0)
        return REFUSE(why, "the list is empty");
    if (!(v->list = allocated(malloc(count * sizeof *numbers), why)))
        return false;
    memcpy(v->list, numbers, count * sizeof *numbers);
    return true;
}

void value_free(value *v) {
    free(v->list);
    v->list = NULL;
}

double value_at(const value *v, size_t i) {
    return v->list ? v->list[i] : range_entry(v, i);
}

bool value_rises(const value *v) {
    for (size_t i = 1; (v->kind == VALUE_LIST || v->kind == VALUE_COLUMN) && i < v->count; i++)
        if (v->list[i] <= v->list[i - 1])
            return false;
    return true;
}

void value_print(const value *v, FILE *out) {
    if (v->kind == VALUE_LIST) {
        for (size_t i = 0; i < v->count; i++) {
            const short_text entry = text_number(v->list[i]);
            const char *point = i == 0 && !strchr(entry.text, '.') ? ".0" : "";
            const size_t mantissa = strcspn(entry.text, "e");
            fprintf(out, "%s%.*s%s%s", i ? "," : "", (int)mantissa, entry.text, point,
                    entry.text + mantissa);
        }
        return;
    }
    fputs(text_number(v->from).text, out);
    if (v->kind != VALUE_SINGLE)
        fprintf(out, ":%s:%zu%s", text_number(v->to).text, v->count,
                v->kind == VALUE_LOG_RANGE ? ":log" : "");
}
