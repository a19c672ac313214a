"""duffing follow as a command: its input, its table and its text."""

import csv
import re

import numpy as np
import pytest

from harness import ROOT, Result, assert_same_bits, instruction_sets, typed

RESONANCE = "--omega 1:4:16 --delta 0.1 --alpha 1 --forcing cos"
CUSP = "--omega 1:2:8 --gamma 0.02:0.3:4 --delta 0.1 --alpha 1 --forcing cos"
WELL = "--gamma 0.25:0.295:8 --omega 1.2 --delta 0.3 --alpha -1 --forcing cos --x0 1"
BRUSSELATOR = typed("x' = a - (b + 1)*x + x^2*y; y' = b*x - x^2*y", a=1, b="1.2:3:16", x0=1, y0=1)
STUDIES = {"cascade": WELL, "curves": CUSP, "flow": BRUSSELATOR}


@pytest.fixture
def resonance(duffing):
    return duffing.run(f"--follow {RESONANCE}")


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.thorough
def test_the_bits_depend_on_neither_threads_nor_instructions(duffing, study):
    plain = duffing.run(f"--follow {STUDIES[study]} --threads 1")
    assert_same_bits(duffing.run(f"--follow {STUDIES[study]} --threads 5"), plain)
    for name in instruction_sets():
        assert_same_bits(duffing.run(f"--follow {STUDIES[study]}", DUFFING_ISA=name), plain)


def test_the_command_has_a_file_of_its_own_whose_config_repeats_it(duffing, resonance):
    duffing.call(f"follow {RESONANCE} --no-plot")
    assert_same_bits(Result(duffing.folder / "output/follow-omega.h5"), resonance)
    config = duffing.call("show output/follow-omega.h5 --config").stdout
    (duffing.folder / "again.ini").write_text(config)
    assert_same_bits(duffing.run("again.ini"), resonance)


def test_a_sweep_and_its_branches_do_not_replace_each_other(duffing):
    (duffing.folder / "a.ini").write_text("omega = 1:4:4\ndelta = 0.1\nperiods = 20\n")
    duffing.call("a.ini --no-plot --backend cpu")
    duffing.call("follow a.ini --no-plot")
    tables = ["branch" in Result(duffing.folder / name) for name in duffing.files()[1:]]
    assert sorted(tables) == [False, True]


def test_resuming_keeps_a_finished_table(duffing, resonance):
    for _ in range(2):
        duffing.call(f"follow {RESONANCE} --no-plot --resume --output r.h5")
        assert_same_bits(Result(duffing.folder / "r.h5"), resonance)
    assert duffing.files() == ["r.h5", resonance.path.name]


def test_show_lists_the_bifurcations_and_what_coexists(duffing, resonance):
    for text in (resonance.stdout, duffing.call(f"show {resonance.path}").stdout):
        folds = re.findall(r"^  fold +omega = (\d\.\d{7})", text, re.M)
        assert sorted(folds) == ["1.6462496", "3.0390547"]
    text = duffing.call(f"show {resonance.path} --at omega=2.2").stdout
    assert re.findall(r": (\w+) cycle of period 1", text) == ["stable", "unstable", "stable"]


def test_the_csv_is_the_table(duffing, resonance):
    rows = list(csv.DictReader(duffing.call(f"show {resonance.path} --csv").stdout.splitlines()))
    assert [row["kind"] for row in rows] == resonance.kind.tolist()
    for name in ("branch", "omega", "stable", "amplitude", "cycle_time"):
        assert [float(row[name]) for row in rows] == resonance[name].tolist()


def test_every_dataset_lies_along_point_and_is_described(resonance):
    page = (ROOT / "docs/follow.md").read_text(encoding="utf-8")
    described = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (.*?) \|", page, re.M))))
    tabled = {name for name, axes in resonance.dimensions.items() if axes}
    assert {"branch", "omega", "kind"} <= tabled <= described
    assert {resonance.dimensions[name][0] for name in tabled} == {"point"}


@pytest.mark.parametrize("name", ["kind", "point"])
def test_an_axis_keeps_its_name(duffing, name):
    result = duffing.run("--follow " + typed(f"x' = {name} - x", **{name: "1:2:4"}))
    np.testing.assert_allclose(result[name], result["state"][:, 0])
    header = duffing.call(f"show {result.path} --csv").stdout.partition("\n")[0].split(",")
    assert {name, f"{name}_"} <= set(header) & set(result)


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        (f"follow {RESONANCE} --noise 0.1", 2, "a noisy equation cannot be followed"),
        ("follow --omega 1 --x0 0:1:5", 2, "needs a constant to follow along"),
        (f"follow {CUSP} --beta 1:2:3", 2, "one axis or two, but omega, gamma and beta"),
        (f"follow {RESONANCE} --max-period 0", 2, "max-period"),
        (f"{RESONANCE} --max-period 4", 2, "applies only to duffing follow"),
        ("follow " + typed("x' = a*t - x", a="1:2:4") + " --time 9", 2, "only if it is periodic"),
        ("follow " + typed("x' = a + x^2", a="1:2:4"), 1, "no isolated equilibrium or cycle"),
        (f"follow {CUSP} --beta 0", 1, "no bifurcation was found"),
    ],
)
def test_what_cannot_be_followed_gets_its_cause_and_leaves_no_file(duffing, line, status, cause):
    assert cause in duffing.call(line, status=status).stderr
    assert duffing.files() == []
