// A point to drag on the map for each pair of params such as `c_re` and `c_im`, or `peak_x` and `peak_y`.

import { batch, computed, effect } from "@preact/signals-core";
import type { Param } from "fractile";

import { setParam, valueOf } from "../controls/sliders";
import { find, make } from "../dom";
import { resolved } from "../numbers";
import { scene } from "../scene";
import { pixelOf, positionOf } from "./grid";
import { grid } from "./map";
import { density, pixelAt } from "./surface";

const ENDINGS = [
  ["_re", "_im"],
  ["_x", "_y"],
] as const;

function pairs(): { name: string; across: Param; up: Param }[] {
  const params = scene.value?.params ?? [];
  return ENDINGS.flatMap(([first, second]) =>
    params.flatMap((across) => {
      const name = across.name.slice(0, -first.length);
      const up = across.name.endsWith(first) && params.find((other) => other.name === name + second);
      return up ? [{ name, across, up }] : [];
    }),
  );
}

function handle(name: string): HTMLElement {
  const element = make("div", { className: "handle", title: `Drag to set ${name}` }, make("span", {}, name));
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const [pair, view] = [pairs().find((pair) => pair.name === name), grid.value];
    if (!element.hasPointerCapture(event.pointerId) || !pair || !view) return;
    const [x, y] = positionOf(view, pixelAt(event));
    batch(() => {
      setParam(pair.across, resolved(x, view.step));
      setParam(pair.up, resolved(y, view.step));
    });
  });
  return element;
}

export function startHandles(): void {
  const layer = find("#handles", HTMLElement);
  const names = computed(() => JSON.stringify(pairs().map(({ name }) => name)));
  const handles = computed(() => (JSON.parse(names.value) as string[]).map(handle));
  effect(() => {
    layer.replaceChildren(...handles.value);
  });
  effect(() => {
    for (const [index, { across, up }] of pairs().entries()) {
      const pixel = grid.value && pixelOf(grid.value, [valueOf(across), valueOf(up)]);
      const place = pixel?.map((at) => `${String(at / density())}px`).join(" ");
      if (place) handles.value[index]?.style.setProperty("translate", place);
    }
  });
}
