// The files that can be downloaded.

import type { Bytes } from "fractile";

import type { Job } from "../engine/pool";
import { tell } from "../notice";
import { type Pair, rounded } from "../numbers";
import { type Scene, current, isUpToDate, mode, problem } from "../scene";
import { type Grid, coarsened, gridOf } from "../stage/grid";
import { pictureOptions } from "../stage/map";
import { asDrawn, land } from "../stage/terrain/land";
import { grid, view } from "../stage/view";
import * as state from "../work/state";
import { activeSettings } from "../work/work";
import { RECIPE_FILE } from "./command";
import { detail } from "./detail";
import { type Shot, shotOf } from "./shot";
import { withTuning } from "./tuning";

export interface Offer {
  title: string;
  file: string;
  /** What it holds, or why it cannot be had. */
  detail: string;
  /** Its text, or the job that makes it. */
  make?: string | Job<Bytes>;
}

/** Along a side of the square around the terrain view's target, before the chosen scale. */
const SQUARE_SIDE = 1024;
/** Along a mesh's longer side, before the chosen scale. */
const MESH_SIDE = 256;

/** Voxels along a solid, before the chosen scale, and the length of its print in millimetres. */
const SOLID_SIDE = 160;
const PRINT_MM = 80;

/** The most pixels that the engine draws at once. */
const MOST_PIXELS = 2 ** 26;

const sized = ({ size }: Pick<Grid, "size">): string => size.join(" × ");

/** An offer of this many pixels, unless they are too many. */
function limited(offer: Offer, [columns = 0, rows = 0]: readonly (number | undefined)[]): Offer {
  if (columns * rows <= MOST_PIXELS) return offer;
  return {
    ...offer,
    detail: `${sized({ size: [columns, rows] })} is too large. Choose less Detail.`,
    make: undefined,
  };
}

function picture({ world }: Scene, shot: Shot | undefined): Offer {
  const offer = { title: "Picture", file: "world.png" };
  if (!shot) return { ...offer, detail: "" };
  const { verb, options } = shot;
  const shows = verb === "render" ? `\`${options.field ?? ""}\`` : "Ray-traced";
  const make: Job<Bytes> = (engine) =>
    verb === "render"
      ? engine.png({ ...world, projection: shot.projection }, options)
      : engine.marchPng(world, options);
  return limited({ ...offer, detail: `${shows}, ${options.size.join(" × ")}`, make }, options.size);
}

function flatMap(scene: Scene, area: Grid): Offer {
  const options = pictureOptions(scene, area);
  return { ...picture(scene, options && { verb: "render", options }), title: "Map", file: "map.png" };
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

/** The terrain as its view shows it: with the surface of its water, and as tall as it is drawn. */
function drawnSurface(): string | undefined {
  if (!land.value) return undefined;
  const { heights, water } = land.value;
  return asDrawn(
    land.value,
    water === undefined ? heights : `if(${water} > ${heights}, ${water}, ${heights})`,
  );
}

function mesh(
  { world, heights, colours: unlit, field: shown, time, isPlanet }: Scene,
  area: Grid,
  scale: number,
): Offer {
  const offer = { title: "Mesh", file: "world.glb" };
  if (!heights) return { ...offer, detail: "The recipe defines no number" };
  const lattice = coarsened(area, Math.max(...area.size) / (MESH_SIDE * scale));
  if (isPlanet) lattice.size = [4 * MESH_SIDE * scale, 2 * MESH_SIDE * scale];
  // The map's own colours show its water, which a mesh has no other way to.
  const colours = shown.kind === "colour" ? shown : unlit;
  const field = drawnSurface() ?? heights.name;
  const options = { ...lattice, origin: [0, 0] as Pair, field, colour: colours?.name, time };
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
  // A GIS layer has all the columns of a site file anyway.
  const label = (format === "svg" && regions.label) || undefined;
  const options = {
    ...area,
    origin: [0, 0] as Pair,
    field: regions.name,
    time,
    simplify: area.step / 2,
    label,
  };
  return {
    ...offer,
    detail: `\`${regions.name}\` as polygons`,
    async make(engine) {
      const { file, notes } = await engine.polygons(world, format, options);
      if (notes.length > 0) tell(`${notes.join(". ")}.`);
      return file;
    },
  };
}

function solids({ world, solid, time }: Scene, scale: number): Offer[] {
  const surface = { field: solid?.name, time, resolution: SOLID_SIDE * scale };
  const print = { ...surface, format: "stl", keepLargest: true, fit: PRINT_MM } as const;
  return [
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
  const checked = isUpToDate.value && !problem.value ? current.value : undefined;
  return {
    title: "Recipe",
    file: RECIPE_FILE,
    detail: "The text, with notes of the seed, params and view",
    make: withTuning(state.work.value, checked?.world.params ?? activeSettings(state.work.value)),
  };
}

/** The files of what the stage shows. */
export function offers(): Offer[] {
  const [scene, scale, isTerrain] = [current.value, detail.value, mode.value === "terrain"];
  if (!scene || !view.value || !grid.value) return [recipe()];
  if (mode.value === "march") return [picture(scene, shotOf(scene)), ...solids(scene, scale), recipe()];
  const area = coarsened(isTerrain ? gridOf(view.value, [SQUARE_SIDE, SQUARE_SIDE]) : grid.value, 1 / scale);
  const fine = [
    heightMap(scene, area),
    polygons(scene, area, "Vector map", "svg"),
    polygons(scene, area, "GIS layer", "geojson"),
  ];
  return [
    picture(scene, shotOf(scene)),
    ...(mode.value !== "map" ? [flatMap(scene, area)] : []),
    mesh(scene, area, scale),
    ...fine.map((offer) => limited(offer, area.size)),
    recipe(),
  ];
}
