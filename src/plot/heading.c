#include "plot/heading.h"

#include <string.h>

#include "plan/wording.h"
#include "plot/notation.h"
#include "plot/typeset.h"
#include "report/report.h"

/* Relative to the type of the axes. */
#define SMALL_SIZE 0.74
#define LEAST_SIZE 0.66

/* Drops from the end of `text`, after a whole word, until it fits together with `tail`. */
static phrase shorten(const canvas *c, const char *text, const char *tail) {
    for (size_t length = strlen(text);; length--) {
        if (length > 0 && typeset_word_length(text + length - 1) > 1)
            continue;
        phrase out = {0};
        phrase_add(&out, "%.*s%s%s", (int)length, text, text[length] ? " ..." : "", tail);
        if (canvas_fitting_size(c, out.text) >= LEAST_SIZE)
            return out;
        if (length == 0)
            return shorten(c, tail, "");
    }
}

static phrase name_place(const subject *s) {
    const plan *p = &s->file->plan;
    unsigned named = s->at.fixed;
    for (int a = 0; a < p->rank; a++)
        named |= p->axes[a].count == 1 ? 1U << a : 0;
    phrase out = {0};
    if (named)
        phrase_add(&out, ";  %s", wording_place(p, s->at.index, named).text);
    return notation_rename(p, out.text);
}

static phrase name_start(const plan *p) {
    phrase out = {0};
    if (p->followed_count > 0) /* a branch owes nothing to a start */
        return out;
    phrase_add(&out, "%sfrom %s%s", p->chained ? "continued " : "",
               p->settings->spread > 0 ? "near " : "", wording_start(p).text);
    return notation_rename(p, out.text);
}

/* On one line if that is legible, and else with the equation on a line of its own. */
static void draw_lines(canvas *c, const subject *s, const char *title) {
    const plan *p = &s->file->plan;
    const phrase start = name_start(p), place = name_place(s);
    phrase equation = notation_rename(p, wording_equation(p).text), all = {0}, values = {0};
    phrase_add(&all, "%s  %s%s", equation.text, start.text, place.text);
    if (canvas_fitting_size(c, all.text) >= SMALL_SIZE) {
        canvas_heading(c, title, all.text);
        return;
    }
    char *constants = strstr(equation.text, ", with ");
    if (constants) {
        phrase_add(&values, "%s  ", constants + 2);
        *constants = '\0';
    }
    phrase_add(&values, "%s", start.text);
    const phrase first = shorten(c, equation.text, ""), last = shorten(c, values.text, place.text);
    const double size = fmin(
        fmin(canvas_fitting_size(c, first.text), canvas_fitting_size(c, last.text)), SMALL_SIZE);
    canvas_heading(c, title, "");
    canvas_headline(c, first.text, c->medium->text ? 0.94 : 0.932, size);
    canvas_headline(c, last.text, c->medium->text ? 0.915 : 0.903, size);
}

phrase heading_finding(const finding *f) {
    phrase out = {0};
    if (f->kind == REGIME_PERIODIC)
        phrase_add(&out, "period %.0f", f->period);
    else
        phrase_add(&out, "%s", kind_name(f->kind));
    if (f->kind == KIND_UNRESOLVED)
        phrase_add(&out, " (the step is too coarse)");
    else if (isfinite(f->exponent))
        phrase_add(&out, ", lambda1 = %s", report_estimate(f->exponent, f->error).text);
    return out;
}

void heading_draw(canvas *c, const subject *s, const char *title) {
    phrase line = {0};
    phrase_add(&line, "%s", c->wishes->titled ? c->wishes->title.text : title);
    if (c->wishes->titled || s->next) { /* several results have no one equation */
        c->lift = c->medium->text ? 0 : *line.text ? 0.045 : 0.1;
        if (*line.text)
            canvas_heading(c, line.text, "");
        return;
    }
    if (s->members)
        phrase_add(&line, ", %zu members", s->members->count);
    if (selection_points(&s->at, &s->file->plan) == 1 && s->file->plan.followed_count == 0)
        phrase_add(&line, ": %s", heading_finding(&s->point).text);
    draw_lines(c, s, line.text);
}
