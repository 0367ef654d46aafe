// The recipe that a worker has checked, which it keeps for its next job.

import type { Param, RefusedRecipe } from "fractile";
import { Recipe } from "fractile/manual";

import type { Settings } from "../work/work";
import { type World, keyOf } from "./world";

/** `plain` has no settings. Worlds are made from it, so that a slider reads no file again. */
let kept: { source: string; plain: Recipe | undefined; key?: string; tuned?: Recipe } | undefined;

async function check(world: World, params: Settings): Promise<Recipe> {
  const load = async ([name, file]: [string, Blob]) =>
    [name, new Uint8Array(await file.arrayBuffer())] as const;
  const files = Object.fromEntries(await Promise.all(Object.entries(world.files).map(load)));
  return new Recipe(world.text, { seed: world.seed, params, files, projection: world.projection });
}

/** The recipe of a world. It is freed when another is opened. */
export async function open(world: World): Promise<Recipe> {
  const [source, key] = [keyOf({ ...world, seed: 0n, params: {}, projection: undefined }), keyOf(world)];
  if (kept?.tuned && kept.key === key) return kept.tuned;
  if (kept?.source !== source) {
    kept?.plain?.free();
    kept?.tuned?.free();
    kept = undefined;
    // A recipe may work only with its settings.
    const plain = await check({ ...world, projection: undefined }, {}).catch((error: unknown) => {
      if (Object.keys(world.params).length === 0 || error instanceof WebAssembly.RuntimeError) throw error;
      return undefined;
    });
    kept = { source, plain };
  }
  const tuned =
    kept.plain?.with({ seed: world.seed, params: world.params, projection: world.projection }) ??
    (await check(world, world.params));
  kept.tuned?.free();
  kept = { ...kept, key, tuned };
  return tuned;
}

/** The params that a refusal lists. */
export function paramsOf(error: unknown): Param[] | undefined {
  return (error as Partial<RefusedRecipe>).params ?? undefined;
}

/** Opens a world. If that fails, it tries again with its settings held to what the text allows. */
export async function openFitted(asked: World): Promise<{ world: World; recipe: Recipe }> {
  try {
    return { world: asked, recipe: await open(asked) };
  } catch (error) {
    const set = paramsOf(error)?.filter(({ name }) => Object.hasOwn(asked.params, name));
    if (!set) throw error;
    const params = Object.fromEntries(set.map(({ name, value, choices }) => [name, choices[value] ?? value]));
    const world = { ...asked, params };
    if (keyOf(world) === keyOf(asked)) throw error;
    return { world, recipe: await open(world) };
  }
}
