// The square in the middle of the map's view, as terrain that can be orbited.

import { computed, effect, signal } from "@preact/signals-core";
import type { GridOptions, View } from "fractile";

import { find } from "../dom";
import type { Deadlines, Job } from "../engine/pool";
import { painters } from "../engine/pools";
import { follow } from "../follow";
import { type Pair, extent } from "../numbers";
import { type Scene, current, mode } from "../scene";
import * as state from "../state";
import { type Grid, bands, gridOf } from "./grid";
import { view } from "./map";
import { orbitMoves } from "./orbit";
import { type Land, Relief } from "./relief";
import { fit, size } from "./surface";

/** The samples along a side of the heights and of the colours, in each pass. */
const PASSES: Pair[] = [
  [96, 96],
  [384, 992],
];

const AZIMUTH = -70;
const ELEVATION = 36;
const DISTANCE = 2.25;

/** Terrain that is lower or taller than this, against its width, would look like a sheet or a wall. */
const TRUE_TO_SCALE: Pair = [1 / 128, 1 / 2];
const USUAL_RELIEF = 1 / 8;

export const terrainMoves = orbitMoves([4 - ELEVATION, 89 - ELEVATION], [0.5, 5]);

/** The square of the world that is shown. */
export function squareOf(view: View, side: number): Grid {
  return gridOf(view, [side, side]);
}

async function sample(scene: Scene, view: View, [side, fineSide]: Pair, deadlines: Deadlines): Promise<Land> {
  const { world, time } = scene;
  const [square, origin] = [squareOf(view, fineSide), [0, 0] as Pair];
  const span = square.step * fineSide;
  const inBands = <T>(grid: Grid, options: Partial<GridOptions>, job: (options: GridOptions) => Job<T>) => {
    const parts = bands(grid, Math.max(painters.size, Math.ceil(grid.size[1] / 62)));
    return Promise.all(parts.map((part) => painters.run(job({ ...options, ...part, time }), deadlines)));
  };
  // Heights reach both edges of the coloured square.
  const corner: Pair = [(square.offset[0] - 0.5) * square.step, (0.5 - square.offset[1]) * square.step];
  const lattice: Grid = { size: [side, side], step: span / (side - 1), offset: [0, 0] };
  const [rows, colours] = await Promise.all([
    inBands(
      lattice,
      { origin: corner, field: scene.heights?.name },
      (part) => (engine) => engine.heights(world, part),
    ),
    scene.colours &&
      inBands(
        square,
        { origin, field: scene.colours.name },
        (part) => (engine) => engine.picture(world, part),
      ),
  ]);

  const heights = new Float32Array(side * side);
  rows.reduce((at, band) => (heights.set(band, at), at + band.length), 0);
  const [low, high] = extent(heights);
  const relief = (high - low) / span;
  const isOdd = relief > 0 && (relief < TRUE_TO_SCALE[0] || relief > TRUE_TO_SCALE[1]);
  // In powers of two, so that a slider does not seem to breathe.
  const scale = (isOdd ? 2 ** Math.round(Math.log2(USUAL_RELIEF / relief)) : 1) / span;
  const floor = low <= high ? low : 0;
  return {
    side,
    heights: heights.map((height) => (Number.isFinite(height) ? (height - floor) * scale : 0)),
    top: Math.max(high - floor, 0) * scale,
    zero: -floor * scale,
    colours: colours?.map(({ image }) => image),
  };
}

const canvas = find("#terrain", HTMLCanvasElement);
let relief: Relief | undefined;

function draw(): void {
  const { turn, tilt, zoom } = state.orbit.value;
  const camera = { azimuth: AZIMUTH + turn, elevation: ELEVATION + tilt, distance: DISTANCE / zoom };
  fit(canvas, size.value);
  relief?.draw(camera, state.exaggeration.value, state.water.value);
}

/** The view as a PNG file. */
export async function terrainPicture(): Promise<Blob> {
  // WebGL keeps a picture only until it is shown.
  draw();
  const picture = await new Promise<Blob | null>((resolve) => {
    canvas.toBlob(resolve);
  });
  if (!picture) throw new Error("The browser could not save the view.");
  return picture;
}

export function startTerrain(): void {
  const contexts = signal(0);
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault();
  });
  canvas.addEventListener("webglcontextrestored", () => {
    relief = undefined;
    contexts.value++;
  });

  // Told apart as text, so that a running clock redraws nothing that stands still.
  const key = computed(() => {
    const scene = mode.value === "terrain" ? current.value : undefined;
    const moves = [scene?.heights, scene?.colours].some((field) => field?.usesTime);
    return (
      scene &&
      JSON.stringify([scene.world.key, scene.field.name, view.value, moves && scene.time, contexts.value])
    );
  });
  const loaded = signal<{ opened: number }>();
  follow(
    () => key.value,
    async (_, deadlines) => {
      const [scene, square] = [current.value, view.value];
      if (!scene?.heights || !square) return;
      relief ??= new Relief(canvas);
      for (const [pass, sides] of PASSES.entries()) {
        relief.load(
          await sample(scene, square, sides, pass === 0 ? { overdue: deadlines.overdue } : deadlines),
        );
        loaded.value = { opened: scene.opened };
      }
    },
  );

  const look = computed(() => [
    loaded.value,
    size.value,
    state.orbit.value,
    state.exaggeration.value,
    state.water.value,
  ]);
  effect(() => {
    canvas.hidden = loaded.value?.opened !== state.opened.value;
    if (mode.value !== "terrain" || look.value[0] === undefined) return;
    const frame = requestAnimationFrame(draw);
    return () => {
      cancelAnimationFrame(frame);
    };
  });
}
