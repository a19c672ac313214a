"""Adaptive steps, events and stiffness: two tutorials of MPGOS, and van der Pol beside CVODE.

An error is the distance of the first variable's last value from that in our run at 1e-13.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from command import BARE, Programs, output_of

CASES = Path(__file__).resolve().parents[1] / "reference" / "hard.toml"
ORBITS = f"--lyapunov none --settle off {BARE}"
EXACT = "--tol 1e-13"
SAMPLE = 128
PERIODIC = 1


@dataclass
class Tutorial:
    case: str
    swept: str
    grid: str  # with a place for the count
    points: int
    length: str  # where it differs from the case's
    moment: str  # a length that is enough to have the kernels compiled
    recorded_seconds: float
    recorded_error: str = ""

    def line(self, values: str) -> str:
        """Found by a pattern, as Python 3.10 has no reader for TOML."""
        pattern = rf"^\[{self.case}\]$.*?^command = '''(.*?)'''$"
        (command,) = re.findall(pattern, CASES.read_text(), re.MULTILINE | re.DOTALL)
        return f"{command} --set {self.swept}={values} {self.length} {ORBITS}"


BUBBLE = Tutorial("bubble", "F", "2e4:1e6:{}:log", 46080, "", "--transient 0", 16.9, "2e-10")
VALVE = Tutorial("valve", "q", "0.2:10:{}", 30720, "--transient 0 --time 2000", "--time 100", 1.27)


def against_mpgos(programs: Programs, work: Tutorial, backend: str = "gpu") -> None:
    if backend == "gpu":
        programs.need_gpu()
    line = work.line(work.grid.format(work.points))
    programs.ours(f"{line} {work.moment}", backend)
    run = programs.ours(line, backend)
    recorded = work.recorded_seconds
    print(f"  MPGOS, as recorded on an H100-class card: {recorded} s", end="")
    print(f", median error {work.recorded_error}" if work.recorded_error else "")
    for label, seconds in (("our kernels", run.kernel_seconds), ("our whole command", run.seconds)):
        print(f"  {label:<18} {seconds:.3g} s  ratio {recorded / seconds:.2f}")

    # So few points would leave a GPU idle, and the CPU gives the same bits.
    sample = np.unique(np.linspace(0, work.points - 1, SAMPLE).astype(int))
    values = ",".join(repr(float(x)) for x in run.datasets[work.swept][sample])
    exact = programs.ours(f"{work.line(values)} {EXACT} --method dop853")
    errors = np.abs(run.state[sample] - exact.state)[exact.datasets["regime"] == PERIODIC, 0]
    among = f"the {errors.size} periodic points among {sample.size}"
    print(f"  our median error   {np.median(errors):.1e}, over {among}")


def bubble(programs: Programs) -> None:
    """The Keller-Miksis bubble of MPGOS's tutorial: 46,080 frequencies, 1088 periods, on the GPU"""
    against_mpgos(programs, BUBBLE)


def valve(programs: Programs) -> None:
    """The relief valve of MPGOS's tutorial: 30,720 flow rates, to t = 2000, on the GPU"""
    against_mpgos(programs, VALVE)


def cvode(programs: Programs, points: int = 256) -> None:
    """CVODE's BDF on stiff van der Pol: 256 values of mu, to t = 3000, one core each"""
    path = programs.peer("cvode", "no SUNDIALS 6 or later is found; on Debian: libsundials-dev")
    line = (
        f"--equation \"x'' = mu*(1 - x^2)*x' - x\" --set mu=100:1000:{points} --set x0=2 "
        f"--transient 0 --time 3000 {ORBITS}"
    )
    exact = programs.ours(f"{line} {EXACT}").state[:, 0]

    def report(label: str, x: np.ndarray, seconds: float) -> tuple[float, float]:
        error = float(np.median(np.abs(x - exact)))
        print(f"  {label:<34} error {error:.1e}, {seconds:.3g} s")
        return error, seconds

    def theirs(tolerance: float) -> tuple[float, float]:
        *x, seconds = map(float, output_of(path, points, tolerance).split())
        return report(f"CVODE, tolerance {tolerance:.0e}", np.array(x), seconds)

    runs = [programs.ours(f"{line} --tol 1e-7 --threads 1") for _ in range(3)]
    error, whole = report(
        "ours, tolerance 1e-07", runs[0].state[:, 0], min(r.seconds for r in runs)
    )
    # Along the straight line between logarithms, through a tolerance on either side of our error.
    fit = np.polyfit(*np.log([theirs(1e-10), theirs(1e-11)]).T, 1)
    equal = np.exp(np.polyval(fit, np.log(error)))
    kernels = min(run.kernel_seconds for run in runs)
    ratios = (
        f"ratio {equal / whole:.1f} for our whole command, {equal / kernels:.1f} for its kernels"
    )
    print(f"  at our median error: CVODE {equal:.3g} s; {ratios}")
