"""Samples as arrays: their dtypes and shapes, and the arrays that they go into."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import Error

# The most samples in one call, as in one file of the command line.
MAX_SAMPLES = 2**33

# Points are converted this many at a time, so a query needs little memory besides its result.
_RUN = 2**20

_Floats: TypeAlias = NDArray[np.float64]


def channels(field: _native.Field) -> tuple[int, ...]:
    """The shape of one sample."""
    return (4,) if field.kind == "colour" else ()


def size_of(field: _native.Field, out: NDArray[Any]) -> tuple[int, ...]:
    """The columns, rows and any slices that `out` has room for."""
    size = out.shape[::-1][len(channels(field)) :]
    if len(size) not in (2, 3):
        raise Error(f"`out` has the shape {out.shape}, which is no grid of `{field.name}`")
    return size


def dtype_of(field: _native.Field, asked: DTypeLike | None) -> np.dtype[Any]:
    # NumPy's text for a dtype of the other byte order is not its name, so that is refused too.
    return np.dtype(field.dtype(None if asked is None else str(np.dtype(asked))))


def result(
    field: _native.Field, shape: tuple[int, ...], dtype: DTypeLike | None, out: NDArray[Any] | None
) -> NDArray[Any]:
    """A new array for these samples, or `out` if it suits them."""
    if math.prod(shape) > MAX_SAMPLES:
        raise Error(f"one call makes at most {MAX_SAMPLES} samples; make more with `to_dask`, or in tiles")
    shape += channels(field)
    if out is None:
        return np.empty(shape, dtype_of(field, dtype))
    if not isinstance(out, np.ndarray):
        raise TypeError(f"`out` must be a NumPy array, not {type(out).__name__}")
    if out.shape != shape:
        raise Error(f"`out` has the shape {out.shape}, and these samples need {shape}")
    if not out.flags.writeable:
        raise Error("`out` is read-only")
    if dtype is not None and np.dtype(dtype) != out.dtype:
        raise Error(f"`out` is {out.dtype}, and `dtype` asks for {np.dtype(dtype)}")
    dtype_of(field, out.dtype)
    return out


def render(
    field: _native.Field,
    grid: _native.Grid,
    shape: tuple[int, ...],
    supersample: int,
    dtype: DTypeLike | None,
    out: NDArray[Any] | None,
    threads: int | None,
) -> NDArray[Any]:
    array = result(field, shape, dtype, out)
    target = array if array.flags.carray else np.empty(array.shape, array.dtype)
    field.render(grid, supersample, target, threads)
    if target is not array:
        array[...] = target
    return array


def checked_points(points: ArrayLike, time: float, step: float | None) -> NDArray[Any]:
    """An array whose last axis is x, y and any z."""
    points = np.asarray(as_numbers("points", points))
    points = points.reshape(0, 2) if points.shape == (0,) else points
    if points.shape[-1:] not in ((2,), (3,)):
        raise Error(f"`points` has the shape {points.shape}, and needs (n, 2) or (n, 3)")
    if not math.isfinite(time) or not (step is None or 0 < step < math.inf):
        raise Error("`time` must be finite, and `step` finite and above 0")
    return points


def _parts(points: NDArray[Any]) -> Iterator[tuple[slice, NDArray[Any]]]:
    """Some of the points at a time: which they are, and a row for each."""
    rows = points.reshape(-1, points.shape[-1])
    # Even with no points there is one run, to find what is wrong with the request.
    for start in range(0, max(len(rows), 1), _RUN):
        part = slice(start, start + _RUN)
        yield part, rows[part]


def _floats(values: NDArray[Any]) -> _Floats:
    return np.require(values, np.float64, ["C", "A"])


def runs(points: NDArray[Any]) -> Iterator[tuple[slice, tuple[_Floats, _Floats, _Floats | None]]]:
    """Some of the points at a time: which they are, and their x, y and any z."""
    for part, rows in _parts(points):
        x, y, *z = map(_floats, rows.T)
        yield part, (x, y, z[0] if z else None)


def query(
    field: _native.Field,
    points: ArrayLike,
    time: float,
    step: float | None,
    dtype: DTypeLike | None,
    out: NDArray[Any] | None,
    threads: int | None,
) -> NDArray[Any]:
    points = checked_points(points, time, step)
    array = result(field, points.shape[:-1], dtype, out)
    is_direct = array.flags.carray and not np.may_share_memory(array, points)
    target = np.asarray(array) if is_direct else np.empty(array.shape, array.dtype)
    samples = target.reshape(-1, *channels(field))
    for part, rows in _parts(points):
        field.query(_floats(rows), time, step or 0.0, samples[part], threads)
    if not is_direct:
        array[...] = target
    return array


def as_numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of real numbers, in which what was masked is NaN."""
    array = np.asanyarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` must be real numbers, not {array.dtype}")
    if isinstance(array, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(array), np.nan, np.asarray(array))
    return array


def as_heights(name: str, values: ArrayLike) -> NDArray[Any]:
    """Rows of float32 or float64, with any strides. One dimension is one row."""
    array = as_numbers(name, values)
    if array.ndim not in (1, 2):
        raise Error(f"`{name}` has the shape {array.shape}, and heights are rows and columns")
    dtype = np.float32 if np.can_cast(array.dtype, np.float32) else np.float64
    return np.require(np.atleast_2d(array), dtype, ["A", "E"])
