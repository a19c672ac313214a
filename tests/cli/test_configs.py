"""The ready studies run, find what their comments promise, and are all in the gallery."""

import re
import shlex

import numpy as np
import pytest

from harness import ROOT

GALLERY = (ROOT / "docs/gallery.md").read_text(encoding="utf-8")
CONFIGS = sorted(path.stem for path in (ROOT / "configs").glob("*.ini"))

# What makes each study small enough for a test.
SMALLER = {
    "sweep": "--omega 0.1:3.0:8",
    "ueda": "",
    "cascade": "--gamma 0.25,0.28,0.29,0.32",
    "hysteresis": "--omega 0.6:2:29 --transient 100 --periods 20",
    "map": "--omega 0.5:1.5:12 --gamma 0:12:12",
    "basins": "--x0 -1.1:1.2:30 --v0 -0.5:1:30",
    "ensemble": "--gamma 12.5 --ensemble 32",
    "hopping": "--periods 1000",
    "lorenz": "",
    "rossler": "--set c=2.7,3.5,4,5.7,5.3",
    "pendulum": "",
    "vanderpol": "",
    "coupled": "--set k=0.07,1.45",
    "double_pendulum": "--set lift=0.5,2.2",
    "henon_heiles": "--set E=0.08,0.16 --set y0=-0.2,0.1",
    "hodgkin_huxley": "--set I=5:12:15",
    "bubble": "--set f=120e3,150e3",
    "ball": "--set shaking=1.5,1.55",
    "lorenz96": "--set F=0.5,8.0",
    "logistic": "--set r=2.9,3.2,3.5,3.835,3.9",
    "standard_map": "--set K=0.5,4.9 --set p0=0.5,3.0",
    "mackey_glass": "--set tau=10,17,30",
}


@pytest.fixture
def study(duffing):
    def run(name):
        config = shlex.quote(f"{ROOT}/configs/{name}.ini")
        result = duffing.run(f"{config} {SMALLER[name]}")
        assert not result["status"].any()
        return result

    return run


def test_every_config_is_tested_and_shown():
    assert sorted(SMALLER) == CONFIGS
    assert sorted(set(re.findall(r"configs/(\w+)\.ini", GALLERY))) == CONFIGS


def test_the_manual_shows_every_image_and_they_are_small():
    images = sorted((ROOT / "docs/images").iterdir())
    shown = GALLERY + (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"\(images/(\S+)", shown)) == [image.name for image in images]
    assert max(image.stat().st_size for image in images) < 200_000


def test_sweep_has_chaos_and_order(study):
    exponents = study("sweep")["lyapunov"]
    assert exponents.max() > 0.05
    assert exponents.min() < 0.005


def test_ueda_is_chaotic(study):
    assert study("ueda")["lyapunov"] == pytest.approx(0.10, abs=0.01)


def test_cascade_doubles_its_period(study):
    assert list(study("cascade")["period"]) == [1, 2, 4, 0]


def test_hysteresis_has_two_branches_between_the_folds(study):
    result = study("hysteresis")
    up, down = result["amplitude"].T
    assert result["omega"][up > 1.5 * down] == pytest.approx([1.3, 1.35, 1.4, 1.45, 1.5])


def test_map_has_chaos_and_several_periods(study):
    result = study("map")
    assert result["lyapunov"].max() > 0.05
    assert {1, 2, 3} <= set(result["period"].flat)


def test_basins_are_five(study):
    assert list(study("basins")["attractor_period"]) == [1, 1, 2, 2, 3]


def test_ensemble_splits_between_attractors(study):
    assert 0.1 < np.mean(study("ensemble")["lyapunov"] > 0.05) < 0.9


def test_hopping_visits_both_wells(study):
    x = study("hopping")["poincare"][:, 0]
    assert x.min() < -0.8
    assert x.max() > 0.8


def test_lorenz_has_the_classic_spectrum(study):
    assert study("lorenz")["spectrum"] == pytest.approx([0.906, 0, -14.57], abs=0.02)


def test_rossler_doubles_its_period_and_has_a_window(study):
    assert list(study("rossler")["period"]) == [1, 2, 4, 0, 3]


def test_the_pendulum_tumbles(study):
    result = study("pendulum")
    assert result["lyapunov"] > 0.05
    assert result["amplitude"] == pytest.approx(np.pi)


def test_van_der_pol_reaches_its_cycle(study):
    result = study("vanderpol")
    assert result["period"] == 1
    assert result["amplitude"] == pytest.approx(2.02, abs=0.01)


def test_coupled_oscillators_have_two_positive_exponents_or_none(study):
    spectra = study("coupled")["spectrum"]
    assert list((spectra > 0.005).sum(axis=1)) == [2, 0]
    assert spectra.sum(axis=1) == pytest.approx(-0.1, abs=1e-3)


def test_the_double_pendulum_turns_chaotic_and_its_exponents_pair_up(study):
    result = study("double_pendulum")
    assert list(result.regime) == ["quasiperiodic", "chaotic"]
    assert result["spectrum"] == pytest.approx(-result["spectrum"][:, ::-1], abs=0.02)


def test_henon_heiles_has_its_energy_and_turns_chaotic(study):
    result = study("henon_heiles")
    x, dx, y, dy = result["state"][:, 0].T
    energy = (dx**2 + dy**2 + x**2 + y**2) / 2 + x**2 * y - y**3 / 3
    assert energy == pytest.approx(result["E"], rel=1e-5)
    assert list(result.regime[:, 0]) == ["quasiperiodic", "chaotic"]


def test_the_axon_rests_and_fires_at_the_same_current(study):
    fires = study("hodgkin_huxley").regime == "periodic"
    assert fires[[0, 6, 14]].tolist() == [[False, False], [False, True], [True, True]]


def test_the_bubble_is_chaotic_at_low_frequencies(study):
    assert list(study("bubble").regime) == ["chaotic", "periodic"]


def test_the_ball_doubles_its_period(study):
    assert list(study("ball")["period"]) == [1, 2]


@pytest.mark.heavy
def test_lorenz96_rests_or_has_the_published_exponent(study):
    assert study("lorenz96")["lyapunov"] == pytest.approx([-0.44, 1.69], abs=0.1)


def test_the_logistic_map_doubles_its_period_and_has_a_window(study):
    assert list(study("logistic")["period"]) == [1, 2, 4, 3, 0]


def test_the_standard_map_has_an_island_and_a_sea(study):
    regimes = study("standard_map").regime
    assert (regimes[0, 0], regimes[1, 1]) == ("quasiperiodic", "chaotic")


def test_mackey_glass_turns_chaotic_with_its_delay(study):
    assert list(study("mackey_glass").regime) == ["periodic", "chaotic", "chaotic"]
