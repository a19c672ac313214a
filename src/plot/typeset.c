#include "plot/typeset.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct {
    const char *plain, *typeset;
} glyph;

static const glyph letters[] = {
    {"alpha", "α"}, {"beta", "β"},  {"gamma", "γ"}, {"delta", "δ"}, {"epsilon", "ε"},
    {"zeta", "ζ"},  {"eta", "η"},   {"theta", "θ"}, {"kappa", "κ"}, {"lambda", "λ"},
    {"mu", "μ"},    {"nu", "ν"},    {"xi", "ξ"},    {"pi", "π"},    {"rho", "ρ"},
    {"sigma", "σ"}, {"tau", "τ"},   {"phi", "ϕ"},   {"chi", "χ"},   {"psi", "ψ"},
    {"omega", "ω"}, {"Gamma", "Γ"}, {"Delta", "Δ"}, {"Theta", "Θ"}, {"Lambda", "Λ"},
    {"Sigma", "Σ"}, {"Phi", "Φ"},   {"Psi", "Ψ"},   {"Omega", "Ω"}, {"phase", "φ"},
};

/* Fonts place these dots better than combining ones. */
static const char dotted_letters[] = "xywz";
static const char *const dotted[][2] = {{"ẋ", "ẍ"}, {"ẏ", "ÿ"}, {"ẇ", "ẅ"}, {"ż", "z\u0308"}};

/* The first that matches is taken. */
static const glyph signs[] = {
    {"+-", "±"},  {"-", "−"},        {"**", "^"},     {"*", "·"},
    {"...", "…"}, {"sqrt(t)", "√t"}, {"sqrt(", "√("}, {"Poincare ", "Poincaré "},
};

static const char *const lowered[] = {"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};
static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};

size_t typeset_word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static void add_digits(phrase *out, const char *digits, const char *const shapes[10]) {
    for (; isdigit((unsigned char)*digits); digits++)
        phrase_add(out, "%s", shapes[*digits - '0']);
}

/* Empty unless the stem is one letter, Latin or Greek. */
static phrase find_letter(const char *stem, size_t length) {
    phrase out = {0};
    if (length == 1)
        phrase_add(&out, "%c", *stem);
    for (const glyph *g = letters; g < letters + COUNT_OF(letters); g++)
        if (strlen(g->plain) == length && strncmp(stem, g->plain, length) == 0)
            phrase_add(&out, "%s", g->typeset);
    return out;
}

/* Each of these three adds what the text starts with and returns its length, or else 0. */
static size_t add_word(phrase *out, const char *text) {
    const size_t digits = strspn(text, DIGITS);
    const bool times_pi = digits && strncmp(text + digits, "pi", 2) == 0;
    const size_t length = times_pi ? digits : typeset_word_length(text),
                 stem = strcspn(text, DIGITS "_");
    const size_t index = stem + 1 < length && text[stem] == '_' ? stem + 1 : stem;
    const phrase letter = find_letter(text, stem < length ? stem : length);
    if (!length || !*letter.text ||
        (index < length && index + strspn(text + index, DIGITS) < length)) {
        phrase_add(out, "%.*s", (int)length, text);
        return length;
    }
    const size_t dots = text[length] != '\'' ? 0 : text[length + 1] != '\'' ? 1 : 2;
    const char *ready = strchr(dotted_letters, *letter.text);
    if (dots && ready)
        phrase_add(out, "%s", dotted[ready - dotted_letters][dots - 1]);
    else
        phrase_add(out, "%s%s", letter.text, (const char *[]){"", "\u0307", "\u0308"}[dots]);
    if (index < length)
        add_digits(out, text + index, lowered);
    return length + dots;
}

static size_t add_power(phrase *out, const char *text) {
    const size_t sign = *text == '^' ? 1 : strncmp(text, "**", 2) == 0 ? 2 : 0;
    const size_t start = sign + (sign && text[sign] == '-');
    const size_t digits = sign ? strspn(text + start, DIGITS) : 0;
    const char *after = text + start + digits;
    if (!digits || (*after && strchr(".eE^", *after)) || strncmp(after, "**", 2) == 0)
        return 0;
    phrase_add(out, "%s", start > sign ? "⁻" : "");
    add_digits(out, text + start, raised);
    return start + digits;
}

static size_t add_sign(phrase *out, const char *text) {
    for (const glyph *g = signs; g < signs + COUNT_OF(signs); g++)
        if (strncmp(text, g->plain, strlen(g->plain)) == 0) {
            phrase_add(out, "%s", g->typeset);
            return strlen(g->plain);
        }
    return 0;
}

phrase typeset(const char *plain) {
    phrase out = {0};
    if (typeset_is_spared(plain)) {
        phrase_add(&out, "%s", plain + 1);
        return out;
    }
    while (*plain) {
        size_t length = add_power(&out, plain);
        length = length ? length : add_sign(&out, plain);
        length = length ? length : add_word(&out, plain);
        if (!length)
            phrase_add(&out, "%c", *plain);
        plain += length ? length : 1;
    }
    return out;
}

double typeset_width(const char *plain) {
    const phrase text = typeset(plain);
    double width = 0;
    for (const char *next = text.text; *next; next++) {
        const bool continues = (*next & 0xc0) == 0x80;
        if (strchr(" .,;:'()/fijlrt", *next))
            width += 0.38;
        else if (strchr("=+^mwMW", *next))
            width += 0.95;
        else if (!continues)
            width += isupper((unsigned char)*next) ? 0.76 : 0.64;
    }
    return width;
}
