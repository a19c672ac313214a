#include "plot/plot.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "plan/wording.h"
#include "plot/figure.h"
#include "plot/gnuplot.h"
#include "plot/heading.h"
#include "plot/subject.h"
#include "report/survey.h"

typedef struct {
    const char *name, *title;
    figure_function *draw;
    unsigned needs, shuns; /* all of these traits, and none of those */
    unsigned shows;        /* the free axes that it keeps */
} figure;

enum { SWEPT = FIRST_AXIS | MEMBERS, PLANE = FIRST_AXIS | SECOND_AXIS };

/* The slowest of a kind comes first, so that gnuplot works on it while the others are prepared. */
static const figure figures[] = {
    {"portrait", "Phase portrait", figure_portrait, ORBIT, SWEPT, 0},
    {"series", "Time series", figure_series, ORBIT, SWEPT, 0},
    {"section", "Poincare section", figure_section, ORBIT, SWEPT, 0},
    {"separation", "Separation of two nearby orbits", figure_separation, ORBIT, SWEPT, 0},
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
    {"ensemble", "Ensemble", figure_ensemble, MEMBERS, 0, FIRST_AXIS | MEMBERS},
    {"response", "Amplitude of each branch", figure_response, BRANCHES, 0, 0},
    {"branches", "Branches and bifurcations", figure_branches, BRANCHES, 0, 0},
    {"curves", "Curves of bifurcations", figure_boundaries, BOUNDARIES, 0, 0},
    {"orbits", "Orbits of the branches", figure_cycles, ROWS, 0, 0},
};

enum { FIGURE_COUNT = COUNT_OF(figures) };

/* Any other ending may be all that tells two results apart, as in g0.1 and g0.2. An unfinished
 * result keeps its extension, and so spares the figures of the finished one. */
static int stem_length(const char *name) {
    static const char *const extensions[] = {".h5", ".hdf5", ".hdf",   ".he5",
                                             ".nc", ".nc4",  ".netcdf"};
    for (const char *dot = strchr(name + 1, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            const size_t length = strlen(extensions[i]);
            if (strncasecmp(dot, extensions[i], length) == 0 &&
                (!dot[length] || strcmp(dot + length, ".partial") == 0))
                return (int)(strrchr(dot, '.') - name);
        }
    return (int)strlen(name);
}

/* The caller frees it. */
static char *figure_path(const figure *f, const reader *file, const plot_request *request) {
    const char *name = path_name(file->path);
    return text_format("%s/%.*s%s-%s.%s", request->folder, stem_length(name), name,
                       subject_tag(&file->plan, &request->at).text, f->name,
                       media[request->format].extension);
}

static bool start_figure(const figure *f, const subject *s, const plot_request *request, gnuplot *g,
                         failure *why) {
    const unsigned chosen = s->at.fixed & ~request->at.fixed;
    if (chosen)
        tell(request->listener, DUFFING_NOTE,
             "the %s plot shows %s; duffing plot --at picks others", f->name,
             wording_place(&s->file->plan, s->at.index, chosen).text);
    if (!gnuplot_open(g, &media[request->format], why))
        return false;
    heading_draw(&g->canvas, s, f->title);
    return f->draw(&g->canvas, s, why) && gnuplot_start(g, why);
}

static bool start_figures(const reader *file, const plot_request *request, gnuplot *running,
                          failure *why) {
    subject s;
    if (!subject_choose(&s, file, &request->at, 0, why))
        return false;
    survey all = {0};
    if (s.point.kind == KIND_PENDING && !survey_take(file, &request->at, &all, why))
        return false;
    if (all.points > 0 && all.statuses[STATUS_PENDING] == all.points) {
        tell(request->listener, DUFFING_WARNING,
             "no plots: %s still pending; --resume goes on with the run",
             all.points == 1     ? "the point is"
             : request->at.fixed ? "all the chosen points are"
                                 : "all the points are");
        return true;
    }
    if (file->awaits_basins)
        tell(request->listener, DUFFING_NOTE,
             "no basins yet: they are found at the end of the run");
    const unsigned traits = subject_traits(&s, &request->at);
    if (!(traits & (SWEPT | ORBIT)) && file->plan.followed_count == 0)
        tell(request->listener, DUFFING_WARNING, "no plots: %s",
             s.point.kind == KIND_ESCAPED
                 ? "the point escaped, so there is no orbit to draw; to see its way out, end "
                   "the run before it escapes"
             : s.point.kind == KIND_STOPPED
                 ? "an event stopped the run; to see the orbit, end the run just before that"
                 : "the point's run did not reach a finite state, so there is no orbit to draw");
    for (const figure *f = figures; f < figures + FIGURE_COUNT; f++)
        if ((traits & f->needs) == f->needs && !(traits & f->shuns) &&
            !(subject_choose(&s, file, &request->at, f->shows, why) &&
              start_figure(f, &s, request, &running[f - figures], why)))
            return false;
    return true;
}

bool plot_file(const reader *file, const plot_request *request, failure *why) {
    gnuplot running[FIGURE_COUNT] = {0};
    bool ok = (media[request->format].text || path_prepare_folder(request->folder, why)) &&
              start_figures(file, request, running, why);
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        char *path = figure_path(&figures[i], file, request);
        if (ok && running[i].process)
            ok = gnuplot_finish(&running[i], figures[i].name, path, request->listener, why);
        free(path);
        gnuplot_close(&running[i]);
    }
    return ok;
}
