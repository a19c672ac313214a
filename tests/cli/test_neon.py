"""An aarch64 build gives our bits, under qemu. `make aarch64` makes it."""

import shlex
import shutil

import numpy as np
import pytest

from harness import BUILD
from installed import succeed, unsanitized
from test_opencl import LINES

BARE = "tests/cli/bare"
EMULATED = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", BUILD / "aarch64" / BARE]

pytestmark = [
    unsanitized,
    pytest.mark.thorough,
    pytest.mark.skipif(
        not (shutil.which(EMULATED[0]) and EMULATED[-1].exists()),
        reason="there is no qemu, or no build for aarch64",
    ),
]

# These are compiled at run time, which takes some seconds each.
TYPED = {"cycles", "measures", "henon", "mackey-glass"}
PREBUILT = ("default", "general", "noisy", "split6", "single", "escapes", "refined", "settling")


def marked(name):
    quick = name in TYPED or (name.startswith(PREBUILT) and "dop853" not in LINES[name])
    return pytest.param(name, marks=[] if quick else [pytest.mark.exhaustive])


def solve(program, line, **env):
    done = succeed([*program, "solve", *shlex.split(line)], env=env)
    return dict(row.split() for row in done.stdout.splitlines()), done.stderr


@pytest.mark.parametrize(
    "name", [marked(name) for name in LINES if "--continue" not in LINES[name]]
)
def test_neon_gives_the_same_bits(duffing, name):
    expected, _ = solve([BUILD / BARE], LINES[name])
    state = np.frombuffer(bytes.fromhex(expected["state"]))
    assert np.array_equal(state, duffing.run(LINES[name])["state"].ravel(), equal_nan=True)
    found, device = solve(EMULATED, LINES[name], DUFFING_CC="aarch64-linux-gnu-gcc")
    assert device.startswith("cpu (neon")
    assert [name for name in expected if found[name] != expected[name]] == []
