"""Typed equations against reference spectra, closed forms and the built-in equation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from equations import CHAIN, DRIFT, DUFFING, GENERAL, LORENZ, PENDULUM, ROSSLER
from harness import typed
from tables import name_of, table

NEARBY = "--ensemble 32 --spread 1e-3 --poincare 0 --trajectory 0"
LONG_RUNS = {
    "lorenz": f"{LORENZ} --time 4000 --transient 100",
    "rossler": f"{ROSSLER} --time 20000 --transient 500",
    "damped_pendulum": f"{PENDULUM} --periods 2000",
}


@pytest.mark.parametrize("row", table("other_systems"), ids=name_of)
def test_a_spectrum_matches_the_reference_within_the_error_bars(run, row):
    result = run(f"{LONG_RUNS[row['name']]} {NEARBY}")
    assert (result.regime == "chaotic").all()
    count = len(result["member"])
    for k, found in enumerate(result["spectrum"].T):
        error = np.hypot(found.std(ddof=1) / np.sqrt(count), row["error"])
        assert found.mean() == pytest.approx(row[f"lambda{k + 1}"], abs=3 * error)
    assert (abs(result["lyapunov"] - row["lambda1"]) < 4 * result["lyapunov_error"]).all()
    assert_allclose(result["lyapunov_twin"], result["lyapunov"], rtol=1e-4)


def test_an_orbit_that_underflows_keeps_its_exponents(run):
    result = run(typed("x' = -x; y' = -y", x0=1, y0=1) + " --time 1000")
    assert_allclose([*result["spectrum"], result["lyapunov_twin"]], -1, atol=1e-6)
    assert result.regime == "equilibrium"


def test_a_zero_state_has_a_twin(run):
    result = run(typed("x' = 0.5*x") + " --time 100")
    assert_allclose([result["lyapunov"], result["lyapunov_twin"]], 0.5, atol=1e-6)
    assert result.regime == "equilibrium"


@pytest.mark.parametrize(
    ("flags", "total"),
    [
        ("--transient 0 --time 1 --dt 0.3", 1),
        ("--transient 0.77 --time 12.345 --dt 0.01", 13.115),
        ("--transient 0.001 --time 100.5", 100.501),
        ("--transient 0 --time 0.001 --dt 5", 0.001),
        ("--time 10", 11),
    ],
)
def test_the_time_and_the_transient_are_exactly_those_asked_for(run, flags, total):
    assert run(f"{DRIFT} {flags}")["state"] == pytest.approx([total], rel=1e-12)


@pytest.mark.parametrize(("time", "dt", "used"), [(1, 0.3, 0.25), (1000, 0.005, 0.005)])
def test_a_given_step_is_shortened_only_to_fit_the_time(run, time, dt, used):
    assert run(f"{DRIFT} --time {time} --dt {dt}")["dt"] == pytest.approx(used, rel=1e-14)


@pytest.mark.parametrize("dt", [0.001, 0.002, 0.005, 0.01])
def test_lorenz_keeps_its_contracting_direction_at_any_step(run, dt):
    spectra = run(f"{LORENZ} --time 1000 --dt {dt} {NEARBY} --ensemble 16")["spectrum"]
    assert spectra[:, 2].mean() == pytest.approx(-14.57, abs=0.01)


@pytest.mark.parametrize("method", ["rk4", "split6"])
def test_the_built_in_equation_typed_out_agrees_within_rounding(run, method):
    line = f"--omega 0.7:3:9 {GENERAL} --transient 0 --periods 2 --steps 512 --method {method}"
    found, expected = run(f"{DUFFING} {line}"), run(line)
    assert found.keys() == expected.keys()
    for name in ("state", "poincare", "trajectory", "amplitude", "spectrum", "monodromy"):
        assert_allclose(found[name], expected[name], rtol=1e-10, atol=1e-11, err_msg=name)
    assert_allclose(found["lyapunov_twin"], expected["lyapunov_twin"], atol=1e-5)


def test_the_exponents_of_a_chain_of_16_variables_sum_to_its_mean_trace(run):
    result = run(f"{CHAIN} --time 40 --transient 0 --dt 0.005 --trajectory 1000")
    start = [1, 0, -0.5, 0, 0, 0, 0, 0]
    positions = np.vstack([start, result["trajectory"][:, ::2]])
    trace = 0.5 * (1 - positions**2).sum(axis=1)
    simpson = (trace[:-2:2] + 4 * trace[1::2] + trace[2::2]).mean() / 6
    assert result["spectrum"].shape == (16,)
    assert result["spectrum"].sum() == pytest.approx(simpson, abs=1e-6)


def test_a_flow_with_mixed_orders_and_time_follows_its_closed_form(run):
    spelt_oddly = "2*x'' + 8 * x**1 = +-+0 ;;\n y'=(x\n+ .1e1*t)/--1; z' = cos(t)*z + 0*2^3^2;"
    result = run(typed(spelt_oddly, x0=1, z0=1) + " --transient 0.7 --time 20.1 --dt 0.001")
    t = 20.8
    expected = [np.cos(2 * t), -2 * np.sin(2 * t), (np.sin(2 * t) + t * t) / 2, np.exp(np.sin(t))]
    assert_allclose(result["state"], expected, rtol=0, atol=1e-9)
    peaks = np.pi * np.arange(1, 7)
    assert_allclose(result["poincare"][-6:, 2], peaks**2 / 2, rtol=0, atol=1e-9)
    assert np.isnan(result["poincare"][:-6]).all()


def test_every_form_of_periodic_force_follows_its_closed_form(run):
    forces = "cos(omega*t) + sin(3*t*omega - 0.4) + cos(k*omega*t) + sin(omega*t/2)^2"
    forces += " + cos(omega*t)*exp(sin(omega*t))"
    line = typed(f"x' = {forces}", k=2, omega=1.3)
    x = run(f"{line} --transient 1 --periods 1 --steps 2048 --lyapunov none")["trajectory"][:, 0]
    a = 2 * np.pi * (1 + np.arange(1, 65) / 64)
    integral = np.sin(a) + (np.cos(0.4) - np.cos(3 * a - 0.4)) / 3 + np.sin(2 * a) / 2
    integral += (a - np.sin(a)) / 2 + np.exp(np.sin(a)) - 1
    assert_allclose(x, integral / 1.3, rtol=0, atol=1e-10)
