"""Input that runs, but that may have been meant another way, gets a warning with both spellings."""

import math

import pytest

from harness import BRIEF, assert_same_bits, typed

pytestmark = pytest.mark.thorough


def warnings(result):
    return [line for line in result.stderr.splitlines() if "warning" in line]


@pytest.mark.parametrize(
    ("text", "values", "as_list", "as_number"),
    [
        ("1.000,5", [1, 5], "1.000, 5", "1000.5"),
        ("-1.250,75", [-1.25, 75], "-1.250, 75", "-1250.75"),
        ("1,500.5", [1, 500.5], "1, 500.5", "1500.5"),
        ("0,5*pi", [0, 5 * math.pi], "0, 5*pi", "0.5*pi"),
        ("1,5/2,5", [1, 2.5, 5], "1, 5/2, 5", "1.5/2.5"),
        ("1e-3*1,5", [0.001, 5], "1e-3*1, 5", "1e-3*1.5"),
        ("pi/2,5", [math.pi / 2, 5], "pi/2, 5", "pi/2.5"),
        ("0,5*pi,1,5*pi", [0, 5 * math.pi, 1, 5 * math.pi], "0, 5*pi, 1, 5*pi", "0.5*pi,1.5*pi"),
    ],
)
@pytest.mark.parametrize("form", ["--phase={}", "--set phase={}", "study.ini"])
def test_a_comma_that_may_be_part_of_a_number(duffing, text, values, as_list, as_number, form):
    (duffing.folder / "study.ini").write_text(f"phase = {text}\n")
    result = duffing.run(f"--omega 1 {BRIEF} {form.format(text)} --quiet")
    assert result["phase"].tolist() == values
    [warning] = warnings(result)
    assert f"phase: {text} is read as the list {as_list};" in warning
    assert f"write {as_number} " in warning
    for spelling in (as_list, as_number):
        assert not warnings(duffing.run(f"--omega 1 {BRIEF} '--phase={spelling}'"))


@pytest.mark.parametrize(
    "flags",
    [
        *(
            f"--phase {text}"
            for text in ["0.2,0.28", "1.0,5", "1,2,3,4", "1/3,2/3", "0,pi", "1.000"]
        ),
        "--phase 1e-3,5",
        "--phase 0,5*pi --phase 1",
        "--transient 1.0",
    ],
)
def test_what_is_clear_gets_no_warning(duffing, flags):
    assert not warnings(duffing.run(f"--omega 1 {BRIEF} {flags}"))


@pytest.mark.parametrize(
    ("line", "doubtful", "read", "other"),
    [
        ("--omega 1 --periods 5 --transient {}", "1.000", "1", "1000"),
        ("--periods 5 --omega 1:2:{}", "3.000", "3", "3000"),
        (typed("x' = -x") + " --time {}", "2.500", "2.5", "2500"),
    ],
)
def test_a_point_that_may_mark_thousands(duffing, line, doubtful, read, other):
    result = duffing.run(line.format(doubtful))
    [warning] = warnings(result)
    assert f"{doubtful} is read as {read}; write that, or {other} " in warning
    assert_same_bits(result, duffing.run(line.format(read)))


@pytest.mark.parametrize(
    ("pasted", "plain", "other"),
    [("x²2", "x^2*2", "x^22"), ("x²\u200b2", "x^2*2", "x^22"), ("x².5", "x^2*.5", "x^2.5")],
)
def test_a_power_ends_with_its_superscripts(duffing, pasted, plain, other):
    (duffing.folder / "study.ini").write_text(f"equation = x' = -{pasted}\nequation = y' = x\n")
    result = duffing.run("study.ini --x0 1 --time 2")
    [warning] = warnings(result)
    assert f"is read as {plain}; write that, or {other} " in warning
    assert_same_bits(result, duffing.run(typed(f"x' = -{plain}; y' = x", x0=1) + " --time 2"))


def test_a_subscript_after_a_power_belongs_to_the_name(duffing):
    result = duffing.run(typed("x₁' = -x²₁", x10=1) + " --transient 0 --time 3")
    assert result["state"] == pytest.approx([1 / 4])


@pytest.mark.parametrize(
    ("equation", "name", "variable"), [("y' = y0 - y", "y0", "y"), ("x'' = v0 - x'", "v0", "dx")]
)
def test_a_constant_that_is_a_start_too(duffing, equation, name, variable):
    result = duffing.run(typed(equation, **{name: 2}) + " --time 1")
    [warning] = warnings(result)
    assert f"{name} is a constant of the equation, and sets the start of {variable} " in warning
    assert result["state"][-1] == 2


def test_long_arithmetic_is_read_in_one_pass(duffing):
    """Quadratic time would outlast any patience."""
    (duffing.folder / "long.ini").write_text("phase = 0" + "+1" * 5_000_000)
    assert "phase = 5000000\n" in duffing.run(f"long.ini --omega 1 {BRIEF}").attrs["config"]
