"""The figures of branches, curves and their orbits."""

import os
import re

import pytest

from desk import Desk, needs_gnuplot
from harness import typed
from test_follow_use import CUSP, RESONANCE, WELL

pytestmark = needs_gnuplot


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path, "follow --periods 50", PATH=f"{tmp_path}/bin:{os.environ['PATH']}")


def test_the_figures_of_branches_explain_their_lines_and_marks(desk):
    desk.run(WELL)
    assert desk.figures() == {"response", "branches"}
    for figure in desk.figures():
        assert {"stable", "unstable", "doubling", "period 1", "period 8"} <= set(desk.texts(figure))
        assert desk.svg(figure).findall(".//{*}path[@stroke-dasharray]")
    assert "sweep" in desk.texts("branches")
    assert (desk.image("branches") != 255).any()


@pytest.mark.thorough
def test_curves_lie_over_the_chart_of_periods(desk):
    desk.run(CUSP)
    assert desk.figures() == {"curves"}
    assert {"fold", "cusp"} <= set(desk.texts("curves"))
    assert desk.image("curves").size


@pytest.mark.parametrize("at", ["omega=2.2", "point=5", "branch=0"])
def test_a_part_of_the_table_is_drawn_as_pictures_and_as_text(desk, at):
    desk.run(f"{RESONANCE} --no-plot")
    desk.call("plot", "r.h5", "--at", at, "--format", "svg")
    kinds = {name.rpartition("-")[2] for name in desk.figures()}
    assert kinds == ({"response", "branches"} if at == "branch=0" else {"orbits"})
    text = desk.call("plot", "r.h5", "--at", at, "--format", "term").stdout
    assert text.isascii()
    assert len(re.findall(r"^x'' \+ 0.1 x'", text, re.M)) == len(kinds)


def test_a_lone_variable_is_drawn_against_the_time(desk):
    desk.run(typed("x' = x - x^3 + a*cos(omega*t)", a="0.1:0.3:3") + " --omega 1 --no-plot")
    desk.call("plot", "r.h5", "--at", "a=0.2", "--format", "svg")
    assert any(text.startswith("time t") for text in desk.texts("a=0.2-orbits"))
