// A planet as a globe. It shares its view with the map: the place in the middle, and how many degrees wide it is there.

import { computed } from "@preact/signals-core";

import { type Pair, clamp, rounded } from "../numbers";
import { current } from "../scene";
import * as state from "../work/state";
import type { Moves } from "./gestures";
import { gridOf } from "./grid";
import { subjectOf } from "./map";
import type { Subject } from "./painter";
import { size } from "./surface";
import { lookAt, view } from "./view";

const DEGREES = 180 / Math.PI;

/** The span of the stage's shorter side when it shows the whole disc, with a margin. */
const WHOLE_SPAN = 2.16 * DEGREES;
const LEAST_SPAN = 1e-6;

/** Near a pole, a drag turns the globe at most this many times faster than at the equator. */
const MOST_GEARING = 3;

/** Enough to place the closest view, and short in a command. */
const DIGITS = 12;

const widest = computed(() => WHOLE_SPAN * Math.max(1, size.value[0] / size.value[1]));

/** The place that the globe faces, and the samples of its disc that the stage shows. */
export const globe = computed(() => {
  if (!view.value) return undefined;
  const [longitude, latitude] = view.value.center;
  const facing: Pair = [longitude - 360 * Math.round(longitude / 360), clamp(latitude, -90, 90)];
  const span = clamp(view.value.span, LEAST_SPAN, widest.value);
  const projection = `orthographic:${facing.map((angle) => rounded(angle, DIGITS)).join()}`;
  return { facing, span, projection, grid: gridOf({ center: [0, 0], span }, size.value) };
});

export function globeSubject(): Subject | undefined {
  return current.value && globe.value && subjectOf(current.value, globe.value.grid, globe.value.projection);
}

export const globeMoves: Moves = {
  drag([across, down]) {
    if (!globe.value || !view.value) return;
    const { facing, grid } = globe.value;
    const gearing = Math.min(1 / Math.cos(facing[1] / DEGREES), MOST_GEARING);
    const center: Pair = [
      facing[0] - across * grid.step * gearing,
      clamp(facing[1] + down * grid.step, -90, 90),
    ];
    lookAt({ center, span: view.value.span });
  },

  zoom(times) {
    if (!globe.value) return;
    lookAt({ center: globe.value.facing, span: clamp(globe.value.span / times, LEAST_SPAN, widest.value) });
  },

  home() {
    state.change({ view: undefined });
  },
};
