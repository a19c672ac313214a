#include "plot/plot.h"

#include <stdlib.h>

#include "base/path.h"
#include "plot/figure.h"
#include "plot/gnuplot.h"
#include "plot/heading.h"
#include "plot/subject.h"
#include "report/survey.h"
#include "sweep/wording.h"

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
    {"bifurcation", "Bifurcation diagram", figure_bifurcation, FIRST_AXIS, SECOND_AXIS, FIRST_AXIS},
    {"lyapunov", "Lyapunov exponents", figure_lyapunov, FIRST_AXIS | EXPONENTS,
     SECOND_AXIS | MEMBERS, FIRST_AXIS},
    {"extremes", "Orbits with the largest and the smallest exponent", figure_extremes,
     FIRST_AXIS | EXPONENTS, SECOND_AXIS | MEMBERS, FIRST_AXIS},
    {"lyapunov-map", "Largest Lyapunov exponent", figure_lyapunov_map, PLANE | EXPONENTS, 0,
     PLANE | MEMBERS},
    {"period-map", "Period of the response", figure_period_map, PLANE, 0, PLANE},
    {"hysteresis", "Response, swept up and down", figure_hysteresis, CHAIN, 0, FIRST_AXIS | CHAIN},
    {"basins", "Basins of attraction", figure_basins, BASINS, 0, BASINS},
    {"ensemble", "Ensemble", figure_ensemble, MEMBERS, 0, FIRST_AXIS | MEMBERS},
};

enum { FIGURE_COUNT = COUNT_OF(figures) };

bool plot_find_gnuplot(failure *why) {
    return gnuplot_is_installed() ||
           FAIL(why, "gnuplot is not installed; on Debian or Ubuntu: sudo apt install gnuplot-nox");
}

/* The caller frees it. */
static char *figure_path(const figure *f, const reader *file, const plot_request *request) {
    char *stem = path_stem(file->path);
    char *path = stem ? text_format("%s/%s%s-%s.%s", request->folder, stem,
                                    subject_tag(&file->plan, &request->at).text, f->name,
                                    media[request->format].extension)
                      : NULL;
    free(stem);
    return path;
}

static bool start_figure(const figure *f, const subject *s, const plot_request *request, gnuplot *g,
                         failure *why) {
    const unsigned chosen = s->at.fixed & ~request->at.fixed;
    if (chosen)
        tell(request->listener, DUFFING_NOTE,
             "the %s plot shows %s; duffing plot --at picks others", f->name,
             wording_place(&s->file->plan, s->at.index, chosen).text);
    if (!gnuplot_open(g, why))
        return false;
    canvas c = {.medium = &media[request->format],
                .script = g->streams[STREAM_SCRIPT],
                .data = g->streams[STREAM_DATA]};
    canvas_begin(&c);
    heading_draw(&c, s, f->title);
    if (!f->draw(&c, s, why))
        return false;
    canvas_end(&c);
    return gnuplot_start(g, why);
}

static bool finish_figure(const figure *f, const reader *file, const plot_request *request,
                          gnuplot *g, failure *why) {
    const medium *m = &media[request->format];
    if (m->text)
        return gnuplot_finish(g, m->ending, why) &&
               ((gnuplot_copy_picture(g, stdout) && puts("\n") >= 0) ||
                FAIL(why, "cannot print the %s plot", f->name));
    char *path = figure_path(f, file, request);
    if (!path)
        return NO_MEMORY(why);
    const bool ok = (gnuplot_finish(g, m->ending, why) && gnuplot_save_picture(g, path, why)) ||
                    FAIL_AT(why, "cannot write %s: ", path);
    if (ok)
        tell(request->listener, DUFFING_PLAN, "%-11s %s", "plot", path);
    free(path);
    return ok;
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
    if (!(traits & (SWEPT | ORBIT)))
        tell(request->listener, DUFFING_WARNING, "no plots: %s",
             s.point.kind == KIND_ESCAPED
                 ? "the point escaped, so there is no orbit to draw; to see its way out, end "
                   "the run before it escapes"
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
        if (ok && running[i].process)
            ok = finish_figure(&figures[i], file, request, &running[i], why);
        gnuplot_close(&running[i]);
    }
    return ok;
}
