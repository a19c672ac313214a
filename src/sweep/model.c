#include "sweep/model.h"

#include "backend/backend.h"
#include "equation/functions.h"
#include "sweep/oscillator.h"
#include "sweep/typed.h"

outlook model_outlook(const recipe *r, const point *p) {
    return r->model->typed ? typed_outlook(r, p) : oscillator_outlook(r, p);
}

bool model_coefficients(const recipe *r, const point *p, double *coefficients) {
    if (!r->model->typed)
        return oscillator_coefficients(p, r->forcing, coefficients);
    typed_coefficients(r->model->typed, p, coefficients);
    return false;
}

void model_traits(const recipe *r, const point *p, const outlook *o, const orbit_end *end,
                  motion_evidence *e) {
    if (r->model->typed)
        typed_traits(r, p, o, end, e);
    else
        oscillator_traits(p, o, end->state, e);
}

int model_instructions(const recipe *r, bool cubic, int features) {
    if (r->model->typed)
        return typed_instructions(r, features);
    return backend_instructions(cubic ? MODEL_CUBIC : MODEL_DUFFING, r->method, features);
}

const char *model_source(const model *m) {
    return m->typed ? m->typed->code.header : NULL;
}

void model_wrap(const model *m, double *state) {
    for (int i = 0; m->angles >> i; i++)
        if (m->angles >> i & 1)
            state[i] = functions[FUNCTION_WRAP].evaluate(state[i]);
}
