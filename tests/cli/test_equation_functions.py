"""The functions of typed equations. With u' = 0, one step of length 1 turns y' = f(u) into f(u)."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_same_bits, other_ways, typed
from tables import listed

FUNCTIONS = {
    "sin(40*u)": lambda u: np.sin(40 * u),
    "cos(40*u)": lambda u: np.cos(40 * u),
    "tan(u)": np.tan,
    "asin(u/8)": lambda u: np.arcsin(u / 8),
    "arccos(u/8)": lambda u: np.arccos(u / 8),
    "atan(u)": np.arctan,
    "sinh(u)": np.sinh,
    "cosh(u)": np.cosh,
    "tanh(4*u)": lambda u: np.tanh(4 * u),
    "exp(2*u)": lambda u: np.exp(2 * u),
    "log(abs(u))": lambda u: np.log(abs(u)),
    "sqrt(8+u)*sign(u)": lambda u: np.sqrt(8 + u) * np.sign(u),
    "pow(abs(u), u/8)": lambda u: abs(u) ** (u / 8),
    "-u^-2 * u**n": lambda u: -u,
    "min(u, 1e20) * max(u, 0.5)": lambda u: u * np.maximum(u, 0.5),
}
# Whole multiples of 2^-16 are floats, and stay exact when they are multiplied by 40.
SIZES = np.unique(np.round(np.geomspace(2**-16, 7.99, 150) * 2**16)) / 2**16
ARGUMENTS = np.concatenate([-SIZES[::-1], SIZES])
LINE = typed(
    "; ".join(["u' = 0", *(f"y{k}_' = {call}" for k, call in enumerate(FUNCTIONS))]),
    u0=listed(ARGUMENTS),
    n=3,
)
LINE += " --time 1 --transient 0 --dt 1 --lyapunov none"


@pytest.mark.parametrize(("precision", "tolerance"), [("double", 1e-14), ("single", 5e-6)])
def test_every_function_matches_numpy(run, precision, tolerance):
    values = run(f"{LINE} --precision {precision}")["state"].T[1:]
    for found, (call, function) in zip(values, FUNCTIONS.items(), strict=True):
        assert_allclose(found, function(ARGUMENTS), rtol=tolerance, err_msg=call)


@pytest.mark.parametrize("way", other_ways())
def test_every_function_has_the_same_bits_everywhere(duffing, way):
    flags, env = other_ways()[way]
    assert_same_bits(duffing.run(f"{LINE} {flags}", **env), duffing.run(LINE))


def test_an_argument_outside_a_domain_spoils_only_its_own_point(run):
    result = run(f"{LINE} --set u0=1.0,9.0")
    assert result.status[1] == "undefined"
    assert np.isfinite(result["state"][0]).all()


@pytest.mark.parametrize(
    ("rate", "jumps"), [("-sign(x)", True), ("min(x, 2) - max(x, 0) - abs(x)", False)]
)
def test_a_jump_is_warned_of_and_a_kink_is_not(duffing, rate, jumps):
    result = duffing.run(typed(f"x' = {rate}", x0=1) + " --time 0.5 --method rk4")
    assert ("the rates jump" in result.stderr) == jumps
