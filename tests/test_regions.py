"""`fractile regions`, read back by GEOS, GDAL and an XML parser."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pyogrio
import pytest
import shapely
from shapely.geometry import shape

VIEW = ["--origin", "-100,90", "--step", "1.3", "--size", "160x120"]
BOX = shapely.box(-100, 90 - 120 * 1.3, -100 + 160 * 1.3, 90)
NAMES = ['<script>"A" & B</script>', "=1+1", "Z\u00fcrich\x01"]
CAPITALS = 'countries = partition(sites: sites("capitals.csv"))'

COVERING = [
    "partition(45)",
    "partition(90, depth: auto).level(2)",
    'voronoi(30, metric: "manhattan")',
    "voronoi(26, jitter: 0)",
    "classes(5 * perlin(40, octaves: 5, hurst: 0.4))",
    "classes(4 * hash(floor(x / 2) + 999 * floor(y)))",
]


def trace(fractile, recipe, *flags):
    path = fractile.write("regions", "a.geojson", "-e", recipe, *VIEW, *flags)
    features = json.loads(path.read_text(encoding="utf-8"))["features"]
    return [feature["properties"] for feature in features], [
        shape(feature["geometry"]) for feature in features
    ]


@pytest.fixture
def capitals(fractile):
    with (fractile.folder / "capitals.csv").open("w", encoding="utf-8", newline="") as file:
        rows = zip(NAMES, [-60, 10, 70], [50, -30, 40], [7, "", 2.5], ["007", "1", "2"], strict=True)
        csv.writer(file).writerows([["Town", "x", "y", "Area", "code"], *rows])


@pytest.mark.parametrize("simplify", [0, 0.7, 6, 500])
@pytest.mark.parametrize("recipe", COVERING)
def test_polygons_are_valid_and_cover_the_view_once(fractile, recipe, simplify):
    regions, shapes = trace(fractile, recipe, "--simplify", simplify)
    assert all(shapely.is_valid(shapes)), set(shapely.is_valid_reason(shapes))
    assert shapely.coverage_is_valid(shapes)
    assert shapely.coverage_union_all(shapes).symmetric_difference(BOX).area < 1e-6
    assert sum(shapely.area(shapes)) == pytest.approx(BOX.area)
    for region, polygon in zip(regions, shapes, strict=True):
        assert region["area"] == pytest.approx(polygon.area)
        assert polygon.contains(shapely.Point(region["label_point"]))
        assert polygon.equals_exact(shapely.orient_polygons(polygon), 0)


@pytest.mark.parametrize("recipe", [*COVERING[:3], "partition(45).where(perlin(60, 3) > 0)"])
def test_polygons_agree_with_query_and_neighbours_with_geometry(fractile, recipe):
    regions, shapes = trace(fractile, recipe)
    places = [
        (-100 + column * 1.3, 90 - row * 1.3) for row in range(1, 120, 3) for column in range(1, 160, 3)
    ]
    (fractile.folder / "p.csv").write_text("".join(f"{x!r},{y!r}\n" for x, y in places))
    owners = [
        int(row["value"]) for row in fractile.rows("query", "-e", recipe, "--points", "p.csv", "--step", 1.3)
    ]
    found = np.full(len(places), -1)
    for region, polygon in zip(regions, shapes, strict=True):
        found[shapely.contains_xy(polygon, places)] = region["id"]
        shared = zip(regions, shapely.length(shapely.intersection(polygon, shapes)), strict=True)
        expected = {other["id"]: length for other, length in shared if length > 0 and other is not region}
        assert dict(zip(region["neighbours"], region["border_lengths"], strict=True)) == pytest.approx(
            expected
        )
    assert found.tolist() == owners


def test_simplifying_moves_a_border_by_no_more_than_it_was_told(fractile):
    (_, full), (_, thinned) = (
        trace(fractile, "partition(45)"),
        trace(fractile, "partition(45)", "--simplify", 2),
    )
    assert max(shapely.hausdorff_distance(shapely.boundary(full), shapely.boundary(thinned))) <= 2
    assert sum(shapely.get_num_coordinates(thinned)) < sum(shapely.get_num_coordinates(full)) / 3


def test_voronoi_cells_are_those_of_geos(fractile):
    regions, shapes = trace(fractile, "voronoi(sites: scatter(20, (-95, -60, 100, 85)))")
    sites = shapely.multipoints([region["site"] for region in regions])
    cells = shapely.voronoi_polygons(sites, extend_to=BOX, ordered=True).geoms
    assert len(shapes) == 20
    for polygon, cell in zip(shapes, cells, strict=True):
        assert polygon.symmetric_difference(cell & BOX).area < 0.02 * polygon.length


@pytest.mark.usefixtures("capitals")
@pytest.mark.parametrize("command", [["query", "--at", "0,0"], ["regions", "-o", "a.svg"]])
def test_a_mistyped_label_is_sought_in_the_field_that_has_columns(fractile, command):
    flags = ["-e", CAPITALS, "--field", "voronoi(9)", "--field", "countries", "--label", "twon"]
    assert "did you mean `Town`?" in fractile(*command, *flags, status=2).stderr


def test_ids_can_be_the_names(fractile):
    path = fractile.write("regions", "a.geojson", "-e", "voronoi(50)", *VIEW, "--label", "ID")
    about, _, _, values = pyogrio.raw.read(path)
    table = dict(zip(about["fields"], values, strict=True))
    assert table["name"].tolist() == [str(number) for number in table["id"]] != []


@pytest.mark.usefixtures("capitals")
def test_gdal_reads_the_columns_in_degrees(fractile):
    flags = ["--lonlat", "-10,40,6,52", "--label", "town"]
    path = fractile.write("regions", "a.geojson", "-e", CAPITALS, *VIEW, *flags)
    about, _, geometry, values = pyogrio.raw.read(path)
    table = dict(zip(about["fields"], values, strict=True))
    assert (table["id"].tolist(), table["name"].tolist(), table["Town"].tolist()) == ([0, 1, 2], NAMES, NAMES)
    assert np.array_equal(table["site_Area"], [7, np.nan, 2.5], equal_nan=True)
    assert table["code"].tolist() == ["007", "1", "2"]
    assert shapely.total_bounds(shapely.from_wkb(geometry)).tolist() == [-10, 40, 6, 52]


@pytest.mark.usefixtures("capitals")
def test_an_svg_has_layers_and_names_that_stay_text(fractile):
    flags = ["--field", "countries", "--field", "countries.level(2).where(x < 50)", "--label", "town"]
    root = ElementTree.parse(fractile.write("regions", "a.svg", "-e", CAPITALS, *VIEW, *flags)).getroot()
    countries, provinces, labels = root
    assert (root.get("viewBox"), len(countries), len(provinces) > 3) == ("0 0 160 120", 3, True)
    assert [label.text for label in labels] == [name.replace("\x01", " ") for name in NAMES]
    for path, label, site in zip(countries, labels, [(-60, 50), (10, -30), (70, 40)], strict=True):
        outline = path.get("d").split("Z")[0].replace("M", "").replace("L", " ").split()
        polygon = shapely.Polygon([[float(along) for along in point.split(",")] for point in outline])
        assert polygon.contains(shapely.Point(float(label.get("x")), float(label.get("y"))))
        assert polygon.contains(shapely.Point((site[0] + 100) / 1.3, (90 - site[1]) / 1.3))


@pytest.mark.parametrize(("size", "is_missed"), [(8, True), (512, False)])
def test_regions_that_fall_between_the_samples_are_counted(fractile, size, is_missed):
    recipe = "voronoi(sites: scatter(200, bounds: (0, 0, 100, 100)))"
    done = fractile("regions", "-e", recipe, "--size", size, "-o", "a.geojson")
    missed = 200 - len(json.loads((fractile.folder / "a.geojson").read_text())["features"])
    assert (f"{missed} regions of" in done.stderr) == (missed > 0) == is_missed


@pytest.mark.parametrize("kind", ["voronoi", "partition"])
def test_a_listed_site_with_no_polygon_is_named_with_the_cause(fractile, kind):
    (fractile.folder / "a.csv").write_text("x,y\n0,45\n0,45\n900,0\n0,0\n0,-40\n0,-45")
    recipe = f'r = {kind}(sites: sites("a.csv")).where(hypot(x, y - 45) < 3 or hypot(x, y) < 3)'
    view = ["--center", "0,0", "--span", 100, "--size", 64, "-o", "a.svg"]
    assert fractile("regions", "-e", recipe, *view).stderr.splitlines() == [
        "warning: a.csv: line 3: this site gets no region, as line 2 has the same position",
        "note: `r` has no polygon for site 2, which lies outside the view",
        "note: `r` has no polygon for sites 4, 5, which lie where `.where` leaves no region",
    ]
    for lattice in (f"{kind}(30)", f"{kind}(30, period: 60)"):
        assert fractile("regions", "-e", f"{lattice}.where(y > 0)", *view).stderr == ""


@pytest.mark.usefixtures("capitals")
def test_a_query_labels_each_point_as_the_polygon_around_it_is(fractile):
    recipe = f"{CAPITALS}.where(y < 80); provinces = countries.level(2)"
    places = [
        (-100 + column * 1.3, 90 - row * 1.3) for row in range(1, 120, 9) for column in range(1, 160, 9)
    ]
    (fractile.folder / "p.csv").write_text("".join(f"{x!r},{y!r}\n" for x, y in places))
    fields = ["--field", "countries", "--field", "x + 1", "--field", "provinces"]
    rows = fractile.rows(
        "query", "-e", recipe, "--points", "p.csv", *fields, "--label", "TOWN", "--label", "code"
    )
    assert ",".join(rows[0]) == (
        "x,y,countries,countries.Town,countries.code,x + 1,provinces,provinces.root_Town,provinces.root_code"
    )
    for field, column in [("countries", "Town"), ("provinces", "root_Town"), ("provinces", "root_code")]:
        expected = np.full(len(places), "", object)
        for region, polygon in zip(*trace(fractile, recipe, "--field", field), strict=True):
            expected[shapely.contains_xy(polygon, places)] = region[column].replace("=1+1", "'=1+1")
        assert [row[f"{field}.{column}"] for row in rows] == expected.tolist()
        assert len(set(expected)) == 4


def test_a_label_is_never_a_formula(fractile):
    names = ["=A1", "+A1", "-A1", "@A1", "-5", "a=b", 'two,\n"lines"']
    with (fractile.folder / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["x", "y", "=n"], *((x, 0, name) for x, name in enumerate(names))])
    flags = ["-e", 'voronoi(sites: sites("a.csv"))', "--points", "a.csv", "--label", "=n"]
    labels = [row["value.=n"] for row in fractile.rows("query", *flags)]
    assert labels == [f"'{name}" for name in names[:4]] + names[4:]


@pytest.mark.usefixtures("capitals")
@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("countries", "no column `twon`; did you mean `Town`?"),
        ("voronoi(9)", "site file"),
        ("x", "no `--field`"),
    ],
)
def test_a_label_that_no_field_has_is_refused(fractile, field, message):
    done = fractile("query", "-e", CAPITALS, "--at", "0,0", "--field", field, "--label", "twon", status=2)
    assert (done.stdout, message in done.stderr) == ("", True), done.stderr
