"""Runs that are cut off, and taken up again."""

import random
import resource
import shutil
import signal

import h5py
import numpy as np
import pytest

from harness import (
    DOUBLE_WELL,
    FIVE_BASINS,
    PATIENCE,
    Duffing,
    Result,
    assert_same_bits,
    backends,
    is_sanitized,
    limited,
    printed,
    wait_for,
)
from killing import SWEEPS, kill_until_done

# Runs must last long enough to be cut off, which a sanitized build does with far fewer periods.
PERIODS = 150 if is_sanitized() else 3000
GROWING = f"--omega 1 --x0 0.1:6:96:log --steps 512 --periods {PERIODS} --transient 0 --poincare 3"
LONG = f"--omega 1.88,1.9 --transient 0 --periods {20 * PERIODS} --trajectory 0"
PENDING = 3


def has_done_points(path):
    try:
        with h5py.File(path, "r", locking=False) as file:
            return (file["status"][()] != PENDING).any()
    except (OSError, KeyError):
        return False


def has_checkpoints(path):
    return path.exists() and path.stat().st_size > 20000


def cut_off(duffing, line, condition, how=signal.SIGKILL, **env):
    process = duffing.start(line, **env)
    wait_for(condition, process)
    process.send_signal(how)
    _, errors = process.communicate(timeout=PATIENCE)
    return process.returncode, errors


@pytest.fixture
def half_done(duffing):
    """A killed run of which some points are done, and the others never would be."""
    line = f"--omega 1 --x0 1.0,2,3,4,5,6,7,8{',400' * 8} --periods {10 * PERIODS}"
    line += " --threads 1 --output cut.h5"
    partial = duffing.folder / "cut.h5.partial"
    cut_off(duffing, line, lambda: has_done_points(partial), DUFFING_TILE=2)
    return line, Result(partial)


@pytest.mark.parametrize("seed", range(len(SWEEPS)))
def test_kills_at_random_moments_change_no_bit(tmp_path, seed):
    kill_until_done(tmp_path, SWEEPS[seed], backends(), random.Random(seed), most_kills=3)


@pytest.mark.parametrize("line", SWEEPS)
def test_checkpoints_change_no_bit(run, line):
    line += " --periods 40 --transient 5"
    assert_same_bits(run(line, DUFFING_LEG=7), run(line))


def test_a_partial_file_has_its_missing_points_pending(duffing, half_done):
    _, partial = half_done
    pending = partial.status == "pending"
    assert pending[-1]
    assert not pending[0]
    assert np.isnan(partial["lyapunov"][-8:]).all()
    assert np.isnan(partial["poincare"][-8:]).all()
    assert np.isfinite(partial["state"][~pending]).all()
    shown = duffing.call("show cut.h5.partial").stdout
    assert "unfinished" in printed(shown, "file")
    assert printed(shown, "flagged").startswith(f"{pending.sum()} pending")
    assert duffing.call("show cut.h5.partial --csv").stdout.splitlines()[-1].count(",pending,")
    assert "cut.h5.partial has the work" in duffing.call("show cut.h5", status=1).stderr
    assert printed(duffing.call("show cut.h5.partial --at x0=400").stdout, "status") == "pending"


def test_resuming_with_other_settings_names_them_and_loses_nothing(duffing, half_done):
    line, partial = half_done
    before = partial.path.read_bytes()
    done = duffing.call(f"{line} --resume --periods 500 --delta 0.5", status=2)
    assert f"it has delta = 0, periods = {10 * PERIODS} where" in done.stderr
    assert "this run has delta = 0.5, periods = 500" in done.stderr
    assert partial.path.read_bytes() == before


LISTED = ",".join(f"1.{i:02}" for i in range(1, 20))


@pytest.mark.parametrize(
    ("begun", "resumed", "difference"),
    [
        (
            f"--omega {LISTED},2",
            f"--omega {LISTED},3",
            "it has omega = ...7,1.18,1.19,2 where this run has omega = ...7,1.18,1.19,3;",
        ),
        (
            "--omega 1:2:8000",
            "--omega 1:2:8000 --ensemble 2",
            "it has no ensemble where this run has ensemble = 2;",
        ),
        ("--omega 1", "--omega 1 --poincare 1", "poincare = 2 where this run has poincare = 1;"),
        ("--omega 1:2:2 --x0 0:1:2", "--x0 0:1:2 --omega 1:2:2", "its axes are in another order"),
    ],
)
def test_a_refusal_shows_where_the_settings_part(duffing, begun, resumed, difference):
    brief = "--transient 0 --periods 2 --steps 8 --trajectory 0"
    duffing.run(f"{begun} {brief}").path.rename(duffing.folder / "a.h5.partial")
    assert difference in duffing.call(f"{resumed} {brief} --output a.h5 --resume", status=2).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_points_that_are_done_are_not_run_again(duffing, how):
    line, partial = f"{GROWING} --threads 1 --output cut.h5", duffing.folder / "cut.h5.partial"
    status, errors = cut_off(
        duffing, line, lambda: has_done_points(partial), how, DUFFING_TILE=2, DUFFING_ISA="scalar"
    )
    if how != signal.SIGKILL:
        assert status == 130
        assert "--resume" in errors
    done = (Result(partial).status != "pending").sum()
    resumed = duffing.call(f"{line} --backend cpu --no-plot --resume")
    assert f"with {done} of 96 points done" in resumed.stderr
    steps = float(printed(resumed.stdout, "speed").split()[2])
    assert steps <= 1.005 * (96 - done) * 512 * PERIODS
    assert_same_bits(Result(duffing.folder / "cut.h5"), duffing.run(GROWING))


@pytest.mark.parametrize("resumer", backends())
def test_a_long_run_of_few_points_goes_on_from_its_checkpoint(tmp_path, backend, resumer):
    first, second = Duffing(tmp_path, backend), Duffing(tmp_path, resumer)
    state = tmp_path / "cut.h5.partial.state"
    line = f"{LONG} --output cut.h5"
    cut_off(first, line, lambda: has_checkpoints(state), DUFFING_LEG=3)
    resumed = second.call(f"{line} --backend {resumer} --no-plot --resume")
    assert "with 0 of 2 points done, and checkpoints" in resumed.stderr
    assert first.files() == ["cut.h5"]
    assert_same_bits(Result(tmp_path / "cut.h5"), first.run(LONG))


def test_checkpoints_are_used_and_damaged_ones_are_not(duffing):
    sweep = f"{LONG} --steps 256"
    line, state = f"{sweep} --output cut.h5", duffing.folder / "cut.h5.partial.state"
    partial, whole = duffing.folder / "cut.h5.partial", 2 * 20 * PERIODS * 256

    def steps_to_finish():
        done = duffing.call(f"{line} --backend cpu --no-plot --resume")
        assert_same_bits(Result(duffing.folder / "cut.h5"), unbroken)
        return float(printed(done.stdout, "speed").split()[2])

    unbroken = duffing.run(sweep)
    slow = {"DUFFING_LEG": 4 * PERIODS, "DUFFING_ISA": "scalar"}
    cut_off(duffing, line, state.exists, signal.SIGTERM, **slow)
    saved, checkpoints = partial.read_bytes(), state.read_bytes()
    assert steps_to_finish() < 0.96 * whole
    partial.write_bytes(saved)
    state.write_bytes(bytes(byte ^ (i % 500 == 499) for i, byte in enumerate(checkpoints)))
    assert steps_to_finish() == pytest.approx(whole, rel=0.005)


@pytest.mark.parametrize("share", [0.1, 0.6])
@pytest.mark.parametrize(
    "axes", ["--gamma 0.2:0.5:9 --phase 0:1:5", "--phase 0:1:5 --gamma 0.2:0.5:9"]
)
def test_chains_go_on_whichever_of_their_links_are_done(duffing, axes, share):
    line = f"{DOUBLE_WELL} {axes} --continue gamma --transient 2 --periods 8 --steps 256"
    unbroken = duffing.run(line)
    partial = shutil.copy(unbroken.path, duffing.folder / "cut.h5.partial")
    lost = np.random.default_rng(1).random(unbroken.status.shape) < share
    with h5py.File(partial, "r+") as file:
        del file.attrs["backend"]
        for name in unbroken.at(gamma=0, phase=0):
            data = unbroken[name].copy()
            data[lost] = PENDING  # which is rubbish in every dataset but the status
            file[name][...] = data
    done = duffing.call(f"{line} --backend cpu --no-plot --output cut.h5 --resume")
    assert f"with {(~lost).sum()} of 90 points done" in done.stderr
    assert_same_bits(Result(duffing.folder / "cut.h5"), unbroken)


@pytest.mark.parametrize("spoilt", [False, True])
def test_the_search_for_attractors_goes_on_if_the_file_has_its_labels(duffing, spoilt):
    slices = 30 if is_sanitized() else 150
    line = f"{DOUBLE_WELL} --gamma 0.1:0.25:{slices} --x0=-1.0,1 --periods 50"
    unbroken, partial = duffing.run(line), duffing.folder / "cut.h5.partial"
    state = duffing.folder / "cut.h5.partial.state"
    line += " --output cut.h5"
    cut_off(
        duffing,
        line,
        lambda: state.exists() and state.stat().st_size > 16,
        DUFFING_TILE=2,
        DUFFING_ISA="scalar",
    )
    assert (unbroken["attractor"][0] >= 0).all()
    if spoilt:
        with h5py.File(partial, "r+") as file:
            file["attractor"][0] = 100
    done = duffing.call(f"{line} --backend cpu --no-plot --resume")
    assert ("the search for attractors had saved" in done.stderr) != spoilt
    assert_same_bits(Result(duffing.folder / "cut.h5"), unbroken)


def test_a_disk_that_fills_up_leaves_a_run_to_resume(duffing):
    """There is room for the checkpoints of the first tile alone."""
    line = "--omega 1:2:192 --periods 100 --poincare 0 --trajectory 0"
    done = duffing.call(
        f"{line} --backend cpu --no-plot --output cut.h5",
        status=1,
        env={"DUFFING_LEG": 50, "DUFFING_TILE": 64},
        **limited(resource.RLIMIT_FSIZE, 800_000),
    )
    assert "File too large" in done.stderr
    assert "--resume" in done.stderr
    resumed = duffing.call(f"{line} --backend cpu --no-plot --output cut.h5 --resume")
    assert "with 64 of 192 points done" in resumed.stderr
    assert_same_bits(Result(duffing.folder / "cut.h5"), duffing.run(line))


def test_the_checkpoints_of_a_chain_take_no_more_room_as_it_goes_on(duffing):
    line = "--omega 1:2:300 --continue omega --transient 0 --periods 8 --poincare 0 --trajectory 0"
    duffing.call(
        f"{line} --backend cpu --no-plot --output chain.h5",
        env={"DUFFING_LEG": 20},
        **limited(resource.RLIMIT_FSIZE, 250_000),
    )
    assert_same_bits(Result(duffing.folder / "chain.h5"), duffing.run(line))


def test_a_disk_that_fills_up_at_the_very_end_loses_nothing(duffing):
    line = f"{FIVE_BASINS} --x0 -1:1:6 --v0 -0.5:1:6 --transient 400 --periods 50"
    unbroken = duffing.run(line)
    line += " --backend cpu --no-plot --output cut.h5"
    room = unbroken.path.stat().st_size - 500
    done = duffing.call(line, status=1, **limited(resource.RLIMIT_FSIZE, room))
    assert "File too large" in done.stderr
    assert printed(duffing.call("show cut.h5.partial").stdout, "basins").startswith("not yet")
    resumed = duffing.call(f"{line} --resume").stderr
    assert "with 36 of 36 points done" in resumed
    assert "the search for attractors had saved 1 of its 1 " in resumed
    assert_same_bits(Result(duffing.folder / "cut.h5"), unbroken)


def test_a_partial_file_that_the_machine_fails_to_read_is_kept(duffing, half_done):
    line, partial = half_done
    before = partial.path.read_bytes()
    done = duffing.call(
        f"{line} --no-plot --resume", status=1, **limited(resource.RLIMIT_NOFILE, 4)
    )
    assert "Too many open files" in done.stderr
    assert partial.path.read_bytes() == before


def test_the_checkpoints_of_other_settings_are_not_used(duffing):
    for name, flags in (("cut", ""), ("other", "--delta 0.1 --settle off")):
        state = duffing.folder / f"{name}.h5.partial.state"
        line = f"{LONG} {flags} --output {name}.h5"
        cut_off(duffing, line, lambda state=state: has_checkpoints(state), DUFFING_LEG=3)
    state.rename(duffing.folder / "cut.h5.partial.state")
    duffing.call(f"{LONG} --no-plot --output cut.h5 --resume")
    assert_same_bits(Result(duffing.folder / "cut.h5"), duffing.run(LONG))


@pytest.mark.parametrize("left", [None, b"", b"\x89HDF\r\n\x1a\n and then nothing"])
def test_with_nothing_to_resume_the_run_starts(duffing, left):
    if left is not None:
        (duffing.folder / "new.h5.partial").write_bytes(left)
    done = duffing.call("--omega 1:2:3 --periods 5 --no-plot --quiet --output new.h5 --resume")
    assert ("new.h5.partial, as it cannot be read" in done.stderr) == bool(left)
    assert duffing.files() == ["new.h5"]


def test_the_partial_file_of_a_newer_duffing_is_left_alone(duffing):
    partial = duffing.run("--omega 1 --periods 5").path.rename(duffing.folder / "new.h5.partial")
    with h5py.File(partial, "r+") as file:
        file.attrs["format_version"] = 99
    before = partial.read_bytes()
    done = duffing.call("--omega 1 --periods 5 --no-plot --output new.h5 --resume", status=2)
    assert "another version" in done.stderr
    assert partial.read_bytes() == before


def test_a_run_that_lacked_only_its_name_gets_it(duffing):
    finished = duffing.run("--omega 1:2:3 --periods 5")
    before = finished.path.read_bytes()
    finished.path.rename(duffing.folder / "late.h5.partial")
    duffing.call("--omega 1:2:3 --periods 5 --no-plot --output late.h5 --resume")
    assert (duffing.folder / "late.h5").read_bytes() == before


@pytest.mark.parametrize("output", ["--output done.h5", ""])
def test_a_finished_run_is_not_computed_again_unless_its_settings_differ(duffing, output):
    line = f"--omega 1:2:3 --periods 5 --no-plot --resume {output}"
    path = duffing.folder / printed(duffing.call(line).stdout, "results")
    before = path.stat()
    assert "is not computed again" in duffing.call(line).stderr
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert len(duffing.files()) == 1
    other = duffing.folder / printed(duffing.call(f"{line} --periods 6").stdout, "results")
    assert "periods = 6" in Result(other).attrs["config"]


def test_a_default_name_keeps_clear_of_another_runs_partial_file_and_finds_its_own(duffing):
    state = duffing.folder / "output/omega.h5.partial.state"
    cut_off(duffing, LONG, state.exists, DUFFING_LEG=3)
    other = duffing.call("--omega 1:2:3 --periods 5 --no-plot --resume")
    assert "output/omega-2.h5" in other.stdout
    assert "not resuming output/omega.h5.partial: it has omega = 1.88,1.9," in other.stderr
    assert "resuming output/omega.h5.partial" in duffing.call(f"{LONG} --no-plot --resume").stderr
    assert duffing.files() == ["output/omega-2.h5", "output/omega.h5"]
