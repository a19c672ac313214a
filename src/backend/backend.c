#include "backend/backend.h"

double batch_window_worth(const batch *b) {
    double windows = 0;
    for (int g = 0; g < b->group_count; g++)
        windows += (double)batch_windows(b, b->job.groups[g].steps);
    return b->steps / windows;
}

int backend_instructions(model_id model, int features) {
    static const struct {
        int force, orbit, jacobian;
    } costs[MODEL_COUNT] = {[MODEL_CUBIC] = {0, 18, 32}, [MODEL_DUFFING] = {4, 29, 46}};
    enum { NOISE = 110 };
    return costs[model].force + costs[model].orbit * (features & WITH_TWIN ? 2 : 1) +
           (features & WITH_JACOBIAN ? costs[model].jacobian : 0) +
           (features & WITH_NOISE ? NOISE : 0);
}
