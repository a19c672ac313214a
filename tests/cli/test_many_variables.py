"""Up to 64 variables, and only the largest exponents."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from equations import LORENZ
from harness import BRIEF, assert_same_bits, other_ways, typed

# Its modes decay at the rates 0.1 + 2 - 2 cos(2 pi k / N).
RING = "for i in 1..N: x[i]' = x[i+1] - 2.1*x[i] + x[i-1] + 1; x1_0 = 1"


def ring_rates(count):
    return np.sort(2 * np.cos(2 * np.pi * np.arange(count) / count) - 2.1)[::-1]


@pytest.mark.heavy
@pytest.mark.parametrize(("count", "wanted", "flags"), [(64, 1, ""), (20, 20, "--dt 0.02")])
def test_a_large_ring_has_the_rates_of_its_modes(run, count, wanted, flags):
    flags += f" --exponents {wanted}" * (wanted > 1)
    result = run(f"{typed(RING, N=count)} --transient 1500 --time 1000 {flags}")
    assert (result.status, result.regime) == ("ok", "equilibrium")
    assert_allclose(result["state"], np.full(count, 10), rtol=1e-7)
    assert_allclose(result["spectrum"], ring_rates(count)[:wanted], atol=1e-4)
    assert_allclose(result["multiplier_real"], ring_rates(count)[:wanted], atol=1e-9)


@pytest.mark.parametrize("flags", ["--dt 0.005", "", "--method rosenbrock --tol 1e-7"])
def test_two_exponents_of_lorenz(run, flags):
    result = run(f"{LORENZ} --time 2000 --exponents 2 {flags}")
    assert result.regime == "chaotic"
    assert abs(result["spectrum"][0] - 0.9056) < 4 * result["lyapunov_error"]
    assert abs(result["spectrum"][1]) < 0.003


def test_the_largest_exponent_passes_through_impacts(run):
    """There is one in each time of pi, and it shrinks the whole motion alike."""
    wall = typed("x'' = -x; when x < 0: x' = -0.9*x'", x0=1) + " --transient 0 --time 100*pi"
    assert_allclose(run(f"{wall} --exponents 1")["spectrum"], [np.log(0.9) / np.pi], rtol=1e-5)


def test_the_built_in_equation_keeps_as_many_as_are_wanted(run):
    line = f"--omega 1 --delta 0.1 {BRIEF}"
    assert list(run(f"{line} --exponents 1")["spectrum"]) == [run(line)["spectrum"][0]]


@pytest.mark.heavy
def test_an_angle_beyond_the_32nd_variable_is_wrapped(run):
    line = typed("for i in 1..40: q[i]' = 1 + 0*i") + " --angle q40 --lyapunov none --dt 0.5"
    assert_allclose(run(f"{line} --transient 0 --time 7")["state"][-2:], [7, 7 - 2 * np.pi])


@pytest.mark.thorough
@pytest.mark.parametrize("flags", ["--exponents 3", "--dt 0.01"])
def test_every_device_and_cut_gives_the_same_bits(duffing, flags):
    ring = "for i in 1..18: x[i]' = (x[i+1] - x[i-2])*x[i-1] - x[i] + F; x1_0 = 1"
    line = f"{typed(ring, F='4:9:37')} --time 20 {flags}"
    plain = duffing.run(line)
    for other, env in other_ways().values():
        assert_same_bits(duffing.run(f"{line} {other}", **env), plain)
