"""Help, devices, the choice of a backend, and what goes to which stream."""

import os
import pty
import re
import select
import signal

import pytest

from harness import BRIEF, PATIENCE, backends, instruction_sets, printed

without_gpu = pytest.mark.skipif("gpu" in backends(), reason="this machine has a GPU")


@pytest.mark.parametrize("line", ["--help", "-h", "show --help"])
def test_help_fits_one_screen(duffing, line):
    lines = duffing.call(line).stdout.splitlines()
    assert 10 < len(lines) <= 24
    assert max(map(len, lines)) <= 80


def test_the_examples_in_the_help_run(duffing):
    examples = re.findall(r"^  duffing (--.*?)(?:  |$)", duffing.call("--help").stdout, re.M)
    assert len(examples) >= 2
    for example in examples:
        assert not duffing.run(f"{example} --transient 0 --periods 1")["status"].any()


def test_the_full_help_explains_every_flag_and_stored_setting(duffing):
    flags = set(re.findall(r"^  --([\w-]+) .*\w", duffing.call("--help-all").stdout, re.M))
    config = duffing.run(f"--omega 1 {BRIEF}").attrs["config"]
    assert {line.split()[0] for line in config.splitlines()} | {"output", "threads"} <= flags


def test_devices_lists_the_cpu_and_each_gpu_or_why_there_is_none(duffing):
    cpu, *gpus, opencl = duffing.call("devices", env={"DUFFING_ISA": ""}).stdout.splitlines()
    assert opencl.startswith("no opencl: ")
    assert re.fullmatch(rf"cpu: .+, \d+ cores?, .*instruction set {instruction_sets()[-1]}", cpu)
    gpu = r"gpu \d+: .+ GiB .+ \d+ multiprocessors, compute capability \d+\.\d, driver .+"
    assert gpus
    assert all(re.fullmatch(gpu if "gpu" in backends() else "no gpu: .+", line) for line in gpus)


@without_gpu
def test_without_a_gpu_asking_for_one_fails_with_the_cause_that_devices_gives(duffing):
    devices = duffing.call("devices").stdout
    cuda, opencl = printed(devices, "no gpu:"), printed(devices, "no opencl:")
    failed = duffing.call(f"--omega 1 {BRIEF} --no-plot --backend gpu", status=1)
    assert failed.stderr == f"duffing: --backend gpu: {cuda}. Also, {opencl}\n"
    assert duffing.files() == []


def test_auto_is_silent_about_a_gpu_that_is_not_there(duffing):
    """The model of the scalar pace makes this sweep worth a GPU."""
    line = "--omega 1:2:4096 --transient 0 --periods 8 --steps 128 --backend auto --threads 1"
    result = duffing.run(line, DUFFING_ISA="scalar", CUDA_VISIBLE_DEVICES="")
    assert printed(result.stdout, "backend") == "cpu (scalar, 1 thread)"
    assert result.stderr == ""


def test_a_hidden_gpu_is_reported_as_absent(duffing):
    line, hidden = f"--omega 1 {BRIEF} --no-plot --backend gpu", {"CUDA_VISIBLE_DEVICES": ""}
    assert re.search("device|driver|CUDA", duffing.call(line, status=1, env=hidden).stderr)


def test_auto_keeps_a_tiny_run_on_the_cpu(duffing):
    result = duffing.run(f"--omega 1 {BRIEF} --backend auto")
    assert result.attrs["backend"].startswith("cpu")
    assert result.stderr == ""


@pytest.mark.parametrize("variable", ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"])
def test_slurm_sets_the_default_threads(duffing, monkeypatch, variable):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)
    monkeypatch.setenv(variable, "1")
    line = f"--omega 1 {BRIEF}"
    assert ", 1 core, 1 thread," in duffing.call("devices").stdout
    assert duffing.run(line).attrs["backend"].endswith(" 1 thread)")
    assert duffing.run(line, OMP_NUM_THREADS=3).attrs["backend"].endswith(" 3 threads)")
    assert duffing.run(f"{line} --threads 5").attrs["backend"].endswith(" 5 threads)")


def test_an_unknown_instruction_set_is_refused(duffing):
    done = duffing.call("--omega 1 --no-plot", status=2, env={"DUFFING_ISA": "mmx"})
    assert "DUFFING_ISA=mmx: choose scalar, avx2 or avx512" in done.stderr


def test_quiet_prints_only_warnings(duffing):
    calm = duffing.run(f"--omega 1 {BRIEF} --backend auto --quiet")
    assert (calm.stdout, calm.stderr) == ("", "")
    wild = duffing.run(f"--omega 1 {BRIEF} --beta -1 --quiet")
    assert wild.stdout == ""
    assert wild.stderr.startswith("duffing: warning: ")


def test_a_terminal_shows_progress_and_the_time_left(duffing):
    screen, terminal = pty.openpty()
    seen = b""
    with duffing.start("--omega 1:2:64 --periods 1e8 --threads 1", stderr=terminal) as process:
        os.close(terminal)
        try:
            while b" left" not in seen and select.select([screen], [], [], PATIENCE)[0]:
                seen += os.read(screen, 4096)
        finally:
            process.send_signal(signal.SIGINT)
        assert "%" not in process.stdout.read()
    os.close(screen)
    assert re.search(rb"\r.* \d+%, about \d.* left", seen)


def test_a_run_in_which_every_orbit_escapes_still_names_its_backend(duffing):
    assert "backend     cpu" in duffing.run("--omega 1 --beta -1 --gamma 2:5:8").stdout
