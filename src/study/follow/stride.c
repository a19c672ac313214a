#include "study/follow/stride.h"

#include <math.h>

#include "study/follow/locate.h"

#define LONGEST_STRIDE 0.04
#define LONGEST_ALONG_AXES 0.02
#define RUNAWAY_STRIDE 0.3
#define FAR_OUT 30 /* times a variable's outer scale */
#define AIMED_ANGLE 0.1
#define AIMED_TEST_CHANGE 0.15
#define UNSTRAINED 1e-7 /* a step this short may take the tests anywhere */

/* A dip is looked into until the steps are this short: if it is expected to pass 0, and if not. */
#define SHORTEST_CROSSING 1e-6
#define SHORTEST_DIP 1e-3

double stride_longest(const problem *p, const solution *from) {
    double longest = LONGEST_STRIDE;
    for (int v = 0; v < from->dimension; v++)
        longest = from->size[v] > FAR_OUT * p->outer[v] ? RUNAWAY_STRIDE : longest;
    return fmin(longest, LONGEST_ALONG_AXES / matrix_norm(MAX_FOLLOWED, from->tangent));
}

double stride_strain(const solution *a, const solution *b) {
    const double cosine =
        solution_dot(a, a->tangent, b->tangent) / sqrt(solution_dot(a, b->tangent, b->tangent));
    double strain = sqrt(fmax(2 - 2 * cosine, 0)) / AIMED_ANGLE;
    for (test_id id = 0; id < TEST_COUNT && a->curve == ROW_REGULAR && a->reach > UNSTRAINED; id++)
        strain = fmax(strain, fabs(b->found.critical.test[id] - a->found.critical.test[id]) /
                                  AIMED_TEST_CHANGE);
    return strain;
}

/* By the parabola through the three values. */
static double dip_of(const solution *before, const solution *a, const solution *b, test_id id) {
    const double sign = copysign(1, a->found.critical.test[id]);
    const double first = sign * before->found.critical.test[id],
                 here = fabs(a->found.critical.test[id]), last = sign * b->found.critical.test[id];
    const double back = before->reach, ahead = a->reach;
    const double falling = (here - first) / back, rising = (last - here) / ahead;
    const double bend = (rising - falling) / (back + ahead), slope = falling + bend * back;
    const double s = -slope / (2 * bend), lowest = here + slope * s / 2;
    const double step = s < 0 ? back : ahead;
    if (!(first > 0 && last > 0 && bend > 0 && fabs(s) < step) ||
        !(lowest < fmin(here, s < 0 ? first : last) / 2) || !locate_test_counts(a, b, id) ||
        step < (lowest < 0 ? SHORTEST_CROSSING : SHORTEST_DIP))
        return 0;
    return copysign(fmin(fmax(fabs(s), 0.03 * step), 0.97 * step), s);
}

double stride_find_dip(const solution *before, const solution *a, const solution *b) {
    const bool turns = locate_turns_back(before, a) || locate_turns_back(a, b);
    double earliest = INFINITY;
    for (test_id id = 0; id < TEST_COUNT && a->curve == ROW_REGULAR; id++) {
        const double s = id == TEST_FOLD && turns ? 0 : dip_of(before, a, b, id);
        earliest = s != 0 && s < earliest ? s : earliest;
    }
    return isfinite(earliest) ? earliest : 0;
}
