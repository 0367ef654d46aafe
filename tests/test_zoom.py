"""`--zoom-to`, held to the cells that GEOS computes and to traced polygons."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import shapely
from conftest import Fractile
from PIL import Image
from shapely.geometry import shape

WORLD = (
    "view(span: 800); r = partition(200, depth: auto).at(x + 30 * t, y); fine = r.level(2); height = r.random"
)


def zoomed(fractile: Fractile, *flags: object) -> tuple[str, list[float]]:
    """The flags that a note gives for the view, and that view's west, south, east and north edge in GeoJSON."""
    done = fractile("regions", *flags, "-o", "a.geojson")
    features = json.loads((fractile.folder / "a.geojson").read_text())["features"]
    bounds = shapely.total_bounds([shape(feature["geometry"]) for feature in features])
    return re.findall("the view is `(.*)`", done.stderr)[0], bounds.tolist()


def assert_fits(view: list[float], region: shapely.Geometry) -> None:
    sides, margins = np.subtract(view[2:], view[:2]), np.subtract(region.bounds, view) * [1, 1, -1, -1]
    shares = margins.reshape(2, 2) / sides
    assert shares[0] == pytest.approx(shares[1], abs=0.02), "it is in the middle"
    assert shares.min() == pytest.approx(1 / 18, abs=0.015), "with a 16th of itself on each side"


@pytest.mark.parametrize("size", ["300x100", "100x300"])
def test_a_voronoi_cell_is_fitted_as_geos_has_it(fractile: Fractile, size: str) -> None:
    sites = np.random.default_rng(1).uniform(-500, 500, (60, 2))
    np.savetxt(fractile.folder / "a.csv", sites, delimiter=",")
    cells = shapely.voronoi_polygons(shapely.multipoints(sites), ordered=True).geoms
    for x, y in [(0, 0), (-210, 120), (180, -260)]:
        flags = ["-e", 'voronoi(sites: sites("a.csv"))', "--size", size, "--zoom-to", f"{x},{y}"]
        assert_fits(
            zoomed(fractile, *flags)[1], next(cell for cell in cells if cell.contains(shapely.Point(x, y)))
        )


@pytest.mark.parametrize("field", ["r", "fine"])
def test_a_fractal_region_is_fitted_with_its_exclaves(fractile: Fractile, field: str) -> None:
    world = ["-e", WORLD, "--time", 2, "--field", field]
    _, view = zoomed(fractile, *world, "--size", 64, "--zoom-to", f"{field}@-70,40")
    wider = ["--center", "-70,40", "--span", 4 * (view[2] - view[0])]
    features = json.loads(fractile.write("regions", "b.geojson", *world, *wider).read_text())["features"]
    shapes = [shape(feature["geometry"]) for feature in features]
    assert_fits(view, next(region for region in shapes if region.contains(shapely.Point(-70, 40))))


@pytest.mark.parametrize(
    ("command", "file", "flags"),
    [
        ("render", "a.png", ["--size", 32]),
        ("mesh", "a.obj", ["--size", 32]),
        ("tiles", "a.pmtiles", ["--tile-size", 64, "--max-zoom", 1]),
        ("measure", "a.svg", ["--size", 128]),
    ],
)
def test_the_note_gives_the_same_view(
    fractile: Fractile, command: str, file: str, flags: list[object]
) -> None:
    def run(*view: object) -> tuple[str, bytes]:
        done = fractile(command, "-e", WORLD, *flags, *view, "--plot" if command == "measure" else "-o", file)
        return done.stderr, (fractile.folder / file).read_bytes()

    notes, fitted = run("--zoom-to", "r@-70,40")
    assert fitted == run(*re.findall("the view is `(.*)`", notes)[0].split())[1] != run()[1]


def test_frames_hold_the_view_of_the_first(fractile: Fractile, tmp_path: Path) -> None:
    fractile(
        "render", "-e", WORLD, "--size", 8, "--zoom-to", "r@0,0", "--frames", 2, "--fps", 1, "-o", "#.png"
    )
    first, second = (Image.open(tmp_path / f"{frame}.png").text["fractile:view"] for frame in (0, 1))
    assert first.replace("--time 0", "--time 1") == second != first


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["r.where(x > 0)@-5,0"], "has no region at (-5, 0)"),
        (["classes(x > 0)@5,0"], "has no end"),
        (["height@0,0"], "not regions"),
        (["fin@0,0"], "did you mean `fine`"),
        (["fine"], "as in provinces@-90,150"),
        (["0,0", "--center", "1,1"], "cannot be used with"),
        (["0,0", "--seeds", "1..2"], "cannot be used with"),
    ],
)
def test_what_cannot_be_fitted_is_refused(fractile: Fractile, flags: list[str], message: str) -> None:
    assert message in fractile("render", "-e", WORLD, "-o", "a.png", "--zoom-to", *flags, status=2).stderr
