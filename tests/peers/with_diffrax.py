"""The sweep in diffrax, with classical RK4 as a tableau. It is spared pulling the twin back."""

import os
import timeit

import numpy as np
from command import BARE, STEPS, check_agreement, need, print_rates, sweep

# Points, our periods and the peer's, which are fewer to keep its time short.
SIZES = {"cpu": [(4096, 1000, 4)], "gpu": [(4096, 1000, 20), (1 << 20, 100, 2)]}


def solver(jax, diffrax, periods):
    class RK4(diffrax.AbstractERK):
        tableau = diffrax.ButcherTableau(
            c=np.array([0.5, 0.5, 1.0]),
            b_sol=np.array([1, 2, 2, 1]) / 6,
            b_error=np.zeros(4),
            a_lower=(np.array([0.5]), np.array([0, 0.5]), np.array([0, 0, 1.0])),
        )
        interpolation_cls = diffrax.ThirdOrderHermitePolynomialInterpolation.from_k

        def order(self, terms):
            return 4

    def slope(phase, y, omega):
        """By the forcing's phase, so that all frequencies share their steps and their sines."""
        force = jax.numpy.sin(phase)
        return tuple(rate / omega for rate in (y[1], force - y[0] ** 3, y[3], force - y[2] ** 3))

    def solve(omega):
        start = tuple(0 * omega + value for value in (0.0, 0.0, 1e-8, 0.0))
        times = 0.0, 2 * np.pi * periods, 2 * np.pi / STEPS
        term = diffrax.ODETerm(slope)
        return diffrax.diffeqsolve(term, RK4(), *times, start, omega, max_steps=periods * STEPS + 2)

    return jax.jit(lambda omega: solve(omega).ys)


def peer_rate(programs, jax, diffrax, points, periods):
    solve, omega = solver(jax, diffrax, periods), jax.numpy.linspace(0.1, 3.0, points)
    check_agreement(programs, float(solve(omega)[0].ravel()[-1]), periods, "diffrax")
    times = timeit.repeat(lambda: jax.block_until_ready(solve(omega)), number=1, repeat=2)
    return points * periods * STEPS / min(times)


def compare(programs):
    """diffrax: twin only, kernel time against its time once compiled"""
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # leaves us room on the GPU
    if not programs.has_gpu():
        os.environ["JAX_PLATFORMS"] = "cpu"
    diffrax, jax = (need(name, "pip install diffrax") for name in ("diffrax", "jax"))
    jax.config.update("jax_enable_x64", True)
    backend = "gpu" if jax.default_backend() == "gpu" else "cpu"
    for points, periods, peer_periods in SIZES[backend]:
        ours = programs.ours(f"{sweep(points, periods)} {BARE}", backend).kernel_rate
        theirs = peer_rate(programs, jax, diffrax, points, peer_periods)
        print_rates(f"{diffrax.__version__}, {backend}, {points} points", ours, theirs)
