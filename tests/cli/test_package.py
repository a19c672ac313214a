"""make install, uninstall and dist, and what they deliver."""

import os
import re
import shlex
import shutil
import tarfile

import pytest

from harness import BRIEF, PROGRAM, ROOT, Result, execute
from installed import make, succeed


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix") / "it's `here` ü"
    make("install", f"PREFIX={folder}")
    return folder


@pytest.fixture(scope="module")
def flags():
    return set(re.findall(r"^  (--[\w-]+)", succeed([PROGRAM, "--help-all"]).stdout, re.M))


@pytest.fixture(scope="module")
def version():
    return succeed([PROGRAM, "--version"]).stdout.split()[1]


@pytest.mark.parametrize(
    "line",
    [
        "--omega 0.1:3.0:64",
        """--omega 1 --equation "x'' = cos(omega*t) - sin(x)" """,
        "{configs}/ueda.ini",
    ],
)
def test_the_installed_command_runs_from_another_folder(prefix, tmp_path, line):
    line = line.format(configs=shlex.quote(str(prefix / "share/duffing/configs")))
    words = ["duffing", *shlex.split(f"{line} {BRIEF} --backend cpu --no-plot")]
    path = f"{prefix / 'bin'}:{os.environ['PATH']}"
    succeed(words, cwd=tmp_path, env={"PATH": path, "XDG_CACHE_HOME": tmp_path})
    [result] = (tmp_path / "output").iterdir()
    assert Result(result)["lyapunov"].any()


def test_pkg_config_knows_the_version_and_an_odd_prefix(prefix, version):
    def ask(question):
        env = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
        return succeed(["pkg-config", question, "duffing"], env=env, errors="ignore").stdout

    assert ask("--modversion").strip() == version
    [include] = shlex.split(ask("--cflags"))
    assert include.startswith(f"-I{prefix.parent}/it's `here` ")


def test_a_staged_install_names_the_real_prefix_and_uninstall_removes_just_it(tmp_path):
    foreign = tmp_path / "opt/lab/share/duffing/configs/mine.ini"
    foreign.parent.mkdir(parents=True)
    foreign.touch()
    places = [f"DESTDIR={tmp_path}", "PREFIX=/opt/lab", "LIBDIR=/opt/lab/lib64"]
    make("install", *places)
    assert files_in(tmp_path / "opt/lab") >= {
        "bin/duffing",
        "lib64/libduffing.so",
        "share/doc/duffing/LICENSE",
        "share/doc/duffing/docs/library.md",
    }
    description = (tmp_path / "opt/lab/lib64/pkgconfig/duffing.pc").read_text()
    assert description.startswith("libdir=/opt/lab/lib64\n")
    make("uninstall", *places)
    assert files_in(tmp_path) == {str(foreign.relative_to(tmp_path))}


@pytest.mark.skipif(not shutil.which("mpicc"), reason="there is no MPI")
def test_an_mpi_command_that_was_once_built_is_not_installed_stale(tmp_path):
    def links_it():
        words = ["make", "-C", ROOT, "--dry-run", f"BUILD={tmp_path}", "NVCC=", "install"]
        return f"-o {tmp_path}/duffing-mpi" in succeed(words, env={"MAKEFLAGS": ""}).stdout

    assert not links_it()
    (tmp_path / "duffing-mpi").touch()
    assert links_it()


def test_the_man_page_has_every_flag(prefix, flags):
    page = prefix / "share/man/man1/duffing.1"
    assert flags <= set(re.findall(r"fB(--[\w-]+)", page.read_text().replace("\\-", "-")))
    if shutil.which("groff"):
        assert succeed(["groff", "-man", "-ww", "-z", "-Tutf8", page]).stderr == ""


def completions(prefix, *words):
    script = """source "$0"; COMP_WORDS=(duffing "$@"); COMP_CWORD=$#; _duffing
        echo "${COMPREPLY[@]}" """
    file = prefix / "share/bash-completion/completions/duffing"
    done = succeed(["bash", "-c", script, file, *words], cwd=prefix / "share/duffing/configs")
    assert done.stderr == ""
    return set(done.stdout.split())


def test_completion_offers_every_flag(prefix, flags):
    assert completions(prefix, "--") == flags | {"--help", "--help-all", "--version"}


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["s"], {"show", "standard_map.ini", "sweep.ini"}),
        (["show", "--c"], {"--csv", "--config"}),
        (["follow", "--m"], {"--method", "--max-period", "--model", "--measure"}),
        (["plot", "--x"], {"--x", "--xrange", "--xlabel"}),
        (["--method", ""], {"auto", "rk4", "split6", "dop853", "rosenbrock"}),
        (["plot", "--format", "=", "p"], {"png", "pdf"}),
        (["--x0", "-"], set()),
    ],
)
def test_completion_knows_commands_and_choices(prefix, words, offered):
    assert completions(prefix, *words) == offered


def test_the_archive_holds_every_tracked_file_and_no_build(tmp_path, version):
    make("dist", f"BUILD={tmp_path}")
    with tarfile.open(tmp_path / f"duffing-{version}.tar.gz") as archive:
        names = {name.removeprefix(f"duffing-{version}/") for name in archive.getnames()}
    tracked = execute(["git", "ls-files"], cwd=ROOT).stdout if shutil.which("git") else ""
    present = [name for name in tracked.splitlines() if (ROOT / name).exists()]
    assert names >= {"Makefile", "LICENSE", *present}
    assert not [name for name in names if re.search(r"^build|^\.git/|\.pyc$|\.o$", name)]


def test_the_citation_has_this_version(version):
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
