"""Where results go, and that no mishap damages an existing file."""

import contextlib
import fcntl
import resource
import signal

import h5py
import pytest

from harness import BRIEF, PATIENCE, Duffing, Result, limited, typed, wait_for

QUICK = f"--backend cpu --no-plot {BRIEF}"
ENDLESS = "--omega 1:2:64 --periods 1e9 --threads 1"


@contextlib.contextmanager
def running(duffing, line):
    """A run that has claimed its file: it prints its plan only after that."""
    with duffing.start(f"{ENDLESS} {line}") as process:
        try:
            assert process.stdout.readline().startswith("equation")
            yield process
        finally:
            process.kill()


@pytest.fixture
def earlier(duffing):
    """The bytes of an existing result, kept.h5."""
    duffing.call(f"--omega 1 {QUICK} --output kept.h5")
    return (duffing.folder / "kept.h5").read_bytes()


def is_intact(duffing, earlier):
    return (duffing.folder / "kept.h5").read_bytes() == earlier


@pytest.mark.parametrize(
    ("line", "name"),
    [("--omega 1", "point"), ("--omega 1:2:3", "omega"), ("--x0 0:1:2 --omega 1:2:2", "x0-omega")],
)
def test_the_default_name_is_that_of_the_swept_parameters(duffing, line, name):
    assert f"output/{name}.h5" in duffing.call(f"{line} {QUICK}").stdout
    assert duffing.files() == [f"output/{name}.h5"]


def test_a_config_lends_its_name(duffing):
    (duffing.folder / "study.ini").write_text("omega = 1:2:3\n")
    duffing.call(f"study.ini {QUICK}")
    assert duffing.files() == ["output/study.h5", "study.ini"]


def test_a_default_name_gets_a_number_rather_than_replace_different_results(duffing):
    for count in (3, 4, 3, 5, 4):
        duffing.call(f"--omega 1:2:{count} {QUICK}")
    counts = {name: len(Result(duffing.folder / name)["omega"]) for name in duffing.files()}
    assert counts == {"output/omega.h5": 3, "output/omega-2.h5": 4, "output/omega-3.h5": 5}


def test_a_default_name_spares_a_foreign_file(duffing):
    foreign = duffing.folder / "output" / "point.h5"
    foreign.parent.mkdir()
    foreign.write_text("notes")
    assert "output/point-2.h5" in duffing.call(f"--omega 1 {QUICK}").stdout
    assert foreign.read_text() == "notes"


@pytest.mark.usefixtures("earlier")
def test_a_named_file_is_replaced_even_while_a_reader_holds_it(duffing):
    with h5py.File(duffing.folder / "kept.h5") as held:
        duffing.call(f"--omega 1:2:3 {QUICK} --output kept.h5")
        assert held["state"][()].shape == (2,)
    assert Result(duffing.folder / "kept.h5")["state"].shape == (3, 2)
    assert duffing.files() == ["kept.h5"]


@pytest.mark.usefixtures("earlier")
@pytest.mark.parametrize("target", ["kept.h5", "new.h5"])
def test_a_symbolic_link_is_followed_and_kept(duffing, target):
    link = duffing.folder / "links/link.h5"
    link.parent.mkdir()
    link.symlink_to(f"../{target}")
    duffing.call(f"--omega 1:2:3 {QUICK} --output links/link.h5")
    assert link.is_symlink()
    assert "omega" in Result(duffing.folder / target)


@pytest.mark.parametrize("name", ["a.h5.partial", "a.h5.partial.state", "a.h5.partial.lock"])
def test_the_output_cannot_have_the_name_of_an_unfinished_run(duffing, name):
    assert "name the result" in duffing.call(f"--omega 1 {QUICK} --output {name}", status=2).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_an_interrupted_run_leaves_the_existing_file_intact(duffing, earlier, stop, backend):
    with running(Duffing(duffing.folder, backend), "--output kept.h5") as process:
        process.send_signal(stop)
        assert process.wait(PATIENCE) == 130
        assert "interrupted" in process.stderr.read()
    assert is_intact(duffing, earlier)


def test_a_killed_run_leaves_the_existing_file_intact_and_blocks_no_later_run(duffing, earlier):
    with running(duffing, "--output kept.h5"):
        assert duffing.files()[:2] == ["kept.h5", "kept.h5.partial"]
    assert is_intact(duffing, earlier)
    assert "64 pending" in duffing.call("show kept.h5.partial").stdout
    duffing.call(f"--omega 1 {QUICK} --output kept.h5")
    assert duffing.files() == ["kept.h5"]


@pytest.mark.parametrize("limit", [0, 2000, 100_000])
def test_a_run_that_cannot_write_it_all_leaves_the_existing_file_intact(duffing, earlier, limit):
    done = duffing.call(
        f"--omega 1:2:500 {QUICK} --output kept.h5",
        status=1,
        **limited(resource.RLIMIT_FSIZE, limit),
    )
    assert done.stderr == "duffing: cannot write kept.h5: File too large\n"
    assert is_intact(duffing, earlier)
    assert duffing.files() == ["kept.h5"]


def test_a_second_run_on_one_file_is_refused(duffing, earlier):
    with running(duffing, "--output kept.h5") as first:
        done = duffing.call(f"--omega 2 {QUICK} --output kept.h5", status=1)
        assert "another run is writing it" in done.stderr
        assert first.poll() is None
        assert duffing.files()[:2] == ["kept.h5", "kept.h5.partial"]
    assert is_intact(duffing, earlier)


def test_a_second_run_under_one_default_name_takes_the_next(duffing):
    with running(duffing, ""):
        assert "output/omega-2.h5" in duffing.call(f"--omega 1:2:3 {QUICK}").stdout


def test_a_second_run_with_the_same_settings_takes_the_next_name_too(duffing):
    """Only the lock tells the first run's partial file from one that has been abandoned."""
    with running(duffing, ""), running(duffing, ""):
        assert {"output/omega.h5.partial", "output/omega-2.h5.partial"} <= set(duffing.files())


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("absent/result.h5", "directory does not exist"),
        (".", "is a directory"),
        ("kept.h5/result.h5", "Not a directory"),
        pytest.param("x" * 300, "too long", id="long"),
    ],
)
def test_an_unwritable_output_is_named_before_any_work(duffing, earlier, output, cause):
    done = duffing.call(f"{ENDLESS} --no-plot --output {output}", status=1)
    assert f"cannot write {output}" in done.stderr
    assert cause in done.stderr
    assert done.stdout == ""
    assert is_intact(duffing, earlier)


def test_a_result_too_large_for_the_disk_is_refused_before_any_work(duffing):
    done = duffing.call("--omega 1:2:4e9 --periods 1e6 --poincare 1e6 --no-plot", status=1)
    assert "of space" in done.stderr
    assert duffing.files() == []


def test_the_output_cannot_be_the_config(duffing):
    (duffing.folder / "study.ini").write_text("omega = 1\n")
    assert "config itself" in duffing.call(f"study.ini {QUICK} --output study.ini", status=2).stderr
    assert (duffing.folder / "study.ini").read_text() == "omega = 1\n"


@pytest.mark.parametrize("content", [b"omega = 2\n", b"\x89HDF\r\n\x1a\n cut short"])
def test_a_file_that_is_no_result_is_moved_aside(duffing, content):
    for aside in ("b.ini.old", "b.ini.old-2"):
        (duffing.folder / "b.ini").write_bytes(content)
        assert (
            f"moved aside to {aside}," in duffing.call(f"--omega 1 {QUICK} --output b.ini").stderr
        )
        assert (duffing.folder / aside).read_bytes() == content
    assert Result(duffing.folder / "b.ini").status == "ok"


def test_resuming_moves_a_result_of_other_settings_aside(duffing, earlier):
    done = duffing.call(f"--omega 2 {QUICK} --output kept.h5 --resume --quiet")
    assert "to kept.h5.old, as it has omega = 1 where this run has omega = 2" in done.stderr
    assert (duffing.folder / "kept.h5.old").read_bytes() == earlier
    assert "omega = 2\n" in Result(duffing.folder / "kept.h5").attrs["config"]


@pytest.fixture
def unfinished(duffing):
    """The bytes of a.h5.partial and its state, by name."""
    with running(duffing, "--output a.h5") as process:
        wait_for(lambda: "a.h5.partial.state" in duffing.files(), process)
        process.terminate()
        process.wait(PATIENCE)
    return contents(duffing)


def contents(duffing):
    return {name: (duffing.folder / name).read_bytes() for name in duffing.files()}


def test_a_run_that_fails_gives_an_earlier_partial_file_its_place_back(duffing, unfinished):
    line = typed("x' = -7.25*x") + " --time 1 --backend cpu --no-plot --output a.h5"
    duffing.call(line, status=1, env={"DUFFING_CC": "false"})
    assert contents(duffing) == unfinished
    duffing.call(
        f"--omega 1:2:500 {QUICK} --output a.h5",
        status=1,
        **limited(resource.RLIMIT_FSIZE, 2000),
    )
    assert contents(duffing) == unfinished
    duffing.call(f"--omega 1 {QUICK} --output a.h5")
    assert duffing.files() == ["a.h5"]


def test_a_run_that_is_killed_leaves_an_earlier_partial_file_to_be_resumed(duffing, unfinished):
    with running(duffing, "--output a.h5 --delta 0.1") as process:
        assert "kept as a.h5.old.partial" in process.stderr.readline()
    for name, content in unfinished.items():
        assert contents(duffing)[name.replace("h5", "h5.old")] == content
    with running(duffing, "--output a.h5.old --resume") as process:
        assert "and checkpoints" in process.stderr.readline()


def test_the_partial_file_itself_is_not_locked(duffing):
    """On NFS and SMB a reader's flock is a lock of this kind."""
    with running(duffing, "--output a.h5"), (duffing.folder / "a.h5.partial").open("r+b") as file:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        assert "another run" in duffing.call(f"--omega 1 {QUICK} --output a.h5", status=1).stderr


@pytest.mark.thorough
def test_ctrl_c_ends_a_run_that_is_stuck(duffing):
    compiler = duffing.folder / "stuck"
    compiler.write_text("#!/bin/sh\ntouch began\nwhile [ -e began ]; do sleep 0.1; done\n")
    compiler.chmod(0o755)
    with duffing.start(typed("x' = -8.25*x") + " --time 1", DUFFING_CC=compiler) as process:
        wait_for(lambda: "began" in duffing.files(), process)
        process.send_signal(signal.SIGINT)
        status = process.wait(PATIENCE)
        (duffing.folder / "began").unlink()
    assert status == 130
