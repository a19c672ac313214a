"""The build under test, installed; and the examples in the manual."""

import os
import re
import sys

import pytest

from harness import BUILD, ROOT, execute, is_sanitized

unsanitized = pytest.mark.skipif(is_sanitized(), reason="a user's program has no sanitizer")

# An interpreter, and the variables with which it finds the Python package.
PYTHON = os.environ.get("DUFFING_PYTHON", sys.executable)
PACKAGE = {} if "DUFFING_PYTHON" in os.environ else {"PYTHONPATH": BUILD / "python"}


def succeed(words, **options):
    done = execute(words, **options)
    assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"
    return done


def make(*words):
    """Takes the build as it is, whatever variables it was made with."""
    return succeed(
        ["make", "-C", ROOT, "--old-file=all", f"BUILD={BUILD}", "NVCC=", *words],
        env={"MAKEFLAGS": ""},
    )


def examples(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
