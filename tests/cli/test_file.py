"""The layout of a result file, as other programs see it."""

import shutil

import h5py
import numpy as np
import pytest
import xarray
from numpy.testing import assert_array_equal

from harness import BRIEF, DOUBLE_WELL, ROOT, Result, assert_same_bits, text_of

XARRAY_ENGINES = sorted({"netcdf4", "h5netcdf"} & xarray.backends.list_engines().keys())

# What follows the sweep's own dimensions.
INNER = {
    "lyapunov": [],
    "lyapunov_error": [],
    "lyapunov_twin": [],
    "lyapunov_history": ["history_time"],
    "spectrum": ["exponent"],
    "monodromy": ["variable", "earlier_variable"],
    "regime": [],
    "period": [],
    "amplitude": [],
    "state": ["variable"],
    "poincare": ["poincare_time", "variable"],
    "trajectory": ["trajectory_time", "variable"],
    "steps": [],
    "status": [],
}
SHAPES = {
    "point": ("--omega 1.88", {}),
    "sweep": ("--omega 1:2:5:log --phase pi/3 --forcing cos", {"omega": 5}),
    "map": ("--gamma 0:1:3 --delta 0.1,1/3 --omega 1:2:4", {"gamma": 3, "delta": 2, "omega": 4}),
    "ensemble": (
        "--ensemble 3 --omega 1.0,2.0 --spread 0.1 --noise 1e-3 --seed 18446744073709551615",
        {"omega": 2, "member": 3},
    ),
    "chain": ("--omega 1:2:3 --continue omega --steps 400", {"omega": 3, "direction": 2}),
    "basins": (f"--v0 -1:1:3 {DOUBLE_WELL} --gamma 0.1 --x0 -1:1:4", {"v0": 3, "x0": 4}),
}
VERSION_1 = ROOT / "tests" / "fixtures" / "format-1.h5"


@pytest.fixture(params=SHAPES)
def shaped(request, duffing):
    line, axes = SHAPES[request.param]
    return duffing.run(f"{line} --transient 50 --periods 20"), axes


def test_datasets_run_over_the_axes_in_the_order_given(shaped):
    result, axes = shaped
    for name, inner in INNER.items():
        assert result.dimensions[name] == [*axes, *inner]
        assert result[name].shape == (*axes.values(), *(len(result[scale]) for scale in inner))


def test_every_dataset_lies_in_the_root_and_has_a_long_name(shaped):
    with h5py.File(shaped[0].path) as file:
        assert all(isinstance(data, h5py.Dataset) for data in file.values())
        assert all(text_of(data.attrs["long_name"]) for data in file.values())


@pytest.mark.parametrize("engine", XARRAY_ENGINES)
def test_xarray_opens_the_file_as_it_is(shaped, engine):
    result, axes = shaped
    with xarray.open_dataset(result.path, engine=engine) as dataset:
        assert dataset["state"].dims == (*axes, "variable")
        assert set(axes) <= set(dataset.coords)
        for name, data in result.items():
            assert_array_equal(dataset[name], data)


@pytest.mark.parametrize("engine", XARRAY_ENGINES)
def test_xarray_selects_a_variable_by_its_number_or_its_name(duffing, engine):
    result = duffing.run(f"--omega 1:2:3 {BRIEF}")
    with xarray.open_dataset(result.path, engine=engine) as dataset:
        named = dataset.set_index(variable="variable_name")
        assert_array_equal(dataset.state.sel(variable=1), result["state"][:, 1])
        assert_array_equal(named.state.sel(variable="v"), result["state"][:, 1])


def test_the_names_of_the_variables_give_way_to_a_swept_constant(duffing):
    result = duffing.run(
        """--equation "u' = variable_name - u" --set variable_name=1:2:3 --time 1"""
    )
    assert list(result["variable_name"]) == [1, 1.5, 2]
    assert list(result["variable_name_"]) == ["u"]


def test_the_stored_config_repeats_the_run(duffing, shaped):
    result, _ = shaped
    (duffing.folder / "again.ini").write_text(result.attrs["config"])
    assert duffing.run("again.ini").path.read_bytes() == result.path.read_bytes()


def test_root_attributes_name_the_format_and_the_program(duffing):
    attrs = duffing.run(f"--omega 1 {BRIEF}").attrs
    assert attrs["format_version"] == 1
    assert duffing.call("--version").stdout == f"duffing {attrs['duffing_version']}\n"


@pytest.mark.parametrize(
    ("name", "meanings"),
    [
        ("regime", "unclear periodic quasiperiodic chaotic equilibrium"),
        ("status", "ok escaped unresolved pending stopped undefined"),
        ("direction", "up down"),
    ],
)
def test_small_integers_carry_their_meanings(duffing, name, meanings):
    with h5py.File(duffing.run(f"{SHAPES['chain'][0]} {BRIEF}").path) as file:
        assert text_of(file[name].attrs["flag_meanings"]) == meanings
        assert file[name].attrs["flag_values"].tolist() == list(range(len(meanings.split())))


@pytest.mark.parametrize(("steps", "samples"), [("auto", 64), (1000, 50), (101, 1), (48, 48)])
def test_sections_and_trajectory_end_on_the_state(run, steps, samples):
    result = run(f"--omega 1:3:3 {BRIEF} --poincare 5 --trajectory 3 --steps {steps}")
    assert_array_equal(result["poincare_time"], [6, 7, 8, 9, 10])
    assert result["trajectory_time"] == pytest.approx(7 + np.arange(1, 3 * samples + 1) / samples)
    assert_array_equal(result["poincare"][:, -1], result["state"])
    assert_array_equal(result["trajectory"][:, samples - 1 :: samples], result["poincare"][:, -3:])


def test_keeping_less_of_the_orbit_changes_nothing_else(run):
    line = f"{DOUBLE_WELL} --gamma 0.28,0.5 --x0 1"
    bare = run(f"{line} --poincare 0 --trajectory 0")
    assert not bare.keys() & {"poincare", "trajectory"}
    assert_same_bits(run(f"{line} --poincare 500 --trajectory 9"), bare)


def test_asking_for_more_than_the_run_has_keeps_it_all_and_says_so(duffing):
    result = duffing.run(f"--omega 1 {BRIEF} --poincare 99")
    assert len(result["poincare"]) == 10
    assert "only 10 sections" in result.stderr


@pytest.mark.parametrize(("points", "kept"), [(65536, True), (65537, False)])
def test_a_large_sweep_keeps_less_of_each_orbit_and_says_so(duffing, points, kept):
    result = duffing.run(f"--omega 90:99:{points} --transient 0 --periods 1 --steps 4")
    assert ("poincare" in result, "trajectory" in result) == (kept, kept)
    assert "--poincare N" in result.stderr


def test_a_file_of_format_version_1_still_opens_whole(duffing):
    shutil.copy(VERSION_1, duffing.folder / "old.h5")
    old = Result(VERSION_1)
    assert "2 attractors" in duffing.call("show old.h5").stdout
    assert "Floquet" in duffing.call("show old.h5 --at x0=1,v0=0").stdout
    assert duffing.call("show old.h5 --config").stdout == old.attrs["config"]
    rows = np.genfromtxt(
        duffing.call("show old.h5 --csv").stdout.splitlines(), delimiter=",", names=True
    )
    for name in ("lyapunov", "amplitude", "period", "attractor"):
        assert_array_equal(rows[name], old[name].flat)


def test_new_files_keep_the_layout_of_format_version_1(duffing):
    old = Result(VERSION_1)
    (duffing.folder / "old.ini").write_text(old.attrs["config"])
    new = duffing.run("old.ini")
    for name, data in old.items():
        assert (new[name].dtype, new.dimensions[name]) == (data.dtype, old.dimensions[name])
    assert new["state"] == pytest.approx(old["state"], abs=1e-6)
