"""The options that choose what a figure shows, and the figures of measures."""

import os
import shlex
import shutil
import struct

import h5py
import numpy as np
import pytest

from desk import GNUPLOT, LINE, WHITE, Desk, cells, has_colour, needs_gnuplot
from harness import DOUBLE_WELL, execute

pytestmark = needs_gnuplot

SWEEP = "--omega 1:2:21 --delta 0.3 --alpha 1"
CHART = "--omega 1:2:6 --gamma 1:2:4 --delta 0.3 --alpha 1"
POWER = '--measure "P = mean(delta*v^2)"'


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, PATH=f"{tmp_path / 'bin'}:{os.environ['PATH']}")


def plot(desk, flags, **options):
    return desk.call("plot", "r.h5", "--format", "svg", *shlex.split(flags), **options)


def blocks(desk, figure, stem="r"):
    """Of a script's data, each as [row, column]."""
    text = (desk.folder / f"plots/{stem}-{figure}.dat").read_text()
    return [np.loadtxt(block.splitlines(), ndmin=2) for block in text.split("\n\n\n")]


def script(desk, figure):
    return (desk.folder / f"plots/r-{figure}.gp").read_text()


@pytest.mark.parametrize(
    ("name", "dataset", "entry"),
    [("time_run", "time_run", ...), ("spectrum_1", "spectrum", 1), ("state_v", "state", 1)],
)
def test_any_dataset_is_a_curve(desk, name, dataset, entry):
    desk.run(f"{SWEEP} --y {name} --script")
    curve = blocks(desk, f"{name}-vs-omega")[0]
    assert curve.T.tolist() == [list(desk.read("omega")), list(desk.read(dataset)[:, entry])]


def test_datasets_against_each_other_are_dots(desk):
    desk.run(f"{CHART} --x amplitude --y lyapunov --color gamma --script")
    [dots] = blocks(desk, "lyapunov-vs-amplitude-by-gamma")
    wanted = [desk.read("amplitude"), desk.read("lyapunov"), np.tile(desk.read("gamma"), 6)]
    assert dots.T.tolist() == [list(each.flat) for each in wanted]


def test_an_axis_as_the_colour_gives_a_family_of_curves(desk):
    desk.run(f"{CHART} --x gamma --y amplitude --color omega --script")
    curves = blocks(desk, "amplitude-vs-gamma-by-omega")[::2]  # each is followed by its marks
    assert [list(curve[:, 1]) for curve in curves] == desk.read("amplitude").tolist()
    assert "ω = 1.2" in desk.texts("amplitude-vs-gamma-by-omega")


def test_a_chart_has_its_axes_where_they_are_named_and_its_colours_in_their_range(desk):
    desk.run(f"{CHART} --x gamma --color amplitude --crange 1:")
    light = cells(desk.image("amplitude-map"), 4, 6).sum(axis=-1).ravel()
    values = desk.read("amplitude").T.ravel()
    assert (np.diff(light[values.argsort()]) >= 0).all()
    assert (values < 1).sum() > 1
    assert list(light == light.min()) == list(values < 1)


def test_a_stopped_point_shows_its_time(desk):
    flags = """--equation "x' = a; when x > 1: stop" --set a=1:4:4 --set x0=0:0.5:3 --time 9"""
    desk.usual = ""
    desk.run(f"{flags} --transient 0 --x a --color time_run")
    light = cells(desk.image("time_run-map"), 4, 3).sum(axis=-1)
    assert (desk.read("status") == 4).all()
    assert (np.diff(light, axis=0) < 0).all()
    assert "stopped" not in desk.texts("time_run-map")


def test_a_range_goes_wherever_its_quantity_does(desk):
    desk.run(f"{SWEEP} --xrange 1.25:1.5 --yrange=-2:3 --xlabel rate --script")
    assert script(desk, "bifurcation").count("set xrange [1.25:1.5]") == 3
    assert script(desk, "bifurcation").count("set yrange [-2:3]") == 1
    assert "set xrange [1.25:1.5]" in script(desk, "lyapunov")
    assert "[-2:3]" not in script(desk, "lyapunov")
    assert "[1.25:1.5]" not in script(desk, "extremes")
    assert {figure for figure in LINE if "rate" in desk.texts(figure)} == LINE - {"extremes"}


@pytest.mark.parametrize("kept", [0, 8])
def test_a_zoom_has_every_point_within_it(desk, kept):
    """Each of the 250 values there has a section of its own, though the whole has four to a bin."""
    desk.run(f"--omega 1:2:4001 --delta 0.5 --transient 0 --periods 8 --poincare {kept} --no-plot")
    with h5py.File(desk.folder / "r.h5", "r+") as file:
        heights = np.where(np.arange(4001) % 2, 10.25, 10.75)
        file["poincare" if kept else "state"][..., 0] = heights[:, None] if kept else heights
    plot(desk, "--figure bifurcation --xrange 1.500125:1.562625 --yrange 10:11")
    inked = ~has_colour(desk.image("bifurcation"), WHITE)
    lower = inked[: len(inked) // 2].any(axis=0)
    assert np.count_nonzero(np.diff(lower)) == 249
    assert (lower != inked[len(inked) // 2 :].any(axis=0)).all()


def test_a_logarithmic_axis_leaves_out_what_is_not_positive(desk):
    desk.run("--gamma=-1,0,1,10,100 --omega 1:2:2 --color amplitude --xrange log")
    assert len(np.unique(desk.image("amplitude-map")[0], axis=0)) == 3
    assert {"1", "10", "100"} <= set(desk.texts("amplitude-map"))


def test_a_range_of_time_repeats_the_run_there(desk):
    desk.run("--omega 1.88 --transient 5 --poincare 50 --y x --xrange 3:8 --script")
    [curve] = blocks(desk, "x-vs-t")
    whole = dict(curve[curve[:, 0] % 1 == 0])
    assert list(whole) == [4, 5, 6, 7, 8]
    assert [whole[t] for t in (6, 7, 8)] == list(desk.read("poincare")[:3, 0])


def test_several_files_share_a_figure(desk):
    desk.run("--omega 1.5:3:7 --delta 0.5 --no-plot")
    shutil.move(desk.folder / "r.h5", desk.folder / "a_1.h5")
    desk.run(f"{SWEEP} --no-plot")
    plot(desk, "a_1.h5 --y amplitude --script")
    first, _, second, _ = blocks(desk, "amplitude-vs-omega", "r+a_1")
    assert list(first[:, 1]) == list(desk.read("amplitude"))
    assert list(second[:, 0]) == list(np.linspace(1.5, 3, 7))
    picture = (desk.folder / "plots/r+a_1-amplitude-vs-omega.svg").read_text()
    assert ">a_1<" in picture


@pytest.mark.parametrize(
    ("flags", "figure"),
    [
        (f"{SWEEP} --figure bifurcation", "x-vs-omega"),
        (CHART, "lyapunov-map"),
        ("--omega 1", "v-vs-x"),
        ("--omega 1:2:5 --delta 0.3 --follow --max-period 1", "amplitude-vs-omega"),
    ],
)
def test_each_kind_of_result_can_be_compared(desk, flags, figure):
    desk.run(f"{flags} --no-plot")
    shutil.copy(desk.folder / "r.h5", desk.folder / "s.h5")
    plot(desk, "s.h5 " + flags.partition(SWEEP)[2])
    assert desk.files() == [f"r+s-{figure}.svg"]
    assert ">s<" in (desk.folder / f"plots/r+s-{figure}.svg").read_text()


@pytest.mark.parametrize(("size", "pixels"), [("640x480", (640, 480)), ("3.4x2.4in", (680, 480))])
def test_the_size(desk, size, pixels):
    desk.run(f"{SWEEP} --format png --figure lyapunov --size {size}")
    assert desk.files() == ["r-lyapunov.png"]
    assert (
        struct.unpack_from(">II", (desk.folder / "plots/r-lyapunov.png").read_bytes(), 16) == pixels
    )


@pytest.mark.parametrize(
    "flags", [SWEEP, f"{CHART} --color amplitude", "--omega 1:9:4:log --gamma 1:2:3"]
)
def test_a_script_draws_its_figure_again_and_keeps_text_as_text(desk, flags):
    text = "phase-a_b^2 `:>ran` \"q\" 'r' @s $1 {t} \\n & <é> #9"
    desk.run(f"{flags} --no-plot")
    (desk.folder / "r.h5").rename(desk.folder / "<a `:>ran` 'b'.h5")
    words = ["--format", "svg", "--script", "--title", text, "--xlabel", text]
    desk.call("plot", "<a `:>ran` 'b'.h5", *words)
    first = min((desk.folder / "plots").glob("*.gp"))
    picture = first.with_suffix(".svg")
    drawn = picture.read_bytes()
    for folder in (desk.folder, first.parent):
        picture.unlink()
        done = execute([GNUPLOT, "-d", f"./{first.relative_to(folder)}"], cwd=folder)
        assert (done.stderr, picture.read_bytes()) == ("", drawn)
    assert len(first.read_text().splitlines()) < 80
    picture.rename(desk.folder / "plots/r-again.svg")
    assert desk.texts("again").count(text) == 2
    assert list(desk.folder.rglob("ran")) == []


def test_a_config_takes_the_options_but_leaves_an_equation_its_names(desk):
    lines = ["equation = x' = size - x", "size = 1:2:3", "time = 5", "y = x", "--size = 600x400"]
    (desk.folder / "c.ini").write_text("\n".join([*lines, "title = 50% of a;b # remark"]))
    desk.usual = ""
    desk.run("c.ini")
    assert desk.svg("x-vs-size").get("viewBox") == "0 0 600 400"
    assert "50% of a;b" in desk.texts("x-vs-size")
    assert "title" not in desk.call("show", "r.h5", "--config").stdout


def test_a_count_may_have_the_name_of_an_option(duffing):
    lines = ["equation = for i in 1..size: x[i]' = -x[i]", "size = 3", "time = 1"]
    (duffing.folder / "c.ini").write_text("\n".join(lines))
    assert duffing.run("c.ini")["state"].shape == (3,)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--y amplitud", "did you mean amplitude?"),
        ("--x 1", "a start is set as x0"),
        ("--x gamma", "gamma is not swept"),
        ("--y poincare", "a series of numbers"),
        ("--color spectrum", "such as spectrum_0"),
        ("--y lyapunov --lyapunov none", "no dataset lyapunov"),
        ("--xrange 2:1", "must rise"),
        ("--xrange 1:2:30", "write FROM:TO"),
        ("--yrange 0:1:log", "must be positive"),
        ("--size 4x3", "200 to 8000 pixels"),
        ("--size large", "write WxH"),
        ("--figure waterfall", "choose from portrait"),
        ("--figure lyapunov --y amplitude", "cannot take --y amplitude"),
        ("--script --format term", "--script is for pictures"),
        ("--title", "the value is missing"),
    ],
)
def test_a_bad_option_is_refused_before_the_run(desk, flags, cause):
    assert cause in desk.run(f"{SWEEP} {flags}", status=2).stderr
    assert [path.name for path in desk.folder.iterdir()] == ["bin"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--xrange 5:6", "--xrange lies outside the sweep"),
        ("--figure basins", "does not suit this result; it has"),
        ("--x t", "choose its point with --at"),
        ("--at omega=1 --x omega", "--at has fixed it"),
        ("--at omega=1 --y lyapunov", "a single point"),
        ("--at omega=1 --x t --xrange 900:", "outside the run"),
        ("r.h5 --figure extremes", "shows one result"),
    ],
)
def test_what_a_result_cannot_show_is_refused(desk, flags, cause):
    desk.run(f"{SWEEP} --no-plot")
    assert cause in plot(desk, flags, status=2).stderr
    assert desk.files() == []


def test_a_measure_is_drawn_on_its_error_band(desk):
    desk.run(f"{DOUBLE_WELL} --gamma 0.45:0.5:20 {POWER} --script")
    band, curve = blocks(desk, "P-vs-gamma")[:2]
    power, error = desk.read("P"), np.nan_to_num(desk.read("P_error"))
    assert list(curve[:, 1]) == list(power)
    assert band[:, 1:] == pytest.approx(np.c_[power - error, power + error])
    assert {"P = mean(δ·v²)", "± standard error"} <= set(desk.texts("P-vs-gamma"))


def test_a_measure_is_drawn_for_each_direction_and_over_the_members(desk):
    desk.run(f"--omega 1:2:9 --delta 0.1 --continue omega {POWER} --figure P --script")
    up, _, _, down = blocks(desk, "P-vs-omega")[:4][-4:]
    assert np.c_[up[:, 1], down[:, 1]].tolist() == desk.read("P").tolist()
    desk.run(f"--omega 1:2:5 --delta 0.1 --ensemble 6 --spread 3 {POWER} --figure P --script")
    band, mean = blocks(desk, "P-vs-omega")[:2]
    assert mean[:, 1] == pytest.approx(desk.read("P").mean(axis=1))
    assert band[:, 2] - mean[:, 1] == pytest.approx(desk.read("P").std(axis=1, ddof=1), abs=1e-12)


@pytest.mark.parametrize(
    ("flags", "figure"),
    [(CHART, "P-map"), ("--omega 1:2:5 --delta 0.3 --follow --max-period 1", "P-vs-omega")],
)
def test_charts_and_branches_have_their_measures(desk, flags, figure):
    desk.run(f"{flags} {POWER}")
    assert "P = mean(δ·v²)" in desk.texts(figure)


def test_indicators_are_drawn_and_sali_by_its_logarithm(desk):
    desk.run("--omega 1.88,5 --periods 200 --indicators sali,megno --script")
    assert "set logscale y" in script(desk, "sali-vs-omega")
    assert list(blocks(desk, "megno-vs-omega")[0][:, 1]) == list(desk.read("megno"))


def test_the_waterfall_has_its_ridge_at_the_forcing(desk):
    desk.run("--omega 1:2:5 --delta 0.5 --alpha 1 --beta 0 --periods 300 --power x --no-plot")
    plot(desk, "--figure power --yrange 0:4")
    light = desk.image("power").sum(axis=-1)
    ridge = cells(light[..., None], 5, len(light))[..., 0].argmax(axis=1) * 4 / len(light)
    assert ridge == pytest.approx(desk.read("omega"), abs=0.03)
    plot(desk, "--at omega=1.5 --y power --script")
    frequency, power = blocks(desk, "omega=1.5-power")[0].T
    assert frequency[power.argmax()] == pytest.approx(1.5, abs=0.03)


def test_hysteresis_has_the_range_of_a_typed_orbit(desk):
    """It circles x = -50 at the radius sqrt(mu), or rests there."""
    equation = "x' = (x+50)*g - y; y' = y*g + x + 50; g = mu - (x+50)^2 - y^2"
    desk.usual = "--time 100 --transient 100 --figure hysteresis --script"
    desk.run(f'--equation "{equation}" --set mu=-1,1,4 --x0 -49 --continue mu')
    curves = [block[:, 1] for block in blocks(desk, "hysteresis") if block.shape == (3, 2)]
    assert curves[-3] == pytest.approx([-50, -49, -48], abs=1e-3)
    assert curves[-1] == pytest.approx([-50, -51, -52], abs=1e-3)
    assert "least and greatest x" in desk.texts("hysteresis")


def test_an_attractor_keeps_its_colour_when_its_number_changes(desk):
    """The left well appears at a = 0.385, and takes the number 0 from the right one."""
    desk.usual = "--time 50 --transient 50 --figure shares"
    desk.run("""--equation "x' = x - x^3 - a" --set a=-0.7:0.7:8 --x0 -2:2:40""")
    shares, places = desk.read("attractor_fraction"), desk.read("attractor_state")[..., 0]
    assert places[0, 0] > 0 > places[3, 0]
    columns = cells(desk.image("shares"), 8, 400)
    right = has_colour(columns, columns[0, 0]).mean(axis=1)
    assert right == pytest.approx((shares * (places > 0)).sum(axis=1), abs=0.005)
    assert len(np.unique(columns.reshape(-1, 3), axis=0)) == 2
