"""The Python package leaves its process well: signals, threads, forks and other libraries."""

import os
import pty
import select
import subprocess
import textwrap

import pytest

from desk import needs_gnuplot
from harness import PATIENCE, environment
from installed import PACKAGE, PYTHON, examples, succeed, unsanitized

pytest.importorskip("xarray")
pytestmark = unsanitized

ENDLESS = "duffing.run(omega='1:2:64', periods=10**9, poincare=0, backend='cpu')"
SHORT = "duffing.run(omega='1:2:64', periods=20, threads=2, **more).state.values.tobytes()"


def python(script, folder, **env):
    return succeed([PYTHON, "-c", textwrap.dedent(script)], cwd=folder, env=PACKAGE | env)


@pytest.mark.parametrize("during", ["kernels", "compiling"])
def test_ctrl_c_stops_a_run_while_other_threads_go_on(tmp_path, during):
    """The compiler waits for a file that is made only after the interruption."""
    compiler = tmp_path / "cc"
    compiler.write_text('#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done\nexec cc "$@"\n')
    compiler.chmod(0o755)
    typed = "duffing.run(equation='dx/dt = -x', time=1, backend='cpu')"
    script = f"""
        import duffing, os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        more = {{}}
        before = {SHORT}
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {ENDLESS if during == "kernels" else typed}
        except KeyboardInterrupt:
            open("go", "w").close()
            print(before == {SHORT})
    """
    done = python(script, tmp_path, DUFFING_CC=compiler, XDG_CACHE_HOME=tmp_path)
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_a_terminal_shows_progress():
    pytest.importorskip("tqdm")
    ours, theirs = pty.openpty()
    words = [PYTHON, "-c", f"import duffing; {ENDLESS}"]
    with subprocess.Popen(words, stderr=theirs, env=environment(**PACKAGE)) as process:
        os.close(theirs)
        shown = os.read(ours, 100) if select.select([ours], [], [], PATIENCE)[0] else b""
        process.kill()
    os.close(ours)
    assert b"0%|" in shown


def test_workers_and_threads_give_the_same_bits(tmp_path):
    (tmp_path / "job.py").write_text(f"import duffing\ndef job(more): return {SHORT}")
    script = """
        import multiprocessing, duffing
        from concurrent.futures import ThreadPoolExecutor
        from job import job
        expected = job({"output": "a.h5"})
        duffing.open("a.h5").load(), duffing.follow(omega="1:4:8", delta=0.1, alpha=1)
        jobs = [{"output": "b.h5"}, {}]
        for way in "fork", "spawn":
            with multiprocessing.get_context(way).Pool(2) as pool:
                assert pool.map(job, jobs) == [expected] * 2
        assert list(ThreadPoolExecutor(2).map(job, jobs)) == [expected] * 2
    """
    python(script, tmp_path)


def test_a_fork_while_another_thread_compiles_leaves_the_child_able_to(tmp_path):
    """The parent's compiler waits until the child has ended."""
    compiler = tmp_path / "cc"
    waiting = "if mkdir begun; then until [ -e go ]; do sleep 0.05; done; fi 2>&-"
    compiler.write_text(f'#!/bin/sh\ncase "$*" in *-o*) {waiting};; esac\nexec cc "$@"\n')
    compiler.chmod(0o755)
    script = """
        import duffing, os, signal, threading, time
        def decay(k):
            duffing.run(equation=f"x' = -{k}*x", time=1, lyapunov="none", dt=0.1, backend="cpu")
        threading.Thread(target=decay, args=[2]).start()
        while not os.path.exists("begun"):
            time.sleep(0.01)
        if not (child := os.fork()):
            signal.alarm(120), decay(3), os._exit(0)
        print(os.waitpid(child, 0)[1])
        open("go", "w").close()
    """
    assert python(script, tmp_path, DUFFING_CC=compiler, XDG_CACHE_HOME=tmp_path).stdout == "0\n"


@pytest.mark.parametrize("order", ["duffing, h5py, netCDF4", "netCDF4, h5py, duffing"])
def test_other_hdf5_shares_the_process_and_a_file(tmp_path, order):
    pytest.importorskip("netCDF4")
    script = f"""
        import {order}
        sweep = duffing.run(omega=[1, 2], periods=9, output="a.h5")
        with h5py.File("a.h5") as file:
            assert (file["state"][()] == duffing.open("a.h5").state.values).all()
            assert (file["state"][()] == sweep.state.values).all()
        with netCDF4.Dataset("a.h5") as file:
            assert (file["state"][:] == duffing.open("a.h5").state.values).all()
    """
    python(script, tmp_path)


def test_the_package_holds_the_command(duffing):
    words = [PYTHON, "-m", "duffing", "--version"]
    assert succeed(words, env=PACKAGE).stdout == duffing.call("--version").stdout
    assert "xarray" not in python("import duffing, sys; print(*sys.modules)", duffing.folder).stdout


@needs_gnuplot
def test_the_manuals_page_prints_what_it_quotes(tmp_path):
    done = python("".join(examples("python.md", "python")), tmp_path)
    assert done.stdout == "".join(examples("python.md", "text"))
    assert (tmp_path / "portrait.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "paper/omega-lyapunov.pdf").read_bytes().startswith(b"%PDF")
