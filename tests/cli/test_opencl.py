"""The OpenCL backend on its first device, which without a GPU is PoCL."""

import functools
import re
import shlex
import shutil

import pytest

from harness import (
    BRIEF,
    BUILD,
    OPENCL,
    PROGRAM,
    assert_same_bits,
    execute,
    is_sanitized,
    typed,
)
from installed import succeed
from test_bench import rows_of, select
from test_same_bits import STUDIES

MEASURED = "--omega 0.5:2.5:37 --delta 0.1 --gamma 5 --transient 3 --periods 23 --power x"
MEASURED += " --measure 'a = std(x); b = min(x*t); c = lag(x, 1/3); d = count(x > 1)'"
MEASURED += " --measure 'e = first(x < -2)' --indicators sali,megno"
WHITE = "x'' = -0.2*x' - sin(x) + sin(omega*t)*(1 + white(1)) + 0.1*cos(x)*white(2)"
RING = "for i in 1..N: x[i]' = (x[i+1] - x[i-2])*x[i-1] - x[i] + F; x1_0 = 1"
LINES = STUDIES | {
    "measures": MEASURED,
    "measures-dop853": f"{MEASURED} --method dop853",
    "white": f"{typed(WHITE)} --omega 1:2:5 --ensemble 9 {BRIEF}",
    "ring": f"{typed(RING, N=6, F='4:9:37')} --time 5 --dt 0.01",
    "thin-ring": f"{typed(RING, N=18, F='4:9:37')} --time 5 --dt 0.01 --exponents 2",
    "thin-ring-dop853": f"{typed(RING, N=18, F='4:9:37')} --time 5",
}
DEFAULT = LINES["default-both"]

# A driver takes seconds to compile each kind of kernel.
QUICK = {"default-both"}
THOROUGH = {"default-twin", "settling", "single-noisy", "cycles", "measures", "ring", "henon"}
THOROUGH |= {"mackey-glass"}
SPECIFIED = ["default-twin", "single-split6", "chatter", "rosenbrock", "measures-dop853", "white"]
SPECIFIED += ["measures", "ring", "thin-ring", "friction", "noisy-circle", "lagging"]
NO_DOUBLES = "-DNO_DOUBLES -cl-single-precision-constant -Xclang -cl-ext=-cl_khr_fp64"


@functools.cache
def first_device():
    lines = execute([PROGRAM, "devices"], env=OPENCL).stdout.splitlines()
    return next((line for line in lines if line.startswith("opencl 0:")), None)


if is_sanitized():
    pytest.skip("the drivers keep memory until the end", allow_module_level=True)
needs_device = pytest.mark.skipif(not first_device(), reason="there is no OpenCL device")
needs_pocl = pytest.mark.skipif("not a GPU" not in str(first_device()), reason="it is not PoCL")


def on_opencl(duffing, line, traits="", **env):
    return duffing.run(f"{line} --backend opencl", **OPENCL, DUFFING_OPENCL_PRETEND=traits, **env)


def marked(name):
    slow = pytest.mark.thorough if name in THOROUGH else pytest.mark.exhaustive
    return pytest.param(name, marks=[] if name in QUICK else [slow])


@needs_device
@pytest.mark.parametrize("name", map(marked, LINES))
def test_opencl_gives_the_cpus_bits_however_the_work_is_cut(duffing, name):
    expected = duffing.run(LINES[name])
    for cut in {}, {"DUFFING_TILE": 7, "DUFFING_SLICE": 3}:
        found = on_opencl(duffing, LINES[name], **cut)
        assert found.attrs["backend"].startswith("opencl (")
        assert found.keys() == expected.keys()
        assert_same_bits(found, expected)


@needs_pocl
@pytest.mark.parametrize(
    ("name", "traits"),
    [
        pytest.param("ring", "local", marks=pytest.mark.thorough),
        *(
            pytest.param(name, "local,wide", marks=pytest.mark.exhaustive)
            for name in ("default-both", "general-twin", "measures", "friction")
        ),
    ],
)
def test_so_do_the_kernels_of_a_device_with_local_memory(duffing, name, traits):
    assert_same_bits(on_opencl(duffing, LINES[name], traits), duffing.run(LINES[name]))


@needs_device
def test_tiles_fit_the_largest_buffer_and_a_point_that_cannot_is_named(duffing):
    line = f"--omega 1:3:3000 {BRIEF}"
    assert_same_bits(on_opencl(duffing, line, "small"), duffing.run(line))
    line = "--omega 1 --backend opencl --no-plot --periods 50000 --poincare 50000"
    failed = duffing.call(line, status=1, env=OPENCL | {"DUFFING_OPENCL_PRETEND": "small"})
    assert "fewer steps or --exponents, lower --poincare or --trajectory" in failed.stderr


@needs_device
@pytest.mark.thorough
def test_a_device_without_doubles_is_offered_floats_and_promises_no_bits(duffing):
    env = OPENCL | {"DUFFING_OPENCL_PRETEND": "single"}
    assert "takes only --precision single" in duffing.call("devices", env=env).stdout
    refused = duffing.call("--omega 2 --backend opencl --no-plot", status=2, env=env)
    assert "has no doubles; it can run --precision single" in refused.stderr
    line = f"--omega 2:3:40 --delta 0.2 {BRIEF} --precision single"
    found = on_opencl(duffing, line, "single")
    assert "cannot promise the same bits" in found.stderr
    assert found["state"] == pytest.approx(duffing.run(line)["state"], abs=1e-4)


@needs_device
def test_a_failed_build_shows_the_drivers_log(duffing):
    env = OPENCL | {"DUFFING_OPENCL_FLAGS": "-Dsplat=+"}
    failed = duffing.call("--omega 2 --backend opencl --no-plot", status=1, env=env)
    assert "expected identifier" in failed.stderr.partition("failed with error")[2]
    assert duffing.files() == []


@needs_device
@pytest.mark.thorough
def test_programs_are_cached_and_a_damaged_one_is_built_again(duffing, tmp_path_factory):
    cache = tmp_path_factory.mktemp("own")
    line = f"--omega 2 {BRIEF} --lyapunov none"

    def products():
        result = on_opencl(duffing, line, XDG_CACHE_HOME=cache)
        assert_same_bits(result, duffing.run(line))
        return {path: path.stat().st_ino for path in cache.glob("duffing/*.cl")}

    first = products()
    assert products() == first != {}
    for path in first:
        path.write_bytes(path.read_bytes()[:100])
    assert all(path.stat().st_size > 100 for path in products())


@needs_pocl
@pytest.mark.thorough
def test_pocl_is_taken_only_by_its_familys_name(duffing):
    slow = OPENCL | {"DUFFING_ISA": "scalar"}
    line = "--omega 1:2:1024 --periods 100 --backend auto --threads 1"
    assert duffing.run(line, **slow).attrs["backend"].startswith("cpu")
    duffing.call("--omega 2 --backend gpu --no-plot", status=1, env=OPENCL)
    found = duffing.run(f"{DEFAULT} --backend gpu", **OPENCL, DUFFING_OPENCL_PRETEND="gpu")
    assert found.attrs["backend"].startswith("opencl (")


@needs_device
def test_gpus_picks_among_the_devices(duffing):
    found = on_opencl(duffing, f"{DEFAULT} --gpus 0,0", DUFFING_TILE=16)
    assert found.attrs["backend"].count("opencl (") == 2
    assert_same_bits(found, duffing.run(DEFAULT))
    line = "--omega 2 --backend opencl --gpus 31"
    assert "there is no GPU 31" in duffing.call(line, status=2, env=OPENCL).stderr


@pytest.mark.parametrize(
    ("library", "cause"), [(b"", "libOpenCL.so.1 cannot be loaded"), (None, "OpenCL")]
)
def test_without_a_library_or_a_driver_the_rest_runs(duffing, tmp_path_factory, library, cause):
    folder = tmp_path_factory.mktemp("lib")
    if library is not None:
        (folder / "libOpenCL.so.1").write_bytes(library)
    env = {"LD_LIBRARY_PATH": folder}
    assert cause in duffing.call("devices", env=env).stdout.partition("no opencl: ")[2]
    assert cause in duffing.call("--omega 2 --backend opencl", status=1, env=env).stderr
    assert duffing.run(f"--omega 2 {BRIEF} --backend auto", **env).status == "ok"


@needs_device
@pytest.mark.thorough
def test_the_benchmark_has_its_sweeps_and_its_matmul(duffing):
    env = OPENCL | {"DUFFING_BENCH_SECONDS": 0.02, "DUFFING_CC": "/nowhere/cc"}
    output = duffing.call("bench --csv --no-plot --backend opencl", env=env).stdout
    rows = select(rows_of(output), device="opencl")
    stages = [row["stage"] for row in select(rows, table="opencl")]
    assert stages == ["twin, 256 steps", "default sweep", "bubble, 32 periods"]
    assert [row["n"] for row in select(rows, stage="registers")] == [2, 3, 4, 8, 16]


@pytest.mark.thorough
@pytest.mark.skipif(not shutil.which("clang"), reason="there is no clang")
@pytest.mark.parametrize(
    ("name", "device"),
    [
        *((name, "-DGROUP_SIZE=64 -DLOCAL_MEMORY") for name in SPECIFIED),
        ("default-both", "-DGROUP_SIZE=1"),
        ("single-noisy", f"-DGROUP_SIZE=32 {NO_DOUBLES}"),
    ],
)
def test_the_source_is_opencl_c_1_2_by_the_letter(name, device):
    """Clang's generic target has no extensions, and holds pointers to their address spaces."""
    source = succeed([BUILD / "tests/cli/bare", "opencl", *shlex.split(LINES[name])]).stdout
    flags = f"-target spir64 -xcl -cl-std=CL1.2 -pedantic -Werror -S -emit-llvm -o - {device} -"
    allowed = ["-Wno-constant-logical-operand", "-Wno-division-by-zero", "-Wno-keyword-macro"]
    code = succeed(["clang", "-O0", *allowed, *flags.split()], input=source).stdout
    assert "spir_kernel" in code
    assert "fmuladd" not in code  # which is how it leaves contraction to the device


@pytest.mark.parametrize(
    ("name", "model"), [("default-both", "CUBIC"), ("general-both", "DUFFING")]
)
def test_the_default_equation_gets_its_own_shorter_kernels(name, model):
    source = succeed([BUILD / "tests/cli/bare", "opencl", *shlex.split(LINES[name])]).stdout
    assert re.findall(r"#define DUFFING_KERNELS_MODEL_(\w+)_H", source) == [model]
