"""XPPAUT's .ode files: their grammar and quirks, their times, and what is refused."""

import math
import time

import numpy as np
import pytest

from harness import assert_same_bits

DECAY = "par Rate=0.5\ndX/dt=-rate*x\ninit x=2\n@ total=4\ndone\n"


def save(duffing, text, name="m.ode"):
    (duffing.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return f"--model {name}"


def run(duffing, text, flags=""):
    return duffing.run(f"{save(duffing, text)} {flags}")


def refusal(duffing, text, flags=""):
    return duffing.call(f"{save(duffing, text)} {flags} --no-plot", status=2).stderr


def near(values):
    return pytest.approx(values, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize(
    "formulas",
    [
        {"2^3^2": 64, "-2^2": -4, "2**3*2": 16, "8/4/2": 1, "1-2-3": -4, "2^(-1)": 0.5},
        {"2*3<4": 2, "3<1+4": 4, "-1<0": 0, "(-1)<0": 1, "3>2>1": 0, "2<3^2": 1, "(1)!=2": 1},
        {"1|0+2": 3, "1+2&0": 1, "2&3*4": 4, "not(0)*3": 3, "1+not(2)>3": 2, "2-(3-4)": 3},
        {"if(1>0)then(2)else(3)^2+1": 5, "IF (0) THEN (2) ELSE (3)": 3, "sum(1,3)of(i')^2": 36},
        {"flr(-1.5)": -2, "mod(-1,3)": 2, "heav(0)": 1, "LOG(10)": math.log(10), "PI": math.pi},
        {"erfc(1)": math.erfc(1), "sum(2,1)of(i')": 0, "sum(-2,-1)of(i'^2)": 5, "1.E1+.5": 10.5},
    ],
)
def test_operators_have_xppauts_ranks(duffing, formulas):
    text = "".join(f"y{k}'={formula}\n" for k, formula in enumerate(formulas, 1))
    assert run(duffing, text + "@ total=1")["state"] == near(list(formulas.values()))


def test_a_parameter_is_swept_in_any_case(duffing):
    result = run(duffing, DECAY, "--set RATE=0.25:1:4 --set x0=3")
    assert result["state"].ravel() == near(3 * np.exp(-4 * result["RATE"]))


def test_the_kinds_of_declarations(duffing):
    text = """\
" a comment with an action {a=5}
p a = 2 b=3, unset
number n=4
!c=a*b
f(a,T)=a*t+B  # its arguments hide the parameter and the time
late=early+1
early=f(c,\\ the rest of this line is dropped
   2)
x'=late+unset
Y(0)=-1.5
dy/dt=n*T
aux P.E.=x*y
aux late=late
aux x=2*x
bdry x-1
set other {a=7}
only x
@ total=2, xp=x, meth=cvode, dtmax=1
d
table after done
"""
    assert run(duffing, text)["state"] == near([32, 6.5])
    assert run(duffing, text, "--set a=1")["state"] == near([20, 6.5])


def test_names_that_mean_something_to_us_are_the_files_own(duffing):
    text = """\
par omega=2, x0=5, y0=7, y_0=0, z_0=3, sgn=1, and=1, when=1
floor(u)=10*u
pow(arcsin)=arcsin+1
x'=x0*sgn*(and&when)+floor(flr(1.5))
y'=cos(omega*t)
z'=pow(z_0)
init z=1
@ total=1
"""
    assert run(duffing, text)["state"] == near([15, math.sin(2) / 2, 5])


def test_arrays_blocks_sums_and_shifts(duffing):
    text = """\
par k[1..3]=2
par n=3
x[1..3]'=k[j]*[j]
x[1..3](0)=[j*2]^2
init x1=100
%[2..1]
f[j]=[j+1]
y[j]'=f[j]+shift(f2,[j-1])
%
s'=sum(0,n-1)of(shift(x1,i'))
@ total=1
"""
    assert run(duffing, text)["state"] == near([6, 20, 42, 5, 5, 62])
    assert run(duffing, text, "--set x2_0=0 --set k3=0")["state"] == near([6, 4, 36, 5, 5, 43])
    assert "n is set, but" in refusal(duffing, text, "--set n=2")


@pytest.mark.parametrize(
    ("event", "state"),
    [
        ("global 1 x-.6 {x=0;y=x+5}", [0.4, 5]),
        ("global 1 {x-.6} {y=x;x=2*y;y=y+x}", [1.6, 1.8]),
        ("global -1 .6-x {x=0; y=f; out_put=1}", [0.4, 1.2]),
        ("global -1 x-.6 {y=1}", [1, 0]),
        ("global 1 x-.6 {out_put=1}", [1, 0]),
        ("global 1 x-.6 {arret=1}", [0.6, 0]),
        ("global 1 x {y=1}", [1, 0]),
        ("global -1 -t {y=1}", [1, 0]),
    ],
)
def test_resets_follow_one_another_after_a_crossing(duffing, event, state):
    assert run(duffing, f"x'=1\ny'=0\nf=2*x\n{event}\n@ total=1")["state"] == near(state)


@pytest.mark.parametrize("resets", ["v=-v/2", "x=0;v=-v/2"])
def test_a_ball_comes_to_rest(duffing, resets):
    text = f"x'=v\nv'=-2\ninit v=1\nglobal -1 x {{{resets}}}\n@ total=1.25"
    assert run(duffing, text)["state"] == near([1 / 16, 0])
    assert run(duffing, text, "--time 5")["state"] == near([0, 0])


def test_folded_variables_stay_on_their_circle(duffing):
    text = "x'=1\ny'=-1\nz'=1\ninit x=7\n@ fold=x,fold=Y,total=10"
    assert run(duffing, text)["state"] == near([17 % math.tau, -10 % math.tau, 10])


def test_wiener_is_unit_white_noise(duffing):
    text = "wiener w[1..2]\nx'=2*w1\ny'=y*w2/2\ninit y=1\n@ total=1,meth=euler"
    x, y = run(duffing, text, "--ensemble 4000")["state"].T
    error = 4 / math.sqrt(4000)
    assert np.var(x) == pytest.approx(4, abs=4 * math.sqrt(2) * error)
    assert np.mean(np.log(y)) == pytest.approx(-1 / 8, abs=error / 2)
    assert abs(np.corrcoef(x, y)[0, 1]) < error


@pytest.mark.parametrize(
    ("options", "flags", "transient", "measured"),
    [
        ("", "", 0, 20),
        ("@ total=3\n@ TOTAL=8,transient=2", "", 2, 6),
        ("@ total=8,trans=2", "--time 5", 2, 5),
        ("@ total=8,trans=2", "--transient 1", 1, 8),
        ("@ total=8,trans=100", "", 0, 8),
        ("@ total = 8\n@total=8\n @ total=8", "", 0, 20),
        ("# a backslash \\ takes the next line\n@ total=8", "", 0, 20),
    ],
)
def test_the_run_ends_where_xppauts_does(duffing, options, flags, transient, measured):
    model = save(duffing, f"x'=1\n{options}\n")
    for line in (f"{model} {flags}", f"{flags} {model}"):
        result = duffing.run(line)
        assert result["state"] == near([transient + measured])
        assert f"\ntransient = {transient}\n" in result.attrs["config"]


def test_the_time_starts_at_t0(duffing):
    result = run(duffing, "x'=2*t\n@ t0=3,total=2,trans=4")
    assert result["state"] == near([5**2 - 3**2])
    assert "\ntransient = 1\n" in result.attrs["config"]


def test_a_configs_keys_win(duffing):
    save(duffing, DECAY)
    save(duffing, "time = 1\nRATE = 2\nmodel = m.ode\n", "c.ini")
    assert duffing.run("c.ini")["state"] == near([2 * math.exp(-2)])


def test_the_stored_config_runs_without_the_file(duffing):
    first = run(duffing, DECAY.replace("total=4", "total=4,trans=1"), "--set rate=1:2:2")
    (duffing.folder / "m.ode").unlink()
    save(duffing, first.attrs["config"], "c.ini")
    assert_same_bits(duffing.run("c.ini"), first)


@pytest.mark.parametrize("name", ["m.ode", "m.txt"])
def test_definitions_named_like_options_leave_the_stored_config_whole(duffing, name):
    model = save(duffing, "tol=1\nsettle=2\ndialect=3\nx'=tol*settle*dialect", name)
    first = duffing.run(f"{model} --tol 1e-6 --set settle=4 --time 1 --transient 0")
    assert first["state"] == near([12])
    save(duffing, first.attrs["config"], "c.ini")
    assert duffing.run("c.ini").attrs["config"] == first.attrs["config"]


@pytest.mark.parametrize(
    "later", ["--model own.txt", """--equation "x' = a - 2*A; a = 1; A = 2" """]
)
def test_a_later_model_inherits_nothing(duffing, later):
    save(duffing, "x' = a - 2*A; a = 1; A = 2", "own.txt")
    assert "--time is required" in refusal(duffing, DECAY, later)
    result = run(duffing, DECAY, f"{later} --time 10")
    assert result["state"] == near([-33])
    assert "dialect" not in result.attrs["config"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_files_as_they_are_saved(duffing, encoding, ending):
    text = ("# Rössler, µs\n" + DECAY.replace("*x", "*\\\n\tx")).replace("\n", ending)
    result = duffing.run(save(duffing, text.encode(encoding), "M.ODE"))
    assert result["state"] == near([2 * math.exp(-2)])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("table w % 11 0 1 t", "tables are not supported"),
        ("markov z 2\n{0} {1}\n{1} {0}", "Markov chains are not supported"),
        ("u(t)=int{exp(-t)#u}", "integral equations are not supported"),
        ("u'=int[.5]{1#u}", "integral equations are not supported"),
        ("volt u=1", "integral equations are not supported"),
        ("0=x+y", "algebraic equations"),
        ("special k=conv(even,3,1,w,x)", "special functions"),
        ("export {x} {y}", "compiled libraries"),
        ("#include other.ode", "included files"),
        ("y'=delay(2*y,1)", "a delay needs the name of a variable"),
        ("y'=ran(1)", "(ran)"),
        ("y'=besselj(0,x)", "Bessel"),
        ("y'=x*f\nf=2*w\nwiener w", "meth=euler"),
        ("@ dt=-.1", "backwards"),
        ("@ total=2*pi", "plain, finite number"),
        ("global 0 t {x=1}", "sign 0"),
        ("global 1 x {a=1}\npar a=0", "can only set a variable"),
        ("global 1 x {x=1;x=f(2)}\nf(u)=u*x", "f uses x, which this event has set"),
        ("global 1 x {x=1", "} is missing"),
        ("par a=1/3", "only a plain number"),
        ("par X=1", "X is defined twice: line 2"),
        ("par T=1", "the name T is taken"),
        ("x(0)=2*pi", "a start must be a plain number"),
        ("x[3](0)=1", "XPPAUT ignores this start"),
        ("init y=1", "y has no differential equation"),
        ("!a=x", "a derived parameter can use only parameters"),
        ("y''=-y", "first derivatives only"),
        ("y'=2*-x", "needs brackets"),
        ("y'=2x", "an operator is missing"),
        ("y'=(x", ") is missing"),
        ("y'=max(x)", "max takes 2 arguments"),
        ("y'=gain\npar gian=1", "unknown name gain"),
        ("y'=r\naux r=x", "r is auxiliary"),
        ("y'=shift(x,2)", "out of range"),
        ("y'=shift(x,t)", "only numbers, parameters"),
        ("y[j]'=1", "an index is"),
        ("%[1..2]\ny[j]'=1", "needs a line %"),
        ("hello world", "unknown statement hello"),
        ("a=a+1\ny'=a", "a is defined in terms of itself"),
    ],
)
def test_a_refusal_names_the_cause_and_the_line(duffing, line, cause):
    message = refusal(duffing, f"# heading\nx'=-\\\nx\n{line}\n")
    assert "m.ode:4: " in message
    assert cause in message


def test_a_mistake_is_shown_in_the_files_own_words(duffing):
    message = refusal(duffing, "dV/dt=-V^2+Iap\npar Iapp=1")
    assert message.endswith("did you mean Iapp?\n    dV/dt=-V^2+Iap\n               ^\n")


@pytest.mark.parametrize(
    "text",
    [
        "x[1..999999]'=0",
        "x'=0\ninit x=[1..999999]",
        "x'=0\npar a[1..9999]=1",
        "x'=sum(-9999,9999)of(x*x*x*x*x*x)",
        "x'=" + "(" * 100000 + "x",
        "x'=x" + "^x" * 100000,
        "x'=1\nglobal 1 x {" + "x=x*x;" * 100 + "x=x}",
        "x'=f40(x)\nf0(u)=sin(u)\nf[1..40](u)=f[j-1](u)+f[j-1](2*u)",
    ],
    ids=range(8),
)
def test_text_that_expands_without_bound_is_refused_quickly(duffing, text):
    started = time.monotonic()
    assert "over the limit of" in refusal(duffing, text)
    assert time.monotonic() - started < 5
