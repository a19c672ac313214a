"""Runs our real command and the peers' programs, and prints them side by side."""

import importlib
import re
import shlex
import subprocess
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

STEPS = 256
TWIN = f"--lyapunov twin --transient 0 --steps {STEPS}"
BARE = "--no-plot --poincare 0 --trajectory 0"
SECONDS = {"ms": 1e-3, "s": 1, "min": 60, "h": 3600}


class MissingError(Exception):
    """A peer that is not installed. Its comparison is skipped."""


def need(module, advice):
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingError(f"{module} is not installed for this Python; {advice}") from error


def output_of(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(done.args)} failed:\n{done.stderr}")
    return done.stdout


@dataclass
class Run:
    seconds: float  # of the whole command
    kernel_rate: float  # steps a second
    kernel_seconds: float
    datasets: dict[str, np.ndarray]

    @property
    def state(self) -> np.ndarray:
        """Points x variables."""
        state = self.datasets["state"]
        return state.reshape(-1, state.shape[-1])


@dataclass
class Programs:
    build: Path
    scratch: Path

    def peer(self, name, advice):
        path = self.build / "tests" / "peers" / name
        if not path.exists():
            raise MissingError(advice)
        return path

    def has_gpu(self):
        return "\ngpu 0:" in output_of(self.build / "duffing", "devices")

    def need_gpu(self):
        if not self.has_gpu():
            raise MissingError("there is no GPU")

    def ours(self, line, backend="cpu"):
        path = self.scratch / f"{uuid.uuid4()}.h5"
        places = ["--backend", backend, "--output", path, "--plots", self.scratch]
        began = time.perf_counter()
        printed = output_of(self.build / "duffing", *shlex.split(line), *places)
        seconds = time.perf_counter() - began
        with h5py.File(path) as file:
            datasets = {name: data[()] for name, data in file.items()}
        path.unlink()
        rate, duration = re.search(r"(\S+) steps/s.* in (.*) of kernel time", printed).groups()
        kernels = sum(float(n) * SECONDS[unit] for n, unit in re.findall(r"(\S+) (\w+)", duration))
        return Run(seconds, float(rate), kernels, datasets)


def sweep(points, periods):
    return f"--omega 0.1:3:{points} --periods {periods} {TWIN}"


def check_agreement(programs, x, periods, name):
    """At omega = 3 the orbit is regular, so any right RK4 ends at the same x."""
    due = programs.ours(f"{sweep(2, periods)} {BARE}").state[-1, 0]
    if not abs(x - due) < 1e-6:
        raise SystemExit(f"{name} ends at x = {x} for omega = 3, and we at {due}")


def print_rates(label, ours, theirs):
    print(f"  {label:<34} ours {ours:.3e}  peer {theirs:.3e} steps/s  ratio {ours / theirs:.2f}")
