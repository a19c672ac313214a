#include "plot/plot.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "plot/catalogue.h"
#include "plot/notation.h"
#include "plot/press.h"
#include "plot/sketch.h"
#include "report/survey.h"

typedef struct {
    const plot_source *sources;
    size_t count;
    const char *names[SIDES];
    press press;
} order;

static bool check_free(const naming *n, const plot_source *from, failure *why) {
    const quantity *const named[] = {&n->x, n->y, &n->colour};
    const plan *p = &from->file->plan;
    for (side_id side = 0; side < SIDES; side++) {
        const axis *a = quantity_swept_axis(named[side]);
        if (a && (a->count == 1 || from->at.fixed >> (a - p->axes) & 1))
            return REFUSE(why, "--%s %s: %s", side_options[side], named[side]->axis->name,
                          a->count == 1 ? "the sweep has only one value of it"
                                        : "--at has fixed it");
    }
    return true;
}

static bool read_names(naming *n, const order *o, size_t i, const char *const names[SIDES],
                       failure *why) {
    const plot_source *from = &o->sources[i];
    /* Single points of several results may be drawn against what --at has fixed. */
    const bool one_of_many = o->count > 1 && selection_points(&from->at, &from->file->plan) == 1;
    if (naming_read(n, &from->file->plan, names, why) && (one_of_many || check_free(n, from, why)))
        return true;
    return o->count > 1 && FAIL_AT(why, "%s: ", from->file->path);
}

/* The later results take the names that the first has settled on. */
static void settle_names(const char *names[SIDES], phrase settled[SIDES], const naming *n) {
    const quantity *const first[] = {&n->x, n->y, &n->colour};
    for (side_id side = 0; side < SIDES; side++) {
        settled[side] = quantity_name(first[side]);
        names[side] = names[side] || !first[side]->kind ? names[side] : settled[side].text;
    }
}

static bool start_sketch(order *o, const char *const given[SIDES], failure *why) {
    const char *names[] = {given[SIDE_X], given[SIDE_Y], given[SIDE_COLOUR]};
    phrase settled[SIDES];
    sketch sketches[MOST_PLOTTED_FILES] = {0};
    subject subjects[MOST_PLOTTED_FILES] = {0};
    for (size_t i = 0; i < o->count; i++) {
        const plot_source *from = &o->sources[i];
        sketch *k = &sketches[i];
        if (!read_names(&k->named, o, i, names, why) ||
            !sketch_make(k, from->file, &from->at, o->count > 1, why) ||
            !subject_choose(&subjects[i], from->file, &from->at, &k->named, k->shows, why))
            return false;
        if (strcmp(k->figure, sketches->figure) != 0)
            return REFUSE(why,
                          "%s and %s have different axes; choose with --at, or name --x and --y",
                          o->sources->file->path, from->file->path);
        if (i == 0)
            settle_names(names, settled, &k->named);
        else
            subjects[i - 1].next = &subjects[i];
    }
    const figure *f = catalogue_find(sketches->figure);
    if (f->draw == figure_chart && o->count > MOST_CHARTS)
        return REFUSE(why, "a figure has room for %d charts", MOST_CHARTS);
    if (f->draw == figure_portrait && !(subject_traits(subjects, &o->sources->at) & ORBIT))
        return REFUSE(why, "there is no orbit to draw: the point is %s",
                      kind_name(subjects->point.kind));
    const bool own_title = f->title && f->draw != figure_response;
    o->press.wishes.alike = o->count > 1;
    return press_start(&o->press, sketch_name(sketches).text,
                       own_title ? f->title : sketch_title(sketches).text, f->draw, subjects,
                       &o->sources->at, why);
}

/* As a chart where there is a plane, and as curves along a line or a chain. */
static bool start_measure(order *o, const column *c, unsigned traits, failure *why) {
    const char *x = o->names[SIDE_X], *y = o->names[SIDE_Y];
    const bool planar = traits & (SECOND_AXIS | BOUNDARIES) ||
                        (traits & SCATTERED && o->sources->file->plan.along_rows_count > 1);
    const bool along = traits & CHAIN || (!planar && traits & (SWEPT | BRANCHES));
    return (!planar || start_sketch(o, (const char *[]){x, y, c->name}, why)) &&
           (!along || start_sketch(o, (const char *[]){x, c->name, NULL}, why));
}

static bool start_figure(order *o, const figure *f, const naming *n, failure *why) {
    const plot_source *from = o->sources;
    subject s;
    return subject_choose(&s, from->file, &from->at, n, f->shows, why) &&
           press_start(&o->press, f->name, f->title, f->draw, &s, &from->at, why);
}

static void explain_lack_of_orbit(const order *o, const finding *f) {
    tell(o->press.listener, DUFFING_WARNING, "no plots: %s",
         f->kind == KIND_ESCAPED
             ? "the point escaped, so there is no orbit to draw; to see its way out, end "
               "the run before it escapes"
         : f->kind == KIND_STOPPED
             ? "an event stopped the run; to see the orbit, end the run just before that"
             : "the point's run did not reach a finite state, so there is no orbit to draw");
}

/* The measures come first, so that ranges and labels are theirs. */
static bool start_suitable(order *o, const subject *s, unsigned traits, failure *why) {
    const plan *p = &s->file->plan;
    static const naming unnamed;
    if (s->file->awaits_basins)
        tell(o->press.listener, DUFFING_NOTE,
             "no basins yet: they are found at the end of the run");
    if (!(traits & (SWEPT | ORBIT)) && p->followed_count == 0) {
        explain_lack_of_orbit(o, &s->point);
        return true;
    }
    for (const column *c = p->columns.at; c < p->columns.at + p->columns.count; c++)
        if (quantity_is_measure(c) && !start_measure(o, c, traits, why))
            return false;
    for (const figure *f = catalogue; f < catalogue + catalogue_size; f++)
        if ((traits & f->needs) == f->needs && !(traits & f->shuns) &&
            !start_figure(o, f, f->shows & CHAIN ? &unnamed : s->named, why))
            return false;
    return true;
}

static bool start_wanted(order *o, const figure *f, const subject *s, unsigned traits,
                         failure *why) {
    const plan *p = &s->file->plan;
    const char *name = o->press.wishes.figure;
    if (f ? (traits & f->needs) != f->needs : !(traits & (SWEPT | BRANCHES | BOUNDARIES)))
        return REFUSE(why, "the %s figure does not suit %s; it has %s", name,
                      o->sources->at.fixed || o->sources->at.picked ? "this part of the result"
                                                                    : "this result",
                      traits & (SWEPT | ORBIT) || p->followed_count ? catalogue_list(p, traits).text
                                                                    : "no orbit to draw");
    if (f)
        return catalogue_check(f, s->named, why) && start_figure(o, f, s->named, why);
    return (naming_is_of_axes(s->named) ||
            REFUSE(why, "with --figure %s, --x and --y can name only swept axes", name)) &&
           start_measure(o, catalogue_measure(p, name), traits, why);
}

static bool start_shared(order *o, const figure *f, failure *why) {
    const plan *p = &o->sources->file->plan;
    const char *measure = f ? NULL : o->press.wishes.figure, *names[SIDES];
    if (f && !catalogue_latitude(f)->shared)
        return REFUSE(why, "the %s figure shows one result; for several, name --x, --y or --color",
                      f->name);
    for (side_id side = 0; side < SIDES; side++) {
        names[side] = o->names[side] || !f ? o->names[side] : catalogue_latitude(f)->names[side];
        if (names[side] && !*names[side])
            names[side] = p->model.variables[notation_section(p).shown];
    }
    if (measure)
        names[names[SIDE_Y] ? SIDE_COLOUR : SIDE_Y] = measure;
    return start_sketch(o, names, why);
}

static bool is_all_pending(const order *o, const subject *s, bool *pending, failure *why) {
    const selection *at = &o->sources->at;
    survey all = {0};
    if (s->point.kind == KIND_PENDING && !survey_take(s->file, at, &all, why))
        return false;
    if ((*pending = all.points > 0 && all.statuses[STATUS_PENDING] == all.points))
        tell(o->press.listener, DUFFING_WARNING,
             "no plots: %s still pending; --resume goes on with the run",
             all.points == 1 ? "the point is"
             : at->fixed     ? "all the chosen points are"
                             : "all the points are");
    return true;
}

static bool start_figures(order *o, failure *why) {
    const plot_source *from = o->sources;
    const figure *wanted = NULL;
    naming n;
    subject s;
    bool pending = false;
    if (!catalogue_wanted(&o->press.wishes, &from->file->plan, &wanted, why))
        return false;
    if (o->count > 1)
        return start_shared(o, wanted, why);
    if (!read_names(&n, o, 0, o->names, why) ||
        !subject_choose(&s, from->file, &from->at, &n, 0, why) ||
        !is_all_pending(o, &s, &pending, why))
        return false;
    if (pending)
        return true;
    const unsigned traits = subject_traits(&s, &from->at);
    if (o->press.wishes.figure)
        return start_wanted(o, wanted, &s, traits, why);
    if (naming_is_of_axes(&n) && (!n.y->kind || traits & SECOND_AXIS))
        return start_suitable(o, &s, traits, why);
    return start_sketch(o, o->names, why);
}

const char *plot_folder(const settings *s) {
    return s->plots ? s->plots : "plots";
}

bool plot_check(const settings *s, const plan *p, failure *why) {
    const figure *wanted = NULL;
    wishes w;
    naming n;
    return wishes_read(&w, s, why) && catalogue_wanted(&w, p, &wanted, why) &&
           naming_read(&n, p, (const char *const *)s->figures.names, why) &&
           (!wanted || catalogue_check(wanted, &n, why));
}

bool plot_files(const plot_source *sources, size_t count, const settings *s, const listener *to,
                failure *why) {
    order *o = allocated(calloc(1, sizeof *o), why);
    if (!o)
        return false;
    press *p = &o->press;
    o->sources = sources, o->count = count, p->folder = plot_folder(s), p->listener = to;
    for (side_id side = 0; side < SIDES; side++)
        o->names[side] = s->figures.names[side];
    bool ok = wishes_read(&p->wishes, s, why);
    if (ok)
        p->medium = medium_make(s->format, p->wishes.width, p->wishes.height);
    ok = ok && (p->medium.text || path_prepare_folder(p->folder, why)) && start_figures(o, why);
    ok = press_finish(p, ok, why);
    free(o);
    return ok;
}
