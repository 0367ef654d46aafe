// The lasting message that says why the stage is blank, or shows an older version.

import { computed, effect } from "@preact/signals-core";

import { find, onClick, prose } from "../dom";
import { failures, retry } from "../follow";
import { mode, problem, scene } from "../scene";
import { isBlank } from "./painter";

const status = computed((): string | undefined => {
  const [failure] = failures.value.values();
  if (failure !== undefined) return failure;
  if (problem.value)
    return scene.value ? "This is the last version that had no mistake." : "The recipe has a mistake.";
  if (!isBlank.value || mode.value === "terrain") return undefined;
  return mode.value !== "march"
    ? "All of this view has one colour, or no value. Zoom out, or press Home."
    : "The solid has no surface in this view.";
});

export function startStatus(): void {
  const [panel, text] = [find("#status", HTMLElement), find("#status span", HTMLElement)];
  effect(() => {
    panel.hidden = status.value === undefined;
    text.replaceChildren(...prose(status.value ?? ""));
  });
  effect(() => {
    find("#retry", HTMLElement).hidden = failures.value.size === 0;
  });
  onClick("#retry", retry);
}
