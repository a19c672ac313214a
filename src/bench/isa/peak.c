/* Nothing but FMAs. Compiled for each instruction set and precision, with ENTRY as its name. */
#include "bench/isa.h"
#include "kernels/target/target.h"

double ENTRY(long rounds) {
    real chain[PEAK_CHAINS], sum = splat(0);
    EACH (j, PEAK_CHAINS)
        chain[j] = splat(j);
    for (long i = 0; i < rounds; i++) {
        /* Below -O3 the chains would otherwise stay in memory. */
#pragma GCC unroll PEAK_CHAINS
        EACH (j, PEAK_CHAINS)
            chain[j] = FMA(chain[j], splat(0.999), splat(0.1));
    }
    EACH (j, PEAK_CHAINS)
        sum += chain[j];
    return LANE(sum, 0);
}
