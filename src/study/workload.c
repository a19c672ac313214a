#include "study/workload.h"

#include <math.h>

#include "solve/ladder.h"

enum { SAMPLE = 61 };

workload workload_of(const plan *p) {
    const size_t count = p->points < SAMPLE ? p->points : SAMPLE;
    double sum = 0, most = 0, coefficients[MAX_COEFFICIENTS];
    bool simplest = true;
    for (size_t i = 0; i < count; i++) {
        point sample;
        plan_point(p, count > 1 ? (p->points - 1) * i / (count - 1) : 0, &sample);
        const int steps = ladder_first(&p->spec, &sample).steps;
        sum += steps, most = fmax(most, steps);
        simplest = simplest && p->model.rules->coefficients(&p->model, &sample, coefficients);
    }
    const double links = (double)plan_links(p), periods = spec_length(&p->spec);
    const double mean = sum / (double)count;
    const kernel_order kernels =
        spec_kernels(&p->spec, simplest, p->settings->parameters[PARAMETER_NOISE].to > 0);
    return (workload){.steps = mean * periods * (double)p->points,
                      .serial_steps = (links > 1 ? mean : most) * periods * links,
                      .chains = (double)plan_chains(p),
                      .links = links,
                      .instructions = spec_instructions(&p->spec, &kernels),
                      .precision = p->spec.precision,
                      .simplest = simplest,
                      .kernels = kernels};
}
