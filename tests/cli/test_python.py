"""The Python package gives the command's numbers, under names and words."""

import logging
import pickle
import shlex
import shutil
import sys
import warnings

import h5py
import numpy as np
import pytest

from desk import needs_gnuplot
from harness import BUILD, ROOT, Result, is_sanitized

if is_sanitized():
    pytest.skip("Python has no sanitizer", allow_module_level=True)
pytest.importorskip("xarray")
sys.path.insert(0, str(BUILD / "python"))

import duffing as package

BRIEF = {"transient": 2, "periods": 8}
DECAY = "x' = -k*x"
STUDIES = {
    "point": {"omega": 1.88, **BRIEF},
    "chart": {"gamma": "1:2:3", "omega": "0.5:2:4", "delta": 0.1, **BRIEF},
    "chain": {"omega": "0.5:2.5:7", "ensemble": 2, "spread": 0.1, "continue": "omega", **BRIEF},
    "basins": {"omega": 1, "delta": 0.25, "gamma": "0.1,0.2", "x0": "-1:1:5", "v0": "-1:1:6"},
    "flow": {"equation": DECAY, "set": "k=1:2:3", "x0": 1, "time": 1},
    "follow": {"follow": "yes", "omega": "1:4:8", "delta": 0.1, "alpha": 1},
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore", package.DuffingWarning)


def flags(options):
    return shlex.join(f"--{name}={value}" for name, value in options.items())


def assert_holds(dataset, result):
    names = {name for name in result if not name.endswith("variable_name")}
    assert set(dataset.variables) == names
    for name in names:
        found = dataset[name]
        assert list(found.dims) == (result.dimensions[name] or list(found.dims))
        if found.dtype.kind != "U":
            assert found.dtype == (bool if name == "stable" else result[name].dtype)
            assert found.values.tobytes() == result[name].tobytes(), name
    for name, words in result.words.items():
        assert (dataset[name] == words).all()
    assert dataset.attrs["config"] == result.attrs["config"]


@pytest.mark.parametrize("study", STUDIES)
def test_a_run_and_its_file_have_the_commands_datasets(duffing, backend, study, tmp_path):
    sweep = package.run(**STUDIES[study], backend=backend)
    assert not list(tmp_path.iterdir())
    result = duffing.run(flags(STUDIES[study]))
    assert_holds(sweep, result)
    assert_holds(package.open(result.path), result)
    assert_holds(package.run(**STUDIES[study], output=tmp_path / "own.h5"), result)
    assert_holds(sweep, Result(tmp_path / "own.h5"))


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/fixtures/*.h5")), ids=lambda p: p.stem)
def test_a_released_file_opens_whole(path):
    assert_holds(package.open(path), Result(path))


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(1).uniform(0.5, 2, 50),
        np.linspace(0.1, 3, 30)[::-3],
        np.float32([0.1, 0.7]),
        [2, 1, 2],
        range(1, 3),
        [1 / 3],
        (5e-324, -0.0),
    ],
    ids=lambda values: f"{type(values).__name__}{len(values)}",
)
def test_an_array_is_an_axis_to_the_bit_and_in_its_order(values):
    expected = np.array(values, float)
    for sweep in (
        package.run(omega=1, x0=values, **BRIEF, **to) for to in ({}, {"output": "a.h5"})
    ):
        assert sweep.x0.values.tobytes() == expected.tobytes()
        last = package.run(omega=1, x0=expected[-1], **BRIEF)
        assert (sweep.state[-1] == last.state).all()


def test_axes_come_in_the_order_of_the_keywords_and_words_select():
    sweep = package.run(x0=[1, 2], k=[1, 2, 3], equation=DECAY, time=1, transient=0)
    assert sweep.lyapunov.dims == ("x0", "k")
    assert sweep.state.sel(variable="x", k=3, x0=2) == pytest.approx(2 * np.exp(-3))
    chain = package.run(omega=[1, 2], continue_="omega", **BRIEF)
    assert chain.amplitude.sel(direction="down").dims == ("omega",)


def test_a_keyword_is_an_option_or_else_the_equations_own():
    equation = "x' = -(tol + Omega + size + y + lambda + ω0)*x"
    own = {"Omega": 2, "size": 4, "y": 8, "lambda_": 16, "ω0": 32}
    sweep = package.run(equation=equation, tol=1e-10, set={"tol": 1}, time=0.1, x0=1, **own)
    assert sweep.lyapunov == pytest.approx(-63)
    assert "--tol = 1e-10" in sweep.config


def test_a_config_lists_a_table_and_measures_are_taken(tmp_path):
    (tmp_path / "a.ini").write_text(f"equation = {DECAY}\ntime = 2\ntransient = 0\nk = 7")
    table = {"k": [1, 2], "x0": np.array([3, 1 / 3])}
    sweep = package.run(
        "a.ini", points=table, measure={"end": "last(x)"}, settle=False, seed=2**64 - 1
    )
    assert sweep.x0.values.tolist() == [3, 1 / 3]
    assert sweep.end.values == pytest.approx([3 * np.exp(-2), np.exp(-4) / 3])
    assert f"seed = {2**64 - 1}" in sweep.config


def test_follow_gives_a_table_with_its_kinds():
    table = package.follow(equation="x' = r - x^2", r=np.linspace(-1, 1, 9), x0=1, time=50)
    assert table.r[table.kind == "fold"].item() == pytest.approx(0, abs=1e-8)
    assert "r" in table.coords
    assert (table.state[table.stable] > -1e-6).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "omega is required"),
        ({"omega": "3:1:5"}, "omega=3:1:5: a range is FROM:TO:COUNT and must rise"),
        ({"omega": 1, "perods": 5}, "did you mean periods"),
        ({"equation": DECAY, "k": 1, "time": 1, "target_eror": 5}, "did you mean target_error"),
        ({"equation": "x' = 2x", "time": 1}, r"\^"),
        ({"omega": [1, np.nan]}, "index 1 is not a finite"),
        ({"omega": []}, "empty"),
        ({"omega": np.ones((2, 2))}, "one dimension"),
        ({"omega": 1j}, "real number"),
        ({"omega": {1, 2}}, "real number"),
        ({"omega": np.ma.array([1, 2], mask=[0, 1])}, "masked"),
        ({"omega": "1\0"}, "null"),
        ({"omega": 1, "periods": [5, 6]}, "single number"),
        ({"omega": 1, "output": False}, "output takes a path"),
        ({"omega": [10**400]}, "real number"),
        ({"omega": 1, "title": "a"}, "duffing.plot"),
    ],
)
def test_bad_input_raises_a_value_error_with_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        package.run(**options)


def test_files_that_fail_raise_their_own_errors(tmp_path):
    with pytest.raises(OSError, match="is a directory"):
        package.run(omega=1, output=tmp_path)
    with pytest.raises(FileNotFoundError):
        package.open("none.h5")
    with pytest.raises(ValueError, match="not a result file"):
        package.open(__file__)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    (tmp_path / "home/a.ini").write_text("omega = 2")
    package.run(config="~/a.ini", output="~/a.h5", measure=[], set={"x0": None}, **BRIEF)
    assert "omega = 2" in package.open("~/a.h5").config
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_warnings_are_pythons_at_the_callers_line_and_notes_are_logged(caplog):
    with pytest.warns(package.DuffingWarning, match="escaped") as heard:
        package.run(omega=1, beta=-1, poincare=5000)
    assert heard[0].filename == __file__
    assert [(name, level) for name, level, _ in caplog.record_tuples] == [
        ("duffing", logging.WARNING)
    ]
    package.run(omega=1, poincare=5000, quiet=True)
    assert len(caplog.records) == 1


def test_a_file_is_read_as_it_is_used_and_never_mixed_with_another(monkeypatch):
    whole = package.run(gamma="1:2:5", omega="0.5:2:7", **BRIEF, output="a.h5")
    monkeypatch.setattr(sys.modules["duffing._dataset"], "SLAB", 40)
    parts = [
        {"gamma": 3},
        {"gamma": slice(None, None, -2), "omega": slice(1, None, 3)},
        {"omega": [5, 0], "poincare_time": -1, "variable": 1},
        {"omega": slice(0)},
    ]
    for part in parts:
        assert (
            pickle.loads(pickle.dumps(package.open("a.h5"))).isel(part).identical(whole.isel(part))
        )
    lazy = package.open("a.h5")
    package.run(gamma="1:3:5", omega="0.5:2:7", **BRIEF, output="a.h5")
    with pytest.raises(OSError, match="replaced"):
        lazy.lyapunov.load()
    assert whole.gamma[-1] == 2


def pictures(figures):
    return [figure.data for figure in figures]


@needs_gnuplot
@pytest.mark.parametrize("study", ["point", "chart", "chain", "basins", "follow"])
def test_the_figures_are_the_commands(duffing, study, tmp_path):
    sweep = package.run(**STUDIES[study])
    figures = package.plot(sweep.transpose(*list(sweep.dims)[::-1]), format="svg")
    assert not list(tmp_path.iterdir())
    duffing.call(f"{flags(STUDIES[study])} --format svg")
    drawn = {path.name: path.read_bytes() for path in tmp_path.glob("plots/*")}
    assert dict(figures) == drawn != {}


@needs_gnuplot
def test_a_selection_is_drawn_as_a_sweep_of_its_own(tmp_path):
    sweep = package.run(omega=[1, 1.5, 2, 2.5], **BRIEF, output="a.h5")
    shutil.copy("a.h5", "b.h5")
    options = {"figure": "lyapunov", "size": (300, 200), "yrange": (None, 1)}
    part = package.plot(sweep.sel(omega=slice(1.2, 3)), **options)
    assert pictures(part) == pictures(
        package.plot(package.run(omega=[1.5, 2, 2.5], **BRIEF), **options)
    )
    [figure] = package.plot("b.h5", at={"omega": 2}, figure="portrait", plots="out")
    assert figure._repr_png_() == (tmp_path / "out/b-omega=2-portrait.png").read_bytes()
    sweep["twice"] = 2 * sweep.amplitude
    assert b"twice" in package.plot(sweep, y="twice", format="svg")[0].data
    with pytest.raises(ValueError, match="does not fit"):
        package.plot(sweep.sel(variable="x"))
    with pytest.raises(ValueError, match="must stay whole"):
        package.plot(package.run(omega=[1, 2, 3], continue_="omega", **BRIEF).isel(omega=[1, 2]))


@needs_gnuplot
@pytest.mark.parametrize(
    ("study", "dimension", "part"),
    [
        *(("chain", name, [1, 0]) for name in ("direction", "member", "variable", "exponent")),
        ("point", "poincare_time", slice(3)),
        ("follow", "point", slice(None, None, 2)),
        ("basins", "x0", slice(3)),
    ],
)
def test_a_selection_that_would_be_drawn_wrongly_is_refused(study, dimension, part):
    sweep = package.run(**STUDIES[study])
    with pytest.raises(ValueError, match=f"{dimension}.* must stay whole"):
        package.plot(sweep.isel({dimension: part}))


@needs_gnuplot
def test_the_figure_of_a_damaged_file_comes_with_a_warning():
    package.run(omega=[1, 2], **BRIEF, output="a.h5")
    with h5py.File("a.h5", "r+") as file:
        file["lyapunov"][0] += 1
    with pytest.warns(package.DuffingWarning, match="do not trust 1 of its 2 points"):
        package.plot("a.h5", figure="lyapunov", xrange=np.array([1, 2]))
