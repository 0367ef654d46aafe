// The ray-marched view of a solid.

import type { MarchOptions } from "fractile";

import { type Pair, rounded } from "../numbers";
import { type Scene, current } from "../scene";
import * as state from "../state";
import { coarsened } from "./grid";
import { orbitMoves } from "./orbit";
import type { Subject } from "./painter";
import { size } from "./surface";

/** Those of the engine's own camera. */
const AZIMUTH = 155;
const ELEVATION = 25;

/** Enough for any move of a pointer, and short in a command. */
const DIGITS = 5;

export const marchMoves = orbitMoves([-89 - ELEVATION, 89 - ELEVATION], [0.25, 8]);

export function marchOptions(scene: Scene, size: Pair): MarchOptions & { orbit: Pair; zoom: number } {
  const { turn, tilt, zoom } = state.orbit.value;
  const orbit: Pair = [rounded(AZIMUTH - turn, DIGITS), rounded(ELEVATION + tilt, DIGITS)];
  return {
    size,
    orbit,
    zoom: rounded(zoom, DIGITS),
    field: scene.solid?.name,
    time: scene.moves ? scene.time : 0,
  };
}

export function marchSubject(): Subject | undefined {
  const scene = current.value;
  if (!scene?.solid) return undefined;
  const [view, options] = [
    { size: size.value, step: 1, offset: [0, 0] as Pair },
    marchOptions(scene, size.value),
  ];
  return {
    key: JSON.stringify([scene.world.key, options]),
    kind: `march ${scene.world.text}`,
    view,
    draw({ size: [columns, rows], step, offset: [left, top] }) {
      const whole = coarsened(view, step).size;
      // Tiles hang over the picture's right and bottom edges.
      const window = [left, top, Math.min(columns, whole[0] - left), Math.min(rows, whole[1] - top)] as const;
      return (engine) => engine.march(scene.world, { ...options, size: whole, window });
    },
  };
}
