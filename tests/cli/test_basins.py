"""Attractors and their basins, found wherever starts are swept."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import DOUBLE_WELL, FIVE_BASINS, assert_same_bits, printed
from tables import column, table

UEDA_BASINS = table("basins")
GRID = "--x0 -1:1:20 --v0 -0.5:1:15"
SETTLED = "--transient 200 --periods 50"
TABLES = ("attractor", "attractor_period", "attractor_fraction", "attractor_state", "basin_entropy")


def box_entropy(labels):
    shares = np.unique(labels, return_counts=True)[1] / labels.size
    return -(shares * np.log(shares)).sum()


@pytest.fixture(scope="module")
def coarse(run_for_module):
    return run_for_module(f"{FIVE_BASINS} {GRID}")


@pytest.mark.heavy
def test_uedas_case_has_the_fractions_and_the_entropy_of_the_table(run):
    result = run(f"{FIVE_BASINS} --x0 -1:1:200 --v0 -0.5:1:200 --transient 300 --periods 50")
    assert result["attractor_period"].tolist() == [1, 1, 2, 2, 3]
    assert_allclose(result["attractor_fraction"], column(UEDA_BASINS, "fraction"), atol=0.01)
    assert result["basin_entropy"] == pytest.approx(table("basin_entropy")[0]["entropy"], abs=0.02)


def test_uedas_case_has_five_attractors_whatever_the_phase_in_which_a_cycle_is_met(coarse):
    assert coarse["attractor_period"].tolist() == column(UEDA_BASINS, "period").tolist()
    points = [[row["x"], row["v"]] for row in UEDA_BASINS]
    assert_allclose(coarse["attractor_state"], points, rtol=0, atol=1e-5)
    assert printed(coarse.stdout, "basins").startswith("5 attractors")


def test_each_start_is_labelled_with_the_attractor_that_its_orbit_visits(coarse):
    labels = coarse["attractor"]
    assert labels.min() == 0
    gaps = abs(coarse["poincare"][:, :, -3:] - coarse["attractor_state"][labels][:, :, None])
    assert gaps.max(axis=-1).min(axis=-1).max() < 1e-5
    assert (coarse["period"] == coarse["attractor_period"][labels]).all()


def test_fractions_and_entropy_follow_from_the_labels(coarse):
    labels = coarse["attractor"]
    assert_allclose(coarse["attractor_fraction"], np.bincount(labels.flat) / labels.size)
    boxes = labels.reshape(4, 5, 3, 5).swapaxes(1, 2).reshape(-1, 25)
    assert coarse["basin_entropy"] == pytest.approx(np.mean([box_entropy(box) for box in boxes]))


def test_mirror_images_are_told_apart(run):
    result = run(f"{DOUBLE_WELL} --gamma 0 --x0 -2:2:10 --v0 -1:1:10 {SETTLED}")
    assert_allclose(result["attractor_state"], [[-1, 0], [1, 0]], atol=1e-6)
    assert (result["attractor"] == 1 - result["attractor"][::-1, ::-1]).all()


def test_a_start_that_stays_on_a_saddle_reaches_no_attractor(run):
    result = run(f"{DOUBLE_WELL} --gamma 0 --x0 -1:1:3 {SETTLED}")
    assert result["attractor"].tolist() == [0, -1, 1]


def test_a_chaotic_attractor_counts_once(run):
    result = run(f"{DOUBLE_WELL} --gamma 0.5 --x0 -1:1:8 --v0 -1:1:8")
    assert result["attractor_period"].tolist() == [0]
    assert (result["attractor"] == 0).all()
    assert result["basin_entropy"] == 0


def test_chaotic_mirror_images_are_told_apart(run):
    """Just past the cascade, each well has a chaotic attractor of its own."""
    result = run(f"{DOUBLE_WELL} --gamma 0.296 --x0 -1.5:1.5:8 --v0 -1:1:8 --transient 500")
    assert (result.regime == "chaotic").all()
    assert result["attractor_period"].tolist() == [0, 0]
    assert (result["attractor"] == (result["trajectory"][..., 0].mean(axis=-1) > 0)).all()


@pytest.mark.parametrize("transient", [0, 20, 50])
def test_a_start_that_has_not_settled_is_never_guessed(run, coarse, transient):
    result = run(f"{FIVE_BASINS} {GRID} --transient {transient} --periods 10")
    labelled = result["attractor"] >= 0
    assert labelled.all() == (transient == 50)
    assert result["attractor_fraction"].sum() == pytest.approx(labelled.mean())
    assert_allclose(
        result["attractor_state"][result["attractor"][labelled]],
        coarse["attractor_state"][coarse["attractor"][labelled]],
        atol=1e-4,
    )


def test_starts_that_escape_reach_no_attractor(run):
    result = run(f"--omega 1 --alpha 1 --beta -1 --gamma 0.05 --delta 0.3 --x0 -2:2:9 {SETTLED}")
    assert set(result.status) == {"ok", "escaped"}
    assert (result["attractor"] == np.where(result.status == "ok", 0, -1)).all()


def test_each_slice_has_its_own_table_with_spare_rows_of_fraction_zero(run):
    line = f"{DOUBLE_WELL} --gamma 0.1 {SETTLED} --x0 -2:2:6"
    result = run(f"{line} --alpha -1.0,1.0 --v0 -1:1:5")
    assert result.dimensions["attractor_state"] == ["alpha", "attractor_index", "variable"]
    assert result["attractor_fraction"][1].tolist() == [1, 0]
    first = result.at(alpha=0)
    assert_same_bits(run(f"{line} --v0 -1:1:5"), {name: first[name] for name in TABLES})


@pytest.mark.parametrize("line", ["--x0 -1:1:3", "--delta 0.1,0.2"])
def test_no_attractors_are_sought_without_both_damping_and_swept_starts(run, line):
    assert not run(f"--omega 1 {line} --periods 10").keys() & TABLES
