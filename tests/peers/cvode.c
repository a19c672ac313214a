/* Van der Pol's equation in CVODE (BDF, exact Jacobian) on one core: mu from 100 to 1000, from
 * (2, 0) to t = 3000.
 *     cvode POINTS TOLERANCE   prints each point's last x, and then the processor's seconds
 */
#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>
#include <time.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

static double mu;

static int slope(double t, N_Vector y, N_Vector out, void *user) {
    const double x = NV_Ith_S(y, 0), v = NV_Ith_S(y, 1);
    (void)t, (void)user;
    NV_Ith_S(out, 0) = v, NV_Ith_S(out, 1) = mu * (1 - x * x) * v - x;
    return 0;
}

static int jacobian(double t, N_Vector y, N_Vector f, SUNMatrix j, void *user, N_Vector spare1,
                    N_Vector spare2, N_Vector spare3) {
    const double x = NV_Ith_S(y, 0), v = NV_Ith_S(y, 1);
    (void)t, (void)f, (void)user, (void)spare1, (void)spare2, (void)spare3;
    SM_ELEMENT_D(j, 0, 0) = 0, SM_ELEMENT_D(j, 0, 1) = 1;
    SM_ELEMENT_D(j, 1, 0) = -2 * mu * x * v - 1, SM_ELEMENT_D(j, 1, 1) = mu * (1 - x * x);
    return 0;
}

int main(int count, char **words) {
    const long points = count == 3 ? strtol(words[1], NULL, 10) : 0;
    const double tolerance = count == 3 ? strtod(words[2], NULL) : 0;
    if (points < 2 || !(tolerance > 0)) {
        fputs("usage: cvode POINTS TOLERANCE\n", stderr);
        return 2;
    }
    SUNContext context = NULL;
    SUNContext_Create(SUN_COMM_NULL, &context);
    N_Vector y = N_VNew_Serial(2, context);
    SUNMatrix matrix = SUNDenseMatrix(2, 2, context);
    void *solver = CVodeCreate(CV_BDF, context);
    N_VConst(0, y);
    CVodeInit(solver, slope, 0, y);
    CVodeSStolerances(solver, tolerance, tolerance);
    CVodeSetLinearSolver(solver, SUNLinSol_Dense(y, matrix, context), matrix);
    CVodeSetJacFn(solver, jacobian);
    CVodeSetMaxNumSteps(solver, -1); /* no limit */
    const clock_t began = clock();
    for (long i = 0; i < points; i++) {
        double t = 0;
        mu = 100 + 900 * (double)i / (double)(points - 1);
        NV_Ith_S(y, 0) = 2, NV_Ith_S(y, 1) = 0;
        if (CVodeReInit(solver, 0, y) < 0 || CVode(solver, 3000, y, &t, CV_NORMAL) < 0)
            return 1;
        printf("%.17g\n", NV_Ith_S(y, 0));
    }
    printf("%.6g\n", (double)(clock() - began) / CLOCKS_PER_SEC);
}
