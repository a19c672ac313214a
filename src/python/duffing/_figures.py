"""The command's figures, as objects that a notebook shows."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex

from ._call import finished
from ._library import HeldResult

if TYPE_CHECKING:
    import xarray

PLOT_LINE = b"plot        "


class Figure(NamedTuple):
    """A picture: the name that the command gives its file, and that file's bytes."""

    name: str
    data: bytes

    def save(self, path: str | os.PathLike[str]) -> None:
        suffix = Path(self.name).suffix
        if Path(path).suffix.lower() != suffix:
            raise ValueError(f"{path}: this is a {suffix} picture; plot's format= chooses another")
        Path(path).expanduser().write_bytes(self.data)

    def __repr__(self) -> str:
        return f"<Figure {self.name}>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.name.endswith(".png") else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.name.endswith(".svg") else None

    def _repr_pdf_(self) -> bytes | None:
        return self.data if self.name.endswith(".pdf") else None


class Figures(tuple[Figure, ...]):
    """Indexed by place, or by the figure's name, as in figures["lyapunov"]."""

    def __getitem__(self, key: str | SupportsIndex | slice) -> Any:
        if isinstance(key, slice):
            return Figures(super().__getitem__(key))
        if not isinstance(key, str):
            return super().__getitem__(key)
        for figure in self:
            if Path(figure.name).stem.endswith(f"-{key}"):
                return figure
        raise KeyError(f"there is no figure {key} among {self}")

    def _ipython_display_(self) -> None:
        from IPython.display import display  # type: ignore[import-not-found, unused-ignore]

        display(*self)  # type: ignore[no-untyped-call, unused-ignore]

    def _repr_png_(self) -> bytes | None:
        """For notebooks that are not IPython's."""
        return self[0]._repr_png_() if self else None


def source(result: object, name: str | None) -> HeldResult:
    import xarray

    from ._held import Held
    from ._keywords import located

    if isinstance(result, str | os.PathLike):
        path = located("path", result)
        path.open("rb").close()
        return HeldResult(os.fsencode(path))
    if isinstance(result, xarray.Dataset):
        return Held(result, name)
    raise ValueError(f"plot takes a whole Dataset or a file's path, not {type(result).__name__}")


def plot(*results: xarray.Dataset | str | os.PathLike[str], **options: object) -> Figures:
    """The figures that `duffing plot` draws of a result, or the one that several share.

    The keywords are that command's options, as in at={"omega": 1.88} or xrange=(1, 2). Files are
    written only with `plots=`, which names their folder, or with `script=True`.
    """
    import tempfile

    from ._keywords import for_plot

    if not results:
        raise ValueError("plot needs a result: a Dataset or a file's path")
    names = [f"run{i + 1}" if len(results) > 1 else None for i in range(len(results))]
    sources = [source(result, name) for result, name in zip(results, names, strict=True)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if options.get("plots") is None and not options.get("script"):
            options["plots"] = folder
        try:
            with finished(list(for_plot(options)), sources) as call:
                lines = [line for line in call.plan if line.startswith(PLOT_LINE)]
        except ValueError:
            for errors in filter(None, (getattr(each, "errors", None) for each in sources)):
                raise errors[0] from None
            raise
        paths = [Path(os.fsdecode(line.removeprefix(PLOT_LINE))) for line in lines]
        return Figures(Figure(path.name, path.read_bytes()) for path in paths)
