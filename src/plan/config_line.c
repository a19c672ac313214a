#include "plan/config_line.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "plan/settings.h"
#include "plan/spelling.h"

/* What may start a comment depends on what it would cut short. */
typedef enum { IN_A_VALUE, IN_AN_EQUATION, IN_FREE_TEXT } context;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static char *after_blanks(char *text) {
    while (spelling_blank(text))
        text += spelling_blank(text);
    return text;
}

/* A semicolon parts equations, a path or a caption may hold any sign, and 5 % is not 5. */
static bool starts_comment(const char *c, bool after_blank, context in) {
    if (*c == '#' || (*c == ';' && in != IN_AN_EQUATION))
        return after_blank || in != IN_FREE_TEXT;
    if (in == IN_AN_EQUATION && starts_with(c, "!="))
        return false;
    const size_t sign = starts_with(c, "//") ? 2 : (*c == '%' || *c == '!');
    return sign && after_blank && c[sign] && (in != IN_FREE_TEXT || spelling_blank(c + sign));
}

static char *find_comment(char *text, bool after_blank, context in) {
    while (*text && !starts_comment(text, after_blank, in)) {
        const size_t blank = spelling_blank(text);
        after_blank = blank > 0;
        text += blank ? blank : 1;
    }
    return text;
}

static bool is_over(char *rest, context in) {
    rest = after_blanks(rest);
    return !*rest || starts_comment(rest, true, in);
}

/* Word processors curl quotes either way, so only single and double ones are told apart. */
static size_t quote_at(const char *text, bool single) {
    static const char *const quotes[2][3] = {{"\"", "“", "”"}, {"'", "‘", "’"}};
    for (size_t i = 0; i < COUNT_OF(quotes[0]); i++)
        if (starts_with(text, quotes[single][i]))
            return strlen(quotes[single][i]);
    return 0;
}

static size_t any_quote_at(const char *text) {
    return quote_at(text, false) + quote_at(text, true);
}

/* The closing quote is the first with nothing but a comment after it, so primes stay inside. */
static char *unquote(char *text, context in) {
    const bool single = quote_at(text, true) > 0;
    char *inside = text + any_quote_at(text);
    for (char *c = inside; *c; c++)
        if (quote_at(c, single) && is_over(c + quote_at(c, single), single ? in : IN_A_VALUE)) {
            *c = '\0';
            return inside;
        }
    return NULL;
}

static bool is_list_in_semicolons(const char *comment) {
    const size_t length = strcspn(comment, "#");
    return *comment == ';' && strspn(comment, "0123456789.,;+-eE \t") == length &&
           strcspn(comment, "0123456789") < length;
}

/* MATLAB's omega=1; gamma=2. A remark has more words than that, or is about the line's own
 * key. Keys that are no options may be an equation's constants or starts. */
static bool is_setting_after_semicolon(const char *comment, const option *own) {
    char key[NAME_SIZE + 1] = "";
    int end = 0;
    if (sscanf(comment, "; %24[^= \t] = %*[^; \t] %n", key, &end) != 1 || end == 0)
        return false;
    const option *o = option_find(key);
    return strchr(";#", comment[end]) && (o ? o != own : !own || text_ends_with(key, "0"));
}

static context context_of(const option *o) {
    if (o && option_is_verbatim(o))
        return IN_FREE_TEXT;
    return o && (strcmp(o->name, "equation") == 0 || o->kind == OPTION_STATEMENTS) ? IN_AN_EQUATION
                                                                                   : IN_A_VALUE;
}

static const option *option_of(const char *key, const ode_system *system) {
    const option *o = option_find(key);
    const bool own = system && (system_takes(system, key) || system_defines(system, key));
    return o && own && option_is_newer(o) ? NULL : o;
}

static bool take_text(char *rest, const option *o, config_line *out, failure *why) {
    const context in = context_of(o);
    char *text = after_blanks(rest);
    if (any_quote_at(text)) {
        out->text = unquote(text, in);
        return out->text ||
               REFUSE(why, "%.60s: the closing quote is missing, or more follows it", out->key);
    }
    char *comment = find_comment(text, text > rest, in);
    if ((!o || o->kind == OPTION_VALUE || o->kind == OPTION_ASSIGNMENT) &&
        is_list_in_semicolons(comment))
        return REFUSE(why,
                      "%.60s = %.60s: the semicolon is ambiguous: for a list write commas, and "
                      "for a comment write #",
                      out->key, text);
    if (is_setting_after_semicolon(comment, o))
        return REFUSE(why,
                      "%.60s = %.60s: the semicolon is ambiguous: give each setting a line of its "
                      "own, and for a comment write #",
                      out->key, text);
    *comment = '\0';
    out->text = spelling_trim(text);
    return true;
}

static bool is_header(char *line) {
    char *end = *line == '[' ? strchr(line, ']') : NULL;
    return end && is_over(end + strspn(end, "]"), IN_A_VALUE);
}

bool config_line_split(char *line, const ode_system *system, config_line *out, failure *why) {
    *out = (config_line){0};
    line = spelling_trim(line);
    if (!line[strspn(line, "-=%!/")] || is_over(line, IN_A_VALUE) || is_header(line))
        return true;
    /* A tab alone parts two columns that were pasted from a spreadsheet. */
    char *end = line + strcspn(line, "=:\t"), *rest = after_blanks(end);
    if (!*end || find_comment(line, true, IN_A_VALUE) < end)
        return REFUSE(why, "\"%.60s\" is not of the form key = value", line);
    rest = *rest == '=' || *rest == ':' ? rest + 1 : end + 1;
    *end = '\0';
    char *key = spelling_trim(line + strspn(line, "-"));
    char *quoted = any_quote_at(key) ? unquote(key, IN_A_VALUE) : NULL;
    out->key = quoted ? quoted : key, out->dashed = *line == '-';
    if (!*out->key)
        return REFUSE(why, "the key is missing; a line has the form key = value");
    return take_text(rest, option_of(out->key, system), out, why);
}
