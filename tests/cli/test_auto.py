"""What a typed equation gets when nothing is chosen: its method, its status and its labels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from equations import LAG, LORENZ
from harness import assert_same_bits, printed, typed

pytestmark = pytest.mark.thorough

HOPF = "x' = x*(a - x^2 - y^2) - w*y; y' = y*(a - x^2 - y^2) + w*x"


def test_each_point_gets_the_cheapest_method_that_is_right(run):
    result = run(f"{LAG} --set k=1.0,100,1e7 --lyapunov none")
    assert result.method.tolist() == ["rk4", "dop853", "rosenbrock"]
    assert_allclose(result["state"][:, 0], 1 / (1 + result["k"] ** -2), rtol=1e-8)
    assert_same_bits(run(f"{LAG} --set k=100 --lyapunov none"), result.at(k=1))


def test_rk4_is_held_to_the_tolerance(run):
    errors = [abs(run(f"{LAG} --set k=1 --tol {tol}")["state"][0] - 0.5) for tol in (1e-6, 1e-13)]
    assert errors[1] < 1e-11 < errors[0]


def test_given_steps_and_the_built_in_equation_keep_rk4(run):
    assert run(f"{LORENZ} --set rho=28 --time 1 --dt 0.005").method == "rk4"
    assert "method = rk4" in run("--omega 1 --periods 2").attrs["config"]


def test_every_fixed_step_is_checked(run):
    """The kink is met in a few steps of each period, and the probes would often miss them."""
    line = typed("x'' = -x - 0.1*x' - 1e4*max(x - 0.5, 0) + cos(omega*t)")
    assert (run(f"{line} --omega 1.3:1.5:16 --steps 256").status == "unresolved").all()


def test_a_fixed_step_tells_a_domain_from_an_escape(run):
    line = typed("x' = a*x^2 - 1; y' = sqrt(x)", a="0.0,2", x0=1)
    assert run(f"{line} --time 5 --dt 0.01").status.tolist() == ["undefined", "escaped"]


def test_an_orbit_that_negative_damping_drives_ever_faster_has_escaped(run):
    line = typed("x'' = 0.5*x' - x^3 + sin(omega*t)")
    assert run(f"{line} --omega 1 --lyapunov none").status == "escaped"


@pytest.mark.parametrize(
    ("equation", "start", "end"),
    [
        ("x'' = -2*x'/t - x", 1, np.sin(3) / 3),
        ("x' = (x + 40)/(1 - exp(-(x + 40)/10))*(1 - exp(-1e-9 - (x + 40)/10))/10 + 1", -40, None),
        ("x' = sin(t)/t", 0, 1.848652527999468),
    ],
)
def test_a_removable_quotient_at_the_start_ends_nothing(run, equation, start, end):
    result = run(f"{typed(equation, x0=start)} --transient 0 --time 3")
    assert result.status == "ok"
    assert result["state"][0] == pytest.approx(end or 10 * np.expm1(0.3) - 40, rel=1e-7)


def test_a_pole_at_the_start_is_no_such_quotient(run):
    assert run(typed("x' = 1/x") + " --time 1").status == "undefined"


@pytest.mark.parametrize("flags", ["", "--settle off", "--dt 0.01", "--method rosenbrock"])
def test_a_cycle_and_an_equilibrium_have_their_closed_forms(run, flags):
    result = run(f"{typed(HOPF, a='-0.5,0.25', w=2, x0=1)} --transient 100 --time 200 {flags}")
    assert_allclose(result["cycle_time"], [np.nan, np.pi], rtol=1e-7)
    assert_allclose(result["multiplier_real"], [[-0.5, -0.5], [1, np.exp(-np.pi / 2)]], rtol=1e-5)
    assert_allclose(result["multiplier_imag"], [[2, -2], [0, 0]], atol=1e-9)
    assert (result["time_run"] == 300).all() == ("off" in flags)


def test_an_amplitude_covers_a_cycle_that_is_longer_than_the_runs_close(run):
    result = run(f"{typed(HOPF, a=0.25, w=0.02, x0=0.5)} --transient 0 --time 900")
    assert result["amplitude"] == pytest.approx(0.5, rel=1e-8)


def test_a_small_variable_is_judged_by_its_own_scale(run):
    """Beside a variable of 1e12, one of 1e-6 has twice the period."""
    equation = "x' = 1e12*cos(2*t)*2; y' = -1e-6*sin(t)"
    assert run(f"{typed(equation, y0=1e-6)} --time 200")["period"] == 2


def test_the_unit_of_time_changes_no_label(run):
    """Two cycles of unrelated frequencies make a torus."""
    equation = "x'' = k*(1 - x^2)*x' - k^2*x; y'' = k*(1 - y^2)*y' - 3.3*k^2*y"
    for k in (1e-9, 1e9):
        line = typed(equation, k=k, x0=1, y0=1)
        assert run(f"{line} --time {2000 / k}").regime == "quasiperiodic"


def test_a_phase_that_drifts_is_pointed_out(duffing):
    line = typed("x' = 1.5 + a*sin(omega*t) - sin(x)") + " --omega 0.7"
    assert "--angle x" in printed(duffing.run(f"{line} --set a=0.5").stdout, "regime")
    assert "--angle x" in printed(duffing.run(f"{line} --set a=0.4:0.5:3").stdout, "unclear")


def test_every_angle_is_named_and_a_ring_by_its_stem(duffing):
    line = typed("p' = 2 - sin(p); for i in 1..3: q[i]' = 1 + i/3 + 0.1*sin(q[i+1] - q[i])")
    assert printed(duffing.run(f"{line} --time 20").stdout, "regime").endswith("--angle p,q")


def test_a_rate_too_slow_to_tell_its_turns_apart_makes_no_angle(duffing):
    result = duffing.run(typed("U' = -U/6.4e19", U0=1) + " --time 1e20")
    assert result.regime == "unclear"
    assert "--angle" not in result.stdout


def test_a_relaxations_jumps_leave_its_exponent_and_trivial_multiplier_alone(run):
    line = typed("x'' = mu*(1 - x^2)*x' - x", mu="1e3,1e4", x0=2)
    result = run(f"{line} --transient 2e4 --time 3e5")
    assert_allclose(result["multiplier_real"], [[1, 0], [1, 0]], atol=1e-4)
    assert (abs(result["lyapunov"]) * 3e5 < 3).all()


def test_one_close_pass_is_no_chaos(run):
    """Rutherford's scattering, in SI units."""
    equation = "x'' = 5.486*x/(x^2 + y^2)^1.5; y'' = 5.486*y/(x^2 + y^2)^1.5"
    line = typed(equation, x0=-1e-9, y0=2e-14, dx0=1.55e7)
    assert run(f"{line} --transient 0 --time 1.3e-16").regime == "unclear"
