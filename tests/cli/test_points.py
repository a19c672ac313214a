"""--points: a point for each row of a table."""

import shutil

import h5py
import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose, assert_array_equal

from desk import LINE, MAPS, POINT, Desk, needs_gnuplot
from harness import BRIEF, DOUBLE_WELL, Result, assert_same_bits, printed, typed
from test_devices import needs_mpi, run_on_ranks
from test_file import XARRAY_ENGINES

PLAIN = "omega,gamma,x0\n1.25,0.5,-1\n2,7.5,0.25\n0.75,3,-0.125\n"
COLUMNS = {"omega": [1.25, 2, 0.75], "gamma": [0.5, 7.5, 3], "x0": [-1, 0.25, -0.125]}
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")
SPRING = "--transient 0 --time 2 " + typed("x'' = -k*x")


def table(duffing, content=PLAIN, name="t.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    (duffing.folder / name).write_bytes(data)
    return f"--points {name}"


def table_of(duffing, **columns):
    rows = (",".join(map(repr, row)) for row in np.transpose([*columns.values()]).tolist())
    return table(duffing, "\n".join([",".join(columns), *rows]))


def each_line(change, text=PLAIN):
    return "".join(f"{change(i, line)}\n" for i, line in enumerate(text.splitlines()))


def quoted(text, separator):
    return each_line(lambda _, line: '"' + line.replace(separator, '","') + '"', text)


@pytest.mark.parametrize(
    "model", ["", typed("x'' = -0.1*x' - x^3 + gamma*sin(omega*t)")], ids=["built-in", "typed"]
)
def test_a_row_has_the_bits_of_its_point_on_a_grid(duffing, backend, model):
    duffing.backend = backend
    found = duffing.run(f"{model} {table(duffing)} {BRIEF}")
    axes = " ".join(f"--{name}={','.join(map(str, values))}" for name, values in COLUMNS.items())
    grid = duffing.run(f"{model} {axes} {BRIEF}")
    assert "attractor" not in found
    for row in range(3):
        due = grid.at(omega=row, gamma=row, x0=row)
        due.pop("attractor", None)
        assert_same_bits(found.at(row=row), due)


def test_columns_replace_defaults_and_feed_derived_starts(duffing):
    k, energy = np.array([1, 4, 0.25]), np.array([2, 0.5, 1])
    model = typed("k = 9; E = 1; w = sqrt(k); x'' = -w^2*x; dx0 = sqrt(2*E)")
    result = duffing.run(f"{model} {table_of(duffing, k=k, E=energy)} --transient 0 --time 2")
    due = np.sqrt(2 * energy / k) * np.sin(2 * np.sqrt(k))
    assert_allclose(result["state"][:, 0], due, atol=1e-7)


SPELLINGS = {
    "bom": "\ufeff" + quoted(PLAIN, ","),
    "utf-16": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "cr": PLAIN.replace("\n", "\r"),
    "semicolons": SEMICOLONS,
    "semicolons and points": PLAIN.replace(",", ";"),
    "quoted commas": quoted(SEMICOLONS, ";"),
    "tabs and commas": SEMICOLONS.replace(";", "\t"),
    "sep": "\ufeffsep=;\r\n" + SEMICOLONS,
    "padded": PLAIN.replace(",", "\u00a0,\t"),
    "empty edges": each_line(lambda _, line: f",{line},,", f",,\n{PLAIN},,\n") + "\n\n",
    "title": f'Run of 3 May;;\n"by A; B";;\n;;\n{SEMICOLONS}',
    "comments": "# measured, twice\n" + PLAIN.replace("\n2,", "\n#3,1,1\n\n2,"),
    "numpy": "# " + PLAIN.replace(",", "  "),
    "greek": PLAIN.replace("omega,gamma,x0", "Ω,\u03b3,x₀").replace("-", "\u2212"),
    "capitals": PLAIN.upper(),
    "exponents": PLAIN.replace("1.25", "125E-2").replace("7.5", "+.75d1"),
    "pandas index": each_line(lambda i, line: f"{i - 1 if i else ''},{line}"),
    "r index": each_line(lambda i, line: f'"{i or ""}",{line}'),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_table_is_read_however_it_was_saved(duffing, name):
    result = duffing.run(f"{table(duffing, SPELLINGS[name])} {BRIEF}")
    assert {column: result[column].tolist() for column in COLUMNS} == COLUMNS
    assert ("left out as an index" in result.stderr) == name.endswith("index")


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("omega,x0\n1.250,0", False),
        ("omega;x0\n1,250;0", False),
        ("omega;x0\n1.250;0.5", False),
        ("omega\tx0\n1,250\t0,5", False),
        ("omega\tx0\n1.250\t0", True),
        ("sep=;\nomega\n1,25", False),
    ],
)
def test_the_table_tells_decimals_from_thousands(duffing, text, warns):
    result = duffing.run(f"{table(duffing, text)} {BRIEF}")
    assert result["omega"].tolist() == [1.25]
    assert ("thousands" in result.stderr) == warns


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", "", "t.csv:1: the header is missing"),
        ("1,2\n3,4", "", "t.csv:1: the header is missing"),
        ("omega,x0\n", "", "t.csv:1: there are no rows"),
        ("omega,x0\n1,2\n1,", "", "t.csv:3: column 2 (x0): the cell is empty"),
        ("omega\n1\n\n2", "", "t.csv:3: column 1 (omega): the cell is empty"),
        ("omega,x0\n1", "", "t.csv:2: column 2 (x0): the cell is missing"),
        ("omega,x0\n1,2,3", "", 't.csv:2: column 3: "3" has no name'),
        ("omega\n1,5", "", "sep=;"),
        (",omega\n0.5,1", "", 't.csv:2: column 1: "0.5" has no name'),
        ("omega,x0\n1,2\n#N/A,2", "", 't.csv:3: column 1 (omega): "#N/A" is not a number'),
        *(
            (f"omega;x0\n1;{cell}", "", f't.csv:2: column 2 (x0): "{cell}" is not a number')
            for cell in ("nan", "inf", "0x10", "5%", "1/3", "1 250", "1.250,5", "1e", "-", "10²")
        ),
        ("omega\n1e999", "", "too large"),
        ('omega\n"1', "", "t.csv:2: column 1 (omega): the closing quote"),
        ("omega;x0\n1.250;0", "", "t.csv:2: column 1 (omega): 1.250 is ambiguous"),
        ('omega,x0\n"1,250",0', "", "t.csv:2: column 1 (omega): 1,250 is ambiguous"),
        ("omega;x0\n0,5;1.250", "", "t.csv:2: column 2 (x0): 1.250 is ambiguous beside"),
        ("omega (1/s),x0\n1,2", "", 't.csv:1: column 1: "omega (1/s)" is no name'),
        ("omega,Ω\n1,2", "", "t.csv:1: column 2 (omega): omega is repeated"),
        ("omega,k\n1,2", "", "t.csv:1: column 2 (k): the built-in equation has no such name"),
        ("omega\n1\n0\n2", "", "t.csv:3: column 1 (omega): omega must be positive"),
        ("omega,noise\n1,0\n1,-1", "", "t.csv:3: column 2 (noise): noise must be at least 0"),
        (PLAIN, "--gamma 2", "t.csv:1: column 2 (gamma): gamma is set by --gamma as well"),
        (PLAIN, "--follow --delta 0.1:1:4", "does not apply to duffing follow"),
        (PLAIN, "--continue row", "t.csv:1: column 3 (x0): under --continue row"),
        ("omega\n2\n1", "--continue omega", "t.csv:1: column 1 (omega): it must rise"),
        (PLAIN, "--output t.csv", "would replace the table"),
        ("k\n1", f"{SPRING} --set k=2", "t.csv:1: column 1 (k): k is set by --set k as well"),
        ("k,c\n1,2", SPRING, "t.csv:1: column 2 (c): c is set, but the equation does not use it"),
        ("k,x\n1,2", SPRING, "t.csv:1: column 2 (x): x is a variable"),
        ("period\n1", typed("x' = period") + " --time 1", "column 1 (period): period cannot be"),
    ],
)
def test_what_makes_no_sense_is_refused_in_its_place(duffing, text, flags, message):
    assert message in duffing.call(f"{table(duffing, text)} --no-plot {flags}", status=2).stderr
    assert duffing.files() == ["t.csv"]


def test_rows_take_their_place_among_the_axes(duffing):
    others = "--ensemble 2 --spread 0.1 --transient 2 --periods 8"
    result = duffing.run(f"--delta 0.1,0.2 {table(duffing)} --beta 1:2:2 {others}")
    assert result.dimensions["lyapunov"] == ["delta", "row", "beta", "member"]
    grid = duffing.run(f"--delta 0.1,0.2 --beta 1:2:2 --omega 2 --gamma 7.5 --x0 0.25 {others}")
    assert_same_bits(result.at(row=1), grid.at())


@pytest.mark.parametrize("name", ["row", "omega"])
def test_a_chain_runs_along_the_rows(duffing, name):
    result = duffing.run(f"{table_of(duffing, omega=[1, 1.5, 2])} --continue {name} {BRIEF}")
    grid = duffing.run(f"--omega 1,1.5,2 --continue omega {BRIEF}")
    assert_same_bits(result.at(row=0), grid.at(omega=0) | {"omega": grid["omega"][0]})


def test_each_row_has_its_own_basins(duffing):
    starts = f"{DOUBLE_WELL} --x0 -1:1:4 --transient 60 --periods 20"
    result = duffing.run(f"{table_of(duffing, gamma=[0.2, 0.1])} {starts}")
    assert_same_bits(result, duffing.run(f"--gamma 0.2,0.1 {starts}"))


def test_a_configs_table_lies_beside_it_and_a_flags_table_replaces_its_values(duffing):
    (duffing.folder / "in").mkdir()
    table(duffing, name="in/t.csv")
    (duffing.folder / "in/a.ini").write_text("points = t.csv\n")
    (duffing.folder / "b.ini").write_text("gamma = 1:2:5\n")
    (duffing.folder / "c.ini").write_text("gamma = 1\npoints = in/t.csv\n")
    assert_same_bits(
        duffing.run(f"in/a.ini {BRIEF}"), duffing.run(f"b.ini --points in/t.csv {BRIEF}")
    )
    assert "set on line 1 of c.ini as well" in duffing.call("c.ini", status=2).stderr


def repeated(duffing, result):
    (duffing.folder / "t.csv").unlink()
    (duffing.folder / "again.ini").write_text(duffing.call(f"show {result.path} --config").stdout)
    return duffing.run("again.ini")


def test_constants_may_be_called_points_and_row(duffing):
    config = "equation = x' = points + row\npoints = 3;three\ntime = 1\ntransient = 0\n"
    (duffing.folder / "own.ini").write_text(config)
    result = duffing.run(f"own.ini {table_of(duffing, row=[5, 7])}")
    assert result.dimensions["state"] == ["row_", "variable"]
    assert_allclose(result["state"][:, 0], [8, 10])
    assert_same_bits(repeated(duffing, result), result)


def test_the_file_alone_repeats_the_run(duffing):
    result = duffing.run(f"--delta 0.1,0.2 {table(duffing, SEMICOLONS)} --beta 1:2:2 {BRIEF}")
    assert repeated(duffing, result).path.read_bytes() == result.path.read_bytes()
    (duffing.folder / "summary.ini").write_text(result.attrs["config"])
    assert "show FILE --config" in duffing.call("summary.ini", status=2).stderr


@pytest.mark.heavy
@pytest.mark.thorough
def test_a_table_beyond_a_configs_limit_is_repeated_too(duffing):
    names = ["omega", "delta", "alpha", "beta", "gamma", "phase", "x0", "v0"]
    columns = dict(zip(names, np.random.default_rng(1).uniform(0.5, 1, (8, 120_000)), strict=True))
    brief = "--transient 0 --periods 1 --steps 8 --lyapunov none"
    result = duffing.run(f"{table_of(duffing, **columns)} {brief}")
    assert_same_bits(result, columns)
    assert_same_bits(repeated(duffing, result), result)
    assert (duffing.folder / "again.ini").stat().st_size > 16e6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("points = {\nomega\n1\n", "a.ini:1: points: the table has no end"),
        ("\npoints = {\nomega\nx\n1\n}", 'a.ini:4: column 1 (omega): "x" is not'),
        ("points = {\nomega\n1\n}\nperiods = 0", "a.ini:5: periods"),
    ],
)
def test_a_table_in_a_config_keeps_its_lines(duffing, text, message):
    (duffing.folder / "a.ini").write_text(text)
    assert message in duffing.call("a.ini", status=2).stderr


@pytest.mark.parametrize("engine", XARRAY_ENGINES)
def test_xarray_sees_the_columns_as_coordinates(duffing, engine):
    with xarray.open_dataset(duffing.run(f"{table(duffing)} {BRIEF}").path, engine=engine) as data:
        assert set(data.lyapunov.coords) == {"row", *COLUMNS}
        assert_array_equal(data.lyapunov.gamma, COLUMNS["gamma"])


def test_show_lists_the_columns_and_picks_rows_by_them(duffing):
    path = duffing.run(f"{table(duffing)} {BRIEF}").path
    header, *rows = (line.split(",") for line in duffing.call(f"show {path} --csv").stdout.split())
    assert header[:5] == ["row", *COLUMNS, "lyapunov"]
    assert not [name for name in header if name.endswith("_")]
    assert rows[1][:4] == ["1", "2", "7.5", "0.25"]
    for at, row in {"row=2": 2, "omega=1.1": 0, "omega=1.1,gamma=3": 2}.items():
        assert printed(duffing.call(f"show {path} --at {at}").stdout, "at").startswith(
            f"row = {row}"
        )


@pytest.mark.parametrize("name", ["a.h5", "a.h5.partial"])
@pytest.mark.parametrize("number", [5, np.nan])
def test_damaged_rows_are_noticed_and_mended(duffing, name, number):
    line = f"{table(duffing)} {BRIEF}"
    sound = duffing.run(line)
    with h5py.File(shutil.copy(sound.path, duffing.folder / name), "r+") as file:
        file["gamma"][1] = number
        if name.endswith("partial"):
            del file.attrs["backend"]
            file["status"][-1] = 3
    assert "damaged" in duffing.call(f"show {name}", status=int(np.isnan(number))).stderr
    duffing.call(f"{line} --backend cpu --no-plot --output a.h5 --resume")
    assert (duffing.folder / "a.h5").read_bytes() == sound.path.read_bytes()


def test_a_run_resumes_only_with_the_same_rows(duffing):
    sound = duffing.run(f"{table(duffing)} {BRIEF}")
    with h5py.File(shutil.copy(sound.path, duffing.folder / "a.h5.partial"), "r+") as file:
        del file.attrs["backend"]
        file["status"][-1] = 3
    line = f"{BRIEF} --no-plot --output a.h5 --resume"
    other = table(duffing, PLAIN.replace("7.5", "7.6"))
    assert "cannot resume" in duffing.call(f"{other} {line}", status=2).stderr
    assert "2 of 3 points done" in duffing.call(f"{table(duffing, SEMICOLONS)} {line}").stderr
    assert_same_bits(Result(duffing.folder / "a.h5"), sound)


@needs_mpi
def test_ranks_get_the_rows(duffing):
    omega, x0 = np.random.default_rng(2).uniform(1, 2, (2, 400))
    line = f"{table_of(duffing, omega=omega, x0=x0)} --periods 100 --backend cpu"
    run_on_ranks(duffing.folder, 3, line, DUFFING_TILE=16)
    assert_same_bits(Result(duffing.folder / "shared.h5"), duffing.run(line))


ALONG = np.linspace(1, 2, 40)
SHUFFLED = np.random.default_rng(3).uniform(1, 2, (7, 40))
SCATTER = {"scatter", "lyapunov-scatter", "extremes"}
MANY = dict(zip(["omega", "gamma", "alpha", "beta", "phase", "x0", "v0"], SHUFFLED, strict=True))


@needs_gnuplot
@pytest.mark.parametrize(
    ("columns", "flags", "figures"),
    [
        ({"omega": [1.5]}, "", POINT),
        ({"omega": SHUFFLED[0]}, "", LINE),
        ({"omega": ALONG, "gamma": np.sin(5 * ALONG)}, "", LINE),
        ({"omega": 2 + np.cos(6 * ALONG), "gamma": np.sin(6 * ALONG)}, "", LINE),
        ({"omega": SHUFFLED[0], "gamma": 100 ** SHUFFLED[1] / 1000}, "", SCATTER),
        (MANY, "", SCATTER),
        (MANY, "--lyapunov none", {"scatter"}),
        (MANY, "--delta 0.1:0.2:3", MAPS),
        ({"omega": ALONG[::-1]}, "--continue row", LINE | {"hysteresis"}),
    ],
)
def test_the_figures_suit_the_table(tmp_path, columns, flags, figures):
    desk = Desk(tmp_path)
    desk.run(f"{table_of(desk, **columns)} {flags}")
    assert desk.figures() == figures
    desk.call("plot", "r.h5", "--format", "term")


@needs_gnuplot
def test_a_curve_is_drawn_against_its_rising_column(tmp_path):
    desk = Desk(tmp_path)
    desk.run(table_of(desk, gamma=np.sin(5 * ALONG), omega=ALONG))
    label = "forcing frequency ω (rad per unit time), with \u03b3 from the table"
    assert label in desk.texts("lyapunov")
