"""Branches and their bifurcations, against closed forms. follow.toml has further cases."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from equations import LORENZ, TABLE
from harness import distinct, typed

CUBIC = typed("x' = a + b*x + c*x^2 + d*x^3")
SPIRAL = "x' = ({0})*x - y; y' = ({0})*y + x"  # grows at that rate, and turns at the rate 1
BAUTIN = typed(SPIRAL.format("m - c*(r - 0.3)^2 + b*(x^2 + y^2) - (x^2 + y^2)^2"))
REGULAR_ROW = 1e-7  # how far from its branch the manual lets a cycle be
RESONANCE = "--delta 0.1 --alpha 1 --forcing cos"


@pytest.fixture
def follow(duffing):
    return lambda line: duffing.run(f"--follow {line}")


def sets(**values):
    return " ".join(f"--set {name}={value}" for name, value in values.items())


def places(result, kind, axis):
    return distinct(result[axis][result.kind == kind])


def assert_near(found, expected, tolerance=1e-8):
    assert np.shape(found) == np.shape(expected) or (np.ndim(expected) == 0 < np.size(found))
    assert_allclose(found, expected, rtol=0, atol=tolerance)


def reasons(result):
    return sorted(result.reason[result.reason != "none"])


def test_a_cubic_has_its_folds_and_is_stable_outside_them(follow):
    result = follow(f"{CUBIC} {sets(a='-3:3:7', b=3, c=0, d=-1)}")
    x, regular = result["state"][:, 0], result.kind == "regular"
    assert_near(places(result, "fold", "a"), [-2, 2])
    assert_near(result["a"], x**3 - 3 * x)
    assert_near(result["multiplier_real"][:, 0], 3 - 3 * x**2)
    assert ((result["stable"] == 1) == (abs(x) > 1))[regular].all()
    assert reasons(result) == ["edge", "edge"]
    assert sorted(result["a"][[0, -1]]) == [-3, 3]
    assert abs(np.sign(np.diff(x)).sum()) == x.size - 1


def test_a_pitchfork_has_both_its_arms_and_a_flaw_parts_them(follow):
    whole = follow(f"{CUBIC} {sets(a=0, b='-1:1:5', c=0, d=-1)}")
    assert_near(places(whole, "branching", "b"), [0])
    assert_near(distinct(whole["state"][whole["b"] == 1, 0]), [-1, 0, 1])
    flawed = follow(f"{CUBIC} {sets(a=1e-5, b='-1:1:5', c=0, d=-1)}")
    assert "branching" not in flawed.kind
    assert_near(places(flawed, "fold", "b"), [3 * (1e-5 / 2) ** (2 / 3)])
    assert flawed["branch"].max() == 1


def test_a_closed_branch_closes(follow):
    result = follow(typed("x' = 1 - x^2 - r^2", r="-2:2:21"))
    assert reasons(result) == ["closed", "closed"]
    assert_near(np.hypot(result["r"], result["state"][:, 0]), 1)
    assert_near(result["state"][0], result["state"][-1])
    assert_near(places(result, "fold", "r"), [-1, 1])


def test_a_branch_that_goes_to_infinity_says_so(follow):
    result = follow(f"{CUBIC} {sets(a=1, b='-1:1:10', c=0, d=0)}")
    assert reasons(result) == ["edge", "edge", "unbounded", "unbounded"]
    assert_near(result["b"] * result["state"][:, 0], -1)


def test_a_hopf_point_leads_to_its_cycles_and_their_fold(follow):
    result = follow(f"{BAUTIN} {sets(m='-0.5:0.5:11', b=0.8, c=0, r=0)}")
    cycles = (result["period"] > 0) & (result.kind == "regular")
    square = result["amplitude"][cycles] ** 2
    assert_near(places(result, "hopf", "m"), [0])
    assert_near(places(result, "fold", "m"), [-0.16])
    assert_near(result["m"][cycles], square**2 - 0.8 * square)
    assert_near(result["cycle_time"][cycles], 2 * np.pi)
    multiplier = np.exp(2 * np.pi * (1.6 * square - 4 * square**2))
    assert_near(result["multiplier_real"][cycles].prod(axis=1), multiplier, 1e-6)
    assert ((result["stable"][cycles] == 1) == (square > 0.4)).all()
    assert result["branch"].max() == 1


def test_two_hopf_points_far_closer_than_the_axis_points_are_both_found(follow):
    result = follow(f"{BAUTIN} {sets(m=1e-8, b=-1, c=1, r='-1:1:8')}")
    assert_near(places(result, "hopf", "r"), [0.2999, 0.3001])
    assert_near(result["amplitude"].max(), 1e-4, 1e-5)


def test_two_folds_next_to_their_cusp_are_both_found(follow):
    found = follow(f"--omega 1:2:32 --gamma 0.051364 {RESONANCE}")
    assert_near(found["omega"][found.kind == "fold"], [1.09011, 1.09011], 1e-5)
    assert "fold" not in follow(f"--omega 1:2:32 --gamma 0.051363 {RESONANCE}").kind


def test_a_cycle_too_unstable_for_one_shot_has_its_multiplier(follow):
    """The cycle of radius 1 repels at the rate k."""
    result = follow(typed(SPIRAL.format("k*(x^2 + y^2 - 1)/2"), k="0.1:12:16", x0=1))
    cycles = result["period"] > 0
    assert distinct(result["k"][cycles])[[0, -1]].tolist() == [0.1, 12]
    assert_near(result["amplitude"][cycles], 1)
    assert_near(np.log(result["multiplier_real"][cycles, 0]), 2 * np.pi * result["k"][cycles], 1e-6)


def test_a_rotation_slows_down_towards_the_fold_on_its_circle(follow):
    result = follow(typed("x' = w - sin(x)", w="0:2:16") + " --angle x")
    turning = result["period"] > 0
    assert_near(places(result, "fold", "w"), [1])
    assert_near(np.hypot(1, 2 * np.pi / result["cycle_time"][turning]), result["w"][turning])
    assert_near(result["w"][result.reason == "homoclinic"], [1], 1e-4)


def test_lorenz_has_its_unstable_cycles_end_in_the_homoclinic_explosion(follow):
    result = follow(f"{LORENZ} --set rho=10:26:17 --max-period 1")
    assert_near(result["rho"][result.reason == "homoclinic"], [13.926557] * 2, 1e-3)
    assert not result["stable"][(result["period"] > 0) & (result.kind == "regular")].any()


def test_both_mirror_images_are_followed_where_the_symmetry_breaks(follow):
    result = follow(f"--omega 0.7:0.9:8 --gamma 1.5 {RESONANCE}")
    loop = result["branch"] == 1
    assert result["branch"].max() == 1
    assert result.reason[loop][[0, -1]].tolist() == ["closed", "closed"]
    assert np.count_nonzero(np.diff(result["omega"][loop] > 0.8)) == 2


def test_max_period_ends_a_cascade(follow):
    well = "--gamma 0.25:0.295:8 --omega 1.2 --delta 0.3 --alpha -1 --forcing cos --x0 1"
    for most in (1, 2, 5):
        assert follow(f"{well} --max-period {most}")["period"].max() == min(most, 4)


def test_a_bouncing_ball_has_its_fold_and_its_doubling(follow):
    """One bounce in each period, with a restitution of 0.6."""
    result = follow(f"{TABLE} --omega 1 --set a=0.7:1.4:8 --x0 3 --max-period 1")
    fold, lead = np.pi * 0.4 / 1.6, 2 * 1.36 / 1.6**2
    for kind, place in {"fold": fold, "doubling": np.hypot(fold, lead)}.items():
        assert abs(places(result, kind, "a") - place).min() < 1e-8


def test_branches_end_where_they_graze_a_wall(follow):
    """Without impacts the amplitude is 1 at omega = 1.4."""
    wall = typed("x'' = -0.2*x' - x + cos(omega*t); when x > 1: x' = -0.8*x'")
    result = follow(f"{wall} --omega 0.3:2.5:32")
    assert set(result.reason) == {"none", "edge", "grazing", "junction"}
    grazes = np.sort(result["omega"][result.reason == "grazing"])
    assert_near(grazes[-2], 1.4)
    assert_near(grazes[-1], 1.4, 1e-4)


def test_the_units_do_not_matter(follow):
    """The hardening resonance, in nanometres and microseconds."""
    beam = typed("x'' = -1e5*x' - 1e12*x - 1e30*x^3 + 1e3*cos(omega*t)")
    result = follow(f"{beam} --omega 1e6:4e6:64:log")
    assert_near(
        distinct(result["omega"][result.kind == "fold"] / 1e6), [1.6462496114, 3.0390547204]
    )


def test_a_curve_of_folds_has_its_cusp(follow):
    result = follow(f"{CUBIC} {sets(a='-1:1:11', b='-1:2:11', c=0, d=-1)}")
    assert set(result.kind) == {"fold", "cusp"}
    assert_near(27 * result["a"] ** 2, 4 * result["b"] ** 3, 1e-7)
    assert_near([result[axis][result.kind == "cusp"] for axis in "ab"], [[0], [0]])
    assert sorted(result["a"][[0, -1]]) == [-1, 1]


def test_curves_of_hopf_and_branch_points(follow):
    lorenz = typed("x' = s*(y-x); y' = x*(rho-z)-y; z' = x*y-8/3*z", rho="0.3:40:8", s="5:15:4")
    result = follow(f"{lorenz} --x0 1 --max-period 1")
    rho, s = result["rho"], result["s"]
    assert_near(rho[result.kind == "branching"], 1, 1e-7)
    assert_near((rho - s * (s + 17 / 3) / (s - 11 / 3))[result.kind == "hopf"], 0, 1e-7)


def test_a_curve_of_folds_of_cycles_ends_on_the_hopf_curve(follow):
    result = follow(f"{BAUTIN} {sets(m='-0.5:0.5:8', b='-1:1:8', c=0, r=0)}")
    folds = result["period"] > 0
    assert_near(result["m"][folds], -(result["b"][folds] ** 2) / 4)
    assert_near(result["b"][result.reason == "junction"], [0], 1e-5)


def test_curves_of_doublings_and_of_tori_have_their_multipliers(follow):
    mathieu = typed("x'' = -0.1*x' - (1 + e*cos(omega*t))*x - x^3", e="0.1:0.6:4")
    result = follow(f"{mathieu} --omega 1.5:2.6:8 --max-period 1")
    assert set(result.kind) == {"doubling"}
    assert_near(result["multiplier_real"][:, 0], -1, 1e-7)
    assert_near(result["e"].min(), 0.2, 1e-3)  # twice the damping, to first order
    pol = typed("x'' = 0.2*(1 - x^2)*x' - x + f*cos(omega*t)", f="0.4:0.6:3")
    result = follow(f"{pol} --omega 1.05:1.3:6 --max-period 1")
    assert set(result.kind) == {"torus"}
    assert_near(np.hypot(result["multiplier_real"], result["multiplier_imag"]), 1, 1e-7)
    assert_near(result["omega"][result["f"] == 0.6], [1.1858227598])


@pytest.mark.parametrize("interval", ["-1:1:21", "-2:2:5", "-0.5:0.5:101"])
def test_a_hopf_point_on_a_round_number_is_not_stepped_on(follow, interval):
    result = follow(typed(SPIRAL.format("m + x^2 + y^2"), m=interval))
    assert_near(places(result, "hopf", "m"), [0])
    m, radius = (result[name][result["period"] > 0] for name in ("m", "amplitude"))
    assert_near((m + radius**2) / np.hypot(1, 2 * radius), 0, REGULAR_ROW)


def test_a_pole_is_no_equilibrium(follow):
    result = follow(typed("u' = a/(1 + v^3) - u; v' = a/(1 + u^3) - v", a="0.5:10:30", u0=1))
    u, v = result["state"].T
    assert_near(u * (1 + v**3), result["a"], 1e-7)
    assert_near(places(result, "branching", "a"), [1.5 * 0.5 ** (1 / 3)])


def test_cycles_in_phase_and_in_antiphase_are_told_apart(follow):
    pair = "; ".join(f"{q}'' = -0.1*{q}' - (1 + e*cos(omega*t))*{q} - {q}^3" for q in "xy")
    result = follow(f"{typed(pair, e='0.4:0.6:8', x0=0.5, y0='-0.5,0.5')} --omega 2")
    x, _, y, _ = result["state"][(result["stable"] == 1) & (result["e"] == 0.4)].T
    assert_near(np.sort(x / y), [-1, 1], 1e-6)


def test_what_is_far_larger_than_the_orbit_from_rest_is_found(follow):
    switch = follow(typed("x' = 0.02 + a*x^2/(1 + x^2) - x", a="1:5:20"))
    assert_near(
        distinct(switch["state"][switch["a"] == 5, 0]), np.sort(np.roots([1, -5.02, 1, -0.02]))
    )
    sharp = follow("--omega 3:6:30 --delta 0.02 --alpha 1 --gamma 0.5 --max-period 1")
    assert_near(places(sharp, "fold", "omega"), [4.7], 0.05)  # where 0.02 omega A is about 0.5


def test_a_cycle_on_which_the_first_variable_stands_still_is_listed_once(follow):
    result = follow(typed("z' = x^2 + y^2 - z; " + SPIRAL.format("m - z"), m="-1:1:21"))
    assert result["branch"].max() == result["period"].max() == 1
    assert_near(result["cycle_time"][result["period"] > 0], 2 * np.pi)


def test_a_double_pitchfork_has_each_branch_once_and_no_stable_saddle(follow):
    result = follow(typed("x' = x*(m - x^2); y' = y*(m - y^2)", m="-1:1.1:20"))
    assert (result["m"] == -1).sum() == 1
    assert (result["m"] == 1.1).sum() == 9
    moved = abs(result["state"]) > 0.01
    saddles = np.isin(result["branch"], result["branch"][moved[:, 0] != moved[:, 1]])
    saddles &= ~np.isin(result["branch"], result["branch"][moved.all(axis=1)])
    assert saddles.any()
    assert not result["stable"][saddles].any()


def test_eigenvalues_may_change_by_many_decades(follow):
    result = follow(typed("x' = x*(k - 1e-6 - x)", k="1e-8:1e8:33:log") + " --time 10")
    assert_near(places(result, "branching", "k"), [1e-6], 1e-11)
    assert set(result.reason) == {"none", "edge"}


@pytest.mark.parametrize(("interval", "branches"), [("-2:-1.2:20", 1), ("-5:5:100", 3)])
def test_a_backward_rotation_is_listed_once(follow, interval, branches):
    result = follow(typed("x' = w - sin(x)", w=interval) + " --angle x")
    turning = result["period"] > 0
    assert result["branch"].max() + 1 == branches
    speed = np.hypot(1, 2 * np.pi / result["cycle_time"][turning])
    assert_near(speed / abs(result["w"][turning]), 1, REGULAR_ROW)


OREGONATOR = typed(
    "x' = (x*(1 - x) - f*z*(x - 0.0008)/(x + 0.0008))/0.04; z' = x - z", x0=0.1, z0=0.1
)


def test_a_stiff_cycle_is_found_although_loose_steps_jitter_on_it(follow):
    """The times are LSODA's."""
    result = follow(f"{OREGONATOR} --set f=1:2:8")
    ends = (result["period"] > 0) & (result.kind == "end")
    assert_near(np.sort(result["cycle_time"][ends]), [5.75927, 6.30058], 1e-5)


@pytest.mark.thorough
def test_a_canard_is_no_homoclinic_orbit(follow):
    result = follow(f"{OREGONATOR} --set f=2:3:8")
    cycles = result["period"] > 0
    assert sorted(result.reason[cycles & (result.kind == "end")]) == ["edge", "junction"]


def test_a_cycle_that_slows_to_a_halt_all_round_says_so(follow):
    result = follow(typed("x' = x + d*y - x*(x^2 + y^2); y' = y - d*x - y*(x^2 + y^2)", d="0:1:4"))
    assert reasons(result) == ["edge", "edge", "edge", "homoclinic"]
    assert_near((result["d"] * result["cycle_time"])[result["period"] > 0], 2 * np.pi, 1e-6)


def test_noise_at_the_end_of_a_curve_of_folds_is_no_cusp(follow):
    """The only one is that of the equilibria."""
    result = follow(
        typed("v' = v - v^3/3 - w + I; w' = 0.08*(v + 0.7 - b*w)", I="0:2:12", b="0:2:12")
    )
    assert_near([result[axis][result.kind == "cusp"] for axis in "Ib"], [[0.7], [1]], 1e-7)


@pytest.mark.parametrize("section", ["x=0.1", "'y < 0'"])
def test_a_section_that_steps_end_on_is_crossed_once_in_each_lap(follow, section):
    result = follow(f"{BAUTIN} {sets(m='-0.1:0.5:11', b=0.8, c=0, r=0)} --section {section}")
    large = result["amplitude"] > 0.2
    assert (result["period"][large] == 1).all()
    assert_near(result["state"][large, int("y" in section)], 0 if "y" in section else 0.1, 1e-7)
