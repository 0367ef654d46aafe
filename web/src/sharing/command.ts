// The command line that draws what the stage shows.

import { type Scene, mode } from "../scene";
import { grid, pictureOptions } from "../stage/map";
import { marchOptions } from "../stage/march";
import { size } from "../stage/surface";
import { worldFlags } from "./tuning";

export const RECIPE_FILE = "world.frac";

/** One word for sh, bash, zsh or fish. A terminal acts on control characters even in quotes, so they become spaces. */
function quoted(text: string): string {
  return `'${text.replace(/[^\P{Cc}\n]/gu, " ").replace(/['\\]/g, "'\\$&'")}'`;
}

function mapFlags(scene: Scene): string[] | undefined {
  const options = grid.value && pictureOptions(scene, grid.value);
  if (!options) return undefined;
  const { size, step, offset, time, range } = options;
  return [
    ...(scene.field.name === scene.output ? [] : [`--field ${scene.field.name}`]),
    `--size ${size.join("x")} --origin 0,0 --step ${String(step)} --offset ${offset.join()}`,
    ...(time ? [`--time ${String(time)}`] : []),
    ...(range ? [`--range ${String(range)}`] : []),
  ];
}

function marchFlags(scene: Scene): string[] {
  const { field = "", orbit, zoom, time } = marchOptions(scene, size.value);
  const camera = `--size ${size.value.join("x")} --orbit ${orbit.join()} --zoom ${String(zoom)}`;
  return [`--field ${field}`, camera, ...(time ? [`--time ${String(time)}`] : [])];
}

/** The command with the recipe in it, and the one that reads the downloaded recipe. */
export function commands(scene: Scene): { whole: string; short: string } | undefined {
  const [verb, flags] = mode.value === "march" ? ["march", marchFlags(scene)] : ["render", mapFlags(scene)];
  const command = (recipe: string): string =>
    ["fractile", verb, recipe, ...worldFlags(scene.world), ...(flags ?? []), "-o world.png"].join(" ");
  return flags && { whole: command(`-e ${quoted(scene.world.text)}`), short: command(RECIPE_FILE) };
}
