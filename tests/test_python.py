"""The Python package against the command line. The release workflow runs this file on every platform."""

import doctest
import io
import json
import pickle
import warnings

import numpy as np
import pytest
import shapely.geometry
from PIL import Image

import fractile as package
from fractile import Error, FieldInfo, Param, Recipe, RecipeError, RecipeWarning, load, measure

WORLD = """
param tall = 300 in 0 .. 1000
view(center: (40, -10), span: 500)
countries = partition(size: 120, depth: 5)
height    = tall * perlin(size: 90, octaves: auto, dims: 3).at(z: z + 7 * t)
holes     = sqrt(x)
map       = palette(countries) * hillshade(height)
"""

VIEWS = [
    ({"size": (37, 21)}, "--size 37x21"),
    ({"size": 150, "center": (1e9, -3), "span": 77.7}, "--size 150 --center 1e9,-3 --span 77.7"),
    ({"size": 33, "span": 64, "inclusive": True, "time": 1.5}, "--size 33 --span 64 --inclusive --time 1.5"),
    ({"size": (300, 70), "origin": (-5, 9)}, "--size 300x70 --origin -5,9"),
    (
        {"size": (5, 4, 3), "origin": (1, 2, 3), "step": 0.37, "offset": (-9, 8, 2)},
        "--size 5x4x3 --origin 1,2,3 --step 0.37 --offset -9,8,2",
    ),
]

FORMS = [
    ("height", None),
    ("height", "float64"),
    ("holes", None),
    ("countries", None),
    ("countries.id", "float64"),
    ("map", None),
    ("map", "float32"),
]

FLAGS = ["-e", WORLD, "--seed", 2**64 - 3, "--set", "tall=120"]


@pytest.fixture(scope="module")
def world():
    return Recipe(WORLD, seed=2**64 - 3, params={"tall": 120})


def assert_same_bits(found, expected):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()


@pytest.mark.parametrize(("field", "dtype"), FORMS)
def test_arrays_equal_the_command_lines_npy(fractile, world, field, dtype):
    for view, flags in VIEWS:
        flags = [*flags.split(), "--field", field, *(["--dtype", dtype] if dtype else [])]
        expected = np.load(fractile.write("render", "a.npy", *FLAGS, *flags))
        for threads in (None, 1, 3):
            assert_same_bits(world.render(field, dtype=dtype, threads=threads, **view), expected)


def test_every_example_equals_the_command_line(fractile, examples):
    for path in examples.glob("*.frac"):
        expected = np.load(
            fractile.write("render", "a.npy", path, "--seed", -7, "--size", 24, "--supersample", 2)
        )
        assert_same_bits(load(path, seed=-7).render(size=24, supersample=2), expected)


@pytest.mark.parametrize(("field", "dtype"), FORMS)
def test_points_of_any_layout_equal_the_grid(world, field, dtype):
    expected = world.render(field, (200, 100), origin=(-20, 8), step=0.5, time=2, dtype=dtype)
    rows, columns = np.mgrid[:100, :200]
    points = np.stack([-20 + columns * 0.5, 8 - rows * 0.5], axis=-1)
    flat, wide = points.reshape(-1, 2), np.zeros((20000, 5))
    wide[:, ::2][:, :2] = flat
    unaligned = np.frombuffer(b"." + flat.tobytes(), offset=1).reshape(-1, 2)

    def query(points):
        return world.query(points, field, step=0.5, time=2, dtype=dtype)

    assert_same_bits(query(points), expected)
    assert_same_bits(query(points[3, 4].tolist()), expected[3, 4, ...])
    expected = expected.reshape(20000, *expected.shape[2:])
    for layout in [flat.astype("f4"), flat.astype(">f8"), np.asfortranarray(flat), wide[:, ::2], unaligned]:
        assert_same_bits(query(layout), expected)
    assert_same_bits(query(flat[::-3]), expected[::-3])
    assert_same_bits(query(flat[:0]), expected[:0])


def test_long_and_odd_queries():
    points = np.random.default_rng(1).integers(-99, 99, (2**20 + 5, 3))
    assert np.array_equal(Recipe("x + 2 * y + 4 * z").query(points), points @ [1, 2, 4])
    odd = [[np.nan, 0], [0, np.inf], [1e300, 0]]
    assert np.isnan(Recipe("perlin(9)").query(odd)).all() and (Recipe("voronoi(9)").query(odd) == -1).all()


def test_out_is_filled_and_returned(world):
    expected = world.render("height", (30, 20), dtype="f8")
    whole = np.zeros((40, 60))
    for out in [np.zeros((20, 30)), np.zeros((20, 30), order="F"), whole[5:25, ::2]]:
        assert world.render("height", out=out) is out
        assert_same_bits(out, expected)
    assert not whole[:5].any() and not whole[:, 1::2].any()
    assert_same_bits(world.render(out=np.zeros((20, 30, 4), "u1")), world.render(size=(30, 20)))

    # A result may even replace its own points.
    points = np.arange(12.0).reshape(2, 6)
    Recipe("x * y").query(points.T, out=points[0])
    assert points[0].tolist() == [x * (x + 6) for x in range(6)]


@pytest.mark.parametrize(
    ("arguments", "kind", "cause"),
    [
        ({"field": "hieght"}, RecipeError, "did you mean `height`"),
        ({"field": (4, 4)}, TypeError, "a field is a name"),
        ({"size": (0, 4)}, Error, "from 1"),
        ({"size": (4.5, 4)}, TypeError, "whole numbers"),
        ({"size": (1, 2, 3, 4)}, Error, "two or three"),
        ({"size": 10**6}, Error, "to_dask"),
        ({"origin": (0, 0), "center": (0, 0)}, Error, "not both"),
        ({"origin": (np.nan, 0)}, Error, "finite"),
        ({"origin": 3}, TypeError, "`origin`"),
        ({"step": 0}, Error, "above 0"),
        ({"offset": (2**70, 0)}, Error, r"2\^53"),
        ({"offset": (0.5, 0)}, TypeError, "whole numbers"),
        ({"threads": 0}, Error, "`threads`"),
        ({"supersample": -1}, Error, "from 1 to 16"),
        ({"field": "countries", "supersample": 2}, Error, "averaged"),
        ({"field": "countries", "dtype": "f4"}, Error, "int64 or float64"),
        ({"field": "height", "out": np.zeros((4, 4), ">f4")}, Error, "float32 or float64"),
        ({"field": "height", "out": np.zeros((4, 4)), "dtype": "f4"}, Error, "`dtype` asks"),
        ({"field": "height", "out": np.zeros((4, 5))}, Error, r"need \(4, 4\)"),
        ({"field": "height", "out": np.broadcast_to(0.0, (4, 4))}, Error, "read-only"),
        ({"out": [0]}, TypeError, "NumPy array"),
    ],
)
def test_bad_arguments_are_named(world, arguments, kind, cause):
    with pytest.raises(kind, match=cause):
        world.render(**{"size": 4, **arguments})


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda world: world.query([[0, 0]], "height"), Error, "add `step=`"),
        (lambda world: world.query(np.zeros((0, 2)), "height"), Error, "add `step=`"),
        (lambda world: world.query(np.zeros((2, 5))), Error, r"\(n, 2\)"),
        (lambda world: world.query([[1j, 0]]), TypeError, "real numbers"),
        (lambda world: world.query([[0, 0]], step=-1), Error, "above 0"),
        (lambda world: world.regions(size=4, lonlat=(0, 0, 400, 1)), Error, "degrees"),
        (lambda world: world.picture(centre=(0, 0)), TypeError, "centre"),
        (lambda world: world.picture("x", offset=(0, 0)), Error, "no known range"),
        (lambda world: world.picture(size=(4, 4, 4)), Error, "volume"),
        (lambda world: world.picture(size=10**5), Error, "at most"),
        (lambda world: world.regions("height"), Error, "not regions"),
        (lambda world: world.regions(size=8, label="name"), Error, "no column `name`"),
        (lambda world: world.regions(size=8, lonlat=(0, 0, 1, 99)), Error, "latitude"),
        (lambda world: world.sites(bounds=(0, 0, 1)), Error, "four numbers"),
        (lambda world: world.sites(bounds=(0, 0, 1, 1), level=9), Error, "level"),
        (lambda _: Recipe("x", seed=2**64), Error, "`seed`"),
        (lambda _: Recipe("x", seed=1.5), TypeError, "`seed`"),
        (lambda _: Recipe(b"x"), TypeError, "load"),
        (lambda _: Recipe(WORLD, params={"tal": 1}), Error, "did you mean `tall`"),
        (lambda _: Recipe(WORLD, params={"tall": -1}), RecipeError, "from 0 to 1000"),
        (lambda _: Recipe(WORLD, params={"tall": "1"}), TypeError, "`tall` must be a number"),
        (lambda _: load("absent.frac"), FileNotFoundError, "absent.frac"),
        (lambda _: measure(np.zeros((99, 99))), Error, "flat"),
        (lambda _: measure(np.zeros((9, 9, 9))), Error, "rows and columns"),
        (lambda _: measure(np.broadcast_to(0.0, (2**20, 2**20))), Error, "limit"),
    ],
)
def test_bad_requests_are_named(world, call, kind, cause):
    with pytest.raises(kind, match=cause):
        call(world)


def test_an_error_carries_the_command_lines_diagnostic(fractile):
    path = fractile.folder / "bad.frac"
    path.write_text("# é\na = 1\nb = a + perlen(5)", encoding="utf-16")
    with pytest.raises(ValueError) as caught:
        load(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.line, error.column) == (RecipeError, 3, 9)
    assert "perlen" in error.summary and "perlin" in error.help
    assert f"error: {error}\n" == fractile("render", path, "-o", "a.png", status=2).stderr


def test_a_recipe_describes_itself(world):
    assert (world.text, world.seed, world.view()) == (WORLD, 2**64 - 3, ((40, -10), 500))
    assert world.params == {"tall": Param("tall", 120, 300, (0, 1000))}
    assert Recipe(world.text, params=world.params).params == world.params
    assert world.fields == {"countries": "regions", "height": "number", "holes": "number", "map": "colour"}
    assert world.describe("clamp(t, 0, 2)") == FieldInfo(
        "clamp(t, 0, 2)", "number", (0, 2), False, True, False
    )
    assert doctest.testmod(package) == (0, 3)


@pytest.mark.parametrize(
    ("field", "options", "flags"),
    [
        ("map", {"supersample": 2}, "--supersample 2"),
        ("countries", {}, ""),
        ("height", {"offset": (3, 4)}, "--offset 3,4"),
        ("height", {"range": "auto"}, "--range auto"),
        ("x", {"range": (-9, 99)}, "--range -9,99"),
        ("x", {}, ""),
    ],
)
@pytest.mark.filterwarnings("ignore:.*were clipped")
def test_a_picture_is_the_command_lines_file(fractile, world, field, options, flags):
    expected = fractile.write("render", "a.png", *FLAGS, "--size", "50x30", "--field", field, *flags.split())
    picture = world.picture(field, (50, 30), **options)
    picture.save(fractile.folder / "b.png")
    assert picture._repr_png_() == (fractile.folder / "b.png").read_bytes() == expected.read_bytes()


def test_a_picture_counts_what_it_loses():
    with pytest.warns(UserWarning, match="^6 samples .* clipped"):
        picture = Recipe("sqrt(x)").picture(size=(10, 2), origin=(-2, 0), range=(0, 2))
    assert (picture.clipped, picture.missing) == (6, 4)


def test_a_notebook_can_show_a_recipe(world):
    assert np.array_equal(Image.open(io.BytesIO(world._repr_png_())), world.render(size=512))
    assert Recipe("scatter(3, (0, 0, 1, 1))")._repr_png_() is None


@pytest.mark.parametrize("level", [0, 2])
def test_sites_equal_the_command_lines(fractile, world, level):
    rows = fractile.rows("sites", *FLAGS, "--bounds", "-200,-100,300,250", "--level", level)
    expected = [(int(row["id"]), float(row["x"]), float(row["y"]), int(row["parent"] or -1)) for row in rows]
    assert len(expected) > 5 and world.sites(bounds=(-200, -100, 300, 250), level=level).tolist() == expected


@pytest.mark.parametrize("inclusive", [False, True])
def test_regions_equal_the_command_lines_and_open_in_shapely(fractile, world, inclusive):
    regions = pickle.loads(pickle.dumps(world.regions(size=129, simplify=2, inclusive=inclusive)))
    flags = [*FLAGS, "--size", 129, "--simplify", 2, *["--inclusive"] * inclusive]
    assert len(regions) == len(list(regions)) > 1
    assert regions.__geo_interface__ == json.loads(
        fractile.write("regions", "a.geojson", *flags).read_bytes()
    )
    regions.save(fractile.folder / "b.svg")
    assert (fractile.folder / "b.svg").read_bytes() == fractile.write("regions", "a.svg", *flags).read_bytes()

    shapes = [shapely.geometry.shape(region) for region in regions]
    assert all(shape.is_valid for shape in shapes) and sum(s.area for s in shapes) == pytest.approx(500**2)
    assert world.query([r.properties["label_point"] for r in regions], "countries").tolist() == [
        r.id for r in regions
    ]


def test_measure_equals_the_command_lines(fractile):
    heights = Recipe("brownian(512, hurst: 0.6, depth: 9)").render(size=513, origin=(0, 0))
    np.save(fractile.folder / "a.npy", heights)
    expected = json.loads(fractile("measure", "a.npy", "--json", "--lags", "2,4,8").stdout)
    for layout in [heights, heights.astype(">f8"), np.asfortranarray(heights)]:
        found = measure(layout, lags=[2, 4, 8])
        for name in ["hurst", "amplitude", "dimension", "lags", "r_squared", "min", "max", "mean", "missing"]:
            assert getattr(found, name) == expected[name]
    assert measure(heights).hurst == pytest.approx(0.6, abs=0.03)
    assert measure(np.ma.masked_greater(heights, 0.2)).missing == (heights > 0.2).sum() > 0
    walk = np.random.default_rng(3).choice([-1, 1], 100_000).cumsum()
    assert measure(walk).dimension == pytest.approx(1.5, abs=0.02)


def test_arguments_go_by_position_and_columns_by_name():
    world = Recipe("r = voronoi(9); h = x + 10 * y + pixel; s = scatter(3, bounds: (0, 0, 1, 1))")
    assert world.render("h", (2, 1), (3, 1), 0.5).tolist() == [[13.5, 14]]
    assert world.query({"id": [7], "Y": [2], "X": [1]}, "h", 0.25).tolist() == [21.25]
    sites = world.sites(bounds=(0, 0, 27, 27))
    assert world.query(sites, "r").tolist() == sites["id"].tolist() != []
    assert world.query([], "r").shape == (0,)
    with pytest.raises(Error, match="at most"):
        world.regions(size=10**6)


def test_an_edited_region_is_saved_as_edited(tmp_path):
    regions = Recipe("voronoi(9)").regions(size=16)
    regions[0].properties["owner"] = "me"
    regions.save(tmp_path / "a.geojson")
    assert json.loads((tmp_path / "a.geojson").read_text())["features"][0]["properties"]["owner"] == "me"


def test_a_recipes_warnings_are_issued_once_at_the_callers_line():
    with pytest.warns(RecipeWarning) as caught:
        warned = Recipe("\nheight = perlin(100, hurst: 0.5)")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        pickle.loads(pickle.dumps(warned)).render("height", 4)
    (issued,) = caught
    warning = pickle.loads(pickle.dumps(issued.message))
    assert (issued.filename, warning.line, warning.column) == (__file__, 2, 29)
    assert "no effect" in warning.summary and str(warning).startswith(warning.summary) and "^" in str(warning)


@pytest.mark.parametrize("method", ["render", "describe", "mesh", "shader"])
def test_an_expressions_warning_is_issued_and_can_be_made_an_error(method):
    call = getattr(Recipe("view(span: 9); x"), method)
    with pytest.warns(RecipeWarning, match="simplex") as caught:
        call("simplex(9, hurst: 0.5)")
    assert [issued.filename for issued in caught] == [__file__]
    with warnings.catch_warnings(), pytest.raises(RecipeWarning):
        warnings.simplefilter("error", RecipeWarning)
        call("perlin(9, hurst: 0.5)")
