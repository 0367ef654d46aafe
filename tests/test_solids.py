"""Marched pictures and meshes of solids, as Pillow and trimesh read them."""

import numpy as np
import pytest
import trimesh
from PIL import Image

BALL = ["-e", "quaternion_julia(c: (0, 0, 0, 0)).distance"]
BEAD = "hypot(hypot(x - 1, y), z) - 0.5"


def march(fractile, *arguments):
    return np.array(Image.open(fractile.write("march", "a.png", *arguments)))


def solid(fractile, name, *arguments):
    return trimesh.load_mesh(fractile.write("mesh", name, "--solid", *arguments))


def test_the_ball_is_watertight_with_its_volume(fractile):
    ball = solid(fractile, "a.stl", *BALL, "--bounds", "-2,-2,-2,2,2,2", "--resolution", 512)
    assert ball.is_watertight
    assert ball.is_winding_consistent
    assert ball.volume == pytest.approx(4 * np.pi / 3, rel=0.02)


@pytest.mark.parametrize(("name", "length"), [("a.stl", 80), ("a.obj", 80), ("a.glb", 0.08)])
def test_a_fractal_is_made_printable(fractile, name, length):
    dust = ["-e", "quaternion_julia((-0.8, 0.2, 0.3, 0))", "--resolution", 80]
    assert solid(fractile, name, *dust).body_count > 1
    piece = solid(fractile, name, *dust, "--keep", "largest", "--fit", "8cm")
    assert piece.is_volume
    assert piece.body_count == 1
    assert piece.extents.max() == pytest.approx(length)


def test_the_example_is_valid_gltf_with_its_colours(fractile, examples, validate_gltf):
    path = fractile.write("mesh", "a.glb", examples / "quaternion.frac", "--solid", "--resolution", 64)
    assert validate_gltf(path) == []
    (mesh,) = trimesh.load_scene(path).geometry.values()
    assert np.ptp(mesh.visual.vertex_attributes["color"]) > 0.5


def test_a_volume_holds_the_balls_distance(fractile):
    view = ["--size", "9x7x5", "--origin", "-2,1.5,-0.5", "--step", 0.5]
    volume = np.load(fractile.write("render", "a.npy", *BALL, *view))
    z, y, x = np.indices((5, 7, 9)) / 2
    assert np.allclose(volume, np.maximum(np.sqrt((x - 2) ** 2 + (1.5 - y) ** 2 + (z - 0.5) ** 2) - 1, 0))


@pytest.mark.parametrize("eye", ["0,-3,0", "0,0,3", "-1,2,-2"])
def test_the_ball_covers_its_disc(fractile, eye):
    camera = ["--eye", eye, "--target", "0,0,0", "--fov", 50]
    alpha = march(fractile, *BALL, *camera, "--size", "200x120", "--background", "#0000")[..., 3]
    rows, columns = np.indices(alpha.shape) + 0.5
    outside = np.hypot(columns - 100, rows - 60) - 60 * np.tan(np.arcsin(1 / 3)) / np.tan(np.radians(25))
    assert (alpha[outside < 0] == 255).all()
    assert (alpha[outside > 1] == 0).all()


def test_a_picture_says_how_to_make_it_again(fractile, examples):
    common = [examples / "quaternion.frac", "--size", "90x60"]
    first = march(fractile, *common, "--orbit", "-30,10", "--zoom", 1.5, "--threads", 1)
    camera = Image.open(fractile.folder / "a.png").text["fractile:camera"]
    assert np.array_equal(first, march(fractile, *common, *camera.split()))
    assert np.array_equal(first, np.load(fractile.write("march", "a.npy", *common, *camera.split())))


def test_frames_go_round_a_solid_that_stands_still(fractile):
    common = ["-e", BEAD, "--size", 48, "--target", "0,0,0", "--zoom", 0.3]
    fractile("march", *common, "--orbit", "0,20", "--frames", 4, "-o", "f#.png")
    for frame in range(4):
        still = march(fractile, *common, "--orbit", f"{90 * frame},20").astype(int)
        assert np.abs(still - np.array(Image.open(fractile.folder / f"f{frame}.png"))).max() <= 1


def test_the_camera_stands_still_for_a_solid_that_moves(fractile):
    moving = ["-e", f"({BEAD}).at(z: z - t)", "--size", 64, "--background", "#0000"]
    film = Image.open(fractile.write("march", "a.apng", *moving, "--frames", 3, "--fps", 1))
    heights = []
    for frame in range(3):
        film.seek(frame)
        rows, _ = np.nonzero(np.array(film)[..., 3])
        assert 0 < rows.min() < rows.max() < 63
        heights.append(rows.mean())
    assert heights[0] > heights[1] + 10 > heights[2] + 20


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        (["march", *BALL, "--eye", "0,0.5,0"], "inside the solid"),
        (["march", *BALL, "--eye", "0,3,0", "--target", "0,4,0"], "little or nothing"),
        (["march", "-e", "mandelbrot()"], "prism"),
        (["march", "-e", "z"], "cut to the view"),
        (
            ["render", "-e", "mandelbrot().escape", "--center", "-0.74,0.13", "--span", 1e-15],
            "cannot resolve",
        ),
        (["render", "-e", "julia((0, 1)).escape", "--span", 1e-12], "cannot resolve"),
    ],
)
def test_a_picture_that_cannot_be_what_was_meant_is_warned_of(fractile, arguments, warning):
    assert warning in fractile(*arguments, "--size", 32, "-o", "a.png").stderr


@pytest.mark.parametrize(("distance", "is_cut"), [("z", True), ("hypot(hypot(x, y), z) - 1", False)])
def test_a_mesh_says_if_it_is_cut_to_the_view(fractile, distance, is_cut):
    done = fractile("mesh", "-e", distance, "--solid", "--resolution", 8, "-o", "a.stl")
    assert ("cut to the view" in done.stderr) == is_cut


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("march -e z -o a.jpg", "end it in"),
        ("march -e z -o a.png --size 4x4x4", "WxH"),
        ("march -e z -o a.png --fov 180", "field of view"),
        ("march -e z -o a.png --eye 1,1,1 --target 1,1,1", "two different points"),
        ("march -e z -o a.png --colour z", "not a colour"),
        ("march -e z -o a.png --supersample 0", "from 1 to 16"),
        ("march -e voronoi(1) -o a.png", "no solid"),
        ("march -e voronoi(1) -o a.png --landscape", "no heights"),
        ("march -e x -o a.png --landscape --water lake", "lake"),
        ("mesh -e z -o a.stl --bounds 0,0,0,1,1,1", "--solid"),
        ("mesh -e z -o a.stl --size 9 --iso 3", "cannot be used with"),
        ("mesh -e z -o a.stl --solid --size 9", "cannot be used with"),
        ("mesh -e z -o a.stl --solid --resolution 9999", "limit"),
        ("mesh -e z -o a.stl --solid --bounds 0,0,0,1,-1,1", "least"),
        ("mesh -e z -o a.stl --solid --bounds 0,0,1,1,1,2", "nothing to mesh"),
        ("mesh -e z -o a.stl --solid --fit 8ft", "mm, cm"),
    ],
)
def test_what_cannot_be_done_is_refused(fractile, arguments, cause):
    assert cause in fractile(*arguments.split(), status=2).stderr
    assert not list(fractile.folder.iterdir())


def volume(fractile, recipe, *flags):
    return trimesh.load(
        fractile.write("mesh", "a.stl", "-e", recipe, "--solid", "--resolution", 64, *flags)
    ).volume


@pytest.mark.parametrize("recipe", ["1 - 400 / (x^2 + y^2 + z^2)", "exp(-1) - exp(-(x^2 + y^2 + z^2) / 400)"])
def test_a_solid_is_found_from_a_field_that_is_no_distance(fractile, recipe):
    assert volume(fractile, recipe) == pytest.approx(4 / 3 * np.pi * 20**3, rel=0.01)


def test_an_estimate_gets_bounds_that_fit_it(fractile):
    blobs = "implicit(0.9 - exp(-(x^2 + y^2 + z^2)) - exp(-((x - 2)^2 + y^2 + z^2)))"
    assert volume(fractile, blobs) == pytest.approx(
        volume(fractile, blobs, "--bounds", "-1,-1,-1,3,1,1"), rel=0.05
    )


def test_a_set_keeps_its_thin_parts_on_a_base(fractile):
    dust, base = "quaternion_julia((0.6, 0.6, 0, 0)).distance", "max(hypot(x, y) - 1, abs(z + 1.6) - 0.1)"
    box = ["--bounds", "-2,-2,-2,2,2,2"]
    assert volume(fractile, f"min({dust}, {base})", *box) > volume(fractile, dust, *box) + 0.6


def test_a_note_tells_of_much_that_is_left_out_and_of_a_slice(fractile, examples):
    twins = "sqrt((abs(x) - 2)^2 + y^2 + z^2) - 1"
    flags = ["--solid", "--resolution", 32, "--keep", "largest", "-o", "a.stl"]
    assert "50% of the surface" in fractile("mesh", "-e", twins, *flags).stderr
    assert fractile("mesh", "-e", "sqrt(x^2 + y^2 + z^2) - 1", *flags).stderr == ""
    assert (
        "`fractile march`"
        in fractile("render", examples / "quaternion.frac", "--size", 8, "-o", "a.png").stderr
    )
