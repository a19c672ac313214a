"""The reference tables in tests/reference."""

import csv

import numpy as np

from harness import ROOT

OPTIONS = ("delta", "alpha", "beta", "gamma", "omega", "phase", "forcing", "x0", "v0")


def _number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def table(name):
    with (ROOT / "tests" / "reference" / f"{name}.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [{key: _number_or_text(cell) for key, cell in row.items()} for row in rows]


def column(rows, key):
    return np.array([row[key] for row in rows])


def listed(values):
    """As a list for the command line."""
    return ",".join(repr(float(value)) for value in values)


def flags_of(row):
    return " ".join(f"--{key} {row[key]}" for key in OPTIONS if key in row)


def name_of(row):
    return row["name"]
