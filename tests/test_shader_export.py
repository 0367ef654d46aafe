"""The shaders that people paste, run by OpenGL and compared with the CPU.

They are written from the recipe's own functions and names, so they are other code than `--gpu` runs. The HLSL gets to
OpenGL through Khronos's compiler and SPIRV-Cross.
"""

import random
import re
import subprocess
import sys

import moderngl
import numpy as np
import pytest
from conftest import ROOT
from test_shaders import CAPITALS, CASES, CHAOTIC, EXAMPLES, Sampler, share_astray

CORNERS = "#version 330 core\nvoid main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }"


@pytest.fixture(scope="module")
def opengl():
    context = moderngl.create_context(
        standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {})
    )
    yield context
    context.release()


def fragment_shader(folder, target, source, place, step, is_id):
    """GLSL that writes the bits of the field at each pixel."""
    name = re.search(r"^// (\w+)\(p, t, pixel\)", source, re.MULTILINE).group(1)
    arguments = f"({place[0]!r} + (at.x - 0.5) * {step!r}, {place[1]!r} - (at.y - 0.5) * {step!r}, 0.0), 0.3, {step!r}"
    if target == "glsl":
        value = f"{name}(vec3{arguments})"
        bits = f"uvec4({value}, 0u, 0u)" if is_id else f"floatBitsToUint(vec4({value}))"
        return f"{source}out uvec4 bits;\nvoid main() {{ vec4 at = gl_FragCoord; bits = {bits}; }}\n"
    value = f"{name}(float3{arguments})"
    bits = f"uint4({value}, 0, 0)" if is_id else f"asuint((float4)({value}))"
    (folder / "a.frag").write_text(
        f"{source}uint4 main(float4 at: SV_Position): SV_Target {{ return {bits}; }}\n"
    )
    compiler = [
        "glslangValidator",
        "-D",
        "-V",
        "-Od",
        "-DUNITY_VERSION",
        "-e",
        "main",
        "a.frag",
        "-o",
        "a.spv",
    ]
    done = subprocess.run(compiler, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    return subprocess.check_output(["spirv-cross", "--version", "330", "a.spv"], cwd=folder, text=True)


def strays(opengl, fractile, text, target):
    """The share of the shader's samples that are unlike the CPU's, and the shader."""
    (fractile.folder / "capitals.csv").write_text(CAPITALS)
    sample = Sampler(fractile, text, [])
    cpu, (x, y, step) = sample(), sample.placement()
    source = fractile("shader", "-e", text, "--for", target).stdout
    fragment = fragment_shader(fractile.folder, target, source, (x, y), step, cpu.dtype == np.int64)
    program = opengl.program(vertex_shader=CORNERS, fragment_shader=fragment)
    screen = opengl.framebuffer([opengl.texture((64, 64), 4, dtype="u4")])
    screen.use()
    opengl.vertex_array(program, []).render(vertices=3)
    bits = np.frombuffer(screen.read(components=4, dtype="u4"), np.uint32).reshape(64, 64, 4)
    found = bits.view(np.int64)[..., 0] if cpu.dtype == np.int64 else bits.view(np.float32)
    return share_astray(sample, cpu, found if found.ndim == cpu.ndim else found[..., 0]), source


@pytest.mark.parametrize("text", CASES, ids=lambda text: text[:80])
def test_a_pasted_shader_matches_the_cpu(opengl, fractile, text):
    allowed = CHAOTIC if re.search("julia|mandelbrot|repeat", text) else 0
    for target in ["glsl"] + ([] if text in EXAMPLES else ["hlsl"]):
        assert strays(opengl, fractile, text, target)[0] <= allowed


@pytest.mark.parametrize("name", ["wall", "hexes", "voxels", "cracks", "skyline", "marble"])
def test_an_example_keeps_its_names_and_its_picture(opengl, fractile, name):
    text = (ROOT / "examples" / f"{name}.frac").read_text(encoding="utf-8")
    share, source = strays(opengl, fractile, text, "glsl")
    assert share <= 0.002
    assert name != "wall" or source.count("\n") < 700
    variables = re.findall(
        r"^ +\w+ (\w+) = (?!\w+_parts\.|fractile_\1\()", source.split("---- The recipe ----")[1], re.MULTILINE
    )
    own = [variable for variable in variables if re.search(rf"^{variable} +=", text, re.MULTILINE)]
    assert len(own) == len(set(own)) >= 2


class RandomRecipe:
    """Smooth recipes that mix functions, blocks, vectors, loops and moves in every way."""

    def __init__(self, seed):
        self.choice = random.Random(seed).choice
        self.numbers, self.vectors, self.functions, self.lines = (
            ["x", "y", "k"],
            ["(x, y)"],
            [],
            ["view(span: 4)", "param k = 0.7"],
        )
        for index in range(7):
            self.choice([self.define_number, self.define_number, self.define_vector, self.define_function])(
                index
            )
        self.lines.append(
            f"last = {' + '.join(self.numbers[2:])} + length({self.vectors[-1]}) + {self.number(3)}"
        )

    def define_number(self, index):
        self.lines.append(f"n{index} = {self.number(3)} + 0.{index + 1} * x")
        self.numbers.append(f"n{index}")

    def define_vector(self, index):
        self.lines.append(f"w{index} = {self.vector(3)}")
        self.vectors.append(f"w{index}")

    def define_function(self, index):
        outer = self.numbers, self.vectors
        self.numbers, self.vectors = [*self.numbers, "a", "a"], [*self.vectors, "q", "q"]
        local = self.number(2)
        self.numbers.append("own")
        self.lines.append(f"fn f{index}(q, a) = {{ own = {local}; 0.5 * sin({self.vector(2)} + own) }}")
        self.numbers, self.vectors = outer
        self.functions.append(f"f{index}")

    def number(self, depth):
        if depth == 0:
            return self.choice([*self.numbers, "0.4"])
        forms = [
            "sin(N)",
            "(N + N)",
            "smin(N, N, 0.5)",
            "V.y",
            "0.3 * length(V)",
            "perlin(3).at(V)",
            "(N).at(0.5 * V)",
        ]
        forms += [
            "mix(N, N, 0.3)",
            "(N).at(y: N)",
            "blur(N, 0.2, samples: 4)",
            "curve(N, ((0, 0), (1, k), (3, 1)))",
            "ramp(sin(N), 'gray').r",
        ]
        return self.filled(self.choice(forms), depth)

    def vector(self, depth):
        if depth == 0:
            return self.choice(self.vectors)
        forms = [
            "(N, N)",
            "(V + V)",
            "(V * sin(N))",
            "cos(V)",
            "rotate(V, 0.6)",
            "V.yx",
            "V.at(y, x)",
            "max(V, N)",
        ]
        forms += [
            form.format(name)
            for name in self.functions
            for form in ("{}(V, N)", "{}(V, 2)", "repeat(3, V, {})")
        ]
        return self.filled(self.choice(forms), depth)

    def filled(self, form, depth):
        return re.sub(
            "[NV]",
            lambda kind: (self.number if kind[0] == "N" else self.vector)(self.choice(range(depth))),
            form,
        )


@pytest.mark.parametrize("seed", range(40))
def test_a_random_recipe_keeps_its_shape_and_its_values(opengl, fractile, seed):
    share, source = strays(
        opengl, fractile, "\n".join(RandomRecipe(seed).lines), "hlsl" if seed % 4 == 0 else "glsl"
    )
    assert share == 0
    # A shader that had fallen back to one plain function would have no names.
    assert " last = " in source
