"""Runs the program as a user would, and reads what it wrote."""

import functools
import itertools
import os
import resource
import shlex
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DUFFING_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "duffing"

# Seconds. Turns a hang into a failure, and is far more than any run needs on a busy machine.
PATIENCE = 900

# Idle threads sleep, as tests share the cores. A sanitizer's report gets its own exit status.
ENVIRONMENT = {
    "OMP_WAIT_POLICY": "passive",
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
}

# Only the tests of OpenCL see its drivers, which are slow to load and would stand in for CUDA.
NO_OPENCL = {"OCL_ICD_VENDORS": "/nowhere", "OCL_ICD_FILENAMES": ""}
OPENCL = {
    "OCL_ICD_VENDORS": os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"),
    "OCL_ICD_FILENAMES": os.environ.get("OCL_ICD_FILENAMES", ""),
    "POCL_WORK_GROUP_SPECIALIZATION": 0,  # or it compiles each kernel twice
}

UEDA = "--omega 1 --delta 0.05 --gamma 7.5 --x0 2.5"
DOUBLE_WELL = "--omega 1.2 --delta 0.3 --alpha -1 --forcing cos"
FIVE_BASINS = "--omega 1 --delta 0.08 --gamma 0.2 --forcing cos"
BRIEF = "--transient 2 --periods 8"


def typed(equation, **values):
    """The flags for a typed equation, with a --set for each keyword."""
    settings = "".join(f" --set {name}={value}" for name, value in values.items())
    return f"--equation {shlex.quote(equation)}{settings}"


def measures(**named):
    return "".join(f' --measure "{name} = {text}"' for name, text in named.items())


def environment(**settings):
    own = {key: str(value) for key, value in settings.items()}
    return ENVIRONMENT | os.environ | NO_OPENCL | own


def execute(words, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    options |= {"env": environment(**(env or {})), "encoding": "utf-8", "timeout": PATIENCE}
    return subprocess.run(words, check=False, **options)


@functools.cache
def backends():
    lines = execute([PROGRAM, "devices"]).stdout.splitlines()
    return ["cpu", "gpu"] if any(line.startswith("gpu 0:") for line in lines) else ["cpu"]


@functools.cache
def instruction_sets():
    """Read from the kernel, so that a program which overlooks one fails its tests."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    needs = {"scalar": set(), "avx2": {"avx2", "fma"}, "avx512": {"avx512f", "avx512dq"}}
    return [name for name, needed in needs.items() if needed <= flags]


def other_ways():
    """Flags and variables, by name, for each way to run that must keep the bits of a plain one."""
    cuts = {"tiles": {"DUFFING_TILE": 7}, "slices": {"DUFFING_SLICE": 3}}
    ways = {name: ("", {"DUFFING_ISA": name}) for name in instruction_sets()}
    ways |= {f"threads-{count}": (f"--threads {count}", {}) for count in (1, 5)}
    ways |= {name: ("", cut) for name, cut in cuts.items()}
    if "gpu" in backends():
        ways["gpu"] = ("--backend gpu", {})
        ways |= {f"gpu-{name}": ("--backend gpu", cut) for name, cut in cuts.items()}
    return ways


def is_sanitized():
    return b"__asan_init" in PROGRAM.read_bytes()


def text_of(attribute):
    return attribute.decode() if isinstance(attribute, bytes) else attribute


class Result(dict):
    """A result file's datasets by name, with what the run printed."""

    def __init__(self, path, stdout="", stderr=""):
        self.path, self.stdout, self.stderr = Path(path), stdout, stderr
        with h5py.File(path, "r") as file:
            texts = {name for name, data in file.items() if data.dtype == object}
            super().__init__({name: np.asarray(data[()]) for name, data in file.items()})
            self.update({name: self[name].astype("S").astype(str) for name in texts})
            self.attrs = {name: text_of(value) for name, value in file.attrs.items()}
            self.dimensions = {
                name: []
                if h5py.h5ds.is_scale(data.id) or name in texts
                else [scales[0].name[1:] for scales in data.dims]
                for name, data in file.items()
            }
            self.words = {
                name: self._meanings(file[name])
                for name in ("regime", "status", "method", "kind", "reason")
                if name in file and "flag_meanings" in file[name].attrs
            }
        vars(self).update({"method": None} | self.words)

    def __repr__(self):
        return f"Result({self.path})"

    @staticmethod
    def _meanings(data):
        return np.array(text_of(data.attrs["flag_meanings"]).split())[data[()]]

    def at(self, **indices):
        """The datasets that run along all the named axes, at those indices."""
        return {
            name: self[name][tuple(indices.get(axis, slice(None)) for axis in axes)]
            for name, axes in self.dimensions.items()
            if axes and set(indices) <= set(axes)
        }


class Duffing:
    """The program, with a folder to work in and a backend to run on."""

    def __init__(self, folder, backend="cpu"):
        self.folder, self.backend = Path(folder), backend
        self._numbers = itertools.count()

    def call(self, line, status=0, **options):
        """Runs exactly this command line, and checks its exit status."""
        done = execute([PROGRAM, *shlex.split(line)], cwd=self.folder, **options)
        assert done.returncode == status, f"duffing {line}\n{done.stdout}{done.stderr}"
        return done

    def run(self, line, **env):
        """Runs a sweep into a new file. Keywords are environment variables."""
        name = f"result-{next(self._numbers)}.h5"
        done = self.call(f"--backend {self.backend} --no-plot --output {name} {line}", env=env)
        return Result(self.folder / name, done.stdout, done.stderr)

    def start(self, line, stderr=subprocess.PIPE, **env):
        options = {"stdout": subprocess.PIPE, "stderr": stderr, "env": environment(**env)}
        words = [PROGRAM, "--backend", self.backend, "--no-plot", *shlex.split(line)]
        return subprocess.Popen(words, cwd=self.folder, text=True, **options)

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return sorted(str(path.relative_to(self.folder)) for path in paths)


def assert_same_bits(found, expected):
    """Every dataset that is expected, byte for byte, so NaN and -0.0 count as well."""
    assert expected
    different = [
        name
        for name, data in expected.items()
        if found[name].shape != data.shape or found[name].tobytes() != data.tobytes()
    ]
    assert not different


def distinct(values, apart=1e-6):
    """Rising, and without those that repeat the one before."""
    values = np.sort(values)
    return values[np.diff(values, prepend=-np.inf) > apart]


def printed(output, label):
    """What follows the label on the summary's first line that has it."""
    lines = [line for line in output.splitlines() if line.startswith(f"{label} ")]
    assert lines, f"no line starts with {label!r} in\n{output}"
    return lines[0].removeprefix(label).strip()


def wait_for(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, "the run ended before it could be cut off"
        assert time.monotonic() < deadline
        time.sleep(0.01)


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}
