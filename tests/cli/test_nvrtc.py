"""Finding NVRTC and choosing what it makes, with a made-up one; and doing without it on a GPU."""

import shutil
import struct
from pathlib import Path

import pytest

from harness import BUILD, assert_same_bits, execute, typed
from installed import succeed
from test_devices import needs_gpu

# Version 99 is on no machine. Like the real one, it loads its builtins by name.
NVRTC = r"""
#include <dlfcn.h>
#include <stdio.h>
static char flags[99];
#define OUTPUT(name, ...) \
    int nvrtcGet##name##Size(void *p, size_t *n) { *n = snprintf(0, 0, __VA_ARGS__); return 0; } \
    int nvrtcGet##name(void *p, char *to) { sprintf(to, __VA_ARGS__); return 0; }
OUTPUT(CUBIN, "cubin %s", flags)
OUTPUT(PTX, "ptx %s", flags)
OUTPUT(ProgramLog, "no builtins")
int nvrtcVersion(int *major, int *minor) { *major = 99, *minor = 1; return 0; }
int nvrtcGetNumSupportedArchs(int *count) { *count = 3; return 0; }
int nvrtcGetSupportedArchs(int *a) { a[0] = 75, a[1] = 80, a[2] = 90; return 0; }
int nvrtcCreateProgram(void **p) { *p = flags; return 0; }
int nvrtcDestroyProgram(void **p) { return 0; }
int nvrtcCompileProgram(void *p, int count, char **given) {
    sprintf(flags, "%s %s", given[0], given[1]);
    return !dlopen("libnvrtc-builtins.so.99.1", RTLD_LAZY);
}
"""
NAME, BUILTINS = "libnvrtc.so.99", "libnvrtc-builtins.so.99.1"
CUBIN = "cubin -arch=sm_90 --fmad=false"


def make_library(path, source, *flags):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_name("source.c").write_text(source)
    words = ["cc", "-shared", "-fPIC", path.with_name("source.c"), f"-Wl,-soname,{path.name}"]
    succeed([*words, "-o", path, *flags])
    return path


def install(folder, source=NVRTC):
    make_library(folder / BUILTINS, "")
    return make_library(folder / NAME, source, "-ldl")


@pytest.fixture
def compiled(tmp_path):
    """The product, or else the error."""

    def call(arch=90, **env):
        product, toolkit = tmp_path / "product", tmp_path / "toolkit [1]"
        words = [BUILD / "tests/cli/compile_for_gpu", "99", toolkit, str(arch), "", product]
        done = execute(words, env={"DUFFING_NVRTC": ""} | env)
        return done.stderr if done.returncode else product.read_text()

    return call


@pytest.mark.parametrize(
    ("variable", "layout"),
    [
        ("LD_LIBRARY_PATH", "."),
        ("CUDA_HOME", "lib64"),
        ("CUDA_PATH", "lib"),
        ("CONDA_PREFIX", "targets/x86_64-linux/lib"),
        ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu99/lib"),
    ],
)
def test_nvrtc_and_its_builtins_are_found(compiled, tmp_path, variable, layout):
    install(tmp_path / "root" / layout)
    assert f"needs NVRTC on the GPU: {NAME}" in compiled()
    assert compiled(**{variable: tmp_path / "root"}) == CUBIN


def test_the_nearest_target_is_chosen(compiled, tmp_path):
    install(tmp_path / "toolkit [1]/lib")
    assert compiled(90) == CUBIN
    assert compiled(120) == "ptx -arch=compute_90 --fmad=false"
    assert compiled(86) == "ptx -arch=compute_80 --fmad=false"
    assert "knows no GPU as old as compute capability 7.0" in compiled(70)


@pytest.mark.parametrize("stages", [0b11111, 0b10011])
def test_each_wanted_stage_gets_its_own_part_of_a_bundle(tmp_path, stages):
    echo = NVRTC.replace("static char flags[99];", "static _Thread_local char flags[99];")
    copying = '(void **p, char *source) { sprintf(*p = flags, "%s", source);'
    echo = echo.replace("(void **p) { *p = flags;", copying)
    echo = echo.replace('sprintf(flags, "%s %s", given[0], given[1]);', "")
    product, library = tmp_path / "product", install(tmp_path, echo)
    words = [BUILD / "tests/cli/compile_for_gpu", "99", "", "90", "text", product, str(stages)]
    assert execute(words, env={"DUFFING_NVRTC": library}).returncode == 0
    whole = product.read_bytes()
    parts = [whole[at:].partition(b"\0")[0] for at in struct.unpack_from("5Q", whole)]
    text = b"cubin #define WANTED_STAGES %d\ntext"
    assert parts == [text % 2**k if stages & 2**k else b"" for k in range(5)]


def test_an_old_nvrtc_is_named_or_passed_over(compiled, tmp_path):
    old = install(tmp_path / "old", NVRTC.replace("CUBIN", "Other"))
    assert "too old, as it lacks nvrtcGetCUBINSize" in compiled(LD_LIBRARY_PATH=old.parent)
    install(tmp_path / "toolkit [1]/lib64")
    assert compiled(LD_LIBRARY_PATH=old.parent) == CUBIN
    assert f"NVRTC ({old}) is too old" in compiled(DUFFING_NVRTC=old)


def test_the_log_of_a_failure_is_shown(compiled, tmp_path):
    alone = make_library(tmp_path / NAME, NVRTC, "-ldl")
    assert "failed on the equation's code: no builtins" in compiled(DUFFING_NVRTC=alone)


# On one scalar thread this is long enough for --backend auto to want a GPU.
LINE = typed("x'' = -0.1*x' - sin(x) + tanh(x)/9 + sin(omega*t)")
LINE += " --omega 0.5:2:2048 --transient 0 --periods 20 --steps 256 --noise 0,0.01"
AUTO, SLOW_CPU = f"{LINE} --backend auto --threads 1", {"DUFFING_ISA": "scalar"}

# The real NVRTC is behind this one, and does the rest.
OLDER = """
int nvrtcGetNumSupportedArchs(int *count) { *count = 1; return 0; }
int nvrtcGetSupportedArchs(int *archs) { *archs = 75; return 0; }
"""


@needs_gpu
def test_without_nvrtc_the_cache_serves_or_else_auto_takes_the_cpu(duffing, tmp_path_factory):
    env = SLOW_CPU | {"XDG_CACHE_HOME": tmp_path_factory.mktemp("own")}
    hidden = env | {"DUFFING_NVRTC": "no-such-nvrtc"}
    failed = duffing.call(f"{LINE} --backend gpu --no-plot", status=1, env=hidden)
    assert "--backend gpu: GPU 0: a typed equation needs NVRTC" in failed.stderr
    assert duffing.files() == []
    on_cpu = duffing.run(AUTO, **hidden)
    assert on_cpu.attrs["backend"].startswith("cpu")
    assert "using the CPU: GPU 0: a typed equation needs NVRTC" in on_cpu.stderr
    for on_gpu in duffing.run(AUTO, **env), duffing.run(AUTO, **hidden):
        assert on_gpu.attrs["backend"].startswith("gpu")
        assert_same_bits(on_gpu, on_cpu)


@needs_gpu
@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no toolkit to link NVRTC from")
@pytest.mark.parametrize("flags", ["", "--precision single", "--method split6"])
def test_a_gpu_newer_than_nvrtc_gets_the_same_bits_from_ptx(duffing, tmp_path, flags):
    toolkit = Path(shutil.which("nvcc")).resolve().parents[1]
    paths = [f"-Wl,-L{toolkit / lib},-rpath,{toolkit / lib}" for lib in ("lib64", "lib")]
    older = make_library(tmp_path / "older.so", OLDER, *paths, "-Wl,--no-as-needed", "-lnvrtc")
    on_gpu = duffing.run(
        f"{LINE} {flags} --backend gpu", DUFFING_NVRTC=older, XDG_CACHE_HOME=tmp_path
    )
    products = [path.read_bytes() for path in (tmp_path / "duffing").iterdir()]
    assert products
    assert all(b".target sm_75" in product for product in products)
    assert_same_bits(on_gpu, duffing.run(f"{LINE} {flags}"))
