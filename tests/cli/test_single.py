"""Single precision: the same verdicts as in doubles, or none."""

import numpy as np
import pytest

from equations import LORENZ
from harness import DOUBLE_WELL, UEDA
from tables import column, flags_of, listed, name_of, table

SINGLE = "--precision single"
each_method = pytest.mark.parametrize("method", ["rk4", "split6"])
each_estimate = pytest.mark.parametrize("mode", ["both", "twin"])
DAMPED_RUNS = [row for row in table("lyapunov") if row["delta"] > 0]


@pytest.mark.parametrize("row", DAMPED_RUNS, ids=name_of)
def test_damped_exponents_match_the_long_runs(run, row):
    result = run(f"{flags_of(row)} {SINGLE} --ensemble 64 --spread 1e-4 --transient 300")
    allowed = 4 * row["sd_1000"] / 8 if row["lambda1"] > 0 else 1e-4
    assert result["lyapunov"].mean() == pytest.approx(row["lambda1"], abs=allowed)
    assert result["lyapunov_twin"].mean() == pytest.approx(row["lambda1"], abs=max(allowed, 1e-3))


@each_method
@each_estimate
def test_the_default_sweep_never_gets_the_opposite_regime(run, method, mode):
    rows = table("default_sweep")
    omegas = listed(column(rows, "omega"))
    found = run(f"--omega {omegas} {SINGLE} --method {method} --lyapunov {mode}").regime
    expected = column(rows, "regime")
    assert not (found[expected == "chaotic"] == "quasiperiodic").any()
    assert not (found[expected == "regular"] == "chaotic").any()
    if mode == "both":
        assert (found == expected).mean() > 0.7


@each_method
def test_the_double_well_has_the_periods_of_the_table(run, method):
    rows = table("double_well_periods")
    line = f"{DOUBLE_WELL} --x0 1 --transient 1000 --gamma {listed(column(rows, 'gamma'))}"
    result = run(f"{line} {SINGLE} --method {method}")
    assert result["period"].tolist() == column(rows, "period").tolist()


@each_method
@each_estimate
def test_rounding_on_a_sheared_torus_is_not_taken_for_chaos(run, method, mode):
    line = f"--omega 1.88 --x0 3:20:8 --delta 0,0.0001 {SINGLE} --method {method} --lyapunov {mode}"
    assert not (run(line).regime == "chaotic").any()


def test_the_twin_alone_still_finds_damped_chaos(run):
    assert run(f"{UEDA} {SINGLE} --lyapunov twin").regime == "chaotic"


@pytest.mark.heavy
def test_a_run_too_long_for_floats_is_flagged(run):
    line = f"--omega 3 {SINGLE} --lyapunov none --steps 65536"
    assert run(f"{line} --periods 3000").status == "unresolved"


def test_noise_gives_the_thermal_velocity(run):
    line = "--omega 1 --gamma 0 --delta 0.5 --noise 0.1 --ensemble 2000 --transient 0 --periods 4"
    result = run(f"{line} {SINGLE} --lyapunov none")
    assert result["state"][:, 1].var() == pytest.approx(0.1 / 0.5, rel=0.1)


def test_lorenz_has_its_regimes_and_its_spectrum(run):
    result = run(f"{LORENZ} --set rho=10,28,350 --time 2000 {SINGLE}")
    assert result.regime.tolist() == ["equilibrium", "chaotic", "periodic"]
    off = abs(result["spectrum"][1] - [0.9056, 0, -14.5723])
    assert (off < 4 * result["lyapunov_error"][1]).all()


def test_the_orbit_is_held_in_floats(run):
    state = run(f"--omega 1.88 --periods 3 {SINGLE}")["state"]
    assert (state == state.astype(np.float32)).all()
