/* The widest vectors that the compiler was told of. */
#ifndef DUFFING_TESTS_PEERS_WIDEST_H
#define DUFFING_TESTS_PEERS_WIDEST_H

#if defined(__AVX512DQ__)
#define TARGET "kernels/target/avx512.h"
#elif defined(__AVX2__) && defined(__FMA__)
#define TARGET "kernels/target/avx2.h"
#else
#define TARGET "kernels/target/scalar.h"
#endif
#include "kernels/target/target.h"

#endif
