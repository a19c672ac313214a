/* The sweep in Boost.odeint on one core: runge_kutta4 on an orbit and its twin, which share each
 * sine.
 *     odeint POINTS PERIODS   prints the steps a second, the last point's x, and the mean exponent
 */
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <boost/numeric/odeint.hpp>

using state = std::array<double, 4>;

constexpr int STEPS = 256;
constexpr double GAP = 1e-8;

/* Gives the exponent. */
static double follow(double omega, long periods, state &y) {
    const auto slope = [omega](const state &s, state &rate, double t) {
        const double force = std::sin(omega * t);
        rate = {s[1], force - s[0] * s[0] * s[0], s[3], force - s[2] * s[2] * s[2]};
    };
    const double period = 2 * M_PI / omega;
    boost::numeric::odeint::runge_kutta4<state> stepper;
    double growth = 0;
    y = {0, 0, GAP, 0};
    for (long p = 0; p < periods; p++) {
        boost::numeric::odeint::integrate_n_steps(std::ref(stepper), slope, y, 0.0, period / STEPS,
                                                  STEPS);
        const double stretch = std::hypot(y[2] - y[0], y[3] - y[1]) / GAP;
        growth += std::log(stretch);
        y[2] = y[0] + (y[2] - y[0]) / stretch, y[3] = y[1] + (y[3] - y[1]) / stretch;
    }
    return growth / (period * (double)periods);
}

int main(int count, char **words) {
    const long points = count == 3 ? std::atol(words[1]) : 0;
    const long periods = count == 3 ? std::atol(words[2]) : 0;
    if (points < 2 || periods < 1) {
        std::fputs("usage: odeint POINTS PERIODS\n", stderr);
        return 2;
    }
    state y = {};
    double exponents = 0;
    const auto began = std::chrono::steady_clock::now();
    for (long i = 0; i < points; i++)
        exponents += follow(0.1 + 2.9 * (double)i / (double)(points - 1), periods, y);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    std::printf("%.6g %.17g %.6g\n", (double)(points * periods * STEPS) / taken.count(), y[0],
                exponents / (double)points);
}
