"""--target-error ends each point once its error bar is small enough."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from desk import needs_gnuplot
from harness import UEDA, assert_same_bits, typed

MOST = "--periods 12800"


@pytest.mark.heavy
def test_stopping_neither_biases_the_exponent_nor_shrinks_its_bar(run):
    """The reference is 0.1032(1), from tests/reference/lyapunov.csv."""
    result = run(f"{UEDA} {MOST} --target-error 0.006 --ensemble 768 --spread 1e-6")
    exponents, bars = result["lyapunov"], result["lyapunov_error"]
    assert bars.max() <= 0.006 < 2 * np.median(bars)
    assert abs(exponents.mean() - 0.1032) < 3 * exponents.std() / np.sqrt(768)
    misses = abs(exponents - 0.1032) / bars
    assert 0.62 < (misses < 1).mean() < 0.76
    assert (misses < 2).mean() > 0.92


def test_the_time_goes_where_the_uncertainty_is(run):
    result = run(f"{UEDA} --gamma 1.0,7.5 {MOST} --target-error 0.004 --settle on")
    assert list(result.regime) == ["periodic", "chaotic"]
    assert (result["lyapunov_error"] <= 0.004).all()
    assert 3 * result["time_run"][0] < result["time_run"][1] < 12900 * 2 * np.pi


def test_no_point_ends_while_its_regime_is_unclear(run):
    result = run(f"--omega 1 --delta 0.05 --gamma 5:9:32 {MOST} --target-error 0.005")
    assert (result["time_run"][result.regime == "unclear"] > 12800 * 2 * np.pi).all()
    assert np.median(result["time_run"]) < 2000 * 2 * np.pi


@needs_gnuplot
def test_figures_show_the_run_that_was_made(duffing):
    result = duffing.run(f"{UEDA} {MOST} --target-error 0.01")
    figures = duffing.call(f"plot {result.path} --format term").stdout
    assert f" to {round(result['time_run'] / (2 * np.pi))} periods" in figures
    assert "12900" not in figures


def test_a_point_is_that_of_a_plain_run_of_its_length(run):
    early = run(f"{UEDA} {MOST} --target-error 0.01")
    periods = round(early["time_run"] / (2 * np.pi)) - 100
    plain = run(f"{UEDA} --periods {periods}")
    names = ["lyapunov", "lyapunov_error", "state", "poincare", "trajectory", "amplitude"]
    assert_same_bits(early, {name: plain[name] for name in names})
    within = early["history_time"] <= periods
    whole = run(f"{UEDA} {MOST}")
    assert_array_equal(np.isnan(early["lyapunov_history"]), ~within)
    assert early["lyapunov_history"][within] == pytest.approx(whole["lyapunov_history"][within])


def test_a_target_out_of_reach_takes_the_whole_run_and_says_so(run):
    result = run(f"{UEDA} --periods 800 --target-error 1e-5")
    assert "1 of 1 point did not reach an error bar of 1e-05" in result.stdout
    assert_same_bits(result, run(f"{UEDA} --periods 800"))


def test_orbits_that_end_by_themselves_keep_their_statuses(run):
    line = typed("x' = a*x^2 - 1; when x < -2: stop", a="0.0,1", x0=1.5)
    assert list(run(f"{line} --time 1000 --target-error 0.1").status) == ["stopped", "escaped"]


def test_it_needs_an_exponent(duffing):
    done = duffing.call("--omega 1 --target-error 0.1 --lyapunov none", status=2)
    assert "--lyapunov none has none" in done.stderr
