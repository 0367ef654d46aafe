"""Rivers as lines, for Shapely, GeoPandas and whatever else reads `__geo_interface__`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from ._files import StrPath
from ._regions import is_svg


@dataclass(frozen=True, eq=False)
class River:
    """A stretch of river from one junction to the next.

    Attributes:
        id: Its index among the rivers that were listed with it.
        next: The id of the river that it flows into. It is None at the sea, at a lake with no outlet, and at the
            edge of the view.
        flow: The area that drains through its downstream end, times its rain.
        order: Its Strahler order. A river with no tributary has order 1.
        width: The width of its water at its downstream end.
        points: One row for each point, from upstream to downstream: x, y and the level of the water.
    """

    id: int
    next: int | None
    flow: float
    order: int
    width: float
    points: NDArray[np.float64] = field(repr=False)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        properties = {name: getattr(self, name) for name in ("id", "next", "flow", "order", "width")}
        geometry = {"type": "LineString", "coordinates": self.points.tolist()}
        return {"type": "Feature", "id": self.id, "properties": properties, "geometry": geometry}


class Rivers(Sequence[River]):
    """The rivers of a view, by id. A notebook draws them.

    Attributes:
        geojson: The bytes of the GeoJSON file that `fractile rivers` writes.
        svg: The bytes of its SVG file.
    """

    def __init__(self, geojson: bytes, svg: bytes) -> None:
        self.geojson = geojson
        self.svg = svg

    @cached_property
    def _rivers(self) -> list[River]:
        features = json.loads(self.geojson)["features"]
        return [
            River(**each["properties"], points=np.array(each["geometry"]["coordinates"])) for each in features
        ]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "FeatureCollection", "features": [river.__geo_interface__ for river in self]}

    def save(self, path: StrPath) -> None:
        """Writes a `.geojson` or an `.svg` file."""
        Path(path).write_bytes(self.svg if is_svg(path) else self.geojson)

    @overload
    def __getitem__(self, index: int) -> River: ...
    @overload
    def __getitem__(self, index: slice) -> list[River]: ...
    def __getitem__(self, index: int | slice) -> River | list[River]:
        return self._rivers[index]

    def __len__(self) -> int:
        return len(self._rivers)

    def __repr__(self) -> str:
        return f"<fractile.Rivers: {len(self)}>"

    def _repr_svg_(self) -> str:
        return self.svg.decode()
