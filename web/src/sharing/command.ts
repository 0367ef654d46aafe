// The command line that draws what the stage shows.

import type { MarchOptions, PictureOptions } from "fractile";

import type { Scene } from "../scene";
import type { Grid } from "../stage/grid";
import { shotOf } from "./shot";
import { worldFlags } from "./tuning";

export const RECIPE_FILE = "world.frac";

/** One word for sh, bash, zsh or fish. A terminal acts on control characters even in quotes, so they become spaces. */
function quoted(text: string): string {
  return `'${text.replace(/[^\P{Cc}\n]/gu, " ").replace(/['\\]/g, "'\\$&'")}'`;
}

/** A flag, or nothing if it has no value. */
function flag(name: string, value: string | number | readonly number[] | undefined): string[] {
  if (value === undefined) return [];
  return [`--${name} ${/^[\p{L}\p{N}_.,+-]+$/u.test(String(value)) ? String(value) : quoted(String(value))}`];
}

function renderFlags(
  { field, size, step, offset, time, range }: PictureOptions & Grid,
  output: string,
): string[] {
  return [
    ...flag("field", field === output ? undefined : field),
    `--size ${size.join("x")} --origin 0,0 --step ${String(step)} --offset ${offset.join()}`,
    ...flag("time", time || undefined),
    ...flag("range", range),
  ];
}

function marchFlags(options: MarchOptions): string[] {
  const camera = ["orbit", "zoom", "eye", "target", "fov", "light"] as const;
  return [
    ...(options.landscape ? ["--landscape"] : []),
    ...flag("field", options.field),
    ...flag("water", options.water === false ? "none" : options.water),
    ...flag("colour", options.colour),
    `--size ${options.size.join("x")}`,
    ...camera.flatMap((name) => flag(name, options[name])),
    ...flag("time", options.time || undefined),
  ];
}

/** The command with the recipe in it, and the one that reads the downloaded recipe. */
export function commands(scene: Scene): { whole: string; short: string } | undefined {
  const shot = shotOf(scene);
  if (!shot) return undefined;
  const flags =
    shot.verb === "march"
      ? marchFlags(shot.options)
      : [...renderFlags(shot.options, scene.output), ...flag("projection", shot.projection)];
  const command = (recipe: string): string =>
    ["fractile", shot.verb, recipe, ...worldFlags(scene.world), ...flags, "-o world.png"].join(" ");
  return { whole: command(`-e ${quoted(scene.world.text)}`), short: command(RECIPE_FILE) };
}
