"""Work against error for our RK4, our split6 and heyoka's Taylor method.

The error is the median over 64 frequencies, at the end of the forcing period nearest to t = 50.
The work is the time for one orbit and its twin to cover a unit of time, on one core.
"""

import os
import timeit
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from command import BARE, need

OMEGA = np.linspace(0.1, 3.0, 64)
PERIOD = 2 * np.pi / OMEGA
PERIODS = np.rint(50 / PERIOD).astype(int)
END = PERIODS * PERIOD
TARGET = 1e-8

# Two steps for each method, on either side of the target.
STEP_SIZES = {"rk4": (0.01, 0.0025), "split6": (0.25, 0.0625)}
TOLERANCES = (1e-5, 1e-6, 1e-7, 1e-8, 1e-9)
BATCH = 16


def plain_rk4(steps):
    def slope(t, y):
        return np.array([y[1], np.sin(OMEGA * t) - y[0] * y[0] * y[0]])

    h, y = END / steps, np.zeros((2, OMEGA.size))
    for i in range(steps):
        k1 = slope(i * h, y)
        k2 = slope((i + 0.5) * h, y + h / 2 * k1)
        k3 = slope((i + 0.5) * h, y + h / 2 * k2)
        y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + slope((i + 1) * h, y + h * k3))
    return y.T


def reference():
    """By Richardson's extrapolation, which owes nothing to the code under test."""
    return (16 * plain_rk4(40000) - plain_rk4(20000)) / 15


def errors(found, exact):
    return np.abs(found - exact).max(axis=1)


def steps_for(h):
    return np.rint(PERIOD / h).astype(int)


def our_line(method, i, steps):
    return (
        f"--omega {float(OMEGA[i])!r} --method {method} --steps {steps[i]} --transient 0 "
        f"--lyapunov twin --threads 1 {BARE}"
    )


def our_errors(programs, method, steps, exact):
    def end_state(i):
        return programs.ours(f"{our_line(method, i, steps)} --periods {PERIODS[i]}").state[0]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return errors(np.array(list(pool.map(end_state, range(OMEGA.size)))), exact)


def our_nanoseconds(programs, method, steps):
    """From the kernels' time for 96 copies of every eighth frequency, over 1000 periods."""

    def cost(i):
        runs = [programs.ours(f"{our_line(method, i, steps)} --ensemble 96") for _ in range(2)]
        return 1e9 * steps[i] / PERIOD[i] / max(run.kernel_rate for run in runs)

    return np.mean([cost(i) for i in range(4, OMEGA.size, 8)])


def at_target(found_errors, values):
    """The value at the target error, along straight lines between logarithms."""
    order = np.argsort(found_errors)
    logs = np.log(found_errors)[order], np.log(values)[order]
    return np.exp(np.interp(np.log(TARGET), *logs))


def measure_ours(programs, method, exact):
    sizes = STEP_SIZES[method]
    steps = [steps_for(h) for h in sizes]
    coarse, fine = (our_errors(programs, method, n, exact) for n in steps)
    order = np.median(np.log(coarse / fine) / np.log(steps[1] / steps[0]))
    h = at_target([np.median(coarse), np.median(fine)], sizes)
    error = np.median(our_errors(programs, method, steps_for(h), exact))
    cost = our_nanoseconds(programs, method, steps_for(h))
    print(f"  {method:<7} order {order:.2f}; step {h:.4f}, error {error:.1e}, {cost:.1f} ns")
    return cost * (error / TARGET) ** (1 / order)


def taylor(heyoka, tolerance):
    """Gives a function from end times to end states."""
    x, v, y, w = heyoka.make_vars("x", "v", "y", "w")
    force = heyoka.sin(heyoka.par[0] * heyoka.time)
    system = [(x, v), (v, force - x * x * x), (y, w), (w, force - y * y * y)]
    batch = heyoka.taylor_adaptive_batch(
        system, np.zeros((4, BATCH)), pars=np.ones((1, BATCH)), tol=tolerance, fast_math=True
    )

    def solve(ends):
        states = []
        for first in range(0, OMEGA.size, BATCH):
            batch.set_time(0.0)
            batch.state[:] = [[0], [0], [1e-8], [0]]
            batch.pars[0] = OMEGA[first : first + BATCH]
            batch.propagate_until(list(ends[first : first + BATCH]))
            states.append(batch.state[:2].T.copy())
        return np.vstack(states)

    return solve


def measure_heyoka(exact):
    heyoka = need("heyoka", "conda-forge has it as heyoka.py")
    long = np.full(OMEGA.size, 2e4)
    found, costs = [], []
    for tolerance in TOLERANCES:
        solve = taylor(heyoka, tolerance)
        found.append(np.median(errors(solve(END), exact)))
        seconds = min(timeit.repeat(lambda solve=solve: solve(long), number=1, repeat=3))
        costs.append(1e9 * seconds / long.sum())
        label = f"heyoka {heyoka.__version__}, tolerance {tolerance:.0e}"
        print(f"  {label}, error {found[-1]:.1e}, {costs[-1]:.1f} ns")
    return at_target(found, costs)


def compare(programs):
    """split6 against RK4 and heyoka: ns for a unit of time, with twin, on one core"""
    exact = reference()
    split6 = measure_ours(programs, "split6", exact)

    def print_ratio(name, cost):
        figures = f"split6 {split6:.1f} ns, {name} {cost:.1f} ns, ratio {cost / split6:.2f}"
        print(f"  at a median error of {TARGET:.0e}: {figures}")

    print_ratio("rk4", measure_ours(programs, "rk4", exact))
    print_ratio("heyoka", measure_heyoka(exact))
