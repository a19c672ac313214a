/* Compiled once for each prebuilt set. The build defines TARGET, MODEL, METHOD and ENTRY. The
 * adaptive kernels come this way only to be linted. */
#if defined(SHOTS)
#define MODEL_FEATURE_SETS(X) X(WITH_JACOBIAN)
#include MODEL

#include "kernels/driver/shot_cpu.h"
#elif defined(ADAPTIVE)
#define MODEL_FEATURE_SETS(X) X(WITH_TWIN | WITH_JACOBIAN)
#include MODEL

#include "kernels/driver/adaptive_cpu.h"
#else
#include MODEL

#include "kernels/driver/cpu.h"
#endif
