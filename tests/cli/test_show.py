"""duffing show, and the summary at the end of a run."""

import csv
import re
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import BRIEF, DOUBLE_WELL, printed


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", text)]


def csv_rows(duffing, line):
    return list(csv.DictReader(duffing.call(f"show {line} --csv").stdout.splitlines()))


@pytest.fixture
def cascade(duffing):
    """Periods 1, 2, 2 and 5, and then chaos twice."""
    gammas = "0.2,0.27,0.28,0.37,0.45,0.5"
    return duffing.run(f"{DOUBLE_WELL} --x0 1 --transient 1000 --gamma {gammas}")


@pytest.fixture
def grid(duffing):
    return duffing.run(f"--omega 1:2:3 --beta -1.0,1.0 {BRIEF}")


def test_a_run_ends_with_its_findings_backend_speed_and_file(cascade):
    assert printed(cascade.stdout, "gamma") == "6 values: 0.2, 0.27, 0.28, 0.37, 0.45, 0.5"
    assert printed(cascade.stdout, "regimes") == "2 chaotic (33.3%), 4 periodic (66.7%)"
    assert printed(cascade.stdout, "backend") == cascade.attrs["backend"]
    assert "steps/s" in printed(cascade.stdout, "speed")
    assert "saving" not in cascade.stdout
    assert printed(cascade.stdout, "results") == cascade.path.name
    assert cascade.stderr == ""


def test_the_cost_of_saving_is_shown_on_request(duffing):
    done = duffing.run("--omega 1 --periods 5", DUFFING_TIMINGS=1)
    assert "along the way" in printed(done.stdout, "saving")


def test_no_two_columns_of_the_csv_share_a_name(duffing):
    equation = "a' = cos(omega*t) - state_a*a; a_a' = a - 2*a_a"
    result = duffing.run(f'--equation "{equation}" --omega 1 --set state_a=1:2:2 --periods 5')
    names, *rows = (
        row.split(",") for row in duffing.call(f"show {result.path} --csv").stdout.split()
    )
    columns = dict(zip(names, np.transpose(rows), strict=True))
    assert len(columns) == len(names)
    for name, values in {
        "state_a": [1, 2],
        "state_a_": result["state"][:, 0],
        "monodromy_a_a_a": result["monodromy"][:, 0, 1],
        "monodromy_a_a_a_": result["monodromy"][:, 1, 0],
    }.items():
        assert columns[name].astype(float).tolist() == list(values)


def test_the_summary_names_chaotic_intervals_and_regular_windows(cascade):
    assert printed(cascade.stdout, "chaotic") == "intervals of gamma: 0.45 to 0.5"
    assert printed(cascade.stdout, "regular") == "windows of gamma: 0.2 to 0.37"


def test_show_repeats_the_findings_of_the_run(duffing, cascade):
    shown = duffing.call(f"show {cascade.path}").stdout.splitlines()
    of_the_machine = ("backend", "speed", "results")
    assert shown[1:] == [
        line for line in cascade.stdout.splitlines() if not line.startswith(of_the_machine)
    ]


@pytest.mark.parametrize("index", [1, 3])
def test_a_cycle_shows_its_real_floquet_multipliers(duffing, cascade, index):
    shown = duffing.call(f"show {cascade.path} --at gamma={cascade['gamma'][index]}").stdout
    expected = sorted(np.linalg.eigvals(cascade["monodromy"][index]), key=abs, reverse=True)
    assert numbers_in(printed(shown, "stability")) == pytest.approx(expected, rel=1e-4)


def test_a_linear_oscillator_shows_its_exact_floquet_multipliers(duffing):
    result = duffing.run("--omega 1 --alpha 1.5 --beta 0 --delta 0.2 --periods 20")
    exact = np.exp(2 * np.pi * complex(-0.1, np.sqrt(1.49)))
    expected = [exact.real, abs(exact.imag), abs(exact)]
    assert numbers_in(printed(result.stdout, "stability")) == pytest.approx(expected, rel=1e-5)


def test_chaos_shows_its_lyapunov_time_and_kaplan_yorke_dimension(duffing, cascade):
    shown = duffing.call(f"show {cascade.path} --at gamma=0.5").stdout
    first, second = cascade["spectrum"][-1]
    expected = [1 / first, 1 - first / second, 2 - first / second]
    assert numbers_in(printed(shown, "chaos")) == pytest.approx(expected, rel=1e-3)


def test_the_csv_holds_every_point_to_the_last_bit(duffing, grid):
    rows = csv_rows(duffing, grid.path)
    assert [row["status"] for row in rows] == list(grid.status.flat)
    assert [row["regime"] for row in rows] == list(grid.regime.flat)
    for name, expected in {
        "omega": np.repeat(grid["omega"], 2),
        "beta": np.tile(grid["beta"], 3),
        "lyapunov": grid["lyapunov"],
        "spectrum_1": grid["spectrum"][..., 1],
        "monodromy_x_v": grid["monodromy"][..., 0, 1],
        "state_v": grid["state"][..., 1],
    }.items():
        np.testing.assert_array_equal([float(row[name]) for row in rows], expected.flat)


@pytest.mark.parametrize(
    ("at", "kept"),
    [
        ("omega=1.6", [2, 3]),
        ("beta=1", [1, 3, 5]),
        ("omega=2,beta=-1", [4]),
        ("omega=1 --at beta=1", [1]),
    ],
)
def test_at_picks_the_nearest_slice(duffing, grid, at, kept):
    everything = csv_rows(duffing, grid.path)
    assert csv_rows(duffing, f"{grid.path} --at {at}") == [everything[i] for i in kept]


def test_at_warns_of_a_value_outside_the_sweep(duffing, grid):
    assert "outside the sweep" in duffing.call(f"show {grid.path} --at omega=7").stderr


def test_config_prints_the_stored_settings(duffing, grid):
    assert duffing.call(f"show {grid.path} --config").stdout == grid.attrs["config"]


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        ("--at gamma=3", "choose from omega, beta"),
        ("--at omega", "NAME=VALUE"),
        ("--csv --config", "not both"),
        ("--csv=yes", "--csv takes no value"),
        ("-c", "show has no option -c;"),
        ("--cvs", "--csv"),
    ],
)
def test_a_wrong_flag_is_refused(duffing, grid, flags, hint):
    assert hint in duffing.call(f"show {grid.path} {flags}", status=2).stderr


def test_output_that_cannot_be_written_is_a_failure(duffing, grid):
    with Path("/dev/full").open("w") as full:
        done = duffing.call(f"show {grid.path} --csv", status=1, stdout=full)
    assert "standard output" in done.stderr


def complaint(duffing, path):
    message = duffing.call(f"show {path.name}", status=1).stderr
    assert path.name in message
    assert message.count("\n") == 1
    return message


@pytest.mark.parametrize("share", [0.001, 0.1, 0.5, 0.999])
def test_a_truncated_file_is_reported(duffing, grid, share):
    whole = grid.path.read_bytes()
    grid.path.write_bytes(whole[: int(share * len(whole))])
    assert "truncated" in complaint(duffing, grid.path)


def test_a_missing_or_foreign_file_is_reported(duffing):
    path = duffing.folder / "other.h5"
    assert "No such file" in complaint(duffing, path)
    path.write_text("omega,lyapunov\n")
    assert "not in HDF5 format" in complaint(duffing, path)
    with h5py.File(path, "w") as file:
        file["lyapunov"] = [1.0]
    assert "not one that duffing wrote" in complaint(duffing, path)


@pytest.mark.parametrize(
    ("edit", "hint"),
    [
        pytest.param(lambda file: file.attrs.modify("format_version", 2), "newer", id="newer"),
        pytest.param(lambda file: file.pop("state"), "state is missing", id="dataset"),
        pytest.param(lambda file: file.attrs.create("config", "omega=1"), "damaged", id="config"),
        pytest.param(
            lambda file: file["regime"].write_direct(np.full((3, 2), 99)), "damaged", id="flag"
        ),
    ],
)
def test_a_newer_or_altered_file_is_reported(duffing, grid, edit, hint):
    with h5py.File(grid.path, "r+") as file:
        edit(file)
    assert hint in complaint(duffing, grid.path)
