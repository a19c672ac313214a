"""Builds with other compilers, libraries and variables than the usual ones."""

import re
import shlex
import shutil

import pytest

from harness import BUILD, ROOT, Result, assert_same_bits, execute
from installed import examples, make, succeed, unsanitized

pytestmark = unsanitized


def needs(*commands):
    missing = [command for command in commands if not shutil.which(command)]
    return pytest.mark.skipif(bool(missing), reason=f"there is no {' or '.join(missing)}")


def build(folder, *words, status=0, **env):
    """Unlike installed.make, this starts afresh in the folder."""
    done = execute(["make", "-C", ROOT, f"BUILD={folder}", *words], {"MAKEFLAGS": ""} | env)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture
def plan_for_gpus(tmp_path):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text("#!/bin/sh\nprintf 'sm_%s\\n' 75 80 86 90 120\n")
    nvcc.chmod(0o755)
    words = ["--dry-run", f"NVCC={nvcc}", tmp_path / "src/backend/cuda/device.cu.o"]
    return lambda archs, **options: build(tmp_path, *words, f"CUDA_ARCHS={archs}", **options)


@pytest.mark.parametrize(
    ("archs", "code"),
    [
        *((spelling, "sm_86,") for spelling in ("8.6", "86", "sm_86", "8.6 86")),
        *((spelling, "sm_80,sm_90,") for spelling in ("80 90", "8.0,9.0", "sm_80; 9.0;")),
        ("12.0", "sm_120,"),
        ("90a", "sm_90a,"),
        ("", ""),
    ],
)
def test_compute_capabilities_in_every_spelling(plan_for_gpus, archs, code):
    assert f" -code={code}compute_75 " in plan_for_gpus(archs).stdout


@pytest.mark.parametrize("wrong", ["ampere", "8", "6.1", "8.6+PTX", "sm_", "."])
def test_an_unknown_compute_capability_is_refused_with_the_known_ones(plan_for_gpus, wrong):
    message = plan_for_gpus(f"8.6,{wrong}", status=2).stderr
    assert f"cannot build for {wrong}; " in message
    assert "among 75 80 86 90 120" in message


@needs("pkg-config")
@pytest.mark.parametrize("exported", [True, False])
@pytest.mark.parametrize(
    ("packages", "chosen"),
    [
        (["mine/hdf5", "system/hdf5", "system/hdf5-serial"], "mine/hdf5"),
        (["system/hdf5", "system/hdf5-serial"], "system/hdf5-serial"),
    ],
)
def test_the_first_hdf5_on_the_path_is_built_and_run_with(
    tmp_path, monkeypatch, exported, packages, chosen
):
    for name in ("HDF5_CFLAGS", "HDF5_LIBS", "PKG_CONFIG_PATH"):
        monkeypatch.delenv(name, raising=False)
    for place in (tmp_path / package for package in packages):
        place.parent.mkdir(exist_ok=True)
        place.with_suffix(".pc").write_text(
            "Name: HDF5\nDescription: HDF5\nVersion: 1.14\n"
            f"Cflags: -I{place}/include\nLibs: -L{place}/lib -lhdf5\n"
        )
    path = f"{tmp_path}/mine:{tmp_path}/system"
    words, env = ([], {"PKG_CONFIG_PATH": path}) if exported else ([f"PKG_CONFIG_PATH={path}"], {})
    plan = build(tmp_path, "--dry-run", "NVCC=", *words, **env).stdout
    place = tmp_path / chosen
    assert f"-isystem {place}/include " in plan
    for product in ("duffing", "libduffing.so.1"):
        [link] = re.findall(rf"^.* -o {re.escape(str(tmp_path / product))}(?= |$)", plan, re.M)
        assert {f"-L{place}/lib", f"-Wl,-rpath,{place}/lib"} <= set(link.split())


@needs("mpicc.mpich", "mpirun.mpich", "mpicc.openmpi")
def test_mpich_gives_the_bits_of_a_single_process(duffing):
    folder, core = duffing.folder / "build", BUILD / "libcore.a"
    words = [f"CORE={core}", f"--old-file={core}", "CFLAGS=-O0", "mpi"]
    build(folder, "MPICC=mpicc.mpich", *words)
    line = "--omega 0.3:3:101 --periods 30"
    launch = ["mpirun.mpich", "-launcher", "fork", "-n", "3", folder / "duffing-mpi"]
    flags = f"{line} --backend cpu --no-plot --output shared.h5".split()
    done = succeed(launch + flags, cwd=folder, env={"DUFFING_TILE": 16, "UCX_TLS": "self,posix"})
    assert "3 MPI ranks" in done.stdout
    assert_same_bits(Result(folder / "shared.h5"), duffing.run(line))
    for mpicc, stale in [("mpicc.mpich", False), ("mpicc.openmpi", True)]:
        plan = build(folder, "--dry-run", f"MPICC={mpicc}", *words).stdout
        assert ("-c src/mpi/wire.c" in plan) == stale


def openmp_of(program):
    return re.findall(r"\[(lib[gi]?omp5?)\.", succeed(["readelf", "--dynamic", program]).stdout)


@needs("clang", "pkg-config")
def test_clang_links_the_static_library_with_the_librarys_own_openmp(duffing):
    folder = duffing.folder
    make("install", f"PREFIX={folder}")
    (folder / "example.c").write_text(examples("library.md", "c")[0])
    command = "clang" + examples("library.md", "sh")[1].removeprefix("cc")
    succeed(["sh", "-c", command], cwd=folder, env={"PKG_CONFIG_PATH": folder / "lib/pkgconfig"})
    assert openmp_of(folder / "example") == openmp_of(BUILD / "duffing")
    exponents = succeed([folder / "example"], cwd=folder).stdout.split()[1::2]
    expected = duffing.run("--omega 1.5:2.5:11 --periods 500")["lyapunov"]
    assert [float(exponent) for exponent in exponents] == expected.tolist()


@needs("clang", "gcc")
def test_gcc_links_what_clang_built(tmp_path):
    """A small parallel region stands for the library, which takes long to compile."""
    (tmp_path / "count.c").write_text(
        "int main(void) { int n = 0;\n"
        "#pragma omp parallel num_threads(3) reduction(+ : n)\n"
        "n++; return n; }\n"
    )
    if execute(["clang", "-fopenmp", "count.c"], cwd=tmp_path).returncode:
        pytest.skip("clang has no OpenMP")
    succeed(["clang", "-fopenmp", "-fPIC", "-c", "count.c"], cwd=tmp_path)
    build(tmp_path, "CC=clang", "NVCC=", tmp_path / "duffing.pc.in")
    libraries = (tmp_path / "duffing.pc.in").read_text().partition("Libs.private:")[2]
    succeed(["gcc", "count.o", *shlex.split(libraries), "-o", "count"], cwd=tmp_path)
    assert execute([tmp_path / "count"]).returncode == 3
