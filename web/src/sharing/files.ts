// The files that can be downloaded.

import type { Bytes } from "fractile";

import type { Job } from "../engine/pool";
import { tell } from "../notice";
import { type Pair, rounded } from "../numbers";
import { type Scene, current, mode } from "../scene";
import * as state from "../state";
import { type Grid, coarsened } from "../stage/grid";
import { grid, pictureOptions, view } from "../stage/map";
import { marchOptions } from "../stage/march";
import { size } from "../stage/surface";
import { squareOf, terrainPicture } from "../stage/terrain";
import { RECIPE_FILE } from "./command";
import { withTuning } from "./tuning";

export interface Offer {
  title: string;
  file: string;
  /** What it holds, or why it cannot be had. */
  detail: string;
  make?: Job<Bytes | Blob | string>;
}

/** Along a side of the terrain view's square, before the chosen scale. */
const SQUARE_SIDE = 1024;
/** Along a mesh's longer side, before the chosen scale. */
const MESH_SIDE = 256;

/** Voxels along a solid, before the chosen scale, and the length of its print in millimetres. */
const SOLID_SIDE = 160;
const PRINT_MM = 80;

const TERRAIN: Offer = { title: "Picture", file: "terrain.png", detail: "The 3D view", make: terrainPicture };

const sized = ({ size }: Grid): string => size.join(" × ");

function picture(scene: Scene, area: Grid): Offer {
  const options = pictureOptions(scene, area);
  const detail = `\`${scene.field.name}\`, ${sized(area)}`;
  return {
    title: "Picture",
    file: "world.png",
    detail,
    make: options && ((engine) => engine.png(scene.world, options)),
  };
}

function heightMap({ world, heights, time }: Scene, area: Grid): Offer {
  const offer = { title: "Height map", file: "height.png" };
  if (!heights) return { ...offer, detail: "The recipe defines no number" };
  const options = { ...area, origin: [0, 0] as Pair, field: heights.name, time };
  return {
    ...offer,
    detail: `\`${heights.name}\` in 16 bits, ${sized(area)}`,
    async make(engine) {
      const range = await engine.extent(world, options);
      const file = await engine.png(world, { ...options, range });
      tell(`Black is ${String(rounded(range[0], 7))}, and white is ${String(rounded(range[1], 7))}.`);
      return file;
    },
  };
}

function mesh({ world, heights, colours, time }: Scene, area: Grid, scale: number): Offer {
  const offer = { title: "Mesh", file: "world.glb" };
  if (!heights) return { ...offer, detail: "The recipe defines no number" };
  const lattice = coarsened(area, Math.max(...area.size) / (MESH_SIDE * scale));
  const options = { ...lattice, origin: [0, 0] as Pair, field: heights.name, colour: colours?.name, time };
  const detail = `\`${heights.name}\`${colours ? ` coloured by \`${colours.name}\`` : ""}, ${sized(lattice)}`;
  return { ...offer, detail, make: (engine) => engine.glb(world, options) };
}

function polygons(
  { world, regions, time }: Scene,
  area: Grid,
  title: string,
  format: "svg" | "geojson",
): Offer {
  const offer = { title, file: `regions.${format}` };
  if (regions === undefined) return { ...offer, detail: "The recipe defines no regions" };
  const options = { ...area, origin: [0, 0] as Pair, field: regions, time, simplify: area.step / 2 };
  return {
    ...offer,
    detail: `\`${regions}\` as polygons`,
    make: (engine) => engine.polygons(world, format, options),
  };
}

function solids(scene: Scene, scale: number): Offer[] {
  const [{ world }, options] = [scene, marchOptions(scene, [size.value[0] * scale, size.value[1] * scale])];
  const surface = { field: options.field, time: options.time, resolution: SOLID_SIDE * scale };
  const print = { ...surface, format: "stl", keepLargest: true, fit: PRINT_MM } as const;
  return [
    {
      title: "Picture",
      file: "world.png",
      detail: options.size.join(" × "),
      make: (engine) => engine.marchPng(world, options),
    },
    {
      title: "Mesh",
      file: "solid.glb",
      detail: `${String(surface.resolution)} voxels across, in colour`,
      make: (engine) => engine.solidMesh(world, surface),
    },
    {
      title: "3D print",
      file: "solid.stl",
      detail: `The largest piece, ${String(PRINT_MM)} mm long`,
      make: (engine) => engine.solidMesh(world, print),
    },
  ];
}

/** As it is in the editor, mistakes and all. */
function recipe(): Offer {
  // Only the params that the engine has seen, since a link may hold any text as a name.
  const text = withTuning({ ...state.snapshot(), params: current.value?.world.params });
  return {
    title: "Recipe",
    file: RECIPE_FILE,
    detail: "The text, with a note of the seed and params",
    make: () => Promise.resolve(text),
  };
}

/** The files of what the stage shows, at `scale` times its detail. */
export function offers(scale: number): Offer[] {
  const scene = current.value;
  if (!scene) return [recipe()];
  if (mode.value === "march") return [...solids(scene, scale), recipe()];
  const shown = mode.value === "terrain" ? view.value && squareOf(view.value, SQUARE_SIDE) : grid.value;
  if (!shown) return [recipe()];
  const area = coarsened(shown, 1 / scale);
  return [
    ...(mode.value === "terrain"
      ? [TERRAIN, { ...picture(scene, area), title: "Map" }]
      : [picture(scene, area)]),
    heightMap(scene, area),
    mesh(scene, area, scale),
    polygons(scene, area, "Vector map", "svg"),
    polygons(scene, area, "GIS layer", "geojson"),
    recipe(),
  ];
}
