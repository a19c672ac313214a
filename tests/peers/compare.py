"""The same work in other libraries, each beside ours: compare.py BUILD [COMPARISON ...]

`make peers` builds the programs and runs this. A ratio above 1 means that ours is faster.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import adaptive
import from_python
import maps_and_delays
import with_diffrax
import work_precision
from command import (
    BARE,
    STEPS,
    MissingError,
    Programs,
    check_agreement,
    output_of,
    print_rates,
    sweep,
)

ROUNDS = 3


def best_of_rounds(*measurements):
    """In turns, so that a drift of the machine's speed meets all alike."""
    rounds = [[measure() for measure in measurements] for _ in range(ROUNDS)]
    return [max(rates) for rates in zip(*rounds, strict=True)]


def peer_rate(programs, path, points, periods):
    rate, x, *_ = map(float, output_of(path, points, periods).split())
    check_agreement(programs, x, periods, path.name)
    return rate


def whole_rate(programs, points, periods, flags):
    return points * periods * STEPS / programs.ours(f"{sweep(points, periods)} {flags}").seconds


def vector_loop(programs):
    """The whole command against a bare vector loop: 4096 x 4000, twin only, all threads"""
    path = programs.peer("vector_loop", "run make peers")
    flags = {"no plots": "--no-plot", "no plots, no orbits kept": BARE}
    if shutil.which("gnuplot"):
        flags["with plots"] = ""
    else:
        print("  with plots: skipped, as gnuplot is not installed")
    theirs, kernels, *ours = best_of_rounds(
        lambda: peer_rate(programs, path, 4096, 4000),
        lambda: programs.ours(f"{sweep(4096, 4000)} --no-plot").kernel_rate,
        *(lambda line=line: whole_rate(programs, 4096, 4000, line) for line in flags.values()),
    )
    print_rates("our kernels alone", kernels, theirs)
    for label, rate in zip(flags, ours, strict=True):
        print_rates(label, rate, theirs)


def odeint(programs):
    """Boost.odeint's runge_kutta4: twin only, one core each"""
    path = programs.peer("odeint", "no C++ compiler finds Boost; on Debian: libboost-dev")
    ours, theirs = best_of_rounds(
        lambda: whole_rate(programs, 768, 4000, "--no-plot --threads 1"),
        lambda: peer_rate(programs, path, 8, 4000),
    )
    print_rates("our whole command, 768 x 4000", ours, theirs)


def print_table(path):
    for line in output_of(path).splitlines():
        print(f"  {line}")


def openblas(programs):
    """Batched matmul against OpenBLAS, all threads"""
    print_table(programs.peer("openblas", "pkg-config finds none; on Debian: libopenblas-dev"))


def cublas(programs):
    """Batched matmul against cuBLAS's strided batch"""
    print_table(programs.peer("cublas", "this build has no nvcc with cuBLAS"))


COMPARISONS = {
    "vector_loop": vector_loop,
    "odeint": odeint,
    "openblas": openblas,
    "cublas": cublas,
    "split6": work_precision.compare,
    "diffrax": with_diffrax.compare,
    "bubble": adaptive.bubble,
    "valve": adaptive.valve,
    "cvode": adaptive.cvode,
    "henon_loop": maps_and_delays.henon_loop,
    "henon_gpu": maps_and_delays.henon_gpu,
    "henon_spectrum": maps_and_delays.henon_spectrum,
    "mackey_glass": maps_and_delays.mackey_glass,
    "mackey_glass_chart": maps_and_delays.mackey_glass_chart,
    "python": from_python.compare,
}


def main(build, *names):
    if unknown := set(names) - set(COMPARISONS):
        raise SystemExit(f"there is no {min(unknown)}; choose from {', '.join(COMPARISONS)}")
    sys.stdout.reconfigure(line_buffering=True)
    print(output_of(Path(build) / "duffing", "devices"), end="")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names or COMPARISONS:
            print(f"\n{COMPARISONS[name].__doc__}")
            try:
                COMPARISONS[name](Programs(Path(build), Path(scratch)))
            except MissingError as cause:
                print(f"  skipped: {cause}")


if __name__ == "__main__":
    main(*sys.argv[1:])
