"""Waits for a run or a drawing: with its messages, its progress and Ctrl-C."""

from __future__ import annotations

import atexit
import ctypes
import os
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ._library import (
    BAD_INPUT,
    OK,
    PLAN,
    WARNING,
    HeldResult,
    Keyword,
    Request,
    decoded,
    library,
)

# In seconds.
POLL = 0.05
SILENT = 0.5
PATIENCE = 0.5


class DuffingWarning(UserWarning):
    """A result or a setting needs your attention."""


def warn(text: str) -> None:
    """At the line that called the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in SKIPPED:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, DuffingWarning, stacklevel=level)


SKIPPED = ("duffing", "contextlib", "xarray")


class Call:
    """The library reads the keywords and the results until the call has ended."""

    def __init__(self, keywords: Sequence[Keyword], results: Sequence[HeldResult]) -> None:
        self.kept = keywords, results
        self.request = Request(
            (Keyword * len(keywords))(*keywords),
            len(keywords),
            (HeldResult * len(results))(*results),
            len(results),
        )
        self.plan: list[bytes] = []
        self.pointer: int | None = None
        self.bar: Any = None

    def pass_on_messages(self) -> None:
        level = ctypes.c_int()
        while (line := library.bridge_message(self.pointer, level)) is not None:
            if level.value == PLAN:
                self.plan.append(line)
            elif level.value == WARNING:
                warn(decoded(line))
            else:
                import logging

                logging.getLogger("duffing").warning("duffing: %s", decoded(line))

    def show_progress(self) -> None:
        share = library.bridge_progress(self.pointer)
        if share <= 0 or not is_watched():
            return
        if self.bar is None:
            from tqdm import tqdm

            form = "{percentage:3.0f}%|{bar}| {remaining} left"
            # The size is given, since tqdm draws nothing on a terminal that tells none.
            self.bar = tqdm(
                total=1, initial=share, bar_format=form, ncols=60, nrows=20, leave=False, miniters=0
            )
        self.bar.update(max(share - self.bar.n, 0))  # reruns with finer steps add to the work

    def wait(self) -> None:
        began = time.monotonic()
        while not library.bridge_wait(self.pointer, POLL):
            self.pass_on_messages()
            if time.monotonic() - began > SILENT:
                self.show_progress()
        self.pass_on_messages()
        failure = library.bridge_failure(self.pointer).contents
        if failure.code != OK:
            raise (ValueError if failure.code == BAD_INPUT else OSError)(decoded(failure.message))


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


# Calls that were stopped in a step that cannot be, such as compiling, and go on to its end.
lingering: list[Call] = []


@atexit.register
def end_lingering() -> None:
    while lingering:
        try:
            call = lingering.pop()
        except IndexError:  # another thread has taken it
            return
        end(call, POLL)


def end(call: Call, seconds: float) -> None:
    ended = False
    try:
        library.bridge_stop(call.pointer)
        ended = library.bridge_wait(call.pointer, seconds)
    finally:
        if ended:
            library.bridge_end(call.pointer)
        else:
            lingering.append(call)


os.register_at_fork(after_in_child=lingering.clear)


@contextmanager
def finished(keywords: Sequence[Keyword], results: Sequence[HeldResult] = ()) -> Iterator[Call]:
    """A call that has succeeded. It draws the results, or without any it makes a run."""
    end_lingering()
    call = Call(keywords, results)
    try:
        call.pointer = library.bridge_start(call.request)
        if not call.pointer:
            raise OSError("cannot start a thread for the call")
        call.wait()
        yield call
    finally:
        if call.pointer:
            end(call, PATIENCE)
        if call.bar is not None:
            call.bar.close()
