"""A point that has converged ends early, and no answer changes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from equations import LORENZ, PENDULUM, TABLE
from harness import DOUBLE_WELL, FIVE_BASINS, Duffing, assert_same_bits, printed, typed

CHART = "--omega 0.5:2.5:7 --gamma 0.5:10:9 --delta 0.1"
VAN_DER_POL = typed("x'' = mu*(1 - x^2)*x' - x")
LINEAR = "--omega 1.3 --alpha 1 --beta 0"

SWEEPS = {
    "chart": CHART,
    "twin": f"{CHART} --lyapunov twin",
    "orbits": f"{CHART} --lyapunov none",
    "split6": f"{CHART} --method split6 --transient 0",
    "odd-steps": f"{CHART} --steps 1001 --transient 37 --periods 344",
    "cascade": f"{DOUBLE_WELL} --gamma 0.26:0.3:41 --x0 1",
    "long-detail": f"{CHART} --poincare 1090 --trajectory 1000 --steps 512 --omega 2",
    "dop853": f"{CHART} --method dop853 --periods 300",
    "rotations": f"{PENDULUM} --gamma 0.1:1.5:29",
    "impacts": f"{TABLE} --set a=0.8:1.6:9 --omega 1 --x0 1 --periods 300 --lyapunov none",
    "chain": "--omega 0.8:2:15 --gamma 0.5 --delta 0.1 --continue omega",
    "basins": f"{FIVE_BASINS} --x0 -1:1:9 --v0 -0.5:1:7 --transient 200 --periods 100",
    "lorenz": f"{LORENZ} --set rho=0.5,10,20,28,100,160,350 --time 400",
    "lorenz-dt": f"{LORENZ} --set rho=0.5,10,20,28 --time 400 --dt 0.005",
    "relaxations": f"{VAN_DER_POL} --set mu=0.2:20:5:log --x0 2 --time 2000",
}
LABELS = ["status", "regime", "period", "method", "attractor", "attractor_period"]


@pytest.fixture
def run(tmp_path, backend):
    program = Duffing(tmp_path, backend)
    return lambda line: program.run(f"--settle on {line}")


def on_and_off(run, line):
    on, off = run(line), run(f"{line} --settle off")
    return on, off, on["time_run"] < off["time_run"]


@pytest.mark.parametrize("name", SWEEPS)
def test_no_answer_changes(run, name):
    on, off, early = on_and_off(run, SWEEPS[name])
    assert early.any()
    assert np.isin(off.regime[early], ["periodic", "equilibrium"]).all()
    for label in set(LABELS) & off.keys():
        assert_array_equal(on[label], off[label], label)
    size = np.abs(off["trajectory"]).max()
    for measure in ("state", "trajectory", "amplitude"):
        assert_allclose(on[measure], off[measure], rtol=0, atol=1e-6 * size, err_msg=measure)
    cycles = off.regime == "periodic"
    assert_allclose(on["poincare"][cycles], off["poincare"][cycles], rtol=0, atol=1e-6 * size)
    assert_allclose(on["cycle_time"], off["cycle_time"], rtol=1e-8)
    assert_array_equal(on["trajectory"][early][:, -1], on["state"][early])
    if name not in ("chain", "basins"):
        by_point = [key for key, axes in off.dimensions.items() if axes]
        assert_same_bits(*({key: each[key][~early] for key in by_point} for each in (on, off)))


@pytest.mark.parametrize("name", ["chart", "twin", "split6", "dop853", "lorenz-dt"])
def test_the_history_is_that_of_the_whole_run(run, name):
    on, off, _ = on_and_off(run, SWEEPS[name])
    period = 1 if "dt" in off else 2 * np.pi / off["omega"][:, None, None]
    e_folds = (on["lyapunov_history"] - off["lyapunov_history"]) * off["history_time"] * period
    assert np.abs(e_folds).max() < 0.2


@pytest.mark.parametrize("flags", ["", "--lyapunov twin", "--method split6", "--method dop853"])
def test_the_exponent_is_floquets_within_a_sharp_bar(run, flags):
    """For x'' + delta x' + x it is the larger real part of the roots."""
    result = run(f"{LINEAR} --delta 0.05,0.4,2.5 {flags}")
    exact = [-0.025, -0.2, -0.5]
    assert (result["time_run"] < 300 * 2 * np.pi / 1.3).all()
    assert (abs(result["lyapunov"] - exact) < 3 * result["lyapunov_error"]).all()
    assert (result["lyapunov_error"] < 1e-5).all()
    if "spectrum" in result:
        assert_allclose(result["spectrum"][:, 1], [-0.025, -0.2, -2], atol=1e-6)


def test_the_bar_covers_the_steps_error(run):
    line = f"{DOUBLE_WELL} --gamma 0.2:0.29:46 --x0 1"
    coarse, fine = run(line), run(f"{line} --steps 2048")
    sharp = coarse["lyapunov_error"] < 1e-4
    assert sharp.sum() > 35
    assert (abs(coarse["lyapunov"] - fine["lyapunov"]) < 3 * coarse["lyapunov_error"])[sharp].all()


def test_a_longer_cycle_is_sought_at_a_later_pause(run):
    result = run(f"{DOUBLE_WELL} --gamma 0.26:0.2925:131 --x0 1")
    periods_run = result["time_run"] * 1.2 / (2 * np.pi)
    for period, pause in [(4, 32), (8, 128)]:
        assert pause < periods_run[result["period"] == period].min() < 300


def test_a_flows_exponents_are_its_eigenvalues_or_floquets(run):
    result = run(f"{LORENZ} --set rho=0.5,160 --time 400")
    roots = np.roots([1, 11, 10 * (1 - 0.5)])
    assert_allclose(result["spectrum"][0], sorted([*roots, -8 / 3], reverse=True), rtol=1e-12)
    assert result["spectrum"][1, 0] == 0
    assert_allclose(result["spectrum"][1].sum(), -41 / 3, rtol=1e-6)


@pytest.mark.parametrize(
    "line",
    [
        "--omega 1 --gamma 0 --alpha -1 --delta 0.3",
        "--omega 1 --gamma 0 --alpha -0.01 --delta 0.3 --x0 1e-60",
        f"{LORENZ} --set rho=28 --set x0=0 --set y0=0 --set z0=1 --time 400",
        f"{LINEAR} --delta 0.002",
        f"{LINEAR} --delta 0.3 --noise 0.0,1.0e-40",
    ],
    ids=["on-a-saddle", "lingering", "onto-a-saddle", "too-slow", "noisy"],
)
def test_what_has_not_converged_to_an_attractor_runs_on(run, line):
    on, off, early = on_and_off(run, line)
    assert not early.flat[-1]
    assert_array_equal(on["state"].flat[-2:], off["state"].flat[-2:])


def test_transient_chaos_and_intermittency_run_until_they_are_over(run):
    on, off, early = on_and_off(run, f"{LORENZ} --set rho=22.5,23.5,24,166.065,166.1 --time 600")
    assert_array_equal(on.regime, off.regime)
    assert_allclose(on["state"], off["state"], atol=1e-4)
    assert not early[3:].any()


def test_a_population_that_dies_out_can_still_come_back_along_a_chain(run):
    line = typed("x' = x*(r + 0.1*sin(omega*t) - x)", r="-0.03,-0.02,0.1", x0=0.001)
    on, off, early = on_and_off(run, f"{line} --omega 3 --continue r")
    assert early[0, 0]
    assert_allclose(np.log(on["state"]), np.log(off["state"]), atol=0.01)


def test_a_chain_leaves_an_equilibrium_that_has_turned_unstable(run):
    """A Hopf point at mu = 0, far from the origin. Its cycle has the radius sqrt(mu)."""
    equation = "x' = (x-50)*g - y + 7; y' = (y-7)*g + x - 50; g = mu - (x-50)^2 - (y-7)^2"
    line = typed(equation, mu="-1,1,4", x0=49, y0=7) + " --time 100 --transient 100"
    result = run(f"{line} --continue mu")
    assert (result["time_run"][0] < 200).all()
    assert_allclose(result["amplitude"], [[50, 50], [51, 51], [52, 52]], rtol=1e-7)


def test_an_event_that_waits_for_the_last_digits_still_fires(run):
    for rate, flags in ("0.1", "--time 400"), ("(0.02 + 0.01*sin(omega*t))", "--omega 3"):
        result = run(typed(f"x' = -{rate}*x; when x < 1e-15: stop", x0=1) + f" {flags}")
        assert result.status == "stopped"


def test_a_flows_cycle_waits_for_a_variable_that_is_dying_out(run):
    line = typed("x'' = (1 - x^2)*x' - x; y' = -k*y; when y < 1e-20: stop", k="0.05:0.3:6", y0=1)
    assert (run(f"{line} --x0 2 --time 1000").status == "stopped").all()


def test_an_equilibrium_on_a_kink_has_the_exponent_of_neither_side(run):
    """With k = 10 the orbit creeps in on the side that is overdamped."""
    result = run(typed("x'' = -x - 0.3*x' - k*max(x', 0)", k=10, x0=1) + " --time 1000")
    assert result["lyapunov"] == pytest.approx(max(np.roots([1, 10.3, 1])), abs=1e-4)


def test_what_is_kept_changes_nothing_else(run):
    plain = run(f"{CHART} --poincare 0 --trajectory 0")
    assert_same_bits(run(f"{CHART} --poincare 1100 --trajectory 3"), plain)


def test_only_the_steps_taken_are_counted(duffing):
    line = f"{LINEAR} --delta 0.4 --steps 256 --settle on"
    result = duffing.run(line)
    steps = float(printed(result.stdout, "speed").split(":")[1].split()[0])
    assert steps == pytest.approx(result["time_run"] * 1.3 / (2 * np.pi) * 256, rel=0.01)
    assert f"ended at t = {result['time_run']:.6g}" in printed(result.stdout, "status")


@pytest.mark.thorough
def test_a_double_multiplier_leaves_the_history_finite_or_else_does_not_settle(run):
    line = typed("x[n+1] = l*x + k*(x - y) + 1; y[n+1] = l*y + k*(x - y) + 1", l="0,0.01,0.5", k=10)
    on, _, early = on_and_off(run, f"{line} --periods 1e6")
    assert early.tolist() == [False, True, True]
    assert np.isfinite(on["lyapunov_history"]).all()
    assert_allclose(on["lyapunov_history"][1:, -1], np.log([0.01, 0.5]), rtol=1e-3)
