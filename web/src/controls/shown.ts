// What is shown: the field, and whether as a map or in 3D.

import { computed, effect } from "@preact/signals-core";

import { find, make } from "../dom";
import { allows, mode, scene } from "../scene";
import * as state from "../state";

export function startFieldPicker(): void {
  const picker = find("#field", HTMLSelectElement);
  const names = computed(() => scene.value?.fields.map(({ name }) => name).join(" ") ?? "");
  const shown = computed(() => scene.value?.field.name ?? "");
  effect(() => {
    picker.replaceChildren(...names.value.split(" ").map((name) => make("option", {}, name)));
    picker.value = shown.value;
  });
  picker.addEventListener("change", () => {
    state.field.value = picker.value === scene.value?.output ? undefined : picker.value;
  });
}

export function startModes(): void {
  for (const name of state.MODES) {
    const button = find(`#modes [value=${name}]`, HTMLButtonElement);
    const allowed = computed(() => allows(name));
    effect(() => {
      button.disabled = !allowed.value;
      button.ariaPressed = String(mode.value === name);
    });
    button.addEventListener("click", () => {
      state.orbit.value = state.FIRST_ORBIT;
      state.mode.value = name;
    });
  }

  const [exaggeration, water] = [find("#exaggeration", HTMLInputElement), find("#water", HTMLInputElement)];
  effect(() => {
    exaggeration.valueAsNumber = Math.log2(state.exaggeration.value);
    water.checked = state.water.value;
  });
  exaggeration.addEventListener("input", () => (state.exaggeration.value = 2 ** exaggeration.valueAsNumber));
  water.addEventListener("change", () => (state.water.value = water.checked));
}
