"""How much memory a run takes, and that the GPU's kernels stay within theirs."""

import shutil
import sys

import pytest

from harness import BRIEF, PROGRAM, backends, execute


def peak_memory(folder, line):
    """In bytes. A small parent starts the run, since a child inherits its parent's peak."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = execute([sys.executable, "-c", script, PROGRAM, *line.split()], cwd=folder)
    assert done.returncode == 0, done.stderr
    return int(done.stdout) * 1024


@pytest.mark.heavy
@pytest.mark.thorough
def test_memory_follows_the_tile_and_not_the_sweep(tmp_path, backend):
    line = f"--backend {backend} --omega 90:99:1024 --delta 0.1 --transient 0 --periods 1"
    line += " --steps 4 --lyapunov none --no-plot --quiet --output map.h5"
    small, large = (peak_memory(tmp_path, f"{line} --gamma 0:10:{rows}") for rows in (1024, 10240))
    (tmp_path / "map.h5").unlink()
    assert large < 2**30
    assert large < small + 2**27


@pytest.mark.skipif(
    "gpu" not in backends() or not shutil.which("compute-sanitizer"),
    reason="needs a GPU and compute-sanitizer",
)
@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "initcheck"])
@pytest.mark.parametrize(
    "line",
    [
        "--omega 0.5:3:37",
        "--omega 1:3:3 --beta -1.0,1.0 --ensemble 7 --spread 0.1 --noise 0.01 --continue omega",
    ],
)
def test_compute_sanitizer_is_clean(tmp_path, tool, line):
    sanitizer = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "99"]
    words = f"{line} {BRIEF} --backend gpu --no-plot".split()
    done = execute([*sanitizer, PROGRAM, *words], cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
