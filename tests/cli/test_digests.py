"""Today's numbers, to the bit. Backends that agree with each other could still all change.

`python3 test_digests.py` prints the table for the build under test. A row may change only for a
corrected result, a new method or a change in when points settle. Without settling, the `state` of
the built-in equation never may, since `plot --at` replays the files of every release.
"""

import csv
import hashlib
import sys
import tempfile

import pytest

from harness import ROOT, Duffing

with (ROOT / "tests/reference/digests.csv").open(encoding="utf-8") as table:
    ROWS = list(csv.DictReader(table))

# Those of release 0.1.0. Later ones leave these digests as they are.
DATASETS = [
    "amplitude",
    "attractor",
    "attractor_fraction",
    "attractor_period",
    "attractor_state",
    "basin_entropy",
    "dt",
    "history_time",
    "lyapunov",
    "lyapunov_error",
    "lyapunov_history",
    "lyapunov_twin",
    "monodromy",
    "period",
    "poincare",
    "poincare_time",
    "regime",
    "section",
    "spectrum",
    "state",
    "status",
    "steps",
    "trajectory",
    "trajectory_time",
]


def digest(result, names):
    parts = (name.encode() + result[name].tobytes() for name in names if name in result)
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def digests(result):
    return {"state": digest(result, ["state"]), "all": digest(result, DATASETS)}


@pytest.mark.parametrize("row", ROWS, ids=[row["name"] for row in ROWS])
def test_a_run_keeps_its_bits(run, row):
    assert row | digests(run(row["command"])) == row


if __name__ == "__main__":
    out = csv.DictWriter(sys.stdout, ROWS[0], lineterminator="\n")
    out.writeheader()
    with tempfile.TemporaryDirectory() as folder:
        duffing = Duffing(folder)
        out.writerows(row | digests(duffing.run(row["command"])) for row in ROWS)
