// A work as JSON, for links, for the browser's storage and for the notes in a downloaded recipe.

import * as v from "valibot";

import { usedLibrary } from "./library";
import { seedOf, wordOf } from "./seed";
import { MODES, type Opening, type Work } from "./work";

const Finite = v.pipe(v.number(), v.finite());
const within = (low: number, high: number) => v.pipe(Finite, v.minValue(low), v.maxValue(high));

/** A word that a choice could have. It needs no quotes in a note. */
const ChoiceWord = v.pipe(v.string(), v.regex(/^[\p{Alphabetic}#][\p{Alphabetic}\p{N}_./-]*$/u));

const Seed = v.pipe(
  v.string(),
  v.regex(/^\d{1,20}$/),
  v.check((digits) => !/^\d+$/.test(digits) || BigInt(digits) < 2n ** 64n),
);

/** Keys may be added, but none may change its meaning. */
const Snapshot = v.object({
  recipe: v.string(),
  library: v.optional(v.record(v.string(), v.string())),
  seed: v.optional(Seed),
  word: v.optional(v.string()),
  params: v.optional(v.record(v.string(), v.union([Finite, ChoiceWord]))),
  field: v.optional(v.string()),
  view: v.optional(v.object({ center: v.strictTuple([Finite, Finite]), span: v.pipe(Finite, v.gtValue(0)) })),
  time: v.optional(Finite),
  playing: v.optional(v.boolean()),
  mode: v.optional(v.picklist(MODES)),
  orbit: v.optional(v.object({ turn: Finite, tilt: within(-180, 180), zoom: within(1e-3, 1e6) })),
  exaggeration: v.optional(within(1 / 64, 64)),
  water: v.optional(v.boolean()),
});

export type Snapshot = v.InferOutput<typeof Snapshot>;

export function snapshotOf(work: Work): Snapshot {
  const { recipe, seed, params, field, view, time, playing, mode, orbit, exaggeration, water } = work;
  const shown = { field, view, time, playing, mode, orbit, exaggeration, water };
  const used = usedLibrary(recipe, work.library);
  const library = Object.keys(used).length > 0 ? used : undefined;
  return { recipe, library, seed: String(seedOf(seed)), word: wordOf(seed), params, ...shown };
}

/** Reads a snapshot. If it is not valid, the error's message says which part is at fault. */
export function readSnapshot(json: unknown): Opening {
  const read = v.safeParse(Snapshot, json);
  if (!read.success) throw new Error(`its \`${v.getDotPath(read.issues[0]) ?? "content"}\` is not valid`);
  const { word, seed = "0", ...rest } = read.output;
  // The number is what fixes the world.
  return { ...rest, seed: word !== undefined && seedOf(word) === BigInt(seed) ? word : seed };
}
