"""The figures of typed equations: their names, planes, sections and units of time."""
# ruff: noqa: RUF001 (the figures have Greek letters and true minus signs)

import os
import re

import numpy as np
import pytest

from desk import LINE, MAIN, MAPS, POINT, WHITE, Desk, cells, has_colour, needs_gnuplot
from harness import ROOT

pytestmark = needs_gnuplot

LORENZ = f"{ROOT}/configs/lorenz.ini --time 100"
PENDULUM = f"{ROOT}/configs/pendulum.ini --periods 100"
LONE = """--equation "my_x' = -my_x^3+-a_1*my_x + 2^0.5*cos(t)" --time 60"""
LINKS = [f"q{i}'' = -0.5*q{i}' - q{i} + kappa*q{i - 1}" for i in range(2, 9)]
CHAIN = f"""--equation "q1'' = -0.5*q1' - q1 + cos(omega*t); {"; ".join(LINKS)}" --omega 1"""
THETA_DOT = "θ\N{COMBINING DOT ABOVE}"


@pytest.fixture
def desk(tmp_path):
    path = f"{tmp_path}/bin:{os.environ['PATH']}"  # with the compiler
    return Desk(tmp_path, "", PATH=path)


def numbers(texts):
    return [float(text.replace("−", "-")) for text in texts if re.fullmatch(r"−?[\d.]+", text)]


@pytest.mark.parametrize(
    ("flags", "figures"),
    [
        (f"{LORENZ} --set rho=10:30:3 --poincare 0 --continue rho", LINE | {"hysteresis"}),
        (f"{LORENZ} --set rho=10:30:3 --set sigma=9:10:2", MAPS),
        (f"{LORENZ} --ensemble 8 --spread 1", {"ensemble"}),
        (f"{LORENZ} --set z0=0:40:5", LINE | {"basins"}),
        (f"{LONE} --set a_1=1", POINT),
        (f"{LONE} --set a_1=1:2:3 --poincare 0", LINE),
    ],
)
def test_figures_suit_the_run_in_pictures_and_in_text(desk, flags, figures):
    desk.run(flags)
    assert desk.figures() == figures
    assert not any("periods" in text for figure in figures for text in desk.texts(figure))
    text = desk.call("plot", "r.h5", "--format", "term").stdout
    assert text.isascii()
    assert len(re.findall(r"^(my_)?x' = ", text, re.MULTILINE)) == len(figures)


def test_lorenz_has_its_butterfly_its_map_and_its_own_time(desk):
    desk.run(LORENZ)
    portrait = desk.texts("portrait")
    assert {"x", "y", "z"} & set(portrait) == {"x", "z"}
    assert any(text.startswith("ẋ = σ·(y − x); ẏ = x·(ρ − z) − y;") for text in portrait)
    assert {"z at crossing n", "z at crossing n + 1"} <= set(desk.texts("section"))
    assert all(28 <= tick <= 50 for tick in numbers(desk.texts("section")))
    assert {"x", "y", "z", "time t"} <= set(desk.texts("series"))
    assert max(numbers(desk.texts("series"))) == 110


def test_a_flow_at_rest_shows_its_way_there(desk):
    desk.run(f"{LORENZ} --set rho=10")
    assert "equilibrium" in desk.texts("portrait")
    assert any(text.startswith("orbit, t = 0 to ") for text in desk.texts("portrait"))
    assert "the orbit comes to rest at this point" in desk.texts("section")


def test_the_diagram_has_equilibria_by_their_state_and_not_their_crossings(desk):
    desk.run(f"{LORENZ} --set rho=5:12:200 --transient 0")
    assert has_colour(desk.image("bifurcation"), WHITE).all()
    texts = desk.texts("bifurcation")
    assert "z at maxima of z" in texts
    assert numbers(texts)[:8] == list(range(4, 12))  # z = rho - 1
    assert {"λ₂", "λ₃"} <= set(desk.texts("lyapunov"))


def test_the_diagram_avoids_the_variable_that_the_plane_fixes(desk):
    desk.run(f"{LORENZ} --set rho=28:30:3 --section x=0")
    assert "y where x = 0" in desk.texts("bifurcation")


def test_a_plane_through_one_oscillator_shows_the_other(desk):
    henon_heiles = "x'' = -x - 2*x*y; y'' = -y - x^2 + y^2"
    desk.run(f'--equation "{henon_heiles}" --set dx0=0.4 --section x=0 --time 50 --lyapunov none')
    assert {"x", "ẋ", "y", "ẏ"} & set(desk.texts("section")) == {"y", "ẏ"}


def test_basins_lie_over_any_two_starts(desk):
    desk.run(f"{LORENZ} --set rho=10 --set z0=0:30:5 --set y0=-20:20:8")
    labels, colours = desk.read("attractor"), cells(desk.image("basins"), 8, 5)
    assert set(labels.flat) == {0, 1}
    assert (has_colour(colours, colours[labels == 0][0]) == (labels == 0)).all()
    texts = desk.texts("basins")
    assert {"initial y", "initial z"} <= set(texts)
    assert sum("at rest" in text for text in texts) == 2


def test_no_line_crosses_the_wrap_of_an_angle(desk):
    desk.run(PENDULUM)
    assert {"θ", THETA_DOT, "−π", "−π/2", "π"} <= set(desk.texts("portrait"))
    for figure, along, half_a_turn in [("portrait", 0, 500), ("series", 1, 140)]:
        lines = desk.strokes(figure, MAIN)
        assert len(lines) > 10
        assert max(abs(np.diff(line[:, along])).max() for line in lines) < half_a_turn


def test_the_jumps_of_a_relaxation_are_drawn_in_full(desk):
    """Van der Pol's x' peaks at 4 mu / 3, for a millionth of the cycle."""
    desk.run("""--equation "x'' = 1000*(1 - x^2)*x' - x" --x0 2 --time 20000""")
    assert {"1000", "−1000"} <= set(desk.texts("portrait")) & set(desk.texts("series"))
    lines = desk.strokes("portrait", MAIN)
    size = np.ptp(np.concatenate(lines), axis=0)
    assert all((abs(np.diff(line, axis=0)) < 0.07 * size).all() for line in lines)


def test_the_users_text_is_no_markup(desk):
    desk.run(f"{LONE} --set a_1=1")
    heading = "my_x' = −my_x³+ −a₁·my_x + 2^0.5·cos(t), with a₁ = 1"
    assert any(text.startswith(heading) for text in desk.texts("series"))
    assert "my_x" in desk.texts("series")


def test_digits_after_a_sign_are_read_back(desk):
    """Signs reach gnuplot as octal escapes, which a digit could seem to prolong."""
    desk.run("""--equation "x' = 1/7-17/20*x+0.5*cos(3*t)" --time 20""")
    assert "ẋ = 1/7−17/20·x+0.5·cos(3·t)  from x = 0" in desk.texts("series")
    text = desk.call("plot", "r.h5", "--format", "term").stdout
    assert "x' = 1/7-17/20*x+0.5*cos(3*t)  from x = 0" in text


def test_sixteen_variables_are_thinned_and_their_heading_shortened(desk):
    desk.run(f"{CHAIN} --set kappa=0.2,0.4 --periods 20 --lyapunov twin --no-plot")
    desk.call("plot", "r.h5", "--format", "svg", "--at", "kappa=0.4")
    texts = desk.texts("kappa=0.4-series")
    assert [text for text in texts if re.fullmatch("q.", text)] == ["q₁", "q₃", "q₅", "q₈"]
    assert any(text.endswith(" …") and len(text) < 200 for text in texts)
    assert "with ω = 1  from the origin;  κ = 0.4" in texts
