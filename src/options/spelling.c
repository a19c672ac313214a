#include "options/spelling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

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

/* Papers write the forcing frequency as Ω as often as ω, so on its own it is omega. Gives the
 * number of those. */
static size_t transcribe(const char *text, char *out) {
    size_t capitals = 0;
    bool raised = false;
    char *to = out;
    while (*text) {
        const spelling *power = FIND(superscripts, text);
        const spelling *s = power ? power : FIND(symbols, text);
        s = s ? s : FIND(blanks, text);
        if (power && !raised)
            *to++ = '^';
        raised = power != NULL;
        if (!s) {
            *to++ = *text++;
            continue;
        }
        text += strlen(s->typed);
        const spelling *next = FIND(symbols, text);
        const bool frequency = strcmp(s->plain, "Omega") == 0 && (to == out || !in_name(to[-1])) &&
                               !in_name(*(next ? next->plain : text));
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
    char *plain = calloc(strlen(text) * MOST_GROWTH + 1, 1);
    if (!plain) {
        (void)NO_MEMORY(why);
        return NULL;
    }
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
