"""Which figures are drawn, what they show, and how drawing fails."""
# ruff: noqa: RUF001 (the figures have Greek letters and true minus signs)

import re
import shutil

import h5py
import numpy as np
import pytest

from desk import (
    BLACK,
    GREY,
    LINE,
    MAIN,
    MAPS,
    POINT,
    SLATE,
    WHITE,
    YELLOW,
    Desk,
    cells,
    decode_png,
    has_colour,
    needs_gnuplot,
)
from harness import DOUBLE_WELL

WELL = f"{DOUBLE_WELL} --x0 1"
SOFT = "--delta 0.2 --alpha 1 --beta -1"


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
        (f"--omega 1 --x0 5:10:9 {SOFT}", LINE | {"basins"}),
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
    assert text.replace("\n", "").isprintable()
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
    assert "the point escaped, so" in desk.run("--omega 1 --beta -1 --gamma 5").stderr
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
def test_the_captions_of_the_extremes_stay_apart_in_text(desk):
    summary = desk.run(f"{WELL} --gamma 0.5,0.28 --periods 1000 --no-plot").stdout
    estimates = re.findall(r"(?:highest|lowest) (.+) at", summary)
    text = desk.call("plot", "r.h5", "--format", "term").stdout
    assert re.findall(r"lambda1 = (\S+ \+- \S+)", text) == estimates


@needs_gnuplot
def test_a_log_range_gets_a_log_axis(desk):
    desk.run("--gamma 0.1:10:20:log --omega 1")
    assert "0.1 0.2 0.5 1 2 5 10" in " ".join(desk.texts("lyapunov"))


def placed_texts(desk, figure):
    """Each text as (x, y, whether it is turned, its words), in pixels."""
    for group in desk.svg(figure).findall(".//{*}g[@transform]"):
        x, y = re.match(r"translate\((.+?),(.+?)\)", group.get("transform")).groups()
        turned = "rotate" in group.get("transform")
        yield float(x), float(y), turned, "".join(group.itertext()).strip()


SLOW = "--omega 1:2:30 --delta 0.0002 --alpha 1 --beta 0 --gamma 0.001 --periods 3000"


@needs_gnuplot
@pytest.mark.parametrize(
    ("flags", "figure"), [(SLOW, "lyapunov"), ("--omega 1:2:3 --gamma 0.1:0.2:4", "period-map")]
)
def test_long_numbers_leave_the_label_on_the_page(desk, flags, figure):
    desk.run(flags)
    height_of_a_letter = 15
    assert min(x for x, _, turned, _ in placed_texts(desk, figure) if turned) > height_of_a_letter


@needs_gnuplot
def test_long_numbers_do_not_overlap_in_a_narrow_panel(desk):
    desk.run(SLOW)
    texts = placed_texts(desk, "extremes")
    ticks = [(x, y) for x, y, _, words in texts if re.fullmatch(r"−?0\.\d+|0", words)]
    foot = max(y for _, y in ticks)
    width_of_seven_digits = 85
    places = sorted({x for x, y in ticks if y == foot})  # gnuplot 5.2 writes each number twice
    assert min(np.diff(places)) > width_of_seven_digits


@needs_gnuplot
def test_powers_of_ten_stay_clear_of_their_label(desk):
    desk.run("--omega 1.88 --format png")
    picture = decode_png((desk.folder / "plots/r-separation.png").read_bytes())
    inked = ~has_colour(picture[130:710, :140], WHITE).all(axis=0)  # left of the panel
    label_begins, label_ends, numbers_begin = np.flatnonzero(np.diff(inked))[:3]
    height_of_a_line = 25
    assert label_ends - label_begins < height_of_a_line
    assert numbers_begin - label_ends > 3


@needs_gnuplot
def test_text_keeps_its_first_and_last_rows(desk):
    desk.run("--omega 1:2:3 --delta 0.5 --no-plot")
    page = desk.call("plot", "r.h5", "--format", "term").stdout.splitlines()[:40]
    rows = [row.rstrip() for row in page if row.strip()]
    assert rows[:2] == [
        "Bifurcation diagram",
        "x'' + 0.5 x' + x^3 = sin(omega t)  from x = 0, v = 0",
    ]
    assert [row.strip() for row in rows[-2:]] == [
        "forcing frequency omega (rad per unit time)",
        "p periodic",
    ]


@needs_gnuplot
def test_tiny_numbers_have_their_power_in_the_label(desk):
    """The response is linear: its amplitude is gamma / |1 - omega^2 + i delta omega| = 3.85e-5."""
    desk.run("--omega 1.88:1.88001:7 --delta 0.3 --alpha 1 --gamma 0.0001")
    assert "−4 −2 0 2 4" in " ".join(desk.texts("extremes"))
    assert "x (×10⁻⁵)" in desk.texts("extremes")
    assert "x after each period (×10⁻⁶)" in desk.texts("bifurcation")


@needs_gnuplot
def test_a_narrow_sweep_has_its_offset_in_the_label(desk):
    desk.run("--omega 1.88:1.880000001:9 --delta 0.3")
    assert "0 5 10" in " ".join(desk.texts("lyapunov"))
    assert any(text.endswith("(×10⁻¹⁰ + 1.88)") for text in desk.texts("lyapunov"))


@needs_gnuplot
def test_both_branches_share_one_entry_for_unresolved_points(desk):
    desk.run(f"{SOFT} --gamma 0.3 --omega 0.1:2:20 --steps 64 --continue omega")
    assert (desk.read("status") == 2).any(axis=0).all()
    assert desk.texts("hysteresis").count("unresolved") == 1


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


def make_pending(desk, where):
    with h5py.File(desk.folder / "r.h5", "r+") as file:
        file["status"][where] = 3
        for name in ("regime", "period", "steps"):
            file[name][where] = 0
        for name in {"lyapunov", "spectrum", "amplitude", "state", "poincare"} & set(file):
            file[name][where] = np.nan


@needs_gnuplot
def test_pending_points_are_missing_and_never_replayed(desk):
    desk.run("--omega 1:2:4 --gamma 1:2:3 --poincare 0 --no-plot")
    make_pending(desk, np.s_[2:])
    desk.call("plot", "r.h5", "--format", "svg")
    for figure in MAPS:
        missing = has_colour(cells(desk.image(figure), 4, 3), SLATE)
        assert (missing == (desk.read("status") == 3)).all()
    desk.call("plot", "r.h5", "--format", "svg", "--at", "gamma=1")
    assert "pending" in desk.texts("gamma=1-bifurcation")
    assert "point is still pending" in desk.call("plot", "r.h5", "--at", "gamma=1,omega=2").stderr
    assert desk.figures() == MAPS | {f"gamma=1-{figure}" for figure in LINE}


def test_a_file_of_pending_points_gets_a_message(desk):
    desk.run("--omega 1:2:4 --no-plot")
    make_pending(desk, ...)
    assert "all the points are still pending" in desk.call("plot", "r.h5").stderr
    assert desk.files() == []


@needs_gnuplot
def test_a_dense_curve_leaves_its_error_band_in_sight(desk):
    desk.run("--omega 1.8:1.9:4096 --transient 0 --periods 20 --lyapunov twin")
    assert {"± standard error", "range", "mean"} <= set(desk.texts("lyapunov"))
    assert sum(len(line) - 1 for line in desk.strokes("lyapunov", MAIN)) <= 1024 + 1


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
def test_an_undamped_slice_is_given_no_basin_entropy(desk):
    desk.run("--delta 0,0.3 --x0 -2:2:5 --omega 1 --alpha -1 --gamma 0")
    desk.call("plot", "r.h5", "--format", "svg", "--at", "delta=0")
    assert "0 attractors" in desk.texts("delta=0-basins")
    assert "entropy" not in desk.call("show", "r.h5", "--at", "delta=0").stdout
    assert "entropy" in desk.call("show", "r.h5", "--at", "delta=0.3").stdout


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
def test_each_result_has_figures_of_its_own(desk):
    desk.run("--omega 1:2:3 --lyapunov none --no-plot")
    stems = {name: name for name in ("g0.1", "g0.2", "g0.1.partial", "run.a", "run.b", ".h5")}
    stems |= {"x.h5": "x", "x.h5.partial": "x.h5", "x.h5.old": "x.h5.old", "g0.3.h5": "g0.3"}
    stems |= {"a.hdf5": "a", "b.nc": "b", "c.H5": "c", "d.nc4": "d", "e.h5.hdf": "e.h5"}
    for name, stem in stems.items():
        shutil.copy(desk.folder / "r.h5", desk.folder / name)
        announced = desk.call("plot", f"./{name}", "--format", "svg").stdout.split()
        assert announced == ["plot", f"plots/{stem}-bifurcation.svg"]
    assert len(desk.files()) == len(stems)


@needs_gnuplot
def test_a_config_gives_its_decimals_to_the_result_and_the_figures(desk):
    stems = {"g0.1": "g0.1", "g0.2": "g0.2", "g0.3.ini": "g0.3", "study.conf": "study"}
    for name, stem in stems.items():
        (desk.folder / name).write_text("omega = 1:2:3\nperiods = 8\nlyapunov = none\n")
        desk.call(name, "--backend", "cpu", "--format", "svg")
        assert (desk.folder / f"output/{stem}.h5").exists()
    assert desk.files() == [f"{stem}-bifurcation.svg" for stem in stems.values()]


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
