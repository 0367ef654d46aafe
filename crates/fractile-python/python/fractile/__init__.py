"""Endless fractal worlds from one small recipe: regions with natural borders, terrain and distance fields.

The same recipe, seed and position give the same bits here as on the command line, for good.

>>> import fractile
>>> world = fractile.Recipe("height = 900 * perlin(size: 3000, octaves: 9)", seed=7)
>>> world.render("height", size=(640, 480), origin=(0, 0), step=8).shape
(480, 640)
"""

from ._errors import Error, RecipeError, RecipeWarning
from ._marched import MarchedPicture
from ._measure import Measurement, measure
from ._mesh import Mesh
from ._native import VERSION as _VERSION
from ._picture import Picture
from ._recipe import FieldInfo, FieldKind, Param, Recipe, View, load
from ._regions import Region, Regions
from ._rivers import River, Rivers
from ._terrain import ExportedTerrain

__version__ = _VERSION

__all__ = [
    "Error",
    "ExportedTerrain",
    "FieldInfo",
    "FieldKind",
    "MarchedPicture",
    "Measurement",
    "Mesh",
    "Param",
    "Picture",
    "Recipe",
    "RecipeError",
    "RecipeWarning",
    "Region",
    "Regions",
    "River",
    "Rivers",
    "View",
    "load",
    "measure",
]
