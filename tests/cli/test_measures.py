"""Measures against closed forms, under every method, and with what else a run can do."""

import csv
import io

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import BRIEF, DOUBLE_WELL, UEDA, assert_same_bits, measures, other_ways, printed, typed

# Of x = cos t from 1 to 11, which is no whole number of its cycles.
SWING = typed("x'' = -x", x0=1) + " --transient 1 --time 10 --lyapunov none"
MEAN = (np.sin(11) - np.sin(1)) / 10
SQUARE = 0.5 + (np.sin(22) - np.sin(2)) / 40
OF_THE_SWING = {
    "mean(x)": MEAN,
    "rms(x)": np.sqrt(SQUARE),
    "std(x + 1e4)": np.sqrt(SQUARE - MEAN**2),
    "max(x + x')": np.sqrt(2),
    "min(t*x'')": -6.361003944,  # of -t cos t, where t tan t = 1
    "last(x*t)": 11 * np.cos(11),
    "mean(x*sin(3*t))": (np.cos(4) - np.cos(44)) / 80 + (np.cos(2) - np.cos(22)) / 40,
    "count(x < 0.2)": 2,
    "count(x > 1 - 1e-5)": 1,
    "first(x > 0.3)": 2 * np.pi - np.arccos(0.3),
}


def errors_of_the_swing(run, flags):
    result = run(SWING + flags + measures(**{f"m{k}": text for k, text in enumerate(OF_THE_SWING)}))
    return np.abs([result[f"m{k}"] - due for k, due in enumerate(OF_THE_SWING.values())])


@pytest.mark.parametrize("method", ["dop853", "rosenbrock"])
def test_statistics_are_as_accurate_as_an_adaptive_orbit(run, method):
    assert_allclose(errors_of_the_swing(run, f" --method {method}"), 0, atol=2e-7)


@pytest.mark.parametrize(("method", "order", "dt"), [("rk4", 4, 0.05), ("split6", 6, 0.25)])
def test_statistics_have_the_order_of_a_fixed_step(run, method, order, dt):
    coarse, fine = (errors_of_the_swing(run, f" --method {method} --dt {h}") for h in (dt, dt / 2))
    assert fine.max() < 1e-6
    means = [0, 1, 2, 6]
    assert np.log2(coarse[means].max() / fine[means].max()) == pytest.approx(order, abs=0.4)


LINEAR = "--omega 1.1 --delta 0.3 --alpha 2 --beta 0 --gamma 1.5 --forcing cos"
SIZE = 1.5 / abs(2 - 1.21 + 0.33j)


def test_jumps_and_kinks_in_a_measure_are_located(run):
    named = {"duty": "mean(x > 1)", "size": "mean(abs(x))", "tip": "max(-abs(x - 1))"}
    result = run(
        LINEAR + " --periods 20" + measures(**named, late="count(mod(omega*t, pi) < 0.01)")
    )
    due = [np.arccos(1 / SIZE) / np.pi, 2 * SIZE / np.pi, 0]
    assert_allclose([result[name] for name in named], due, atol=1e-7)
    assert result["late"] in (39, 40)  # the ends of the run lie on such moments


def test_an_angle_jumps_by_a_turn_in_its_place(run):
    """Its density goes with 1 / (1.5 - sin p), and a turn takes 2 pi / sqrt(1.25)."""
    line = typed("p' = 1.5 - sin(p)") + " --angle p --transient 0 --time 200*pi/sqrt(1.25)"
    result = run(line + measures(a="mean(p > 0)", b="max(p)", c="count(p > 3.1)", d="b - min(p)"))
    due = [0.5 + np.arcsin(1 / 1.5) / np.pi, np.pi, 100, 2 * np.pi]
    assert_allclose([result[name] for name in "abcd"], due, rtol=1e-7)


def test_a_block_that_sticks_is_at_rest(run):
    line = typed("x'' = cos(omega*t) - x - 0.3*sign(x')", omega=0.3) + " --periods 20"
    exact = run(line + measures(a="mean(x' == 0)", b="mean(x' > 0)", c="count(x' > 0)"))
    near = run(line + measures(a="mean(abs(x') < 1e-9)", b="mean(x' > 1e-9)", c="count(x' > 1e-9)"))
    assert_allclose([exact[name] for name in "abc"], [near[name] for name in "abc"], rtol=1e-3)


def test_a_window_in_time_keeps_a_point_from_settling(run):
    result = run(f"{LINEAR} --settle on" + measures(a="max(x*(1 + tanh(t/10 - 300))/2)"))
    assert_allclose(result["a"], SIZE, rtol=1e-6)


def test_a_high_harmonic_is_not_folded_onto_a_low_one(run):
    assert run(f"{LINEAR} --method split6" + measures(a="harmonic(x, 63)"))["a"] < 1e-9


@pytest.mark.parametrize(
    ("line", "strongest"),
    [
        (typed("x'' = -0.3*x' - x", x0=1) + " --transient 0 --time 800", 0.98),
        (typed("x' = 1e4*(sin(omega*t) - x)", omega=0.8) + " --lyapunov none", 0.8),
    ],
    ids=["ring-down", "stiff"],
)
def test_a_spectrum_finds_the_line(run, line, strongest):
    result = run(f"{line} --power x")
    assert result["frequency"][result["power"].argmax()] == pytest.approx(strongest, abs=0.03)


def test_single_precision_keeps_its_sums(run):
    result = run(f"{LINEAR} --precision single" + measures(a="harmonic(x, 1)", c="mean(x + 1)"))
    assert_allclose([result["a"], result["c"]], [SIZE, 1], rtol=1e-5)


def test_a_steady_mean_has_no_scatter(run):
    assert run(LINEAR + measures(a="max(x)", b="mean(x^2)"))["b_error"] < 1e-10


def test_the_built_in_orbit_keeps_its_bits_beside_measures(run):
    for line in ("--omega 0.5:3:9", f"{UEDA} --noise 0.01"):
        plain = run(f"{line} {BRIEF}")
        assert_same_bits(run(f"{line} {BRIEF}" + measures(a="max(x)", b="mean(x^2)")), plain)


@pytest.mark.parametrize("settle", ["off", "on"])
def test_a_cycle_is_measured_over_whole_cycles(run, settle):
    """Its period is 2. An odd transient turns the half harmonic's phase by pi against the start."""
    line = f"{DOUBLE_WELL} --gamma 0.28 --x0 1 --transient 257"
    line += measures(a="mean(x)", b="lag(x, 1/2)", c="max(x')", d="std(x)")
    whole, cut = (
        run(f"{line} --periods 1000 --settle off"),
        run(f"{line} --periods 1001 --settle {settle}"),
    )
    assert (cut["time_run"] < whole["time_run"]) == (settle == "on")
    assert_allclose([cut[name] for name in "abcd"], [whole[name] for name in "abcd"], rtol=1e-7)


def test_a_limit_cycle_is_too_unless_its_approach_is_measured(run):
    circle = typed("x' = x*(1 - x^2 - y^2) - y; y' = y*(1 - x^2 - y^2) + x", x0=0.5)
    circle += measures(centre="mean(x)", square="mean(x^2 + y^2)") + " --time 100"
    assert abs(run(f"{circle} --transient 20")["centre"]) < 1e-7
    assert_allclose(run(f"{circle} --transient 0")["square"], 1 - np.log(4) / 200, rtol=1e-8)


def test_events_are_counted_and_a_stop_ends_the_measures(run):
    fall = typed("x'' = -2; when x < 0: x' = -x'; when t > 4.5: stop", x0=1) + " --transient 0"
    result = run(f"{fall} --time 9" + measures(n="count(x' > 0)", v="max(x')", h="mean(x)"))
    assert result.status == "stopped"
    assert_allclose([result[name] for name in "nvh"], [2, 2, (8 / 3 + 11 / 24) / 4.5], rtol=1e-7)


def test_an_escape_keeps_its_first_crossing_alone(run):
    line = typed("x' = x^2", x0=1) + " --transient 0 --time 2"
    result = run(line + measures(gone="first(x > 10)", size="mean(x)"))
    assert result.status == "escaped"
    assert_allclose([result["gone"], result["size"]], [0.9, np.nan], rtol=1e-7)


@pytest.mark.parametrize(
    "line",
    [f"{UEDA} --spread 0.01", typed("x' = -x + white(1)") + " --time 400"],
    ids=["chaos", "noise"],
)
def test_an_error_bar_is_the_scatter_of_its_mean(run, line):
    result = run(f"{line} --ensemble 256 --lyapunov none" + measures(size="rms(x)"))
    bar = np.sqrt(np.mean(result["size_error"] ** 2))
    assert bar / result["size"].std() == pytest.approx(1, abs=0.2)


def test_measures_have_constants_of_their_own_and_reach_every_output(duffing):
    config = "omega = 1:2:3\ndelta = 0.3\nset = R=2\nmeasure = power = R*mean(x'^2)\n"
    (duffing.folder / "load.ini").write_text(f"{config}measure = low = min(x); high = max(x)\n")
    result = duffing.run(f"load.ini --continue omega {BRIEF}")
    assert printed(result.stdout, "measure").startswith("power: lowest ")
    rows = list(csv.DictReader(io.StringIO(duffing.call(f"show {result.path} --csv").stdout)))
    for name in ("power", "power_error", "low", "high"):
        assert [float(row[name]) for row in rows] == list(result[name].flat)
    (duffing.folder / "again.ini").write_text(result.attrs["config"])
    assert_same_bits(duffing.run("again.ini"), result)


def test_branches_are_measured_stable_or_not(duffing):
    line = (
        "--follow --omega 0.5:3:16 --delta 0.1 --alpha 1 --gamma 1.5 --forcing cos --max-period 1"
    )
    named = {
        "loss": "mean(delta*x'^2)",
        "work": "mean(gamma*cos(omega*t)*x')",
        "top": "max(abs(x))",
    }
    result = duffing.run(line + measures(**named))
    assert not result["stable"].all()
    assert_allclose(result["loss"], result["work"], rtol=1e-5)
    assert_allclose(result["top"], result["amplitude"], rtol=1e-6)
    hopf = typed("x' = x*(a - x^2 - y^2) - y; y' = y*(a - x^2 - y^2) + x", a="-1:1:8")
    result = duffing.run(f"--follow {hopf}" + measures(size="mean(x^2 + y^2)"))
    assert_allclose(result["size"], np.where(result["period"] > 0, result["a"], 0), atol=1e-7)


def test_a_spectrum_has_the_lorentzian_of_filtered_noise(run):
    line = typed("x' = -x + white(1)") + " --time 400 --ensemble 64 --power x --power-limit 64"
    result = run(line)
    frequency, power = result["frequency"], result["power"].mean(axis=0)
    band = (frequency > 0.3) & (frequency < 8)
    assert np.mean(power[band] * np.pi * (1 + frequency[band] ** 2)) == pytest.approx(1, abs=0.03)


def test_a_spectrum_leaves_its_names_to_the_axes(run):
    line = typed("x' = -frequency*y; y' = frequency*x", frequency="1:2:3", x0=2) + " --time 500"
    result = run(f"{line} --power x")
    scale, power = result["frequency_"], result["power"]
    assert_allclose(scale[power.argmax(axis=1)], result["frequency"], atol=scale[1])
    assert_allclose(power.sum(axis=1) * scale[1], 2, rtol=0.01)


@pytest.mark.parametrize("flags", ["", "--dt 0.02", "--exponents 2 --dt 0.02"])
def test_the_indicators_of_a_saddle_follow_from_its_rates(run, flags):
    """MEGNO is half the largest rate times the time, and SALI falls by the gap to the next."""
    line = typed("x' = 0.5*x; y' = 0.25*y; z' = -z") + f" --indicators sali,megno {flags}"
    early, late = (run(f"{line} --transient 0 --time {time}") for time in (100, 200))
    assert late["megno"] == pytest.approx(50, abs=0.2)
    assert np.log(late["sali"] / early["sali"]) == pytest.approx(-25, abs=1e-3)


def test_the_indicators_decide_sooner_than_the_exponent(run):
    stars = "x'' = -x - 2*x*y; y'' = -y - x^2 + y^2; dx0 = sqrt(1/4 - y0^2 + 2*y0^3/3)"
    line = f"{typed(stars, y0='-0.35:0.45:48')} --transient 0"
    truth, plain = run(f"{line} --time 10000").regime, run(f"{line} --time 600").regime
    sharp = run(f"{line} --time 600 --indicators megno").regime
    decided = (plain == "unclear") & (sharp != "unclear")
    assert decided.sum() > (plain == "unclear").sum() / 2
    assert (sharp[decided] == truth[decided]).all()


REFUSED = {
    "--measure 'mean(x)'": "a measure starts with its name",
    "--measure 'a = x'": "one number for the whole run",
    "--measure 'a = mean(x - mean(x))'": "cannot stand within another",
    "--measure 'a = mean(q)'": "--measure: q has no value",
    "--measure 'a = count(x)'": "a condition needs < or >",
    "--measure 'a = harmonic(x)'": "the number of a harmonic",
    "--measure 'a = harmonic(x, 0)'": "a constant above 0",
    "--measure 'a = mean(x)' --measure 'a = max(x)'": "two measures are called a",
    "--measure 'amplitude = max(x)'": "a dataset called amplitude already",
    "--measure 'a = mean(x); a_error = 1'": "a dataset called a_error already",
    "--measure 'power = max(x)' --power x": "a dataset called power already",
    "--measure 'a = mean(x*(t > 3000))'": "must repeat with the force",
    "--measure 'a = max(x)' --set R=1": "R is set, but",
    "--power w": "no variable or constant w",
    "--power-limit 3": "add --power x",
    "--indicators fli": "choose sali, megno or both",
    "--indicators sali --lyapunov twin": "needs the Jacobians",
    "--indicators sali --exponents 1": "two exponents",
}


@pytest.mark.parametrize("flags", REFUSED)
def test_a_faulty_measure_is_refused_with_its_cause(duffing, flags):
    assert REFUSED[flags] in duffing.call(f"--omega 1 --no-plot {flags}", status=2).stderr


@pytest.mark.thorough
@pytest.mark.parametrize("flags", ["", "--method dop853", "--method split6 --noise 0:0.01:2"])
def test_every_device_and_cut_gives_the_same_bits(duffing, flags):
    line = f"--omega 0.5:2.5:37 --delta 0.1 --gamma 5 --transient 3 --periods 23 {flags}"
    line += measures(a="std(x)", b="min(x')", c="lag(x, 1/3)", d="count(x > 1)", e="first(x < -2)")
    plain = duffing.run(f"{line} --indicators sali,megno")
    for other, env in other_ways().values():
        assert_same_bits(duffing.run(f"{line} --indicators sali,megno {other}", **env), plain)
