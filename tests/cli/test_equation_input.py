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
    "x' = @y''; y' = x": "y'' is not part of the state",
    "y' = 1; ay'' = 1; x' = ay' + @y''": "y'' is not part of the state",
    "@x'^2 = x": "cannot be solved",
    "@x' + sign(x') = x": "cannot be solved",
    "@x' + max(x', 0) = x": "cannot be solved",
    "x' = x@/(1-1)": "divides by zero",
    "x' = @1e999": "too large",
    "@x' = log(-1)": "not a finite number",
    "x' = @\N{SECTION SIGN}x": "this character cannot stand here",
    "x' = 1@\"); a = exit(0)": "this character cannot stand here",
    "x' = @noise": "belongs to --noise",
    "x' = a; a = b + 1; b = 2*@a": "a is defined in terms of itself",
    "x' = f(x); f(u) = u*@f(u - 1)": "f is defined in terms of itself",
    "x' = -delta*x; @spare = 2": "spare is defined, but never used",
    "x' = -delta*x; @f(u) = u": "f is defined, but never used",
    "x' = -delta*speed*x; speed = 1; @sped = 2": "did you mean speed?",
    "x' = a; a = 1; @a = 2": "a is defined twice",
    "x' = -x; @x = 1": "its start is called x0",
    "x' = -x; x(@0) = 1": "a start is written as x0 = 1",
    "x' = y; y' = x; @x0 = y": "a start can use only constants and other starts",
    "x' = y; y' = x; x0 = y0; y0 = 2*@x0": "defined in terms of itself",
    "x'' = -x; dx0 = 1; @v0 = 2": "both set the start",
    "x' = delta; @delta = x": "cannot be set",
    "x' = -x; k@) = 1": "closes nothing",
    "x' = -x\n@+ 1": "put brackets round the right side",
    "x' = max(x, 1@, 2)": "takes only 2 arguments",
    "x'' = -x; x'@(0) = 1": "the start of x' is dx0",
    "x' = 1; @t = 2": "the name t is taken",
    "x' = @f(x, 1); f(u) = u": "f takes 1 argument",
    "x' + y' = 1; 2*x' + 2*@y' = x": "the mass matrix is singular",
    "x'' + x*y'' = 1; y*x'' + x*y*@y'' = x": "the mass matrix is singular",
    "@x'*y' = 1; y' = x": "cannot be solved",
    "for i in 1..3: x[i]' = @x[4]": "the index 4 is out of range: x runs from 1 to 3",
    "for i in 1..@N: x[i]' = 1": "N has none",
    "for i in 1..@2.5: x[i]' = 1": "must be a whole number",
    "for i in 1..3 @x[i]' = 1": ": is missing here",
    "for i in 1..3: @x' = i": "x is defined twice",
    "for i in 1..3: x[i]' = x[@x1]": "x1 has none",
    "x' = if(x < 1, 2@)": "a third argument is missing",
    "x' = if(0 < x @< 1, 1, 0)": "join two comparisons with and",
    "x' = if(x > 0 @&& x < 1, 1, 0)": "the words and, or",
    "@x' = white(1)^2": "can only be added, times a factor",
    "@x' = sign(white(1))": "can only be added, times a factor",
    "x' = @white(-1)": "white takes a whole number",
    "x' = 1; when x > 1: @x = white(1)": "only in a differential equation",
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


def doubling(form, count=50):
    return ";".join(form.format(k + 1, k) for k in range(count))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x' = x" + "+x" * 32000, "64000 bytes"),
        ("x' = " + "(" * 65 + "x" + ")" * 65, "nesting is over the limit of 64"),
        ("x' = " + "x^" * 1000 + "x", "nesting is over the limit of 64"),
        ("x" * 21 + "' = 1", "20 letters"),
        (";".join(f"x{k}' = 1" for k in range(65)), "64 variables"),
        (";".join(f"x{k}'' = 1" for k in range(33)), "64 variables"),
        ("x' = " + "+".join(f"c{k}" for k in range(257)), "constants are over the limit of 256"),
        ("x' = sum(k, 1, 193, x*sin(k*t))", "192 in the time"),
        ("for i in 1..9999: x[i]' = 1", "64 variables"),
        ("x' = 1; for i in 1..9999: for j in 1..9999: for k in 1..0: y[i]' = 1", "2000000 bytes"),
        ("x' = sum(i, 1, 9999, sum(j, 1, 9999, sum(k, 1, 9999, 1)))", "2000000 bytes"),
        ("x' = f30(x); f0(u) = u;" + doubling("f{0}(u) = f{1}(u)*f{1}(1)", 30), "2000000 bytes"),
        ("x' = a50; a0 = x;" + doubling("a{0} = a{1} + a{1}"), "16384 terms"),
        ("x' = a50; a0 = x;" + doubling("a{0} = a{1}*a{1}"), "16384 terms"),
        ("x' = a[1]; a[99] = x; for i in 1..98: a[i] = sin(a[i+1])", "nesting"),
    ],
    ids=lambda text: text[:24],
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
    (typed("x' = -x; x0 = E", E="1:2:3") + " --time 1 --continue E", "a start cannot be continued"),
    (f"{FLOW} --exponents 4", "has only 3 variables"),
    (f"{FLOW} --exponents 2 --lyapunov twin", "needs the Jacobians"),
    (typed("for i in 1..N: x[i]' = 1", N="2:3:2") + " --time 1", "cannot be swept"),
    (typed("x' = -a*x; a = 2*b; b = 1", a=1, b=2) + " --time 1", "b is set, but has no effect"),
    (typed("x' = sin(omega*t); omega = 2*pi*f", f="-1:1:3"), "omega must be positive"),
    (typed("x' = white(1)") + " --time 1 --method dop853", "white noise does not apply"),
    (typed("x' = white(1); when x > 1: stop") + " --time 1", "cannot go with white noise"),
    ("follow " + typed("x' = -a*x + white(1)", a="1:2:3"), "leave white() out"),
    ("follow " + typed("for i in 1..17: x[i]' = -a*x[i]", a="1:2:3"), "at most 16 variables"),
    ("--omega 1 --time 5", "--time does not apply"),
    ("--omega 1 --angle x", "--angle does not apply"),
    ("--omega 1 --set rho=1", "no such name"),
]


@pytest.mark.parametrize(("line", "reason"), UNFIT, ids=[reason for _, reason in UNFIT])
def test_what_cannot_apply_says_so(duffing, line, reason):
    assert reason in refusal(duffing, line)
