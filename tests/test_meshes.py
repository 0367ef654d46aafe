"""Height-field meshes, as trimesh and the glTF validator read them."""

import numpy as np
import pytest
import trimesh

LAND = "20 * brownian(size: 64, hurst: 0.8, depth: 6)"
CLIFFS = "floor(4 * perlin(30)) + 5 * (x > 17)"


def load(path):
    """The mesh, turned so that x is east, y is north and z is up."""
    mesh = next(iter(trimesh.load_scene(path, process=path.suffix == ".stl").geometry.values()))
    if path.suffix != ".stl":
        normals = mesh.vertex_normals[:, [0, 2, 1]] * (1, -1, 1)
        vertices = mesh.vertices[:, [0, 2, 1]] * (1, -1, 1)
        mesh = trimesh.Trimesh(vertices, mesh.faces, vertex_normals=normals, process=False)
    return mesh


@pytest.mark.parametrize("name", ["a.glb", "a.obj", "a.stl"])
def test_north_east_and_up_are_where_the_format_wants_them(fractile, name):
    mesh = load(fractile.write("mesh", name, "-e", "x + 10*y", "--size", "3x2", "--origin", "0,1"))
    top = {tuple(vertex) for vertex in mesh.vertices if vertex[2] >= 0}
    assert top == {(x, y, x + 10 * y) for x in range(3) for y in range(2)}
    normal = np.array([-1, -10, 1]) / np.sqrt(102)
    assert np.isclose(mesh.face_normals, normal).all(axis=1).sum() == 4
    if name != "a.stl":
        assert np.allclose(mesh.vertex_normals, normal)


@pytest.mark.parametrize("flags", [[], ["--max-error", 0.5]])
def test_an_stl_is_a_closed_solid(fractile, flags):
    view = ["--size", "40x23", "--origin", "0,0", *flags]
    mesh = load(fractile.write("mesh", "a.stl", "-e", LAND, *view))
    assert mesh.is_volume
    assert mesh.euler_number == 2
    ramp = load(fractile.write("mesh", "b.stl", "-e", "x", "--base", -2, *view))
    assert ramp.volume == pytest.approx(39 * 22 * (39 / 2 + 2))


@pytest.mark.parametrize("recipe", [LAND, CLIFFS])
@pytest.mark.parametrize(("size", "error"), [("65x65", 0.4), ("100x37", 1.5), ("2x50", 0.5), ("31x30", 0)])
def test_no_sample_is_farther_than_the_greatest_error(fractile, recipe, size, error):
    view = ["-e", recipe, "--size", size, "--origin", "0,0"]
    heights = np.load(fractile.write("render", "a.npy", *view))
    mesh = load(fractile.write("mesh", "a.glb", *view, "--max-error", error))
    rows, columns = np.indices(heights.shape)
    covered, area = np.zeros(heights.shape, bool), 0
    for corners in mesh.triangles:
        sides = zip(np.roll(corners, -1, 0), np.roll(corners, -2, 0), strict=True)
        weights = np.array(
            [(b[0] - a[0]) * (-rows - a[1]) - (b[1] - a[1]) * (columns - a[0]) for a, b in sides]
        )
        inside, whole = (weights >= 0).all(axis=0), weights[:, 0, 0].sum()
        assert whole > 0
        assert np.abs(corners[:, 2] @ weights[:, inside] / whole - heights[inside]).max() <= error + 1e-5
        covered |= inside
        area += whole / 2
    assert covered.all()
    assert area == (heights.shape[0] - 1) * (heights.shape[1] - 1)
    assert error == 0 or len(mesh.vertices) < 0.7 * heights.size


def test_a_plane_simplifies_to_two_triangles(fractile):
    mesh = load(fractile.write("mesh", "a.glb", "-e", "x - 2*y", "--size", "70x50", "--max-error", 1e-3))
    assert len(mesh.faces) == 2


@pytest.mark.parametrize("flags", [[], ["--max-error", 0.6]])
@pytest.mark.parametrize(("offset", "axis"), [("64,0", 0), ("0,-64", 1)])
def test_tiles_meet_in_height_and_normal(fractile, flags, offset, axis):
    view = ["-e", LAND, "--size", "65x65", "--origin", "3.3,-7", "--step", 0.37, *flags]
    first = load(fractile.write("mesh", "a.glb", *view))
    second = load(fractile.write("mesh", "b.glb", *view, "--offset", offset))
    seam = first.bounds[1, axis]
    edges = [np.hstack([m.vertices, m.vertex_normals])[m.vertices[:, axis] == seam] for m in (first, second)]
    assert 2 < len(edges[0]) < 65 if flags else len(edges[0]) == 65
    assert np.array_equal(*edges)


def test_vertices_have_the_recipes_colours(fractile):
    view = ["-e", 'height = x; map = if(x < 1, "#ff8000", "#0000ff")', "--size", "2x2", "--origin", "0,0"]
    obj = trimesh.load_mesh(fractile.write("mesh", "a.obj", *view), process=False)
    assert obj.visual.vertex_colors[:2, :3].tolist() == [[255, 128, 0], [0, 0, 255]]
    (glb,) = trimesh.load_scene(fractile.write("mesh", "a.glb", *view)).geometry.values()
    assert np.allclose(glb.visual.vertex_attributes["color"][:2], [[1, 0.21586, 0], [0, 0, 1]], atol=1e-5)


@pytest.mark.parametrize("name", ["a.glb", "a.obj"])
def test_a_mesh_far_from_the_origin_keeps_its_shape(fractile, name):
    path = fractile.write(
        "mesh", name, "-e", "x - 1e9", "--size", "5x5", "--origin", "1e9,-1e9", "--step", 0.25
    )
    (vertices,) = (mesh.vertices for mesh in trimesh.load_scene(path, process=False).dump())
    assert np.array_equal(vertices[:5] - (1e9, 0, 1e9), [(x / 4, x / 4, 0) for x in range(5)])


@pytest.mark.parametrize(
    "flags", [[], ["--max-error", 1], ["--base", -99], ["--no-colour"], ["--origin", "1e9,0"]]
)
def test_the_gltf_validator_finds_nothing(fractile, validate_gltf, flags):
    recipe = f'height = {LAND}; ramp(height, "terrain")'
    assert validate_gltf(fractile.write("mesh", "a.glb", "-e", recipe, "--size", "300x257", *flags)) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-e", "x", "--size", "1x9"], "2x2"),
        (["-e", "x", "--size", "9000"], "limit"),
        (["-e", "sqrt(x)", "--size", "9"], "NaN at"),
        (["-e", "x", "--size", "9", "--base", "0"], "lowest height"),
        (["-e", "x", "--size", "9", "--max-error", "-1"], "0 or more"),
        (["-e", "voronoi(9)"], "no heights"),
    ],
)
def test_what_cannot_be_meshed_is_refused(fractile, arguments, cause):
    assert cause in fractile("mesh", *arguments, "-o", "a.glb", status=2).stderr
    assert not list(fractile.folder.iterdir())
