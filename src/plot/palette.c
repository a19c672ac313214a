#include "plot/palette.h"

/* Started from the schemes of Okabe and Ito and of Paul Tol, and moved apart until all differ under
 * each kind of colour blindness, which test_plots_colours.py holds. The ramps are ColorBrewer's. */
static const ink kind_inks[KIND_COUNT] = {
    [REGIME_UNCLEAR] = INK_GREY,
    [REGIME_PERIODIC] = INK('p', 0x3170c3),
    [REGIME_QUASIPERIODIC] = INK('q', 0x7fafff),
    [REGIME_CHAOTIC] = INK('C', 0xd55e00),
    [REGIME_EQUILIBRIUM] = INK('e', 0x0cab8f),
    [KIND_ESCAPED] = INK('E', 0x000000),
    [KIND_UNRESOLVED] = INK('U', 0xf0d800),
    [KIND_PENDING] = INK('_', 0x787878),
    [KIND_STOPPED] = INK('s', 0xfb75c2),
    [KIND_UNDEFINED] = INK('N', 0x5b1434),
};
static const uint32_t numbered[] = {0x3170c3, 0xcaffa8, 0x94336e, 0x0e5601, 0xfeae77,
                                    0x201f7b, 0x9f7aff, 0xbea225, 0x5e2ca5};
static const ink rising[] = {INK('.', 0x172976), INK(':', 0x24459c), INK('-', 0x216aad),
                             INK('=', 0x1d91c0), INK('+', 0x41b6c4), INK('*', 0x7fcdbb),
                             INK('%', 0xb9e3b5), INK('#', 0xe6f5b2)};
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
    static const uint32_t strong[] = {0x0b5394, 0xd55e00, 0x019976, 0x9a1c56, 0x55b1ea,
                                      0x5e3106, 0x956ee0, 0xed951f, 0xd2b4a4};
    return INK('1' + number % COUNT_OF(strong), strong[number % COUNT_OF(strong)]);
}

ink palette_period(unsigned period) {
    return palette_numbered(period - 1, (char)('0' + period));
}

ink palette_tint(ink colour, double strength) {
    return blend(INK_PAPER, colour, strength, " .:*#"[(int)ceil(4 * strength)]);
}

static ink along_ramp(const ink *ramp, size_t count, double share) {
    const double place = fmin(fmax(share, 0), 1) * (double)(count - 1);
    const size_t below = (size_t)fmin(place, (double)count - 2);
    return blend(ramp[below], ramp[below + 1], place - (double)below,
                 INK_GLYPH(ramp[lround(place)]));
}

ink palette_diverging(double x) {
    return along_ramp(diverging, COUNT_OF(diverging), (x + 1) / 2);
}

ink palette_rising(double share) {
    return along_ramp(rising, COUNT_OF(rising), share);
}

static void say_ramp(canvas *c, const ink *ramp, size_t count, double middle) {
    canvas_say(c, "set palette defined (");
    for (size_t i = 0; i < count; i++) {
        const double side = 2 * (double)i / (double)(count - 1) - 1;
        canvas_say(c, "%s%.3g '#%06x'", i ? ", " : "",
                   middle + side * (side < 0 ? middle : 1 - middle), INK_RGB(ramp[i]));
    }
    canvas_say(c, ")\n");
}

void palette_say_diverging(canvas *c, double zero) {
    say_ramp(c, diverging, COUNT_OF(diverging), zero);
}

void palette_say_rising(canvas *c) {
    say_ramp(c, rising, COUNT_OF(rising), 0.5);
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
