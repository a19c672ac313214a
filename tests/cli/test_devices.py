"""One sweep on several devices, and on several MPI ranks."""

import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from equations import LAG
from harness import (
    BUILD,
    DOUBLE_WELL,
    FIVE_BASINS,
    PATIENCE,
    Result,
    assert_same_bits,
    backends,
    environment,
    execute,
    wait_for,
)
from test_resume import GROWING, has_done_points

MPI_PROGRAM = BUILD / "duffing-mpi"
SWEEPS = [
    "--omega 0.3:3:301 --periods 60",
    f"{DOUBLE_WELL} --gamma 0.2:0.5:4 --ensemble 40 --spread 1 --continue gamma --periods 30",
    f"{FIVE_BASINS} --x0 -1:1:15 --v0 -0.5:1:15 --transient 400 --periods 50",
    f"{LAG} --set k=1:1e7:40:log --lyapunov none",
]

needs_gpu = pytest.mark.skipif("gpu" not in backends(), reason="there is no GPU")
needs_mpi = pytest.mark.skipif(
    not (MPI_PROGRAM.exists() and shutil.which("mpirun")), reason="duffing-mpi is not built"
)

# Ranks talk through shared memory alone. Open MPI leaves memory allocated at exit.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_pml": "ob1",
    "ASAN_OPTIONS": "exitcode=99:detect_leaks=0",
}


def mpirun(ranks, line):
    words = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks), MPI_PROGRAM]
    return [*words, "--no-plot", "--output", "shared.h5", *shlex.split(line)]


def start_ranks(folder, ranks, line, **env):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    env = environment(**MPI_SETTINGS, **env)
    return subprocess.Popen(mpirun(ranks, line), cwd=folder, env=env, **pipes)


def run_on_ranks(folder, ranks, line, status=0, **env):
    done = execute(mpirun(ranks, line), cwd=folder, env=MPI_SETTINGS | env)
    assert done.returncode == status, done.stderr
    return done


@needs_mpi
@pytest.mark.parametrize(
    ("ranks", "line"), [*((n, SWEEPS[0]) for n in (1, 2)), *((3, s) for s in SWEEPS)]
)
def test_ranks_write_the_bits_of_a_single_process(duffing, backend, ranks, line):
    done = run_on_ranks(duffing.folder, ranks, f"{line} --backend {backend}", DUFFING_TILE=16)
    assert duffing.files() == ["shared.h5"]
    assert done.stdout.count("results ") == 1
    assert_same_bits(Result(duffing.folder / "shared.h5"), duffing.run(line))


@needs_mpi
def test_bad_input_is_refused_once_and_every_rank_ends(duffing):
    done = run_on_ranks(duffing.folder, 3, "--omega 1,88", status=2)
    assert done.stderr.count("ambiguous") == 1


@needs_mpi
@pytest.mark.parametrize(
    ("variable", "threads"), [("SLURM_CPUS_ON_NODE", "1 thread"), ("OMP_NUM_THREADS", "2 threads")]
)
def test_ranks_share_a_node_unless_told_their_threads(duffing, monkeypatch, variable, threads):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)
    done = run_on_ranks(duffing.folder, 2, f"{SWEEPS[0]} --backend cpu", **{variable: 2})
    assert f", {threads}) on the first of 2 MPI ranks" in done.stdout


def ranks_of(launcher):
    """The launcher's children, by rank."""
    ranks = {}
    for task in Path(f"/proc/{launcher.pid}/task").iterdir():
        for child in (task / "children").read_text().split():
            for entry in Path(f"/proc/{child}/environ").read_bytes().split(b"\0"):
                if entry.startswith(b"OMPI_COMM_WORLD_RANK="):
                    ranks[int(entry.split(b"=")[1])] = int(child)
    return ranks


@needs_mpi
@pytest.mark.parametrize("victim", [0, 1])
def test_a_killed_rank_loses_no_saved_tile(duffing, victim):
    line, partial = f"{GROWING} --backend cpu --threads 1", duffing.folder / "shared.h5.partial"
    slow = {"DUFFING_TILE": 2, "DUFFING_LEG": 5000, "DUFFING_ISA": "scalar"}
    launcher = start_ranks(duffing.folder, 2, line, **slow)
    wait_for(lambda: has_done_points(partial), launcher)
    with_work = Result(partial).status != "pending"
    os.kill(ranks_of(launcher)[victim], signal.SIGKILL)
    launcher.communicate(timeout=PATIENCE)
    assert launcher.returncode != 0
    saved = Result(partial).status != "pending"
    assert saved[with_work].all()
    done = run_on_ranks(duffing.folder, 3, f"{line} --resume")
    assert f"with {saved.sum()} of 96 points done" in done.stderr
    assert_same_bits(Result(duffing.folder / "shared.h5"), duffing.run(GROWING))


@needs_mpi
@pytest.mark.parametrize("signalled", [[0], [1], [0, 1]])
def test_a_signal_to_any_rank_stops_the_run_in_good_order(duffing, signalled):
    line = "--omega 1:2:64 --periods 100000000 --backend cpu --threads 1"
    launcher = start_ranks(duffing.folder, 2, line)
    wait_for((duffing.folder / "shared.h5.partial.state").exists, launcher)
    ranks = ranks_of(launcher)
    for rank in signalled:
        os.kill(ranks[rank], signal.SIGTERM)
    _, errors = launcher.communicate(timeout=PATIENCE)
    assert launcher.returncode == 130
    assert "--resume goes on" in errors


@needs_gpu
@pytest.mark.parametrize("line", SWEEPS)
def test_gpus_and_the_cpu_share_a_sweep_without_changing_a_bit(duffing, line):
    shared = duffing.run(f"{line} --backend auto --gpus 0,0", DUFFING_SHARE=1, DUFFING_TILE=32)
    assert [name[:3] for name in shared.attrs["backend"].split(" + ")] == ["gpu", "gpu", "cpu"]
    assert_same_bits(shared, duffing.run(line))


@needs_gpu
def test_a_gpu_that_is_not_there_is_named(duffing):
    assert "there is no GPU 31" in duffing.call("--omega 1 --gpus 0,31", status=2).stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--gpus first", "list the numbers"),
        ("--gpus 0,", "list the numbers"),
        ("--gpus -1", "list the numbers"),
        ("--gpus 0 --backend cpu", "does not apply"),
    ],
)
def test_a_bad_list_of_gpus_is_refused(duffing, flags, cause):
    assert cause in duffing.call(f"--omega 1 --no-plot {flags}", status=2).stderr
    assert duffing.files() == []
