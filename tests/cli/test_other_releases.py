"""A file has the datasets of the release that wrote it, and the reader believes the file."""

import csv

import h5py
import numpy as np
import pytest

from desk import GNUPLOT, needs_gnuplot
from harness import BRIEF, ROOT, Result

RELEASED = sorted((ROOT / "tests" / "fixtures").glob("*.h5"))


def table(duffing, path, warning=""):
    done = duffing.call(f"show {path} --csv")
    assert warning in done.stderr
    assert done.stderr.count("\n") == bool(warning)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    return {name: [row[name] for row in rows] for name in rows[0]}


@pytest.fixture
def sweep(duffing):
    return duffing.run(f"--omega 1:2:5 --delta 0.2 {BRIEF}")


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_a_released_file_is_shown_whole(duffing, path):
    shown, stored = table(duffing, path), Result(path)
    own = ("branch", "cycle_time") if "branch" in stored else ("lyapunov", "steps")
    for name in ("amplitude", "period", *own):
        np.testing.assert_array_equal(np.array(shown[name], float), stored[name].ravel())


@needs_gnuplot
@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.name)
def test_a_released_file_is_drawn(duffing, path):
    assert duffing.call(f"plot {path} --quiet").stderr == ""
    assert list((duffing.folder / "plots").glob("*.png"))


@pytest.mark.parametrize(
    "name", ["lyapunov_twin", "spectrum", "monodromy", "poincare", "trajectory"]
)
def test_a_dataset_that_a_file_lacks_leaves_the_others(duffing, sweep, name):
    whole = table(duffing, sweep.path)
    with h5py.File(sweep.path, "r+") as file:
        del file[name]
    rest = {key: values for key, values in whole.items() if not key.startswith(name)}
    assert table(duffing, sweep.path, "taken on trust") == rest
    commands = ["show", "show --at omega=1"]
    commands += ["plot", "plot --at omega=1"] if GNUPLOT else []
    for command in commands:
        assert duffing.call(f"{command} {sweep.path}").stderr.count("\n") == 1


def test_a_dataset_that_the_program_does_not_know_is_a_column(duffing, sweep):
    whole = table(duffing, sweep.path)
    extra = {"sali": np.arange(5) / 4, "wide": np.ones((5, 3)), "=cmd()": np.ones(5)}
    with h5py.File(sweep.path, "r+") as file:
        for name, values in (extra | {"words": np.array([b"a"] * 5)}).items():
            file[name] = values
            file[name].attrs["long_name"] = "from a later release"
    assert table(duffing, sweep.path) == whole | {"sali": ["0", "0.25", "0.5", "0.75", "1"]}


def test_resume_computes_what_a_finished_file_lacks(duffing, sweep):
    with h5py.File(sweep.path, "r+") as file:
        del file["spectrum"]
    duffing.call(f"--omega 1:2:5 --delta 0.2 {BRIEF} --no-plot --output {sweep.path} --resume")
    np.testing.assert_array_equal(Result(sweep.path)["spectrum"], sweep["spectrum"])


def test_a_run_replaces_a_file_that_lacks_a_dataset_like_any_other(duffing, sweep):
    with h5py.File(sweep.path, "r+") as file:
        del file["trajectory"]
    done = duffing.call(f"--omega 1:2:5 --delta 0.2 {BRIEF} --no-plot --output {sweep.path}")
    assert (done.stderr, duffing.files()) == ("", [sweep.path.name])
