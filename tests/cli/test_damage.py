"""Damaged files neither pass for results, nor hang or crash the program."""

import random
import shutil
import subprocess

import h5py
import numpy as np
import pytest

from harness import DOUBLE_WELL, PROGRAM, ROOT, Result, assert_same_bits, execute, printed

LINE = f"{DOUBLE_WELL} --gamma 0.1 --x0 -1:1:6 --v0 -1:1:4 --transient 60 --periods 20"
LINE += " --poincare 2 --trajectory 0 --steps 256 --backend cpu --no-plot"
PAGE = 4096


@pytest.fixture
def sound(duffing):
    return duffing.run(LINE)


@pytest.fixture
def _spoilt_headers(tmp_path_factory, monkeypatch):
    """HDF5 leaks what it has read of a header that fails its checksum. Our own leaks still show."""
    rules = tmp_path_factory.mktemp("sanitizer") / "leaks"
    rules.write_text("leak:libhdf5\n")
    monkeypatch.setenv("LSAN_OPTIONS", f"suppressions={rules}:print_suppressions=0:exitcode=99")


def unfinish(sound, path):
    """As a kill leaves it, with its last points to do."""
    shutil.copy(sound.path, path)
    with h5py.File(path, "r+") as file:
        del file.attrs["backend"]
        file["status"][-1] = 3
    return path


def resume(duffing, sound):
    done = duffing.call(f"{LINE} --output a.h5 --resume")
    assert (duffing.folder / "a.h5").read_bytes() == sound.path.read_bytes()
    return done


@pytest.mark.parametrize("name", ["lyapunov", "poincare", "steps", "regime", "lyapunov_history"])
def test_damaged_points_are_run_again_and_no_others(duffing, sound, name):
    with h5py.File(unfinish(sound, duffing.folder / "a.h5.partial"), "r+") as file:
        file[name][1:3] = 0
    assert "do not trust 8 of its 24 points" in duffing.call("show a.h5.partial").stderr
    done = resume(duffing, sound)
    assert "8 saved points of a.h5 are damaged" in done.stderr
    assert "with 12 of 24 points done" in done.stderr


def test_a_pending_point_that_comes_to_read_ok_is_run(duffing, sound):
    with h5py.File(unfinish(sound, duffing.folder / "a.h5.partial"), "r+") as file:
        file["state"][-1] = np.nan
        file["status"][-1] = 0
    assert "with 20 of 24 points done" in resume(duffing, sound).stderr


@pytest.mark.usefixtures("_spoilt_headers")
@pytest.mark.thorough
def test_no_flipped_bit_of_a_partial_file_reaches_the_result(duffing, sound):
    partial, chance = duffing.folder / "a.h5.partial", random.Random(1)
    whole = unfinish(sound, partial).read_bytes()
    version = whole.index(sound.attrs["duffing_version"].encode())
    for place in chance.sample(range(len(whole)), 60):
        if not version <= place < version + len(sound.attrs["duffing_version"]):
            flipped = bytes([whole[place] ^ 1 << chance.randrange(8)])
            partial.write_bytes(whole[:place] + flipped + whole[place + 1 :])
            assert "starting afresh" not in resume(duffing, sound).stderr


@pytest.mark.usefixtures("_spoilt_headers")
def test_a_dataset_with_a_damaged_header_is_not_taken_for_absent(duffing, sound):
    partial = unfinish(sound, duffing.folder / "a.h5.partial")
    with h5py.File(partial) as file:
        place = h5py.h5o.get_info(file["poincare"].id).addr + 20
    whole = partial.read_bytes()
    partial.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
    assert "with 20 of 24 points done" in resume(duffing, sound).stderr


def test_a_partial_file_that_hdf5_cannot_open_keeps_its_points(duffing, sound):
    partial = unfinish(sound, duffing.folder / "a.h5.partial")
    partial.write_bytes(bytes(100) + partial.read_bytes()[100:])
    assert "with 20 of 24 points done" in resume(duffing, sound).stderr


@pytest.mark.parametrize("name", ["lyapunov", "x0", "attractor", "attractor_fraction", "config"])
def test_a_damaged_result_is_shown_with_a_warning_and_mended_by_resume(duffing, sound, name):
    path = shutil.copy(sound.path, duffing.folder / "a.h5")
    assert duffing.call("show a.h5").stderr == ""
    with h5py.File(path, "r+") as file:
        if name == "config":
            file.attrs[name] = file.attrs[name].replace("delta = 0.3", "delta = 0.2")
        else:
            file[name][0] = file[name][1] * 0 - (name == "attractor")
    damaged = path.read_bytes()
    assert "a.h5 is damaged or has been edited" in duffing.call("show a.h5 --csv").stderr
    assert "moved aside to a.h5.old" in resume(duffing, sound).stderr
    assert (duffing.folder / "a.h5.old").read_bytes() == damaged


def test_damage_to_the_checksums_themselves_is_no_excuse(duffing, sound):
    whole = bytearray(sound.path.read_bytes())
    first = int(sound.attrs["checksums"].split()[0], 16)
    whole[first - 8 : first + 4 * 24] = bytes(8 + 4 * 24)
    (duffing.folder / "a.h5").write_bytes(whole)
    assert "do not trust 24 of its 24 points" in duffing.call("show a.h5").stderr


def test_a_closed_pipe_does_not_swallow_the_warning(duffing):
    path = duffing.run("--omega 1:2:4000 --periods 2 --transient 0 --steps 256").path
    with h5py.File(path, "r+") as file:
        file["lyapunov"][0] = 0
    done = execute(["sh", "-c", '"$0" show "$1" --csv | head -1', PROGRAM, path])
    assert "do not trust 1 of its 4000 points" in done.stderr
    assert done.stderr.count("\n") == 1


def test_another_run_does_not_remove_a_partial_file_that_could_be_mended(duffing, sound):
    partial = unfinish(sound, duffing.folder / "a.h5.partial")
    partial.write_bytes(bytes(100) + partial.read_bytes()[100:])
    duffing.call("--omega 2 --periods 5 --no-plot --output a.h5 --resume")
    done = duffing.call(f"{LINE} --output a.h5.old --resume")
    assert "with 20 of 24 points done" in done.stderr


def test_a_run_that_a_kill_has_left_aside_is_mentioned(duffing, sound):
    unfinish(sound, duffing.folder / "a.h5.old.partial")
    assert "waits in a.h5.old.partial" in resume(duffing, sound).stderr


def test_a_users_own_additions_are_no_damage(duffing, sound):
    with h5py.File(sound.path, "r+") as file:
        file.attrs["remark"] = "for figure 3"
        file["energy"] = file["amplitude"][()] ** 2
    assert duffing.call(f"show {sound.path}").stderr == ""


def test_checksums_are_found_without_their_attribute(duffing, sound):
    with h5py.File(unfinish(sound, duffing.folder / "a.h5.partial"), "r+") as file:
        del file.attrs["checksums"]
        file["lyapunov"][1] = 0
    assert "4 saved points of a.h5 are damaged" in resume(duffing, sound).stderr


def test_a_copy_without_checksums_is_resumed_on_trust(duffing):
    line = "--omega 1:2:4 --periods 5 --backend cpu --no-plot"
    sound = duffing.run(line)
    source, copy = unfinish(sound, duffing.folder / "source"), duffing.folder / "a.h5.partial"
    with h5py.File(source) as old, h5py.File(copy, "w") as new:
        for name in old:
            old.copy(name, new)
            new[name].attrs.pop("DIMENSION_LIST", None)
            new[name].attrs.pop("REFERENCE_LIST", None)
        new.attrs.update({name: text for name, text in old.attrs.items() if name != "checksums"})
        for name, axes in sound.dimensions.items():
            for dimension, axis in zip(new[name].dims, axes, strict=False):
                dimension.attach_scale(new[axis])
    assert "has no checksums" in duffing.call(f"{line} --output a.h5 --resume").stderr
    assert_same_bits(Result(duffing.folder / "a.h5"), sound)


def test_an_unfinished_file_of_another_release_is_kept_and_not_resumed(duffing):
    old = Result(ROOT / "tests/fixtures/0.1.0-chain.h5")
    (duffing.folder / "old.ini").write_text(old.attrs["config"])
    before = unfinish(old, duffing.folder / "a.h5.partial").read_bytes()
    done = duffing.call("old.ini --backend cpu --no-plot --output a.h5 --resume", status=2)
    assert "it is from duffing 0.1.0" in done.stderr
    assert (duffing.folder / "a.h5.partial").read_bytes() == before


def spoilt_copies(whole):
    """Each page zeroed, and then the same for pieces of the heaps, where HDF5 has no checksum."""
    heaps = [at for at in range(len(whole)) if whole[at : at + 4] == b"GCOL"]
    spans = [(at, PAGE) for at in range(0, len(whole), PAGE)]
    spans += [(heap + offset, 600) for heap in heaps for offset in (8, 16, 24, 40, 400)]
    for at, length in spans:
        yield (whole[:at] + bytes(length) + whole[at + length :])[: len(whole)]
    for at in (heap + offset for heap in heaps for offset in (9, 16, 24, 26, 31)):
        yield whole[:at] + b"\xf7" + whole[at + 1 :]


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.usefixtures("_spoilt_headers")
def test_no_damage_hangs_or_crashes_show_or_a_later_run(duffing, sound, released):
    whole = (ROOT / "tests/fixtures/format-1.h5" if released else sound.path).read_bytes()
    path = duffing.folder / "output/point.h5"
    path.parent.mkdir()
    for spoilt in spoilt_copies(whole):
        path.write_bytes(spoilt)
        try:
            duffing.call(f"show {path}")
        except AssertionError:
            assert str(path) in duffing.call(f"show {path}", status=1).stderr
        done = duffing.call("--omega 1 --periods 2 --backend cpu --no-plot")
        assert printed(done.stdout, "results") == "output/point-2.h5"
        assert path.read_bytes() == spoilt


@pytest.mark.skipif(not shutil.which("h5repack"), reason="there is no h5repack")
def test_a_repacked_file_reads_like_the_original(duffing, sound):
    subprocess.run(["h5repack", "-f", "GZIP=1", sound.path, duffing.folder / "b.h5"], check=True)
    done = duffing.call("show b.h5 --csv")
    assert (done.stdout, done.stderr) == (duffing.call(f"show {sound.path} --csv").stdout, "")
