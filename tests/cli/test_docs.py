"""The manual's page on the result file, against real files."""

import re
import sys

import pytest

from harness import BRIEF, ROOT, Duffing, Result
from installed import examples, succeed
from test_file import XARRAY_ENGINES


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    duffing = Duffing(tmp_path_factory.mktemp("map"))
    [line] = examples("results.md", "sh")
    duffing.call(f"{line.removeprefix('duffing')} --backend cpu --no-plot")
    return duffing


def output_of(duffing, module):
    [script] = [text for text in examples("results.md", "python") if f"import {module}" in text]
    return succeed([sys.executable, "-c", script], cwd=duffing.folder).stdout


def test_the_h5py_example(mapped):
    result = Result(mapped.folder / "map.h5")
    chaotic, largest = (result.regime == "chaotic").sum(), result["lyapunov"].max()
    assert chaotic > 0
    assert output_of(mapped, "h5py").split()[::8] == [str(chaotic), f"{largest:.3f}"]


@pytest.mark.skipif(not XARRAY_ENGINES, reason="xarray has neither netCDF4 nor h5netcdf")
def test_the_xarray_example(mapped):
    result = Result(mapped.folder / "map.h5")
    nearest = abs(result["omega"] - 1).argmin(), abs(result["gamma"] - 7.5).argmin()
    assert float(output_of(mapped, "xarray")) == result["lyapunov"][nearest]


def test_the_csv_columns(mapped):
    [header] = examples("results.md", "csv")
    assert mapped.call("show map.h5 --csv").stdout.startswith(header)


@pytest.mark.parametrize(
    "line",
    [
        f"--omega 1 --delta 0.3 --x0 0:1:5 {BRIEF}",
        f"--omega 1:2:2 --continue omega --ensemble 2 {BRIEF}",
        """--equation "x'' = -x" --x0 1 --time 20""",
    ],
)
def test_every_dataset_scale_and_attribute_is_described(duffing, line):
    page = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", page, re.M))
    result = duffing.run(line)
    assert {*result, *result.attrs} <= set(re.findall(r"`(\w+)`", first_cells))
