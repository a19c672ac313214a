"""Events, grazes and pulses, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_same_bits, printed, typed

BALL = "x'' = -2; when x < 0: x' = -r*x'"


def test_a_ball_bounces_in_a_geometric_series_and_then_rests(run):
    """From x = 1 it lands at t = 1, and has come to rest at (1 + r) / (1 - r)."""
    result = run(f"{typed(BALL, x0=1, r='0.0,0.5,0.99')} --transient 0 --time 2.25")
    assert_allclose(result["state"], [[0, 0], [0.0625, 0], [0.9125, -0.52]], atol=1e-9)
    rested = run(f"{typed(BALL, x0=1, r='0.0,0.5,0.99')} --transient 0 --time 1e6")
    assert (rested.regime == "equilibrium").all()
    assert not rested["state"].any()
    assert np.isnan(rested["multiplier_real"]).all()


@pytest.mark.parametrize(
    "event",
    [
        "when x < 0.3: x' = -x'/2",
        "when 0.3 >= x and (x' < 0): x' = -x'/2",
        "when x < 0.3 or x > 9: x = 0.3, dx = -dx/2",
    ],
)
def test_a_mass_rests_on_a_wall_until_it_is_pulled_off(run, event):
    """From t = 4 it rises as (t - 4)^3 / 6."""
    equation = f"x'' = t - 4; {event}"
    result = run(f"{typed(equation, x0=0.4)} --transient 0 --time 7")
    assert_allclose(result["state"], [4.8, 4.5], rtol=1e-8)


def test_two_masses_keep_their_momentum_and_move_on_as_one(run):
    equation = "x'' = 1; y'' = 0; when x > y: x' = (x' + 3*y')/4, y' = (3*x' + y')/4"
    result = run(f"{typed(equation, y0=0.5)} --transient 0 --time 20")
    assert_allclose(result["state"], [100.25, 10, 100.25, 10], rtol=1e-8)


def test_a_neuron_fires_at_its_rate(run):
    equation = "v' = I - v; when v > 1: v = 0"
    result = run(f"{typed(equation, I='0.9,1.5,4')} --time 60")
    assert result.regime.tolist() == ["equilibrium", "periodic", "periodic"]
    assert_allclose(result["cycle_time"], [np.nan, np.log(3), np.log(4 / 3)], rtol=1e-8)
    assert_allclose(result["multiplier_real"][:, 0], [-1, 1, 1], rtol=1e-5)
    assert_allclose(result["amplitude"], [0.9, 1, 1], rtol=1e-8)


def test_kicks_in_time_give_the_monodromy_of_their_map(run):
    equation = "x' = -x/10; when cos(omega*t) < 0: x = 1 - x/2"
    result = run(f"{typed(equation)} --omega 1 --periods 100")
    decay = np.exp(-np.pi / 5)
    assert result["multiplier_real"][0] == pytest.approx(-decay / 2, rel=1e-6)
    assert result["state"][0] == pytest.approx(decay**0.75 / (1 + decay / 2), rel=1e-8)


def test_resets_use_the_values_from_before_and_may_set_off_another_event(run):
    equation = "a' = 0; b' = 0; n' = 0; when t > 1: a = b, b = a; when a > 1.5: n = n + 1"
    result = run(f"{typed(equation, a0=1, b0=2)} --transient 0 --time 3")
    assert result["state"].tolist() == [2, 1, 1]


def test_a_condition_that_holds_at_the_start_must_fail_before_it_fires(run):
    equation = "x'' = -x; n' = 0; when x > 0: n = n + 1"
    assert run(f"{typed(equation, x0=1)} --transient 0 --time 100")["state"][2] == 16


def test_a_graze_that_lies_within_one_step_is_seen(run):
    equation = "x'' = -x; n' = 0; when x > 1 - gap: n = n + 1"
    line = f"{typed(equation, dx0=1, gap='-1e-6,1e-6,1e-3')} --transient 0 --time 62"
    assert run(f"{line} --lyapunov none")["state"][:, 2].tolist() == [0, 10, 10]


def test_a_stop_keeps_its_time_and_its_state(run):
    equation = "x' = a; when abs(x) > 5: stop"
    result = run(f"{typed(equation, a='-2.0,0.1,0.5')} --transient 4 --time 20")
    assert result.status.tolist() == ["stopped", "ok", "stopped"]
    assert_allclose(result["time_run"], [2.5, 24, 10], rtol=1e-10)
    assert_allclose(result["state"][:, 0], [-5, 2.4, 5], rtol=1e-10)
    assert np.isnan(result["lyapunov"][::2]).all()


def test_a_stop_in_a_forced_equation_is_shown_as_a_time(duffing):
    result = duffing.run(typed("x' = 1 + cos(omega*t); when x > 5*pi: stop") + " --omega 2")
    assert printed(result.stdout, "status").startswith("stopped at t = 15.707963")


@pytest.mark.parametrize(
    ("pulse", "area"),
    [
        ("exp(-((t - 61.7)/w)^2)", np.pi**0.5),
        ("1/cosh((t - 61.7)/w)^2", 2),
        ("tanh((t - 61.7)/w) - tanh((t - 61.7)/w - 3)", 6),
        ("max(0, 1 - abs(t - 61.7)/w)", 1),
        ("1 + sign(w - abs(t - 61.7))", 4),
        ("1/(1 + ((t - 61.7)/w)^2)^3", 3 * np.pi / 8),
    ],
)
def test_a_pulse_is_never_stepped_over(run, pulse, area):
    line = typed(f"x' = ({pulse})/w", w="1e-2,1e-5")
    result = run(f"{line} --transient 0 --time 1000 --lyapunov none")
    assert_allclose(result["state"][:, 0], area, rtol=1e-6)


def test_each_pulse_of_a_fast_train_counts(run):
    line = typed("x' = 1 + sign(sin(200*t) - 0.9999)")
    result = run(f"{line} --transient 0 --time pi --lyapunov none")
    assert result["state"][0] == pytest.approx(100 * 4 * np.arccos(0.9999) / 200, rel=1e-8)


def test_a_contact_force_with_a_root_keeps_the_energy(run):
    line = typed("x'' = -x - 1e3*max(x, 0)^1.5", x0=-1)
    x, v = run(f"{line} --time 50 --trajectory 20")["trajectory"].T
    assert_allclose(x**2 + v**2 + 800 * np.maximum(x, 0) ** 2.5, 1, rtol=1e-6)


def test_the_new_words_take_no_names(duffing):
    equation = "when' = stop - when; stop' = and - stop; when stop > or: stop = 0"
    values = {"and": 1, "or": 2}
    result = duffing.run(f"{typed(equation, **values)} --time 60")
    assert_allclose(result["state"], 1)
    (duffing.folder / "a.ini").write_text(result.attrs["config"])
    assert_same_bits(duffing.run("a.ini"), result)


@pytest.mark.parametrize(
    ("event", "flags", "cause"),
    [
        ("when x = 0: stop", "", "a condition needs < or >"),
        ("when x < 0 x = 1", "", "a : is missing"),
        ("when 0 < x < 1: stop", "", "join two comparisons with and"),
        ("when x < 0:", "", "must stop, or set variables"),
        ("when x < 0: k = 1", "--set k=0", "give it the equation k' = 0"),
        ("when x < 0: x = 1, x = 2", "", "sets x twice"),
        ("when x'' < 0: stop", "", "x'' is not part of the state"),
        ("when 1 < 2: stop", "", "never changes"),
        ("when x < low: stop", "", "--set low=VALUE"),
        ("when x < 0: stop", "--dt 0.1", "needs a method that chooses its steps"),
        ("if x < 0: stop", "", "begins with the word when"),
        ("When x <= 0: x = 1", "", "begins with the word when"),
        ("when x < 0 && x > -1: stop", "", "with the words and, or"),
        ("y' = 1; when x < 0: x = 1 and y = 0", "", "part resets with commas"),
        ("y' = 1; when x < 0: x = 1; y = 0", "", "resets are parted by commas"),
        ("when x < 0: x = 1, stop", "", "stop stands alone"),
        ("when x < 0: stop, x = 1", "", "stop stands alone"),
        ("", "--section 'w < 1'", "no variable or constant w"),
        ("", '--section "x\' < 0"', "never changes"),
        ("", "--section 't > 1'", "only if the equation has it too"),
        ("y' = 1", "--section 'x = y'", 'as in "x > y"'),
    ],
)
def test_a_faulty_event_is_refused_with_its_cause(duffing, event, flags, cause):
    line = typed(f"x' = -1; {event}")
    assert cause in duffing.call(f"{line} --time 1 {flags}", status=2).stderr


def test_a_short_sweep_lists_when_its_points_stop(duffing):
    line = typed("x' = -1; when x < 0: stop")
    assert "x0 = 3: stopped at t = 3\n" in duffing.run(f"{line} --x0 2:3:2 --time 9").stdout


def test_no_wave_of_the_state_in_a_surface_is_stepped_over(run):
    """The rates do not feel it, so the error alone would let a step span many."""
    line = typed("x'' = 2; n' = 0; when sin(x) > 0.9: n = n + 1")
    result = run(f"{line} --transient 0 --time 50 --lyapunov none")
    assert result["state"][2] == np.ceil((2500 - np.arcsin(0.9)) / (2 * np.pi))


def test_comparisons_of_the_time_that_hold_together_for_a_moment_fire(run):
    line = typed("x' = 0; when t > 5.03 and t < 5.04 or sin(t) > 0.5 and cos(t) > 0.8: x = x + 1")
    assert run(f"{line} --transient 0 --time 100 --lyapunov none")["state"][0] == 1 + 16


def test_a_free_flight_passes_through_no_thin_obstacle(run):
    """Each adds 1 to n, and the slot in the sign adds its width twice to y."""
    equation = (
        "x' = 1; y' = 1 - sign(abs(x - a) - 0.01); n' = 0;"
        "when x > a and x < a + 0.01 or x > a + 0.3 and x < a + 0.31: n = n + 1"
    )
    result = run(f"{typed(equation, a='5:90:64')} --transient 0 --time 100 --lyapunov none")
    assert_allclose(result["state"][:, 1:], [[0.04, 2]] * 64, rtol=1e-9)


def test_pulses_beyond_those_that_are_located_are_warned_of(duffing):
    def run_with(count):
        pulses = " + ".join(f"exp(-((t - {2.31 * (k + 1):.2f})/1e-3)^2)" for k in range(count))
        line = typed(f"x' = ({pulses})/(1e-3*sqrt(pi))")
        return duffing.run(f"{line} --transient 0 --time 100 --lyapunov none")

    assert run_with(24)["state"][0] == pytest.approx(24, rel=1e-7)
    assert "only 32 of the equation's" in run_with(33).stderr


def test_a_chain_starts_afresh_after_a_stop(run):
    line = typed("x' = a + x^2 - x; when x > 5: stop", a="0.1:1:4")
    result = run(f"{line} --continue a --time 100")
    assert (result.status == "ok").sum() == 2
    assert result["time_run"].min() > 1


def test_an_event_that_another_undoes_fires_again_at_once(run):
    line = typed("c' = 1; n' = 0; when c > 1: c = 0; when c > 0.5: n = n + 1")
    assert run(f"{line} --transient 0 --time 1000.2")["state"][1] == 1000


@pytest.mark.parametrize(
    ("equation", "section", "count"),
    [("x' = 1", '"sin(x) > 0.99"', 159), ("x'' = 1 - x", "x=1.9999", 159)],
)
def test_a_section_that_is_only_grazed_has_every_crossing(run, equation, section, count):
    result = run(f"{typed(equation)} --transient 0 --time 1000 --section {section} --poincare 200")
    assert np.isfinite(result["poincare"][:, 0]).sum() == count


def test_a_spike_that_is_faster_than_the_time_can_tell_reaches_its_reset(run):
    """exp(-v) falls at the rate 1."""
    result = run(typed("v' = exp(v); when v > 45: v = 0") + " --transient 0 --time 1000.5")
    assert (result.status, result.regime) == ("ok", "periodic")
    assert result["cycle_time"] == pytest.approx(1, rel=1e-8)
    assert result["state"][0] == pytest.approx(np.log(2), abs=1e-5)
    assert abs(result["lyapunov"]) < 0.01


@pytest.mark.parametrize(
    ("equation", "end"),
    [("x'' = -2*x'/t - x^1.5", 3.65375374), ("x' = -sqrt(x)", 2)],
)
def test_a_stop_on_the_edge_of_the_domain_is_reached(run, equation, end):
    """Lane and Emden's polytrope of index 1.5, and a tank that drains."""
    result = run(typed(f"{equation}; when x < 0: stop", x0=1) + " --transient 0 --time 10")
    assert result.status == "stopped"
    assert result["time_run"] == pytest.approx(end, rel=1e-7)


def test_an_orbit_that_slides_throughout_has_the_exponent_of_its_slide(run):
    result = run(typed("x'' = -sign(x + x')", x0=2) + " --transient 10 --time 10")
    assert result["lyapunov"] == pytest.approx(-1, abs=1e-3)
    assert result["spectrum"][1] < -10


def test_a_ball_that_rests_throughout_has_no_growth(run):
    result = run(typed("x'' = -9.81; when x < 0: x' = 0", x0=1) + " --time 10")
    assert max(result["lyapunov"], result["lyapunov_twin"]) < -10


def test_switches_that_follow_each_other_without_end_are_flagged(run):
    result = run(typed("x'' = -2*sign(x) - sign(x')", x0=1) + " --transient 0 --time 100")
    assert result.status == "unresolved"
    assert result["time_run"] == pytest.approx(np.sqrt(2) * (4 / 3) / (1 - 3**-0.5), rel=1e-6)


def test_a_ball_under_unit_gravity_rests_at_any_scale_and_has_one_attractor(run):
    result = run(typed("x'' = -1; when x < 0: x' = -0.8*x'") + " --x0 0,1e-30,1e-20,1 --time 100")
    assert set(result.regime) == {"equilibrium"}
    assert result["attractor"].tolist() == [0] * 4
