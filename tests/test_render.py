"""`fractile render`, read back by Pillow and NumPy."""

import shlex

import numpy as np
import pytest
from PIL import Image, ImageSequence

NORTH_EAST = ["-e", "x + 10*y", "--size", "3x2", "--origin", "0,1", "--step", "1"]


def pixels(path):
    return np.array(Image.open(path))


def frames(path):
    return [np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(Image.open(path))]


def test_row_0_is_north_and_column_0_is_west(fractile):
    expected = [[10, 11, 12], [0, 1, 2]]
    assert np.load(fractile.write("render", "a.npy", *NORTH_EAST)).tolist() == expected
    assert pixels(fractile.write("render", "a.png", *NORTH_EAST, "--range", "0,65535")).tolist() == expected


@pytest.mark.parametrize(
    ("recipe", "flags", "dtype", "shape"),
    [
        ("x", [], "float32", (2, 3)),
        ("x", ["--dtype", "float64"], "float64", (2, 3)),
        ("partition(9)", [], "int64", (2, 3)),
        ("partition(9).id", [], "int64", (2, 3)),
        ("palette(partition(9))", [], "uint8", (2, 3, 4)),
    ],
)
def test_arrays_have_the_type_of_their_field(fractile, recipe, flags, dtype, shape):
    array = np.load(fractile.write("render", "a.NPY", "-e", recipe, "--size", "3x2", *flags))
    assert (array.dtype, array.shape) == (np.dtype(dtype), shape)


def test_a_volume_rises_slice_by_slice(fractile):
    view = ["--size", "3x2x4", "--origin", "0,0,-1", "--step", "0.5"]
    volume = np.load(fractile.write("render", "a.npy", "-e", "z + 100 * x", *view))
    assert volume.shape == (4, 2, 3)
    assert volume[:, 1, 2].tolist() == [99, 99.5, 100, 100.5]


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (65, 65), (100, 37), (1009, 1009), (70000, 3)])
def test_the_size_is_the_one_asked_for(fractile, size):
    path = fractile.write("render", "a.png", "-e", "partition(9)", "--size", "{}x{}".format(*size))
    assert pixels(path).shape == (size[1], size[0], 4)


@pytest.mark.parametrize(
    ("flags", "x", "y"),
    [
        ([], [6, 8, 10, 12], [-3, -5]),
        (["--center", "-1,-2", "--span", "2"], [-2, -1.5, -1, -0.5], [-1.5, -2]),
        (["--span", "6", "--inclusive"], [7, 9, 11, 13], [-4, -6]),
        (["--step", "3"], [4, 7, 10, 13], [-2, -5]),
        (["--origin", "-1,-2", "--step", "2", "--offset", "-3,1"], [-7, -5, -3, -1], [-4, -6]),
    ],
)
def test_the_view_flags_place_the_samples(fractile, flags, x, y):
    arguments = ["-e", "view(center: (10, -5), span: 8); x", "--size", "4x2", *flags]
    assert np.load(fractile.write("render", "x.npy", *arguments))[0].tolist() == x
    assert np.load(fractile.write("render", "y.npy", *arguments, "--field", "y"))[:, 0].tolist() == y


def test_tiles_equal_the_whole_in_16_bits(fractile):
    def render(size, offset):
        view = ["--origin", "-20,33", "--step", "0.37", "--size", size, "--offset", offset]
        return pixels(fractile.write("render", "a.png", "-e", "40 * perlin(30, 4)", *view))

    tiles = [[render("64x64", f"{column},{row}") for column in (0, 64)] for row in (0, 64)]
    assert np.array_equal(np.block(tiles), render("128x128", "0,0"))


def test_bands_and_threads_change_nothing(fractile):
    arguments = ["-e", "hillshade(99 * perlin(200, 3))", "--size", "2500x1000"]
    one, three = (fractile.write("render", f"{n}.npy", *arguments, "--threads", n) for n in (1, 3))
    assert one.read_bytes() == three.read_bytes()
    last = fractile.write("render", "row.npy", *arguments, "--offset", "0,999")
    assert np.array_equal(np.load(one)[999], np.load(last)[0])


def test_a_ramp_has_all_its_levels(fractile):
    view = ["--size", "1025x1", "--origin", "0,0", "--step", "1"]
    levels = pixels(fractile.write("render", "a.png", "-e", "clamp(x, 0, 1024)", *view))[0]
    assert levels.tolist() == np.floor(np.arange(1025) / 1024 * 65535 + 0.5).tolist()


def test_ranges_are_measured_only_with_a_note_and_never_for_a_tile(fractile):
    assert "--range 0,12" in fractile("render", *NORTH_EAST, "-o", "a.png").stderr
    assert pixels(fractile.folder / "a.png")[[0, 1], [2, 0]].tolist() == [65535, 0]
    assert "--range" in fractile("render", *NORTH_EAST, "--offset", "3,0", "-o", "a.png", status=2).stderr
    assert "4 samples" in fractile("render", *NORTH_EAST, "--range", "1,2", "-o", "a.png").stderr
    assert fractile("render", *NORTH_EAST, "--range", "1,2", "--quiet", "-o", "a.png").stderr == ""


def test_a_png_carries_all_that_makes_it_again(fractile):
    recipe = "# Z\u00fcrich \u2603\nparam k = 1\nh = k * perlin(9) + t\nx"
    flags = [
        "--seed",
        2**64 - 1,
        "--set",
        "k=-2.5",
        "--field",
        "h",
        "--size",
        "9x7",
        "--span",
        "0.7",
        "--time",
        2,
    ]
    first = Image.open(fractile.write("render", "a.png", "-e", recipe, *flags, "--supersample", 2))
    text = {key.removeprefix("fractile:"): value for key, value in first.text.items()}
    again = ["-e", text["recipe"], "--seed", text["seed"], "--set", text["params"], "--field", text["field"]]
    again += ["--range", text["range"], *shlex.split(text["view"])]
    assert text["recipe"] == recipe
    assert np.array_equal(pixels(fractile.write("render", "b.png", *again)), np.array(first))


def test_the_view_of_a_tile_names_its_slice(fractile):
    first = Image.open(
        fractile.write(
            "render", "a.png", "-e", "z", "--range", "0,9", "--size", 4, "--step", 1, "--offset", "1,2,5"
        )
    )
    again = fractile.write(
        "render", "b.png", "-e", "z", "--range", "0,9", *shlex.split(first.text["fractile:view"])
    )
    assert pixels(again).tolist() == [[round(65535 * 5 / 9)] * 4] * 4


def test_a_sheet_shows_each_seeds_picture_over_a_caption(fractile):
    arguments = ["-e", "partition(9)", "--size", "80x50"]
    sheet = pixels(fractile.write("render", "sheet.png", *arguments, "--seeds", "3..7"))
    captions = set()
    for index, seed in enumerate(range(3, 8)):
        top, left = 8 + index // 3 * 78, 8 + index % 3 * 88
        alone = pixels(fractile.write("render", "a.png", *arguments, "--seed", seed))
        assert np.array_equal(sheet[top : top + 50, left : left + 80], alone)
        captions.add(sheet[top + 50 : top + 70, left : left + 80].tobytes())
    assert len(captions) == 5


@pytest.mark.parametrize("name", ["a.gif", "a.apng"])
def test_each_frame_is_the_picture_at_its_time(fractile, name):
    arguments = ["-e", "voronoi(20, drift: 1).where(x > 40 * t - 50)", "--size", "60x40"]
    film = fractile.write("render", name, *arguments, "--frames", 3, "--fps", 4, "--time", 1)
    fractile("render", *arguments, "--frames", 3, "--fps", 4, "--time", 1, "-o", "f_%02d.png")
    assert len(frames(film)) == 3
    assert (Image.open(film).info["duration"], Image.open(film).info["loop"]) == (250, 0)
    for index, frame in enumerate(frames(film)):
        still = pixels(fractile.write("render", "still.png", *arguments, "--time", 1 + index / 4))
        assert np.array_equal(pixels(fractile.folder / f"f_{index:02}.png"), still)
        assert np.array_equal(frame * (frame[..., 3:] > 0), still)


@pytest.mark.parametrize(("pattern", "second"), [("f.png", "f_0001.png"), ("f-###.npy", "f-001.npy")])
def test_frames_are_numbered(fractile, pattern, second):
    fractile("render", "-e", "sin(x + t)", "--size", "4", "--frames", 2, "-o", pattern)
    assert sorted(path.name for path in fractile.folder.iterdir())[1:] == [second]


def test_the_crack_texture_tiles_and_loops(fractile, examples):
    def render(*flags):
        return pixels(fractile.write("render", "a.png", examples / "cracks.frac", "--size", 128, *flags))

    assert np.array_equal(render("--time", 1), render())
    assert not np.array_equal(render("--time", 0.5), render())
    assert np.abs(render("--offset", "128,-256").astype(int) - render()).max() <= 1
