"""Every function's shader against the CPU, on a real or software GPU, and in Khronos's compiler."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import Fractile
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = (ROOT / "docs" / "functions.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^```\n(.*?)\n```", REFERENCE, re.DOTALL | re.MULTILINE)
MORE = (ROOT / "tests" / "shader_cases.txt").read_text(encoding="utf-8").splitlines()[1:]
UNFIT = re.compile(r"brownian|erode|territories|poisson|raster|\.blend|partition\([^)]*\)\.edge")
CASES = [text for text in EXAMPLES if not UNFIT.search(text)] + MORE
CAPITALS = "x,y,population,flag\n-300,120,10,#f00\n40,260,20,#0f0\n210,-90,,\n-80,-220,40,#00000080\n15.5,3.25,50,#fff\n"

# As the manual states them: a share of the range, a distance in pixels, and a share of a set's samples.
TOLERANCE = 1e-4
BAND = 1e-3
CHAOTIC = 0.02


@pytest.fixture(autouse=True)
def capitals(tmp_path):
    (tmp_path / "capitals.csv").write_text(CAPITALS)


class Sampler:
    """64 by 64 samples of one recipe, unless the flags say otherwise."""

    def __init__(self, fractile, text, flags):
        self.fractile = fractile
        self.flags = ["-e", text, "--time", 0.3, *([] if "--size" in flags else ["--size", 64]), *flags]

    def __call__(self, *more):
        found = np.load(self.fractile.write("render", "a.npy", *self.flags, *more))
        if found.dtype == np.uint8:
            self.flags += ["--dtype", "float32"]
            return self(*more)
        return found

    def placement(self):
        """The x and y of the first sample, and the step."""
        flags = [flag for flag in self.flags if flag not in ("--dtype", "float32")]
        if flags[1].startswith("planet("):
            # Its x and y are in space, so ask a plane instead. A planet's map samples the middles of its pixels.
            flags[1] = "view(span: 360, center: (180 / 64, -180 / 64)); 0"
        axes = [
            self.fractile.write("render", f"{axis}.npy", *flags, "--field", axis, "--dtype", "float64")
            for axis in "xy"
        ]
        x, y = (np.load(axis).ravel() for axis in axes)
        return float(x[0]), float(y[0]), float(x[1] - x[0])

    def around(self):
        """The CPU's samples at the corners of the band around each position."""
        x, y, step = self.placement()
        if "--center" in self.flags:
            index = self.flags.index("--center")
            del self.flags[index : index + 4]
        corners = [(x + east * step, y + north * step) for east in (-BAND, BAND) for north in (-BAND, BAND)]
        return [self("--origin", f"{float(x)!r},{float(y)!r}", "--step", float(step)) for x, y in corners]


def strays(fractile, text, *flags):
    """The share of the GPU's samples that are unlike all of the CPU's within the band."""
    sample = Sampler(fractile, text, flags)
    return share_astray(sample, sample(), sample("--gpu"))


def share_astray(sample, cpu, gpu):
    assert cpu.size >= 4096
    if cpu.dtype == np.int64:
        assert len(np.unique(cpu)) > 1
        return 0 if (cpu == gpu).all() else (np.array([cpu, *sample.around()]) != gpu).all(axis=0).mean()
    finite = cpu[np.isfinite(cpu)]
    room = TOLERANCE * max(np.ptp(finite), 1 if cpu.shape[-1] == 4 else 0) + 1e-6 * np.abs(np.nan_to_num(cpu))

    def outside(near):
        within = (np.fmin.reduce(near) - room <= gpu) & (gpu <= np.fmax.reduce(near) + room)
        return 1 - (within | (np.isnan(near).any(axis=0) & np.isnan(gpu))).mean()

    return outside([cpu]) and outside([cpu, *sample.around()])


@pytest.mark.parametrize("text", CASES)
def test_a_shader_matches_the_cpu(fractile, text):
    assert strays(fractile, text) <= (CHAOTIC if re.search("julia|mandelbrot|repeat", text) else 0)


@pytest.mark.parametrize("center", ["1e9,-1e9", "-123456789012.5,7"])
@pytest.mark.parametrize(
    "text",
    [
        "perlin(30, octaves: 8)",
        "simplex(30, octaves: 4, dims: 3).at(z: y)",
        "value(30, octaves: 3, period: 90)",
        "hillshade(20 * perlin(30, octaves: 3).at(2 * x + 9 * simplex(50), y - 1e7))",
        "diamond_square(64) + midpoint(50, dims: 2)",
        "partition(40, depth: 12)",
        "partition(40, period: 120).level(1)",
        "voronoi(20, dims: 3)",
        "voronoi(20).edge + dots(voronoi(20)) + sin(x) + y % 16",
    ],
)
def test_it_stays_sharp_far_away(fractile, text, center):
    assert strays(fractile, text, "--center", center, "--step", 1.25) == 0


def test_a_far_list_and_a_deep_border_stay_sharp(fractile):
    far = "partition(sites: scatter(20, (5e8, 4e6, 5e8 + 90, 4e6 + 90))).level(1)"
    assert strays(fractile, far) == 0
    assert strays(fractile, "partition(1e9, depth: auto).level(25)", "--center", "3e8,1e8", "--step", 2) == 0


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("perlin(30, octaves: 3) + x / 500", ["--size", "600x300"]),
        ("perlin(30, dims: 3)", ["--size", "32x32x5"]),
        # So many iterations split a tile into runs of a few rows, though these orbits escape at once.
        ("mandelbrot(iterations: 1000000).potential", ["--size", "256x100", "--center", "3,3", "--span", 2]),
        ("perlin(30, octaves: 5)", ["--supersample", 3]),
        ("rgba(0.5 + perlin(30), 1, 0.2, simplex(40))", ["--supersample", 2]),
    ],
)
def test_tiles_volumes_and_supersampling(fractile, text, flags):
    assert strays(fractile, text, *flags) == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["gyroid.frac", "--size", "300x80"],
        ["quaternion.frac", "--size", 96, "--supersample", 2],
        [
            "-e",
            "implicit(x^4 + y^4 + z^4 - 1 - t)",
            "--size",
            64,
            "--time",
            1,
            "--no-shadows",
            "--radius",
            1.4,
        ],
    ],
)
def test_a_solid_looks_as_on_the_cpu(fractile, examples, arguments):
    arguments = [examples / word if str(word).endswith(".frac") else word for word in arguments]
    cpu = Image.open(fractile.write("march", "cpu.png", *arguments))
    gpu = Image.open(fractile.write("march", "gpu.png", *arguments, "--gpu"))
    assert np.std(cpu) > 20
    assert (np.abs(np.asarray(cpu, int) - np.asarray(gpu, int)).max(axis=2) > 2).mean() < 0.01
    assert "fractile:gpu" in gpu.text
    assert "fractile:gpu" not in cpu.text


# What each host declares around a shader. Godot's is read as GLSL ES here, and by Godot in test_godot.py.
ES = "#version 300 es\nprecision highp float;\nprecision highp int;\n"
SHADERTOY = ES + "uniform vec3 iResolution;\nuniform float iTime;\nuniform vec4 iMouse;\nout vec4 colour;\n"
GODOT = ES + "uniform float TIME;\nin vec2 UV;\nout vec4 COLOR;\n"


def compile_with_glslang(folder, target, source):
    called = re.findall(r"^// (\w+)\(p, t, pixel\)", source, re.MULTILINE)
    flags = []
    if target == "glsl":
        calls = " + ".join(f"{name}(vec3(gl_FragCoord), 0.0, 1.0)" for name in called)
        source += f"out vec4 colour;\nvoid main() {{ colour = vec4(float({calls})); }}\n"
    elif target == "hlsl":
        calls = " + ".join(f"{name}(at.xyz, 0, 1)" for name in called)
        source += f"float4 main(float4 at: SV_Position): SV_Target {{ return ({calls}).xxxx; }}\n"
        flags = ["-D", "-V", "-Od", "-e", "main", "-o", folder / "out.spv"]
    elif target == "shadertoy":
        source = SHADERTOY + source + "void main() { mainImage(colour, gl_FragCoord.xy); }\n"
    else:
        assert source.startswith("shader_type canvas_item;\n")
        source = re.sub(r"^(uniform float \w+).*", r"\1;", source.split("\n", 1)[1], flags=re.MULTILINE)
        source = GODOT + source + "void main() { fragment(); }\n"
    (folder / "shader.frag").write_text(source)
    done = subprocess.run(
        ["glslangValidator", "-i", *flags, folder / "shader.frag"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    # Godot refuses to shift a signed number by an unsigned one, which is all that WGSL shifts by.
    assert not re.search(r"(left|right)-shift \(.* int\)", done.stdout)


SCENES = [
    (ROOT / "examples" / f"{name}.frac").read_text(encoding="utf-8")
    for name in ("gyroid", "quaternion", "julia", "graph", "mandelbulb")
]


@pytest.mark.parametrize("text", CASES + SCENES, ids=lambda text: text[:80])
def test_glslang_accepts_a_shader(fractile, text):
    # The pictures wrap the same functions as the GLSL, so they get only the rarer cases.
    for target in ["glsl", "hlsl"] + ([] if text in EXAMPLES else ["shadertoy", "godot"]):
        compile_with_glslang(fractile.folder, target, fractile("shader", "-e", text, "--for", target).stdout)


@pytest.mark.parametrize(
    ("file", "target"), [("a.wgsl", "wgsl"), ("a.GLSL", "glsl"), ("a.hlsl", "hlsl"), ("a.gdshader", "godot")]
)
def test_the_file_name_chooses_the_target(fractile, file, target):
    fractile("shader", "-e", "perlin(9)", "-o", file)
    assert (fractile.folder / file).read_text() == fractile(
        "shader", "-e", "perlin(9)", "--for", target
    ).stdout


def test_with_no_target_the_targets_are_listed(fractile):
    assert "shadertoy" in fractile("shader", "-e", "x", "-o", "a.txt", status=2).stderr


@pytest.mark.parametrize("target", ["glsl", "hlsl"])
def test_two_prefixes_share_a_file(fractile, target):
    text = "param a = 2; a * perlin(9) + partition(9).id % 3"
    first, second = (
        fractile("shader", "-e", text, "--for", target, "--prefix", name).stdout for name in ("static", "v_")
    )
    compile_with_glslang(fractile.folder, target, first + second.replace("#version 330 core", ""))


@pytest.mark.parametrize("target", ["glsl", "hlsl", "shadertoy", "godot"])
def test_names_and_comments_stay_text(fractile, target):
    text = "param float = 1; param a__b = 2; param a_b = 3; param _1 = 4; void = float * x; main = void + a__b * a_b * _1"
    source = fractile("shader", "-e", text, "--for", target, "--field", "(main # */ ; oops \\\n+ 1)").stdout
    assert len(re.findall(r"^(?:uniform )?float \w+_param\b", source, re.MULTILINE)) == 4
    compile_with_glslang(fractile.folder, target, source)


@pytest.mark.parametrize(
    ("macros", "storage"),
    [
        ([], "uniform"),
        (["-DUNITY_VERSION"], "static"),
        (["-DUNITY_VERSION", "-Dfractile_uniforms"], "uniform"),
    ],
)
def test_a_param_keeps_its_value_in_unity(fractile: Fractile, macros: list[str], storage: str) -> None:
    path = fractile.write("shader", "a.hlsl", "-e", "param tall = 7; tall * x")
    source = subprocess.check_output(["glslangValidator", "-E", "-S", "frag", *macros, path], text=True)
    assert re.findall(r"(\w+) float fractile_tall_param = 7", source) == [storage]


@pytest.mark.parametrize("text", [text for text in EXAMPLES if UNFIT.search(text) and "raster" not in text])
def test_what_has_no_shader_is_refused_by_name(fractile, text):
    name = re.search(r"brownian|erode|territories|poisson|\.blend|\.edge", text).group()
    for command in (["shader", "--for", "wgsl"], ["render", "--gpu", "-o", "a.npy"]):
        message = fractile(*command, "-e", text, status=2).stderr
        assert f"`{name}`" in message
        assert "bake it to a texture" in message


def test_a_set_magnified_past_32_bits_is_warned_of(fractile):
    view = ["-e", "mandelbrot()", "--center=-0.75,0.1", "--size", 8, "--gpu", "-o", "a.npy"]
    assert "32 bits" in fractile("render", *view, "--step", 1e-9).stderr
    assert "32 bits" not in fractile("render", *view, "--step", 1e-5).stderr


@pytest.mark.parametrize(
    ("text", "center", "is_unlike"),
    [
        ("julia((-0.8, 0.156)).escape.at(x / 10, y / 10)", "0,0", False),
        ("perlin(30)", "1e9,1e9", False),
        ("exp(x + 200) / exp(y + 200)", "0,0", True),
        ("perlin(30).at(floor(x), floor(y))", "1e9,1e9", True),
        ("hash(floor(x) * 73856093 + floor(y) * 19349663)", "0,0", True),
    ],
)
def test_a_picture_that_32_bits_change_is_warned_of(fractile, text, center, is_unlike):
    done = fractile(
        "render", "-e", text, "--center", center, "--step", 1, "--size", 32, "--gpu", "-o", "a.npy"
    )
    assert ("32 bits" in done.stderr) == is_unlike


def test_a_view_that_no_shader_could_draw_is_refused(fractile):
    text = "view(center: (1e9, 0), span: 200); perlin(30)"
    assert "32 bits" in fractile("shader", "-e", text, "--for", "shadertoy", status=2).stderr


def test_no_adapter_is_a_clear_failure(fractile, monkeypatch):
    monkeypatch.setenv("WGPU_BACKEND", "gl")
    message = fractile("render", "-e", "x", "--gpu", "-o", "a.npy", status=1).stderr
    assert "no GPU was found" in message
    assert not (fractile.folder / "a.npy").exists()


def test_a_long_loop_is_finished_or_reported(fractile):
    """Mesa's software driver gives up on loops, and must not pass that off as an answer."""
    command = [
        fractile.program,
        "render",
        "-e",
        "mandelbrot(iterations: 100000).inside",
        "--center",
        "0,0",
        "--span",
        "0.1",
    ]
    done = subprocess.run(
        [*command, "--size", "8", "--gpu", "-o", "a.npy"],
        cwd=fractile.folder,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "cut a loop short" in done.stderr if done.returncode else np.load(fractile.folder / "a.npy").all()
