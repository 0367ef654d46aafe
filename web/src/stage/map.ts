// The endless map: what it shows, and how it moves.

import { signal } from "@preact/signals-core";
import type { PictureOptions } from "fractile";

import { painters } from "../engine/pools";
import { follow } from "../follow";
import { tell } from "../notice";
import { type Pair, clamp } from "../numbers";
import { type Scene, current, mode } from "../scene";
import * as state from "../work/state";
import type { Moves } from "./gestures";
import { type Grid, coarsened, gridOf, spansAt } from "./grid";
import type { Subject } from "./painter";
import { grid, lookAt, view } from "./view";

/** The columns of the quick look that finds a number's greys. */
const SURVEY_COLUMNS = 32;

/** What black and white stand for, in a number that has no range of its own. */
const surveyed = signal<{ field: string; range: Pair }>();

function needsSurvey({ field }: Scene): boolean {
  return field.kind === "id" || (field.kind === "number" && field.range === null);
}

/** Widened to round numbers, so that most moves leave it, and with it the drawn tiles, as they are. */
function roundedOut([low, high]: Pair): Pair {
  if (!(low < high)) return low === high ? [low - Math.abs(low) - 1, high + Math.abs(high) + 1] : [0, 1];
  const unit = 2 ** (Math.floor(Math.log2(high / 2 - low / 2)) - 1);
  return [Math.floor(low / unit) * unit, Math.ceil(high / unit) * unit];
}

export function surveyRanges(): void {
  const asked = () => {
    const scene = mode.value === "march" ? undefined : current.value;
    return scene && needsSurvey(scene) && grid.value ? { scene, grid: grid.value } : undefined;
  };
  follow(asked, async ({ scene: { world, field, time }, grid }, { overdue }) => {
    const options = { ...coarsened(grid, grid.size[0] / SURVEY_COLUMNS), origin: [0, 0] as Pair, time };
    const found = await painters.run((engine) => engine.extent(world, { ...options, field: field.name }), {
      overdue,
    });
    surveyed.value = { field: field.name, range: roundedOut(found) };
  });
}

/** How the engine draws part of a scene as the map shows it. Undefined until that is known. */
export function pictureOptions(scene: Scene, part: Grid): (PictureOptions & Grid) | undefined {
  const { name: field, usesTime } = scene.field;
  const options = { ...part, origin: [0, 0] as Pair, field, time: usesTime ? scene.time : 0 };
  if (!needsSurvey(scene)) return options;
  return surveyed.value?.field === field ? { ...options, range: surveyed.value.range } : undefined;
}

export function mapSubject(): Subject | undefined {
  return current.value && grid.value && subjectOf(current.value, grid.value);
}

/** The shown field over a grid, which for a planet may be that of another projection. */
export function subjectOf(scene: Scene, view: Grid, projection?: string): Subject | undefined {
  const options = pictureOptions(scene, view);
  if (!options) return undefined;
  const world = { ...scene.world, projection };
  return {
    key: JSON.stringify([scene.key, options.field, options.time, options.range, projection]),
    kind: `${scene.field.name} ${world.text}`,
    view,
    draw(part) {
      // A coarse pixel is sampled in the middle of those that it stands for.
      const inset = (part.step - view.step) / 2;
      return (engine) => engine.picture(world, { ...options, ...part, origin: [inset, 0 - inset] });
    },
  };
}

export const mapMoves: Moves = {
  drag([across, down]) {
    if (!view.value || !grid.value) return;
    const [{ center, span }, { step }] = [view.value, grid.value];
    lookAt({ center: [center[0] - across * step, center[1] + down * step], span });
  },

  zoom(times, [column, row]) {
    if (!view.value || !grid.value) return;
    const [{ center, span: before }, { size, step }] = [view.value, grid.value];
    const spans = spansAt(center, size[0]);
    const span = clamp(clamp(before, ...spans) / times, ...spans);
    if (span === spans[0]) tell("This is as close as 64-bit positions go here.");
    const change = step - gridOf({ center, span }, size).step;
    const [across, down] = [column - size[0] / 2, row - size[1] / 2];
    lookAt({ center: [center[0] + across * change, center[1] - down * change], span });
  },

  home() {
    state.change({ view: undefined });
  },
};
