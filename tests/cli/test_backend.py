"""The batched matmul of each target, and the random words, called through driver.c."""

import itertools
import subprocess

import numpy as np
import pytest

from harness import BUILD, PATIENCE, backends, environment, instruction_sets
from philox import block_of_stream

TARGETS = instruction_sets() + (["gpu"] if "gpu" in backends() else [])
each_target = pytest.mark.parametrize("target", TARGETS)


def ask(words, data, **env):
    done = subprocess.run(
        [BUILD / "tests" / "cli" / "driver", *map(str, words)],
        input=data.tobytes(),
        capture_output=True,
        env=environment(**env),
        timeout=PATIENCE,
        check=False,
    )
    assert done.returncode == 0, done.stderr.decode()
    return np.frombuffer(done.stdout, data.dtype)


def matmul(target, pair):
    _, n, _, count = pair.shape
    device, env = ("gpu", {}) if target == "gpu" else ("cpu", {"DUFFING_ISA": target})
    return ask([device, n, count], pair, **env).reshape(n, n, count)


def draw(seed, block, members):
    members = np.array(members, np.uint32)
    return ask(["draw", seed, block, len(members)], members).reshape(-1, 4).tolist()


def triple_loop(a, b):
    c = np.zeros_like(a)
    for row, column, k in itertools.product(range(len(a)), repeat=3):
        c[row, column] += a[row, k] * b[k, column]
    return c


def check_product(target, n, count):
    pair = np.random.default_rng([n, count]).standard_normal((2, n, n, count))
    found = matmul(target, pair)
    rounding = n * np.finfo(float).eps * triple_loop(*abs(pair))
    assert (abs(found - triple_loop(*pair)) <= rounding).all()
    assert found.tobytes() == matmul("scalar", pair).tobytes()


@each_target
@pytest.mark.parametrize("n", range(2, 17))
def test_matmul_agrees_with_a_triple_loop_and_has_the_scalar_bits(target, n):
    for count in (1, 37, 1031):
        check_product(target, n, count)


@each_target
@pytest.mark.parametrize(("n", "count"), [(2, 140008), (7, 11000), (16, 2056), (16, 2057)])
def test_a_product_too_large_for_the_caches_is_right_too(target, n, count):
    """Whole cache lines of such a product take another way to memory."""
    check_product(target, n, count)


@each_target
def test_a_nan_in_one_matrix_reaches_no_other(target):
    pair = np.ones((2, 3, 3, 45))
    pair[..., 20] = np.nan
    found = matmul(target, pair)
    assert np.isnan(found[..., 20]).all()
    assert (np.delete(found, 20, axis=-1) == 3).all()


def test_philox_gives_the_known_answer_for_zeros():
    assert draw(0, 0, [0]) == [[0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]]


@pytest.mark.parametrize(
    ("seed", "block"), [(0, 0), (1, 1), (0x123456789ABCDEF0, 2**32 + 5), (2**64 - 1, 2**61 + 3)]
)
def test_random_words_are_those_of_an_independent_philox(seed, block):
    members = [*range(300), 2**31, 2**32 - 1, 7]
    expected = [block_of_stream(seed, member, block) for member in members]
    assert draw(seed, block, members) == expected
