/* The benchmark's GPU stages in a build without nvcc. */
#include "bench/gpu_stages.h"

bool gpu_spin(int precision, long rounds, double *instructions, double *seconds, failure *why) {
    (void)precision, (void)rounds;
    *instructions = *seconds = 0;
    return cuda_driver.present(why);
}

bool gpu_textbook(const sweep *s, answer *answers, double *seconds, failure *why) {
    (void)s, (void)answers;
    *seconds = 0;
    return cuda_driver.present(why);
}

bool gpu_matrices_open(const bench *b, matrices *m, failure *why) {
    (void)b, (void)m;
    return cuda_driver.present(why);
}

bool gpu_multiply(int n, size_t count, const double *a, const double *b, double *c, failure *why) {
    (void)n, (void)count, (void)a, (void)b;
    *c = 0;
    return cuda_driver.present(why);
}
