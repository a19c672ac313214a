#include "plot/press.h"

#include <stdlib.h>

#include "base/path.h"
#include "plan/wording.h"
#include "plot/heading.h"
#include "plot/script.h"

enum { MOST_STEMS = 3 };

/* "a", "a+b", or "a+4-more". The caller frees the path. */
static char *figure_path(const press *p, const char *name, const subject *first,
                         const selection *at) {
    phrase stems = {0};
    size_t count = 0;
    for (const subject *s = first; s; s = s->next)
        count++;
    for (const subject *s = first; s; s = count > MOST_STEMS ? NULL : s->next) {
        const char *own = path_name(s->file->path);
        phrase_add(&stems, "%s%.*s", s == first ? "" : "+", subject_stem_length(own), own);
    }
    if (count > MOST_STEMS)
        phrase_add(&stems, "+%zu-more", count - 1);
    return text_format("%s/%s%s-%s.%s", p->folder, stems.text,
                       subject_tag(&first->file->plan, at).text, name, p->medium.extension);
}

static bool check_ranges(const wishes *w, failure *why) {
    for (side_id side = SIDE_X; side <= SIDE_Y; side++)
        if (w->sides[side].missed && !w->sides[side].met)
            return REFUSE(why, "--%s lies outside the sweep, which has no such %s",
                          side_range_options[side], w->sides[side].quantity.text);
    return true;
}

bool press_start(press *p, const char *name, const char *title, figure_function *draw,
                 const subject *s, const selection *at, failure *why) {
    struct press_job *job = &p->jobs[p->count++];
    const unsigned chosen = s->at.fixed & ~at->fixed;
    if (chosen)
        tell(p->listener, DUFFING_NOTE, "the %s plot shows %s; duffing plot --at picks others",
             name, wording_place(&s->file->plan, s->at.index, chosen).text);
    snprintf(job->name.text, sizeof job->name.text, "%s", name);
    job->path = figure_path(p, name, s, at);
    if (!gnuplot_open(&job->gnuplot, &p->medium, &p->wishes, why))
        return false;
    heading_draw(&job->gnuplot.canvas, s, title);
    return draw(&job->gnuplot.canvas, s, why) && check_ranges(&p->wishes, why) &&
           gnuplot_start(&job->gnuplot, why);
}

bool press_finish(press *p, bool ok, failure *why) {
    const side_wish *colour = &p->wishes.sides[SIDE_COLOUR];
    if (ok && p->count > 0 && colour->ranged && !*colour->quantity.text)
        tell(p->listener, DUFFING_WARNING,
             "--crange changes nothing, as no figure has a colour bar");
    for (struct press_job *job = p->jobs; job < p->jobs + p->count; job++) {
        ok = ok && gnuplot_finish(&job->gnuplot, job->name.text, job->path, p->listener, why) &&
             (!p->wishes.script || script_save(&job->gnuplot, job->path, p->listener, why));
        free(job->path);
        gnuplot_close(&job->gnuplot);
    }
    return ok;
}
