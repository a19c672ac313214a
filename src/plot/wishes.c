#include "plot/wishes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "expr/parse.h"
#include "plan/encoding.h"
#include "plot/medium.h"
#include "plot/typeset.h"

enum { LONGEST_TEXT = 300, LEAST_PIXELS = 200, MOST_PIXELS = 8000 };

const char *const side_options[] = {"x", "y", "color"};
const char *const side_range_options[] = {"xrange", "yrange", "crange"};

static bool read_end(char *text, double *end, failure *why) {
    text = text_trim(text);
    return !*text || parse_value(text, end, why);
}

static bool read_spacing(side_wish *w, char *word) {
    word = text_trim(word);
    w->spacing = strcasecmp(word, "log") == 0      ? AS_LOGARITHMIC
                 : strcasecmp(word, "linear") == 0 ? AS_LINEAR
                                                   : AS_USUAL;
    return w->spacing != AS_USUAL;
}

static bool read_parts(side_wish *w, char *rest, failure *why) {
    char *low = strsep(&rest, ":"), *high = strsep(&rest, ":");
    if (!high && read_spacing(w, low))
        return true;
    if (!high || (rest && !read_spacing(w, rest)))
        return REFUSE(why, "write FROM:TO, as in 1.5:2, or FROM:TO:log; either end may be empty");
    if (!read_end(low, &w->range.low, why) || !read_end(high, &w->range.high, why))
        return false;
    if (w->range.low >= w->range.high)
        return REFUSE(why, "a range must rise");
    if (span_magnitude(w->range) > 1e200 || span_width(w->range) < 1e-200 ||
        span_width(w->range) < 1e-13 * span_magnitude(w->range))
        return REFUSE(why, "the range is too narrow or too wide to draw");
    return w->spacing != AS_LOGARITHMIC || !(w->range.low <= 0 || w->range.high <= 0) ||
           REFUSE(why, "a logarithmic range must be positive");
}

static bool read_range(side_wish *w, const char *flag, const char *text, failure *why) {
    w->range = (span){NAN, NAN}, w->ranged = text != NULL;
    char *copy = text ? allocated(strdup(text), why) : NULL;
    const bool ok =
        !text || (copy && (read_parts(w, copy, why) || FAIL_AT(why, "--%s %.100s: ", flag, text)));
    free(copy);
    return ok;
}

static bool read_text(phrase *out, const char *flag, const char *text, failure *why) {
    if (!text || !*text)
        return true;
    char *decoded = encoding_decode(text, strlen(text), flag, why);
    if (!decoded)
        return false;
    for (char *c = decoded; *c; c++)
        *c = (char)(iscntrl((unsigned char)*c) ? ' ' : *c);
    const bool fits = strlen(decoded) <= LONGEST_TEXT;
    phrase_add(out, AS_TYPED "%s", decoded);
    free(decoded);
    return fits || REFUSE(why, "%s: the text is over the limit of %d bytes", flag, LONGEST_TEXT);
}

/* 0 for an unknown unit. */
static double pixels_in(const char *unit) {
    static const struct {
        const char *name;
        double pixels;
    } units[] = {{"", 1},
                 {"px", 1},
                 {"in", PIXELS_PER_INCH},
                 {"cm", PIXELS_PER_INCH / 2.54},
                 {"mm", PIXELS_PER_INCH / 25.4}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcasecmp(unit, units[i].name) == 0)
            return units[i].pixels;
    return 0;
}

/* strtod alone would take 0x400 for one number. */
static double read_length(const char **text) {
    short_text digits;
    char *end = NULL;
    const size_t length = strspn(*text, "0123456789. ");
    snprintf(digits.text, sizeof digits.text, "%.*s", (int)length, *text);
    const double number = strtod(text_trim(digits.text), &end);
    *text += length;
    return length > 0 && !*end ? number : NAN;
}

static bool read_size(wishes *w, const char *text, failure *why) {
    w->width = USUAL_WIDTH, w->height = USUAL_HEIGHT;
    if (!text)
        return true;
    const char *rest = text;
    const double width = read_length(&rest);
    const bool crossed = *rest && strchr("xX*", *rest);
    rest += crossed;
    const double height = read_length(&rest), unit = pixels_in(rest);
    if (!crossed || isnan(width + height) || unit == 0)
        return REFUSE(why,
                      "--size %.60s: write WxH in pixels, as in 800x600, or 3.4x2.4in, or "
                      "8.6x6cm",
                      text);
    w->width = round(width * unit), w->height = round(height * unit);
    return (fmin(w->width, w->height) >= LEAST_PIXELS &&
            fmax(w->width, w->height) <= MOST_PIXELS) ||
           REFUSE(why,
                  "--size %.60s: each side must be %d to %d pixels, or %d to %d inches, as in "
                  "3.4x2.4in",
                  text, LEAST_PIXELS, MOST_PIXELS, LEAST_PIXELS / PIXELS_PER_INCH,
                  MOST_PIXELS / PIXELS_PER_INCH);
}

bool wishes_read(wishes *w, const settings *s, failure *why) {
    static const char *const label_flags[] = {"--xlabel", "--ylabel"};
    *w = (wishes){.titled = s->figures.title != NULL,
                  .figure = s->figures.figure,
                  .script = s->figures.script};
    for (side_id side = 0; side < SIDES; side++)
        if (!read_range(&w->sides[side], side_range_options[side], s->figures.ranges[side], why))
            return false;
    for (size_t side = 0; side < COUNT_OF(label_flags); side++) {
        w->sides[side].labelled = s->figures.labels[side] != NULL;
        if (!read_text(&w->sides[side].label, label_flags[side], s->figures.labels[side], why))
            return false;
    }
    if (w->script && s->format == FORMAT_TERM)
        return REFUSE(why, "--script is for pictures; choose --format png, pdf or svg");
    return read_text(&w->title, "--title", s->figures.title, why) &&
           read_size(w, s->figures.size, why);
}

side_wish *wishes_claim(wishes *w, side_id side, const char *quantity) {
    if (!w || !quantity)
        return NULL;
    side_wish *own = &w->sides[side];
    if (!*own->quantity.text)
        phrase_add(&own->quantity, "%s", quantity);
    return w->alike || strcmp(own->quantity.text, quantity) == 0 ? own : NULL;
}

span wish_range(const side_wish *w, span usual) {
    if (!w)
        return usual;
    span out = {isnan(w->range.low) ? usual.low : w->range.low,
                isnan(w->range.high) ? usual.high : w->range.high};
    /* The one end that is given may lie beyond all the data. */
    if (out.low >= out.high && isnan(w->range.high))
        out.high = out.low + fmax(span_width(usual), fabs(out.low) / 2);
    else if (out.low >= out.high && isnan(w->range.low))
        out.low = out.high - (out.high > 0 ? out.high / 2 : fmax(span_width(usual), -out.high / 2));
    return out;
}
