"""How rough an array of heights is."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from . import _native
from ._arguments import whole
from ._samples import as_heights


@dataclass(frozen=True)
class Measurement:
    """What `measure` found. Samples with no data count in none of it.

    Attributes:
        hurst: The slope of log(RMS second difference) against log(lag). A fractal's is from 0, the
            roughest, to 1.
        dimension: The fractal dimension: 3 - `hurst`, or 2 - `hurst` for a single row or column.
        lags: The lags that the line was fitted at, in samples.
        r_squared: 1 if those points are all on the line.
        amplitude: The line's value at lag 1, so that it is `amplitude * lag ** hurst`.
        missing: How many samples have no data.
        curve: Each lag and its RMS second difference, for `lags` and the other powers of two.
    """

    hurst: float
    dimension: float
    lags: list[int]
    r_squared: float
    amplitude: float
    min: float
    max: float
    mean: float
    missing: int
    curve: list[tuple[int, float]] = field(repr=False)


def measure(heights: ArrayLike, lags: Iterable[int] | None = None) -> Measurement:
    """Finds the Hurst exponent and fractal dimension of a surface, or of a profile, as `fractile measure` does.

    Args:
        heights: Real numbers, in one or two dimensions. NaN, infinite and masked samples have no data.
        lags: The distances to fit over, in samples. The default is 2, 4, 8, 16 and 32.
    """
    checked = None if lags is None else [whole("lags", lag, 1, 2**31) for lag in lags]
    return Measurement(**_native.measure(as_heights("heights", heights), checked))
