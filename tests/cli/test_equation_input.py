"""Mistakes in typed equations, their limits, and options that cannot apply."""

import pytest

from equations import LORENZ, PENDULUM, TWO_WELLS
from harness import typed

# The @ is no part of the text. It stands before the place that the caret must point at.
MISTAKES = {
    "x' = -@detla*x": "unknown name detla; did you mean delta?",
    "x' = -delta*x + @force": "force has no value",
    "speed' = -delta*@sped": "did you mean speed?",
    "x' = x +@": "a value is missing",
    "x' = x * @* 2": "a value is missing",
    "x' = @; y' = x": "a value is missing",
    "x' = 2@x": "as in 2*x",
    "x' = (1-x)@(1+x)": "an operator is missing",
    "x' = 0@x10": "an operator is missing",
    "x' = @x(1-x)": "as in x*(...)",
    "x' = 2*@(x + sin(x)": "never closed",
    "x' = @(x; y' = x": "never closed",
    "x' = sin(x)@)": "closes nothing",
    "x' = -x; @x' = x": "x is defined twice",
    "x' = y\ny' = x\n  @x'' = 1": "x is defined twice",
    "x'' = -x; @dx' = 1": "names the derivative of x",
    "x' = @sine(x)": "did you mean sin?",
    "x' = @Max(x, 0)": "did you mean max?",
    "x' = @power(x, 2)": "did you mean pow?",
    "x' = @sin x": "sin is a function",
    "x' = min(x@)": "a second argument is missing",
    "x' = 1@,5": "write decimals with a point",
    "x' = y @= 2": "one too many",
    "x' + x@": "an = is missing",
    "@x = 1": "needs a derivative",
    "@x''' = x": "only first and second derivatives",
    "@t' = 1": "t is the time",
    "x' = @y'": "no equation defines it",
    "x' = @y'; y' = x": "y' is not part of the state",
    "@y' + x'' = 0; y' = x": "y' is not part of the state",
    "y' = 1; ay'' = 1; x' = ay' + @y'": "y' is not part of the state",
    "@x'^2 = x": "cannot be solved",
    "@x' + sign(x') = x": "cannot be solved",
    "@x' + max(x', 0) = x": "cannot be solved",
    "x' = x@/(1-1)": "divides by zero",
    "x' = @1e999": "too large",
    "@x' = log(-1)": "not a finite number",
    "x' = @\N{SECTION SIGN}x": "this character cannot stand here",
    "x' = 1@\"); exit(0); //": "this character cannot stand here",
    "x' = @noise": "belongs to --noise",
    "x' = " + "x + " * 100 + "2@x" + " + x" * 100: "as in 2*x",
}


def refusal(duffing, line):
    """Refused before anything is compiled or written."""
    done = duffing.call(f"{line} --no-plot", status=2, env={"DUFFING_CC": "no-such-compiler"})
    assert not duffing.files()
    return done.stderr


@pytest.mark.parametrize("marked", MISTAKES, ids=lambda text: text[:30])
def test_a_mistake_gets_a_caret_under_its_place(duffing, marked):
    before, after = marked.split("@")
    said = refusal(duffing, f"{typed(before + after)} --delta 1 --time 1")
    cause, shown, caret = said.splitlines()
    assert MISTAKES[marked] in cause
    column = caret.index("^")
    assert shown[:column].endswith(before.split("\n")[-1][-40:])
    assert after.startswith(shown[column:])
    assert len(shown) <= 80


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x' = x" + "+x" * 4000, "8000 bytes"),
        ("x' = " + "(" * 65 + "x" + ")" * 65, "nesting is over the limit of 64"),
        ("x' = " + "x^" * 1000 + "x", "nesting is over the limit of 64"),
        ("x" * 21 + "' = 1", "20 letters"),
        (";".join(f"x{k}' = 1" for k in range(17)), "16 variables"),
        (";".join(f"x{k}'' = 1" for k in range(9)), "16 variables"),
        ("x' = " + "+".join(f"c{k}" for k in range(33)), "constants are over the limit of 32"),
        ("x' = " + "+".join(f"x*sin({k}*t)" for k in range(1, 66)), "64 in the time"),
    ],
    ids=["length", "brackets", "powers", "name", "equations", "variables", "constants", "forces"],
)
def test_text_past_a_limit_is_refused(duffing, text, limit):
    assert limit in refusal(duffing, f"{typed(text)} --time 1")


FLOW = f"{LORENZ} --time 1"
UNFIT = [
    (LORENZ, "--time is required"),
    (f"{FLOW} --periods 5", "--periods does not apply"),
    (f"{FLOW} --steps 64", "--steps does not apply"),
    (f"{FLOW} --forcing cos", "--forcing does not apply"),
    (f"{FLOW} --omega 1", "omega is set, but the equation does not use it"),
    (f"{FLOW} --set rhoo=1", "did you mean rho?"),
    (f"{FLOW} --set z=1", "its start is called z0"),
    (f"{FLOW} --v0 1", "v0 is set"),
    (f"{FLOW} --noise 0.1", "exactly one variable of the second order"),
    (f"{FLOW} --method split6", "only to equations of the second order"),
    (f"{FLOW} --angle x", "not periodic in it"),
    (f"{FLOW} --angle w", "no such variable"),
    (f"{FLOW} --section w=1", "no variable w"),
    (f"{FLOW} --section z", "write a plane as z=27"),
    (f"{LORENZ} --time 1e30 --method rk4", "over the limit"),
    (f"{TWO_WELLS} --time 1 --v0 1 --set dx0=2", "both set the start"),
    (f"{PENDULUM} --time 5", "--time does not apply"),
    (f"{PENDULUM} --dt 0.1", "--dt does not apply"),
    (f"{PENDULUM} --section x=0", "--section does not apply"),
    (f"{PENDULUM} --transient 1.5", "whole number"),
    (typed("x'' = -x*x'") + " --time 1 --method split6", "times a constant"),
    (typed("x'' = -x - sign(x')") + " --time 1 --method split6", "x' does not"),
    (typed("x' = sin(omega*t) + sin(t)", omega=1.3), "not periodic in 2 pi / omega"),
    (typed("x' = sin(omega*t/2)", omega=1), "not periodic in 2 pi / omega"),
    (typed("x' = sin(k*omega*t)", omega=1, k="1:2:3"), "at k = 1.5"),
    (typed("x' = state", state="1:2:3") + " --time 1", "call it something else"),
    ("--omega 1 --time 5", "--time does not apply"),
    ("--omega 1 --angle x", "--angle does not apply"),
    ("--omega 1 --set rho=1", "no such name"),
]


@pytest.mark.parametrize(("line", "reason"), UNFIT, ids=[reason for _, reason in UNFIT])
def test_what_cannot_apply_says_so(duffing, line, reason):
    assert reason in refusal(duffing, line)
