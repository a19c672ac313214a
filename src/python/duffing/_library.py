"""The library that the package carries, as src/python/bridge.h declares it."""

import ctypes
from ctypes import POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

OK, FAILED, BAD_INPUT = 0, 1, 2
PLAN, NOTE, WARNING = 0, 1, 2
ANY, OWN_NAME, CONFIG, TABLE = 0, 1, 2, 3
ELEMENT_TYPES = ("float64", "int32", "int8")

Fetch = ctypes.CFUNCTYPE(c_void_p, c_char_p, c_char_p)


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Failure(Structure):
    _fields_ = (*fields(c_int, "code line"), ("message", c_char * 2048))


class Keyword(Structure):
    _fields_ = (
        *fields(c_char_p, "name text"),
        ("numbers", c_void_p),
        ("count", c_size_t),
        ("kind", c_int),
    )


class HeldArray(Structure):
    _fields_ = (*fields(c_char_p, "name dimensions"), ("shape", POINTER(c_size_t)))


class HeldResult(Structure):
    _fields_ = (
        *fields(c_char_p, "name config backend version"),
        ("arrays", POINTER(HeldArray)),
        ("count", c_size_t),
        ("fetch", Fetch),
    )


class Request(Structure):
    _fields_ = (
        ("keywords", POINTER(Keyword)),
        ("keyword_count", c_size_t),
        ("results", POINTER(HeldResult)),
        ("result_count", c_size_t),
    )


class Summary(Structure):
    _fields_ = (
        *fields(c_char_p, "config backend version"),
        *fields(c_int, "format edited"),
        ("count", c_size_t),
    )


class ArrayInfo(Structure):
    _fields_ = (
        *fields(c_char_p, "name long_name dimensions words"),
        ("shape", POINTER(c_size_t)),
        *fields(c_int, "type is_coordinate axes"),
    )


class ArrayBox(Structure):
    _fields_ = (
        *fields(c_char_p, "path config name"),
        *fields(POINTER(c_size_t), "corner count"),
        ("numbers", c_size_t),
    )


# What each gives, and then what it takes.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "bridge_start": (c_void_p, POINTER(Request)),
    "bridge_wait": (c_bool, c_void_p, c_double),
    "bridge_progress": (c_double, c_void_p),
    "bridge_stop": (None, c_void_p),
    "bridge_message": (c_char_p, c_void_p, POINTER(c_int)),
    "bridge_failure": (POINTER(Failure), c_void_p),
    "bridge_handle": (c_void_p, c_void_p),
    "bridge_results": (c_void_p, c_void_p),
    "bridge_end": (None, c_void_p),
    "bridge_open": (c_void_p, c_char_p, POINTER(Failure)),
    "bridge_close": (None, c_void_p),
    "bridge_read": (c_bool, POINTER(ArrayBox), c_void_p, POINTER(Failure)),
    "bridge_summarise": (None, c_void_p, POINTER(Summary)),
    "bridge_take": (c_void_p, c_void_p, c_size_t, POINTER(ArrayInfo)),
    "bridge_free": (None, c_void_p),
    "bridge_command": (c_int, POINTER(c_char_p)),
    "bridge_version": (c_char_p,),
    "duffing_output": (c_char_p, c_void_p),
    "duffing_statistic": (c_double, c_void_p, c_char_p),
}

# ctypes releases the GIL in every call, and keeps the library's symbols from all others.
library = ctypes.CDLL(str(Path(__file__).absolute().with_name("libbridge.so")))
for _name, (_result, *_arguments) in FUNCTIONS.items():
    getattr(library, _name).restype = _result
    getattr(library, _name).argtypes = _arguments

VERSION: str = library.bridge_version().decode()


def decoded(text: bytes) -> str:
    """A message may end within a letter, where it was cut off."""
    return text.decode(errors="replace")
