"""A point's numbers depend on its own inputs alone."""

import math

import pytest

from equations import CHAIN, GENERAL, HENON, LOGISTIC, LORENZ, MACKEY_GLASS, PENDULUM, TABLE
from harness import (
    DOUBLE_WELL,
    FIVE_BASINS,
    Duffing,
    assert_same_bits,
    instruction_sets,
    other_ways,
    typed,
)

SHORT = "--transient 5 --periods 30"
SPLIT6 = "--omega 0.3:3:43 --transient 2 --periods 20 --method split6"
SINGLE = "--omega 0.5:3:75 --transient 2 --periods 20 --precision single"
FRICTION = typed("x'' = cos(omega*t) - x - mu*sign(x')")
RELAXATION = typed("x'' = mu*(1 - x^2)*x' - x + cos(omega*t)")
VALVE = typed(
    "x'' = p - 1.25*x' - x - 10; p' = 20*(q - x*sqrt(p)); when x < 0: x' = -0.8*x'", x0=0.2
)
ENDINGS = typed("x' = a*x^2 - 1; y' = sqrt(x + 0.9)*sin(y)/y; when y > 2.5: stop")
CIRCLE = typed("x[n+1] = x + w - sin(x)*(1 + 0.1*white(1)) + cos(n)/9") + " --angle x"
LAGGING = typed("x'' = cos(omega*t) - x^3 - 0.2*x'(t - a) + 0.3*sin(x(t - 1)); x0 = 1 + t")
TARGET = f"--omega 1.2 {GENERAL} --gamma 0:9:19"
MODES = ("both", "twin", "jacobian", "none")

# The counts fill no vector or warp, and the frequencies reach several counts of steps.
EQUATIONS = {
    "default": f"--omega 0.4:3:75 {SHORT}",
    "general": f"--omega 0.7:3:75 {GENERAL} {SHORT}",
    "noisy-default": "--omega 1:3:43 --noise 0.01 --seed 7 --transient 2 --periods 10",
    "noisy-general": f"--omega 1:3:43 {GENERAL} --noise 0.05 --transient 2 --periods 10",
}
STUDIES = {
    f"{name}-{mode}": f"{line} --lyapunov {mode}"
    for name, line in EQUATIONS.items()
    for mode in MODES
} | {
    "long-chaos": "--omega 1.7:2:5",
    "periodic": f"--gamma 0.2,0.28,0.37,0.5 {DOUBLE_WELL} --x0 1 --transient 300 --periods 150",
    "odd-steps": f"--omega 1:3:11 --steps 101 {SHORT} --trajectory 3",
    "few-steps": f"--omega 2:9:11 --steps 6 {SHORT}",
    "map": f"--omega 1:2:5:log --gamma 0.0,1.0,2.5 --delta 0.0,0.1 {SHORT}",
    "ensemble": f"--omega 1.2,1.88 --ensemble 19 --spread 0.3 --seed 12345678901234 {SHORT}",
    "noisy-ensemble": "--omega 1.88 --noise 0.0,0.02 --ensemble 19 --transient 2 --periods 10",
    "chains": f"--omega 1:2:4 --gamma 0.5:3:5 --delta 0.1 --continue omega {SHORT}",
    "escapes": f"--gamma 0:1.2:41 --omega 1 --alpha 1 --beta -1 --delta 0.2 {SHORT}",
    "refined": "--gamma 0.5:4:9 --omega 1 --delta -0.1 --transient 0 --periods 12",
    "basins": f"--x0 -1:1:6 --v0 -0.5:1:5 {FIVE_BASINS} --transient 150 --periods 30",
    "many-basins": f"{DOUBLE_WELL} --gamma 0.2:0.5:5 --x0 -1:1:3 --transient 20 --periods 150",
    "chaotic-basin": f"--x0 -1:1:5 {DOUBLE_WELL} --gamma 0.5 --transient 20 --periods 200",
    "split6-default": SPLIT6,
    "split6-general": f"{SPLIT6} {GENERAL}",
    "split6-noisy": f"{SPLIT6} {GENERAL} --noise 0.01",
    "single-default": SINGLE,
    "single-noisy": f"{SINGLE} {GENERAL} --noise 0.01",
    "single-split6": f"{SINGLE} {GENERAL} --method split6",
    "lorenz": f"{LORENZ} --set rho=0:200:37 --time 30 --method rk4",
    "pendulum": f"{PENDULUM} --gamma 0:1:37 --transient 2 --periods 10",
    "dop853": f"--omega 0.4:3:43 {GENERAL} {SHORT} --method dop853",
    "dop853-flow": f"{LORENZ} --set rho=0:200:37 --time 10 --method dop853 --lyapunov twin",
    "dop853-escapes": f"--gamma 0:1.2:41 --omega 1 --beta -1 --alpha 1 {SHORT} --method dop853",
    "friction": f"{FRICTION} --set mu=0:1.2:37 --omega 0.4 {SHORT} --method dop853",
    "rosenbrock": f"{PENDULUM} --gamma 0:1:37 --transient 2 --periods 5 --method rosenbrock",
    "rosenbrock-flow": f"{LORENZ} --set rho=0:200:37 --time 3 --method rosenbrock",
    "typed-chain": f"{CHAIN} --set mu=0.2:0.8:3 --time 10 --method rk4",
    "every-method": f"{RELAXATION} --set mu=0.01:2000:37:log --omega 1 --x0 2 {SHORT}",
    "cycles": f"{VALVE} --set q=1:9:37 --transient 100 --time 40",
    "cycles-rk4": f"{LORENZ} --set rho=140:350:37 --time 30 --transient 30 --dt 0.002",
    "chatter": f"{TABLE} --set a=0.5:2.5:37 --omega 1 --transient 2 --periods 10",
    "settling": "--omega 0.5:2.5:5 --gamma 1:10:9 --delta 0.1 --periods 200 --settle on",
    "settling-dop853": f"--omega 0.7:3:43 {GENERAL} --periods 100 --method dop853 --settle on",
    "settling-flow": f"{LORENZ} --set rho=0:200:37 --time 100 --method dop853 --settle on",
    "target": f"{TARGET} --periods 600 --target-error 0.01 --settle on",
    "henon": f"{HENON} --set a=0:1.5:151 --periods 4500",
    "henon-orbits": f"{HENON} --set a=0:1.5:151 --lyapunov none --precision single",
    "noisy-circle": f"{CIRCLE} --set w=0:3:37 --periods 300 --power x --indicators megno",
    "logistic-measures": f"{LOGISTIC} --set r=2:4.1:37 --measure 'a = std(x); b = first(x > 1)'",
    "mackey-glass": f"{MACKEY_GLASS} --set tau=0:30:37 --time 900",
    "lagging": f"{LAGGING} --omega 1.3 --set a=0:2:19 --periods 30 --exponents 3 --power x",
    "delay-chain": f"{MACKEY_GLASS} --set tau=3:20:5 --x0 0.5:1:9 --time 300 --continue tau",
    "endings": f"{ENDINGS} --set a=-2:2:37 --x0 1 --time 9",
}

WAYS = other_ways()


# Each instruction set compiles these anew.
THOROUGH = {"dop853-escapes", "rosenbrock", "rosenbrock-flow", "typed-chain", "every-method"}
THOROUGH |= {"cycles", "cycles-rk4", "chatter", "endings", "dop853-flow"}
THOROUGH |= {"friction", "pendulum", "lorenz", "settling-dop853", "settling-flow"}
THOROUGH |= {"henon-orbits", "noisy-circle", "logistic-measures", "lagging", "delay-chain"}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=[pytest.mark.thorough] * (name in THOROUGH)) for name in STUDIES
    ],
)
def study(request, tmp_path_factory):
    line = STUDIES[request.param]
    return line, Duffing(tmp_path_factory.mktemp("study")).run(line)


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_run_a_study_gives_the_same_bits(duffing, study, way):
    (line, expected), (flags, env) = study, WAYS[way]
    found = duffing.run(f"{line} {flags}", **env)
    assert found.keys() == expected.keys()
    assert_same_bits(found, expected)


@pytest.mark.parametrize("isa", instruction_sets())
def test_the_forced_instruction_set_is_the_one_that_runs(duffing, isa):
    result = duffing.run(f"--omega 2 {SHORT} --threads 3", DUFFING_ISA=isa)
    assert result.attrs["backend"] == f"cpu ({isa}, 3 threads)"


def test_the_named_backend_is_the_one_that_runs(run, backend):
    assert run(f"--omega 2 {SHORT}").attrs["backend"].startswith(backend)


@pytest.mark.parametrize(
    "name", [name for name in STUDIES if name.endswith(MODES)] + ["escapes", "refined", "periodic"]
)
def test_a_point_alone_has_the_bits_that_it_has_in_a_sweep(run, name):
    sweep = run(STUDIES[name])
    axis = sweep.dimensions["status"][0]
    for index in (0, len(sweep[axis]) // 2, -1):
        alone = run(f"{STUDIES[name]} --{axis} {float(sweep[axis][index])!r}")
        assert_same_bits(alone, sweep.at(**{axis: index}))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("neighbour", ["delta", "noise"])
def test_the_default_equation_keeps_its_bits_beside_a_more_general_one(run, mode, neighbour):
    line = f"--omega 1.88 {SHORT} --lyapunov {mode}"
    assert_same_bits(run(line), run(f"{line} --{neighbour} 0.0,0.1").at(**{neighbour: 0}))


def test_split6_keeps_the_default_equations_bits_beside_a_damped_one(run):
    line = "--omega 1.88 --periods 30 --method split6"
    assert_same_bits(run(line), run(f"{line} --delta 0.0,0.1").at(delta=0))


def test_a_chain_alone_has_the_bits_that_it_has_among_others(run):
    assert_same_bits(run(f"{STUDIES['chains']} --gamma 3"), run(STUDIES["chains"]).at(gamma=-1))


@pytest.mark.parametrize("count", [1, 7, 4097])
def test_sweeps_of_any_size_agree_where_they_meet(run, count):
    line = "--transient 1 --periods 4"
    sweep = run(f"--omega {1 if count > 1 else 2}:2:{count} {line}")
    assert sweep["lyapunov"].shape == (count,)
    assert (sweep.status == "ok").all()
    assert_same_bits(run(f"--omega 2 {line}"), sweep.at(omega=-1))


def test_a_sweep_of_many_tiles_has_the_bits_of_its_rows(run, duffing):
    """Large enough for the GPU to run several streams at once."""
    line = "--omega 2:3:401 --delta 0.1 --steps 32 --transient 0 --periods 2"
    line += " --poincare 1 --trajectory 0"
    whole = run(f"--gamma 0.5:1.5:351 {line}")
    for index, gamma in ((0, 0.5), (175, 1), (350, 1.5)):
        assert_same_bits(duffing.run(f"--gamma {gamma} {line}"), whole.at(gamma=index))


@pytest.mark.heavy
def test_a_sweep_that_settles_on_many_streams_has_the_bits_of_its_rows(run, duffing):
    line = "--omega 2:3:801 --delta 1 --alpha 1 --steps 16 --transient 0 --periods 150 --settle on"
    line += " --poincare 1 --trajectory 0"
    whole = run(f"--gamma 0.5:1.5:601 {line}")
    assert (whole["time_run"] * whole["omega"] < 2 * math.pi * 100).mean() > 0.9
    for index, gamma in ((0, 0.5), (300, 1), (600, 1.5)):
        assert_same_bits(duffing.run(f"--gamma {gamma} {line}"), whole.at(gamma=index))


def test_a_point_with_megabytes_of_results_keeps_them_on_the_way_to_the_host(run, duffing):
    line = "--omega 2:3:37 --steps 16 --transient 0 --periods 9000 --poincare 9000"
    assert_same_bits(run(line), duffing.run(line))


def test_a_repeated_run_writes_an_identical_file(run):
    first, second = run(STUDIES["basins"]), run(STUDIES["basins"])
    assert first.path.read_bytes() == second.path.read_bytes()
