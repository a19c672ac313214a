"""The colours, read from the figures, as colour-blind readers see them."""

import re

import h5py
import numpy as np
import pytest

from desk import WHITE, Desk, cells, needs_gnuplot

pytestmark = needs_gnuplot

# On linear RGB, at full severity: Machado, Oliveira and Fernandes (2009).
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "tritanopia": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.303900],
    ],
}
TO_CONES = [
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
]
TO_OKLAB = [
    [0.2104542553, 0.7936177850, -0.0040720468],
    [1.9779984951, -2.4285922050, 0.4505937099],
    [0.0259040371, 0.7827717662, -0.8086757660],
]
# From black to white is 100, and about 2 can just be seen.
APART = {"normal": 12, "protanopia": 10, "deuteranopia": 10, "tritanopia": 7}


def seen(colours, vision):
    """In Oklab, with the toe that keeps it from overrating differences between dark colours."""
    coded = np.asarray(colours) / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    simulated = np.clip(linear @ np.transpose(VISIONS[vision]), 0, 1)
    lab = np.cbrt(simulated @ np.transpose(TO_CONES)) @ np.transpose(TO_OKLAB)
    raised = 1.206 / 1.03 * lab[:, 0]
    lab[:, 0] = (raised - 0.206 + np.sqrt((raised - 0.206) ** 2 + 0.12 * raised)) / 2
    return 100 * lab


def least_distance(colours, vision):
    lab = seen(colours, vision)
    return np.linalg.norm(lab[:, None] - lab, axis=-1)[np.triu_indices(len(lab), 1)].min()


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Along omega: the periods 1 to 9, the four other regimes, and the five flags."""
    desk = Desk(tmp_path_factory.mktemp("colours"), "--periods 8 --transient 0")
    desk.run("--omega 1:2:18 --gamma 1:2:9 --no-plot")
    with h5py.File(desk.folder / "r.h5", "r+") as file:
        file["period"][...] = np.c_[[*range(1, 10), *[0] * 9]]
        file["regime"][...] = np.c_[[*[1] * 9, 0, 2, 3, 4, *[0] * 5]]
        file["status"][...] = np.c_[[*[0] * 13, 1, 2, 3, 4, 5]]
        file["amplitude"][...] = np.c_[[*range(13), *[np.nan] * 5]]
    for words in ("--figure period-map", "--color amplitude", "--y lyapunov --color gamma"):
        desk.call("plot", "r.h5", "--format", "svg", *words.split())
    return desk


def test_the_simulation_confuses_red_with_green():
    pair = [(200, 60, 40), (110, 130, 30)]
    assert least_distance(pair, "deuteranopia") < 3 < 15 < least_distance(pair, "normal")


@pytest.mark.parametrize("vision", VISIONS)
def test_periods_regimes_and_flags_all_differ(desk, vision):
    colours = cells(desk.image("period-map"), 18, 9)[:, 0]
    assert least_distance([*colours, WHITE], vision) > APART[vision]


@pytest.mark.parametrize("vision", VISIONS)
def test_curves_differ(desk, vision):
    paths = desk.svg("lyapunov-vs-omega-by-gamma").findall(".//{*}path")
    strokes = {path.get("stroke", "") for path in paths}
    colours = {tuple(map(int, re.findall(r"\d+", each))) for each in strokes if "rgb" in each}
    colours = [colour for colour in colours if len(set(colour)) > 1]
    assert len(colours) == 9
    assert least_distance([*colours, WHITE], vision) > 11


@pytest.mark.parametrize("vision", VISIONS)
def test_a_greater_value_is_lighter(desk, vision):
    colours = cells(desk.image("amplitude-map"), 18, 9)[:13, 0]
    assert np.diff(seen(colours, vision)[:, 0]).min() > 2
