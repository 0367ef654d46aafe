// The document: all that the user has chosen. The rest of the page follows from it.

import type { View } from "fractile";

import { type Library, wholeSource } from "./library";
import { declaredDefaults, sharedEnds, viewStatement } from "./text";

export const MODES = ["map", "terrain", "march", "globe"] as const;
export type Mode = (typeof MODES)[number];

/** Where a 3D view is seen from, against where it starts. */
export interface Orbit {
  /** Degrees anticlockwise, seen from above. */
  turn: number;
  /** Degrees upwards. */
  tilt: number;
  /** How many times closer. */
  zoom: number;
}

/** Numbers, and the words of choices, by the names of their params. */
export type Settings = Record<string, number | string>;

export interface Work {
  /** Stays the same while a recipe is edited, and changes when another is opened. */
  id: string;
  /** Works with the same `version` are saved over one another. It also changes when most of the text is replaced. */
  version: string;
  recipe: string;
  /** As it was typed: a number or a word. */
  seed: string;
  /** The params that were set. One that the text lacks is kept, since its line may be on the clipboard. */
  params: Settings;
  /** For each of those, the text of the default that it replaces. */
  replaced: Record<string, string>;
  /** The key of each input file in the file store, by the file's name. */
  files: Record<string, string>;
  /** The recipes that it can `use`. */
  library: Library;
  /** Undefined for the recipe's output. */
  field: string | undefined;
  /** Undefined for the recipe's own view. */
  view: View | undefined;
  time: number;
  playing: boolean;
  mode: Mode;
  orbit: Orbit;
  exaggeration: number;
  /** Whether terrain that has no water of its own gets a sea at 0. */
  water: boolean;
}

/** What a link, a file or an example says of a work. The rest has its default. */
export type Opening = Pick<Work, "recipe"> & Partial<Omit<Work, "id" | "replaced">>;

export const FIRST_ORBIT: Orbit = { turn: 0, tilt: 0, zoom: 1 };

/** A shorter text that is replaced is not worth a place among the recent ones. */
const LEAST_KEPT_TEXT = 8;

/** An id that starts with the time at which it was made. */
export function newId(): string {
  return `${String(Date.now())}-${Math.random().toString(36).slice(2)}`;
}

export function workOf(opening: Opening): Work {
  const recipe = opening.recipe.replace(/\r\n?/g, "\n");
  return {
    id: newId(),
    version: opening.version ?? newId(),
    recipe,
    seed: opening.seed ?? "0",
    ...withSettings(recipe, opening.params ?? {}),
    files: opening.files ?? {},
    library: opening.library ?? {},
    field: opening.field,
    view: opening.view,
    time: opening.time ?? 0,
    playing: (opening.playing ?? false) && !matchMedia("(prefers-reduced-motion)").matches,
    mode: opening.mode ?? "map",
    orbit: opening.orbit ?? FIRST_ORBIT,
    exaggeration: opening.exaggeration ?? 1,
    water: opening.water ?? false,
  };
}

/** The change that makes `params` the settings of a recipe. `before` supplies the defaults that the text lacks. */
export function withSettings(
  recipe: string,
  params: Settings,
  before: Work["replaced"] = {},
): Pick<Work, "params" | "replaced"> {
  const defaults = [...Object.entries(before), ...declaredDefaults(recipe)];
  return { params, replaced: Object.fromEntries(defaults.filter(([name]) => Object.hasOwn(params, name))) };
}

/** The change that an edit of the text makes. What is typed takes over from a slider, or from a moved view. */
export function withText(work: Work, recipe: string): Partial<Work> {
  const [defaults, replaced] = [declaredDefaults(recipe), new Map(Object.entries(work.replaced))];
  const stays = ([name]: [string, unknown]): boolean =>
    !defaults.has(name) || !replaced.has(name) || defaults.get(name) === replaced.get(name);
  const params = Object.fromEntries(Object.entries(work.params).filter(stays));

  const [start, end] = sharedEnds(work.recipe, recipe);
  const isRewritten = start + end < work.recipe.length / 2;
  const keepsView = !isRewritten && viewStatement(recipe) === viewStatement(work.recipe);
  return {
    recipe,
    ...withSettings(recipe, params, work.replaced),
    view: keepsView ? work.view : undefined,
    version: isRewritten && work.recipe.length >= LEAST_KEPT_TEXT ? newId() : work.version,
  };
}

/** The settings of the params that the text or its used files declare. One in a file may be named `alias.name`. */
export function activeSettings({
  recipe,
  params,
  library,
}: Pick<Work, "recipe" | "params" | "library">): Settings {
  const defaults = declaredDefaults(wholeSource(recipe, library));
  const isActive = ([name]: [string, unknown]): boolean => defaults.has(name.split(".").at(-1) ?? name);
  return Object.fromEntries(Object.entries(params).filter(isActive));
}
