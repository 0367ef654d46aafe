"""A ray-marched picture or film as an array, and its files."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._arguments import Running
from ._files import StrPath


@dataclass(frozen=True, eq=False)
class MarchedPicture:
    """A solid or a landscape as `fractile march` draws it. NumPy takes it for its `pixels`, and a notebook shows its first frame.

    Attributes:
        size: Its columns and rows.
        pixels: uint8 red, green, blue and alpha, as `[row, col]`, or for a film `[frame, row, col]`.
    """

    size: tuple[int, int]
    pixels: NDArray[np.uint8] = field(repr=False)
    # The number of frames and their rate, if it is a film.
    _film: tuple[int, float] | None = field(repr=False, kw_only=True)
    # What each frame's PNG says of how it was made.
    _text: list[list[tuple[str, str]]] = field(repr=False, kw_only=True)
    _running: Running = field(repr=False, kw_only=True)

    def save(self, path: StrPath) -> None:
        """Writes the `.png`, `.gif`, `.apng` or `.npy` file that `fractile march` does.

        A `.gif` or `.apng` holds a whole film. In the other formats each frame is a file, with its number in place
        of `###` or `%03d` in the name, or else before the extension.
        """
        _native.save_frames((self.size, self._film, self.pixels.ravel(), self._text), path, self._running)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def _repr_png_(self) -> bytes:
        first = self.pixels if self._film is None else self.pixels[0]
        return _native.first_png((self.size, None, first.ravel(), self._text[:1]))
