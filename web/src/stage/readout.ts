// The position under the pointer, and every field's value there.

import { effect, signal } from "@preact/signals-core";

import { find, make } from "../dom";
import { desk } from "../engine/pools";
import type { Reading } from "../engine/world";
import { follow } from "../follow";
import { type Pair, resolved, rounded } from "../numbers";
import { current, mode } from "../scene";
import { opened } from "../state";
import { positionOf } from "./grid";
import { grid } from "./map";
import { pixelAt, surface } from "./surface";

const DIGITS = 6;

function show(value: Reading["value"]): (Node | string)[] {
  if (typeof value === "number") return [String(Number.isInteger(value) ? value : rounded(value, DIGITS))];
  if (typeof value === "bigint") return [value < 0n ? "no region" : String(value)];
  const swatch = make("i");
  swatch.style.background = value;
  return [swatch, value.replace(/ff$/, "")];
}

export function startReadout(): void {
  const panel = find("#readout", HTMLElement);
  const pointer = signal<Pair>();
  surface.addEventListener(
    "pointermove",
    (event) => (pointer.value = event.buttons ? undefined : pixelAt(event)),
  );
  // A finger cannot hover, so a tap stands for it.
  surface.addEventListener("click", (event) => (pointer.value = pixelAt(event)));
  surface.addEventListener("pointerleave", () => (pointer.value = undefined));
  opened.subscribe(() => (pointer.value = undefined));
  effect(() => {
    if (!pointer.value || mode.value !== "map") panel.hidden = true;
  });

  const asked = () => {
    const pixel = mode.value === "map" ? pointer.value : undefined;
    return pixel && current.value && grid.value && { scene: current.value, grid: grid.value, pixel };
  };
  follow(asked, async ({ scene: { world, time }, grid, pixel }, { overdue }) => {
    const [{ step }, point] = [grid, positionOf(grid, [Math.floor(pixel[0]), Math.floor(pixel[1])])];
    const readings = await desk.run((engine) => engine.read(world, point, { step, time }), { overdue });
    panel.replaceChildren(
      make("dt", {}, "x, y"),
      make("dd", {}, point.map((at) => resolved(at, step)).join(", ")),
      ...readings.flatMap(({ name, value }) => [make("dt", {}, name), make("dd", {}, ...show(value))]),
    );
    panel.classList.toggle("aside", pixel[0] < grid.size[0] / 2 && pixel[1] > grid.size[1] / 3);
    panel.hidden = !asked();
  });
}
