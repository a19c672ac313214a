#include "plan/measuring.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/spectrum.h"
#include "base/portable.h"
#include "plan/design_axes.h"

enum { SAMPLE = 61, HARMONICS = 8, RATES = 4 };

static bool read_indicators(const char *text, measure_list *list, failure *why) {
    char *copy = strdup(text), *rest = copy;
    bool ok = copy || NO_MEMORY(why);
    while (ok && rest) {
        const char *word = text_trim(strsep(&rest, ","));
        const bool sali = strcasecmp(word, "sali") == 0, megno = strcasecmp(word, "megno") == 0;
        list->sali = list->sali || sali, list->megno = list->megno || megno;
        ok = sali || megno || REFUSE(why, "--indicators %.60s: choose sali, megno or both", word);
    }
    free(copy);
    return ok;
}

bool plan_read_measures(plan *p, failure *why) {
    const settings *s = p->settings;
    const bool only_read = s->follow || s->skips_measures;
    if (s->indicators && !only_read && !(s->lyapunov & WITH_JACOBIAN))
        return REFUSE(why, "--indicators needs the Jacobians, which this --lyapunov leaves out");
    if (s->power_limit > 0 && !s->power)
        return REFUSE(why, "--power-limit is the highest frequency of a spectrum; add --power x");
    return (!s->indicators || only_read ||
            read_indicators(s->indicators, &p->model.measures, why)) &&
           model_add_measures(&p->model, s->measures, only_read ? NULL : s->power, why);
}

/* By the couplings between variables, since a fast decay by itself makes no line. */
static double swinging_rate(const model *m, const point *at, const forecast *o) {
    const int n = m->dimension;
    double *jacobian = calloc((size_t)n * (size_t)n, sizeof *jacobian), rates[MAX_DIM], most = 0;
    if (jacobian)
        model_jacobian(m, at, jacobian, rates);
    for (int i = 0; jacobian && i < n; i++)
        for (int k = 0; k < i; k++)
            most = fmax(most, fabs(jacobian[i * n + k] * jacobian[k * n + i]));
    free(jacobian);
    const bool by_couplings = !m->built_in && isfinite(most) && (most > 0 || !m->kind->segmented);
    return by_couplings ? 2 * sqrt(most) : sqrt(o->stiffest);
}

/* Some harmonics of the force, and some times the rate at the start. A short flow gets more, so
 * that its run fills a segment. It is rounded up to two digits. */
static double usual_highest_frequency(const plan *p) {
    const size_t count = p->points < SAMPLE ? p->points : SAMPLE;
    const bool flow = p->model.kind->segmented;
    double most = flow ? FULL_TURN / 2 * SPECTRUM_SEGMENT / p->spec.time : 0, unit = 1;
    for (size_t i = 0; i < count; i++) {
        point sample;
        plan_point(p, count > 1 ? (p->points - 1) * i / (count - 1) : 0, &sample);
        const forecast o = spec_forecast(&p->spec, &sample);
        most = fmax(most, fmax(flow ? 0 : HARMONICS * FULL_TURN / o.period,
                               RATES * swinging_rate(&p->model, &sample, &o)));
    }
    most = fmin(fmax(most, 1e-100), 1e100);
    while (most / unit >= 100 || most / unit < 10)
        unit = most / unit >= 100 ? unit * 10 : unit / 10;
    return ceil(most / unit * (1 - 1e-12)) * unit;
}

static bool names_an_axis(const plan *p, const char *name) {
    bool found = design_find(p, name) != NULL;
    for (int a = 0; a < p->rank; a++)
        found = found || strcmp(p->axes[a].name, name) == 0;
    return found;
}

/* Only a forced cycle's means and peaks follow from one lap. */
void plan_measuring(plan *p) {
    const model *m = &p->model;
    const int *count = m->system->statistics.count;
    run_spec *r = &p->spec;
    r->measures = !p->settings->skips_measures && (m->measures.count > 0 || model_is_measured(m));
    if (count[OF_SAMPLES] > 0) {
        r->highest_frequency = m->kind->iterated              ? FULL_TURN / 2
                               : p->settings->power_limit > 0 ? p->settings->power_limit
                                                              : usual_highest_frequency(p);
        r->frequency_is_taken = names_an_axis(p, "frequency");
    }
    if (model_is_measured(m) && (m->kind->segmented || count[OF_COUNT] + count[OF_SAMPLES] > 0 ||
                                 m->measures.sali || m->measures.megno))
        r->settles = false;
}

bool plan_check_measure_names(const plan *p, failure *why) {
    static const char *const of_tables[] = {"branch", "kind", "stable", "reason", "point"};
    column_list *earlier = allocated(malloc(sizeof *earlier), why);
    bool ok = earlier != NULL;
    if (ok)
        *earlier = p->columns;
    for (column_id id = 0; ok && id < p->columns.count; id++) {
        const column *c = &p->columns.at[id];
        earlier->count = id;
        bool taken = columns_use_name(earlier, c->name) || names_an_axis(p, c->name) ||
                     strcmp(c->name, extent_scale(&p->spec, EXTENT_FREQUENCY).name) == 0;
        for (size_t i = 0; p->settings->follow && i < COUNT_OF(of_tables); i++)
            taken = taken || strcmp(c->name, of_tables[i]) == 0;
        if (taken && (c->role == ROLE_MEASURE || c->role == ROLE_MEASURE_ERROR))
            ok = REFUSE(why,
                        "--measure: the result has an axis or a dataset called %s already; call "
                        "the measure something else",
                        c->name);
    }
    free(earlier);
    return ok;
}
