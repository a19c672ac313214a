#include "plan/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROWTH = 4 }; /* "epsilon" for two bytes */

typedef struct {
    const char *typed, *plain;
} spelling;

// clang-format off
static const spelling blanks[] = {
    {"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2004", " "}, {"\u2005", " "},
    {"\u2006", " "}, {"\u2007", " "}, {"\u2008", " "}, {"\u2009", " "}, {"\u200a", " "},
    {"\u202f", " "}, {"\u205f", " "}, {"\u3000", " "},
    {"\u200b", ""}, {"\u200e", ""}, {"\u200f", ""}, {"\u2060", ""}, {"\ufeff", ""}};

/* Capitals that look like Latin ones are left out. Some letters have a second code point. */
static const spelling symbols[] = {
    {"α", "alpha"}, {"β", "beta"}, {"γ", "gamma"}, {"δ", "delta"}, {"ε", "epsilon"},
    {"ϵ", "epsilon"}, {"ζ", "zeta"}, {"η", "eta"}, {"θ", "theta"}, {"ϑ", "theta"}, {"ι", "iota"},
    {"κ", "kappa"}, {"λ", "lambda"}, {"μ", "mu"}, {"\u00b5", "mu"}, {"ν", "nu"}, {"ξ", "xi"},
    {"π", "pi"}, {"ρ", "rho"}, {"ϱ", "rho"}, {"σ", "sigma"}, {"τ", "tau"}, {"υ", "upsilon"},
    {"φ", "phi"}, {"ϕ", "phi"}, {"χ", "chi"}, {"ψ", "psi"}, {"ω", "omega"},
    {"Γ", "Gamma"}, {"Δ", "Delta"}, {"\u2206", "Delta"}, {"Θ", "Theta"}, {"Λ", "Lambda"},
    {"Ξ", "Xi"}, {"Π", "Pi"}, {"Σ", "Sigma"}, {"Φ", "Phi"}, {"Ψ", "Psi"}, {"Ω", "Omega"},
    {"\u2126", "Omega"},
    {"\u2212", "-"}, {"\u2010", "-"}, {"\u2011", "-"}, {"\u2012", "-"}, {"\u2013", "-"},
    {"×", "*"}, {"\u00b7", "*"}, {"\u22c5", "*"}, {"\u2217", "*"}, {"÷", "/"}, {"\u2215", "/"},
    {"\u2032", "'"}, {"\u2019", "'"}, {"\u2033", "''"},
    {"\u0307", "'"}, {"\u0308", "''"}, {"ẋ", "x'"}, {"ẍ", "x''"}, {"ẏ", "y'"}, {"ÿ", "y''"},
    {"ż", "z'"},
    {"₀", "0"}, {"₁", "1"}, {"₂", "2"}, {"₃", "3"}, {"₄", "4"}, {"₅", "5"}, {"₆", "6"}, {"₇", "7"},
    {"₈", "8"}, {"₉", "9"}};

static const spelling superscripts[] = {
    {"⁰", "0"}, {"¹", "1"}, {"²", "2"}, {"³", "3"}, {"⁴", "4"}, {"⁵", "5"}, {"⁶", "6"}, {"⁷", "7"},
    {"⁸", "8"}, {"⁹", "9"}, {"⁻", "-"}};
// clang-format on

static const spelling *find(const spelling *table, size_t count, const char *text) {
    for (size_t i = 0; (unsigned char)*text >= 0x80 && i < count; i++)
        if (strncmp(text, table[i].typed, strlen(table[i].typed)) == 0)
            return &table[i];
    return NULL;
}

#define FIND(table, text) find(table, COUNT_OF(table), text)

size_t spelling_blank(const char *text) {
    const spelling *blank = FIND(blanks, text);
    return blank ? strlen(blank->typed) : isspace((unsigned char)*text) != 0;
}

char *spelling_trim(char *text) {
    while (spelling_blank(text))
        text += spelling_blank(text);
    char *end = text;
    for (char *c = text; *c;)
        if (spelling_blank(c))
            c += spelling_blank(c);
        else
            end = ++c;
    *end = '\0';
    return text;
}

static bool in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The plain spelling of the first character. */
static const char *plain_start(const char *text) {
    const spelling *s = FIND(symbols, text);
    return s ? s->plain : text;
}

static bool is_subscript(const char *text) {
    return FIND(symbols, text) && isdigit((unsigned char)*plain_start(text));
}

static const char *after_invisibles(const char *text) {
    for (const spelling *s; (s = FIND(blanks, text)) && !*s->plain;)
        text += strlen(s->typed);
    return text;
}

static const char *after_superscripts(const char *text) {
    for (const spelling *s; (s = FIND(superscripts, text));)
        text += strlen(s->typed);
    return text;
}

/* Whether a parser would take the start of the text for more of a number that stands before it. */
static bool prolongs_number(const char *text) {
    const char *next = text + (*text && strchr("eEdD", *text));
    const size_t sign = next > text && *next && strchr("+-", *plain_start(next))
                            ? strlen(FIND(symbols, next) ? FIND(symbols, next)->typed : "-")
                            : 0;
    return *text == '.' || isdigit((unsigned char)next[sign]);
}

/* Writes the power that `text` starts with, and returns what follows. A power ends with its
 * superscripts, so x²2 is x^2*2; and a subscript belongs to the name, so x²₁ is x1^2. */
static const char *transcribe_power(const char *text, char **to) {
    const char *rest = after_invisibles(after_superscripts(text));
    for (; is_subscript(rest); rest += strlen(FIND(symbols, rest)->typed))
        *to = stpcpy(*to, plain_start(rest));
    *to = stpcpy(*to, "^");
    for (const spelling *s; (s = FIND(superscripts, text)); text += strlen(s->typed))
        *to = stpcpy(*to, s->plain);
    *to = stpcpy(*to, prolongs_number(rest) ? "*" : "");
    return rest;
}

phrase spelling_doubt(const char *text) {
    enum { LONGEST_POWER = 24 };
    phrase out = {0};
    for (const char *at = text, *end; *at && !*out.text; at = end > at ? end : at + 1) {
        end = after_superscripts(at);
        const char *rest = after_invisibles(end), *base = at;
        if (end == at || end - at > LONGEST_POWER || !prolongs_number(rest))
            continue;
        while (base > text && at - base < LONGEST_POWER && in_name(base[-1]))
            base--;
        char power[LONGEST_POWER], *to = power;
        transcribe_power(at, &to);
        const int before = (int)(at - base), after = 1 + (int)strspn(rest + 1, "0123456789.");
        phrase_add(&out,
                   "%.*s%.*s is read as %.*s%s%.*s; write that, or %.*s%.*s%.*s for one power",
                   (int)(end - base), base, after, rest, before, base, power, after, rest, before,
                   base, (int)(to - power) - 1, power, after, rest);
    }
    return out;
}

/* Papers write the forcing frequency as Ω as often as ω, so on its own it is omega. Gives the
 * number of those. */
static size_t transcribe(const char *text, char *out) {
    size_t capitals = 0;
    char *to = out;
    while (*text) {
        if (FIND(superscripts, text)) {
            text = transcribe_power(text, &to);
            continue;
        }
        const spelling *s = FIND(symbols, text);
        s = s ? s : FIND(blanks, text);
        if (!s) {
            *to++ = *text++;
            continue;
        }
        text += strlen(s->typed);
        const bool frequency = strcmp(s->plain, "Omega") == 0 && (to == out || !in_name(to[-1])) &&
                               !in_name(*plain_start(text));
        capitals += frequency;
        to = stpcpy(to, frequency ? "omega" : s->plain);
    }
    *to = '\0';
    return capitals;
}

static size_t count_word(const char *text, const char *word) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, word)); at++)
        count += (at == text || !in_name(at[-1])) && !in_name(at[strlen(word)]);
    return count;
}

/* Fortran's 1d-3, but not within a name such as k1d2. */
static void respell_exponents(char *text) {
    for (char *c = text; *c;) {
        const size_t mantissa = strspn(c, "0123456789.");
        c += mantissa;
        if (mantissa && (*c == 'd' || *c == 'D') &&
            isdigit((unsigned char)c[1 + (c[1] == '-' || c[1] == '+')]))
            *c = 'e';
        if (!mantissa && !in_name(*c))
            c++;
        else
            while (in_name(*c))
                c++;
    }
}

char *spelling_plain(const char *text, failure *why) {
    char *plain = allocated(calloc(strlen(text) * MOST_GROWTH + 1, 1), why);
    if (!plain)
        return NULL;
    const size_t capitals = transcribe(text, plain);
    if (capitals > 0 && count_word(plain, "omega") > capitals) {
        (void)REFUSE(why, "Ω is ambiguous beside ω or omega, as all three name the forcing "
                          "frequency; if they differ here, call one something else, such as w");
        free(plain);
        return NULL;
    }
    respell_exponents(plain);
    const char *start = text_trim(plain);
    return memmove(plain, start, strlen(start) + 1);
}
