"""Follows each tutorial as a reader would, and checks what it makes. Rust programs run as doctests."""

import csv
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import OpenEXR
import shapely
import trimesh
from PIL import Image, ImageSequence

TUTORIALS = Path(__file__).resolve().parent.parent / "docs" / "tutorials"


def follow(fractile, name, saved_in="."):
    """Runs a page's commands, and holds them to the output that it shows. Gives the answers to its `ogrinfo`s."""
    page = (TUTORIALS / name).read_text(encoding="utf-8")
    for file, shown in re.findall(r"\]\(([\w.]+)\):\n\n```\w+\n(.*?)```", page, re.DOTALL):
        text = (TUTORIALS / file).read_text(encoding="utf-8")
        assert text == shown if file.endswith(".frac") else text.startswith(shown)
        (fractile.folder / saved_in).mkdir(exist_ok=True)
        shutil.copy(TUTORIALS / file, fractile.folder / saved_in)
    path = f"{Path(fractile.program).parent}{os.pathsep}{os.environ['PATH']}"

    def run(command):
        options = {"cwd": fractile.folder, "env": {**os.environ, "PATH": path}, "encoding": "utf-8"}
        return subprocess.check_output(command, shell=True, stderr=subprocess.STDOUT, **options)

    answers = []
    for kind, block in re.findall(r"```(sh|console)\n(.*?)```", page, re.DOTALL):
        if kind == "console":
            command, shown = block.removeprefix("$ ").split("\n", 1)
            assert run(command) == shown
            continue
        for command in block.splitlines():
            printed = run(command)
            assert not re.search(
                "^(note|warning): (?!the heights are `height`|the importer of Terrain3D takes)",
                printed,
                re.MULTILINE,
            )
            if command.startswith("ogrinfo"):
                answers.append(features(printed))
    return answers


def features(printed: str) -> list[dict[str, str]]:
    """The fields of each feature, as `ogrinfo` prints them."""
    each = printed.split("OGRFeature")[1:]
    return [dict(re.findall(r"^  (\w+) \(\w+\) = (.*)$", feature, re.MULTILINE)) for feature in each]


def pixels(path):
    return np.array(Image.open(path)).astype(float)


def test_the_island(fractile):
    follow(fractile, "island.md")
    folder = fractile.folder
    assert Image.open(folder / "shortlist.png").width > 3 * 512
    with OpenEXR.File(str(folder / "godot/island.exr")) as file:
        godot = file.channels()["RGB"].pixels[..., 0]
    unity = np.fromfile(folder / "unity/island.raw", "<u2").reshape(1025, 1025)[::-1]
    for engine, heights in [
        ("unity", unity),
        ("unreal", pixels(folder / "unreal/island.png")),
        ("godot", godot),
    ]:
        report = json.loads((folder / engine / "island.json").read_text())
        low, high = report["range"]
        metres = heights if engine == "godot" else low + heights / 65535 * (high - low)
        assert 450 < metres.max() < 560
        assert max(metres[[0, -1]].max(), metres[:, [0, -1]].max()) < 0, "the sea is all round"
        degrees = np.degrees(np.arctan(np.hypot(*np.gradient(metres, report["step"]))))
        cliffs = pixels(folder / engine / "island_cliffs.png")
        assert (cliffs[degrees < 29].max(), cliffs[degrees > 46].min()) == (0, 255)
    assert np.all(pixels(folder / "painted/island_splat0.png").sum(axis=2) == 255)


def test_the_chunks(fractile):
    follow(fractile, "chunks.md", saved_in="src")
    colours = pixels(fractile.folder / "far.png").reshape(-1, 4)
    red, green, blue, _ = colours.T
    shares = [np.mean(biome) for biome in (green > 1.2 * red, red > 1.6 * blue, abs(red - blue) < 30)]
    assert min(shares) > 0.1, "plains, dunes and mountains all show"


def test_the_countries(fractile):
    large, provinces = follow(fractile, "countries.md")
    folder = fractile.folder
    assert [country["Name"] for country in large] == ["Highkeep", "King's Reach", "Port Sorrel"]

    countries = json.loads((folder / "countries.geojson").read_text(encoding="utf-8"))["features"]
    shapes = [shapely.geometry.shape(country["geometry"]) for country in countries]
    assert (len(shapes), shapely.coverage_is_valid(shapes)) == (20, True)
    facts = [country["properties"] for country in countries]
    for shape, country in zip(shapes, facts, strict=True):
        assert shape.contains(shapely.Point(country["site"]))
        assert country["fill"] not in [facts[other]["fill"] for other in country["neighbours"]]
    areas = {int(province["id"]): float(province["area"]) for province in provinces}
    assert (7 in areas, len(areas) > 2) == (True, True)
    assert abs(sum(areas.values()) / facts[7]["area"] - 1) < 1e-3

    labels = [text.text for text in ElementTree.parse(folder / "realm.svg").findall(".//{*}text")]
    assert (labels, labels[2]) == ([country["Name"] for country in facts], "C\u00f4te Sauvage")

    first, rolled = pixels(folder / "first.png"), pixels(folder / "map.png")
    sea = [np.all(picture == picture[0, 0], axis=2) for picture in (first, rolled)]
    assert np.mean(sea[0] != sea[1]) < 1e-3
    assert np.mean(np.any(first != rolled, axis=2)) > 0.05
    unfaded = np.all(
        pixels(folder / "province.png")[..., :3] == list(bytes.fromhex(facts[7]["fill"][1:])), axis=2
    )
    ends = [np.flatnonzero(unfaded.any(axis=axis))[[0, -1]] for axis in (0, 1)]
    assert all(first > 30 and abs(first + last - 1024) < 30 for first, last in ends), (
        "the province is centred"
    )
    assert max(last - first for first, last in ends) > 850, "and fills the picture"


def test_the_countries_first_roll_has_no_neighbours_of_one_colour(fractile):
    path = fractile.write("regions", "a.geojson", TUTORIALS / "realm.frac", "--field", "countries")
    facts = [country["properties"] for country in json.loads(path.read_text(encoding="utf-8"))["features"]]
    fills = [(country["fill"], facts[other]["fill"]) for country in facts for other in country["neighbours"]]
    assert (len(facts), [own for own, other in fills if own == other]) == (20, [])


def test_the_cracks(fractile):
    follow(fractile, "cracks.md")
    folder = fractile.folder
    four = pixels(folder / "four-tiles.png")
    assert np.array_equal(four, np.tile(four[:512, :512], (2, 2, 1)))
    assert 0.02 < np.mean(pixels(folder / "albedo.png")[..., 0] < 80) < 0.2, "some of it is cracks"

    # Differences that wrap round agree with the normals at the rim too.
    low, high = map(float, Image.open(folder / "height.png").text["fractile:range"].split(","))
    height = pixels(folder / "height.png") / 65535 * (high - low)
    east, north = (np.roll(height, by, axis) - np.roll(height, -by, axis) for by, axis in [(-1, 1), (1, 0)])
    normals = np.stack([-east, -north, np.ones_like(east)], axis=2)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    assert np.abs(pixels(folder / "normal.png")[..., :3] - (normals + 1) * 127.5).max() < 1

    assert len(list(ImageSequence.Iterator(Image.open(folder / "mud.gif")))) == 25
    after_the_last = fractile.write(
        "render", "a.png", "mud.frac", "--size", 256, "--field", "bumps", "--time", 1
    )
    first, last = pixels(folder / "normal_00.png"), pixels(folder / "normal_24.png")
    assert np.array_equal(pixels(after_the_last), first)
    assert not np.array_equal(last, first)

    assert "void mainImage(" in (folder / "mud.glsl").read_text()
    assert "shader_type canvas_item;" in (folder / "mud.gdshader").read_text()
    material = """float4 main(float2 uv : TEXCOORD) : SV_Target {
        float3 p = float3((uv - 0.5) * 512, 0);
        return a_albedo_at(p, 0, 0.5) * b_bumps_at(p, 0, 0.5);
    }"""
    parts = [(folder / name).read_text() for name in ("albedo.hlsl", "bumps.hlsl")]
    (folder / "material.hlsl").write_text("\n".join([*parts, material]))
    compiler = ["glslangValidator", "-D", "-V", "-Od", "-S", "frag", "-e", "main", "material.hlsl"]
    subprocess.run(compiler, cwd=folder, check=True)


def test_the_julia_set(fractile):
    follow(fractile, "julia.md")
    picture = pixels(fractile.folder / "large.png")
    is_set = np.any(picture != picture[0, 0], axis=2)
    assert (picture.shape, 0.1 < is_set.mean() < 0.5, is_set[[0, -1]].any()) == ((1440, 2560, 4), True, False)

    mesh = trimesh.load(fractile.folder / "print.stl")
    assert (mesh.is_volume, mesh.body_count, round(mesh.extents.max(), 3)) == (True, 1, 80)
    foot = mesh.area_faces[mesh.triangles[..., 2].max(axis=1) < 0.01].sum()
    assert foot > 1000, "square millimetres that lie flat on the bed"


def test_the_rivers(fractile):
    follow(fractile, "rivers.md")
    folder = fractile.folder
    assert np.abs(pixels(folder / "hills.png") - pixels(folder / "gentle.png")).mean() > 5
    written = {path.name for path in (folder / "terrain").iterdir()}
    assert written >= {"hills.raw", "hills_waterlevel.raw", "hills_flow.png", "hills_sediment.png"}
    assert len(shapely.from_geojson((folder / "rivers.geojson").read_text()).geoms) > 20


def test_the_kingdoms(fractile):
    follow(fractile, "kingdoms.md")
    with (TUTORIALS / "crowns.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    names = [text.text for text in ElementTree.parse(fractile.folder / "map.svg").findall(".//{*}text")]
    assert names == [row["Capital"] for row in rows] + [row["Kingdom"].upper() for row in rows]
    with (fractile.folder / "provinces_table.csv").open(encoding="utf-8") as file:
        assert {row["Kingdom"] for row in csv.DictReader(file)} == {row["Kingdom"] for row in rows}


def test_the_planet(fractile):
    follow(fractile, "planet.md")
    assert trimesh.load(fractile.folder / "planet.glb", force="mesh", process=False).is_watertight
    faces = np.split(pixels(fractile.folder / "cube.png")[..., :3], 6, axis=1)
    whiteness = [face[120:136, 120:136].mean() for face in faces]
    assert min(whiteness[2:4]) > 200 > max(whiteness[:2] + whiteness[4:]), "only the poles have ice"
