/* The Poincare section against one swept parameter, above the exponent. */
#include <stdlib.h>

#include "plot/cloud.h"
#include "plot/figure.h"
#include "plot/mosaic.h"
#include "plot/palette.h"
#include "plot/plane.h"

/* Few shades look as well as many, and make a far smaller file. */
enum { SHADES = 6 };

typedef struct {
    const profile *profile;
    cloud *cloud;
    ink shades[2][SHADES + 1]; /* for sound columns, and for those with unresolved points */
} diagram;

static void mix_shades(diagram *d) {
    for (int i = 0; i <= SHADES; i++) {
        d->shades[false][i] = palette_tint(INK_BLACK, (double)i / SHADES);
        d->shades[true][i] = palette_tint(palette_kind(KIND_UNRESOLVED), i > 0);
    }
}

/* A density of 1 is that of points spread evenly over the column. The thin line of a periodic
 * orbit spills into the next row, to be seen beside the chaos. */
static ink paint_density(const void *user, size_t column, size_t row) {
    const diagram *d = user;
    const size_t total = d->cloud->all[column], below = row ? d->cloud->hits[row - 1][column] : 0;
    const size_t hits =
        d->cloud->hits[row][column] + (d->cloud->rows.bins > 100 && 10 * below > total ? below : 0);
    if (hits == 0)
        return INK_PAPER;
    const double density = (double)(hits * d->cloud->rows.bins) / (double)(d->cloud->shown[column]);
    const int shade = (int)fmin(0.2 + 2.6 * sqrt(density), SHADES);
    return d->shades[d->profile->bins[column].kinds[KIND_UNRESOLVED] > 0][shade > 1 ? shade : 1];
}

/* One dot for each cell that was hit. */
static void draw_dots(canvas *c, const diagram *d, bool unresolved) {
    const profile *p = d->profile;
    for (size_t column = 0; column < p->ruler.bins; column++)
        for (size_t row = 0; row < d->cloud->rows.bins; row++)
            if (d->cloud->hits[row][column] &&
                (p->bins[column].kinds[KIND_UNRESOLVED] > 0) == unresolved)
                CANVAS_ROW(c, p->ruler.centre[column], d->cloud->rows.centre[row]);
    canvas_draw(c, PEN_DOTS, d->shades[unresolved][SHADES], NULL);
}

static bool draw_diagram(canvas *c, diagram *d, box place, failure *why) {
    const double height = (place.top - place.bottom) / (PAGE_TOP - PAGE_BOTTOM);
    const plan *sweep = d->profile->ruler.plan;
    phrase label = notation_variable(&sweep->model, d->cloud->variable);
    phrase_add(&label, " %s", notation_section(sweep).when.text);
    const scale up = scale_wished(
        c, "y", plane_scale(&sweep->model, d->cloud->variable, d->cloud->range, label.text, 8));
    if (!cloud_count(d->cloud, up, (size_t)(height * (double)c->medium->rows), why))
        return false;
    mix_shades(d);
    profile_panel(c, d->profile, place, up);
    if (d->profile->ruler.values <= CLOUD_MOST_DOTTED) {
        draw_dots(c, d, false);
        draw_dots(c, d, true);
    } else {
        mosaic_draw(c, &d->profile->ruler, &d->cloud->rows, paint_density, d);
    }
    for (size_t column = 0; column < d->profile->ruler.bins; column++)
        CANVAS_ROW(c, d->profile->ruler.centre[column], d->cloud->rest[column]);
    canvas_draw(c, PEN_DOTS, palette_kind(REGIME_EQUILIBRIUM), NULL);
    canvas_end_panel(c);
    return true;
}

bool figure_bifurcation(canvas *c, const subject *s, failure *why) {
    const bool exponents = subject_has_exponents(&s->file->plan);
    const int variable = naming_variable(s->named->y, notation_section(&s->file->plan).shown);
    profile *p = profile_take(c, s, why);
    diagram d = {.profile = p, .cloud = p ? cloud_gather(s, p, variable, why) : NULL};
    const bool ok = d.cloud && draw_diagram(c, &d, ACROSS_PAGE(exponents ? 0.45 : 0.21, 0.88), why);
    if (ok && exponents)
        profile_exponent_panel(c, p, ACROSS_PAGE(0.21, 0.425), false);
    if (ok)
        profile_shares_panel(c, p, REGIME_STRIP);
    free(d.cloud);
    free(p);
    return ok;
}
