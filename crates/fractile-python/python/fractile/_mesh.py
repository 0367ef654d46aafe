"""A triangle mesh as arrays, and its files."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._files import StrPath

if TYPE_CHECKING:
    from ._recipe import Recipe


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Indexed triangles, with x east, y north and z up. Their fronts are counter-clockwise.

    The arrays are read-only, because `save` does not read them. Copy one to change it.

    Attributes:
        positions: float32, (vertices, 3). With `fit` they are in millimetres.
        triangles: uint32, (triangles, 3): rows of `positions`.
        normals: float32, (vertices, 3), of length 1. A closed height field has none.
        colours: uint8, (vertices, 4): red, green, blue and alpha, if the mesh has colours.
        origin: What `positions` are measured from. It is zero unless the mesh lies too far out for float32.
    """

    positions: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    normals: NDArray[np.float32] | None
    colours: NDArray[np.uint8] | None
    origin: tuple[float, float, float]
    _recipe: Recipe = field(kw_only=True)
    _options: dict[str, Any] = field(kw_only=True)
    _threads: int | None = field(kw_only=True)
    _built: _native.UnfittedMesh | None = field(kw_only=True)

    def save(self, path: StrPath) -> None:
        """Writes the `.glb`, `.obj` or `.stl` file that `fractile mesh` does.

        In the first two, Y is up. An `.stl` has Z up and no colours, and a height field in it is always closed.
        With `fit`, a `.glb` is in metres, and the others are in millimetres.
        """
        running = self._recipe._running(self._threads)
        _native.save_mesh(self._recipe._world, self._options, self._built, path, running)

    def __getstate__(self) -> dict[str, Any]:
        # The native mesh cannot be pickled. Without it, `save` samples the recipe again, and gets the same bits.
        return {**vars(self), "_built": None}

    def __repr__(self) -> str:
        return f"<fractile.Mesh: {len(self.positions)} vertices, {len(self.triangles)} triangles>"


def build(recipe: Recipe, options: dict[str, Any], threads: int | None) -> Mesh:
    parts, built = _native.mesh(recipe._world, options, recipe._running(threads))
    for name, width in [("positions", 3), ("triangles", 3), ("normals", 3), ("colours", 4)]:
        if parts[name] is not None:
            parts[name] = parts[name].reshape(-1, width)
            parts[name].flags.writeable = False
    return Mesh(**parts, _recipe=recipe, _options=options, _threads=threads, _built=built)
