// One worker: the engine, and the world that it last checked.

import { expose, transfer } from "comlink";
import type * as fractile from "fractile";
import { Recipe, functions, initSync } from "fractile/manual";

import { type Pair, extent } from "../numbers";
import { inspect, problemOf, read } from "./inspect";
import type { Drawing, Inspection, Problem, Reading, World } from "./world";

let kept: { key: string; recipe: Recipe } | undefined;

async function open({ key, text, seed, params, files }: World): Promise<Recipe> {
  if (kept?.key === key) return kept.recipe;
  const load = async ([name, file]: [string, Blob]) =>
    [name, new Uint8Array(await file.arrayBuffer())] as const;
  const contents = Object.fromEntries(await Promise.all(Object.entries(files).map(load)));
  const recipe = new Recipe(text, { seed, params, files: contents });
  kept?.recipe.free();
  kept = { key, recipe };
  return recipe;
}

async function draw(
  world: World,
  columns: number,
  paint: (recipe: Recipe) => fractile.Arrays["uint8"],
): Promise<Drawing> {
  const [recipe, start] = [await open(world), performance.now()];
  const [pixels, milliseconds] = [paint(recipe), performance.now() - start];
  const image = await createImageBitmap(new ImageData(pixels, columns), { colorSpaceConversion: "none" });
  return transfer({ image, milliseconds }, [image]);
}

function moved<T extends ArrayBufferView<ArrayBuffer>>(array: T): T {
  return transfer(array, [array.buffer]);
}

const engine = {
  start(module: WebAssembly.Module): void {
    initSync({ module });
  },

  functions,

  async inspect(world: World, field: string | undefined, time: number): Promise<Inspection | Problem> {
    try {
      return inspect(await open(world), field, time);
    } catch (error) {
      return problemOf(error);
    }
  },

  async read(world: World, point: Pair, options: fractile.QueryOptions): Promise<Reading[]> {
    return read(await open(world), point, options);
  },

  async extent(world: World, options: fractile.GridOptions): Promise<Pair> {
    return extent((await open(world)).render({ ...options, dtype: "float64" }));
  },

  async heights(world: World, options: fractile.GridOptions): Promise<fractile.Arrays["float32"]> {
    return moved((await open(world)).render({ ...options, dtype: "float32" }));
  },

  async picture(world: World, options: fractile.PictureOptions): Promise<Drawing> {
    return draw(world, options.size[0], (recipe) => recipe.picture(options));
  },

  async march(
    world: World,
    options: fractile.MarchOptions & { window: fractile.PictureWindow },
  ): Promise<Drawing> {
    return draw(world, options.window[2], (recipe) => recipe.march(options));
  },

  async marchPng(world: World, options: fractile.MarchOptions): Promise<fractile.Bytes> {
    return moved((await open(world)).marchPng(options));
  },

  async solidMesh(world: World, options: fractile.SolidMeshOptions): Promise<fractile.Bytes> {
    return moved((await open(world)).solidMesh(options));
  },

  async shader(world: World, options: fractile.ShaderOptions): Promise<string> {
    return (await open(world)).shader(options);
  },

  async png(world: World, options: fractile.PictureOptions): Promise<fractile.Bytes> {
    return moved((await open(world)).png(options));
  },

  async glb(world: World, options: fractile.MeshOptions): Promise<fractile.Bytes> {
    return moved((await open(world)).glb(options));
  },

  async polygons(
    world: World,
    format: "svg" | "geojson",
    options: fractile.PolygonOptions,
  ): Promise<fractile.Bytes> {
    return moved((await open(world))[format](options));
  },
};

export type Engine = typeof engine;

expose(engine);
