"""White noise in typed equations: its streams, its moments, and the orders of its scheme."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_same_bits, other_ways, typed
from philox import block_of_stream

FROM_0 = "--transient 0 --lyapunov none --poincare 0 --trajectory 0"


def order(errors):
    """Of steps that halve."""
    return -np.polyfit(np.arange(len(errors)), np.log2(np.abs(errors)), 1)[0]


def test_noise_k_is_stream_k_plus_1_of_the_members_generator(run):
    line = typed("x' = white(7)") + f" --ensemble 3 --seed 5 --time 0.5 --dt 0.5 {FROM_0}"
    for member, found in enumerate(run(line)["state"][:, 0]):
        a, b, c, d = block_of_stream(5, member, (8 << 54) + 16)
        radius, turns = (((u << 20 | v >> 12) + 0.5) / 2**52 for u, v in ((a, b), (c, d)))
        angle = 2 * np.pi * turns
        due = np.sqrt(-2 * np.log(radius)) * (np.cos(angle) + np.sin(angle)) / 2
        assert found == pytest.approx(due, abs=1e-14)


def test_the_strong_order_is_1_for_one_multiplicative_noise(run):
    """w is the path that x has felt, and x = exp(w - t) by Ito's formula."""
    line = typed("x' = -x/2 + x*white(1); w' = white(1); x0 = 1") + " --ensemble 4096 --time 1"
    errors = []
    for steps in (8, 16, 32, 64):
        x, w = run(f"{line} --dt 1/{steps} {FROM_0}")["state"].T
        errors.append(np.abs(x - np.exp(w - 1)).mean())
    assert order(errors) == pytest.approx(1, abs=0.1)


def test_noises_that_do_not_commute_sweep_out_levys_area(run):
    line = typed("x' = white(1); y' = white(2); a' = x*white(2) - y*white(1)")
    area = run(f"{line} --ensemble 65536 --time 1 --dt 1/4 {FROM_0}")["state"][:, 2]
    assert area.var() == pytest.approx(1, abs=0.03)


@pytest.mark.thorough
def test_the_weak_order_is_2(run):
    """Of two multiplicative noises that do not commute, with each other or with the drift."""
    laws = "x' = -x + y + y*white(1); y' = -x + x*white(2); x0 = 1"
    moments = np.array([[-2, 2, 1], [-1, -1, 1], [1, -2, 0]])  # of x^2, x y and y^2
    rates, modes = np.linalg.eig(moments)
    due = (modes @ (np.exp(rates) * np.linalg.solve(modes, [1, 0, 0]))).real
    errors = []
    for steps in (1, 2):
        state = run(f"{typed(laws)} --ensemble 1000000 --time 1 --dt 1/{steps} {FROM_0}")["state"]
        errors.append(np.mean(state[:, 0] ** 2) - due[0])
    assert order(errors) == pytest.approx(2, abs=0.4)


def test_multiplicative_noise_lowers_the_exponent_by_half_its_square(run):
    line = typed("x' = x - x^3 + s*x*white(1)", s="2,2.5") + " --time 2000 --ensemble 32"
    result = run(line)
    assert (result.status == "ok").all()
    scatter = result["s"] / np.sqrt(2000 * 32)
    assert (abs(result["lyapunov"].mean(axis=1) - (1 - result["s"] ** 2 / 2)) < 4 * scatter).all()
    assert_allclose(result["lyapunov_twin"], result["lyapunov"], atol=1e-6)


@pytest.mark.parametrize("flags", ["", "--method split6", "--precision single"])
def test_a_heavy_oscillator_reaches_equipartition(run, flags):
    line = typed("2*x'' + x' + 8*x = sqrt(2*T)*white(1)", T=3) + " --ensemble 8192 --time 20"
    result = run(f"{line} {FROM_0} {flags}")
    assert (result.status == "ok").all()
    assert_allclose(result["state"].var(axis=0) * [8, 2], 3, rtol=0.06)


def test_a_root_that_is_cut_off_at_0_keeps_the_mean(run):
    line = typed("x' = 1 - x + sqrt(max(x, 0))*white(1)") + " --ensemble 8192 --time 2"
    result = run(f"{line} --transient 0")
    assert (result.status == "ok").all()
    assert result["state"].mean() == pytest.approx(1 - np.exp(-2), abs=0.03)


def test_a_jump_does_not_pick_among_the_paths(run):
    """The density is exp(-2 |x|)."""
    result = run(typed("x' = -sign(x) + white(1)") + f" --time 10 --ensemble 8000 {FROM_0}")
    assert np.abs(result["state"]).mean() == pytest.approx(0.5, abs=0.025)


@pytest.mark.thorough
def test_every_device_and_cut_gives_the_same_bits(duffing):
    laws = "x'' = -0.2*x' - sin(x) + sin(omega*t)*(1 + white(1)) + 0.1*cos(x)*white(2)"
    line = f"{typed(laws)} --omega 1:2:5 --ensemble 9 --transient 2 --periods 8"
    plain = duffing.run(line)
    for flags, env in other_ways().values():
        assert_same_bits(duffing.run(f"{line} {flags}", **env), plain)
