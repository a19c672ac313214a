"""The Python package: what a call costs, and a sweep beside pynamicalsys and a loop over SciPy."""

import sys
import time

import numpy as np
from command import MissingError, need

LORENZ = "x' = 10*(y-x); y' = x*(rho-z)-y; z' = x*y-8/3*z"
DELTA, GAMMA, PERIODS, STEPS = 0.1, 7.5, 200, 256


def timed(function, *arguments, **keywords):
    began = time.perf_counter()
    result = function(*arguments, **keywords)
    return time.perf_counter() - began, result


def overhead(duffing, **options):
    calls = [timed(duffing.run, **options) for _ in range(101)]
    return np.median([seconds - result.encoding["kernel_seconds"] for seconds, result in calls])


def by_pynamicalsys(omega):
    system = need("pynamicalsys", "pip install pynamicalsys").ContinuousDynamicalSystem("duffing")
    period = 2 * np.pi / omega
    system.integrator("rk4", time_step=period / STEPS)
    return system.lyapunov([0.0, 0.0], PERIODS * period, [DELTA, 0, 1, GAMMA, omega])[0]


def by_scipy(omega):
    """The largest exponent alone, from a tangent that is given its length back in each period."""
    solve = need("scipy.integrate", "pip install scipy").solve_ivp

    def slope(t, y):
        force = GAMMA * np.cos(omega * t)
        return y[1], force - DELTA * y[1] - y[0] ** 3, y[3], -DELTA * y[3] - 3 * y[0] ** 2 * y[2]

    y, growth, period = np.array([0.0, 0, 1, 0]), 0, 2 * np.pi / omega
    for _ in range(PERIODS):
        y = solve(slope, (0, period), y, "DOP853", rtol=1e-6, atol=1e-6).y[:, -1]
        growth += np.log(length := np.hypot(*y[2:]))
        y[2:] /= length
    return growth / (PERIODS * period)


def compare(programs):
    """From Python: a call's time beyond its kernels, and a sweep of exponents on one core"""
    need("xarray", "pip install xarray")
    sys.path.insert(0, str(programs.build / "python"))
    import duffing

    for backend in ["cpu", "gpu"][: 1 + programs.has_gpu()]:
        built_in = overhead(duffing, omega=1.5, periods=50, backend=backend)
        typed = overhead(duffing, equation=LORENZ, rho=28, x0=1, time=20, backend=backend)
        print(f"  a call, {backend}: {1e3 * built_in:.1f} ms built in, {1e3 * typed:.1f} ms typed")
    omega = np.linspace(0.8, 2, 1024)
    options = {"delta": DELTA, "gamma": GAMMA, "forcing": "cos", "periods": PERIODS, "transient": 0}
    options |= {"steps": STEPS, "settle": False, "threads": 1, "backend": "cpu"}
    seconds, sweep = timed(duffing.run, omega=omega, **options)
    ours, sample = seconds / omega.size, slice(None, None, 128)
    for name, peer in ("pynamicalsys", by_pynamicalsys), ("SciPy", by_scipy):
        try:
            peer(1.0)  # compiles it
        except MissingError as cause:
            print(f"  skipped: {cause}")
            continue
        times, exponents = zip(*(timed(peer, each) for each in omega[sample]), strict=True)
        apart = np.median(np.abs(exponents - sweep.lyapunov.values[sample]))
        print(
            f"  {name:<13} ours {1e3 * ours:.3f}  peer {1e3 * np.mean(times):.1f} ms a point  "
            f"ratio {np.mean(times) / ours:.0f}; the exponents differ by a median of {apart:.0e}"
        )
