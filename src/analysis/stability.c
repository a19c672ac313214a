#include "analysis/stability.h"

#include <math.h>

void floquet_multipliers(double trace, double determinant, double complex multipliers[2]) {
    const double half = trace / 2, discriminant = half * half - determinant;
    if (discriminant < 0) {
        multipliers[0] = half + sqrt(-discriminant) * I;
        multipliers[1] = conj(multipliers[0]);
        return;
    }
    const double larger = half + copysign(sqrt(discriminant), half);
    multipliers[0] = larger;
    multipliers[1] = larger != 0 ? determinant / larger : 0;
}

double kaplan_yorke_dimension(const double *spectrum, int n) {
    double sum = 0;
    for (int k = 0; k < n; k++) {
        if (sum + spectrum[k] < 0)
            return k + sum / -spectrum[k];
        sum += spectrum[k];
    }
    return n;
}
