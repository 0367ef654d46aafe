// What is shown: the field, and whether as a map or in 3D.

import { computed, effect } from "@preact/signals-core";

import { find, make } from "../dom";
import { allows, mode, scene } from "../scene";
import * as state from "../work/state";
import { MODES } from "../work/work";

export function startFieldPicker(): void {
  const picker = find("#field", HTMLSelectElement);
  const names = computed(() => scene.value?.fields.map(({ name }) => name).join(" ") ?? "");
  const shown = computed(() => scene.value?.field.name ?? "");
  effect(() => {
    picker.replaceChildren(...names.value.split(" ").map((name) => make("option", {}, name)));
    picker.value = shown.value;
  });
  picker.addEventListener("change", () => {
    state.change({ field: picker.value === scene.value?.output ? undefined : picker.value });
  });
}

export function startModes(): void {
  for (const name of MODES) {
    const button = find(`#modes [value=${name}]`, HTMLButtonElement);
    const allowed = computed(() => allows(name));
    effect(() => {
      button.disabled = !allowed.value;
      // A planet has a globe in place of a terrain.
      if (name === "globe" || name === "terrain") button.hidden = allows("globe") !== (name === "globe");
      button.ariaPressed = String(mode.value === name);
    });
    button.addEventListener("click", () => {
      if (name !== state.mode.value) state.change({ mode: name });
    });
  }
}
