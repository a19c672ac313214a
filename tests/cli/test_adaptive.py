"""The methods that choose their own steps, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from equations import LORENZ
from harness import BRIEF, DOUBLE_WELL, UEDA, assert_same_bits, typed

SINK = "x' = -1/x"
METHODS = ["dop853", "rosenbrock"]
each_method = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize(("method", "order"), [("dop853", 8), ("rosenbrock", 5)])
def test_the_error_follows_the_tolerance_at_the_methods_order(run, method, order):
    """x = 1 / (2 + sin t), from an equation that is neither linear nor free of the time."""
    line = typed("x' = -x^2*cos(omega*t)", x0=0.5)
    line += f" --omega 1 --transient 0 --periods 3 --lyapunov none --method {method}"
    errors, steps = [], []
    for tolerance in (1e-9, 1e-13):
        result = run(f"{line} --tol {tolerance}")
        exact = 1 / (2 + np.sin(2 * np.pi * result["trajectory_time"]))
        errors.append(abs(result["trajectory"][:, 0] - exact).max())
        steps.append(result["steps"])
        assert errors[-1] < 3 * steps[-1] * tolerance  # the sum of all steps' allowances
    assert np.log(1e4) / np.log(steps[1] / steps[0]) > order - 0.5


@each_method
def test_a_linear_oscillator_has_its_monodromy_and_amplitude(run, method):
    result = run(f"--omega 1.3 --alpha 2 --beta 0 --delta 0.4 --periods 200 --method {method}")
    rates, vectors = np.linalg.eig([[0, 1], [-2, -0.4]])
    exact = vectors * np.exp(rates * 2 * np.pi / 1.3) @ np.linalg.inv(vectors)
    assert_allclose(result["monodromy"], exact.real, atol=3e-6)
    assert result["amplitude"] == pytest.approx(1 / abs(2 - 1.3**2 + 0.4j * 1.3), rel=1e-8)
    assert_allclose([*result["spectrum"], result["lyapunov_twin"]], -0.2, atol=1e-3)


@each_method
def test_lorenz_has_its_published_exponents(run, method):
    result = run(f"{LORENZ} --set rho=28 --time 2000 --tol 1e-7 --method {method}")
    assert result.regime == "chaotic"
    assert_allclose(result["spectrum"], [0.9056, 0, -14.5723], atol=0.02)
    assert result["spectrum"].sum() == pytest.approx(-41 / 3, abs=1e-4)
    assert result["lyapunov_history"][-1] == result["lyapunov"]


def test_the_exponents_of_directions_that_a_stiff_step_skips(run):
    line = typed("x' = y - x; y' = z - 1e3*y; z' = 1 - 1e6*z")
    result = run(f"{line} --time 200 --method rosenbrock")
    assert_allclose(result["spectrum"], [-1, -1e3, -1e6], rtol=1e-3)
    assert result["steps"] < 50


@each_method
def test_a_population_that_nearly_dies_out_keeps_its_digits(run, method):
    """x = exp(-100 sin t) falls to 4e-44 and comes back."""
    line = typed("x' = -100*cos(t)*x", x0=1)
    result = run(f"{line} --transient 0 --time pi --lyapunov none --method {method}")
    assert result["state"][0] == pytest.approx(1, rel=1e-6)


@each_method
def test_a_start_at_an_equilibrium_that_rounding_disturbs(run, method):
    line = typed("x'' = 1/3 - x*(1/0.7) - x'", x0=0.7 / 3)
    result = run(f"{line} --transient 0 --time 200 --method {method}")
    assert result.regime == "equilibrium"
    assert_allclose([*result["spectrum"], result["lyapunov_twin"]], -0.5, atol=0.03)


@each_method
def test_sections_lie_on_their_plane_and_on_the_orbit(run, method):
    line = typed("x' = -y; y' = x", x0=1)
    result = run(f"{line} --time 100 --section y=0.6 --poincare 20 --method {method}")
    assert np.isnan(result["poincare"][:4]).all()
    assert_allclose(result["poincare"][4:], [[0.8, 0.6]] * 16, atol=1e-6)


@each_method
def test_what_is_kept_changes_no_bit(run, method):
    line = f"{UEDA} --periods 60 --method {method}"
    much, little = run(f"{line} --trajectory 60"), run(f"{line} --trajectory 0 --poincare 0")
    assert_same_bits(*({k: r[k] for k in ("state", "spectrum", "steps")} for r in (much, little)))
    assert_allclose(much["trajectory"][63::64], much["poincare"], rtol=0, atol=1e-12)


@each_method
def test_basins_and_chains_agree_with_fixed_steps(run, method):
    basins = f"{DOUBLE_WELL} --gamma 0.2 --x0 -1.5:1.5:6 --periods 60"
    assert_allclose(run(f"{basins} --method {method}")["attractor"], run(basins)["attractor"])
    chain = "--omega 1:2:6 --delta 0.1 --alpha 1 --beta 0.04 --continue omega --periods 40"
    found, fixed = run(f"{chain} --method {method}"), run(chain)
    assert_allclose(found["amplitude"], fixed["amplitude"], rtol=1e-4)


@each_method
def test_an_orbit_that_overflows_in_its_last_steps_has_escaped(run, method):
    """exp(t) passes 1e100 at t = 230.26."""
    line = typed("x' = x", x0=1)
    assert run(f"{line} --transient 0 --time 230.27 --method {method}").status == "escaped"


@each_method
def test_a_singularity_is_flagged_and_spares_its_neighbour(run, method):
    result = run(f"{typed(SINK, x0='1.0,10')} --transient 0 --time 8 --method {method}")
    assert result.status.tolist() == ["unresolved", "ok"]
    assert result["state"][1, 0] == pytest.approx(84**0.5, rel=1e-8)
    assert "shrank to nothing" in result.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tol 1e-6 --method rk4", "--tol does not apply to --method rk4"),
        ("--tol 1e-6 --steps 64", "--tol does not apply to --steps"),
        ("--transient 2^31", "at most 1e+09 forcing periods"),
        ("--method dop853 --tol 1e-20", "at least 1e-14"),
        ("--method dop853 --steps 100", "--steps does not apply"),
        ("--method rosenbrock --noise 0.1", "--noise does not apply"),
        ("--method dop853 --precision single", "--precision single does not apply"),
    ],
)
def test_what_does_not_fit_is_refused(duffing, flags, cause):
    assert cause in duffing.call(f"--omega 1 {BRIEF} {flags}", status=2).stderr


def test_an_equations_own_tol_stays_its_own(duffing):
    (duffing.folder / "a.ini").write_text("equation = x' = tol - x\ntol = 3\ntime = 40\n")
    result = duffing.run("a.ini --method dop853 --tol 1e-6")
    assert result["state"][0] == pytest.approx(3)
    (duffing.folder / "b.ini").write_text(result.attrs["config"])
    assert_same_bits(duffing.run("b.ini"), result)
