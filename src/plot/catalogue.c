#include "plot/catalogue.h"

#include <string.h>

/* The slowest of a kind comes first, so that gnuplot works on it while the others are prepared. */
const figure catalogue[] = {
    {"overlay", NULL, figure_overlay, NAMED, 0, 0},
    {"chart", NULL, figure_chart, NAMED, 0, 0},
    {"portrait", "Phase portrait", figure_portrait, ORBIT, SWEPT, 0},
    {"series", "Time series", figure_series, ORBIT, SWEPT, 0},
    {"section", "Poincare section", figure_section, ORBIT, SWEPT | ITERATED, 0},
    {"cobweb", "Cobweb", figure_cobweb, ORBIT | GRAPH, SWEPT, 0},
    {"separation", "Separation of two nearby orbits", figure_separation, ORBIT | NEIGHBOURS, SWEPT,
     0},
    {"convergence", "Convergence of the exponent", figure_convergence, ORBIT | EXPONENTS, SWEPT, 0},
    {"bifurcation", "Bifurcation diagram", figure_bifurcation, FIRST_AXIS, SECOND_AXIS | SCATTERED,
     FIRST_AXIS},
    {"lyapunov", "Lyapunov exponents", figure_lyapunov, FIRST_AXIS | EXPONENTS,
     SECOND_AXIS | MEMBERS | SCATTERED, FIRST_AXIS},
    {"extremes", "Orbits with the largest and the smallest exponent", figure_extremes,
     FIRST_AXIS | EXPONENTS, SECOND_AXIS | MEMBERS, FIRST_AXIS},
    {"scatter", "Response of each row", figure_scatter, SCATTERED, 0, FIRST_AXIS},
    {"lyapunov-scatter", "Largest Lyapunov exponent of each row", figure_lyapunov_scatter,
     SCATTERED | EXPONENTS, 0, FIRST_AXIS},
    {"lyapunov-map", "Largest Lyapunov exponent", figure_lyapunov_chart, PLANE | EXPONENTS, 0,
     PLANE | MEMBERS},
    {"period-map", "Period of the response", figure_period_chart, PLANE, 0, PLANE},
    {"hysteresis", "Response, swept up and down", figure_hysteresis, CHAIN, 0, FIRST_AXIS | CHAIN},
    {"basins", "Basins of attraction", figure_basins, BASINS, 0, BASINS},
    {"shares", "Shares of the basins", figure_shares, SHARES, 0, SHARES},
    {"power", "Power spectrum", figure_power, POWER, 0, FIRST_AXIS | MEMBERS},
    {"ensemble", "Ensemble", figure_ensemble, MEMBERS, 0, FIRST_AXIS | MEMBERS},
    {"response", "Amplitude of each branch", figure_response, BRANCHES, 0, 0},
    {"branches", "Branches and bifurcations", figure_branches, BRANCHES, 0, 0},
    {"curves", "Curves of bifurcations", figure_boundaries, BOUNDARIES, 0, 0},
    {"orbits", "Orbits of the branches", figure_cycles, ROWS, 0, 0},
};

const size_t catalogue_size = COUNT_OF(catalogue);

enum {
    AN_AXIS = 1 << QUANTITY_AXIS,
    A_VARIABLE = 1 << QUANTITY_VARIABLE,
    A_TIME = 1 << QUANTITY_TIME,
    A_DATASET = 1 << QUANTITY_DATASET,
    A_LIST = 1 << 8
};

static const latitude latitudes[] = {
    {"portrait", {A_VARIABLE, A_VARIABLE}, true, {NULL}},
    {"series", {A_TIME, A_VARIABLE | A_LIST}, true, {"t"}},
    {"section", {A_VARIABLE, A_VARIABLE}, false, {NULL}},
    {"bifurcation", {0, A_VARIABLE}, true, {NULL, ""}},
    {"lyapunov", {0}, true, {NULL, "lyapunov"}},
    {"lyapunov-map", {0}, true, {NULL, NULL, "lyapunov"}},
    {"period-map", {0}, true, {NULL, NULL, "period"}},
    {"hysteresis", {0, A_VARIABLE}, true, {NULL, "amplitude"}},
    {"power", {0}, true, {NULL, "power"}},
    {"response", {AN_AXIS, A_DATASET}, true, {NULL, "amplitude"}},
    {"branches", {AN_AXIS, A_VARIABLE}, true, {NULL, ""}},
    {"curves", {0}, true, {NULL}},
    {NULL, {0}, false, {NULL}},
};

const figure *catalogue_find(const char *name) {
    for (const figure *f = catalogue; f < catalogue + catalogue_size; f++)
        if (strcmp(f->name, name) == 0)
            return f;
    return NULL;
}

const latitude *catalogue_latitude(const figure *f) {
    const latitude *l = latitudes;
    while (l->figure && strcmp(l->figure, f->name) != 0)
        l++;
    return l;
}

const column *catalogue_measure(const plan *p, const char *name) {
    for (const column *c = p->columns.at; c < p->columns.at + p->columns.count; c++)
        if (quantity_is_measure(c) && strcmp(c->name, name) == 0)
            return c;
    return NULL;
}

phrase catalogue_list(const plan *p, unsigned traits) {
    phrase out = {0};
    for (const figure *f = catalogue; f < catalogue + catalogue_size; f++)
        if (f->title && (traits & f->needs) == f->needs)
            phrase_add(&out, "%s%s", *out.text ? ", " : "", f->name);
    for (const column *c = p->columns.at; c < p->columns.at + p->columns.count; c++)
        if (quantity_is_measure(c))
            phrase_add(&out, "%s%s", *out.text ? ", " : "", c->name);
    return out;
}

bool catalogue_wanted(const wishes *w, const plan *p, const figure **out, failure *why) {
    *out = w->figure && !catalogue_measure(p, w->figure) ? catalogue_find(w->figure) : NULL;
    return !w->figure || (*out && (*out)->title) || catalogue_measure(p, w->figure) ||
           REFUSE(why, "--figure %.60s: there is no such figure; choose from %s", w->figure,
                  catalogue_list(p, ~0U).text);
}

bool catalogue_check(const figure *f, const naming *n, failure *why) {
    const unsigned *takes = catalogue_latitude(f)->takes;
    const bool axes[] = {f->shows & (FIRST_AXIS | BASINS | SHARES),
                         f->shows & (SECOND_AXIS | BASINS)};
    const quantity *misfit = n->colour.kind ? &n->colour : NULL;
    side_id at = SIDE_COLOUR;
    for (size_t i = 0; i <= n->y_count; i++) {
        const side_id side = i ? SIDE_Y : SIDE_X;
        const quantity *q = i ? &n->y[i - 1] : &n->x;
        const bool fits = takes[side] >> q->kind & 1 || (axes[side] && quantity_swept_axis(q));
        if (q->kind && (!fits || (i > 1 && !(takes[side] & A_LIST))))
            misfit = q, at = side;
    }
    return !misfit || REFUSE(why, "the %s figure cannot take --%s %s; leave out --figure", f->name,
                             side_options[at], quantity_name(misfit).text);
}
