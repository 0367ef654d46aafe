// `fractile shader --for shadertoy`, drawn by WebGL2 as Shadertoy draws it, against the CPU's picture.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { type Page, type TestInfo, expect, test } from "@playwright/test";
import { PNG } from "pngjs";

import { FRACTILE, ROOT } from "./playground";

const [WIDTH, HEIGHT, TIME] = [80, 56, 0.3];

/** Each is a recipe on one line, after a heading. */
const CASES = readFileSync(join(ROOT, "tests/shader_cases.txt"), "utf8").trim().split("\n").slice(1);

/** The RGBA bytes of a shader's picture, bottom row first. */
function draw(page: Page, shader: string) {
  const fragment = `#version 300 es
    precision highp float;
    precision highp int;
    uniform vec3 iResolution;
    uniform float iTime;
    uniform vec4 iMouse;
    out vec4 colour;
    ${shader}
    void main() { mainImage(colour, gl_FragCoord.xy); }`;
  const vertex = `#version 300 es
    void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`;
  return page.evaluate(
    ({ vertex, fragment, width, height, time }) => {
      const gl = new OffscreenCanvas(width, height).getContext("webgl2", { antialias: false });
      if (!gl) throw new Error("this browser has no WebGL2");
      const program = gl.createProgram();
      for (const [stage, source] of [
        [gl.VERTEX_SHADER, vertex],
        [gl.FRAGMENT_SHADER, fragment],
      ] as const) {
        const compiled = gl.createShader(stage);
        if (!compiled) throw new Error("the context is lost");
        gl.shaderSource(compiled, source);
        gl.compileShader(compiled);
        if (!gl.getShaderParameter(compiled, gl.COMPILE_STATUS))
          throw new Error(gl.getShaderInfoLog(compiled) ?? "");
        gl.attachShader(program, compiled);
      }
      gl.linkProgram(program);
      gl.useProgram(program);
      gl.uniform3f(gl.getUniformLocation(program, "iResolution"), width, height, 1);
      gl.uniform1f(gl.getUniformLocation(program, "iTime"), time);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      const bytes = new Uint8Array(4 * width * height);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return [...bytes];
    },
    { vertex, fragment, width: WIDTH, height: HEIGHT, time: TIME },
  );
}

/** The share of the pixels in which the shader is more than two levels from what `command` draws. */
async function strays(
  page: Page,
  { outputDir: cwd }: TestInfo,
  command: string,
  recipe: string[],
  shader?: string,
) {
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "capitals.csv"), "x,y,flag\n-300,120,#f00\n40,260,#0f0\n210,-90,\n");
  const fractile = (...words: string[]) =>
    execFileSync(FRACTILE, [...words, ...recipe, "--seed=7", `--time=${TIME}`, "-q"], {
      cwd,
      encoding: "utf8",
    });
  // A planet's map samples the middles of its pixels, and Shadertoy their corners, as on a plane.
  const corner = [`--origin=-180,${(180 * HEIGHT) / WIDTH}`, `--step=${360 / WIDTH}`];
  const view = recipe.some((word) => word.startsWith("planet(")) ? corner : [];
  fractile(command, `--size=${WIDTH}x${HEIGHT}`, ...view, "-o", "cpu.png");
  const cpu = PNG.sync.read(readFileSync(join(cwd, "cpu.png"))).data;
  expect(new Set(cpu).size).toBeGreaterThan(1);
  const drawn = await draw(page, shader ?? fractile("shader", "--for", "shadertoy"));
  let count = 0;
  for (let row = 0; row < HEIGHT; row++) {
    for (let column = 0; column < WIDTH; column++) {
      const [ours, theirs] = [HEIGHT - 1 - row, row].map((line) => 4 * (line * WIDTH + column));
      if ([0, 1, 2, 3].some((channel) => Math.abs(drawn[ours + channel] - cpu[theirs + channel]) > 2))
        count++;
    }
  }
  return count / (WIDTH * HEIGHT);
}

// A number without a range has no agreed greys, so these get a ramp.
const UNBOUNDED = /^(dx|julia|mandelbrot|voronoi\(sites: scatter)/;

for (const text of CASES) {
  test(`Shadertoy draws ${text}`, async ({ page }, info) => {
    const recipe = UNBOUNDED.test(text) ? `ramp(log(1e-3 + abs(${text})), "turbo", -7, 4)` : text;
    expect(await strays(page, info, "render", ["-e", recipe])).toBeLessThan(0.005);
  });
}

for (const [name, command, share] of [
  ["borders", "render", 0.005],
  ["graph", "render", 0.005],
  // Its 600 iterations magnify any rounding near the set.
  ["julia", "render", 0.03],
  ["gyroid", "march", 0.01],
  ["quaternion", "march", 0.01],
] as const) {
  test(`Shadertoy draws the example ${name}`, async ({ page }, info) => {
    expect(await strays(page, info, command, [join(ROOT, "examples", `${name}.frac`)])).toBeLessThan(share);
  });
}

test("a param that is changed in the shader draws what `--set` does", async ({ page }, info) => {
  const recipe = ["-e", 'param warp = 5; ramp(perlin(60).at(x + warp * simplex(90), y), "magma")'];
  const shader = execFileSync(FRACTILE, ["shader", ...recipe, "--seed=7", "--for=shadertoy"], {
    encoding: "utf8",
  });
  const changed = [...recipe, "--set=warp=40"];
  expect(await strays(page, info, "render", changed, shader)).toBeGreaterThan(0.5);
  expect(
    await strays(page, info, "render", changed, shader.replace("warp_param = 5.0", "warp_param = 40.0")),
  ).toBe(0);
});
