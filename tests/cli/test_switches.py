"""Jumps in the rates under the adaptive methods, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_same_bits, typed

pytestmark = pytest.mark.parametrize("method", ["dop853", "rosenbrock"])


def test_a_relay_oscillator_keeps_its_period_and_its_energy(run, method):
    """From x = 2 the arcs are parabolas, and a cycle takes 8."""
    line = typed("x'' = -sign(x)", x0=2)
    result = run(f"{line} --transient 0 --time 801 --method {method}")
    assert (result.regime, result["period"]) == ("periodic", 1)
    assert_allclose(result["state"], [1.5, -1], atol=1e-7)
    x, v = result["trajectory"].T
    assert_allclose(abs(x) + v**2 / 2, 2, atol=1e-8)
    rounding = {"dop853": 1e-7, "rosenbrock": 1e-5}  # of exact tangents, and of differences
    assert result["spectrum"].sum() == pytest.approx(0, abs=rounding[method])


def test_a_block_rides_its_belt_until_the_spring_tears_it_off(run, method):
    """It sticks until x = 1, at t = 2, and then swings about there."""
    line = typed("x'' = -x - sign(x' - 0.5)", dx0=0.5)
    result = run(f"{line} --transient 0 --time 5 --trajectory 20 --method {method}")
    t = result["trajectory_time"]
    exact = np.where(t < 2, t / 2, 1 + np.sin(t - 2) / 2)
    assert_allclose(result["trajectory"][:, 0], exact, atol=1e-8)


def test_an_orbit_slides_along_a_moving_switch_and_leaves_it(run, method):
    """x meets t^2 / 2 at t = sqrt(3) - 1, and keeps up with it until t = 1."""
    line = typed("x' = -sign(x - t^2/2)", x0=1)
    result = run(f"{line} --transient 0 --time 3 --trajectory 20 --method {method}")
    t = result["trajectory_time"]
    exact = np.where(t < 1, np.maximum(1 - t, t**2 / 2), t - 0.5)
    assert_allclose(result["trajectory"][:, 0], exact, atol=1e-9)


def test_a_jump_stretches_by_the_ratio_of_the_speeds(run, method):
    line = typed("x' = 2 + sign(x)", x0=-1)
    result = run(f"{line} --transient 0 --time 10 --method {method}")
    assert result["state"][0] == pytest.approx(27)
    assert_allclose([result["lyapunov"], result["lyapunov_twin"]], np.log(3) / 10, rtol=1e-4)


def test_two_blocks_stick_each_in_its_own_place(run, method):
    """Each half swing takes twice the friction off the amplitude."""
    line = typed("x'' = -x - 0.3*sign(x'); y'' = -4*y - abs(y')/y'", x0=2.1, y0=1.1)
    result = run(f"{line} --time 100 --method {method}")
    assert result.regime == "equilibrium"
    assert_allclose(result["state"], [-0.3, 0, 0.1, 0], atol=1e-7)


def test_sliding_on_two_switches_that_feel_each_other_is_flagged(run, method):
    line = typed("x' = -sign(x) + 0.3*sign(y) + 0.1; y' = -sign(y) + 0.2*sign(x)", x0=1, y0=2)
    assert run(f"{line} --time 20 --method {method}").status == "unresolved"


def test_a_quotient_is_a_sign(run, method):
    tail = f"--omega 0.8 --periods 20 --method {method}"
    forms = ("0.3*sign(x')", "0.3*x'/abs(x')", "0.3*(abs(x')/x')")
    first, *others = (run(typed(f"x'' = cos(omega*t) - x - {form}") + " " + tail) for form in forms)
    assert "jump" not in first.stderr
    for other in others:
        assert_same_bits(first, other)


def test_a_block_is_at_rest_only_if_the_force_never_frees_it(run, method):
    line = typed("x'' = cos(omega*t) - x - mu*sign(x')", mu="0.5,1.1")
    result = run(f"{line} --omega 0.3 --periods 50 --method {method}")
    assert result.regime.tolist() == ["periodic", "equilibrium"]


def test_a_step_from_rest_does_not_count_as_the_twins_growth(run, method):
    line = typed("x' = if(t > 5, 1, 0) - 0.1*x")
    result = run(f"{line} --transient 0 --time 60 --method {method}")
    assert_allclose(result["lyapunov_twin"], -0.1, atol=2 / 60)
