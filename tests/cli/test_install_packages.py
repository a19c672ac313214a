"""scripts/install-packages, on a PATH where every system tool is a stand-in."""

import shutil

import pytest

from harness import ROOT, execute

TOOLS = {
    "dpkg-query": 'for last; do :; done; case " $ABSENT " in *" $last "*) exit 1;; esac; '
    "echo installed",
    "apt-get": 'echo "[apt-get $DEBIAN_FRONTEND $*]"; exit "${APT_STATUS:-0}"',
    "id": 'echo "${USER_ID:-0}"',
    "sudo": 'echo "[sudo]"; [ "$1" != -n ] || shift; exec "$@"',
    "gnuplot": "",
}


@pytest.fixture
def install(tmp_path):
    def call(groups, without=(), status=0, **env):
        for name in TOOLS.keys() - without:
            (tmp_path / name).write_text(f"#!/bin/sh\n{TOOLS[name]}\n")
            (tmp_path / name).chmod(0o755)
        (tmp_path / "env").symlink_to(shutil.which("env"))
        words = [ROOT / "scripts" / "install-packages", *groups.split()]
        done = execute(words, env={"PATH": tmp_path} | env, input="")
        assert done.returncode == status
        return done.stdout + done.stderr

    return call


def test_nothing_happens_when_all_is_there(install):
    assert install("run test lint ports") == ""


def test_missing_packages_are_named_and_then_only_they_are_installed(install):
    output = install("run test lint", ABSENT="libhdf5-dev libcmocka-dev")
    named, update, installed = output.splitlines()
    assert named == "Missing packages: libhdf5-dev libcmocka-dev"
    assert update.endswith(" update]")
    assert installed.startswith("[apt-get noninteractive ")
    assert installed.endswith("--no-remove libhdf5-dev libcmocka-dev]")


def test_another_gnuplot_and_other_groups_are_left_alone(install):
    assert install("run", ABSENT="gnuplot-nox python3-pytest") == ""


def test_a_user_installs_through_sudo(install):
    assert install("run", ABSENT="libhdf5-dev", USER_ID=1000).count("[sudo]") == 2


@pytest.mark.parametrize(
    ("without", "env", "hint"),
    [
        (["sudo"], {"USER_ID": 1000}, "apt-get install libhdf5-dev"),
        ([], {"APT_STATUS": 100}, "apt-get install libhdf5-dev"),
        (["apt-get", "dpkg-query"], {}, "libhdf5-dev"),
    ],
)
def test_where_it_cannot_install_it_says_what_is_needed_and_goes_on(install, without, env, hint):
    assert hint in install("run", without, ABSENT="libhdf5-dev", **env)


@pytest.mark.parametrize("groups", ["", "run tests"])
def test_an_unknown_group_is_refused(install, groups):
    assert "usage" in install(groups, status=2)
