"""Parameter sweeps of nonlinear differential equations, on a GPU or on the CPU's vector units.

    sweep = duffing.run(omega="0.1:3:4096", delta=0.1)
    sweep.lyapunov.plot()
    duffing.plot(sweep, at={"omega": 1.88})

The keywords are the options that `duffing --help` lists, with _ for -.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from ._call import DuffingWarning
from ._figures import Figure, Figures, plot
from ._library import VERSION

if TYPE_CHECKING:
    import xarray

__all__ = ["DuffingWarning", "Figure", "Figures", "follow", "open", "plot", "run"]
__version__ = VERSION

# xarray is imported when it is needed, since the command starts through this package too.


def run(config: str | os.PathLike[str] | None = None, **options: object) -> xarray.Dataset:
    """Runs a sweep, as the command does with that config and those options.

    A keyword is an option, or else a name of the equation; `set={"tol": 3}` gives a name that an
    option has too. A value is a number, text as the command takes it, or an array or a list, which
    makes an axis. A file is written only with `output=`.

    Raises ValueError for bad input, and OSError if a file, the memory or a device fails.
    """
    from ._dataset import run_to_dataset

    return run_to_dataset(config, options)


def follow(config: str | os.PathLike[str] | None = None, **options: object) -> xarray.Dataset:
    """Follows branches across one axis, or their bifurcations across two.

    It takes what `run` does, and gives a table along the dimension `point`.
    """
    from ._dataset import run_to_dataset

    return run_to_dataset(config, options | {"follow": True})


def open(path: str | os.PathLike[str]) -> xarray.Dataset:
    """A result file of any release. Its datasets are read when and as far as they are used."""
    from ._dataset import open_dataset

    return open_dataset(path)
