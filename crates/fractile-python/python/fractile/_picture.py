"""A picture that a notebook shows."""

from dataclasses import dataclass, field
from pathlib import Path

from ._errors import Error
from ._files import StrPath


@dataclass(frozen=True)
class Picture:
    """A field as `fractile render` draws it.

    Attributes:
        size: Its columns and rows.
        png: The bytes of its PNG file, in which a number is a 16-bit height map.
        clipped: How many samples of a number were outside the range, and are black or white.
        missing: How many were NaN, and are black.
    """

    size: tuple[int, int]
    png: bytes = field(repr=False)
    clipped: int
    missing: int

    def save(self, path: StrPath) -> None:
        """Writes a `.png` file."""
        if Path(path).suffix.lower() != ".png":
            raise Error(f"cannot tell the format of {path}: end it in .png")
        Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png
