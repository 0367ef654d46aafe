// What the page needs to know of a recipe before it draws.

import type { FieldInfo, FieldKind, QueryOptions, Recipe, RecipeError } from "fractile";

import type { Pair } from "../numbers";
import type { Inspection, Problem, Reading } from "./world";

/** More would not fit on the screen. */
const MOST_READINGS = 40;

/** The definitions, and the output if that is a bare expression. */
function fieldsOf(recipe: Recipe): Inspection["fields"] {
  const [defined, { name, kind }] = [recipe.fields, recipe.describe()];
  return defined.some((field) => field.name === name) ? defined : [...defined, { name, kind }];
}

export function inspect(recipe: Recipe, wanted: string | undefined, time: number): Inspection {
  const [fields, output] = [fieldsOf(recipe), recipe.describe()];
  const picked = fields.some(({ name }) => name === wanted) ? recipe.describe(wanted) : undefined;
  const field = picked ?? output;

  const { defaults, diagnostics } = recipe;
  const describe = (name: string | null): FieldInfo | undefined =>
    name === null ? undefined : recipe.describe(name);
  const heights = picked?.kind === "number" ? picked : describe(defaults.heights);
  const solid = picked?.kind === "number" && picked.usesZ ? picked : describe(defaults.solid);
  const colours = [field, output].find(({ kind }) => kind === "colour" || kind === "regions");

  const view = recipe.view(time);
  const firstView = JSON.stringify(recipe.view(0));
  const viewMoves = firstView !== JSON.stringify(recipe.view(Math.SQRT1_2));
  return {
    params: recipe.params,
    fields,
    diagnostics,
    fileWarnings: recipe.warnings.filter(
      (warning) => !diagnostics.some(({ message }) => message === warning),
    ),
    output: output.name,
    field,
    heights,
    colours,
    regions: picked?.kind === "regions" ? picked.name : (defaults.regions ?? undefined),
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
  const { summary, help, line, from, to, missingFile } = error as RecipeError;
  const advice = missingFile === null ? help : "drop it on this page, or use Open";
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
  return fieldsOf(recipe)
    .slice(-MOST_READINGS)
    .map(({ name, kind }) => ({ name, value: value(name, kind) }));
}
