"""A Dataset as the library reads it, for a figure."""

from __future__ import annotations

import ctypes
import os
from typing import Any

import numpy as np
import xarray

from ._keywords import encoded
from ._library import Fetch, HeldArray, HeldResult


class Held(HeldResult):
    """It converts an array when the library first asks for it, and keeps that."""

    def __init__(self, dataset: xarray.Dataset, name: str | None) -> None:
        if "config" not in dataset.attrs:
            raise ValueError("the Dataset has no attribute config, so it is no result of duffing's")
        variables = {str(key): variable for key, variable in dataset.variables.items()}
        arrays = [
            HeldArray(
                encoded("a name", key),
                encoded(key, " ".join(map(str, variable.dims))),
                (ctypes.c_size_t * variable.ndim)(*variable.shape),
            )
            for key, variable in variables.items()
        ]
        converted: dict[bytes, Any] = {}
        errors: list[Exception] = []

        def fetch(key: bytes, words: bytes) -> int | None:
            try:
                if key not in converted:
                    converted[key] = doubles(variables[key.decode()].values, words.decode().split())
                return int(converted[key].ctypes.data)
            except Exception as error:  # it cannot pass through the library
                errors.append(error)
                return None

        self.errors = errors
        texts = (dataset.attrs.get(key) for key in ("config", "backend", "duffing_version"))
        config, backend, version = (text and encoded("an attribute", str(text)) for text in texts)
        source = dataset.encoding.get("source", name)
        super().__init__(
            source and os.fsencode(source),
            config or b"",
            backend,
            version or b"",
            (HeldArray * len(arrays))(*arrays),
            len(arrays),
            Fetch(fetch),
        )


def doubles(values: Any, words: list[str]) -> Any:
    if not words or values.dtype.kind not in "UO":
        return np.ascontiguousarray(values, np.float64)
    places = np.full(values.shape, np.nan)
    for place, word in enumerate(words):
        places[values == word] = place
    return places
