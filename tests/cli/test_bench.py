"""duffing bench, cut very short. Nothing here depends on how fast anything is."""

import csv
import io
import math

import pytest

from desk import needs_gnuplot
from harness import Duffing, backends, instruction_sets

SHORT = {"DUFFING_BENCH_SECONDS": 0.02}
# Spares a test the compiling of the workloads.
NO_COMPILER = SHORT | {"DUFFING_CC": "/nowhere/cc"}
WORDS = ("table", "device", "hardware", "stage")
FIGURES = ("matmul", "modes", "scaling", "stages")


def rows_of(output):
    return [
        {key: text if key in WORDS else float(text) for key, text in row.items() if text}
        for row in csv.DictReader(io.StringIO(output))
    ]


def select(rows, **wanted):
    return [row for row in rows if wanted.items() <= row.items()]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return Duffing(tmp_path_factory.mktemp("bench"))


@pytest.fixture(scope="module")
def rows(program):
    return rows_of(program.call("bench --csv --threads 3 --plots pictures", env=SHORT).stdout)


def test_the_csv_has_every_table_for_every_device(rows):
    shared = ("stages", "modes", "sizes", "matmul", "workloads")
    expected = {(table, device) for table in shared for device in backends()} | {("threads", "cpu")}
    expected |= {("crossover", "gpu")} if "gpu" in backends() else set()
    assert {(row["table"], row["device"]) for row in rows} == expected
    for row in rows:
        numbers = [value for key, value in row.items() if key not in WORDS]
        assert numbers
        assert all(x > 0 and (math.isfinite(x) or row["table"] == "crossover") for x in numbers)


def test_speed_ups_and_shares_follow_from_the_rates(rows):
    stages = select(rows, table="stages", device="cpu")
    assert [row["threads"] for row in stages] == [1, 3, 1, 3]
    for row in stages:
        rate, peak = row["steps_per_second"], row["peak_fma_per_second"]
        assert row["speed_up"] == pytest.approx(rate / stages[0]["steps_per_second"], rel=1e-3)
        assert row["share_of_peak"] == pytest.approx(36 * rate / peak, rel=1e-3)


def test_thread_counts_run_from_one_to_those_asked_for(rows):
    table = select(rows, table="threads")
    assert [row["threads"] for row in table] == [1, 2, 3]
    for row in table:
        assert row["parallel_efficiency"] == pytest.approx(row["speed_up"] / row["threads"], 1e-3)


def test_each_matmul_stage_has_each_size(rows, backend):
    table = [row for row in select(rows, table="matmul", device=backend) if "n" in row]
    for stage in {row["stage"] for row in table}:
        assert [row["n"] for row in select(table, stage=stage)] == [2, 3, 4, 8, 16]
    for row in table:
        flops_a_byte = (2 * row["n"] - 1) / 24
        assert row["gflop_per_second"] == pytest.approx(flops_a_byte * row["gb_per_second"], 1e-3)


def test_each_workload_has_its_rates(rows: list[dict], backend: str) -> None:
    table = select(rows, table="workloads", device=backend)
    assert [row["stage"].split(",")[0] for row in table] == ["bubble", "valve", "stiff"]
    for row in table:
        rate = row["points_per_second"]
        assert rate == pytest.approx(row["points"] / row["kernel_seconds"], 1e-3)
        assert row["steps_per_second"] > 100 * rate


def test_without_a_compiler_only_the_workloads_are_left_out(duffing: Duffing) -> None:
    done = duffing.call("bench --csv --no-plot --backend cpu", env=NO_COMPILER)
    assert "no workloads on the cpu: a typed equation needs a C compiler" in done.stderr
    tables = {row["table"] for row in rows_of(done.stdout)}
    assert tables == {"stages", "modes", "threads", "sizes", "matmul"}


@pytest.mark.usefixtures("rows")
@needs_gnuplot
def test_the_figures_are_drawn(program):
    assert program.files() == [f"pictures/bench-{name}.png" for name in FIGURES]


@pytest.mark.parametrize("isa", instruction_sets())
def test_every_stage_passes_its_check_on_each_instruction_set(duffing, isa):
    done = duffing.call("bench --no-plot --backend cpu", env=NO_COMPILER | {"DUFFING_ISA": isa})
    assert isa in done.stdout.splitlines()[0]
    assert "no gpu: left out by --backend cpu" in done.stdout
    assert "textbook loop" in done.stdout
    assert all("no workloads" in line for line in done.stderr.splitlines())
    assert not duffing.files()


@pytest.mark.parametrize("isa", instruction_sets())
def test_the_smallest_sweeps_pass_their_checks(duffing, isa):
    """With no time to grow, the sweeps have 12 vectors. At 48 points, one checked twin shrinks."""
    env = NO_COMPILER | {"DUFFING_ISA": isa, "DUFFING_BENCH_SECONDS": 1e-6}
    done = duffing.call("bench --csv --no-plot --backend cpu --threads 1", env=env)
    (row,) = select(rows_of(done.stdout), table="modes", stage="both, double")
    assert row["points"] == {"scalar": 12, "avx2": 48, "avx512": 96}[isa]


@needs_gnuplot
def test_figures_as_text_leave_no_files(duffing):
    done = duffing.call("bench --format term --backend cpu --threads 1", env=NO_COMPILER)
    assert "matrix size n" in done.stdout
    assert not duffing.files()


def test_without_gnuplot_the_tables_still_come(duffing):
    done = duffing.call("bench --csv --backend cpu", env=SHORT | {"PATH": "/nowhere"})
    assert "no plots: gnuplot is not installed" in done.stderr
    assert rows_of(done.stdout)


@pytest.mark.parametrize(
    ("line", "env", "cause"),
    [
        ("--omega 1", {}, "does not take --omega"),
        ("file.h5", {}, "does not take file.h5"),
        ("--threads 0", {}, "--threads 0"),
        ("--csv=no", {}, "takes no value"),
        ("--csv --format term", {}, "standard output"),
        ("--no-plot", {"DUFFING_BENCH_SECONDS": "soon"}, "DUFFING_BENCH_SECONDS=soon"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(duffing, line, env, cause):
    done = duffing.call(f"bench {line}", status=2, env=env)
    assert cause in done.stderr
    assert not done.stdout
