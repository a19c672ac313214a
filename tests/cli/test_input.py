"""Values, flags and configs, and the messages for wrong ones."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from harness import BRIEF, Duffing, assert_same_bits
from tables import listed

TINY = "--transient 0 --periods 1 --steps 4 --lyapunov none"
quick_and_seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def refusal(duffing, line):
    """The one line with which the program turns a command down, having done no work."""
    before = duffing.files()
    done = duffing.call(line, status=2)
    assert (done.stdout, duffing.files()) == ("", before)
    assert done.stderr.startswith("duffing: ")
    assert done.stderr.count("\n") == 1
    return done.stderr


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0:1:11", [n / 10 for n in range(11)]),
        ("-1:1:3", [-1, 0, 1]),
        ("0.01:100:5:log", [0.01, 0.1, 1, 10, 100]),
        ("0.37,0.2,-0.28", [0.37, 0.2, -0.28]),
        ("1.0,88.0", [1, 88]),
        ("1,2,3", [1, 2, 3]),
        ("8/3,2*pi", [8 / 3, 2 * math.pi]),
        ("0:2*pi:2^1", [0, 2 * math.pi]),
    ],
)
def test_ranges_and_lists_become_axes(duffing, text, values):
    assert duffing.run(f"--omega 9 --gamma {text} {TINY}")["gamma"].tolist() == values


@pytest.mark.parametrize("name", ["omega", "delta", "alpha", "beta", "gamma", "phase", "x0", "v0"])
def test_every_parameter_can_be_swept_and_has_its_effect(run, name):
    line = f"--omega 1 {BRIEF} --{name}"
    sweep = run(f"{line} 0.25:0.75:3")
    assert len(np.unique(sweep["state"])) == 6
    assert_same_bits(run(f"{line} 0.5"), {"state": sweep["state"][1]})


@quick_and_seeded
@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(2, 300))
def test_a_range_rises_evenly_and_includes_both_ends(tmp_path_factory, start, width, count):
    end, duffing = start + width, Duffing(tmp_path_factory.mktemp("range"))
    axis = duffing.run(f"--omega 9 --phase {start!r}:{end!r}:{count} {TINY}")["phase"]
    assert (axis[0], axis[-1]) == (start, end)
    assert (np.diff(axis) > 0).all()
    assert_allclose(axis, np.linspace(start, end, count), rtol=0, atol=2e-15 * abs(axis).max())


@quick_and_seeded
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=5))
def test_any_list_survives_the_stored_config(tmp_path_factory, values):
    duffing = Duffing(tmp_path_factory.mktemp("list"))
    first = duffing.run(f"--omega 9 --phase {listed(values)} {TINY}")
    (duffing.folder / "again.ini").write_text(first.attrs["config"])
    assert duffing.run("again.ini")["phase"].tolist() == values


def test_a_config_is_the_same_as_its_flags_and_flags_override_it(duffing):
    (duffing.folder / "study.ini").write_text(
        "# A study\r\n\r\nomega = 1:2:3  ; swept\r\n  delta=0.1\r\ngamma = 7\r\nforcing = cos"
    )
    expected = duffing.run(f"--omega=1:2:3 --delta 0.1 --gamma 2 --forcing cos {BRIEF}")
    assert_same_bits(duffing.run(f"--gamma 2 study.ini {BRIEF}"), expected)


@pytest.mark.parametrize(
    ("line", "hints"),
    [
        ("", ["--omega is required"]),
        ("--gamma 2", ["--omega is required"]),
        ("--omega 1,88", ["ambiguous", "1.88", "1.0,88.0"]),
        ("--omega 0.1:0.01:3", ["FROM:TO:COUNT", "must rise", "0.1:3:291"]),
        ("--omega 2:0.8:61", ["must rise; for 61 values from 2 down to 0.8, write 0.8:2:61\n"]),
        ("--omega 9:0.1:30:log", ["write 0.1:9:30:log\n"]),
        ("--omega 3:-0.1:1", ["for steps of 0.1 down to 1, write 1:3:21\n"]),
        ("--omega 0.1:0.2:2.5", ["whole count", "0.1:2.5:13"]),
        ("--omega 0,1:3:10", ["decimals with a point"]),
        ("--omega 1:2", ["FROM:TO:COUNT"]),
        ("--omega 1:2:0", ["count of at least 1"]),
        ("--omega 1 --x0 0:1:5:log", ["log range", "above 0"]),
        ("--omega 1:2:1e5 --gamma 1:2:1e5", ["over the limit"]),
        ("--omega 0", ["omega must be positive"]),
        ("--omega -1", ["omega must be positive"]),
        ("--omega 0:1:5", ["omega must be positive"]),
        ("--omega 1,2,-3", ["omega must be positive"]),
        ("--omega nan", ["--omega nan", "NaN"]),
        ("--omega 1 --x0 inf", ["--x0 inf", "finite"]),
        ("--omega 1/0", ["finite"]),
        ("--omega 2pi", ["needs *"]),
        ("--omega", ["--omega", "missing"]),
        ("--omega --delta 1", ["--omega", "missing"]),
        ("-q", ["unknown option -q;"]),
        ("-omgea 1", ["unknown option -omgea; did you mean --omega?"]),
        ("--omgea 1", ["--omgea", "did you mean --omega?"]),
        ("--omega 1 --lyapunow twin", ["did you mean --lyapunov?"]),
        ("--omega 1 --zzzzzz 1", ["--zzzzzz", "--help"]),
        ("--omega 1 --periods 0", ["periods must be at least 1"]),
        ("--omega 1 --periods 2.5", ["whole number"]),
        ("--omega 1 --periods 1e30", ["limit"]),
        ("--omega 1 --transient -1", ["transient must be at least 0"]),
        ("--omega 1 --steps 0", ["steps must be at least 1"]),
        ("--omega 1 --threads 0", ["threads must be at least 1"]),
        ("--omega 1 --ensemble 0", ["ensemble must be at least 1"]),
        ("--omega 1 --noise -1", ["noise must be at least 0"]),
        ("--omega 1 --seed -1", ["seed", "whole number"]),
        ("--omega 1 --spread 0.1", ["--ensemble"]),
        ("--omega 1 --forcing tan", ["sin", "cos"]),
        ("--omega 1 --continue gamma", ["gamma is not swept"]),
        ("--omega 1 --x0 0:1:3 --continue x0", ["start cannot be continued"]),
        ("--omega 2,1,3 --continue omega", ["must rise"]),
        ("absent.ini", ["absent.ini", "No such file"]),
        ("one.ini other.ini", ["one config"]),
        ("shw result.h5", ["did you mean duffing show?"]),
        ("show", ["needs a result file"]),
        ("devices all", ["no arguments"]),
    ],
)
def test_a_wrong_command_is_refused_with_its_cause(duffing, line, hints):
    message = refusal(duffing, line)
    assert [hint for hint in hints if hint not in message] == []


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        (b"omega = 1\ngama = 2\n", "study.ini:2: unknown option gama; did you mean gamma?"),
        (b"omega = 1,88\n", "study.ini:1: omega = 1,88: the comma is ambiguous"),
        (b"omega = 1\n\nomega = 2\n", "study.ini:3: omega is repeated"),
        (b"omega 1\n", "key = value"),
        (b"\x89HDF\r\n\x1a\n\0", "duffing show"),
    ],
)
def test_a_wrong_config_is_refused_with_its_cause(duffing, content, hint):
    (duffing.folder / "study.ini").write_bytes(content)
    assert hint in refusal(duffing, "study.ini")
