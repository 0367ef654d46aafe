"""`fractile tiles`, read by the `pmtiles` package and Pillow."""

import io

import numpy as np
import pytest
from PIL import Image
from pmtiles.reader import MemorySource, Reader, all_tiles
from pmtiles.tile import TileType

HILLS = "view(center: (300, -200), span: 1000); height = 700 * perlin(400, octaves: auto) + x / 4"

DECODE = {
    "terrain-rgb": (lambda r, g, b: -10000 + 0.1 * (65536 * r + 256 * g + b), 0.1),
    "terrarium": (lambda r, g, b: 256 * r + g + b / 256 - 32768, 1 / 256),
}


def archive(fractile, *arguments):
    return Reader(MemorySource(fractile.write("tiles", "a.pmtiles", *arguments).read_bytes()))


def pixels(reader, z, x, y):
    return np.array(Image.open(io.BytesIO(reader.get(z, x, y))).convert("RGBA"))


def heights(reader, encoding, z, x, y):
    return DECODE[encoding][0](*pixels(reader, z, x, y).astype(float).transpose(2, 0, 1)[:3])


def mosaic(reader, z, columns, rows):
    return np.vstack([np.hstack([pixels(reader, z, x, y) for x in columns]) for y in rows])


@pytest.mark.parametrize("encoding", DECODE)
def test_heights_decode_to_those_of_query(fractile, encoding):
    reader = archive(fractile, "-e", HILLS, "--max-zoom", 3, "--tile-size", 64, "--encoding", encoding)
    assert reader.metadata()["encoding"] == encoding.replace("terrain-rgb", "mapbox")
    for z, x, y in [(0, 0, 0), (1, 1, 0), (2, 0, 3), (3, 5, 2), (3, 7, 7)]:
        step = 1000 / (64 << z)
        rows, columns = np.mgrid[:64, :64].reshape(2, -1)
        points = np.c_[-200 + (64 * x + columns) * step, 300 - (64 * y + rows) * step]
        np.savetxt(fractile.folder / "points.csv", points, delimiter=",", header="x,y", comments="")
        queried = fractile.rows("query", "-e", HILLS, "--points", "points.csv", "--step", step)
        error = heights(reader, encoding, z, x, y).ravel() - [float(row["height"]) for row in queried]
        assert np.abs(error).max() <= DECODE[encoding][1] * 0.5001


def test_a_zoom_is_the_render_of_its_size(fractile, examples):
    world = [
        examples / "landscape.frac",
        "--seed",
        5,
        "--center",
        "-70.3,11",
        "--span",
        999,
        "--supersample",
        2,
    ]
    reader = archive(fractile, *world, "--max-zoom", 2, "--tile-size", 64)
    for z in range(3):
        whole = np.load(fractile.write("render", "a.npy", *world, "--size", 64 << z))
        assert np.array_equal(mosaic(reader, z, range(1 << z), range(1 << z)), whole)


def test_detail_grows_by_zoom_only_where_the_recipe_says_auto(fractile):
    def change(octaves):
        recipe = f"500 * perlin(500, octaves: {octaves})"
        reader = archive(fractile, "-e", recipe, "--max-zoom", 2, "--tile-size", 64, "--span", 1000)
        coarse, fine = (heights(reader, "terrain-rgb", z, 0, 0) for z in (0, 2))
        return np.abs(fine[::4, ::4] - coarse[:16, :16]).max()

    assert change(9) == 0
    assert 0.2 < change("auto") < 20


def test_the_header_and_metadata_describe_the_map(fractile):
    reader = archive(fractile, "-e", "r = partition(90)", "--seed", -1, "--span", 600, "--max-zoom", 1)
    header, metadata = reader.header(), reader.metadata()
    assert (header["tile_type"], header["min_zoom"], header["max_zoom"]) == (TileType.PNG, 0, 1)
    assert header["clustered"] and header["addressed_tiles_count"] == 5
    assert (header["min_lon_e7"], header["max_lat_e7"]) == pytest.approx((-180e7, 85.0511288e7), abs=1)
    assert pixels(reader, 1, 1, 1).shape == (512, 512, 4) and metadata["tileSize"] == 512
    assert (metadata["name"], metadata["fractile:seed"]) == ("r", str(2**64 - 1))
    assert metadata["fractile:bounds"] == [-300, -300, 300, 300] and "encoding" not in metadata


@pytest.mark.parametrize(("z", "x", "y"), [(1, 0, 1), (3, 5, 6), (12, 2048, 2047), (22, 2**22 - 1, 7)])
def test_the_root_may_be_any_tile(fractile, z, x, y):
    world = ["-e", "rgba(x, y, 0.5, x + 0.3)", "--center", "0.5,0.5", "--span", 1]
    reader = archive(fractile, *world, "--tile-size", 64, "--root", f"{z}/{x}/{y}", "--max-zoom", z + 2)
    addresses = [address for address, _ in all_tiles(reader.get_bytes)]
    assert len(set(addresses)) == 21 and reader.header()["clustered"]
    assert reader.header()["min_lon_e7"] == pytest.approx((360 * x / 2**z - 180) * 1e7, abs=1)
    whole = np.load(fractile.write("render", "a.npy", *world, "--size", 256))
    assert np.array_equal(mosaic(reader, z + 2, range(4 * x, 4 * x + 4), range(4 * y, 4 * y + 4)), whole)


def test_flat_tiles_are_stored_once_and_a_long_index_has_leaves(fractile):
    checks = ["-e", "floor(x) + 2 * (floor(-y) % 2) + 9", "--origin", "0,0", "--span", 128, "--quiet"]
    reader = archive(fractile, *checks, "--tile-size", 64, "--max-zoom", 7)
    header = reader.header()
    assert header["addressed_tiles_count"] == (4**8 - 1) // 3 and header["leaf_directory_length"] > 0
    assert header["tile_contents_count"] == (4**7 - 1) // 3 + 130
    for x, y in [(0, 0), (127, 127), (64, 33)]:
        assert heights(reader, "terrain-rgb", 7, x, y) == pytest.approx(x + 2 * (y % 2) + 9)


def test_threads_change_no_byte(fractile):
    arguments = ["-e", HILLS, "--max-zoom", 3, "--tile-size", 64]
    files = {fractile.write("tiles", "a.pmtiles", *arguments, "--threads", n).read_bytes() for n in (1, 3)}
    assert len(files) == 1


def test_heights_that_do_not_fit_are_counted(fractile):
    recipe = "if(x < 1, sqrt(x - 5), if(x < 3, -1e9, 1 / (x - 3) + 7))"
    view = ["--origin", "0,0", "--tile-size", 64, "--max-zoom", 0, "--encoding", "terrarium"]
    warnings = fractile("tiles", "-e", recipe, *view, "-o", "a.pmtiles").stderr
    assert "192 samples were outside -32768 to" in warnings and "64 samples were NaN" in warnings
    row = heights(archive(fractile, "-e", recipe, *view), "terrarium", 0, 0, 0)[0]
    assert list(row[:5]) == [0, -32768, -32768, 32768 - 1 / 256, 8]
    assert "terraced" in fractile("tiles", "-e", "perlin(9)", *view, "-o", "a.pmtiles").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-e x --max-zoom 12", "limit of 11"),
        ("-e x --max-zoom 25 --root 20/0/0", "limit of 24"),
        ("-e x --max-zoom 2 --root 3/0/0", "from 3"),
        ("-e x --max-zoom 2 --root 1/2/0", "below 2^Z"),
        ("-e x --max-zoom 1 --tile-size 300", "power of two"),
        ("-e x --max-zoom 1 --inclusive", "--inclusive"),
        ("-e rgb(x,0,0) --max-zoom 1 --encoding terrarium", "is for heights"),
        ("-e voronoi(5).id --max-zoom 1", "ids"),
        ("-e x", "--max-zoom"),
    ],
)
def test_bad_input_is_named_and_leaves_the_old_file(fractile, arguments, cause):
    (fractile.folder / "a.pmtiles").write_text("old")
    assert cause in fractile("tiles", *arguments.split(), "-o", "a.pmtiles", status=2).stderr
    assert [path.read_text() for path in fractile.folder.iterdir()] == ["old"]
