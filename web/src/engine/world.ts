// What the page and its workers say to each other.

import type { Diagnostic, FieldInfo, FieldKind, Param, View } from "fractile";

import type { Settings } from "../work/work";

/** All that fixes a world's samples. */
export interface World {
  text: string;
  seed: bigint;
  params: Settings;
  files: Record<string, Blob>;
  /** Differs between any two sets of files. */
  filesKey: string;
  /** The map of a planet, if that is not the equirectangular one. */
  projection?: string;
}

/** Equal keys promise equal worlds. */
export function keyOf({ text, seed, params, filesKey, projection }: World): string {
  return JSON.stringify([text, String(seed), params, filesKey, projection]);
}

/** A param, as its slider or its menu needs it. */
export interface Control extends Param {
  /** Whether the recipe refuses fractions of a param whose range alone does not show that. */
  isCount?: boolean;
}

/** What a world that is free of mistakes offers. */
export interface Inspection {
  /** The world that was asked for, with only the settings that its text allows. */
  world: World;
  params: Control[];
  fields: { name: string; kind: FieldKind }[];
  /** The warnings about the recipe's text. */
  diagnostics: Diagnostic[];
  /** The warnings about its files, which have no place in the text. */
  fileWarnings: string[];
  /** The name of the recipe's default output. */
  output: string;
  /** The field that was asked for, if there is one of that name, else the output. */
  field: FieldInfo;
  /** What stands for heights, for their colours, and for regions, when that field is shown. */
  heights: FieldInfo | undefined;
  colours: FieldInfo | undefined;
  regions: FieldInfo | undefined;
  /** The distance to a solid, if one depends on z. */
  solid: FieldInfo | undefined;
  isPlanet: boolean;
  view: View;
  viewMoves: boolean;
  /** Whether any of these changes with time. */
  moves: boolean;
}

export interface Problem {
  summary: string;
  help: string | null;
  /** The line is that of `file`, if the mistake is in one that the recipe uses. The rest is always the recipe's. */
  place?: { file: string | null; line: number; from: number; to: number };
  /** The params that the text declares, unless it cannot be parsed. */
  params?: Control[];
  isMissingFile?: boolean;
}

export function isProblem(answer: Inspection | Problem): answer is Problem {
  return "summary" in answer;
}

export interface Drawing {
  image: ImageBitmap;
  /** The colour of all its pixels, if they have only one. */
  colour: number | undefined;
  /** How long the engine took over it. */
  milliseconds: number;
}

export interface Reading {
  name: string;
  /** A number, a region's id, or a colour as `#rrggbbaa`. */
  value: number | bigint | string;
}
