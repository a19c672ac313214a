"""Lyapunov exponents and their error bars."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import UEDA, assert_same_bits, typed
from tables import column, flags_of, listed, name_of, table

LONG_RUNS = table("lyapunov")
CHAOTIC = [row for row in LONG_RUNS if row["lambda1"] > 0]
SWEEP = table("default_sweep")
NEARBY = "--spread 1e-9 --poincare 0 --trajectory 0"


@pytest.fixture(scope="module", params=CHAOTIC, ids=name_of)
def nearby_starts(request, run_for_module):
    row = request.param
    return row, run_for_module(f"{flags_of(row)} --ensemble 256 {NEARBY}")


def test_chaotic_exponents_match_the_long_runs(nearby_starts):
    row, result = nearby_starts
    sampling = np.hypot(row["sd_1000"] / np.sqrt(len(result["member"])), row["error"])
    # Without damping, runs from the origin have not yet met their share of sticky tori.
    allowed = 4 * sampling if row["delta"] > 0 else row["sd_1000"]
    for name in ("lyapunov", "lyapunov_twin"):
        assert result[name].mean() == pytest.approx(row["lambda1"], abs=allowed)
        assert result[name].std() == pytest.approx(row["sd_1000"], rel=0.25)


def test_error_bars_match_the_real_scatter(nearby_starts):
    row, result = nearby_starts
    ratio = result["lyapunov_error"].mean() / result["lyapunov"].std(ddof=1)
    # Sticky orbits hide part of the undamped equation's scatter from any single run.
    assert (0.7 if row["delta"] > 0 else 0.5) < ratio < 1.5


PERIODIC_RUNS = [row for row in LONG_RUNS if row["lambda1"] < 0]


@pytest.mark.parametrize("flags", ["--steps 384", "--method split6"])
@pytest.mark.parametrize("row", PERIODIC_RUNS, ids=name_of)
def test_a_periodic_exponent_matches_the_long_run(run, row, flags):
    result = run(f"{flags_of(row)} --transient 1000 {flags}")
    assert result.regime == "periodic"
    assert_allclose([result["lyapunov"], result["lyapunov_twin"]], row["lambda1"], atol=1e-6)


@pytest.mark.parametrize("row", PERIODIC_RUNS, ids=name_of)
def test_the_error_bar_of_a_periodic_exponent_covers_the_automatic_step(run, row):
    result = run(f"{flags_of(row)} --transient 1000 --settle off")
    assert result.regime == "periodic"
    assert abs(result["lyapunov"] - row["lambda1"]) < result["lyapunov_error"] / 10
    settled = run(f"{flags_of(row)} --transient 1000 --settle on")
    assert abs(settled["lyapunov"] - row["lambda1"]) < settled["lyapunov_error"] < 1e-5


@pytest.mark.heavy
def test_exponents_of_the_default_equation_match_the_table_within_its_scatter(run):
    members, table_members = 64, 32
    result = run(f"--omega {listed(column(SWEEP, 'omega'))} --ensemble {members} {NEARBY}")
    omega, found = result["omega"], result["lyapunov"]
    # A few sticky orbits make most of the scatter, and the table's 32 starts may have missed them.
    scatter = np.clip(found.std(axis=1), column(SWEEP, "sd"), 2 * column(SWEEP, "sd"))
    allowed = 4 * scatter * np.sqrt(1 / members + 1 / table_members)
    # On a torus the whole estimate is a few e-folds over the time, set by the first direction.
    regular = column(SWEEP, "regime") == "regular"
    allowed[regular] = 4 / (1000 * 2 * np.pi / omega[regular])
    assert not omega[abs(found.mean(axis=1) - column(SWEEP, "lambda1")) > allowed].tolist()


@pytest.mark.heavy
def test_twin_and_jacobian_check_each_other_on_the_default_sweep(run):
    result = run("--omega 0.1:3.0:4096")
    assert (result.status == "ok").all()
    assert (abs(result["lyapunov"] - result["lyapunov_twin"]) < 1e-3).mean() >= 0.99
    assert abs(result["spectrum"].sum(axis=1)).max() < 1e-6


def test_the_spectrum_has_two_exponents_per_unit_time(run):
    result = run("--delta 0.2 --alpha -1 --gamma 0.3 --omega 1 --forcing cos --x0 0.1 --v0 0.25")
    assert_allclose(result["spectrum"], [0.158, -0.358], atol=4 * 0.0038)
    assert result["spectrum"].sum() == pytest.approx(-0.2, abs=1e-6)
    assert result["lyapunov"] == result["spectrum"][0]


def test_strong_damping_keeps_both_exponents(run):
    result = run("--delta 50 --alpha 1 --beta 0 --omega 1")
    assert_allclose(result["spectrum"], [-0.020008, -49.98], rtol=0.01)


@pytest.mark.parametrize("mode", ["both", "twin", "jacobian"])
def test_an_orbit_at_rest_on_the_saddle_has_its_exponent_and_is_not_chaotic(run, mode):
    result = run(f"--alpha -1 --gamma 0 --omega 1 --lyapunov {mode}")
    assert result["lyapunov"] == pytest.approx(1, abs=1e-6)
    assert result.regime == "equilibrium"


def test_an_orbit_that_decays_to_rest_has_half_the_damping_as_its_exponent(run):
    result = run("--omega 1 --gamma 0 --alpha 1 --delta 0.5 --x0 1")
    assert_allclose([*result["spectrum"], result["lyapunov_twin"]], -0.25, atol=1e-3)
    assert result.regime == "equilibrium"


@pytest.mark.parametrize("periods", [1, 3])
def test_a_very_short_run_gives_a_finite_estimate_and_says_unclear(run, periods):
    result = run(f"--omega 1.88 --transient 0 --periods {periods}")
    for name in ("lyapunov", "lyapunov_twin", "lyapunov_error"):
        assert 0 < abs(result[name]) < np.inf
    assert result.regime == "unclear"


def test_the_history_holds_the_estimates_of_shorter_runs(run):
    line = f"{UEDA} --steps 512"
    result = run(line)
    times, history = result["history_time"], result["lyapunov_history"]
    assert (np.diff(times) > 0).all()
    assert (times[-1], history[-1]) == (1000, result["lyapunov"])
    assert history[8] == pytest.approx(run(f"{line} --periods {times[8]}")["lyapunov"], rel=1e-9)


def test_the_error_bar_shrinks_with_the_root_of_the_time(run):
    short, long = (
        run(f"{UEDA} --ensemble 32 {NEARBY} --periods {periods}")["lyapunov_error"].mean()
        for periods in (400, 1600)
    )
    assert short / long == pytest.approx(2, rel=0.2)


ESTIMATE = {"lyapunov", "lyapunov_error", "lyapunov_history"}
FROM_TWIN, FROM_JACOBIAN = ESTIMATE | {"lyapunov_twin"}, ESTIMATE | {"spectrum", "monodromy"}


@pytest.mark.parametrize(
    ("mode", "kept"), [("twin", FROM_TWIN), ("jacobian", FROM_JACOBIAN), ("none", set())]
)
def test_a_lyapunov_mode_writes_only_its_datasets_and_changes_no_other(run, mode, kept):
    both, result = run(f"{UEDA} --periods 200"), run(f"{UEDA} --periods 200 --lyapunov {mode}")
    assert result.keys() & (FROM_TWIN | FROM_JACOBIAN) == kept
    shared = {"state", "poincare", "trajectory", "amplitude"} | (kept - ESTIMATE)
    assert_same_bits(result, {name: both[name] for name in shared})
    assert result.regime == ("chaotic" if kept else "unclear")
    if kept:
        assert result["lyapunov"] == both["lyapunov_twin" if mode == "twin" else "lyapunov"]


@pytest.mark.parametrize(
    ("load", "flags", "sharp"),
    [
        ("0", "--time 1000", True),
        ("0", "--time 3000", False),
        ("1", "--time 1000", False),
        ("1", "--time 1000 --dt 0.01", False),
        ("1", "--time 1000 --precision single", False),
        ("1", "--time 1000 --lyapunov twin", False),
        ("0*sin(omega*t)", "--omega 1", False),
    ],
)
def test_the_error_bar_covers_an_equilibrium_on_a_kink(run, load, flags, sharp):
    """Half a turn is made under each damping, until rounding leaves the orbit on one side."""
    dampings = np.array([0.4, 1.3])
    exact = -np.average(dampings / 2, weights=1 / np.sqrt(1 - dampings**2 / 4))
    equation = f"x'' + 0.4*x' + 0.9*max(x', 0) + x = {load}"
    result = run(f"{typed(equation, x0=2)} {flags}")
    assert result.regime == "equilibrium"
    assert abs(result["lyapunov"] - exact) < result["lyapunov_error"] < (0.01 if sharp else 0.5)
    assert "twin" in flags or np.isnan(result["multiplier_real"]).all()
