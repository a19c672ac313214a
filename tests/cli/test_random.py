"""Ensembles of random starts, and noise."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import BRIEF, UEDA, assert_same_bits, printed
from philox import block_of_stream

# A free particle: after one unit of time it is at (x0 + v0, v0).
FREE = "--omega 2*pi --beta 0 --gamma 0 --transient 0 --periods 1 --trajectory 0"
LINEAR = "--omega 1 --beta 0 --gamma 0 --trajectory 0"
each_source = pytest.mark.parametrize("source", ["--spread 0.1", "--noise 0.01"])


def starts_of(result):
    x, v = result["state"].T
    return np.array([x - v, v])


def test_starts_are_independent_normals_around_the_given_one(run):
    members = 20000
    starts = starts_of(run(f"{FREE} --x0 3 --v0 -2 --ensemble {members} --spread 0.5"))
    scores, sampling = (starts - [[3], [-2]]) / 0.5, 4 / np.sqrt(members)
    assert_allclose(scores.mean(axis=1), 0, atol=sampling)
    assert_allclose(np.cov(scores), np.eye(2), atol=sampling * np.sqrt(2))
    assert_allclose((scores**4).mean(axis=1), 3, atol=sampling * np.sqrt(96))


def test_a_start_is_the_box_muller_image_of_its_members_philox_block(run):
    seed = 2**63 + 11
    words = np.array([block_of_stream(seed, member, 0) for member in range(50)], float)
    first, second = (words[:, 0::2] * 2.0**-32 + words[:, 1::2] * 2.0**-64).T
    expected = np.sqrt(-2 * np.log(first)) * np.exp(2j * np.pi * second)
    starts = starts_of(run(f"{FREE} --ensemble 50 --spread 1 --seed {seed}"))
    assert_allclose(starts, [expected.real, expected.imag], rtol=0, atol=1e-10)


@each_source
def test_a_member_is_the_same_in_an_ensemble_of_any_size(run, source):
    few, many = (run(f"--omega 1.88 {source} {BRIEF} --ensemble {size}") for size in (10, 1000))
    assert_same_bits(few, many.at(member=slice(10)))
    assert len(np.unique(many["state"])) == many["state"].size


@each_source
@pytest.mark.parametrize("seed", [1, 2**32])
def test_another_seed_gives_other_numbers(run, source, seed):
    line = f"--omega 1.88 {source} {BRIEF} --ensemble 10"
    assert not np.isin(run(f"{line} --seed {seed}")["state"], run(line)["state"]).any()


def test_the_summary_gives_the_ensembles_mean(run):
    result = run(f"{UEDA} --ensemble 20 --spread 0.1 --periods 200")
    mean = float(result.stdout.split(" mean ")[1].split()[0])
    assert mean == pytest.approx(result["lyapunov"].mean(), abs=1e-4)
    assert printed(result.stdout, "regimes") == "20 chaotic (100%)"


def test_an_ensemble_of_identical_members_gets_a_warning(duffing):
    assert "all alike" in duffing.run(f"--omega 1 --ensemble 3 {BRIEF}").stderr


@pytest.mark.parametrize(("delta", "alpha", "noise"), [(0.5, 2, 0.3), (2, 1, 0.01)])
def test_a_noisy_linear_oscillator_reaches_equipartition(run, delta, alpha, noise):
    result = run(
        f"{LINEAR} --delta {delta} --alpha {alpha} --noise {noise} --ensemble 512 "
        "--transient 10 --periods 200 --lyapunov none"
    )
    assert (result.status == "ok").all()
    squares = (result["poincare"] ** 2).mean(axis=1) / [noise / (delta * alpha), noise / delta]
    sampling = squares.std(axis=0) / np.sqrt(len(squares))
    assert (sampling < 0.005).all()
    assert (abs(squares.mean(axis=0) - 1) < 4 * sampling).all()


def test_a_free_particle_diffuses_as_integrated_brownian_motion(run):
    members = 20000
    state = run(f"{FREE} --noise 0.5 --ensemble {members}")["state"]
    assert_allclose(np.cov(state.T), [[1 / 3, 1 / 2], [1 / 2, 1]], rtol=4 * np.sqrt(2.4 / members))


def test_the_twin_feels_the_same_noise_as_its_orbit(run):
    result = run(f"{LINEAR} --alpha 1 --delta 0.2 --noise 0.5")
    assert_allclose([result["lyapunov"], result["lyapunov_twin"]], -0.1, atol=1e-3)
    assert result.regime != "chaotic"


def test_the_step_check_does_not_take_noise_for_an_error(run):
    result = run("--omega 1 --alpha -1 --delta 0.3 --gamma 0.1 --noise 0.0,0.05 --periods 200")
    assert (result.status == "ok").all()
    assert result["steps"].tolist() == [256, 256]


def test_noise_makes_an_orbit_hop_between_wells(run):
    result = run("--omega 1 --alpha -1 --delta 0.3 --gamma 0 --x0 1 --noise 0.001,0.05")
    left = (result["poincare"][..., 0] < 0).mean(axis=1)
    assert left[0] == 0
    assert 0.25 < left[1] < 0.75
