"""What users pass, checked and turned into the exact types that the native module takes."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, SupportsFloat, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error

Size: TypeAlias = int | Sequence[int] | NDArray[Any]
Position: TypeAlias = Sequence[float] | NDArray[Any]
Offset: TypeAlias = Sequence[int] | NDArray[Any]
Range: TypeAlias = tuple[float, float] | Literal["auto"]
RegionAt: TypeAlias = Position | tuple[str, Position]

_Number = TypeVar("_Number", int, float)

# Past this, an index could not be told from its neighbour.
MAX_INDEX = 2**53


class Framing(TypedDict, total=False):
    """Where a grid lies, as `Recipe.render` describes. What is left out comes from the recipe's view."""

    origin: Position | None
    step: float | None
    offset: Offset | None
    center: Position | None
    span: float | None
    inclusive: bool
    time: float


class Running(NamedTuple):
    """How a job is to run: on how many threads, and which files it must not replace."""

    threads: int | None
    inputs: tuple[str, ...]


def whole(name: str, value: int, low: int, high: int) -> int:
    try:
        value = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` must be a whole number, not {value!r}") from None
    if not low <= value <= high:
        raise Error(f"`{name}` is from {low} to {high}, not {value}")
    return value


def real(name: str, value: SupportsFloat) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"`{name}` must be a number, not {value!r}")
    return float(value)


def maybe_real(name: str, value: SupportsFloat | None) -> float | None:
    return None if value is None else real(name, value)


def maybe_reals(name: str, values: Position | None, count: int) -> list[float] | None:
    if values is None:
        return None
    if isinstance(values, str | bytes) or not hasattr(values, "__len__"):
        raise TypeError(f"`{name}` takes {count} numbers, not {values!r}")
    if len(values) != count:
        raise Error(f"`{name}` takes {count} numbers, not {len(values)}")
    return [real(name, value) for value in values]


def string(name: str, value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"`{name}` must be a str, not {value!r}")
    return value


def maybe_string(name: str, value: str | None) -> str | None:
    return None if value is None else string(name, value)


def given_range(range: Range | None) -> tuple[float, float] | None:
    """The two numbers of a range that is not "auto"."""
    if range is not None and (range != "auto" if isinstance(range, str) else len(range) != 2):
        raise Error(f'`range` is (low, high) or "auto", not {range!r}')
    given = None if range is None or isinstance(range, str) else (range[0], range[1])
    if given is not None and not given[0] < given[1]:
        raise Error(f"`range` runs from low to high, not {range!r}")
    return given


def box(name: str, corners: Position) -> list[float]:
    if len(corners) != 4:
        raise Error(f"`{name}` takes four numbers: west, south, east and north")
    return [real(name, edge) for edge in corners]


def _axes(
    name: str, values: Any, convert: Callable[[Any], _Number], third: _Number
) -> tuple[_Number, _Number, _Number]:
    try:
        count = len(values)
        if 2 <= count <= 3 and not isinstance(values, str | bytes):
            return convert(values[0]), convert(values[1]), third if count == 2 else convert(values[2])
    except (TypeError, KeyError):
        numbers = "numbers" if convert is float else "whole numbers"
        raise TypeError(f"`{name}` takes two or three {numbers}, not {values!r}") from None
    raise Error(f"`{name}` takes two or three numbers, not {values!r}")


def shape_of(size: Size, name: str = "size") -> tuple[int, ...]:
    """The shape of an array of `size`: rows and columns, after slices for a volume."""
    sides: Any = (size, size) if isinstance(size, int | np.integer) else size
    columns, rows, slices = _axes(name, sides, operator.index, 1)
    if min(columns, rows, slices) < 1 or max(columns, rows, slices) > MAX_INDEX:
        raise Error(f"each side of `{name}` is from 1 to 2^53, not {size!r}")
    return (rows, columns) if len(sides) == 2 else (slices, rows, columns)


def flat_size(size: Size, name: str = "size") -> tuple[int, int]:
    """The columns and rows of what has no slices."""
    *slices, rows, columns = shape_of(size, name)
    if slices:
        raise Error(f"a `{name}` of three is a volume, which only arrays hold")
    return columns, rows


def _first_sample(offset: Offset) -> tuple[int, int, int]:
    first = _axes("offset", offset, operator.index, 0)
    if min(first) < -MAX_INDEX or max(first) > MAX_INDEX:
        raise Error(f"`offset` is at most 2^53 samples each way, not {offset!r}")
    return first


def _region_at(zoom_to: Any) -> tuple[str | None, tuple[float, float, float]]:
    has_field = isinstance(zoom_to, tuple | list) and len(zoom_to) == 2 and isinstance(zoom_to[0], str)
    field, point = zoom_to if has_field else (None, zoom_to)
    return field, _axes("zoom_to", point, float, 0.0)


def viewport(size: Size | None, zoom_to: RegionAt | None, framing: Framing) -> dict[str, Any]:
    """The view of a job that always samples both edges, so that `inclusive` changes nothing."""
    if unknown := framing.keys() - Framing.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    center, origin, offset = framing.get("center"), framing.get("origin"), framing.get("offset")
    return {
        "size": None if size is None else flat_size(size),
        "center": None if center is None else _axes("center", center, float, 0.0),
        "span": maybe_real("span", framing.get("span")),
        "origin": None if origin is None else _axes("origin", origin, float, 0.0),
        "step": maybe_real("step", framing.get("step")),
        "offset": None if offset is None else _first_sample(offset),
        "zoom_to": None if zoom_to is None else _region_at(zoom_to),
        "time": real("time", framing.get("time", 0.0)),
    }


def grid(
    world: _native.World,
    shape: tuple[int, ...],
    for_polygons: bool = False,
    /,
    origin: Position | None = None,
    step: float | None = None,
    offset: Offset | None = None,
    center: Position | None = None,
    span: float | None = None,
    inclusive: bool = False,
    time: float = 0.0,
    **unknown: object,
) -> _native.Grid:
    """The samples of an array of `shape`, or those whose polygons cover the same view."""
    if unknown:
        raise TypeError(f"unexpected keyword argument {next(iter(unknown))!r}")
    first = (0, 0, 0) if offset is None else _first_sample(offset)
    return world.grid(
        (shape[-1], shape[-2], shape[0] if len(shape) == 3 else 1),
        None if center is None else _axes("center", center, float, 0.0),
        None if span is None else real("span", span),
        None if origin is None else _axes("origin", origin, float, 0.0),
        None if step is None else real("step", step),
        first,
        real("time", time),
        bool(inclusive),
        for_polygons,
    )
