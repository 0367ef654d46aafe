"""Territories, planets and finished maps, in SciPy, GEOS, GDAL and other people's readers."""

import base64
import csv
import io
import json
import pickle
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import rasterio
import rasterio.warp
import shapely
import trimesh
from PIL import Image
from pmtiles.reader import MemorySource, Reader
from scipy import ndimage

import fractile as fr

SVG = "{http://www.w3.org/2000/svg}"
PLANET = "planet(radius: 6371)\nheight = 300 * perlin(4000, 4)\ncountries = partition(5000, depth: 5)"


def pairs(plane):
    """The samples on the two sides of every edge between neighbours."""
    return np.append(plane[:, :-1], plane[:-1]), np.append(plane[:, 1:], plane[1:])


def shapes(path):
    return [shapely.geometry.shape(each["geometry"]) for each in json.loads(path.read_text())["features"]]


@pytest.mark.parametrize("seed", range(20))
def test_each_territory_is_in_one_piece_and_holds_its_capital(seed):
    cost = "1 + 60 * stroke(implicit(perlin(150, 3))) + 9 * (simplex(70) > 0.4)"
    world = fr.Recipe(f"territories(128, {cost}, depth: 7, weight: 1.4 + simplex(90, seed: 1))", seed)
    ids = world.render(size=1024, origin=(-512, 512))
    cut = set(np.concatenate([ids[0], ids[-1], ids[:, 0], ids[:, -1]]))
    whole = set(np.unique(ids)) - cut
    assert len(whole) > 15
    assert all(ndimage.label(ids == region)[1] == 1 for region in whole)
    capitals = world.sites(bounds=(-512, -511, 512, 512))
    assert whole <= set(capitals["id"])
    assert (world.query(np.column_stack([capitals["x"], capitals["y"]])) == capitals["id"]).all()


@pytest.mark.parametrize("seed", range(3))
def test_borders_lie_on_ridges_and_rivers(examples, seed):
    world, step = fr.load(examples / "kingdoms.frac", seed), 64
    view = {"size": 1024, "origin": (0, 0), "step": step, "offset": (-512, -512)}
    planes = world.render_fields({"ids": "kingdoms", "height": "height", "river": "land.river(4e6)"}, **view)
    height = planes["height"]
    own, other = pairs(planes["ids"])
    inland = (own >= 0) & (other >= 0)
    border = inland & (own != other)
    # A border runs between two samples. So one rule judges every such edge, whether it is a border or not.
    on_river = np.minimum(*pairs(planes["river"])) < 1.5 * step
    # A ridge is told from the heights alone: it is the land that stands highest above what is around it.
    above = np.mean(pairs(height - ndimage.gaussian_filter(height, 1.5)), axis=0)
    rank = np.where(on_river, above.max() + 1, above)
    on_feature = rank > np.quantile(rank[inland], 1 - 0.23)
    assert border.sum() > 5000
    assert on_feature[border].mean() >= max(0.7, 3 * on_feature[inland].mean())


def test_twice_the_weight_wins_clearly_more_land():
    world = fr.Recipe("heavy = hash(floor((x, y) / 32)) < 0.5\nterritories(32, depth: 5, weight: 1 + heavy)")
    regions, areas = np.unique(world.render(size=1024, origin=(-512, 512)), return_counts=True)
    capitals = world.sites(bounds=(-400, -400, 400, 400), with_fields="heavy")
    land = areas[np.searchsorted(regions, capitals["id"])]
    assert land[capitals["heavy"] == 1].mean() > 2 * land[capitals["heavy"] == 0].mean()


def test_the_edge_of_territories_is_the_distance_transform_of_their_borders():
    world = fr.Recipe("r = territories(256, reach: 40)")
    ids, edge = (world.render(field, 700, origin=(-350, 350)) for field in ("r", "r.edge"))
    expected = sum(ndimage.distance_transform_edt(ids == region) for region in np.unique(ids)) - 0.5
    assert np.abs(edge - np.minimum(expected, 40))[42:-42, 42:-42].max() < 0.51


def test_a_planets_polygons_are_valid_cover_the_globe_and_reproject(fractile):
    for name, view in [("whole", []), ("pacific", ["--center", "180,0"])]:
        path = fractile.write("regions", f"{name}.geojson", "-e", PLANET, "--size", "720x360", *view)
        polygons = shapes(path)
        assert len(polygons) > 10
        assert shapely.is_valid(polygons).all()
        assert shapely.total_bounds(polygons).tolist() == [-180, -90, 180, 90]
        assert shapely.area(polygons).sum() == pytest.approx(360 * 180)
        assert shapely.union_all(polygons).area == pytest.approx(360 * 180)
    # Equal Earth keeps areas, so they add up to that of the ellipsoid.
    flat = fractile.folder / "flat.geojson"
    command = [
        "ogr2ogr",
        "-segmentize",
        "0.5",
        "-t_srs",
        "EPSG:8857",
        flat,
        fractile.folder / "whole.geojson",
    ]
    subprocess.run(command, check=True)
    assert shapely.area(shapes(flat)).sum() == pytest.approx(510.0656e12, rel=1e-3)


@pytest.mark.parametrize(
    ("projection", "size", "code", "east", "north"),
    [("equirectangular", "360x180", 4326, 180, 90), ("mercator", "256", 3857, 20037508.34, 20037508.34)],
)
def test_gdal_finds_each_sample_of_a_planet_in_its_place(fractile, projection, size, code, east, north):
    options = ["-e", "planet(radius: 9)\nlon + 1000 * lat", "--projection", projection, "--size", size]
    with rasterio.open(fractile.write("render", "map.tif", *options, "--dtype", "float64")) as file:
        assert file.crs.to_epsg() == code
        assert list(file.bounds) == pytest.approx([-east, -north, east, north])
        (lon,), (lat,) = rasterio.warp.transform(file.crs, "EPSG:4326", *zip(file.xy(40, 200), strict=True))
        assert file.read(1)[40, 200] == pytest.approx(lon + 1000 * lat, abs=1e-6)


def test_a_cube_map_is_laid_out_as_opengl_reads_it_and_has_no_seam(fractile):
    def faces(field):
        options = ["-e", PLANET, "--field", field, "--projection", "cube", "--size", "384x64"]
        return np.split(np.load(fractile.write("render", "cube.npy", *options)), 6, axis=1)

    s, t = np.meshgrid(*[(np.arange(64) + 0.5) / 32 - 1] * 2)
    one = np.ones_like(s)
    ways = np.array([(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)])
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    for axis, field in enumerate(["x", "z", "-y"]):
        np.testing.assert_allclose(faces(field), 6371 * ways[:, axis], atol=1e-3)


def test_a_planets_web_map_shows_each_place_in_its_tile(fractile):
    options = ["-e", "planet(radius: 9)\nlat * 10", "--max-zoom", 2, "--tile-size", 64]
    archive = Reader(MemorySource(fractile.write("tiles", "globe.pmtiles", *options).read_bytes()))
    red, green, blue = np.array(Image.open(io.BytesIO(archive.get(2, 3, 1))).convert("RGB"), float).T[:, 0]
    latitudes = np.degrees(np.arctan(np.sinh(np.pi * (0.5 - np.arange(64) / 128))))
    np.testing.assert_allclose((65536 * red + 256 * green + blue) / 10 - 10000, 10 * latitudes, atol=0.06)


def test_a_planets_mesh_is_a_closed_globe_with_its_heights(fractile, validate_gltf):
    text = "planet(radius: 100)\nheight = lat / 9\nrgb(lat > 0, 0, 1)"
    path = fractile.write("mesh", "globe.glb", "-e", text, "--size", 128)
    assert validate_gltf(path) == []
    mesh = trimesh.load(path, force="mesh", process=False)
    assert mesh.is_watertight
    assert mesh.volume > 0
    radius = np.linalg.norm(mesh.vertices, axis=1)
    latitude = np.degrees(np.arcsin(np.clip(mesh.vertices[:, 1] / radius, -1, 1)))
    np.testing.assert_allclose(radius, 100 + latitude / 9, atol=0.01)
    assert (mesh.visual.vertex_attributes["color"][latitude > 1, 0] == 1).all()


def test_python_projects_a_planet_as_the_command_does(fractile):
    options = ["--field", "height", "--projection", "orthographic", "--center", "30,45", "--size", 64]
    expected = np.load(fractile.write("render", "globe.npy", "-e", PLANET, *options))
    globe = pickle.loads(pickle.dumps(fr.Recipe(PLANET).projected("orthographic", (30, 45))))
    np.testing.assert_array_equal(globe.render("height", 64), expected)
    assert np.isnan(expected[0, 0])
    assert globe.planet_radius == 6371


def test_crumbs_join_the_neighbour_with_the_longest_border():
    # A crumb of 10 by 10 lies in class 0, with one side against class 1. An island of the same size lies apart.
    crumb, island = "abs(x - 45) < 5 and abs(y - 50) < 5", "abs(x - 15) < 5 and abs(y - 115) < 5"
    world = fr.Recipe(f"classes(if({island}, 3, if({crumb}, 2, x >= 50))).where(y < 100 or {island})")
    view = {"size": (100, 128), "origin": (0.25, 128.25)}
    for min_area, expected in [(90, [0, 1, 2, 3]), (120, [0, 1, 3])]:
        features = world.regions(min_area=min_area, **view).__geo_interface__["features"]
        assert [feature["id"] for feature in features] == expected
    assert features[0]["properties"]["area"] == pytest.approx(4962, abs=15)


def test_a_picture_of_provinces_agrees_with_its_table(fractile):
    options = [
        "-e",
        "partition(200, 7).level(1).where(perlin(300) > -0.3)",
        "--size",
        "400x300",
        "--step",
        1.5,
    ]
    options += ["--min-area", 200]
    colours = np.array(Image.open(fractile.write("regions", "map.png", *options)))
    numbers = np.load(fractile.write("regions", "map.npy", *options))
    rows = list(csv.DictReader((fractile.folder / "map_table.csv").read_text().splitlines()))
    assert [int(row["province"]) for row in rows] == list(range(1, numbers.max() + 1))
    assert len({(row["red"], row["green"], row["blue"]) for row in rows}) == len(rows) > 20
    assert (colours[numbers == 0] == 0).all()
    for row in rows:
        own = numbers == int(row["province"])
        assert (colours[own] == [int(row[name]) for name in ("red", "green", "blue")]).all()
        assert own.sum() == int(row["pixels"])
        assert own[int(row["row"]), int(row["column"])]
        pieces, count = ndimage.label(own)
        for piece in (pieces == index for index in range(1, count + 1)):
            assert piece.sum() * 1.5**2 >= 200 or not numbers[ndimage.binary_dilation(piece) & ~piece].any()


def test_provinces_and_capitals_carry_on_across_the_date_line(fractile):
    (fractile.folder / "two.csv").write_text("lon,lat\n90,0\n-90,0\n")
    options = ["-e", 'planet(radius: 9); voronoi(sites: sites("two.csv"))', "--size", "72x36"]
    for projection in ("equirectangular", "mercator"):
        view = ["--center", "180,0", "--projection", projection]
        page = ElementTree.parse(fractile.write("regions", "a.svg", *options, *view, "--capitals"))
        assert [float(dot.get("cx")) for dot in page.iter(f"{SVG}circle")] == [18, 54]
    # Each half of the second province is a crumb, but the whole is not.
    options = ["-e", "planet(radius: 9); classes(abs(lon) > 170)", "--size", "72x36", "--min-area", 3000]
    assert (np.load(fractile.write("regions", "a.npy", *options))[:, [0, -1]] == 2).all()
    fractile("regions", "-e", "planet(radius: 9); classes(lon / 90 + 2)", "--size", "72x36", "-o", "b.npy")
    rows = csv.DictReader((fractile.folder / "b_table.csv").read_text().splitlines())
    assert [row["neighbours"] for row in rows] == ["2 4", "1 3", "2 4", "1 3"]


@pytest.mark.parametrize(
    "flags", ["-o a.png", "-o a.r16", "-o a.png --supersample 2", "-o a.png --seeds 1..2"]
)
def test_a_grey_globe_warns_only_of_the_nan_that_lies_on_it(fractile, flags):
    view = ["--projection", "orthographic", "--size", 32, "--range", "-90,90", *flags.split()]
    assert fractile("render", "-e", "planet(radius: 9); lat", *view).stderr == ""
    warning = fractile("render", "-e", "planet(radius: 9); sqrt(lat)", *view).stderr
    on_each_globe = int(warning.split()[1]) / (2 if "--seeds" in flags else 1)
    assert "were NaN" in warning and on_each_globe == pytest.approx(np.pi * 16**2 / 2, rel=0.1)


def test_a_finished_map_has_its_names_inside_their_regions(fractile):
    towns = [("A<b>&", "Ash", -300, 120), ("Birchland", "Birch", 40, 260), ("Cedria", "Cedar", 210, -90)]
    rows = [("realm", "town", "x", "y"), *towns]
    (fractile.folder / "towns.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    text = """land = erode(300 * perlin(900, 4) + 200, 2048, depth: 7)
              r = territories(sites: sites("towns.csv"), cost: 1 + 30 * stroke(land.river(2e4)))"""
    options = ["-e", text, "--size", 500, "--span", 1000, "--center", "0,0", "--label", "realm"]
    options += ["--capitals=town", "--rivers=2e4", "--backdrop", "hillshade(land)"]
    page = ElementTree.parse(fractile.write("regions", "map.svg", *options)).getroot()
    layers = {group.get("{http://www.inkscape.org/namespaces/inkscape}label"): group for group in page}
    assert list(layers) == ["ground", "r", "rivers", "capitals", "labels"]
    backdrop = layers["ground"][0].get("{http://www.w3.org/1999/xlink}href").split(",")[1]
    assert Image.open(io.BytesIO(base64.b64decode(backdrop))).size == (500, 500)
    assert page.find(f".//{SVG}style").text.startswith("@media print")
    assert len(layers["rivers"]) > 2
    assert [name.text for name in layers["capitals"].iter(f"{SVG}text")] == [town[1] for town in towns]
    dots = [
        [float(dot.get(axis)) for axis in ("cx", "cy")] for dot in layers["capitals"].iter(f"{SVG}circle")
    ]
    assert dots == [[(x + 500) / 2, (500 - y) / 2] for *_, x, y in towns]
    assert [name.text for name in layers["labels"]] == [town[0].upper() for town in towns]
    places = [(2 * float(name.get("x")) - 500, 500 - 2 * float(name.get("y"))) for name in layers["labels"]]
    assert fr.Recipe(text, folder=fractile.folder).query(places).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["render", "-e", "x", "--projection", "cube", "-o", "a.png"], "only a planet has a projection"),
        (["render", "-e", PLANET, "--projection", "cube", "--size", 64, "-o", "a.png"], "--size 384x64"),
        (["march", "-e", PLANET, "-o", "a.png"], "--projection orthographic"),
        (["export", "-e", PLANET, "--for", "unity", "-o", "a"], "is a planet"),
        (["tiles", "-e", PLANET, "--span", 9, "--max-zoom", 1, "-o", "a.pmtiles"], "whole globe"),
        (["sites", "-e", PLANET, "--bounds", "0,0,9,9"], "are not listed on a planet"),
        (["regions", "-e", PLANET, "--capitals", "-o", "a.geojson"], "is for an .svg"),
        (["regions", "a.frac", "--capitals", "town", "-o", "a.svg"], "write '--capitals=town'"),
        (["regions", "-e", PLANET, "--rivers", "4e6", "-o", "a.svg"], "write '--rivers=4e6'"),
        (["regions", "--capitals", "a.frac", "--lable", "a", "-o", "a.svg"], "exists: '--label'"),
        (["regions", "-e", PLANET, "--min-area", -1, "-o", "a.svg"], "0 or more"),
        (["regions", "-e", PLANET, "--rivers", "-o", "a.svg"], "only eroded land has rivers"),
    ],
)
def test_each_misuse_has_its_own_message(fractile, arguments, expected):
    assert expected in fractile(*arguments, status=2).stderr
