// What the page and its workers say to each other.

import type { Diagnostic, FieldInfo, FieldKind, Param, View } from "fractile";

/** All that fixes a world's samples. */
export interface World {
  /** Differs between any two worlds, so that a worker can keep the one it has checked. */
  key: string;
  text: string;
  seed: bigint;
  params: Record<string, number>;
  files: Record<string, Blob>;
}

/** What a world that is free of mistakes offers. */
export interface Inspection {
  params: Param[];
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
  regions: string | undefined;
  /** The distance to a solid, if one depends on z. */
  solid: FieldInfo | undefined;
  view: View;
  /** The view at time 0, as text to compare. */
  firstView: string;
  viewMoves: boolean;
  /** Whether any of these changes with time. */
  moves: boolean;
}

export interface Problem {
  summary: string;
  help: string | null;
  place?: { line: number; from: number; to: number };
}

export interface Drawing {
  image: ImageBitmap;
  /** How long the engine took over it. */
  milliseconds: number;
}

export interface Reading {
  name: string;
  /** A number, a region's id, or a colour as `#rrggbbaa`. */
  value: number | bigint | string;
}
