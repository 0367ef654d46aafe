// All that the user has chosen. The rest of the page follows from these signals.

import { batch, signal } from "@preact/signals-core";
import type { View } from "fractile";

export const MODES = ["map", "terrain", "march"] as const;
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

/** What a link holds. */
export interface Snapshot {
  recipe: string;
  seed?: bigint;
  params?: Record<string, number>;
  field?: string;
  view?: View;
  time?: number;
  playing?: boolean;
  mode?: Mode;
  orbit?: Orbit;
  exaggeration?: number;
  water?: boolean;
}

export const FIRST_ORBIT: Orbit = { turn: 0, tilt: 0, zoom: 1 };

/** Counts the times that another world was opened, as against edited. */
export const opened = signal(0);
export const recipe = signal("");
export const seed = signal(0n);
/** Only those that were set. */
export const params = signal<Record<string, number>>({});
export const files = signal<Record<string, Blob>>({});
/** Undefined for the recipe's output. */
export const field = signal<string>();
/** Undefined for the recipe's own view. */
export const view = signal<View>();
export const time = signal(0);
export const playing = signal(false);
export const mode = signal<Mode>("map");
export const orbit = signal(FIRST_ORBIT);
export const exaggeration = signal(1);
/** Whether terrain is flat below zero. */
export const water = signal(false);

export function restore(snapshot: Snapshot): void {
  batch(() => {
    opened.value++;
    recipe.value = snapshot.recipe.replace(/\r\n?/g, "\n");
    seed.value = snapshot.seed ?? 0n;
    params.value = snapshot.params ?? {};
    field.value = snapshot.field;
    view.value = snapshot.view;
    time.value = snapshot.time ?? 0;
    playing.value = (snapshot.playing ?? false) && !matchMedia("(prefers-reduced-motion)").matches;
    mode.value = snapshot.mode ?? "map";
    orbit.value = snapshot.orbit ?? FIRST_ORBIT;
    exaggeration.value = snapshot.exaggeration ?? 1;
    water.value = snapshot.water ?? false;
  });
}

export function snapshot(): Snapshot {
  return {
    recipe: recipe.value,
    seed: seed.value,
    params: params.value,
    field: field.value,
    view: view.value,
    // A running clock is no change worth hearing of.
    time: playing.value ? time.peek() : time.value,
    playing: playing.value,
    mode: mode.value,
    orbit: orbit.value,
    exaggeration: exaggeration.value,
    water: water.value,
  };
}
