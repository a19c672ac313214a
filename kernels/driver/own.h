/* A method that brings its own loops has them in the header that DRIVER names. That gives
 *
 *     start(j, group, block), finish(j, group, block)
 *     integrate(j, group, block, count, slice)   for `count` neighbouring groups: 1, or INTERLEAVED
 *
 * and is compiled for one set of FEATURES. Its lanes never wait for each other. */
#ifndef DUFFING_KERNELS_DRIVER_OWN_H
#define DUFFING_KERNELS_DRIVER_OWN_H

#define ONLY_SET(features) (features)
enum { FEATURES = MODEL_FEATURE_SETS(ONLY_SET) };

#include DRIVER

#endif
