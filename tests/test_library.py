"""The recipe language's library against NumPy, SciPy, GEOS and closed forms."""

import colorsys
import pickle

import numpy as np
import pytest
import shapely
from PIL import Image
from scipy import interpolate, ndimage, spatial, stats

import fractile as fr

X, Y, Z = np.random.default_rng(5).uniform(-8, 8, (3, 4000))
POINTS = np.column_stack([X, Y, Z])


def at(text, points=POINTS, **options):
    is_colour = any(word in text for word in ("hsv(", "oklch(", "ramp("))
    return fr.Recipe(text).query(points, dtype="float32" if is_colour else "float64", **options)


def literal(rows):
    return repr([list(map(float, row)) for row in rows])


@pytest.mark.parametrize("seed", range(12))
def test_a_curve_is_pchip(seed):
    random = np.random.default_rng(seed)
    inputs = np.sort(random.uniform(-7, 7, 2 + seed))
    outputs = random.integers(0, 5, inputs.size) * 10.0
    points, held = literal(zip(inputs, outputs, strict=True)), np.clip(X, inputs[0], inputs[-1])
    curve = f"curve(x, {points})"
    np.testing.assert_allclose(at(curve), interpolate.PchipInterpolator(inputs, outputs)(held), atol=1e-10)
    assert (at(curve, np.column_stack([inputs, inputs])) == outputs).all()
    assert outputs.min() <= at(curve).min() <= at(curve).max() <= outputs.max()
    straight = at(f'curve(x, {points}, interpolation: "linear")')
    np.testing.assert_allclose(straight, np.interp(X, inputs, outputs), atol=1e-10)


def eased(share):
    held = np.clip(share, 0, 1)
    return 3 * held**2 - 2 * held**3


def soft_minimum(a, b, k):
    """Another way of writing the same parabola."""
    share = np.clip(0.5 + 0.5 * (b - a) / k, 0, 1)
    return b + (a - b) * share - k * share * (1 - share)


TABLE = np.arange(12).reshape(3, 4) ** 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("remap(x, -2, 6, 10, -30)", 10 - 5 * (X + 2)),
        ("remap(x, 0, 4)", X / 4),
        ("terrace(x, 2, 0.25)", 2 * (X // 2 + eased((X % 2 - 1.5) / 0.5))),
        ("terrace(x, 2, 0)", 2 * (X // 2)),
        ("smin(x, y, 3)", soft_minimum(X, Y, 3)),
        ("smax(x, y, 3)", -soft_minimum(-X, -Y, 3)),
        ("smin(x, y, 0)", np.minimum(X, Y)),
        (f"lookup(x, y, {literal(TABLE)})", TABLE[np.digitize(X, [1, 2]), np.digitize(Y, [1, 2, 3])]),
        (
            f"lookup(x, y, {literal(TABLE)}, rows: (-3, 4), columns: (-5, 0, 0.5))",
            TABLE[np.digitize(X, [-3, 4]), np.digitize(Y, [-5, 0, 0.5])],
        ),
        ("circle((x, y) - (1, 2), 3)", np.hypot(X - 1, Y - 2) - 3),
        ("sphere((x, y, z), 3)", np.linalg.norm(POINTS, axis=1) - 3),
        ("torus((x, y, z), 4, 1)", np.hypot(np.hypot(X, Y) - 4, Z) - 1),
        (
            "capsule((x, y, z), (0, 0, -2), (0, 0, 3), 1)",
            np.sqrt(X**2 + Y**2 + (Z - np.clip(Z, -2, 3)) ** 2) - 1,
        ),
        ("capsule((x, y), (1, 1), (1, 1))", np.hypot(X - 1, Y - 1)),
        ("curl(sin(x) * y ^ 2).x", 2 * Y * np.sin(X)),
        ("curl(sin(x) * y ^ 2).y", -np.cos(X) * Y**2),
        (
            "dot(curl((y * z ^ 2, x * z, sin(x))), (1, 10, 100))",
            -X + 10 * (2 * Y * Z - np.cos(X)) + 100 * (Z - Z**2),
        ),
        # A Gaussian leaves a plane as it is, and adds its variance to a square.
        ("blur(3 * x - y + x * y, 2)", 3 * X - Y + X * Y),
        ("blur(x ^ 2 + 3 * y ^ 2, 2, samples: 12)", X**2 + 3 * Y**2 + 4 * 4),
        ("cavity(x ^ 2 + y, 0.5)", np.full_like(X, 0.25)),
        ("occlusion(5, 3)", np.ones_like(X)),
        # Of eight directions on this slope, one rises by 2 and two by the root of 2.
        ("occlusion(2 * x, 3)", np.full_like(X, (1 / 5 + 2 / 3 + 5) / 8)),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_closed_forms(text, expected):
    np.testing.assert_allclose(at(text), expected, atol=1e-10)


def test_the_curl_of_noise_neither_gathers_nor_spreads():
    flow = "flow = curl(perlin(5, octaves: 2))\n"
    parts = [at(flow + part) for part in ("dx(flow.x, over: 0.01)", "dy(flow.y, over: 0.01)")]
    assert np.abs(parts[0] + parts[1]).max() < 0.02 * np.abs(parts[0]).max()


def test_a_blur_with_many_samples_is_scipys():
    view = {"size": 200, "origin": (0, 0), "step": 1, "dtype": "float64"}
    sharp = fr.Recipe("voronoi(40).random").render(**view)
    blurred = fr.Recipe("blur(voronoi(40).random, 5, samples: 256)").render(**view)
    error = (blurred - ndimage.gaussian_filter(sharp, 5))[20:-20, 20:-20]
    assert error.std() < 0.1 * (blurred - sharp).std()


def test_boxes_and_paths_are_as_far_as_geos_says():
    samples, box = shapely.points(X, Y), shapely.box(-4, -2, 4, 2)
    signed = np.where(shapely.contains(box, samples), -1, 1) * shapely.distance(box.exterior, samples)
    np.testing.assert_allclose(at("box((x, y), (4, 2))"), signed, atol=1e-12)
    np.testing.assert_allclose(at("box((x, y), (5, 3), rounding: 1)"), signed - 1, atol=1e-12)
    beyond = np.abs(POINTS) - 3
    cube = np.where(beyond.max(axis=1) < 0, beyond.max(axis=1), np.linalg.norm(np.maximum(beyond, 0), axis=1))
    np.testing.assert_allclose(at("box((x, y, z), 3)"), cube, atol=1e-12)

    corners = [(-6, -3), (-1, 2), (-1, 2), (2, -1), (6, 4), (-3, 6.5)]
    path = shapely.LineString(corners)
    np.testing.assert_allclose(
        at(f"polyline((x, y), {literal(corners)})"), path.distance(samples), atol=1e-12
    )
    along = shapely.line_locate_point(path, samples)
    np.testing.assert_allclose(at(f"along((x, y), {literal(corners)})"), along, atol=1e-9)


def test_hsv_is_pythons():
    expected = [colorsys.hsv_to_rgb(x % 1, abs(y) / 8, abs(z) / 8) for x, y, z in POINTS]
    np.testing.assert_allclose(at("hsv(x, abs(y) / 8, abs(z) / 8)")[:, :3], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("oklch", "rgb"),
    [
        # The primaries and a grey, as CSS Color 4 converts them.
        ((0.627955, 0.257683, 29.2339), (1, 0, 0)),
        ((0.86644, 0.294827, 142.4953), (0, 1, 0)),
        ((0.452014, 0.313214, 264.052), (0, 0, 1)),
        ((0.599871, 0, 0), (128 / 255,) * 3),
    ],
)
def test_oklch_gives_known_colours(oklch, rgb):
    np.testing.assert_allclose(at("oklch({}, {}, {} / 360)".format(*oklch))[0, :3], rgb, atol=1e-3)


@pytest.mark.parametrize(
    ("arguments", "positions", "greens", "period"),
    [
        ('("#000", "#0f0", "#f00")', [0, 1 / 3, 2 / 3], [0, 1, 0], 1),
        ('("#000", "#0f0", "#000"), 1, 4', [1, 2.5], [0, 1], 3),
        ('((0.25, "#0f0"), (0.5, "#000")), 0, 2', [0.5, 1], [1, 0], 2),
        ('((-1, "#000"), (0, "#0f0"), (4, "#000"))', [-1, 0], [0, 1], 5),
    ],
)
def test_a_cyclic_ramp_is_periodic(arguments, positions, greens, period):
    found = at(f"ramp(x, {arguments}, cyclic: 1)")[:, 1]
    np.testing.assert_allclose(found, np.interp(X, positions, greens, period=period), atol=1e-6)


def test_a_hash_of_several_numbers_is_even_and_has_no_pattern():
    view = {"size": 512, "origin": (-256, 256), "step": 1, "dtype": "float64"}
    values = fr.Recipe("hash(x, y)").render(**view)
    assert stats.kstest(values.ravel(), "uniform").pvalue > 1e-3
    assert np.unique(values).size > 0.999 * values.size
    others = [
        fr.Recipe(text).render(**view) for text in ("hash(y, x)", "hash(x, y, seed: 1)", "hash(x, y, 0)")
    ]
    for other in [*others, np.roll(values, 1, 0), np.roll(values, 1, 1), np.roll(values, (1, 1), (0, 1))]:
        assert abs(np.corrcoef(values.ravel(), other.ravel())[0, 1]) < 0.01
    assert at("hash(3, -4)")[0] == at("hash(x, y)", [(3, -4)])[0]


@pytest.mark.parametrize(("top", "period"), [("pointy", 0), ("flat", 0), ("pointy", 9)])
def test_hexes_are_the_voronoi_cells_of_their_sites(top, period):
    tiles = f'r = hexes(3, top: "{top}", period: {period})\n'
    column, row = np.mgrid[-9:10, -9:10].reshape(2, -1)
    sites = np.column_stack([3 * column + 1.5 * (row % 2), (9 / 4 if period else 1.5 * 3**0.5) * row])
    sites = sites[:, ::-1] if top == "flat" else sites
    distances, nearest = spatial.KDTree(sites).query(POINTS[:, :2], k=7)
    owners, others = sites[nearest[:, 0]], sites[nearest[:, 1:]]
    to_bisectors = (distances[:, 1:] ** 2 - distances[:, :1] ** 2) / (
        2 * np.linalg.norm(others - owners[:, None], axis=2)
    )
    expected = {"site_x": owners[:, 0], "site_y": owners[:, 1], "f1": distances[:, 0], "f2": distances[:, 1]}
    for member, values in {**expected, "edge": to_bisectors.min(axis=1)}.items():
        np.testing.assert_allclose(at(f"{tiles}r.{member}"), values, atol=1e-12)


def test_bricks_lie_in_courses():
    along = X - 3 * 0.25 * (Y // 2)
    tiles = "r = bricks(3, 2, shift: 0.25)\n"
    np.testing.assert_allclose(at(tiles + "r.site_x"), X - along % 3 + 1.5, atol=1e-12)
    np.testing.assert_allclose(at(tiles + "r.site_y"), Y // 2 * 2 + 1, atol=1e-12)
    gaps = [along % 3, -along % 3, Y % 2, -Y % 2]
    np.testing.assert_allclose(at(tiles + "r.edge"), np.min(gaps, axis=0), atol=1e-12)


@pytest.mark.parametrize(
    "tiles", ["bricks(40, 20, shift: 0.3, jitter: 1, period: 160)", "hexes(20, period: 160)"]
)
def test_tiles_repeat_and_list_their_own_sites(fractile, tiles):
    view = {"size": 160, "step": 1}
    for text in (f"{tiles}.id", f"{tiles}.edge"):
        first, far = (fr.Recipe(text).render(origin=(x + 0.25, -x - 0.25), **view) for x in (0, 160e9))
        assert (first == far).all()
    rows = fractile.rows("sites", "-e", tiles, "--bounds", "-80,-80,80,80")
    ids = fr.Recipe(tiles).query([(float(row["x"]), float(row["y"])) for row in rows])
    assert (
        sorted(ids)
        == sorted(int(row["id"]) for row in rows)
        == sorted(np.unique(fr.Recipe(tiles).render(origin=(0, 0), **view)))
    )


def test_the_edge_of_jittered_bricks_is_the_distance_to_another():
    recipe = fr.Recipe("r = bricks(60, 40, jitter: 0.8); edge = r.edge")
    view = {"size": 300, "origin": (0.5, 0.5), "step": 1}
    ids, edge = recipe.render(field="r", **view), recipe.render(field="edge", **view)
    expected = sum(ndimage.distance_transform_edt(ids == own) for own in np.unique(ids)) - 0.5
    assert np.abs(edge - expected)[30:-30, 30:-30].max() <= 0.5


def test_a_burning_ship_of_a_thousand_turns_is_numpys():
    text = """fn next(s) = { z = cmul(abs(s.xy), abs(s.xy)) + (x, y) / 4; (z.x, z.y, s.z + 1) }
              fn escaped(s) = dot(s.xy, s.xy) > 4
              repeat(1000, (0, 0, 0), next, until: escaped).z"""
    real, imaginary, turns = np.zeros((3, X.size))
    for _ in range(1000):
        live = real**2 + imaginary**2 <= 4
        a, b = np.abs(real[live]), np.abs(imaginary[live])
        real[live], imaginary[live] = a * a - b * b + X[live] / 4, a * b + b * a + Y[live] / 4
        turns += live
    assert (turns == 1000).sum() > 100
    assert (at(text) == turns).all()


@pytest.fixture
def user(tmp_path):
    """A recipe whose library is in UTF-16, and uses another file."""
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "stone.frac").write_text(
        'use "grain.frac"\r\nfn höhe(k) = k * grain', encoding="utf-16"
    )
    (tmp_path / "lib" / "grain.frac").write_text("param size = 20\ngrain = perlin(size)")
    (tmp_path / "main.frac").write_text('use "./lib/stone.frac" as stone\nstone.höhe(3)', encoding="utf-8")
    return tmp_path / "main.frac"


def test_a_pickle_holds_the_used_files(user):
    pickled = pickle.dumps(fr.load(user, params={"stone.size": 30}))
    for path in (user.parent / "lib").iterdir():
        path.unlink()
    assert (pickle.loads(pickled).query(POINTS) == fr.Recipe("3 * perlin(30)").query(POINTS)).all()
    with pytest.raises(fr.RecipeError) as raised:
        fr.Recipe('use "a.frac"; x', files={"./a.frac": b"\nb = sin()"})
    assert (raised.value.file, raised.value.line) == ("a.frac", 2)


def test_a_picture_holds_the_used_files(fractile, user):
    picture = Image.open(fractile.write("render", "a.png", user, "--size", 32, "--set", "stone.size=30"))
    folder = user.parent / "elsewhere"
    used = [
        text.split("\n", 1) for keyword, text in picture.text.items() if keyword.startswith("fractile:use:")
    ]
    for path, text in [*used, ("main.frac", picture.text["fractile:recipe"])]:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    flags = ["--set", picture.text["fractile:params"], *picture.text["fractile:view"].split()]
    again = Image.open(fractile.write("render", "b.png", folder / "main.frac", *flags))
    assert len(used) == 2
    assert (np.asarray(again) == np.asarray(picture)).all()
