"""Iterated maps, against closed forms and against plain loops in Python."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from desk import needs_gnuplot
from equations import HENON, LOGISTIC
from harness import assert_same_bits, measures, typed
from philox import block_of_stream

FROM_0 = "--transient 0"
STANDARD = typed("p[n+1] = p + K*sin(x); x[n+1] = x + p[n+1]") + " --angle x,p"


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("x[n+1] = 2*x[n] + 1", [15]),
        ("x[ k + 1 ] = x + k", [6]),
        ("x[t+1] = x + t^2", [14]),
        ("x[n+1] = x + n; n = 5", [20]),
        ("x[n+1] = x + 1; y[n+1] = y + x[n+1]^2", [4, 30]),
        ("y[n+1] = y + x[n+1]^2; x[n+1] = x + 1", [30, 4]),
        ("x[n+1] = f(x) + s; f(u) = u/dt; s = x[n] + 1; dt = 0.5", [40]),
        ("for i in 1..3: x[i][n+1] = x[i-1][n] + i", [7, 8, 9]),
        ("x[n+1] = if(x < 2, x + 1, mod(5*x, 7))", [1]),
    ],
)
def test_each_way_to_write_a_map_gives_its_iterates(run, text, state):
    assert run(f"{typed(text)} {FROM_0} --periods 4 --lyapunov none")["state"].tolist() == state


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (typed("x[n+1] = x[n]*(1 - x[n-1])"), "keep an earlier value in a variable"),
        (typed("x[n+1] = x(n - 1)"), "only the variables of a differential equation"),
        (typed("x[n] = 2*x[n-1]"), "a map gives each variable's next value"),
        (typed("x(n+1) = 2*x(n)"), "a map gives each variable's next value"),
        (typed("x[n+1] = y; y' = x"), "cannot stand beside a differential equation"),
        (typed("x[n+1] = y; y[k+1] = x"), "counted by n already"),
        (typed("x[n+1] = y[n+1]; y[n+1] = x[n+1]"), "defined in terms of itself"),
        (typed("x[n+1] = 2*x; when x > 1: stop"), "a map has no events"),
        (typed("x[n+1] = x/2") + " --angle x", "not periodic in it"),
        *((f"{HENON} --{name} 1", f"--{name} does not apply to a map") for name in ("time", "dt")),
        (f"{HENON} --method rk4", "--method does not apply to a map"),
        (f"{HENON} --transient 0.5", "a whole number of iterations"),
        (f"{HENON} --noise 0.1", "white(1)"),
        (f"{HENON} --precision single --periods 1e6", "at most 500000 iterations"),
        ("--omega 1 --method iteration", "rosenbrock"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(duffing, flags, cause):
    assert cause in duffing.call(f"{flags} --no-plot", status=2).stderr


def test_the_cat_map_has_the_golden_exponents(run):
    result = run(typed("x[n+1] = 2*x + y; y[n+1] = x + y", x0=0.1) + " --angle x,y")
    assert_allclose(result["spectrum"], np.log((3 + np.sqrt(5)) / 2) * np.array([1, -1]), 1e-12)
    assert result["lyapunov_twin"] == pytest.approx(result["lyapunov"], 1e-6)
    assert result.regime == "chaotic"


def test_the_error_bar_covers_the_scatter_of_many_starts(run):
    result = run(f"{HENON} --set a=1.4 --ensemble 400 --spread 0.05 --periods 4000")
    misses = np.abs(result["lyapunov"] - 0.41922) / result["lyapunov_error"]
    assert 0.6 < np.mean(misses < 1) < 0.85
    assert np.mean(misses < 2) > 0.9


def test_a_superstable_orbit_counts_as_shrinking_to_the_rounding(run):
    result = run(f"{LOGISTIC} --set r=2")
    assert (result.status, result["period"]) == ("ok", 1)
    assert result["multiplier_real"][0] == pytest.approx(0, abs=1e-15)
    assert result["lyapunov"] == pytest.approx(-53 * np.log(2), 0.02)
    passing = run(f"{LOGISTIC} --set r=3.2 --x0 0.5")
    assert_allclose([passing["lyapunov"], passing["lyapunov_twin"]], np.log(0.16) / 2, 1e-6)


def test_a_singular_jacobian_leaves_the_largest_exponent_right(run):
    result = run(typed("x[n+1] = 1 - 2*x^2; y[n+1] = x", x0=0.3))
    assert result["spectrum"][0] == pytest.approx(np.log(2), 0.02)
    assert result["spectrum"][1] < -30


@pytest.mark.parametrize("flags", ["", "--lyapunov none"])
@pytest.mark.parametrize(
    "text",
    [
        "x[n+1] = s*min(x, 1 - x)",
        "x[n+1] = mod(s*x, 1)",
        "x[n+1] = mod(s*x, 1); y[n+1] = (y + floor(s*x))/2",
    ],
)
def test_an_orbit_that_binary_arithmetic_ends_is_flagged(run, text, flags):
    result = run(f"{typed(text, s='1.999999,2.0', x0=0.3)} {flags}")
    assert result.status.tolist() == ["ok", "unresolved"]
    assert "Binary arithmetic" in result.stderr


def test_a_start_on_an_unstable_fixed_point_stays_there(run):
    result = run(f"{LOGISTIC} --set r=3 --x0 0")
    assert (result.status, result["period"]) == ("ok", 1)
    assert result["lyapunov"] == pytest.approx(np.log(3))


def test_a_lost_orbit_says_how_and_when(run):
    line = typed("x[n+1] = x - 1 + 0*y; y[n+1] = a*y + sqrt(x)", x0=600.5, a="0.5,1e30")
    result = run(line)
    assert result.status.tolist() == ["undefined", "escaped"]
    assert result["time_run"].tolist() == [602, 5]


def test_regimes_of_circles_and_of_maps_that_keep_area(run):
    circle = typed("x[n+1] = x + w - 0.5*sin(x)", w="0.1,2.3999632,pi") + " --angle x"
    result = run(f"{circle} --periods 4000")
    assert result.regime.tolist() == ["periodic", "quasiperiodic", "periodic"]
    assert result["period"].tolist() == [1, 0, 2]
    result = run(f"{STANDARD} --set K=0.5,6.0 --x0 1 --set p0=1.3 --indicators sali,megno")
    assert result.regime.tolist() == ["quasiperiodic", "chaotic"]
    assert result["megno"][0] == pytest.approx(2, abs=0.1)
    assert result["megno"][1] == pytest.approx(result["lyapunov"][1] * 1100 / 2, 0.2)


def test_measures_take_each_measured_iterate(run):
    x = [0.3]
    for _ in range(47):
        x.append(3.9 * x[-1] * (1 - x[-1]))
    n, x, high = np.arange(48), np.array(x), np.array(x) > 0.8
    turns = n[8:][high[8:] & ~high[7:-1]]
    due = {
        "mean(x)": x[8:].mean(),
        "std(x)": x[8:].std(),
        "mean(x*cos(0.7*n))": (x * np.cos(0.7 * n))[8:].mean(),
        "max(x)": x[8:].max(),
        "min(x[n+1] - x)": (3.9 * x * (1 - x) - x)[8:].min(),
        "last(x*n)": 47 * x[-1],
        "count(x > 0.8)": turns.size,
        "first(x > 0.8)": turns[0],
    }
    named = {f"m{i}": text for i, text in enumerate(due)}
    result = run(f"{LOGISTIC} --set r=3.9 --transient 7 --periods 40" + measures(**named))
    assert_allclose([result[name] for name in named], list(due.values()), rtol=1e-4)


def test_the_escape_from_mandelbrots_set_is_timed(run):
    line = typed("x[n+1] = x^2 - y^2 + a; y[n+1] = 2*x*y + b", a="-1,0.26,1", b=0)
    result = run(f"{line} {FROM_0} --lyapunov none" + measures(exit="first(x^2 + y^2 > 4.5)"))
    assert_allclose(result["exit"], [np.nan, 30, 3])


def test_noise_is_a_standard_normal_in_each_iteration(run):
    result = run(typed("x[n+1] = exp(white(7))") + f" --seed 5 {FROM_0} --periods 3")
    a, b, c, d = block_of_stream(5, 0, (8 << 54) + 16 + 2)
    radius, turns = (((u << 20 | v >> 12) + 0.5) / 2**52 for u, v in ((a, b), (c, d)))
    due = np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * turns)
    assert np.log(result["state"][0]) == pytest.approx(due, abs=1e-13)


def test_a_filter_of_noise_has_its_variance_exponent_and_spectrum(run):
    line = typed("x[n+1] = x/2 + white(1)") + " --ensemble 64 --periods 8192 --power x"
    result = run(line + measures(square="mean(x^2)"))
    assert result["square"].mean() == pytest.approx(4 / 3, 0.01)
    assert result["square"].std() == pytest.approx(result["square_error"].mean(), 0.25)
    assert_allclose(result["lyapunov"], -np.log(2), 1e-12)
    due = 1 / (np.pi * (1.25 - np.cos(result["frequency"])))
    assert np.median(result["power"].mean(axis=0) / due) == pytest.approx(1, 0.02)


def test_settling_changes_no_answer(run):
    line = f"{LOGISTIC} --set r=0.5:4:701 --periods 20000" + measures(middle="mean(x)")
    settled, whole = run(line), run(f"{line} --settle off")
    assert np.mean(settled["time_run"] < whole["time_run"]) > 0.7
    for name in "status", "regime", "period":
        assert (settled[name] == whole[name]).all()
    for name in "state", "poincare", "middle":
        assert_allclose(settled[name], whole[name], atol=1e-6)
    assert (np.abs(settled["lyapunov"] - whole["lyapunov"]) <= whole["lyapunov_error"]).all()


def test_two_wells_share_the_starts_and_a_chain_keeps_to_one(run):
    wells = "x[n+1] = 1.5*x - x^3 + h"
    result = run(typed(wells, h=0, x0="-1:1:40"))
    assert_allclose(np.sort(result["attractor_state"][:, 0]), np.sqrt(0.5) * np.array([-1, 1]))
    assert result["attractor_fraction"].tolist() == [0.5, 0.5]
    chain = run(typed(wells, h="-0.2:0.2:41") + " --continue h")
    assert_allclose(chain["state"][20, :, 0], np.sqrt(0.5) * np.array([-1, 1]))


def test_a_thin_basis_gives_the_leading_exponents(run):
    line = typed("for i in 1..20: x[i][n+1] = 0.6*x[i] + 0.1*(x[i-1] + x[i+1]) + 1")
    result = run(f"{line} --exponents 3 --transient 3000")
    assert_allclose(result["spectrum"], np.log(0.6 + 0.2 * np.cos(np.pi / 10 * np.r_[0, 1, 1])))


def test_henons_curves_of_folds_and_doublings_are_followed(duffing):
    line = typed("x[n+1] = 1 - a*x^2 + y; y[n+1] = b*x", a="-0.3:0.7:12", b="0.1:0.5:5")
    result = duffing.run(f"--follow {line} --max-period 1")
    for kind, factor in ("fold", -0.25), ("doubling", 0.75):
        on = result.kind == kind
        assert on.sum() > 3
        assert_allclose(result["a"][on], factor * (1 - result["b"][on]) ** 2, atol=1e-8)


def test_the_delayed_logistic_map_has_its_torus_point(duffing):
    line = typed("x[n+1] = r*x*(1 - y); y[n+1] = x", r="1.5:2.1:8", x0=0.3)
    result = duffing.run(f"--follow {line} --max-period 1")
    assert_allclose(result["r"][result.kind == "torus"], [2], atol=1e-8)


@pytest.mark.parametrize("equation", ["x(t+1)=a*x+t", "x'=a*x+t\n@ meth=discrete"])
def test_xppauts_difference_equations_run(duffing, equation):
    (duffing.folder / "a.ode").write_text(f"{equation}\npar a=2\ninit x=1\n@ total=4\ndone\n")
    result = duffing.run("--model a.ode")
    assert result["poincare"][:, 0].tolist() == [2, 5, 12, 27]
    (duffing.folder / "again.ini").write_text(result.attrs["config"])
    assert_same_bits(duffing.run("again.ini"), result)


@needs_gnuplot
@pytest.mark.parametrize("form", ["png", "term"])
@pytest.mark.parametrize(
    ("line", "figures"),
    [
        (f"{LOGISTIC} --set r=3.5", "cobweb convergence portrait separation series"),
        (f"{HENON} --set a=1.4", "convergence portrait separation series"),
        (f"{LOGISTIC} --set r=2:4:50", "bifurcation extremes lyapunov"),
        (f"--follow {LOGISTIC} --set r=2:3.5:8", "branches response"),
    ],
)
def test_the_figures_suit_a_map(duffing, line, figures, form):
    done = duffing.call(f"{line} --output a.h5 --format {form}")
    drawn = [f"plots/a-{name}.png" for name in figures.split() if form == "png"]
    assert duffing.files() == ["a.h5", *drawn]
    assert "per unit time" not in done.stdout


TENT = "f(u) = 1 - 2*abs(u); x0 = 0.123; y0 = 0.456"
RICKER = "x[n+1] = x*exp(r*(1 - x) + 0.01*white(1)); x0 = 0.3"
SKEW = "u[n+1] = mod(r*u, 1); x[n+1] = 1.7 + 0.1*cos(2*pi*u) - x^2; u0 = 0.1234; x0 = 0.1"
PAIR = f"{TENT}; x[n+1] = (1 - r)*f(x) + r*f(y); y[n+1] = (1 - r)*f(y) + r*f(x)"
RIVALS = "x[n+1] = x*exp(3 - x - y); y[n+1] = y*exp(r - x - y); x0 = 0.3; y0 = 0.2"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("text", "natural", "rounded"),
    [
        (RICKER, [3, 5], [8, 9]),
        (SKEW, [1.999], [2, 16]),
        (PAIR, [0.1], np.linspace(0.27, 0.49, 12)),
    ],
    ids=["underflow", "one variable", "synchronised"],
)
def test_an_orbit_that_arithmetic_ends_in_part_is_flagged(run, text, natural, rounded):
    values = ",".join(str(float(r)) for r in [*natural, *rounded])
    status = run(f"{typed(text, r=values)} --periods 1e4").status.tolist()
    assert status == ["ok"] * len(natural) + ["unresolved"] * len(rounded)


@pytest.mark.thorough
def test_a_species_that_a_chaotic_rival_drives_out_is_no_fault(run):
    result = run(f"{typed(RIVALS, r='1:2.9:24')} --periods 1e5")
    assert (result["state"][:, 1] == 0).all()
    assert set(result.status) == {"ok"}


@pytest.mark.thorough
def test_a_laminar_phase_is_no_fixed_point(run):
    result = run(typed("x[n+1] = mod(x + x^2, 1)") + " --x0 0.1:0.9:12 --periods 1e5")
    assert (result["state"] < 1e-3).any()
    assert set(result.regime) <= {"chaotic", "unclear"}
    assert set(result.status) == {"ok"}


def test_a_long_run_in_floats_is_warned_of(run):
    line = f"{LOGISTIC} --set r=3.8 --precision single"
    assert "fall onto a cycle" in run(f"{line} --periods 1e5").stderr
    assert run(line).stderr == ""


@pytest.mark.thorough
def test_pieces_that_each_double_another_direction_keep_their_digits(run):
    """Lozi's map, where both Jacobians have an eigenvalue of size 2."""
    result = run(typed("x[n+1] = 1 - 1.8*abs(x) + y; y[n+1] = 0.4*x; x0 = 0.1"))
    assert (result.status, result.regime) == ("ok", "chaotic")


COUPLED = "f(u) = 3.8*u*(1 - u); x[n+1] = (1 - r)*f(x) + r*f(y); y[n+1] = (1 - r)*f(y) + r*f(x)"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("text", "natural", "rounded"),
    [
        ("x[n+1] = x*exp(3.5*(1 - x) - y); y[n+1] = r*x*(1 - exp(-y)); y0 = 0.3", 0.5, 5),
        ("x[n+1] = x*exp(r - x + 2*white(1))", -0.1, 0.01),
        (f"{COUPLED}; y0 = 0.21", 0.3, 0.173),
        ("x[n+1] = x/(x + (1 - x)*exp(r*(x - 0.61))); y[n+1] = y/2 + x", 4.0, 80),
    ],
    ids=["parasitoid", "noise", "synchronised", "replicator"],
)
def test_an_orbit_that_rounding_holds_where_it_is_repelled_is_flagged(run, text, natural, rounded):
    result = run(f"{typed(text, r=f'{natural},{rounded}')} --x0 0.3 --periods 1e6")
    assert result.status.tolist() == ["ok", "unresolved"]


@pytest.mark.thorough
def test_an_orbit_that_ends_on_a_kink_has_a_bar_that_covers_the_side_it_came_from(run):
    result = run(f"{typed('x[n+1] = max(0, r*x*(1 - x))', r='0.5,4.2')} --x0 0.3 --periods 1e4")
    assert result.status.tolist() == ["ok", "ok"]
    assert result["state"].tolist() == [[0], [0]]
    assert np.isnan(result["multiplier_real"]).all()
    assert abs(result["lyapunov"][0] - np.log(0.5)) < 1.01 * result["lyapunov_error"][0]
