// The picture of the stage that can be taken away. A download and a command both draw this one.

import type { MarchOptions, PictureOptions } from "fractile";

import type { Pair } from "../numbers";
import { type Scene, mode } from "../scene";
import { globe } from "../stage/globe";
import { type Grid, coarsened } from "../stage/grid";
import { pictureOptions } from "../stage/map";
import { marchOptions } from "../stage/march";
import { size } from "../stage/surface";
import { landscapeOptions } from "../stage/terrain/terrain";
import { grid } from "../stage/view";
import { detail } from "./detail";

export type Shot =
  | { verb: "render"; options: PictureOptions & Grid; projection?: string }
  | { verb: "march"; options: MarchOptions };

/** Undefined until the stage knows what it shows. */
export function shotOf(scene: Scene): Shot | undefined {
  if (mode.value === "map" || mode.value === "globe") {
    const shown = mode.value === "globe" ? globe.value : { grid: grid.value, projection: undefined };
    const options = shown?.grid && pictureOptions(scene, coarsened(shown.grid, 1 / detail.value));
    return options && { verb: "render", options, projection: shown.projection };
  }
  const pixels: Pair = [size.value[0] * detail.value, size.value[1] * detail.value];
  const options = mode.value === "march" ? marchOptions(scene, pixels) : landscapeOptions(pixels);
  return options && { verb: "march", options };
}
