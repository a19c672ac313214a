#include "plot/medium.h"

#include <math.h>

#include "plan/settings.h"

/* Margins take too much of a page with less room than this. */
#define LEAST_ROOM 0.7

enum { MOST_CELLS = 1024 };

static const medium usual[] = {
    [FORMAT_PNG] = {"png", "IEND", 15, 1.4, 1, 1000, 580, .text = false},
    [FORMAT_PDF] = {"pdf", "%%EOF", 11, 0.8, 0.42, MOST_CELLS, MOST_CELLS, .text = false},
    [FORMAT_SVG] = {"svg", "</svg>", 19, 1.4, 0.55, MOST_CELLS, MOST_CELLS, .text = false},
    [FORMAT_TERM] =
        {"txt", " ", 1, 1, 1, 64, 28, true, 1, 1, {"dumb size 79,40 nofeed noenhanced"}},
};

/* Type grows with a larger page, and shrinks by less than a smaller one, so as to stay legible. */
static double magnification(double width, double height) {
    const double ratio = fmin(width / USUAL_WIDTH, height / USUAL_HEIGHT);
    return ratio >= 1 ? ratio : fmin(sqrt(ratio), ratio / LEAST_ROOM);
}

medium medium_make(int format, double width, double height) {
    medium m = usual[format];
    if (m.text)
        return m;
    const double k = magnification(width, height);
    m.wide = width / USUAL_WIDTH / k, m.tall = height / USUAL_HEIGHT / k;
    m.type_size *= k, m.line_width *= k;
    m.point_size *= format == FORMAT_SVG ? 1 : k; /* SVG's marks go by its type */
    if (format == FORMAT_PNG) {
        m.columns = (size_t)fmin(MOST_CELLS, width - (USUAL_WIDTH - (double)m.columns) * k);
        m.rows = (size_t)fmin(MOST_CELLS, height - (USUAL_HEIGHT - (double)m.rows) * k);
        phrase_add(&m.terminal, "pngcairo size %g,%g font 'Sans", width, height);
    } else if (format == FORMAT_PDF) {
        phrase_add(&m.terminal, "pdfcairo size %gin,%gin font 'Sans", width / PIXELS_PER_INCH,
                   height / PIXELS_PER_INCH);
    } else {
        phrase_add(&m.terminal, "svg size %g,%g background 'white' font 'sans-serif", width,
                   height);
    }
    phrase_add(&m.terminal, ",%.3g' linewidth %.2g", m.type_size, m.line_width);
    return m;
}
