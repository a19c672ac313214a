"""The splitting method of order six."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import DOUBLE_WELL, UEDA
from tables import column, flags_of, listed, name_of, table

SPLIT6 = "--method split6"
each_short_run = pytest.mark.parametrize("row", table("short_time"), ids=name_of)


def run_short(run, row, step=None, periods=2):
    steps = round(2 * np.pi / row["omega"] / step) if step else "auto"
    return run(f"{flags_of(row)} {SPLIT6} --transient 0 --periods {periods} --steps {steps}")


def error_of(result, row):
    return np.linalg.norm(result["state"] - [row["x"], row["v"]])


@each_short_run
def test_the_state_and_the_jacobian_match_the_taylor_series(run, row):
    first, second = (run_short(run, row, 0.02, periods) for periods in (1, 2))
    assert error_of(second, row) < 1e-9
    expected = np.array([[row["m11"], row["m12"]], [row["m21"], row["m22"]]])
    found = second["monodromy"] @ first["monodromy"]
    assert_allclose(found, expected, rtol=0, atol=1e-8 * abs(expected).max())


@each_short_run
def test_the_automatic_step_is_accurate(run, row):
    result = run_short(run, row)
    assert result.status == "ok"
    assert error_of(result, row) < 1e-5


@each_short_run
def test_the_error_has_order_six(run, row):
    """The steps lie between those too long for the order to show and those that rounding spoils."""
    steps = (0.08, 0.04) if row["name"] == "ueda" else (0.16, 0.08)
    coarse, fine = (run_short(run, row, step) for step in steps)
    order = np.log(error_of(coarse, row) / error_of(fine, row))
    assert order / np.log(fine["steps"] / coarse["steps"]) == pytest.approx(6, abs=0.3)


@pytest.mark.parametrize("delta", [0, 0.05, 1.5])
def test_area_changes_by_exactly_what_the_damping_demands_even_at_a_coarse_step(run, delta):
    line = f"--omega 1.5:3:7 --delta {delta} --steps 8 --periods 200"
    assert_allclose(run(f"{line} {SPLIT6}")["spectrum"].sum(axis=1), -delta, rtol=0, atol=1e-12)
    assert not (abs(run(line)["spectrum"].sum(axis=1) + delta) < 1e-9).any(), "unlike RK4"


def test_the_double_well_has_the_periods_of_the_table(run):
    rows = table("double_well_periods")
    gammas = listed(column(rows, "gamma"))
    result = run(f"{DOUBLE_WELL} --x0 1 --transient 1000 --gamma {gammas} {SPLIT6}")
    assert result["period"].tolist() == column(rows, "period").tolist()


def test_uedas_chaos_has_the_exponent_of_the_table(run):
    (row,) = (row for row in table("lyapunov") if row["name"] == "ueda_sprott")
    result = run(f"{UEDA} {SPLIT6} --ensemble 64 --spread 1e-9")
    for name in ("lyapunov", "lyapunov_twin"):
        assert result[name].mean() == pytest.approx(row["lambda1"], abs=4 * row["sd_1000"] / 8)


def test_amplitudes_match_the_resonance_curve(run):
    rows = [row for row in table("hysteresis") if row["upper"] == row["lower"]]
    line = "--delta 0.1 --alpha 1 --beta 0.04 --forcing cos --transient 200 --periods 20"
    result = run(f"{line} --omega {listed(column(rows, 'omega'))} {SPLIT6}")
    assert_allclose(result["amplitude"], column(rows, "upper"), rtol=1e-5)


def test_the_step_checks_itself_on_a_fast_orbit(run):
    line = f"--omega 1 --gamma 0 --x0 50 --periods 100 {SPLIT6}"
    result = run(line)
    assert result.status == "ok"
    assert result["amplitude"] == pytest.approx(50, rel=5e-4)
    assert run(f"{line} --steps 256").status == "unresolved"
