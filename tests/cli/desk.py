"""Draws figures as a user would, and reads their texts, lines and pixels."""

import base64
import shlex
import shutil
import struct
import zlib
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

from harness import PROGRAM, execute

GNUPLOT = shutil.which("gnuplot")
needs_gnuplot = pytest.mark.skipif(not GNUPLOT, reason="gnuplot is not installed")

POINT = {"portrait", "series", "section", "separation", "convergence"}
LINE = {"bifurcation", "lyapunov", "extremes"}
MAPS = {"lyapunov-map", "period-map"}
WHITE, BLACK, YELLOW, GREY = (255, 255, 255), (0, 0, 0), (240, 216, 0), (208, 208, 208)
SLATE = (120, 120, 120)
MAIN = "rgb( 11,  83, 148)"  # as SVG spells the colour of curves


class Desk:
    """A folder to run in, with a gnuplot that notes every warning."""

    def __init__(self, folder, usual="--periods 50", **variables):
        self.folder, self.usual = folder, usual
        self.variables = {"PATH": str(folder / "bin"), **variables}
        self.log = folder / "bin/log"
        self.log.parent.mkdir()
        self.log.touch()
        self.install_gnuplot(f'exec "{GNUPLOT}" "$@" 2>>"{self.log}"')

    def install_gnuplot(self, script):
        path = self.folder / "bin/gnuplot"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def call(self, *words, status=0, **variables):
        done = execute([PROGRAM, *words], self.variables | variables, cwd=self.folder)
        assert (done.returncode, self.log.read_text()) == (status, ""), done.stderr
        return done

    def run(self, flags, **options):
        usual = f"{self.usual} --output r.h5 --format svg --backend cpu"
        return self.call(*usual.split(), *shlex.split(flags), **options)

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

    def strokes(self, figure, colour):
        """The unbroken lines of that colour, each as [point, (x, y)] in pixels."""
        paths = self.svg(figure).findall(".//{*}path")
        drawn = [path.get("d") for path in paths if colour in path.get("stroke", "")]
        pieces = [piece.replace("L", " ").split() for line in drawn for piece in line.split("M")]
        return [np.array([xy.split(",") for xy in piece], float) for piece in pieces if piece[1:]]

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
