"""Which figures are drawn, what they show, and how drawing fails."""

import base64
import os
import re
import shutil
import struct
import subprocess
import zlib
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
DUFFING = Path(os.environ.get("DUFFING_BUILD", ROOT / "build")).resolve() / "duffing"
GNUPLOT = shutil.which("gnuplot")
needs_gnuplot = pytest.mark.skipif(not GNUPLOT, reason="gnuplot is not installed")

POINT = {"portrait", "series", "section", "separation", "convergence"}
LINE = {"bifurcation", "lyapunov", "extremes"}
MAPS = {"lyapunov-map", "period-map"}
WELL = "--delta 0.3 --alpha -1 --omega 1.2 --forcing cos --x0 1"
SOFT = "--delta 0.2 --alpha 1 --beta -1"
WHITE, BLACK, YELLOW, GREY = (255, 255, 255), (0, 0, 0), (240, 216, 0), (208, 208, 208)


class Desk:
    """A folder to run in, with a gnuplot that notes every warning."""

    def __init__(self, folder):
        self.folder = folder
        self.log = folder / "bin/log"
        self.log.parent.mkdir()
        self.log.touch()
        self.install_gnuplot(f'exec "{GNUPLOT}" "$@" 2>>"{self.log}"')

    def install_gnuplot(self, script):
        path = self.folder / "bin/gnuplot"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def call(self, *words, status=0, **variables):
        environment = {**os.environ, "PATH": str(self.folder / "bin"), **variables}
        done = subprocess.run(
            [DUFFING, *words],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert (done.returncode, self.log.read_text()) == (status, ""), done.stderr
        return done

    def run(self, flags, **options):
        usual = "--periods 50 --output r.h5 --format svg --backend cpu"
        return self.call(*usual.split(), *flags.split(), **options)

    def files(self):
        return sorted(path.name for path in (self.folder / "plots").iterdir())

    def figures(self):
        return {name.removeprefix("r-").removesuffix(".svg") for name in self.files()}

    def svg(self, figure):
        return ElementTree.parse(self.folder / f"plots/r-{figure}.svg").getroot()

    def texts(self, figure):
        nodes = self.svg(figure).findall(".//{*}text")
        return ["".join(node.itertext()).strip() for node in nodes]

    def image(self, figure):
        """The figure's first embedded image, as [row from the bottom, column, channel]."""
        link = self.svg(figure).find(".//{*}image").get("{http://www.w3.org/1999/xlink}href")
        return decode_png(base64.b64decode(link.partition(",")[2]))[::-1]

    def read(self, name):
        with h5py.File(self.folder / "r.h5") as file:
            return file[name][...]


def decode_png(png):
    width, height, _, colour_type = struct.unpack_from(">IIBB", png, 16)
    packed, at, step = b"", 8, {2: 3, 6: 4}[colour_type]
    while at < len(png):
        length, name = struct.unpack_from(">I4s", png, at)
        packed += png[at + 8 : at + 8 + length] * (name == b"IDAT")
        at += length + 12
    lines = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    methods, residues = lines[:, :1], lines[:, 1:].reshape(height, width, step)
    pixels = np.zeros((height + 1, width + 1, step), int)
    for diagonal in range(height + width - 1):  # a pixel depends only on earlier diagonals
        y = np.arange(max(0, diagonal - width + 1), min(height, diagonal + 1))
        x = diagonal - y
        near = left, up, corner = np.array([pixels[y + 1, x], pixels[y, x + 1], pixels[y, x]])
        paeth = np.choose(abs(left + up - corner - near).argmin(axis=0), near)
        guess = np.choose(methods[y], [0, left, up, (left + up) // 2, paeth])
        pixels[y + 1, x + 1] = (residues[y, x] + guess) % 256
    return pixels[1:, 1:, :3]


def cells(image, columns, rows):
    """The colour in the middle of each cell, indexed like the dataset."""
    y = ((np.arange(rows) + 0.5) * image.shape[0] / rows).astype(int)
    x = ((np.arange(columns) + 0.5) * image.shape[1] / columns).astype(int)
    return image[np.ix_(y, x)].transpose(1, 0, 2)


def has_colour(image, colour):
    return (image == colour).all(axis=-1)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@needs_gnuplot
@pytest.mark.parametrize(
    ("flags", "figures"),
    [
        ("--omega 1.88 --transient 0 --periods 1", POINT),
        ("--omega 1 --alpha -1 --gamma 0", POINT),
        ("--omega 1 --steps 100 --lyapunov none", POINT - {"convergence"}),
        ("--omega 1.0,2.0", LINE),
        ("--omega 1.5,1.5,1.5", LINE),
        ("--omega 2,1,3 --lyapunov twin --poincare 0", LINE),
        ("--omega 1:2:7 --lyapunov none", {"bifurcation"}),
        ("--omega 1:2:3 --beta -1 --gamma 5", LINE),
        ("--omega 1:2:3 --gamma 1.0,2.0 --lyapunov none", {"period-map"}),
        ("--omega 1:2:3 --continue omega --delta 0.1", LINE | {"hysteresis"}),
        ("--omega 1 --x0 -1:1:9 --delta 0.2 --alpha -1 --gamma 0.1", LINE | {"basins"}),
        ("--omega 1.88 --ensemble 20 --spread 1", {"ensemble"}),
        ("--omega 1 --ensemble 3 --spread 1 --beta -1 --gamma 5", {"ensemble"}),
        ("--omega 1:2:3 --ensemble 4 --spread 1", {"ensemble", "bifurcation"}),
    ],
)
def test_figures_suit_the_run_in_pictures_and_in_text(desk, flags, figures):
    announced = re.findall(r"^plot {8}plots/(.+)$", desk.run(flags).stdout, re.MULTILINE)
    assert desk.figures() == figures
    assert sorted(announced) == desk.files()
    text = desk.call("plot", "r.h5", "--format", "term", "--plots", "unused").stdout
    assert text.isascii()
    assert len(re.findall(r"^x'' ", text, re.MULTILINE)) == len(figures)
    assert not (desk.folder / "unused").exists()


@needs_gnuplot
def test_a_point_is_headed_by_its_equation_and_finding(desk):
    desk.run(f"{WELL} --gamma 0.28 --transient 500")
    for figure in POINT:
        text = "\n".join(desk.texts(figure))
        assert "ẍ + 0.3 ẋ − x + x³ = 0.28 cos(1.2 t)" in text
        shown = re.search(r"period 2, λ₁ = −([\d.]+) ±", text)
        assert -float(shown[1]) == pytest.approx(desk.read("lyapunov"), abs=1e-3)


@needs_gnuplot
def test_flagged_points_say_so(desk):
    assert "escaped to infinity, so" in desk.run("--omega 1 --beta -1 --gamma 5").stderr
    assert desk.files() == []
    desk.run("--omega 0.1 --steps 64")
    assert all("unresolved" in "".join(desk.texts(figure)) for figure in POINT)


@needs_gnuplot
@pytest.mark.parametrize("kept", [0, 16])
def test_the_bifurcation_diagram_doubles(desk, kept):
    desk.run(f"{WELL} --gamma 0.25:0.28:200 --transient 300 --poincare {kept}")
    inked = ~has_colour(desk.image("bifurcation"), WHITE)
    branches = (np.diff(inked.astype(int), axis=0) == 1).sum(axis=0)
    assert set(branches[: len(branches) * 4 // 10]) == {1}
    assert set(branches[len(branches) * 6 // 10 :]) == {2}


@needs_gnuplot
def test_extremes_are_the_sweeps(desk):
    desk.run(f"{WELL} --gamma 0.29,0.5,0.2 --periods 300")
    assert [text for text in desk.texts("extremes") if text.startswith("γ = ")] == [
        "γ = 0.5",
        "γ = 0.2",
    ]


@needs_gnuplot
def test_a_log_range_gets_a_log_axis(desk):
    desk.run("--gamma 0.1:10:20:log --omega 1")
    assert "0.1 0.2 0.5 1 2 5 10" in " ".join(desk.texts("lyapunov"))


@needs_gnuplot
def test_the_map_is_red_for_chaos_and_blue_for_order(desk):
    desk.run("--omega 0.5:1.5:12 --gamma 1:12:9 --delta 0.1")
    colours, exponents = cells(desk.image("lyapunov-map"), 12, 9), desk.read("lyapunov")
    clear = abs(exponents) > 0.01
    assert (exponents > 0.01).any()
    assert ((colours[..., 0] > colours[..., 2]) == (exponents > 0))[clear].all()


@needs_gnuplot
def test_maps_set_flagged_points_apart(desk):
    desk.run(f"{SOFT} --gamma 0:1:10 --omega 0.1:2:8:log --steps 64")
    status = desk.read("status")
    assert set(status.flat) == {0, 1, 2}
    for figure in MAPS:
        colours = cells(desk.image(figure), 10, 8)
        assert (has_colour(colours, BLACK) == (status == 1)).all()
        assert (has_colour(colours, YELLOW) == (status == 2)).all()
        assert {"escaped", "unresolved"} <= set(desk.texts(figure))


@needs_gnuplot
def test_a_large_map_is_reduced_and_keeps_a_lone_flag(desk):
    desk.run("--omega 1:2:9000 --gamma 0.1,0.2 --transient 0 --periods 1 --poincare 0 --no-plot")
    with h5py.File(desk.folder / "r.h5", "r+") as file:
        file["status"][4503, 1] = 1
    desk.call("plot", "r.h5", "--format", "svg")
    image = desk.image("period-map")
    assert image.shape[1] <= 1024
    assert list(np.flatnonzero(has_colour(image[-1], BLACK))) == [image.shape[1] // 2]


@needs_gnuplot
def test_each_basin_has_its_own_colour(desk):
    desk.run("--v0 -1:1:9 --x0 -2:2:11 --omega 1 --delta 0.3 --alpha -1 --gamma 0")
    labels = desk.read("attractor").T  # x0 runs across, whichever was given first
    colours = cells(desk.image("basins"), 11, 9)
    assert set(labels.flat) == {-1, 0, 1}
    assert (has_colour(colours, GREY) == (labels == -1)).all()
    for label in (0, 1):
        assert (has_colour(colours, colours[labels == label][0]) == (labels == label)).all()
    assert "−1: not settled" in desk.texts("basins")


@needs_gnuplot
def test_the_ensemble_states_its_mean(desk):
    desk.run("--omega 1.88 --ensemble 20 --spread 0.1")
    exponents = desk.read("lyapunov")
    caption = f"mean {exponents.mean():.4g}, standard deviation {exponents.std(ddof=1):.2g}"
    assert caption in desk.texts("ensemble")


@needs_gnuplot
def test_slices_are_named_and_overwrite_nothing(desk):
    note = desk.run("--omega 1:2:3 --gamma 1:2:3 --delta 0.1:0.3:3").stderr
    assert "shows delta = 0.2;" in note
    assert "δ = 0.2" in "".join(desk.texts("period-map"))
    desk.call("plot", "r.h5", "--format", "svg", "--at", "gamma=1.9")
    desk.call("plot", "r.h5", "--format", "svg", "--at", "gamma=1,omega=1.5,delta=0.3")
    assert desk.figures() == (
        MAPS
        | {f"gamma=2-{figure}" for figure in MAPS}
        | {f"omega=1.5-gamma=1-delta=0.3-{figure}" for figure in POINT}
    )
    assert "damping δ" in desk.texts("gamma=2-period-map")


@needs_gnuplot
@pytest.mark.parametrize(
    ("extension", "start", "end"), [("png", b"\x89PNG", b"IEND"), ("pdf", b"%PDF", b"%%EOF")]
)
def test_formats(desk, extension, start, end):
    desk.run(f"--omega 1:2:200 --format {extension}")
    for figure in LINE:
        picture = (desk.folder / f"plots/r-{figure}.{extension}").read_bytes()
        assert picture.startswith(start)
        assert end in picture[-16:]


@needs_gnuplot
def test_odd_names_and_locales_change_nothing(desk):
    desk.run("--omega 1:2:3 --lyapunov none")
    name = "<`:>ran` $(:>ran) 'a' \"ü\" %s"
    (desk.folder / "r.h5").rename(desk.folder / f"{name}.h5")
    words = ["plot", f"{name}.h5", "--format", "svg", f"--plots=-{name}"]
    desk.call(*words, LC_ALL="de_DE.ISO-8859-1", GNUTERM="nonsense")
    [picture] = (desk.folder / f"-{name}").iterdir()
    assert picture.name == f"{name}-bifurcation.svg"
    assert picture.read_bytes() == (desk.folder / "plots/r-bifurcation.svg").read_bytes()
    assert not (desk.folder / "ran").exists()


@pytest.mark.parametrize(
    ("script", "cause"),
    [("echo '<svg>'", "no whole picture"), ("echo 'out of ink' >&2; exit 1", "out of ink")],
)
def test_a_failing_gnuplot_spares_the_old_picture(desk, script, cause):
    old = desk.folder / "plots/r-bifurcation.svg"
    old.parent.mkdir()
    old.write_text("old")
    desk.install_gnuplot(script)
    assert cause in desk.run("--omega 1:2:3", status=1).stderr
    assert (desk.files(), old.read_text()) == ([old.name], "old")


def test_a_picture_that_cannot_be_saved_leaves_no_draft(desk):
    (desk.folder / "plots/r-bifurcation.svg").mkdir(parents=True)
    desk.install_gnuplot("echo '</svg>'")
    assert "cannot write plots/r-bifurcation.svg" in desk.run("--omega 1:2:3", status=1).stderr
    assert desk.files() == ["r-bifurcation.svg"]


def test_without_gnuplot_the_results_are_still_written(desk):
    (desk.folder / "bin/gnuplot").unlink()
    assert desk.run("--omega 1:2:3").stderr.count("apt install gnuplot") == 1
    assert desk.read("lyapunov").shape == (3,)
    assert "apt install gnuplot" in desk.call("plot", "r.h5", status=1).stderr
