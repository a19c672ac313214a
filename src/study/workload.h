/* The work in a sweep, from a sample of its points. */
#pragma once

#include "backend/source.h"
#include "plan/plan.h"

typedef struct {
    double steps;        /* of all points together */
    double serial_steps; /* of the longest chain, which no device can share out */
    double chains;
    double links;
    double instructions; /* in one step */
    int precision;
    bool simplest;        /* the sample could run on the model's simplest kernels */
    kernel_order kernels; /* that its noisiest batch takes */
} workload;

workload workload_of(const plan *p);
