"""Delay equations, against the closed forms of linear ones and the roots of their spectra."""

import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from desk import needs_gnuplot
from equations import MACKEY_GLASS
from harness import assert_same_bits, typed

LINEAR = typed("x' = -x(t - tau); x0 = 1")
JUMPING = typed("x' = -x(t - 0.7071) - x(t - 1.13); x0 = if(t < 0, 0, 1)")
ORBIT = "--transient 0 --lyapunov none"


def from_constant(t, tau):
    """x' = -x(t - tau) with the history 1, by the method of steps."""
    terms = range(min(int(t / tau) + 2, 60) if tau else 60)
    t, tau = Fraction(t), Fraction(tau)
    return float(sum((-1) ** k * (t - (k - 1) * tau) ** k / math.factorial(k) for k in terms))


def from_jump(t, first, second):
    """x' = -x(t - first) - x(t - second), from 1 after the history 0."""
    spans = {(i, j): t - i * first - j * second for i in range(20) for j in range(20)}
    return sum(
        (-span) ** (i + j) / math.factorial(i) / math.factorial(j)
        for (i, j), span in spans.items()
        if span > 0
    )


def root(tau, branch):
    """Of s + exp(-s tau) = 0, by Newton's method."""
    s = complex(-0.3, 1.3 + 2 * math.pi * branch) / tau
    for _ in range(50):
        s -= (s * tau + np.log(s) - 1j * math.pi * (2 * branch + 1)) / (tau + 1 / s)
    return s


def test_any_delay_is_right_down_to_none_at_all(run):
    delays = [0, 1e-9, 1e-4, 0.003, 0.02, 0.3, 0.7071, 1, 2.9, 50]
    result = run(f"{LINEAR} --set tau={','.join(map(str, delays))} --time 3 {ORBIT}")
    assert set(result.status) == {"ok"}
    assert_allclose(result["state"][:, 0], [from_constant(3, tau) for tau in delays], atol=1e-7)


@pytest.mark.parametrize(
    ("line", "exact", "order"),
    [
        (f"{LINEAR} --set tau=0.7071", from_constant(8, 0.7071), 4),
        (f"{LINEAR} --set tau=0.001", from_constant(8, 0.001), 4),
        (JUMPING, from_jump(8, 0.7071, 1.13), 3),
    ],
    ids=["long", "short", "jumping"],
)
def test_the_order_holds_although_no_step_ends_on_a_kink(run, line, exact, order):
    ends = [run(f"{line} --time 8 --dt {1 / n} {ORBIT}")["state"][0] for n in (16, 128)]
    coarse, fine = np.abs(np.array(ends) - exact)
    assert coarse < 1e-4
    assert fine < coarse / 8 ** (order - 0.4)


def test_a_history_that_jumps_is_held_to_the_tolerance(run):
    result = run(f"{JUMPING} --time 8 {ORBIT}")
    assert result["state"][0] == pytest.approx(from_jump(8, 0.7071, 1.13), abs=1e-7)


def test_a_flows_step_may_change_after_the_transient(run):
    result = run(f"{LINEAR} --set tau=1.3 --transient 2.718 --time 3.3 --lyapunov none")
    assert result["state"][0] == pytest.approx(from_constant(6.018, 1.3), abs=1e-7)


def test_the_exponents_are_the_real_parts_of_the_rightmost_roots(run):
    result = run(f"{LINEAR} --set tau=1.0,2.0 --time 2000 --exponents 4")
    due = [[root(tau, branch).real for branch in (0, 0, 1, 1)] for tau in (1, 2)]
    assert_allclose(result["spectrum"], due, atol=3e-3)
    assert (np.abs(result["lyapunov"] - np.array(due)[:, 0]) < 3 * result["lyapunov_error"]).all()


def test_mackey_glass_goes_from_rest_through_a_cycle_to_chaos(run):
    hopf = math.acos(-1 / 4) / math.sqrt(0.4**2 - 0.1**2)
    result = run(f"{MACKEY_GLASS} --set tau={hopf - 0.2},{hopf + 0.2},17 --time 30000")
    assert list(result.regime) == ["equilibrium", "periodic", "chaotic"]


def test_a_chain_hands_its_history_on(run):
    line = f"{MACKEY_GLASS} --transient 0 --lyapunov none"
    chain = run(f"{line} --set tau=10,10.000000001 --continue tau --time 60")
    whole = run(f"{line} --set tau=10 --time 120")
    assert chain["state"][1, 0] == pytest.approx(whole["state"], abs=1e-5)


def test_a_chain_leaves_a_rest_that_has_turned_unstable(run):
    result = run(f"{MACKEY_GLASS} --set tau=3.0,8.0 --continue tau --transient 5000 --time 2000")
    assert sorted(result.regime.ravel()) == ["equilibrium"] * 2 + ["periodic"] * 2


def test_measures_may_hold_the_delayed_values(run):
    named = "a = mean(x*x(t - pi/2)); b = max(x); c = rms(x); d = count(x > 0.5); e = first(x < 0)"
    line = typed("x' = -x(t - pi/2); x0 = cos(t)") + f' --measure "{named}"'
    result = run(f"{line} --time {20 * math.pi} {ORBIT}")
    assert_allclose([result[k] for k in "abcde"], [0, 1, 0.5**0.5, 10, math.pi / 2], atol=1e-6)


def test_a_velocity_may_be_delayed(run):
    line = typed("x'' = cos(omega*t) - x - 0.5*x' - 0.2*x'(t - 0.9)")
    gain = 1 / (1 - 1.2**2 + 1.2j * (0.5 + 0.2 * np.exp(-1.2j * 0.9)))
    result = run(f"{line} --omega 1.2 --periods 50")
    assert_allclose(result["state"], [gain.real, (1.2j * gain).real], atol=1e-6)


def test_lost_orbits_and_coarse_steps_are_flagged(run):
    line = typed("x' = a*x^2 + sqrt(x(t - 1)) - 2") + f" --x0 1 --time 30 {ORBIT}"
    assert list(run(f"{line} --set a=0.0,3.0").status) == ["undefined", "escaped"]
    assert run(f"{LINEAR} --set tau=1.5 --time 64 --dt 1 {ORBIT}").status == "unresolved"


def test_checkpoints_and_tiles_change_no_bit(run):
    line = f"{MACKEY_GLASS} --set tau=0:30:21 --time 900"
    assert_same_bits(run(line, DUFFING_LEG=7, DUFFING_TILE=4), run(line))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (typed("x' = -x(t - x)"), "delays that depend on the state are not supported"),
        (typed("x' = -x(t/2)"), "delays that change with the time are not supported"),
        (typed("x' = -x'(t - 1)"), "neutral equation"),
        (typed("x' = -x(t - 1); x(t) = cos(t)"), "its start or history is written x0 ="),
        (typed("x' = -x(t - 1)", x0="'cos(t)'"), "define that in the equation"),
        (typed("x' = -x[t - 1]"), "round brackets"),
        (typed("x' = -delay(x, 1)"), "is written x(t - 1)"),
        (typed("f = x^2; x' = f(t - 1)"), "only the variables of a differential equation"),
        (f"{LINEAR} --set tau=1 --section 'x(t-tau)=1'", 'as in "x(t-tau) > 1"'),
        (typed("x' = -x(t + 1)"), "lies in the future"),
        (typed("x' = -x(t - 1) + white(1)"), "noise is not supported together with delays"),
        (typed("x' = -x(t - 1); when x < 0: stop"), "events are not supported"),
        (f"{LINEAR} --set tau=-1:1:3", "a delay is negative"),
        (f"{LINEAR} --set tau=1:2:3 --follow", "follow is not supported"),
        (f"{LINEAR} --set tau=1 --method dop853", "a --method other than rk4"),
        (f"{LINEAR} --set tau=1 --precision single", "--precision single is not supported"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(duffing, flags, cause):
    assert cause in duffing.call(f"{flags} --time 5 --no-plot", status=2).stderr


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("x(0)=1", from_constant(3, 0.7)),
        ("init x=1", from_constant(2.3, 0.7)),
        ("x(0)=2-1\ninit x=1", from_constant(3, 0.7)),
    ],
)
def test_xppauts_history_is_0_unless_the_file_gives_one(duffing, start, end):
    (duffing.folder / "m.ode").write_text(f"par d=.7\nx'=-delay(x,d)\n{start}\n@ total=3,delay=1\n")
    assert duffing.run("--model m.ode --lyapunov none")["state"][0] == pytest.approx(end, abs=1e-6)


@needs_gnuplot
@pytest.mark.parametrize(
    ("delays", "figures"),
    [
        ("17", "convergence portrait section separation series"),
        ("2:20:9", "bifurcation extremes lyapunov"),
    ],
)
def test_the_figures_are_drawn(duffing, delays, figures):
    duffing.call(f"{MACKEY_GLASS} --set tau={delays} --time 3000 --output a.h5")
    assert duffing.files() == ["a.h5", *(f"plots/a-{name}.png" for name in figures.split())]


@needs_gnuplot
@pytest.mark.thorough
@pytest.mark.parametrize(
    ("delays", "figures"), [("1", "portrait section series"), ("1:2:3", "bifurcation")]
)
def test_a_relay_gets_no_figure_of_its_neighbours(duffing, delays, figures):
    line = typed("x' = -sign(x(t - tau))", tau=delays, x0=0.3)
    duffing.call(f"{line} --time 40 --output a.h5")
    assert duffing.files() == ["a.h5", *(f"plots/a-{name}.png" for name in figures.split())]


def test_an_exponent_that_rounding_hides_is_left_out(run):
    line = typed("x' = -x + k*y(t - tau); y' = -9*y; x0 = 1; y0 = 1; k = 0")
    short, long = run(f"{line} --set tau=0.1,30 --time 2000 --exponents 2")["spectrum"]
    assert_allclose(short, [-1, -9], atol=0.01)
    assert np.isnan(long[1])
    assert np.isnan(run(f"{LINEAR} --set tau=0 --time 200 --exponents 2")["spectrum"][1])


@pytest.mark.thorough
def test_a_population_is_followed_through_its_collapse(run):
    """Hutchinson's equation, against its form for the logarithm."""
    flags = "--set r=5.0,5.5 --transient 200 --time 1200 --lyapunov none --tol 1e-6"
    plain = run(typed("x' = r*x*(1 - x(t - 1)); x0 = 0.5") + f" {flags}")
    logs = run(typed("y' = r*(1 - exp(y(t - 1))); y0 = log(0.5)") + f" {flags}")
    assert list(plain.regime) == ["periodic", "periodic"]
    assert_allclose(plain["cycle_time"], logs["cycle_time"], rtol=1e-4)


def test_a_history_too_fine_to_hand_on_is_flagged(run):
    text = "a' = (1 - a^2 - b^2)*a - w*b + 0.5*a(t - 50); b' = (1 - a^2 - b^2)*b + w*a; a0 = 1"
    result = run(f"{typed(text)} --set w=1.0,19.4 --time 300 --continue w --lyapunov none")
    assert list(result.status[:, 0]) == ["ok", "unresolved"]


def test_a_delayed_angle_turns_with_the_present_one(run):
    line = typed("x' = 2 - (x - x(t - 0.5))") + """ --angle x --measure "v = mean(x')" """
    assert run(f"{line} --time 1000 --lyapunov none")["v"] == pytest.approx(4 / 3, abs=1e-7)


@pytest.mark.parametrize(
    "line",
    [
        typed("x' = -x + 3*sin(x(t - 2000)) + 0.1*cos(omega*t); x0 = 0.5") + " --omega 5",
        typed("x' = -x + 3*sin(x(t - 500)) + 0.1*cos(omega*t); x0 = 0.5") + " --omega 5",
        typed("x'' = -0.1*x' - x + 0.5*max(0, 1 + x(t - 4.5) - x)") + " --time 2000",
        typed("x' = x*(1 - x(t - 1)); x0 = 1e-200") + " --time 100",
    ],
    ids=["short run", "plateau", "growth", "unstable rest"],
)
def test_what_only_looks_like_a_regime_is_unclear(run, line):
    assert run(line).regime == "unclear"


def test_a_velocity_has_the_slope_of_its_positions_history(run):
    result = run(typed("x'' = -x'(t - pi/2); x0 = sin(t)") + f" --time 2 {ORBIT}")
    assert_allclose(result["state"], [math.sin(2), math.cos(2)], atol=1e-7)


def test_an_undefined_history_is_no_escape(run):
    assert run(typed("x' = -x(t - 1); x0 = sqrt(t + 0.5)") + " --time 10").status == "undefined"


@pytest.mark.thorough
def test_an_exponent_is_right_or_left_out_whatever_the_delay(run):
    """Triangular systems, whose exponents the delay does not move."""
    delays = "--set tau=0.1:100:16:log --time 2000"
    spectrum = run(typed("x' = -x; y' = -5*y + x(t - tau); x0 = 1") + f" {delays} --exponents 2")
    both = run(typed("x' = 1 - 5*x; y' = -5*y + x(t - tau); x0 = 1") + f" {delays}")
    for found in (spectrum["spectrum"][:, 1], both["lyapunov"], both["lyapunov_twin"]):
        assert np.isfinite(found[:4]).all()
        assert_allclose(found[np.isfinite(found)], -5, atol=0.05)


@pytest.mark.thorough
def test_a_relay_has_its_orbit_and_no_exponents(run):
    result = run(typed("x' = -x - sign(x(t - 3)); x0 = 1") + " --time 100")
    assert result["amplitude"] == pytest.approx(1 - math.exp(-3), abs=1e-3)
    assert np.isnan([result["lyapunov"], result["lyapunov_twin"], *result["spectrum"]]).all()
    assert "are NaN" in result.stderr


@pytest.mark.thorough
def test_a_population_that_underflows_is_flagged(run):
    line = typed("x' = r*x*(1 - x(t - 1)); x0 = 0.5") + f" --time 400 {ORBIT} --tol 1e-7"
    assert list(run(f"{line} --set r=-3,3,6.5").status) == ["ok", "ok", "unresolved"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("x' = -x(t - 1) + if(t > 0.37, 1, 0)", 1.63 - 0.63**2 / 2),
        ("x' = -x(t - 2); x0 = if(t > -0.37, 1, 0)", 0.63),
    ],
    ids=["force", "history"],
)
def test_a_jump_in_time_is_followed(run, text, end):
    result = run(f"{typed(text)} --time 2 {ORBIT}")
    assert result.status == "ok"
    assert result["state"][0] == pytest.approx(end, abs=1e-3)


@pytest.mark.thorough
def test_a_tool_that_leaves_the_cut_has_its_exponent(run):
    """The cutting force is a root of the chip's thickness, and the orbit a cycle."""
    line = typed("x'' + 0.1*x' + x = 0.3*max(1 + x(t - 4.6) - x, 0)^0.75; x0 = 0.1")
    result = run(f"{line} --transient 500 --time 1000")
    assert result.status == "ok"
    assert result["lyapunov"] == pytest.approx(0, abs=0.005)


@pytest.mark.thorough
def test_a_species_that_a_cycling_rival_drives_out_is_no_fault(run):
    line = typed("x' = r*x*(1 - x(t - 1) - y); y' = y*(1 - y - 2*x); x0 = 0.3; y0 = 0.2")
    result = run(f"{line} --set r=2:3:8 --time 2000 --tol 1e-6 --lyapunov none")
    assert (result["state"][:, 1] == 0).all()
    assert set(result.status) == {"ok"}


def test_a_plane_that_fixes_the_only_variable_does_not_make_a_cycle(run):
    line = f"{MACKEY_GLASS} --set tau=14.0,17 --time 20000"
    usual, plane = run(line), run(f"{line} --section x=1")
    assert plane.regime.tolist() == ["periodic", "chaotic"]
    assert plane["period"].tolist() == [2, 0]
    assert_allclose(plane["cycle_time"], usual["cycle_time"], rtol=1e-6)


@pytest.mark.thorough
def test_a_relays_cycle_is_right_or_flagged_whatever_its_set_point(run):
    line = typed(
        "x' = -sign(x(t - tau) - level); x0 = level + 0.7", tau="0,0.01,1", level="0.0,300"
    )
    result = run(f"{line} --time 30 --lyapunov none")
    sound = result.status == "ok"
    assert sound.any()
    exact = np.broadcast_to(4 * result["tau"][:, None], sound.shape)
    assert_allclose(result["cycle_time"][sound], exact[sound], rtol=0.02)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("x' = exp(-((t - 5)/1e-3)^2) - x(t - 1)", True),
        ("x' = if(t > 5 and t < 5.001, 1, 0) - x(t - 1)", True),
        ("x' = -x(t - 1); x0 = 1/cosh(1e4*(t + 0.5))", True),
        ("x' = if(t > 5, 1, 0) + sin(t) - x(t - 1); x0 = exp(t)", False),
    ],
)
def test_a_pulse_that_the_steps_may_miss_is_warned_of(duffing, text, warns):
    assert ("pulses" in duffing.run(f"{typed(text)} {ORBIT} --time 6").stderr) == warns


def test_a_value_at_t_is_the_present_one(duffing):
    flags = f"{ORBIT} --time 3"
    spelt = duffing.run(typed("x'(t) = -x(t - tau) + 0*x(t); x0 = 1", tau=1) + f" {flags}")
    assert_allclose(spelt["state"], from_constant(3, 1), atol=1e-8)
    plain = duffing.run(typed("x''(t) = -x(t)", x0=1) + f" {flags}")
    assert plain.method == "dop853"
    assert_allclose(plain["state"], [math.cos(3), -math.sin(3)], atol=1e-8)
