"""Definitions, starts, conditions, masses, repetition and model files, against closed forms."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_same_bits, typed

FROM_0 = "--transient 0 --lyapunov none"
DECAY = "x' = -rate*x; rate = 2*k; k = 0.25; x0 = 3*y0; y' = 0*x"


def test_a_default_follows_what_it_is_made_of_until_it_is_set(run):
    swept = run(f"{typed(DECAY, k='0.5,1', y0='1:2:2')} --time 1 {FROM_0}")
    assert_allclose(swept["state"][..., 0], np.outer(np.exp([-1, -2]), [3, 6]), rtol=1e-8)
    replaced = run(f"{typed(DECAY, rate=3, x0=5)} --time 1 {FROM_0}")
    assert_allclose(replaced["state"][0], 5 * np.exp(-3), rtol=1e-8)


def test_a_start_that_is_set_under_another_name_reaches_those_derived_from_it(run):
    result = run(typed("x'' = -x; dx0 = 1; x0 = 2*dx0", v0=3) + f" --time 2*pi {FROM_0}")
    assert_allclose(result["state"], [6, 3], rtol=1e-7)


@pytest.mark.parametrize("flags", ["", "--dt 0.1"])
def test_a_start_that_is_no_number_is_undefined(run, flags):
    result = run(typed("x' = -x; x0 = sqrt(E)", E="-1:1:2") + f" --time 1 {FROM_0} {flags}")
    assert list(result.status) == ["undefined", "ok"]


def test_a_derived_frequency_sets_the_period(run):
    lag = typed("x' = cos(omega*t) - x; omega = 2*pi*f", f="0.5,2")
    result = run(f"{lag} --periods 20")
    assert_allclose(result["cycle_time"], [2, 0.5])
    assert_allclose(result["state"][:, 0], 1 / (1 + (2 * np.pi * result["f"]) ** 2), rtol=1e-6)


def test_a_moving_definition_that_is_called_like_a_start_is_none(run):
    result = run(typed("x' = x0 - x; x0 = 1 + t") + f" --time 3 {FROM_0}")
    assert_allclose(result["state"], [3], rtol=1e-8)


def test_new_words_take_no_name_from_a_released_equation(duffing):
    words = "if mod sum for in and or floor heav erf log10 white atan2 model exponents x_0 dt"
    lines = [f"{word} = {k + 1}" for k, word in enumerate(words.split())]
    config = ["equation = x' = " + " + ".join(words.split()), "time = 1", "transient = 0"]
    (duffing.folder / "old.ini").write_text("\n".join(config + lines[:-1]))
    result = duffing.run(f"old.ini --set dt={len(lines)}")
    assert_allclose(result["state"], [sum(range(len(lines) + 1))])
    duffing.call(f"show {result.path}")


def test_a_quotient_of_dx_and_dt_stays_one_in_an_equation_with_primes(run):
    result = run(typed("x'' = 0; y' = dx/dt", dx0=3, dt=2) + f" --time 1 {FROM_0}")
    assert_allclose(result["state"][2], 1.5)


# The integral from 0 to 7.3 along u = t - 3, where u is a variable.
END = 4.3
INTEGRALS = {
    "floor(u)": -6 + 6 + 4 * 0.3,
    "mod(u, 2)": 1.5 + 3 * 2 + 0.3**2 / 2,
    "mod(u, -2)": 1.5 + 3 * 2 + 0.3**2 / 2 - 2 * 7.3,
    "floor(20*u)": sum(range(-60, 86)) / 20,
    "heav(u - 1)": 3.3,
    "if(u > 0, sqrt(u)^3, -1)": END**2.5 / 2.5 - 3,
    "if(u < 1, 2, log(u))": 8 + END * math.log(END) - END + 1,
    "(u > 1 and u < 1.001)*1000": 1,
    "u < -2 or u >= 4": 1.3,
    "atan2(u, -1)": 1.3 * math.pi
    - (END * math.atan(END) - 3 * math.atan(3) - math.log((1 + END**2) / 10) / 2),
    "mod(u, 1) < 0.01": 0.08,
    "max(0, 0.1 - mod(u, 2))": 4 * 0.1**2 / 2,
    "heav(0*u) + (k == 2) + (k != 2) + (k > 2)": 2 * 7.3,
}


def test_switches_of_the_state_are_located(run):
    laws = "; ".join(f"q{k}' = {rate}" for k, rate in enumerate(INTEGRALS))
    result = run(typed(f"u' = 1; u0 = -3; {laws}", k=2) + f" --time 7.3 {FROM_0}")
    assert result.status == "ok"
    assert_allclose(result["state"][1:], list(INTEGRALS.values()), rtol=0, atol=2e-7)


def test_a_relay_written_with_if_slides_and_has_the_exponent_of_its_jump(run):
    result = run(typed("x' = if(x > 0, -1, 2) + 0.5", x0=1) + f" --time 10 {FROM_0}")
    assert result.status == "ok"
    assert abs(result["state"][0]) < 1e-9
    result = run(typed("x' = if(x < 1, 1, 3)") + " --time 2 --transient 0")
    assert_allclose(result["spectrum"], [math.log(3) / 2], rtol=1e-6)


# The state at the end, from a start at 0.
CLOSED_FORMS = {
    "x' = heav(0.1 - mod(t, 10))": (99, [1]),
    "x' = 0; when mod(t, 10) > 9.9: x = x + 1": (101, [10]),
    "x' = 0; when mod(t, 24) < 0.01: x = x + 1": (230, [9]),
    "x' = 0.5 - floor(x)": (10, [1]),
    "x' = -y; y' = x; z' = atan2(y, x)": (2, [0, 0, 0]),
    "cos(q)*x' - sin(q)*y' = 1; sin(q)*x' + cos(q)*y' = 0.3; q = pi/2": (1, [0.3, -1]),
    "a*x' + y' = 1; x' + y' = 2; a = 1e-14": (1, [1, 1]),
    "x1' = 1; for i in 2..3: x[i]' = x[i-1]": (3, [3, 4.5, 4.5]),
    "for i in 1..3: x[i]' = 0; x[2]_0 = 5; for i in 1..0.3/0.1: x[i]_0 = 8": (1, [8, 5, 8]),
    "R' = R0; R0 = 2.5; R_0 = 1": (2, [6]),
    "k = 0; tau = 1/k; x' = if(k > 0, tau, 7)": (1, [7]),
    "for i in 1..20: x[i]' = 1e3*(x[i+1] + x[i-1] - 2*x[i]) - x[i]; x1_0 = 20": (
        1,
        [1 / np.e] * 20,
    ),
}


@pytest.mark.parametrize("laws", CLOSED_FORMS, ids=lambda laws: laws[:30])
def test_a_model_has_its_closed_form(run, laws):
    time, state = CLOSED_FORMS[laws]
    result = run(f"{typed(laws)} --time {time} {FROM_0}")
    assert result.status == "ok"
    assert_allclose(result["state"], state, rtol=1e-7, atol=1e-9)


def test_a_short_pulse_in_each_period_is_felt(run):
    result = run(typed("x' = -0.1*x + (mod(omega*t, 2*pi) < 0.5)", omega=1) + " --periods 20")
    assert_allclose(result["state"], [10 * np.expm1(0.05) / np.expm1(0.2 * np.pi)], rtol=1e-7)


def test_a_ratchet_in_an_angle_keeps_its_period_and_its_neighbours(run):
    """A neighbour that is ahead by some time stays so, and the run ends in the fast part."""
    line = typed("q' = if(mod(q, 2*pi) < 1, 0.25, 1); q0 = 2") + " --angle q --transient 0"
    result = run(f"{line} --time 40*(3+2*pi)")
    assert_allclose(result["state"], [2], atol=1e-6)
    assert_allclose(result["spectrum"], [0], atol=1e-8)


def test_a_constant_and_an_option_of_one_name_are_both_stored(duffing):
    line = typed("x' = -settle*tol*x", settle=2, tol=0.5, x0=1) + f" --tol 1e-7 --time 1 {FROM_0}"
    result = duffing.run(line)
    duffing.call(f"show {result.path}")
    assert_allclose(result["state"], [1 / np.e], rtol=1e-6)


VALUES = {
    "floor(-2.5)": -3,
    "floor(3)": 3,
    "mod(-1,3)": 2,
    "mod(1,-3)": -2,
    "heav(0)": 1,
    "log10(1000)": 3,
    "log10(2)": math.log10(2),
    "erf(0.3)": math.erf(0.3),
    "erf(-2.5)": math.erf(-2.5),
    "atan2(1,-1)": 0.75 * math.pi,
    "atan2(-1,0)": -0.5 * math.pi,
    "atan2(0,-1)": math.pi,
    "atan2(1e200,1e200)": math.pi / 4,
    "atan2(0,0)": 0,
    "if(1<2 and 2<=2,5,6)": 5,
}


def test_values_take_the_new_functions(duffing):
    result = duffing.run(f"--omega 1 --periods 1 --phase '{','.join(VALUES)}'")
    assert_allclose(result["phase"], list(VALUES.values()), rtol=2e-15)


@pytest.mark.parametrize(("precision", "tolerance"), [("double", 4e-15), ("single", 2e-6)])
def test_erf_is_right_everywhere(run, precision, tolerance):
    line = typed("x' = 0; y' = erf(x)", x0="-7:7:281") + f" --time 1 --dt 1 {FROM_0}"
    state = run(f"{line} --precision {precision}")["state"]
    assert_allclose(state[:, 1], [math.erf(x) for x in state[:, 0]], rtol=tolerance)


def test_a_mass_matrix_of_three_has_the_normal_modes(run):
    """Its first equation has no first unknown, and the orders are mixed."""
    laws = "y'' + 0.3*z' = -y; 2*x'' + 0.5*y'' = -x; z' + 0.2*x'' = -z"
    state = run(typed(laws, x0=1, y0=0.5, z0=2) + f" --time 3 {FROM_0}")["state"]
    masses = np.eye(5)  # of y, y', x, x', z
    masses[1, 4], masses[3, 3], masses[3, 1], masses[4, 3] = 0.3, 2, 0.5, 0.2
    forces = np.zeros((5, 5))
    forces[[0, 2], [1, 3]], forces[[1, 3, 4], [0, 2, 4]] = 1, -1
    rates, modes = np.linalg.eig(np.linalg.solve(masses, forces))
    due = modes @ (np.exp(3 * rates) * np.linalg.solve(modes, [0.5, 0, 1, 0, 2]))
    assert_allclose(state, due.real, atol=1e-7)


def test_a_chain_with_fixed_ends_keeps_its_mode(run):
    laws = """N = 5; for i in 1..N: q[i]'' = pull[i] - pull[i-1]
        for i in 0..N: pull[i] = if(i < N, q[i+1], 0) - if(i > 0, q[i], 0)
        for i in 1..N: q[i]_0 = sin(pi*i/(N + 1))"""
    state = run(typed(laws, N=3) + f" --time 2 {FROM_0}")["state"]
    shape = np.sin(np.pi * np.arange(1, 4) / 4)
    assert_allclose(state[::2], shape * np.cos(4 * np.sin(np.pi / 8)), atol=1e-8)


def test_a_section_may_use_the_definitions_and_a_rate(run):
    circle = typed("x' = -y; y' = x; x0 = 1; height = 2*y") + f" --time 20 {FROM_0}"
    result = run(f'{circle} --section "height > 1 and y\' > 0"')
    assert_allclose(result["section"], [math.sqrt(0.75), 0.5], atol=1e-7)


MODEL = """# Decay, with \N{GREEK SMALL LETTER LAMDA} as its rate

x' = -\N{GREEK SMALL LETTER LAMDA}*(x   # a bracket may span lines
          + 0)
\N{GREEK SMALL LETTER LAMDA} = 2; x0 = 1
"""


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_model_beside_its_config_runs_again_without_the_file(duffing, encoding, end):
    folder = duffing.folder / "study"
    folder.mkdir()
    (folder / "decay.txt").write_bytes(MODEL.replace("\n", end).encode(encoding))
    (folder / "decay.ini").write_text("lambda = 1.5,3\nmodel = decay.txt\ntime = 1\ntransient = 0")
    first = duffing.run("study/decay.ini")
    assert_allclose(first["state"][:, 0], np.exp([-1.5, -3]), rtol=1e-8)
    (folder / "decay.txt").unlink()
    (duffing.folder / "again.ini").write_text(first.attrs["config"])
    assert_same_bits(duffing.run("again.ini"), first)


@pytest.mark.parametrize("mistake", ["y' = 2x", "y' = nameless", "spare = 1"])
def test_a_mistake_in_a_file_has_its_line(duffing, mistake):
    (duffing.folder / "m.txt").write_text(f"\n{MODEL}\n{mistake}\n", encoding="utf-8")
    said = duffing.call("--model m.txt --time 1", status=2).stderr
    assert said.startswith("duffing: m.txt:8: ")
    assert f"\n    {mistake}\n" in said


def test_a_config_can_set_a_size_and_the_starts_that_come_with_it(duffing):
    text = "x3_0 = 2\nequation = for i in 1..N: x[i]' = -(i != 2)*x[i]\nN = 3\ntime = 1"
    (duffing.folder / "sized.ini").write_text(text)
    assert_allclose(duffing.run(f"sized.ini {FROM_0}")["state"], [0, 0, 2 / np.e], rtol=1e-8)


def test_256_constants_can_be_set(run):
    values = {f"c{k}": k + 1 for k in range(1, 257)}
    result = run(typed("x' = sum(k, 1, 256, k*c[k])", **values) + f" --time 1 {FROM_0}")
    assert_allclose(result["state"], [sum(k * (k + 1) for k in range(1, 257))])
