/* A variable in the sections along a sweep, as a dot for each cell that has any. */
#include <stdlib.h>

#include "plot/cloud.h"
#include "plot/overlay.h"

static void add_cloud(overlay *g, const cloud *k, const char *title) {
    const ruler *across = &k->profile->ruler;
    overlay_span_ruler(g, across);
    overlay_begin(g, (series){overlay_title(title, ""),
                              across->bins > CLOUD_MOST_DOTTED ? PEN_DUST : PEN_DOTS,
                              overlay_next_colour(g), .marked = false});
    for (size_t bin = 0; bin < across->bins; bin++) {
        for (size_t row = 0; row < k->rows.bins; row++)
            if (k->hits[row][bin])
                overlay_add_point(g, across->centre[bin], k->rows.centre[row]);
        if (isfinite(k->rest[bin]))
            overlay_add_point(g, across->centre[bin], k->rest[bin]);
    }
}

bool gather_sections(overlay *g, const canvas *c, const subject *s, const quantity *y,
                     const char *title, failure *why) {
    profile *p = profile_take(c, s, why);
    cloud *k = p ? cloud_gather(s, p, (int)y->entry, why) : NULL;
    const bool ok = k && cloud_count(k,
                                     scale_wished(c, "y",
                                                  (scale){span_framed(k->range),
                                                          g->labels[SIDE_Y].text, 0, SCALE_EVEN}),
                                     c->medium->rows, why);
    if (ok)
        add_cloud(g, k, title);
    free(k);
    free(p);
    return ok;
}
