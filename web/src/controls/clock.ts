// Play and pause, for recipes that use `t`.

import { computed, effect } from "@preact/signals-core";

import { find } from "../dom";
import { scene } from "../scene";
import * as state from "../state";

/** A longer gap between frames, as in a hidden tab, does not count. */
const LONGEST_TICK_MS = 250;

export function startClock(): void {
  const [panel, button] = [find("#clock", HTMLElement), find("#play", HTMLButtonElement)];
  const box = find("#time", HTMLInputElement);
  const moves = computed(() => scene.value?.moves ?? false);

  effect(() => {
    panel.hidden = !moves.value;
    button.title = state.playing.value ? "Pause" : "Play";
    button.className = `icon ${state.playing.value ? "pause" : "play"}`;
    if (!(moves.value && state.playing.value)) return;
    let last = performance.now();
    let frame = requestAnimationFrame(function tick(): void {
      const passed = Math.min(Math.round(performance.now() - last), LONGEST_TICK_MS);
      last = performance.now();
      state.time.value = Math.round(1000 * state.time.value + passed) / 1000;
      frame = requestAnimationFrame(tick);
    });
    return () => {
      cancelAnimationFrame(frame);
    };
  });

  const shown = computed(() =>
    state.playing.value ? state.time.value.toFixed(1) : String(state.time.value),
  );
  effect(() => {
    box.value = shown.value;
  });
  button.addEventListener("click", () => {
    state.playing.value = !state.playing.value;
    if (state.playing.value && scene.value?.viewMoves) state.view.value = undefined;
  });
  box.addEventListener("focus", () => (state.playing.value = false));
  box.addEventListener("change", () => (state.time.value = box.valueAsNumber || 0));
}
