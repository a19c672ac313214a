import os

import pytest

pytest.register_assert_rewrite("harness")

import harness  # noqa: E402 (after the line above, so that its assertions explain themselves)


def pytest_configure():
    if not harness.PROGRAM.exists():
        raise pytest.UsageError(f"there is no {harness.PROGRAM}: run make, or set DUFFING_BUILD")


def pytest_report_header():
    return f"{harness.PROGRAM} on {', '.join(harness.backends() + harness.instruction_sets())}"


def pytest_collection_modifyitems(items):
    if harness.is_sanitized():
        items[:] = [item for item in items if not item.get_closest_marker("heavy")]


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        metafunc.parametrize("backend", harness.backends(), scope="session")


@pytest.fixture(scope="session", autouse=True)
def _shared_cache(tmp_path_factory):
    """Each typed equation is compiled once for all workers, and never into the user's own cache.

    DUFFING_TEST_CACHE names a folder that outlasts the run.
    """
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", os.environ.get("DUFFING_TEST_CACHE", str(shared / "cache")))
        yield


@pytest.fixture
def duffing(tmp_path):
    """The program on the CPU, in an empty folder."""
    return harness.Duffing(tmp_path)


@pytest.fixture
def run(tmp_path_factory, backend):
    """Runs a sweep. A test that takes this is repeated on every backend that is present."""
    return harness.Duffing(tmp_path_factory.mktemp(backend), backend).run


@pytest.fixture(scope="module")
def run_for_module(tmp_path_factory, backend):
    """The same, for a result that several tests share."""
    return harness.Duffing(tmp_path_factory.mktemp(backend), backend).run
