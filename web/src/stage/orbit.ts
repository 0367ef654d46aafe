// How the 3D views move.

import { type Pair, clamp } from "../numbers";
import * as state from "../state";
import type { Moves } from "./gestures";
import { density } from "./surface";

const DEGREES_A_PIXEL = 0.35;

/** Moves within these limits of tilt and zoom. */
export function orbitMoves(tilts: Pair, zooms: Pair): Moves {
  return {
    drag([across, down]) {
      const [{ turn, tilt, zoom }, rate] = [state.orbit.value, DEGREES_A_PIXEL / density()];
      state.orbit.value = {
        turn: (turn - across * rate) % 360,
        tilt: clamp(tilt + down * rate, ...tilts),
        zoom,
      };
    },
    zoom(times) {
      state.orbit.value = { ...state.orbit.value, zoom: clamp(state.orbit.value.zoom * times, ...zooms) };
    },
    home() {
      state.orbit.value = state.FIRST_ORBIT;
    },
  };
}
