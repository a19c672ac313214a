"""Right or flagged: steps that check themselves, and orbits that escape."""

import numpy as np
import pytest

from harness import assert_same_bits, typed


def test_a_large_orbit_keeps_its_amplitude(run):
    result = run("--omega 1 --x0 20")
    assert result.status == "ok"
    assert result["amplitude"] == pytest.approx(20.0025, abs=0.01)
    assert result.regime == "quasiperiodic"


@pytest.mark.parametrize("mode", ["both", "twin", "jacobian"])
def test_a_sheared_torus_is_not_called_chaotic(run, mode):
    result = run(f"--omega 1 --x0 50 --lyapunov {mode}")
    assert result.status == "ok"
    assert result["amplitude"] == pytest.approx(50, rel=5e-4)
    assert result.regime != "chaotic"


@pytest.mark.parametrize("mode", ["both", "none"])
@pytest.mark.parametrize("spring", ["--alpha 1:400:12:log --beta 0 --x0 1", "--x0 1:16:12:log"])
def test_the_methods_own_damping_stays_under_a_twentieth_of_a_percent(run, spring, mode):
    result = run(f"--omega 1 --gamma 0 {spring} --lyapunov {mode}")
    assert (result.status == "ok").all()
    assert abs(result["amplitude"] / result.get("x0", 1) - 1).max() < 5e-4


def test_slow_forcing_gets_more_steps_from_the_ladder(run):
    result = run("--omega 0.05:3:24:log --periods 20")
    counts = {base << shift for base in (256, 384) for shift in range(10)}
    assert set(result["steps"]) <= counts
    assert (2 * np.pi / result["omega"] / result["steps"] <= 0.025).all()
    assert result["steps"][-1] == 256


def test_an_orbit_that_outgrows_its_first_step_is_run_again_on_a_finer_one(run):
    line = "--omega 1 --delta -0.1 --transient 0 --periods 12"
    growing, damped = run(line), run(f"{line} --delta 0.1")
    assert growing.status == "ok"
    assert growing["steps"] > damped["steps"]
    assert_same_bits(run(f"{line} --steps {growing['steps']}"), growing)
    exact = run(f"{line} --steps 65536")
    assert growing["amplitude"] == pytest.approx(exact["amplitude"], rel=5e-4)


@pytest.mark.parametrize("mode", ["both", "twin", "jacobian", "none"])
@pytest.mark.parametrize(("line", "steps"), [("--omega 0.1", 64), ("--omega 1 --x0 20", 256)])
def test_a_given_step_that_is_too_coarse_is_obeyed_and_flagged(run, line, steps, mode):
    result = run(f"{line} --steps {steps} --lyapunov {mode}")
    assert (result["steps"], result.status, result.regime) == (steps, "unresolved", "unclear")
    assert f"warning: --steps {steps} is too coarse for 1 of 1 point" in result.stderr


def test_only_the_coarse_points_are_flagged_and_the_warning_counts_them(run):
    result = run("--omega 0.05,0.1,1.88,2.5,3 --steps 256 --quiet")
    assert result.status.tolist() == ["unresolved"] * 2 + ["ok"] * 3
    assert "2 of 5 points" in result.stderr


def test_a_point_that_fails_at_the_cap_is_unresolved(run):
    result = run("--omega 1 --x0 20000 --transient 0 --periods 2")
    assert (result.status, result.regime) == ("unresolved", "unclear")
    assert result["steps"] >= 65536
    assert f"cap of {result['steps']} steps" in result.stderr


def test_a_bounded_orbit_that_overflows_on_a_coarse_step_has_not_escaped(run):
    assert run("--omega 1 --x0 100 --steps 16").status == "unresolved"


@pytest.mark.parametrize(
    "line", ["--beta -1 --gamma 5", "--beta 0 --alpha -1", "--beta 0 --alpha 1 --delta -1"]
)
def test_an_unbounded_orbit_is_escaped_and_holds_nan(run, line):
    result = run(f"--omega 1.5,1 {line}")
    assert (result.status == "escaped").all()
    assert (result.regime == "unclear").all()
    for name, data in result.at(omega=1).items():
        assert data.dtype.kind != "f" or np.isnan(data).all(), name
    assert "2 of 2 points escaped" in result.stderr


def test_points_that_escape_disturb_no_other(run):
    line = "--omega 1.3 --alpha 1 --gamma 0.1 --delta 0.1 --x0 2 --periods 50"
    calm = run(f"{line} --beta 1")
    mixed = run(f"{line} --beta {','.join(['1', '-1'] * 20)}")
    assert mixed.status.tolist() == ["ok", "escaped"] * 20
    for index in range(0, 40, 2):
        assert_same_bits(calm, mixed.at(beta=index))


@pytest.mark.parametrize("mode", ["both", "none"])
@pytest.mark.parametrize(
    ("line", "most"),
    [
        ("--delta -0.1", 1024),
        ("--delta -0.01", 4096),
        (typed("x'' = 0.1*x' - x^3 + sin(omega*t)") + " --method rk4", 1024),
    ],
)
def test_an_orbit_that_negative_damping_drives_out_escapes_on_a_coarse_step(run, line, most, mode):
    result = run(f"--omega 1:2:8 {line} --lyapunov {mode}")
    assert (result.status == "escaped").all()
    assert np.isnan(result["state"]).all()
    assert result["steps"].max() <= most


def test_a_growing_orbit_that_the_finest_steps_can_follow_is_followed(run):
    """Once the force no longer counts, the area grows as exp(-delta t): exponents sum to -delta."""
    result = run("--omega 5/3 --delta -0.1 --periods 40 --transient 10")
    assert result.status == "ok"
    assert result["amplitude"] > 500
    assert result["spectrum"].sum() == pytest.approx(0.1, rel=1e-3)


def test_negative_damping_alone_is_no_escape(run):
    assert run("--omega 1 --delta -0.1 --gamma 0").status == "ok"
    linear = run("--omega 1 --delta -0.01 --alpha 2 --beta 0 --gamma 0 --x0 1")
    assert linear.status == "ok"
    assert linear["lyapunov"] == pytest.approx(0.005, abs=2e-4)
