"""Regimes, periods and the cascade of period doublings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import DOUBLE_WELL
from tables import column, listed, table

PERIODS = table("double_well_periods")
SWEEP = table("default_sweep")


@pytest.fixture(scope="module")
def double_well(run_for_module):
    gammas = listed(column(PERIODS, "gamma"))
    return run_for_module(f"{DOUBLE_WELL} --x0 1 --transient 1000 --gamma {gammas}")


def test_the_double_well_has_the_periods_of_the_table(double_well):
    periods = column(PERIODS, "period")
    assert double_well["period"].tolist() == periods.tolist()
    assert double_well.regime.tolist() == np.where(periods > 0, "periodic", "chaotic").tolist()


@pytest.mark.parametrize("index", [i for i, row in enumerate(PERIODS) if row["period"] > 0])
def test_a_cycle_has_the_point_and_the_multipliers_that_newtons_method_finds(double_well, index):
    row, point = PERIODS[index], double_well.at(gamma=index)
    leftmost = point["poincare"][point["poincare"][:, 0].argmin()]
    assert_allclose(leftmost, [row["x"], row["v"]], rtol=0, atol=1e-5)
    largest = abs(np.linalg.eigvals(point["monodromy"])).max()
    assert np.log(largest) / (row["period"] * 2 * np.pi / 1.2) == pytest.approx(
        row["lambda1"], abs=1e-5
    )
    assert abs(point["lyapunov"] - row["lambda1"]) < 3 * point["lyapunov_error"]


def test_the_double_wells_chaos_has_the_exponents_of_the_table(double_well):
    off = abs(double_well["lyapunov"] - column(PERIODS, "lambda1"))
    assert (off < 4 * double_well["lyapunov_error"])[column(PERIODS, "period") == 0].all()


@pytest.mark.parametrize("row", table("period_doublings")[:3], ids=["1-2", "2-4", "4-8"])
def test_a_fine_sweep_brackets_each_period_doubling(run, row):
    """Close to a doubling an orbit settles slowly: it may have no period yet, but no wrong one."""
    centre, before = round(row["gamma"], 4), row["from_period"]
    result = run(
        f"{DOUBLE_WELL} --x0 1 --gamma {centre}-0.0006:{centre}+0.0006:25 --transient 4000"
    )
    gamma, period = result["gamma"], result["period"]
    assert set(period) <= {0, before, 2 * before}
    assert 0 < row["gamma"] - gamma[period == before].max() < 5e-4
    assert 0 < gamma[period == 2 * before].min() - row["gamma"] < 5e-4


@pytest.mark.parametrize("period", [3, 17, 64])
def test_long_periods_are_found(run, period):
    """A free linear oscillator that swings once in that many forcing periods."""
    result = run(f"--omega {period} --alpha 1 --beta 0 --gamma 0 --x0 1")
    assert (result.regime, result["period"]) == ("periodic", period)
    assert_allclose(result["monodromy"], np.eye(2), atol=1e-6)


def test_no_row_of_the_default_sweep_gets_the_opposite_regime(run):
    result = run(f"--omega {listed(column(SWEEP, 'omega'))}")
    expected = column(SWEEP, "regime")
    assert set(result.regime[expected == "chaotic"]) <= {"chaotic", "unclear"}
    assert set(result.regime[expected == "regular"]) <= {"quasiperiodic", "unclear"}
    assert (result.regime[expected != "unclear"] == "unclear").mean() < 0.1


def test_two_incommensurate_frequencies_are_quasiperiodic(run):
    result = run("--omega 1 --alpha 2 --beta 0")
    assert (result.regime, result["period"]) == ("quasiperiodic", 0)


def test_an_orbit_that_is_still_settling_is_unclear(run):
    result = run("--omega 1 --alpha 2 --beta 0 --delta 0.001")
    assert (result.regime, result["period"]) == ("unclear", 0)
