// What the page needs to know of a recipe before it draws.

import type { FieldInfo, FieldKind, Param, QueryOptions, Recipe, RecipeError } from "fractile";

import type { Pair } from "../numbers";
import { paramsOf } from "./recipes";
import type { Inspection, Problem, Reading, World } from "./world";

/** Each field is compiled by itself, so more would make the pointer lag. */
const MOST_READINGS = 60;

/** The widest range that may be meant as a smooth one, though its ends and its default are whole. */
const NARROW = 4;

/** Which params refuse fractions, for the text that was last inspected. */
let counts = { text: "", known: new Map<string, boolean>() };

function isCount(recipe: Recipe, text: string, { name, range, default: value, choices }: Param): boolean {
  if (!range || choices.length > 0 || range[1] - range[0] > NARROW) return false;
  if (![...range, value].every(Number.isInteger)) return false;
  if (counts.text !== text) counts = { text, known: new Map() };
  const refusesHalf = (): boolean => {
    try {
      recipe.with({ params: { [name]: range[0] + 0.5 } }).free();
      return false;
    } catch {
      return true;
    }
  };
  const refuses = counts.known.get(name) ?? refusesHalf();
  counts.known.set(name, refuses);
  return refuses;
}

/** The definitions, and the output if that is a bare expression. */
function fieldsOf(recipe: Recipe): Inspection["fields"] {
  const [defined, { name, kind }] = [recipe.fields, recipe.describe()];
  return defined.some((field) => field.name === name) ? defined : [...defined, { name, kind }];
}

export function inspect(world: World, recipe: Recipe, wanted: string | undefined, time: number): Inspection {
  const [fields, output] = [fieldsOf(recipe), recipe.describe()];
  const picked = fields.some(({ name }) => name === wanted) ? recipe.describe(wanted) : undefined;
  const field = picked ?? output;

  const { defaults, diagnostics } = recipe;
  const describe = (name: string | null): FieldInfo | undefined =>
    name === null ? undefined : recipe.describe(name);
  const heights = picked?.kind === "number" ? picked : describe(defaults.heights);
  const solid = picked?.kind === "number" && picked.usesZ ? picked : describe(defaults.solid);
  const colours = [picked, describe(defaults.colour), output].find(
    (info) => info?.kind === "colour" || info?.kind === "regions",
  );

  const view = recipe.view(time);
  const viewMoves = JSON.stringify(recipe.view(0)) !== JSON.stringify(recipe.view(Math.SQRT1_2));
  return {
    world,
    params: recipe.params.map((param) => ({ ...param, isCount: isCount(recipe, world.text, param) })),
    fields,
    diagnostics,
    fileWarnings: recipe.warnings.filter(
      (warning) => !diagnostics.some(({ message }) => message === warning),
    ),
    output: output.name,
    field,
    heights,
    colours,
    regions: picked?.kind === "regions" ? picked : describe(defaults.regions),
    solid,
    isPlanet: recipe.planetRadius !== undefined,
    view,
    viewMoves,
    moves: viewMoves || [field, heights, colours, solid].some((shown) => shown?.usesTime),
  };
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof Error) || error instanceof WebAssembly.RuntimeError) throw error;
  const params = paramsOf(error);
  if (error.name !== "RecipeError") return { summary: error.message, help: null, params };
  const { summary, help, file, line, from, to, missingFile } = error as RecipeError;
  const apart = missingFile?.includes("/")
    ? ". Folders are not known here, so no two files may share a name"
    : "";
  const advice = missingFile === null ? help : `drop it on this page, or use Open${apart}`;
  return {
    summary,
    help: advice,
    place: { file, line, from, to },
    params,
    isMissingFile: missingFile !== null,
  };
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
