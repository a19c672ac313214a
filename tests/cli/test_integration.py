"""Orbits and Jacobians against Taylor series, closed forms and conservation laws."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_same_bits
from tables import flags_of, name_of, table

each_short_run = pytest.mark.parametrize("row", table("short_time"), ids=name_of)


def end_of(row):
    return np.array([row["x"], row["v"]])


def run_short(run, row, flags=""):
    return run(f"{flags_of(row)} --transient 0 --periods 2 {flags}")


def fine_steps(row):
    """A step of at most 0.001, which leaves RK4 an error near 1e-11."""
    return f"--steps {64 * int(np.ceil(2 * np.pi / row['omega'] / 0.064))}"


@each_short_run
def test_the_state_after_two_periods_matches_the_taylor_series(run, row):
    assert_allclose(run_short(run, row, fine_steps(row))["state"], end_of(row), rtol=0, atol=1e-9)


@each_short_run
def test_the_automatic_step_is_accurate_over_two_periods(run, row):
    result = run_short(run, row)
    assert result.status == "ok"
    assert_allclose(result["state"], end_of(row), rtol=0, atol=1e-4)


@each_short_run
def test_the_error_falls_sixteenfold_when_the_step_is_halved(run, row):
    steps = round(2 * np.pi / row["omega"] / 0.008)
    coarse, fine = (
        np.linalg.norm(run_short(run, row, f"--steps {count}")["state"] - end_of(row))
        for count in (steps, 2 * steps)
    )
    assert coarse / fine == pytest.approx(16, rel=0.1)


@each_short_run
def test_the_monodromies_of_two_periods_multiply_to_the_reference_jacobian(run, row):
    first = run_short(run, row, f"{fine_steps(row)} --periods 1")["monodromy"]
    second = run_short(run, row, fine_steps(row))["monodromy"]
    expected = np.array([[row["m11"], row["m12"]], [row["m21"], row["m22"]]])
    assert_allclose(second @ first, expected, rtol=0, atol=1e-8 * abs(expected).max())


@pytest.mark.parametrize(("forcing", "shift"), [("sin", -np.pi / 2), ("cos", 0)])
def test_a_linear_oscillator_follows_its_closed_form(run, forcing, shift):
    delta, alpha, gamma, omega, phase = 0.5, 2.0, 1.5, 1.3, 0.7
    result = run(
        f"--delta {delta} --alpha {alpha} --beta 0 --gamma {gamma} --omega {omega} "
        f"--phase {phase} --forcing {forcing} --periods 50"
    )
    response = gamma * np.exp(1j * (phase + shift)) / (alpha - omega**2 + 1j * delta * omega)
    for name in ("poincare", "trajectory"):
        x = response * np.exp(2j * np.pi * result[f"{name}_time"])
        assert_allclose(result[name], np.stack([x, 1j * omega * x], -1).real, rtol=0, atol=1e-6)
    assert result["amplitude"] == pytest.approx(abs(response), rel=1e-6)
    assert (result.regime, result["period"]) == ("periodic", 1)


def test_a_free_oscillator_keeps_its_energy(run):
    result = run("--omega 1 --gamma 0 --alpha -1 --x0 0.5,1.2,3.0")
    x, v = np.moveaxis(result["poincare"], -1, 0)
    start = result["x0"][:, None]
    assert_allclose((v**2 - x**2 + x**4 / 2) / (start**4 / 2 - start**2), 1, rtol=1e-3)


def test_phase_space_area_shrinks_as_liouville_says(run):
    result = run("--delta 0:0.4:5 --omega 1.1 --alpha -1 --gamma 2 --transient 0 --periods 3")
    expected = np.exp(-result["delta"] * 2 * np.pi / 1.1)
    assert_allclose(np.linalg.det(result["monodromy"]), expected, rtol=1e-5)


def test_reversing_the_force_and_the_start_mirrors_the_orbit(run):
    line = "--omega 1.3 --delta 0.1 --alpha -1 --periods 100"
    one, other = (run(f"{line} --gamma {2 * sign} --x0 {0.3 * sign}") for sign in (1, -1))
    assert (one["trajectory"] == -other["trajectory"]).all()


def test_the_transient_is_the_first_part_of_the_same_orbit(run):
    split, whole = (
        run(f"--omega 1.88 {times} --poincare 20")
        for times in ("--transient 60 --periods 40", "--transient 0 --periods 100")
    )
    assert_same_bits(split, {name: whole[name] for name in ("state", "poincare", "poincare_time")})


def test_sections_stay_on_the_phase_of_the_force(run):
    result = run("--delta 0.1 --alpha -1 --beta 0.25 --omega 1")
    assert (result.regime, result["period"]) == ("periodic", 1)
    assert abs(result["poincare"] - [-0.8992960, 2.4689999]).max() < 1e-5
