/* Plain C, which is right on any CPU. */
#ifndef DUFFING_KERNELS_TARGET_SCALAR_H
#define DUFFING_KERNELS_TARGET_SCALAR_H

#include <math.h>
#include <string.h>

#include "kernels/target/c.h"
#include "kernels/target/one_lane.h"

enum { GROUP = 1 };

#endif
