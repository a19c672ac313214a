#include "backend/backend.h"

#include <assert.h>
#include <math.h>
#include <string.h>

const backend_driver *const backend_drivers[] = {&cpu_driver, &cuda_driver, &opencl_driver, NULL};

double pace_seconds(const pace *p, int precision, double all, double serial) {
    return fmax(all / p->rate[precision], serial * p->delay[precision]);
}

double batch_window_worth(const batch *b) {
    double windows = 0;
    for (int g = 0; g < b->group_count; g++)
        windows += (double)batch_windows(b, b->job.groups[g].steps);
    return b->steps / fmax(windows, 1);
}

double batch_progress(const batch *b) {
    const int count = b->group_count;
    double left = 0;
    for (size_t lane = 0; lane < (size_t)count * (size_t)b->group_size; lane++)
        left += 1 - batch_lane_progress(b, lane);
    return left > 0 ? fmin(count - left / b->group_size, nextafter(count, 0)) : count;
}

int batch_first_closing(const batch *b, long long windows) {
    if (b->kernels.adaptive)
        return 0;
    const job *j = &b->job;
    int g = b->group_count;
    for (; g > 0; g--) {
        const long long in_period = (j->groups[g - 1].steps + j->window - 1) / j->window;
        const long long all = batch_windows(b, j->groups[g - 1].steps);
        if ((windows < all ? windows : all) < (job_closes_from(j) - j->begin) * in_period)
            break;
    }
    return g;
}

int module_place(loaded_module modules[MAX_MODULES], const kernel_order *order) {
    loaded_module *m = modules;
    while (m->library && (m->features != order->features || m->shots != order->shots ||
                          m->measures != order->measures || strcmp(m->method, order->method) != 0 ||
                          strcmp(m->stand_in, source_stand_in(order)) != 0))
        m++;
    assert(m < modules + MAX_MODULES - 1);
    m->method = order->method, m->features = order->features, m->shots = order->shots,
    m->measures = order->measures, m->stand_in = source_stand_in(order);
    return (int)(m - modules);
}
