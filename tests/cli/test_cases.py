"""The reference cases, as a user would type them, and some again by each method."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import ROOT, distinct

try:
    import tomllib
except ImportError:  # before Python 3.11, pytest brings this
    import tomli as tomllib

CASES = {
    name: case
    for file in ("hard", "regimes", "follow", "language", "measures", "maps", "delays")
    for name, case in tomllib.loads((ROOT / f"tests/reference/{file}.toml").read_text()).items()
}
STIFF = {"stiff_van_der_pol", "stiff_van_der_pol_cycle", "oregonator"}
BY_ROSENBROCK = [
    "soft_impact",
    "bubble_si",
    "dry_friction",
    "sticks",
    "square_pulse",
    "narrow_pulse",
    "large_offset",
    "laser",
    "sinc",
    "negative_root",
    "blow_up",
    "ball_at_rest",
    "valve",
    "hard_impact",
    "prey_near_extinction",
]


def check(result, case):
    names = result | result.words | {"np": np, "distinct": distinct}
    for expression, due in case["expect"].items():
        value = eval(expression, names)
        if isinstance(due, list):
            assert_allclose(value, due[0], rtol=0, atol=due[1], err_msg=expression)
        else:
            assert np.all(value == due), f"{expression} is {value}"


@pytest.mark.thorough
@pytest.mark.parametrize("name", CASES)
def test_a_case_is_right_with_nothing_chosen(run, name):
    for file, text in CASES[name].get("files", {}).items():
        (run.__self__.folder / file).write_text(text)
    result = run(CASES[name]["command"])
    check(result, CASES[name])
    assert name not in STIFF or result.method == "rosenbrock"


def test_dear_rates_never_go_to_rk4(run):
    """It would do for this bubble, at five times the evaluations."""
    assert run(f"{CASES['bubble']['command']} --set F=1e6 --transient 8").method == "dop853"


@pytest.mark.thorough
@pytest.mark.parametrize("name", BY_ROSENBROCK)
def test_the_stiff_method_is_right_where_it_is_not_needed(run, name):
    check(run(f"{CASES[name]['command']} --method rosenbrock"), CASES[name])
