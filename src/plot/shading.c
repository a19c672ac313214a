#include "plot/shading.h"

#include <string.h>

#include "plan/table.h"

enum { SHADES = 96, LAST_CLASS = 18 };

/* MEGNO grows without bound on a chaotic orbit, and would hide all near its 2 on a torus. */
#define CHAOTIC_MEGNO 8

static const column *column_of(const shading *s) {
    return s->quantity.kind == QUANTITY_DATASET ? &s->quantity.plan->columns.at[s->quantity.column]
                                                : NULL;
}

static bool is_column(const shading *s, column_id id) {
    return column_of(s) && s->quantity.column == id;
}

static bool is_own_of_table(const shading *s, table_column c) {
    return s->quantity.plan->followed_count > 0 &&
           is_column(s, table_column_id(s->quantity.plan, c));
}

static const char *const *class_names(const shading *s) {
    return column_of(s)       ? column_of(s)->flags
           : s->quantity.axis ? axis_flags(s->quantity.axis)
                              : NULL;
}

shading shading_begin(const quantity *q) {
    shading s = {
        .quantity = *q, .label = quantity_label(q), .values = EMPTY_SPAN, .positive = EMPTY_SPAN};
    s.classed = class_names(&s) || is_column(&s, COLUMN_PERIOD) ||
                is_column(&s, COLUMN_ATTRACTOR) || is_own_of_table(&s, TABLE_BRANCH) ||
                is_own_of_table(&s, TABLE_STABLE);
    return s;
}

/* From -1, for no attractor. */
static int class_of(const shading *s, double x) {
    return (int)fmin(fmax(x, -1), is_column(s, COLUMN_PERIOD) ? LAST_INKED_PERIOD : LAST_CLASS);
}

void shading_add(shading *s, double x) {
    span_add(&s->values, x);
    span_add(&s->positive, x > 0 ? x : NAN);
    if (s->classed && isfinite(x))
        s->classes |= (uint64_t)1 << (class_of(s, x) + 1);
}

/* Signs are told apart where both are well represented. */
static bool has_both_signs(span values) {
    return fmin(-values.low, values.high) > 0.25 * span_magnitude(values);
}

static span usual_range(const shading *s, bool logarithmic, bool diverging) {
    span range = logarithmic ? s->positive : s->values;
    if (diverging) {
        const double limit = span_is_empty(range) ? 1 : fmax(span_magnitude(range), 1e-12);
        return (span){-limit, limit};
    }
    if (column_of(s) && column_of(s)->role == ROLE_MEGNO && !logarithmic &&
        range.low < CHAOTIC_MEGNO)
        range = (span){0, fmin(fmax(range.high, 2), CHAOTIC_MEGNO)};
    if (logarithmic && span_is_empty(range))
        return (span){0.1, 10};
    return span_width(range) > 1e-9 * span_magnitude(range) ? range : span_framed(range);
}

void shading_settle(shading *s, const canvas *c) {
    if (s->classed)
        return;
    const side_wish *wish = wishes_claim(c->wishes, SIDE_COLOUR, s->label.text);
    const bool logarithmic = wish && wish->spacing != AS_USUAL
                                 ? wish->spacing == AS_LOGARITHMIC
                                 : quantity_spacing(&s->quantity) == SCALE_LOGARITHMIC;
    const bool is_signed = !logarithmic && !s->on_paper &&
                           (is_column(s, COLUMN_LYAPUNOV) || has_both_signs(s->values));
    const scale bar = scale_wished(c, "cb",
                                   (scale){usual_range(s, logarithmic, is_signed), s->label.text, 8,
                                           logarithmic ? SCALE_LOGARITHMIC : SCALE_EVEN});
    s->range = bar.range, s->logarithmic = bar.spacing == SCALE_LOGARITHMIC;
    s->diverging = is_signed && bar.range.low < 0 && bar.range.high > 0;
}

static ink class_ink(const shading *s, int number) {
    if (is_column(s, COLUMN_REGIME))
        return palette_kind((kind)number);
    if (is_column(s, COLUMN_STATUS))
        return number == STATUS_OK ? palette_period(1)
                                   : palette_kind(kind_of_status((status)number));
    if (is_column(s, COLUMN_PERIOD))
        return number > 0 ? palette_period((unsigned)number) : INK_GREY;
    return number < 0 ? INK_GREY : palette_numbered((size_t)number, (char)('a' + number));
}

ink shading_ink(const shading *s, double x) {
    if (isnan(x))
        return INK_PAPER;
    if (s->classed)
        return class_ink(s, class_of(s, x));
    if (s->diverging) {
        const double half = SHADES / 2.0;
        return palette_diverging(round(half * x / (x < 0 ? -s->range.low : s->range.high)) / half);
    }
    const double share = s->logarithmic ? log(fmax(x, s->range.low) / s->range.low) /
                                              log(s->range.high / s->range.low)
                                        : (x - s->range.low) / span_width(s->range);
    return palette_rising(round(SHADES * share) / SHADES);
}

double shading_edge(const shading *s) {
    return s->classed ? 0.79 : 0.83;
}

void shading_say_colours(canvas *c, const shading *s) {
    if (s->classed || c->medium->text)
        return;
    if (s->diverging)
        palette_say_diverging(c, -s->range.low / span_width(s->range));
    else
        palette_say_rising(c);
    scale_set(c, "cb",
              (scale){s->range, s->label.text, 8, s->logarithmic ? SCALE_LOGARITHMIC : SCALE_EVEN});
    canvas_say(c, "set cblabel offset 1.5,0\n");
}

void shading_prepare(canvas *c, const shading *s) {
    canvas_key(c, s->classed ? KEY_BESIDE : KEY_ABOVE);
    shading_say_colours(c, s);
    if (!s->classed && !c->medium->text)
        canvas_colour_bar(c);
}

static void explain_classes(canvas *c, const shading *s) {
    for (int number = -1; number <= LAST_CLASS; number++) {
        phrase title = {0};
        if (!(s->classes >> (number + 1) & 1))
            continue;
        if (class_names(s))
            phrase_add(&title, "%s", class_names(s)[number]);
        else if (number < is_column(s, COLUMN_PERIOD))
            phrase_add(&title, "no %s", s->label.text);
        else
            phrase_add(&title, "%s %d%s", s->label.text, number,
                       class_of(s, number + 1) == number ? "+" : "");
        canvas_swatch(c, class_ink(s, number), title.text);
    }
}

void shading_explain(canvas *c, const shading *s) {
    if (s->classed) {
        explain_classes(c, s);
    } else if (!c->medium->text) {
        canvas_layer(c);
        canvas_say(c, "NaN with lines lc palette frac 0 notitle");
    } else {
        const double middle = s->diverging     ? 0
                              : s->logarithmic ? sqrt(s->range.low) * sqrt(s->range.high)
                                               : span_middle(s->range);
        const double steps[] = {s->range.low, middle, s->range.high};
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            phrase title = {0};
            phrase_add(&title, "%.2g", steps[i]);
            canvas_swatch(c, shading_ink(s, steps[i]), title.text);
        }
    }
}
