// The npm package gives the hashes that crates/fractile/tests/recipes/pinned pins, of the same grids and files.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "@playwright/test";
import { type Dtype, type GridOptions, Recipe } from "fractile";
import { PNG } from "pngjs";

import { ROOT } from "./playground";

const PINS = join(ROOT, "crates/fractile/tests/recipes");

type Height = (column: number, row: number) => number;

function heights(columns: number, rows: number, height: Height) {
  return Array.from({ length: columns * rows }, (_, at) => height(at % columns, Math.floor(at / columns)));
}

function png(width: number, height: number, grey: Height) {
  const data = Buffer.from(heights(width, height, grey).flatMap((level) => [level, level, level, 255]));
  return PNG.sync.write(Object.assign(new PNG({ width, height }), { data }));
}

function npy(columns: number, rows: number, height: Height) {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${rows}, ${columns})}\n`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, "latin1"),
    new Uint8Array(new Float64Array(heights(columns, rows, height)).buffer),
  ]);
}

const files = {
  "capitals.csv": "x,y,Population\n-300,120,10\n40,260,20\n210,-90,\n-80,-220,40\n15.5,3.25,50\n",
  "square.csv": "x,y\n2,2\n8,2\n2,8\n8,8\n",
  "bowl.npy": npy(9, 9, (column, row) => column ** 2 + 2 * row ** 2),
  "island.png": png(17, 11, (column, row) => 255 - 9 * Math.abs(column - 7) - 3 * (row - 4) ** 2),
  "holed.npy": npy(5, 5, (column, row) => (column === 2 && row === 2 ? NaN : column + 1)),
  "degrees.asc": `ncols 5\nnrows 5\nxllcenter 8\nyllcenter 46\ncellsize 0.03125\n${heights(5, 5, (column, row) => column * row).join(" ")}`,
};

function grids(text: string): GridOptions[] {
  const { center, span } = new Recipe(text, { files }).view();
  const step = span / 64;
  return [
    { size: [71, 67], origin: [center[0] - 32 * step, center[1] + 32 * step], step, offset: [-3, -2] },
    { size: [69, 9, 2], origin: [-1e9 - 0.1, 7e5, 0.3], step: 0.37 * step, offset: [-40, 1000], time: 1.3 },
  ];
}

/** Four words for each sample: a colour from alpha to red, or else the narrow form and then the wide. */
function words(recipe: Recipe, grid: GridOptions): number[] {
  const render = (dtype: Dtype) => [...new Uint32Array(recipe.render({ ...grid, dtype }).buffer)];
  const { kind } = recipe.describe();
  if (kind === "colour") return render("float32").map((_, at, channels) => channels[at ^ 3]);
  const narrow = kind === "number" ? render("float32").flatMap((word) => [word, 0]) : render("int64");
  const wide = render("float64");
  return wide.flatMap((_, at) => (at % 2 ? [] : [narrow[at], narrow[at + 1], wide[at], wide[at + 1]]));
}

/** 64-bit FNV-1a. */
function hash(text: string) {
  const recipe = new Recipe(text, { seed: 2n ** 64n - 7n, files });
  const bytes = new Uint8Array(new Uint32Array(grids(text).flatMap((grid) => words(recipe, grid))).buffer);
  const mix = (hash: bigint, byte: number) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return bytes.reduce(mix, 0xcbf29ce484222325n).toString(16).padStart(16, "0");
}

for (const [file, recipeOf] of Object.entries({
  "pinned.txt": (text: string) => text,
  "pinned_examples.txt": (name: string) =>
    readFileSync(join(PINS, "pinned_examples", `${name}.frac`), "utf8"),
})) {
  test(`wasm gives the hashes in ${file}`, () => {
    const lines = readFileSync(join(PINS, file), "utf8").trimEnd().split("\n");
    const labels = lines.map((line) => line.slice(line.indexOf(" ") + 1));
    expect(labels.map((label) => `${hash(recipeOf(label))} ${label}`)).toEqual(lines);
  });
}
