"""Regimes, sections, angles and studies of typed equations, and their result files."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose

from equations import DRIFT, HENON_HEILES, LORENZ, PENDULUM, TWO_WELLS
from harness import assert_same_bits, printed, typed

VAN_DER_POL = typed("x'' = mu*(1-x^2)*x' - x", x0=2)


def test_lorenz_has_its_known_regimes(run):
    result = run(f"{LORENZ} --set rho=0.5,10,28,160,350 --time 1000")
    assert result.regime.tolist() == ["equilibrium"] * 2 + ["chaotic"] + ["periodic"] * 2
    assert result["period"][-1] == 1


def test_the_zero_exponent_of_a_limit_cycle_is_neither_chaos_nor_a_torus(run):
    result = run(f"{VAN_DER_POL} --set mu=0.1,1,5,20 --time 2000")
    assert (result.regime == "periodic").all()
    assert (result["period"] == 1).all()
    assert (abs(result["lyapunov"]) < 3 * result["lyapunov_error"]).all()
    assert result["amplitude"][1] == pytest.approx(2.00861986, abs=1e-6)


def test_a_step_too_long_for_a_stiff_orbit_is_never_passed(run):
    assert run(f"{VAN_DER_POL} --set mu=50 --time 200 --dt 0.01").status == "unresolved"
    assert run(f"{VAN_DER_POL} --set mu=50 --time 200").status == "ok"


def test_an_escape_spoils_only_its_own_point(run):
    result = run(f"{VAN_DER_POL} --set mu=-0.5 --x0 1.0,3.0 --time 200")
    assert result.status.tolist() == ["ok", "escaped"]


def test_a_forced_van_der_pol_oscillator_has_a_torus_until_it_locks(run):
    line = typed("x'' = 0.5*(1-x^2)*x' - x + gamma*cos(omega*t)", x0=2)
    result = run(f"{line} --omega 1.37 --gamma 0.2,3")
    assert result.regime.tolist() == ["quasiperiodic", "periodic"]


def test_henon_heiles_has_tori_and_chaos_and_keeps_its_energy_on_the_section(run):
    speeds = np.array([0.2, 0.55])
    result = run(f"{HENON_HEILES} --set y0=-0.15 --set dx0=0.2,0.55 --time 5000")
    assert result.regime.tolist() == ["quasiperiodic", "chaotic"]
    x, dx, y, dy = result["poincare"].T
    energy = (dx**2 + dy**2 + y**2) / 2 - y**3 / 3
    assert abs(energy - (speeds**2 + 0.15**2) / 2 - 0.15**3 / 3).max() < 1e-10
    assert abs(x).max() < 1e-12
    assert (dx > 0).all()


def test_the_default_section_holds_the_maxima_of_the_first_variable(run):
    result = run(f"{LORENZ} --time 100 --poincare 50")
    x, y, z = result["poincare"].T
    assert_allclose(x, y, rtol=0, atol=1e-10)
    assert (x * (28 - z) - y < 0).all()
    assert_allclose(result["section"], result["poincare"][-1], rtol=0)


def test_a_plane_is_located_to_the_order_of_the_method(run):
    line = f"{LORENZ} --section z=27 --time 2 --transient 0 --poincare 1 --lyapunov none"
    coarse, fine, exact = (run(f"{line} --dt {dt}")["section"] for dt in (1e-3, 5e-4, 2e-5))
    assert_allclose([coarse[2], fine[2]], 27, rtol=1e-13)
    assert abs(coarse - exact).max() / abs(fine - exact).max() == pytest.approx(16, rel=0.25)


def test_a_rotating_pendulum_has_a_period_once_its_angle_is_declared(run):
    result = run(f"{PENDULUM} --omega 2/3 --delta 0.5 --gamma 1.35 --transient 300 --periods 200")
    assert (result.regime, result["period"]) == ("periodic", 1)
    angles = result["trajectory"][:, 0]
    assert abs(angles).max() <= np.pi
    assert abs(np.unwrap(angles)[64] - angles[0]) == pytest.approx(2 * np.pi)


def test_an_orbit_that_misses_its_section_says_so(run):
    result = run(f"{DRIFT} --time 10")
    assert np.isnan(result["section"]).all()
    assert "--section" in printed(result.stdout, "regime")


def test_closed_orbits_are_no_attractors_where_the_trace_only_averages_to_0(run):
    result = run(typed("x' = x*(1-y); y' = y*(x-1)", x0="1.5:3:4", y0=1) + " --time 300")
    assert (result.regime == "periodic").all()
    assert (result["attractor"] == -1).all()


def test_a_limit_cycle_attracts_where_the_trace_varies(run):
    result = run(f"{VAN_DER_POL} --set mu=0.5 --x0 0:3:4 --time 300")
    assert result["attractor"].tolist() == [-1, 0, 0, 0]


def test_the_basins_of_a_flow_share_its_symmetry(run):
    result = run(f"{TWO_WELLS} --x0 -2:2:10 --set dx0=-1:1:6 --time 200")
    assert_allclose(result["attractor_state"], [[-1, 0], [1, 0]], atol=1e-6)
    assert result["attractor_fraction"].tolist() == [0.5, 0.5]
    assert (result["attractor"] == (result["state"][..., 0] > 0)).all()


def test_lorenz_has_two_equilibria_beside_its_chaos(run):
    result = run(f"{LORENZ} --set rho=24.3 --set z0=23 --set y0=-8,8.0 --x0 -8:8:5 --time 1000")
    centre = np.sqrt(8 / 3 * 23.3)
    assert len(result["attractor_fraction"]) == 3
    assert_allclose(result["attractor_state"][:2, 0], [-centre, centre], atol=1e-3)


def test_continuation_finds_the_hysteresis_of_lorenz(run):
    result = run(f"{LORENZ} --set rho=18,21,23,24,24.3,28 --continue rho --time 1000")
    up, down = result.regime[4]
    assert up != "chaotic"
    assert down == "chaotic"


def test_an_ensemble_scatters_every_variable(run):
    result = run(f"{LORENZ} --ensemble 2000 --spread 0.5 --time 1e-9 --dt 1")
    assert_allclose(np.cov(result["state"].T), 0.25 * np.eye(3), atol=0.03)


def test_noise_gives_a_flow_its_thermal_velocity(run):
    line = f"{TWO_WELLS} --noise 0.05 --ensemble 2000 --time 30 --lyapunov none"
    assert run(line)["state"][:, 1].var() == pytest.approx(0.05 / 0.25, rel=0.1)


@pytest.mark.parametrize(
    "line",
    [f"{LORENZ} --set rho=20:30:3 --time 7.3", f"{PENDULUM} --periods 20"],
    ids=["flow", "forced"],
)
def test_the_stored_config_repeats_the_run(duffing, line):
    first = duffing.run(line)
    (duffing.folder / "again.ini").write_text(duffing.call(f"show {first.path} --config").stdout)
    assert_same_bits(duffing.run("again.ini"), first)


def test_show_speaks_of_a_flow_in_its_own_terms(duffing):
    result = duffing.run(f"{LORENZ} --set rho=350 --time 100")
    shown = duffing.call(f"show {result.path}").stdout
    assert "crossings of the section" in printed(shown, "regime")
    (row,) = csv.DictReader(duffing.call(f"show {result.path} --csv").stdout.splitlines())
    assert [float(row[f"state_{name}"]) for name in "xyz"] == result["state"].tolist()
    assert "monodromy" not in result
