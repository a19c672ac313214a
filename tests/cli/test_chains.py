"""--continue: up and down an axis, each point starting where the last ended."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_same_bits, printed
from tables import column, table

RESONANCE = "--delta 0.1 --alpha 1 --beta 0.04 --forcing cos --continue omega"
BRANCHES = table("hysteresis")
FOLDS = {row["branch"]: row["omega"] for row in table("hysteresis_folds")}
UP, DOWN = 0, 1


@pytest.fixture(scope="module")
def loop(run_for_module):
    return run_for_module(f"--omega 0.8:2:61 {RESONANCE}")


@pytest.mark.parametrize(("direction", "branch"), [(UP, "upper"), (DOWN, "lower")])
def test_both_branches_match_newtons_method(loop, direction, branch):
    assert_allclose(loop["omega"], column(BRANCHES, "omega"), rtol=1e-14)
    assert_allclose(loop["amplitude"][:, direction], column(BRANCHES, branch), rtol=1e-3)


@pytest.mark.parametrize(("direction", "branch"), [(UP, "upper"), (DOWN, "lower")])
def test_each_branch_jumps_at_its_fold(loop, direction, branch):
    jump = abs(np.diff(loop["amplitude"][:, direction])).argmax()
    assert loop["omega"][jump] < FOLDS[branch] < loop["omega"][jump + 1]


def test_the_summary_names_the_range_of_hysteresis(loop):
    assert "from 1.26 to 1.52" in printed(loop.stdout, "hysteresis")


def test_a_linear_oscillator_has_no_hysteresis(run):
    result = run(f"--omega 0.8:2:7 {RESONANCE} --beta 0 --periods 50")
    assert_allclose(result["amplitude"][:, UP], result["amplitude"][:, DOWN], rtol=1e-6)
    assert printed(result.stdout, "hysteresis").startswith("none")


@pytest.mark.parametrize("axis", ["omega", "gamma", "alpha"])
def test_each_link_is_the_run_that_starts_where_the_last_ended(run, axis):
    line = "--omega 1.5 --transient 3 --periods 20"
    chain = run(f"{line} --{axis} 0.3:2:3 --continue {axis} --x0 0.5")
    x, v = 0.5, 0
    for index, direction in [(0, UP), (1, UP), (2, UP), (2, DOWN), (1, DOWN), (0, DOWN)]:
        link = run(f"{line} --{axis} {chain[axis][index]} --x0 {x} --v0 {v}")
        assert_same_bits(link, chain.at(**{axis: index, "direction": direction}))
        x, v = link["state"]


def test_a_chain_settles_each_step_before_it_moves_on(run):
    line = "--omega 1 --transient 0 --periods 10"
    chain = run(f"{line} --delta -0.12,0.1 --continue delta")
    first = run(f"{line} --delta -0.12")
    assert first["steps"] > 256
    second = run(f"{line} --delta 0.1 --x0 {first['state'][0]} --v0 {first['state'][1]}")
    assert_same_bits(second, chain.at(delta=1, direction=UP))


def test_other_axes_run_as_parallel_chains(run):
    result = run(f"--omega 1:1.6:7 --gamma 0.1,1 {RESONANCE} --periods 50")
    assert result.dimensions["amplitude"] == ["omega", "gamma", "direction"]
    gap = abs(result["amplitude"][..., UP] - result["amplitude"][..., DOWN]).max(axis=0)
    assert gap[0] < 1e-6
    assert gap[1] > 1


def test_many_chains_have_the_bits_of_a_few_at_a_time(run):
    line = "--gamma 0.1:1:700 --omega 1:2:3 --delta 0.1 --continue omega --transient 0 --periods 4"
    assert_same_bits(run(f"{line} --threads 3"), run(line, DUFFING_TILE=64))


def test_a_chain_goes_on_after_an_escape(run):
    result = run("--omega 1 --alpha 1 --beta -1 --delta 0.5 --gamma 0.1,5 --continue gamma")
    assert result.status.tolist() == [["ok", "ok"], ["escaped", "escaped"]]


def test_what_has_died_out_in_both_directions_is_no_hysteresis(duffing):
    line = "--omega 1 --alpha 1 --gamma 0 --delta 0.3:0.5:5 --x0 2 --continue delta --periods 20"
    result = duffing.run(line)
    assert result["amplitude"][0, UP] > 2 * result["amplitude"][0, DOWN]
    assert printed(result.stdout, "hysteresis").startswith("none")
