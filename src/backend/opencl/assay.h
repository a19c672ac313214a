/* What OpenCL does not tell of a device: how fast it is, and whether it rounds as it says. */
#pragma once

#include "backend/opencl/device.h"

/* Sets its rate in that precision, and why its bits are unlike ours if they are. */
bool assay_device(opencl_device *d, int precision, failure *why);
