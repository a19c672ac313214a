/* The figures that are overlays: of whatever has been named, and of hysteresis. */
#include "plot/figure.h"
#include "plot/notation.h"
#include "plot/overlay.h"

static overlay_gatherer *gatherer_for(const subject *s, const quantity *y) {
    const naming *n = s->named;
    if (s->file->plan.followed_count > 0)
        return gather_branches;
    if (y->kind == QUANTITY_SPECTRUM)
        return gather_spectrum;
    if (selection_points(&s->at, &s->file->plan) == 1 && y->kind != QUANTITY_DATASET &&
        y->kind != QUANTITY_AXIS)
        return gather_orbit;
    if (!s->across || (n->colour.kind && !s->up))
        return gather_dots;
    return y->kind == QUANTITY_VARIABLE && !s->up ? gather_sections : gather_curves;
}

static phrase label_up(const subject *s) {
    const naming *n = s->named;
    phrase out = n->y_count > 1 ? (phrase){0} : quantity_label(n->y);
    for (size_t i = 0; n->y_count > 1 && i < n->y_count; i++)
        phrase_add(&out, "%s%s", i ? ", " : "", quantity_word(&n->y[i]).text);
    overlay_gatherer *gather = gatherer_for(s, n->y);
    if (gather == gather_sections)
        phrase_add(&out, " %s", notation_section(&s->file->plan).when.text);
    else if (gather != gather_orbit && gather != gather_branches && n->y->kind == QUANTITY_VARIABLE)
        phrase_add(&out, " at the end of the run");
    return out;
}

bool figure_overlay(canvas *c, const subject *first, failure *why) {
    const naming *n = first->named;
    overlay *g = overlay_create(why);
    bool ok = g != NULL;
    if (ok) {
        g->quantities[SIDE_X] = n->x, g->quantities[SIDE_Y] = *n->y;
        g->quantities[SIDE_COLOUR] = first->up ? (quantity){0} : n->colour;
        g->labels[SIDE_X] =
            n->x.kind ? quantity_label(&n->x) : notation_frequency(&first->file->plan.model);
        g->labels[SIDE_Y] = label_up(first);
    }
    for (const subject *s = first; ok && s; s = s->next)
        for (const quantity *y = s->named->y; ok && y < s->named->y + s->named->y_count; y++) {
            const phrase own =
                s->named->y_count > 1 ? canvas_words(c, quantity_label(y).text) : (phrase){0};
            const phrase title =
                overlay_title(first->next ? subject_name(first, s).text : "", own.text);
            ok = gatherer_for(s, y)(g, c, s, y, title.text, why);
        }
    ok = ok && overlay_draw(c, g, why);
    overlay_free(g);
    return ok;
}

/* An angle that goes round fills its whole range, whatever the orbit. */
static int first_non_angle(const model *m) {
    for (int v = 0; v < m->dimension; v++)
        if (!notation_is_angle(m, v))
            return v;
    return 0;
}

/* The built-in oscillator swings about 0, so its amplitude says all. A flow that uses t cannot be
 * followed onward, and has nothing else. */
bool figure_hysteresis(canvas *c, const subject *s, failure *why) {
    const plan *p = &s->file->plan;
    const bool named = s->named->y->kind == QUANTITY_VARIABLE;
    const bool by_amplitude = !model_goes_on(&p->model) || (p->model.built_in && !named);
    const quantity y = by_amplitude ? quantity_of_column(p, COLUMN_AMPLITUDE)
                       : named      ? *s->named->y
                                    : quantity_of_variable(p, first_non_angle(&p->model));
    overlay *g = overlay_create(why);
    if (!g)
        return false;
    g->quantities[SIDE_Y] = y, g->labels[SIDE_X] = ruler_label(p, s->across, SIDE_X);
    phrase_add(&g->labels[SIDE_Y], "%s%s", by_amplitude ? "" : "least and greatest ",
               quantity_label(&y).text);
    span_add(&g->spans[SIDE_Y], by_amplitude ? 0 : NAN);
    const bool ok = (by_amplitude ? gather_curves : gather_envelope)(g, c, s, &y, "", why) &&
                    overlay_draw(c, g, why);
    overlay_free(g);
    return ok;
}
