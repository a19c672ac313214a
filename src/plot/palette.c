#include "plot/palette.h"

#include "plot/scale.h"

/* Mostly from the schemes of Okabe and Ito, Paul Tol, and ColorBrewer's RdBu. */
static const ink kind_inks[KIND_COUNT] = {
    [REGIME_UNCLEAR] = INK_GREY,
    [REGIME_PERIODIC] = INK('p', 0x0072b2),
    [REGIME_QUASIPERIODIC] = INK('q', 0x88ccee),
    [REGIME_CHAOTIC] = INK('C', 0xd55e00),
    [REGIME_EQUILIBRIUM] = INK('e', 0x009e73),
    [KIND_ESCAPED] = INK('E', 0x000000),
    [KIND_UNRESOLVED] = INK('U', 0xf0d800),
    [KIND_PENDING] = INK('_', 0x787878),
    [KIND_STOPPED] = INK('s', 0xcc79a7),
    [KIND_UNDEFINED] = INK('N', 0x663300),
};
static const uint32_t numbered[] = {0x4477aa, 0x99ddbb, 0x882255, 0x117733, 0xddbb77,
                                    0x332288, 0xcc88bb, 0x999933, 0x664422};
static const ink diverging[] = {INK('=', 0x2166ac), INK('=', 0x4393c3), INK('-', 0x92c5de),
                                INK('.', 0xf7f7f7), INK('+', 0xf4a582), INK('#', 0xd6604d),
                                INK('#', 0xb2182b)};

static ink blend(ink from, ink to, double share, char glyph) {
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double a = from >> shift & 0xff, b = to >> shift & 0xff;
        rgb |= (uint32_t)(a + share * (b - a) + 0.5) << shift;
    }
    return INK(glyph, rgb);
}

ink palette_kind(kind k) {
    return kind_inks[k];
}

ink palette_numbered(size_t number, char glyph) {
    const size_t round = number / COUNT_OF(numbered);
    return blend(INK_PAPER, numbered[number % COUNT_OF(numbered)],
                 1 / (1 + 0.7 * (double)(round % 4)), glyph);
}

ink palette_strong(size_t number) {
    static const uint32_t strong[] = {0x0b5394, 0xd55e00, 0xaa3377, 0x009e73, 0x8c6d1f,
                                      0x33a3d9, 0x6b7f00, 0xe69f00, 0x6a3d9a};
    return INK('1' + number % COUNT_OF(strong), strong[number % COUNT_OF(strong)]);
}

ink palette_period(unsigned period) {
    return palette_numbered(period - 1, (char)('0' + period));
}

ink palette_tint(ink colour, double strength) {
    return blend(INK_PAPER, colour, strength, " .:*#"[(int)ceil(4 * strength)]);
}

ink palette_diverging(double x) {
    const size_t last = COUNT_OF(diverging) - 1;
    const double place = (fmin(fmax(x, -1), 1) + 1) / 2 * (double)last;
    const size_t below = (size_t)fmin(place, (double)last - 1);
    return blend(diverging[below], diverging[below + 1], place - (double)below,
                 INK_GLYPH(diverging[lround(place)]));
}

void palette_prepare_bar(canvas *c, box place, double limit, const char *label) {
    if (c->medium->text)
        return;
    canvas_say(c, "set palette defined (");
    for (size_t i = 0; i < COUNT_OF(diverging); i++)
        canvas_say(c, "%s%zu '#%06x'", i ? ", " : "", i, INK_RGB(diverging[i]));
    canvas_say(c, ")\nset colorbox user origin %g,%g size %g,%g\n", place.left, place.bottom,
               place.right - place.left, place.top - place.bottom);
    scale_set(c, "cb", (scale){{-limit, limit}, label, 8, SCALE_EVEN});
    canvas_say(c, "set cblabel offset 1.5,0\n");
}

void palette_bar(canvas *c, double limit) {
    if (!c->medium->text) {
        canvas_layer(c);
        canvas_say(c, "NaN with lines lc palette frac 0 notitle");
        return;
    }
    for (int step = -1; step <= 1; step++) {
        phrase title = {0};
        phrase_add(&title, "%.2g", step * limit);
        canvas_swatch(c, palette_diverging(step), title.text);
    }
}

void palette_draw_unresolved(canvas *c) {
    canvas_draw(c, PEN_CROSSES, INK_BLACK, kind_name(KIND_UNRESOLVED));
}

void palette_explain_periods(canvas *c, unsigned periods) {
    for (unsigned period = 1; period <= LAST_INKED_PERIOD; period++) {
        phrase title = {0};
        phrase_add(&title, "period %u%s", period, period == LAST_INKED_PERIOD ? "+" : "");
        if (periods >> period & 1)
            canvas_swatch(c, palette_period(period), title.text);
    }
}

void palette_explain(canvas *c, unsigned kinds) {
    for (kind k = 0; k < KIND_COUNT; k++)
        if (kinds >> k & 1)
            canvas_swatch(c, palette_kind(k), kind_name(k));
}
