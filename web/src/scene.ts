// The last choices that were free of mistakes, as the engine has checked them.

import { batch, computed, signal } from "@preact/signals-core";
import type { Param } from "fractile";

import { desk } from "./engine/pools";
import type { Inspection, Problem, World } from "./engine/world";
import { follow } from "./follow";
import * as state from "./state";

export interface Scene extends Inspection {
  world: World;
  time: number;
  /** The value of `state.opened` that it belongs to. */
  opened: number;
}

/** It stays while the recipe is broken, and so does the picture. */
export const scene = signal<Scene>();
export const problem = signal<Problem & { text: string }>();

/** The chosen mode, if the scene allows it. */
export const mode = computed((): state.Mode => (allows(state.mode.value) ? state.mode.value : "map"));

export function allows(mode: state.Mode): boolean {
  return mode === "map" || scene.value?.[mode === "terrain" ? "heights" : "solid"] !== undefined;
}

/** The scene, unless it is left over from another world than the one whose view is in the state. */
export const current = computed(() => (scene.value?.opened === state.opened.value ? scene.value : undefined));

let worlds = 0;

const draft = computed((): World => {
  const text = state.recipe.value;
  const files = Object.fromEntries(Object.entries(state.files.value).filter(([name]) => text.includes(name)));
  return { key: String(++worlds), text, seed: state.seed.value, params: state.params.value, files };
});

/** The set values that outlive an edit. Typing another default takes over from the slider. */
function outliving(set: World["params"], now: Param[], before: Param[]): World["params"] {
  const stays = ([name, value]: [string, number]): boolean => {
    const [param, former] = [now, before].map((params) => params.find((param) => param.name === name));
    const [low, high] = param?.range ?? [-Infinity, Infinity];
    return (
      param !== undefined && low <= value && value <= high && (former ?? param).default === param.default
    );
  };
  return Object.fromEntries(Object.entries(set).filter(stays));
}

export function checkRecipes(): void {
  const asked = () => ({
    world: draft.value,
    field: state.field.value,
    time: state.time.value,
    opened: state.opened.value,
  });
  follow(asked, async ({ world, field, time, opened }, { outdated, overdue }) => {
    const inspect = (world: World) =>
      desk.run<Inspection | Problem>((engine) => engine.inspect(world, field, time), { overdue });
    const before = current.value;
    const setCount = Object.keys(world.params).length;
    if (setCount > 0 && world.text !== before?.world.text) {
      const plain = await inspect({ ...world, key: `${world.key} plain`, params: {} });
      const kept =
        "params" in plain ? outliving(world.params, plain.params, before?.params ?? []) : world.params;
      if (Object.keys(kept).length < setCount) {
        if (world === draft.value) state.params.value = kept;
        return;
      }
    }
    const found = await inspect(world);
    batch(() => {
      if ("params" in found) {
        if (before && before.world.text !== world.text && before.firstView !== found.firstView)
          state.view.value = undefined;
        scene.value = { ...found, world, time, opened };
        problem.value = undefined;
      } else if (!outdated?.aborted || world === draft.value) {
        problem.value = { ...found, text: world.text };
        // Another world's picture is no last good one.
        if (!before) scene.value = undefined;
      }
    });
  });
}
