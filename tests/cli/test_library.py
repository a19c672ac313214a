"""The installed library, as another program uses it."""

import re
import shutil

import h5py
import numpy as np
import pytest

from harness import ROOT, assert_same_bits, execute
from installed import examples, make, succeed, unsanitized

pytestmark = unsanitized

SMALL = "backend = cpu\ntransient = 20\nperiods = 30\n"
STUDIES = {
    "point": f"{SMALL}omega = 1.88",
    "basins": f"{SMALL}omega = 1\ndelta = 0.25\ngamma = 0.1,0.2\nx0 = -1:1:5\nv0 = -1:1:6",
    "chains": f"{SMALL}omega = 0.5:2.5:7\nensemble = 2\nspread = 0.1\nCONTINUE = omega",
    "forced": f"{SMALL}EQUATION = x'' = -0.5*x' - sin(x) + 1.5*cos(omega*t)\nomega = 0.6:0.7:9",
    "flow": "backend = cpu\nequation = x' = y; y' = 0.5*mu*(1 - x^2)*y - x\nmu = 0.5:1.5:4\n"
    "x0 = 0.5\ntime = 40.5",
    "points": f"{SMALL}points = {{\nomega,x0\n1.5,1\n0.7,0\n2,-1\n}}\ngamma = 1:2:2",
    "follow": "follow = yes\nomega = 1:4:8\ndelta = 0.1\nalpha = 1",
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


def build(prefix, folder, command):
    succeed(["sh", "-c", command], cwd=folder, env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})


@pytest.fixture(scope="module")
def program(prefix):
    shutil.copy(ROOT / "tests/clients/client.c", prefix / "example.c")
    build(prefix, prefix, examples("library.md", "sh")[1].rstrip() + " -lm")
    return prefix / "example"


@pytest.fixture
def client(program, duffing):
    """Gives the lines that it printed. The library adds none, and leaves no temporary file."""
    temporary = duffing.folder / "temporary"
    temporary.mkdir()
    for name, text in STUDIES.items():
        (duffing.folder / name).write_text(text)

    def call(*words, **env):
        done = succeed([program, *words], cwd=duffing.folder, env={"TMPDIR": temporary} | env)
        assert (done.stderr, list(temporary.iterdir())) == ("", [])
        return done.stdout.splitlines()

    return call


def arrays(lines):
    fields = (line.split("|") for line in lines)
    return {
        name: np.array(bits.split(), np.uint64).view(float).reshape([int(n) for n in shape.split()])
        for name, shape, bits in fields
    }


def as_doubles(result, names):
    return {name: result[name].astype(float) for name in names}


@pytest.mark.parametrize("compiler", ["cc -std=c99", "c++ -std=c++11"])
@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
def test_the_example_in_the_manual_gives_the_commands_exponents(prefix, duffing, compiler, static):
    [source] = examples("library.md", "c")
    assert source.count("\n") <= 20
    (duffing.folder / "example.c").write_text(source)
    command = examples("library.md", "sh")[static].removeprefix("cc")
    build(prefix, duffing.folder, f"{compiler} -Wall -Wextra -pedantic -Werror {command}")
    needed = succeed(["readelf", "--dynamic", duffing.folder / "example"]).stdout
    assert ("[libduffing.so.1]" in needed) != static
    done = succeed(["./example"], cwd=duffing.folder, env={"LD_LIBRARY_PATH": prefix / "lib"})
    assert (done.stderr, duffing.files()) == ("", ["example", "example.c"])
    expected = duffing.run("--omega 1.5:2.5:11 --periods 500")
    table = np.loadtxt(done.stdout.splitlines())
    assert table.T.tolist() == [expected["omega"].tolist(), expected["lyapunov"].tolist()]


@pytest.mark.parametrize(("library", "scope"), [("libduffing.so", "-D"), ("libduffing.a", "-g")])
def test_a_library_defines_the_headers_names_alone_and_cannot_print_or_exit(prefix, library, scope):
    def symbols(which):
        done = succeed(["nm", scope, which, "--portability", prefix / "lib" / library])
        return set(re.findall(r"^([^\s@]+)\S* [A-Za-z]\b", done.stdout, re.M))

    declared = re.findall(r"\b(duffing_\w+)(?<!_fn)\(", (prefix / "include/duffing.h").read_text())
    assert symbols("--defined-only") == set(declared)
    forbidden = {"exit", "stdout", "printf", "puts", "perror", "signal", "setlocale"}
    assert not symbols("--undefined-only") & forbidden


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize("mode", ["memory", "file"])
def test_every_dataset_and_scale_comes_with_its_shape(duffing, client, study, mode):
    expected = duffing.run(study)
    numbers = [name for name in expected if expected[name].dtype.kind != "U"]
    found = arrays(client(mode, ",".join(numbers), study))
    assert_same_bits(found, as_doubles(expected, numbers))
    assert (duffing.folder / "output").exists() == (mode == "file")


def test_sweeps_in_threads_under_a_turkish_locale_give_the_same_bits(duffing, client):
    """That locale has a decimal comma, and its I is not the capital of i."""
    locale = duffing.folder / "tr_TR"
    if not shutil.which("localedef") or (
        execute(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", locale]).returncode
    ):
        pytest.skip("there are no locale sources")
    check_side_by_side(duffing, client, LOCPATH=duffing.folder, LC_ALL=locale.name)


def test_sweeps_run_side_by_side(duffing, client):
    check_side_by_side(duffing, client)


def check_side_by_side(duffing, client, **env):
    names, studies = ["lyapunov", "state"], ["forced", "flow", "chains", "forced"]
    lines = client("memory", ",".join(names), *studies, XDG_CACHE_HOME=duffing.folder, **env)
    for i, study in enumerate(studies):
        assert_same_bits(arrays(lines[2 * i : 2 * i + 2]), as_doubles(duffing.run(study), names))


def test_a_result_that_is_not_there_is_refused_with_those_that_are(client):
    [line] = client("memory", "omega", "point")
    assert line.startswith("error 2: the run has no result omega; it has lyapunov, ")


def test_an_interrupted_run_in_memory_leaves_no_results_and_no_file(duffing, client):
    (duffing.folder / "stop").write_text("omega = 1\nperiods = 1e9\nbackend = cpu\noutput = r.h5")
    before = duffing.files()
    stopped, asked = client("memory", "lyapunov", "stop")
    assert stopped.startswith("error 3: interrupted")
    assert asked == "error 2: there is no finished run to read"
    assert duffing.files() == before


@pytest.fixture(scope="module")
def host(prefix):
    hdf5 = "$(pkg-config --cflags --libs hdf5-serial || pkg-config --cflags --libs hdf5)"
    flags = f"$(pkg-config --cflags --libs duffing) {hdf5} -pthread -Wl,-rpath,{prefix}/lib"
    build(prefix, prefix, f"cc {ROOT}/tests/clients/host.c {flags} -o host")
    return prefix / "host"


def test_a_callers_own_open_file_is_flushed_at_its_exit(duffing, host):
    succeed([host, "unflushed"], cwd=duffing.folder)
    with h5py.File(duffing.folder / "own.h5") as file:
        assert list(file) == ["mine"]


@pytest.mark.parametrize("mode", ["reading", "writing"])
def test_a_result_that_the_caller_holds_open_is_read(duffing, host, mode):
    succeed([host, mode], cwd=duffing.folder)
    assert duffing.files() == ["output/omega.h5"]


def test_a_full_disk_leaves_the_caller_a_clean_exit(duffing, host):
    assert succeed([host, "full"], cwd=duffing.folder).stderr == ""


@pytest.mark.parametrize("more", ["", "measure = a = max(x)\npower = x"])
def test_a_thread_with_a_small_stack_starts_and_runs_a_sweep(duffing, host, more):
    study = STUDIES["forced"].replace("backend = cpu", "backend = auto")
    (duffing.folder / "forced").write_text(f"{study}\n{more}")
    succeed([host, "stack"], cwd=duffing.folder)
    assert "output/forced.h5" in duffing.files()
