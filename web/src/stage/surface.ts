// The stage's element, and its size in the pixels that are drawn.

import { signal } from "@preact/signals-core";

import { find } from "../dom";
import type { Pair } from "../numbers";

/** Denser screens cost more than the eye gains. */
const MOST_DENSITY = 2;

export const surface = find("#surface", HTMLElement);

export function density(): number {
  return Math.min(devicePixelRatio, MOST_DENSITY);
}

function measure(): Pair {
  const pixels = (length: number): number => Math.max(1, Math.round(length * density()));
  return [pixels(surface.clientWidth), pixels(surface.clientHeight)];
}

export const size = signal(measure());

new ResizeObserver(() => {
  if (String(measure()) !== String(size.value)) size.value = measure();
}).observe(surface);

/** Where a pointer is, in drawn pixels from the top left. */
export function pixelAt({ clientX, clientY }: MouseEvent): Pair {
  const { left, top } = surface.getBoundingClientRect();
  return [(clientX - left) * density(), (clientY - top) * density()];
}

export function fit(canvas: HTMLCanvasElement, [width, height]: Pair): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
