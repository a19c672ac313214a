"""Python's values as the library takes them. What the names mean is the library's to know."""

from __future__ import annotations

import keyword
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._library import ANY, CONFIG, OWN_NAME, TABLE, Keyword

PATHS = ("output", "plots", "model", "points")


class Numbers(Keyword):
    """A keyword that keeps its array alive."""

    array: Any


def encoded(name: str, text: str | os.PathLike[str]) -> bytes:
    data = (
        os.fsencode(text)
        if isinstance(text, os.PathLike)
        else text.encode(errors="surrogateescape")
    )
    if b"\0" in data:
        raise ValueError(f"{name}: the text has a null character")
    return data


def located(name: str, path: object) -> Path:
    """With ~ as a shell has it."""
    if not isinstance(path, str | bytes | os.PathLike):
        raise ValueError(f"{name} takes a path, not {type(path).__name__}")
    encoded(name, text := os.fsdecode(path))
    if not text:
        raise ValueError(f"{name}: the path is empty")
    return Path(text).expanduser()


def with_path(name: str, path: object, kind: int = ANY) -> Keyword:
    """Where it writes stays fixed, though another thread may change directory."""
    place = located(name, path)
    return with_text(name, place.absolute() if name in PATHS[:2] else place, kind)


def with_text(name: str, text: str | os.PathLike[str], kind: int = ANY) -> Keyword:
    return Keyword(encoded(name, name), encoded(name, text), kind=kind)


def as_array(name: str, value: object) -> Any:
    if np.ma.is_masked(value):  # type: ignore[no-untyped-call, unused-ignore]
        raise ValueError(f"{name}: some of the values are masked")
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O":  # as of fractions
            array = np.array([float(entry) for entry in array.flat]).reshape(array.shape)
    except (TypeError, ValueError, OverflowError):
        array = np.array(None)
    if array.dtype.kind not in "biufU":
        raise ValueError(f"{name} takes a real number, text, or a list or an array of those")
    if array.ndim > 1:
        raise ValueError(f"{name}: an axis has one dimension, and this has the shape {array.shape}")
    return array


def as_text(name: str, value: object) -> str:
    """Of a single value. A float's repr reads back to the bit."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, float):
        return repr(float(value))
    array = as_array(name, value)
    if array.ndim:
        raise ValueError(f"{name} takes a single value")
    return as_text(name, float(array) if array.dtype.kind == "f" else array.item())


def converted(name: str, value: object, kind: int = ANY) -> Keyword:
    if isinstance(value, str | os.PathLike):
        return with_text(name, value, kind)
    if isinstance(value, int | float) or not (array := as_array(name, value)).ndim:
        return with_text(name, as_text(name, value), kind)
    if array.dtype.kind == "U":
        joint = "\n" if name == "equation" else "; " if name == "measure" else ", "
        return with_text(name, joint.join(array), kind)
    array = np.ascontiguousarray(array, np.float64)
    numbers = Numbers(encoded(name, name), None, array.ctypes.data, array.size, kind)
    numbers.array = array
    return numbers


def table_text(table: Any) -> str:
    """A mapping of columns, or a data frame, as CSV."""
    columns = {str(name): as_array(f"points: {name}", table[name]) for name in table}
    if len({column.shape for column in columns.values()}) != 1:
        raise ValueError("points needs columns of one length")
    if any(column.dtype.kind == "U" or not column.ndim for column in columns.values()):
        raise ValueError("points needs columns of numbers")
    texts = [map(repr, column.astype(float).tolist()) for column in columns.values()]
    return "\n".join(map(",".join, [columns, *zip(*texts, strict=True)]))


def keywords_of(name: str, value: object) -> list[Keyword]:
    if name == "set" and isinstance(value, Mapping):
        given = {str(own): each for own, each in value.items() if each is not None}
        return [converted(own, each, OWN_NAME) for own, each in given.items()]
    if name in ("set", "measure") and isinstance(value, list | tuple):
        return [converted(name, each) for each in value]
    if name == "measure" and isinstance(value, Mapping):
        return [with_text(name, f"{own} = {each}") for own, each in value.items()]
    if name == "points" and hasattr(value, "keys"):
        return [with_text(name, table_text(value), TABLE)]
    return [(with_path if name in PATHS else converted)(name, value)]


def for_run(config: str | os.PathLike[str] | None, options: dict[str, object]) -> Iterator[Keyword]:
    if config is not None:
        yield with_path("config", config, CONFIG)
    for given, value in options.items():
        name = given[:-1] if given.endswith("_") and keyword.iskeyword(given[:-1]) else given
        if value is not None:
            yield from keywords_of(name, value)


def for_plot(options: dict[str, object]) -> Iterator[Keyword]:
    for name, value in options.items():
        if name == "at" and isinstance(value, Mapping):
            for axis, place in value.items():
                yield with_text(name, f"{axis}={as_text(f'at: {axis}', place)}")
        elif isinstance(value, tuple | list | np.ndarray) and name.endswith(("size", "range")):
            parts = ("" if part is None else as_text(name, part) for part in value)
            yield with_text(name, ("x" if name == "size" else ":").join(parts))
        elif name == "at" and value is not None:
            yield with_text(name, as_text(name, value))
        elif value is not None:
            yield (with_path if name in PATHS else converted)(name, value)
