#include "backend/backend.h"

#include <math.h>

double pace_seconds(const pace *p, int precision, double all, double serial) {
    return fmax(all / p->rate[precision], serial * p->delay[precision]);
}

double batch_window_worth(const batch *b) {
    double windows = 0;
    for (int g = 0; g < b->group_count; g++)
        windows += (double)batch_windows(b, b->job.groups[g].steps);
    return b->steps / windows;
}

int batch_first_closing(const batch *b, long long windows) {
    const job *j = &b->job;
    const double last = fmax(fmax(j->sections, j->cycle), fmax(j->trajectory, j->watched));
    int g = b->group_count;
    for (; g > 0; g--) {
        const long long in_period = batch_windows(b, j->groups[g - 1].steps) / j->periods;
        if (windows < (j->periods - (long long)last) * in_period)
            break;
    }
    return g;
}

kernel_order batch_order(const batch *b) {
    return (kernel_order){b->source, b->dimension, b->method, b->precision, b->job.features};
}

int backend_instructions(model_id model, int method, int features) {
    static const struct {
        int force, orbit, jacobian;
    } costs[METHOD_COUNT][MODEL_COUNT] = {
        [METHOD_RK4] = {[MODEL_CUBIC] = {0, 18, 30}, [MODEL_DUFFING] = {4, 30, 50}},
        [METHOD_SPLIT6] = {[MODEL_CUBIC] = {0, 47, 82}, [MODEL_DUFFING] = {22, 70, 104}}};
    return costs[method][model].force +
           costs[method][model].orbit * (features & WITH_TWIN ? 2 : 1) +
           (features & WITH_JACOBIAN ? costs[method][model].jacobian : 0) +
           (features & WITH_NOISE ? NOISE_INSTRUCTIONS : 0);
}
