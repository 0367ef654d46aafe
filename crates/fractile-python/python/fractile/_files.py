"""The files that a recipe names: read from a folder, or given as contents or arrays."""

import os
import posixpath
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error
from ._samples import as_heights
from ._tables import Columns, SiteTable, columns_of, site_table

StrPath: TypeAlias = str | os.PathLike[str]
File: TypeAlias = StrPath | bytes | ArrayLike | Mapping[str, ArrayLike]

_MAX_TABLE_BYTES = 2**30

# As many float64 as a raster may hold, with room for a header and overviews.
_MAX_RASTER_BYTES = 2**33

_MAX_SIDECAR_BYTES = 2**24

# UTF-16 takes two bytes for each that counts. The exact limit is checked on the text.
_MAX_RECIPE_BYTES = 2**21


class Contents(NamedTuple):
    """A file in memory. The end of its name tells its format."""

    name: str
    data: bytes


def read(path: StrPath, limit: int) -> bytes:
    # A pipe has no length to ask for, so it is read in parts.
    data = bytearray()
    with open(path, "rb") as file:
        is_long = os.fstat(file.fileno()).st_size > limit
        while not is_long and (part := file.read(2**24)):
            data += part
            is_long = len(data) > limit
    if is_long:
        raise Error(f"{path} is longer than the limit of {limit} bytes")
    return bytes(data)


class Files:
    """Supplies the native module. It keeps all that it has supplied, so a pickled recipe needs no file."""

    # The files that were read from a disk. It is the class's too, for a pickle of a release that did not list them.
    paths: tuple[str, ...] = ()

    # The folder that each of those is in. A pickle has none, so it never looks for more files beside them.
    _folders: Mapping[str, str] = {}

    def __init__(self, given: Mapping[str, File], folder: StrPath) -> None:
        self._folder = os.path.abspath(folder)
        self._given = [os.fspath(name) for name in given]
        self._known = dict(zip(self._given, map(_snapshot, self._given, given.values()), strict=True))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_folders"}

    def sites(self, name: str, x: str | None, y: str | None) -> Contents | SiteTable:
        found = self._find(name, _MAX_TABLE_BYTES)
        return found if isinstance(found, Contents) else site_table(name, found, x, y)

    def raster(self, name: str) -> Contents | NDArray[Any]:
        found = self._find(name, _MAX_RASTER_BYTES)
        if isinstance(found, dict):
            raise Error(f"`{name}` is a table, and heights are one array")
        return found if isinstance(found, Contents) else as_heights(name, found)

    def recipe(self, name: str) -> bytes:
        """The contents of a file that `use` asks for. The name has no `./`, whatever the recipe wrote."""
        given = next((key for key in self._given if posixpath.normpath(key.replace("\\", "/")) == name), name)
        found = self._find(given, _MAX_RECIPE_BYTES)
        if not isinstance(found, Contents):
            raise Error(f"`{name}` must be the path of a recipe, or its text as bytes")
        return found.data

    def beside(self, name: str, other: str) -> bytes | None:
        """The contents of the file `other` in the folder of the height file `name`, such as its world file."""
        key = name[: max(name.rfind("/"), name.rfind("\\")) + 1] + other
        if key not in self._known and name in self._folders:
            path = os.path.join(self._folders[name], other)
            if os.path.isfile(path):
                self._known[key] = path
        found = self._find(key, _MAX_SIDECAR_BYTES) if key in self._known else None
        return found.data if isinstance(found, Contents) else None

    def warn(self, message: str) -> None:
        warnings.warn(message, stacklevel=4)

    def _find(self, name: str, limit: int) -> Contents | Columns | NDArray[Any]:
        found = self._known.get(name, os.path.join(self._folder, name))
        if isinstance(found, str):
            self.paths += (found,)
            self._folders = {**self._folders, name: os.path.dirname(found)}
            try:
                found = self._known[name] = Contents(Path(found).name, read(found, limit))
            except OSError as error:
                given = f"; `files` has `{'`, `'.join(self._given)}`" if self._given else ""
                raise type(error)(f"cannot read {error.filename or name}: {error.strerror}{given}") from None
        return found


def _snapshot(name: str, file: File) -> str | Contents | Columns | NDArray[Any]:
    """A path, or a copy that later changes to the user's arrays do not reach."""
    if isinstance(file, str | os.PathLike):
        return os.path.abspath(file)
    if isinstance(file, bytes | bytearray):
        return Contents(name, bytes(file))
    columns = columns_of(file)
    return np.array(file, subok=True) if columns is None else columns
