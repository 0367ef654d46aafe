// A slider for each `param`.

import { computed, effect } from "@preact/signals-core";
import type { Param } from "fractile";

import { find, make } from "../dom";
import { type Pair, clamp, rounded } from "../numbers";
import { scene } from "../scene";
import * as state from "../state";

const MOST_SLIDERS = 200;
const POSITIONS = 300;

/** A slider's ends: the stated range, else a fair stretch around the default. */
function ends({ range, default: value }: Param): Pair {
  if (range) return range;
  if (value === 0) return [-1, 1];
  const near = Number.isInteger(value)
    ? Math.sign(value) * Math.ceil(Math.abs(value) / 4)
    : rounded(value / 4, 1);
  return value > 0 ? [near, 2 * value] : [2 * value, near];
}

/** Whole steps for what looks like a count, since many arguments refuse anything else. */
function stepOf(param: Param, recipe: string): number {
  const [low, high] = ends(param);
  const fine = 10 ** Math.floor(Math.log10((high - low || 1) / POSITIONS));
  const hasDecimals = new RegExp(String.raw`param\s+${param.name}\s*=[^#;\n]*\d\.\d`, "u").test(recipe);
  const counts =
    [low, high, param.default].every(Number.isInteger) && ((low >= 0 && high > 2) || high - low > 4);
  return counts && !hasDecimals ? 1 : fine;
}

export function valueOf({ name, default: value }: Param): number {
  const set = state.params.value;
  return Object.hasOwn(set, name) ? (set[name] ?? value) : value;
}

export function setParam(param: Param, value: number): void {
  const others = Object.entries(state.params.value).filter(([name]) => name !== param.name);
  const held = clamp(value, ...(param.range ?? [-Infinity, Infinity]));
  state.params.value = Object.fromEntries(held === param.default ? others : [...others, [param.name, held]]);
}

function slider(param: Param, step: number): { row: HTMLElement; stop: () => void } {
  const [min, max] = ends(param).map(String);
  const range = make("input", { type: "range", min, max, step: String(step), ariaLabel: param.name });
  const box = make("input", { type: "number", step: "any", ariaLabel: `${param.name}, exactly` });
  const reset = make("button", { className: "icon undo", title: `Back to ${String(param.default)}` });
  range.oninput = () => {
    setParam(param, range.valueAsNumber);
  };
  box.onchange = () => {
    setParam(param, Number.isFinite(box.valueAsNumber) ? box.valueAsNumber : valueOf(param));
  };
  reset.onclick = () => {
    setParam(param, param.default);
  };
  const stop = effect(() => {
    range.value = box.value = String(valueOf(param));
    reset.disabled = valueOf(param) === param.default;
  });
  const name = make("span", { title: param.name }, param.name);
  return { row: make("div", { className: "control" }, name, range, box, reset), stop };
}

export function startSliders(): void {
  const panel = find("#sliders", HTMLElement);
  // As text, so that the slider in the user's hand is not made anew each time it moves.
  const declared = computed(() => {
    const { params = [], world } = scene.value ?? {};
    const shown = params.slice(0, MOST_SLIDERS);
    return JSON.stringify(shown.map((param) => [{ ...param, value: 0 }, stepOf(param, world?.text ?? "")]));
  });
  effect(() => {
    const sliders = (JSON.parse(declared.value) as [Param, number][]).map((args) => slider(...args));
    panel.replaceChildren(...sliders.map(({ row }) => row));
    return () => {
      for (const { stop } of sliders) stop();
    };
  });
}
