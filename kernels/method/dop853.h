/* Dormand and Prince's explicit pair of order 8, with estimates of orders 5 and 3, as in Hairer,
 * Norsett and Wanner, Solving Ordinary Differential Equations I, section II.10.
 *
 *     k_s = f(t + c_s h, y + h sum_r a_sr k_r),     y(t + h) = y + h sum_s b_s k_s */
#ifndef DUFFING_KERNELS_METHOD_DOP853_H
#define DUFFING_KERNELS_METHOD_DOP853_H

#include "kernels/method/embedded.h"

/* The error falls with h^ERROR_POWER. */
enum { STAGES = 12, ESTIMATES = 2, ERROR_POWER = 8, FOR_STIFF = 0 };

/* What the orbit's step leaves behind for the tangents. */
typedef struct {
    force_set force[STAGES];
    real y[STAGES][DIM];
} method_notes;

typedef struct {
    real y[DIM], error[ESTIMATES][DIM];
} arrival;

FN double survey_time(int s) {
    TABLE_OF double c[STAGES] = {0,
                                 0.05260015195876773,
                                 0.0789002279381516,
                                 0.1183503419072274,
                                 0.2816496580927726,
                                 0.3333333333333333,
                                 0.25,
                                 0.3076923076923077,
                                 0.6512820512820513,
                                 0.6,
                                 0.8571428571428571,
                                 1};
    return c[s];
}

#define DOP853_WEIGHTS                                                                             \
    {                                                                                              \
        0.054293734116568765, 0, 0, 0, 0, 4.450312892752409, 1.8915178993145003,                   \
            -5.801203960010585, 0.3111643669578199, -0.1521609496625161, 0.20136540080403034,      \
            0.04471061572777259                                                                    \
    }

FN void runge_kutta(motion kind, const equation *e, const departure *from, const real *y,
                    method_notes *notes, arrival *to) {
    TABLE_OF double a[STAGES][STAGES] = {
        {0},
        {0.05260015195876773},
        {0.0197250569845379, 0.0591751709536137},
        {0.02958758547680685, 0, 0.08876275643042054},
        {0.2413651341592667, 0, -0.8845494793282861, 0.924834003261792},
        {0.037037037037037035, 0, 0, 0.17082860872947386, 0.12546768756682242},
        {0.037109375, 0, 0, 0.17025221101954405, 0.06021653898045596, -0.017578125},
        {0.03709200011850479, 0, 0, 0.17038392571223998, 0.10726203044637328, -0.015319437748624402,
         0.008273789163814023},
        {0.6241109587160757, 0, 0, -3.3608926294469414, -0.868219346841726, 27.59209969944671,
         20.154067550477894, -43.48988418106996},
        {0.47766253643826434, 0, 0, -2.4881146199716677, -0.590290826836843, 21.230051448181193,
         15.279233632882423, -33.28821096898486, -0.020331201708508627},
        {-0.9371424300859873, 0, 0, 5.186372428844064, 1.0914373489967295, -8.149787010746927,
         -18.52006565999696, 22.739487099350505, 2.4936055526796523, -3.0467644718982196},
        {2.273310147516538, 0, 0, -10.53449546673725, -2.0008720582248625, -17.9589318631188,
         27.94888452941996, -2.8589982771350235, -8.87285693353063, 12.360567175794303,
         0.6433927460157636}};
    TABLE_OF double b[STAGES] = DOP853_WEIGHTS;
    TABLE_OF double estimate[ESTIMATES][STAGES] = {
        {0.01312004499419488, 0, 0, 0, 0, -1.2251564463762044, -0.4957589496572502,
         1.6643771824549864, -0.35032884874997366, 0.3341791187130175, 0.08192320648511571,
         -0.022355307863886294},
        {-0.18980075407240762, 0, 0, 0, 0, 4.450312892752409, 1.8915178993145003,
         -5.801203960010585, -0.4226823213237919, -0.1521609496625161, 0.20136540080403034,
         0.02265179219836082}};
    real k[STAGES][DIM];
    EACH_STAGE (s, STAGES) {
        real at[DIM];
        EACH (i, DIM)
            at[i] = s == 0 ? y[i] : FMA(from->h, weigh(a[s], s, k, i), y[i]);
        if (kind == ORBIT)
            force_at(e, FMA(splat(survey_time(s)), from->h, from->t), notes->force[s]);
        take_slope(kind, e, notes->force[s], notes->y[s], at, k[s]);
        EACH (i, s == 0 && kind == ORBIT ? DIM : 0) /* which spares that evaluation */
            k[0][i] = from->slope[i];
    }
    EACH (i, DIM) {
        to->y[i] = FMA(from->h, weigh(b, STAGES, k, i), y[i]);
        to->error[0][i] = from->h * weigh(estimate[0], STAGES, k, i);
        to->error[1][i] = from->h * weigh(estimate[1], STAGES, k, i);
    }
}

LONG_FN void method_step(const equation *e, const departure *from, method_notes *notes,
                         arrival *to) {
    runge_kutta(ORBIT, e, from, from->y, notes, to);
}

/* How the step's end and its estimates change with its start, along a variable's size. */
LONG_FN void method_change(const equation *e, const departure *from, method_notes *notes,
                           const arrival *to, int variable, arrival *change) {
    real dy[DIM];
    (void)to;
    if (!(FEATURES & WITH_JACOBIAN) || THIN)
        return;
    EACH (i, DIM)
        dy[i] = i == variable ? from->size[i] : splat(0);
    runge_kutta(TANGENT, e, from, dy, notes, change);
}

/* Or along any vector that is nowhere longer than those. */
LONG_FN void method_change_along(const equation *e, const departure *from, method_notes *notes,
                                 const arrival *to, const real *dy, arrival *change) {
    (void)to;
    if (FEATURES & WITH_JACOBIAN && THIN)
        runge_kutta(TANGENT, e, from, dy, notes, change);
}

/* An integral along the step has the stages for its nodes, as a further variable would. */
enum { SURVEY_NODES = STAGES };

FN double survey_weight(int node) {
    TABLE_OF double b[STAGES] = DOP853_WEIGHTS;
    return b[node];
}

FN void survey_state(const equation *e, const departure *from, const method_notes *notes,
                     const arrival *to, int node, real *y) {
    (void)e, (void)from, (void)to;
    EACH (i, DIM)
        y[i] = notes->y[node][i];
}

/* The square of the weighted error. The two estimates together behave like one of order 8. */
FN real method_error(const arrival *a, const real *weight) {
    real fifth = weighted_square(a->error[0], weight), third = weighted_square(a->error[1], weight);
    return fifth * (fifth / (FMA(third, splat(0.01), fifth) + splat(1e-300)));
}

#endif
