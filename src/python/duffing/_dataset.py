"""A run's arrays, or a file's, as an xarray.Dataset."""

from __future__ import annotations

import ctypes
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing

from ._call import finished, warn
from ._keywords import for_run, located
from ._library import ELEMENT_TYPES, ArrayBox, ArrayInfo, Failure, Summary, decoded, library

LOADED_BYTES = 1 << 30  # the result of a run to a file stays there, if it is larger
SLAB = 1 << 21  # numbers that are read at once, to keep only some of them
STATISTICS = ("steps", "seconds", "kernel_seconds")


class Block:
    """Doubles that the library has handed over, which NumPy uses in place."""

    def __init__(self, address: int, shape: tuple[int, ...]) -> None:
        self.address, self.free = address, library.bridge_free
        self.__array_interface__ = {
            "data": (address, False),
            "shape": shape,
            "typestr": np.dtype(float).str,
            "version": 3,
        }

    def __del__(self) -> None:
        self.free(self.address)


def typed(values: Any, dtype: Any, words: Any) -> Any:
    return values.astype(dtype, copy=False) if words is None else words[values.astype(np.intp)]


@dataclass
class Stored(BackendArray):  # type: ignore[misc, unused-ignore]
    """A dataset in a file, which is open only while it is read."""

    path: bytes
    config: bytes
    name: bytes
    shape: tuple[int, ...]  # type: ignore[misc, unused-ignore]
    dtype: Any
    words: Any
    axes: int

    def __getitem__(self, key: Any) -> Any:
        basic = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, basic, self.select)

    def select(self, key: tuple[int | slice, ...]) -> Any:
        places = [range(size)[part] for size, part in zip(self.shape, key, strict=True)]
        ranges = [part if isinstance(part, range) else range(part, part + 1) for part in places]
        values = np.empty([len(part) for part in ranges])
        if values.size:
            self.fill(values, ranges)
        shape = [len(part) for part in places if isinstance(part, range)]
        return np.asarray(typed(values.reshape(shape), self.dtype, self.words))

    def fill(self, values: Any, ranges: list[range]) -> None:
        """Reads the box around the ranges, in halves while that is much more than they hold."""
        corner = [part[0] for part in ranges[: self.axes]] + [0] * (len(ranges) - self.axes)
        box = [part[-1] + 1 - part[0] for part in ranges[: self.axes]] + [*self.shape[self.axes :]]
        if box == [*values.shape]:
            self.read(corner, values)
        elif np.prod(box) > SLAB and (long := [a for a in range(self.axes) if box[a] > 1]):
            axis, half = long[0], len(ranges[long[0]]) // 2
            for part in slice(half), slice(half, None):
                narrower = [*ranges[:axis], ranges[axis][part], *ranges[axis + 1 :]]
                self.fill(values[(slice(None),) * axis + (part,)], narrower)
        else:
            self.read(corner, whole := np.empty(box))
            within = zip(ranges, corner, strict=True)
            values[...] = whole[tuple(slice(r[0] - c, r[-1] + 1 - c, r.step) for r, c in within)]

    def read(self, corner: list[int], values: Any) -> None:
        sizes, why = ctypes.c_size_t * len(corner), Failure()
        box = ArrayBox(self.path, self.config, self.name, sizes(*corner), sizes(*values.shape))
        box.numbers = values.size
        if not library.bridge_read(box, values.ctypes.data, why):
            raise OSError(decoded(why.message))


def take_variable(arrays: int, place: int, info: ArrayInfo, path: bytes, config: bytes) -> Any:
    address = library.bridge_take(arrays, place, info)
    dimensions = info.dimensions.decode().split()
    shape = tuple(info.shape[: len(dimensions)])
    words = np.array(info.words.decode().split()) if info.words else None
    dtype = np.dtype(ELEMENT_TYPES[info.type]) if words is None else words.dtype
    if info.name == b"stable" and dtype == np.int8:  # so that it selects, and does not index
        dtype = np.dtype(bool)
    if address:
        data = typed(np.asarray(Block(address, shape)), dtype, words)
    else:
        stored = Stored(path, config, info.name, shape, dtype, words, info.axes)
        data = indexing.LazilyIndexedArray(stored)
    return dimensions, data, {"long_name": label(info)}


def label(info: ArrayInfo) -> str:
    """An axis is called by its name, which tells it from the other constants."""
    is_scale = info.name.endswith(b"_time") or info.long_name == b"angular frequency"
    is_parameter = info.is_coordinate and not info.type and not is_scale
    return decoded(info.name if is_parameter else info.long_name)


def assemble(arrays: int, path: bytes = b"") -> xarray.Dataset:
    summary, info = Summary(), ArrayInfo()
    library.bridge_summarise(arrays, summary)
    config = summary.config
    variables: dict[str, Any] = {}
    coordinates: dict[str, Any] = {}
    for place in range(summary.count):
        variable = take_variable(arrays, place, info, path, config)
        (coordinates if info.is_coordinate else variables)[info.name.decode()] = variable
    attributes = {
        "format_version": summary.format,
        "duffing_version": decoded(summary.version),
        "config": decoded(config),
    }
    if summary.backend:
        attributes["backend"] = decoded(summary.backend)
    if summary.edited:
        warn(f"{os.fsdecode(path)} is damaged or has been edited: do not trust its config or rows")
    return xarray.Dataset(variables, coordinates, attributes)


class Backend(BackendEntrypoint):  # type: ignore[misc, unused-ignore]
    """Through this, xarray keeps what has been read, and lets it be changed."""

    def open_dataset(  # type: ignore[override, unused-ignore]
        self, filename_or_obj: Any, *, drop_variables: Any = None
    ) -> xarray.Dataset:
        path, why = os.fsencode(filename_or_obj), Failure()
        if not (arrays := library.bridge_open(path, why)):
            raise ValueError(decoded(why.message))
        try:
            return assemble(arrays, path).drop_vars(drop_variables or ())
        finally:
            library.bridge_close(arrays)


def open_dataset(path: str | os.PathLike[str]) -> xarray.Dataset:
    whole = located("path", path).absolute()
    whole.open("rb").close()  # for Python's own errors, such as FileNotFoundError
    dataset = xarray.open_dataset(str(whole), engine=Backend)
    dataset.encoding["source"] = str(whole)
    return dataset


def run_to_dataset(
    config: str | os.PathLike[str] | None, options: dict[str, object]
) -> xarray.Dataset:
    with finished(list(for_run(config, options))) as call:
        handle = library.bridge_handle(call.pointer)
        if path := library.duffing_output(handle):
            dataset = open_dataset(os.fsdecode(path))
            dataset = dataset.load() if dataset.nbytes <= LOADED_BYTES else dataset
        else:
            dataset = assemble(library.bridge_results(call.pointer))
        for name in STATISTICS:
            dataset.encoding[name] = library.duffing_statistic(handle, name.encode())
    return dataset
