"""Compiling typed equations for the CPU, and the cache of what was compiled."""

import stat

import pytest

from harness import Duffing, typed

LINE = typed("hidden_name' = secret_rate", secret_rate=2.5)
LINE += " --time 1 --transient 0 --lyapunov none"

# Keeps the source and counts the links. Only the first is a real compilation.
COMPILER = """#!/bin/sh
here=$(dirname "$0")
for word; do
    case $word in *.c) cp "$word" "$here/source" ;; *.so) product=$word ;; esac
done
if [ -z "$product" ]; then [ -e "$here/product" ] || exec cc "$@"; exit 0; fi
echo >> "$here/calls"
if [ -e "$here/product" ]; then exec cp "$here/product" "$product"; fi
cc "$@" && cp "$product" "$here/product"
"""


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    path = tmp_path_factory.mktemp("compiler") / "cc"
    path.write_text(COMPILER)
    path.chmod(0o755)
    return path


@pytest.fixture
def compilations(tmp_path, compiler):
    """Runs the equation with the test's folder as its home, and counts the compiler's calls."""
    calls = compiler.with_name("calls")
    (tmp_path / "tmp").mkdir()

    def count(flags="", **env):
        calls.write_text("")
        home = {"HOME": tmp_path, "XDG_CACHE_HOME": "", "TMPDIR": tmp_path / "tmp"}
        result = Duffing(tmp_path).run(f"{LINE} {flags}", DUFFING_CC=compiler, **home | env)
        assert result["state"].flat[0] == pytest.approx(2.5)
        assert not list((tmp_path / "tmp").iterdir())
        return len(calls.read_text())

    return count


def test_the_cache_is_private_and_serves_other_values(compilations, tmp_path):
    assert compilations() == 1
    assert compilations("--set secret_rate=2.5:4:3 --tol 1e-6") == 0
    folder = tmp_path / ".cache" / "duffing"
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert [path.suffix for path in folder.iterdir()] == [".so"]


def test_xdg_cache_home_moves_the_cache(compilations, tmp_path):
    compilations(XDG_CACHE_HOME=tmp_path / "else" / "where")
    assert list((tmp_path / "else" / "where" / "duffing").iterdir())
    assert not (tmp_path / ".cache").exists()


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:2000], lambda data: data[:5000] + b"oops" + data[5004:]],
    ids=["emptied", "cut", "changed"],
)
def test_a_damaged_entry_is_compiled_again(compilations, tmp_path, damage):
    compilations()
    (entry,) = (tmp_path / ".cache" / "duffing").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [compilations(), compilations()] == [1, 0]


def test_a_cache_that_others_can_write_is_not_used(compilations, tmp_path):
    compilations()
    (tmp_path / ".cache" / "duffing").chmod(0o777)
    assert [compilations(), compilations()] == [1, 1]


def test_a_home_without_room_for_a_cache_only_costs_time(compilations, tmp_path):
    (tmp_path / ".cache").write_text("not a folder")
    assert [compilations(), compilations(HOME="")] == [1, 1]


def test_nothing_that_was_typed_reaches_the_compiler(compilations, compiler):
    compilations()
    source = compiler.with_name("source").read_text()
    assert "model_rates" in source
    assert "hidden_name" not in source
    assert "secret_rate" not in source


@pytest.mark.parametrize(
    ("name", "advice"), [("no-such-compiler", "DUFFING_CC"), ("false", "false failed")]
)
def test_a_missing_or_failing_compiler_is_named(duffing, name, advice):
    done = duffing.call(f"{LINE} --backend cpu --no-plot", status=1, env={"DUFFING_CC": name})
    assert name in done.stderr
    assert advice in done.stderr
    assert not duffing.files()


def test_an_interrupted_compiler_is_not_started_again(duffing, tmp_path):
    script = tmp_path / "cc"
    script.write_text(f'#!/bin/sh\necho "$@" | grep -o PART=.* >> {tmp_path}/calls\nkill -INT $$\n')
    script.chmod(0o755)
    duffing.call(f"{LINE} --backend cpu --no-plot", status=130, env={"DUFFING_CC": script})
    parts = [line.split()[0] for line in (tmp_path / "calls").read_text().splitlines()]
    assert sorted(parts) == ["PART=LONG_PART", "PART=LOOP_PART", "PART=RARE_PART"]


def test_the_built_in_equation_needs_no_compiler(duffing):
    duffing.run("--omega 1 --periods 2", DUFFING_CC="no-such-compiler")
