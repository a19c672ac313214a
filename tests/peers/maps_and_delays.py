"""Henon's map beside a bare loop and pynamicalsys, and Mackey-Glass beside JiTCDDE."""

import contextlib
import tempfile
import warnings

import numpy as np
from command import BARE, need, output_of, print_rates
from from_python import timed

HENON = '--equation "x[n+1] = 1 - a*x^2 + y; y[n+1] = 0.3*x" --transient 0 --settle off'
MACKEY_GLASS = """--equation "x' = 0.2*x(t - tau)/(1 + x(t - tau)^10) - 0.1*x" --x0 1.2"""
ONE_CORE = f"{BARE} --threads 1"
ROUNDS = 3
CHECKED = np.linspace(17, 30, 8), 300  # the delays, and the time at which their errors are taken


def fastest(programs, line, backend="cpu"):
    """The first of the runs has the compiling in it."""
    return min((programs.ours(line, backend) for _ in range(ROUNDS)), key=lambda run: run.seconds)


def beside_loop(programs, path, points, count, backend, flags):
    line = f"{HENON} --set a=0.2:1.4:{points} --periods {count} --lyapunov none {flags}"
    run = fastest(programs, line, backend)
    rate, x = max([*map(float, output_of(path, points, count).split())] for _ in range(ROUNDS))
    if not abs(x - run.state[0, 0]) < 1e-12:
        raise SystemExit(f"the bare loop ends at x = {x}, and we at {run.state[0, 0]}")
    print_rates("our kernels alone", run.kernel_rate, rate)
    print_rates("our whole command", points * count / run.seconds, rate)


def henon_loop(programs):
    """Henon's map against a bare vector loop: 1536 x 4e6, no exponents, one core each"""
    path = programs.peer("henon_loop", "run make peers")
    beside_loop(programs, path, 1536, 4_000_000, "cpu", ONE_CORE)


def henon_gpu(programs):
    """Henon's map against a bare CUDA kernel: 2^20 x 1e7, no exponents"""
    programs.need_gpu()
    path = programs.peer("henon_gpu", "this build has no nvcc")
    beside_loop(programs, path, 2**20, 10_000_000, "gpu", BARE)


def henon_spectrum(programs):
    """Henon's whole spectrum against pynamicalsys, one core each"""
    system = need("pynamicalsys", "pip install pynamicalsys").DiscreteDynamicalSystem("henon map")
    points, count = 768, 1_000_000
    line = f"{HENON} --set a=1.1:1.4:{points} --periods {count} --lyapunov jacobian {ONE_CORE}"
    run = fastest(programs, line)
    calls = [timed(system.lyapunov, [0.0, 0.0], count, [1.4, 0.3]) for _ in range(ROUNDS)]
    seconds, theirs = min(calls, key=lambda call: call[0])
    print(f"  at a = 1.4: ours {run.datasets['spectrum'][-1]}, peer {np.ravel(theirs)}")
    print_rates("our whole command", points * count / run.seconds, count / seconds)


def by_jitcdde(tau, end, **tolerances):
    """The seconds of integrating alone, and x at the end."""
    peer = need("jitcdde", "pip install jitcdde sympy setuptools")
    earlier = peer.y(0, peer.t - tau)
    system = peer.jitcdde([0.2 * earlier / (1 + earlier**10) - 0.1 * peer.y(0)], verbose=False)
    system.constant_past([1.2])
    with contextlib.chdir(tempfile.gettempdir()):  # or setuptools reads our pyproject.toml
        system.compile_C()
    system.set_integration_parameters(**tolerances)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        system.adjust_diff()
        seconds, states = timed(lambda: [system.integrate(t) for t in np.linspace(0, end, 101)[1:]])
    return seconds, states[-1][0]


def mackey_glass(programs):
    """Mackey-Glass over a time of 1e5 against JiTCDDE, at no larger an error, one core each"""
    delays, early = CHECKED
    due = np.array([by_jitcdde(tau, early, rtol=1e-11, atol=1e-13)[1] for tau in delays])
    allowed = np.abs([by_jitcdde(tau, early)[1] for tau in delays] - due).max()
    common = f"{MACKEY_GLASS} --transient 0 --lyapunov none"
    for step in (1, 0.75, 0.6, 0.5, 0.375, 0.3, 0.25, 0.125):
        line = f"{common} --dt {step} --set tau=17:30:{len(delays)} --time {early} {BARE}"
        if (error := np.abs(programs.ours(line).state[:, 0] - due).max()) <= allowed:
            break
    print(f"  largest error at t = {early}: ours {error:.1e} at --dt {step}, peer {allowed:.1e}")
    theirs = np.mean([by_jitcdde(tau, 1e5)[0] for tau in delays[::2]])
    for label, flags in {"equal error": f"--dt {step}", "our default tolerance": ""}.items():
        line = f"{common} {flags} --set tau=17:30:256 --time 1e5 {ONE_CORE}"
        ours = fastest(programs, line).seconds / 256
        print(
            f"  {label:<22} ours {ours:.4f}  peer {theirs:.3f} s a point  ratio {theirs / ours:.0f}"
        )


def mackey_glass_chart(programs):
    """A chart of Mackey-Glass on the GPU: 1024 x 1024, over a time of 1e5 at --dt 1"""
    programs.need_gpu()
    line = f"{MACKEY_GLASS} --x0 0.5:1.2:1024 --set tau=17:30:1024 --transient 0 --time 1e5 --dt 1"
    for lyapunov in ("none", "both"):
        run = fastest(programs, f"{line} --lyapunov {lyapunov} {BARE}", "gpu")
        print(
            f"  --lyapunov {lyapunov}: {run.seconds:.1f} s, {run.kernel_seconds:.1f} s in kernels"
        )
