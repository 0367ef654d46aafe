"""`query`, `sites`, the built-in reference, and how every command fails."""

import os
import re
import signal
import subprocess
import time

import numpy as np
import pytest
from conftest import Fractile
from PIL import Image


def test_query_prints_each_kind_of_field(fractile):
    recipe = 'h = x / 3; r = classes(z); c = "#10203040"'
    fields = ["--field", "h", "--field", "r", "--field", "c", "--field", "-max(x, y)"]
    printed = fractile("query", "-e", recipe, "--at", "-1,1e300,2", "--at", "nan,0.1", *fields).stdout
    assert printed.splitlines() == [
        'x,y,z,h,r,c,"\'-max(x, y)"',
        "-1,1e300,2,-0.3333333333333333,2,#10203040,-1e300",
        "NaN,0.1,0,NaN,0,#10203040,NaN",
    ]


def test_query_equals_render(fractile, examples):
    view = ["--origin", "-3000,900", "--step", "37.3", "--size", "30x20"]
    places = [(-3000 + column * 37.3, 900 - row * 37.3) for row in range(20) for column in range(30)]
    (fractile.folder / "p.csv").write_text(
        "Y;X\n" + "".join(f"{y!r};{x!r}\n".replace(".", ",") for x, y in places)
    )
    atlas = examples / "atlas.frac"
    fields = ["--field", "height", "--field", "countries", "--field", "map"]
    rows = fractile.rows("query", atlas, "--points", "p.csv", "--step", "37.3", *fields)

    def render(*flags):
        return np.load(fractile.write("render", "a.npy", atlas, *view, *flags))

    assert [float(row["height"]) for row in rows] == render(
        "--field", "height", "--dtype", "float64"
    ).ravel().tolist()
    assert [int(row["countries"]) for row in rows] == render("--field", "countries").ravel().tolist()
    assert "".join(row["map"][1:] for row in rows) == render().tobytes().hex()


def test_each_sites_parent_is_the_nearest_in_the_layer_above(fractile):
    def sites(level, bounds):
        return fractile.rows("sites", "-e", "r = partition(100); x", "--level", level, "--bounds", bounds)

    roots, children = sites(0, "-500,-500,500,500"), sites(1, "-200,-200,200,200")
    assert (len(roots), len(children), {root["parent"] for root in roots}) == (100, 64, {""})
    for child in children:
        gaps = [np.hypot(*(float(root[axis]) - float(child[axis]) for axis in "xy")) for root in roots]
        assert child["parent"] == roots[np.argmin(gaps)]["id"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_paths_are_relative_to_the_recipe_in_any_encoding(fractile, encoding):
    (fractile.folder / "maps").mkdir()
    (fractile.folder / "maps/St\u00e4dte.csv").write_text("lat,lon\n0,0\n1,9\n", encoding=encoding)
    (fractile.folder / "maps/a.frac").write_text(
        'r = voronoi(sites: sites("St\u00e4dte.csv"))', encoding=encoding
    )
    assert fractile.rows("query", "maps/a.frac", "--at", "8,0") == [{"x": "8", "y": "0", "r": "1"}]


def test_every_example_is_built_in_and_draws(fractile, examples):
    names = [line.split()[0] for line in fractile("examples").stdout.splitlines()]
    assert sorted(names) == sorted(path.stem for path in examples.glob("*.frac"))
    for name in names:
        text = fractile("examples", name).stdout
        assert text == (examples / f"{name}.frac").read_text(encoding="utf-8")
        picture = Image.open(fractile.write("render", "a.png", "-e", text, "--size", "48"))
        assert len(np.unique(np.array(picture))) > 4, name


def test_functions_and_completions_are_printed(fractile):
    assert "perlin(size, octaves: 1" in fractile("functions", "perlin").stdout
    assert fractile("functions", "blend").stdout == fractile("functions", ".blend").stdout
    assert "'perlin'" in fractile("functions", "prelin", status=2).stderr
    assert "--supersample" in fractile("completions", "bash").stdout


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("render -e hieght", "unknown name"),
        ("render lost.frac", "cannot read lost.frac"),
        ("render island", "`fractile examples island > island.frac`"),
        ("render -e x --set a=1,b=2", "a `--set` of its own"),
        ("render -e x --seeds 12", "as in 1..12"),
        ("render -e classes(z).edge", "`abs(implicit(f - n))`"),
        ("render -e classes(x).site_x", "classes have no sites"),
        ("render -e x --size 0x5", "from 1 to"),
        ("render -e x --size 1000000x1000000", "limit"),
        ("render -e x --size 9x9x9", "volume"),
        ("render -e x --span 0", "above 0"),
        ("render -e x --center 1,nan", "finite"),
        ("render -e x --origin 0,0 --center 0,0", "cannot be used with"),
        ("render -e x --set a=1", "no param `a`"),
        ("render -e x --field h", "unknown name `h`"),
        ("render -e x --range 2,1", "below"),
        ("render -e x --supersample 99", "from 1 to 16"),
        ("render -e x --seeds 0..99999", "at most"),
        ("render -e x --seed 18446744073709551616", "64 bits"),
        ("render -e 0/0", "no finite sample"),
        ("render -e partition(9,depth:999)", "from 0 to 40"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_the_old_output(fractile, arguments, expected):
    (fractile.folder / "a.png").write_text("old")
    assert expected in fractile(*arguments.split(), "-o", "a.png", status=2).stderr
    assert {path.name: path.read_text() for path in fractile.folder.iterdir()} == {"a.png": "old"}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("render -e x -o a.jpg", ".png"),
        ("render -e x -o lost/a.png", "no folder lost"),
        ("render -e t --frames 2 --fps 60 -o a.gif", "APNG"),
        ("query -e pixel --at 0,0", "--step"),
        ("query -e h=x;(h+pixel)*2 --at 0,0", "`(h+pixel)*2` depends on `pixel`"),
        ("sites -e x --bounds 0,0,1,1", "`x` is a number, and the recipe has no regions"),
        ("sites -e partition(1) --bounds 0,0,1e9,1e9", "bounds"),
        ("regions -e partition(9) --label name -o a.svg", "no column `name`"),
        ("regions -e partition(9) --size 9 --lonlat 0,0,9,99 -o a.geojson", "latitude"),
    ],
)
def test_a_refused_request_prints_and_writes_nothing(fractile, arguments, expected):
    done = fractile(*arguments.split(), status=2)
    assert expected in done.stderr
    assert (done.stdout, list(fractile.folder.iterdir())) == ("", [])


def test_a_picture_is_no_recipe(fractile):
    fractile.write("render", "a.png", "-e", "perlin(9)", "--size", 8)
    assert "a.png is not text" in fractile("render", "a.png", "-o", "b.png", status=2).stderr


def test_a_recipe_from_the_playground_tells_of_its_tuning(fractile):
    (fractile.folder / "a.frac").write_text("param a = 1\na\n\n# As it was tuned: --seed 3 --set a=2\n")
    done = fractile("query", "a.frac", "--at", "0,0")
    assert (done.stdout.split()[1], done.stderr.endswith("add --seed 3 --set a=2\n")) == ("0,0,1", True)
    assert fractile("query", "a.frac", "--at", "0,0", "--set", "a=2").stderr == ""


def test_sites_are_those_of_the_view_by_default(fractile):
    recipe = ["sites", "-e", "view(center: (50, 0), span: 40); voronoi(10)"]
    assert fractile.rows(*recipe) == fractile.rows(*recipe, "--bounds", "30,-20,70,20") != []


def test_sites_says_that_where_removes_none(fractile: Fractile) -> None:
    assert "`.where`" in fractile("sites", "-e", "voronoi(100).where(0)").stderr
    assert fractile("sites", "-e", "voronoi(100)").stderr == ""


def test_a_missing_file_matters_only_to_the_fields_that_read_it(fractile: Fractile) -> None:
    command = ["query", "-e", 'land = raster("lost.tif"); sea = x', "--at", "3,0", "--field"]
    assert fractile.rows(*command, "sea") == [{"x": "3", "y": "0", "sea": "3"}]
    assert "cannot read lost.tif" in fractile(*command, "land + sea", status=2).stderr


def test_a_huge_recipe_is_refused(fractile):
    (fractile.folder / "a.frac").write_text("x + " * 2_500_000)
    assert "limit" in fractile("query", "a.frac", "--at", "0,0", status=2).stderr


@pytest.mark.posix
@pytest.mark.parametrize("name", ["a.png", "a.npy", "a.gif", "a.tif", "a.exr", "a.r16"])
def test_a_write_that_fails_exits_with_1_and_leaves_the_old_output(fractile, name):
    (fractile.folder / name).write_text("old")
    command = [
        "sh",
        "-c",
        'ulimit -f 8; exec "$@"',
        "sh",
        fractile.program,
        "render",
        "-e",
        "perlin(9)",
        "-o",
        name,
    ]
    done = subprocess.run(command, cwd=fractile.folder, capture_output=True, text=True, check=False)
    assert (done.returncode, f"cannot write {name}" in done.stderr) == (1, True)
    assert {path.name: path.read_text() for path in fractile.folder.iterdir()} == {name: "old"}


@pytest.mark.posix
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_leaves_the_old_output(fractile):
    (fractile.folder / "a.png").write_text("old")
    terminal, its_stderr = os.openpty()
    command = [fractile.program, "render", "-e", "partition(999)", "--size", "60000", "-o", "a.png"]
    # A shell's background jobs ignore Ctrl-C, and the command would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, cwd=fractile.folder, stderr=its_stderr, env={"TERM": "xterm"}) as process:
        os.close(its_stderr)
        shown, deadline = b"", time.monotonic() + 120
        while not re.search(rb"[1-9]\d*%", shown) and time.monotonic() < deadline:
            shown += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        while b"interrupted" not in shown:
            shown += os.read(terminal, 4096)
    assert (process.returncode, b"rendering [" in shown) == (130, True)
    assert {path.name: path.read_text() for path in fractile.folder.iterdir()} == {"a.png": "old"}


@pytest.mark.parametrize(
    "command",
    [
        "shader a.frac --for glsl -o a.frac",
        "shader a.frac --for glsl -o ./folder/../a.frac",
        "render b.frac -o land.png",
        "measure land.png --plot land.png",
        "export b.frac --for unreal --size 127 --name land -o .",
        "regions c.frac -o towns.json",
    ],
)
def test_no_command_replaces_a_file_that_it_reads(fractile, command):
    folder = fractile.folder
    fractile.write("render", "land.png", "-e", "perlin(9)", "--size", 128)
    texts = {
        "a.frac": "x",
        "b.frac": 'raster("land.png")',
        "c.frac": 'voronoi(sites: sites("towns.json"))',
        "towns.json": "x,y\n1,2\n3,5",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    (folder / "folder").mkdir()
    assert "this command reads it" in fractile(*command.split(), status=2).stderr
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


def test_a_dash_is_no_files_name(fractile):
    shader = ["shader", "-e", "x", "--for", "glsl"]
    assert fractile(*shader, "-o", "-").stdout == fractile(*shader).stdout
    assert "standard output" in fractile("export", "-e", "x", "--for", "unity", "-o", "-", status=2).stderr
    assert list(fractile.folder.iterdir()) == []


def test_a_run_of_seeds_may_cross_zero(fractile):
    sheets = [
        np.array(
            Image.open(fractile.write("render", "a.png", "-e", "perlin(9)", "--size", 8, "--seeds", seeds))
        )
        for seeds in ("-2..2", "-2,-1,0,1,2")
    ]
    assert np.array_equal(*sheets)


def test_a_column_of_text_blames_the_cell_that_is_no_number(fractile):
    (fractile.folder / "a.csv").write_text('x,y,people\n1,2,"81,000"\n3,5,unknown')
    recipe = 'voronoi(sites: sites("a.csv")).column("people")'
    assert 'site 1 has "unknown"' in fractile("query", "-e", recipe, "--at", "0,0", status=2).stderr


WARNED = "height = t + perlin(100, hurst: 0.5)"


@pytest.mark.parametrize(
    "command",
    [
        "render --size 8 --seeds 1..3 -o a.png",
        "render --size 8 --frames 3 -o a.gif",
        "march --size 8 --frames 2 -o a.gif",
        "mesh --size 8 -o a.glb",
        "export --for unity --size 33 -o out",
        "tiles --max-zoom 0 --tile-size 64 -o a.pmtiles",
        "shader --for wgsl",
        "query --at 1,2",
        "measure --size 128",
    ],
)
def test_a_recipes_warning_and_an_expressions_are_each_shown_once(fractile, command):
    arguments = [*command.split(), "-e", WARNED, "--field", "height + z + simplex(9, hurst: 0.5)"]
    shown = fractile(*arguments).stderr
    assert len(re.findall("^warning: .*hurst.* no effect", shown, re.MULTILINE)) == 2, shown
    assert WARNED in shown and "simplex(9, hurst: 0.5)" in shown
    assert fractile(*arguments, "--quiet").stderr == ""
