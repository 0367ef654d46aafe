// What the page needs to know of a recipe before it draws.

import type { FieldInfo, FieldKind, QueryOptions, Recipe, RecipeError } from "fractile";

import type { Pair } from "../numbers";
import type { Inspection, Problem, Reading } from "./world";

/** More would not fit on the screen. */
const MOST_READINGS = 40;

export function inspect(recipe: Recipe, wanted: string | undefined, time: number): Inspection {
  const [defined, output] = [recipe.fields, recipe.describe()];
  const named = defined.some(({ name }) => name === output.name);
  const fields = named ? defined : [...defined, { name: output.name, kind: output.kind }];
  const field = fields.some(({ name }) => name === wanted) ? recipe.describe(wanted) : output;

  /** The field that the user picked if it is of this kind, else the one with the usual name, else the last. */
  const pick = (kind: FieldKind, usual?: string): FieldInfo | undefined => {
    const names = fields.filter((other) => other.kind === kind).map(({ name }) => name);
    const name = [wanted, usual, names.at(-1)].find((name) => name !== undefined && names.includes(name));
    return name === undefined ? undefined : recipe.describe(name);
  };
  const heights = pick("number", "height");
  const colours = [field, output].find(({ kind }) => kind === "colour" || kind === "regions");
  const distance = field.kind === "number" && field.usesZ ? field.name : recipe.solid;
  const solid = distance === undefined ? undefined : recipe.describe(distance);

  const view = recipe.view(time);
  const firstView = JSON.stringify(recipe.view(0));
  const viewMoves = firstView !== JSON.stringify(recipe.view(Math.SQRT1_2));
  return {
    params: recipe.params,
    fields,
    warnings: recipe.warnings,
    output: output.name,
    field,
    heights,
    colours,
    regions: pick("regions")?.name,
    solid,
    view,
    firstView,
    viewMoves,
    moves: viewMoves || [field, heights, colours, solid].some((shown) => shown?.usesTime),
  };
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof Error) || error instanceof WebAssembly.RuntimeError) throw error;
  if (error.name !== "RecipeError") return { summary: error.message, help: null };
  const { summary, help, line, from, to } = error as RecipeError;
  const advice = summary.endsWith("was not supplied") ? "drop it on this page, or use Open" : help;
  return { summary, help: advice, place: { line, from, to } };
}

/** Every field's value at one point. */
export function read(recipe: Recipe, point: Pair, options: QueryOptions): Reading[] {
  const value = (field: string, kind: FieldKind): Reading["value"] => {
    const query = { ...options, field };
    if (kind === "number") return recipe.query(point, { ...query, dtype: "float64" })[0] ?? NaN;
    if (kind !== "colour") return recipe.query(point, { ...query, dtype: "int64" })[0] ?? -1n;
    const channels = recipe.query(point, { ...query, dtype: "uint8" });
    return "#" + Array.from(channels, (channel) => channel.toString(16).padStart(2, "0")).join("");
  };
  const { fields } = inspect(recipe, undefined, 0);
  return fields.slice(-MOST_READINGS).map(({ name, kind }) => ({ name, value: value(name, kind) }));
}
