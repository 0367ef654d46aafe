// The gallery: which of the project's examples are shown, and how each opens.

import type { Opening } from "./work/work";

export interface Exhibit {
  /** Of its file in examples/. */
  name: string;
  title: string;
  opens?: Omit<Opening, "recipe">;
}

/** A thumbnail's columns and rows. */
export const THUMBNAIL = [192, 120] as const;

export const EXHIBITS: [Exhibit, ...Exhibit[]] = [
  { name: "continent", title: "Continent" },
  { name: "valley", title: "Valley", opens: { mode: "terrain" } },
  { name: "atlas", title: "Atlas", opens: { water: true } },
  { name: "kingdoms", title: "Kingdoms" },
  { name: "planet", title: "Planet", opens: { mode: "globe" } },
  { name: "volcano", title: "Volcano" },
  { name: "landscape", title: "Landscape", opens: { mode: "terrain", water: true } },
  { name: "julia", title: "Julia set" },
  { name: "quaternion", title: "Quaternion Julia", opens: { mode: "march" } },
  { name: "mosaic", title: "Mosaic", opens: { playing: true } },
  { name: "border-zoom", title: "Endless border", opens: { playing: true } },
  { name: "graph", title: "Graph" },
  { name: "island", title: "Island", opens: { water: true } },
  { name: "crystals", title: "Manhattan", opens: { playing: true } },
  { name: "borders", title: "Borders", opens: { playing: true } },
  { name: "mandelbrot", title: "Mandelbrot set" },
  { name: "biomes", title: "Biomes" },
  { name: "cracks", title: "Cracks" },
  { name: "marble", title: "Marble" },
  { name: "clouds", title: "Clouds" },
];
