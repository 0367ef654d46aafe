// What the engine makes of the open work. Nothing here changes the work.

import { batch, computed, signal } from "@preact/signals-core";

import { desk } from "./engine/pools";
import { type Control, type Inspection, type Problem, type World, isProblem, keyOf } from "./engine/world";
import { follow } from "./follow";
import { loadFiles } from "./work/file-store";
import { libraryFiles, usedLibrary, wholeSource } from "./work/library";
import * as state from "./work/state";
import { usedFiles } from "./work/text";
import { type Mode, activeSettings } from "./work/work";

/** The pause in typing after which the recipe is checked. */
const TYPING_PAUSE_MS = 120;

export interface Scene extends Inspection {
  /** Equal keys promise equal worlds. */
  key: number;
  time: number;
  /** The id of the work that it shows. */
  id: string;
}

/** The last version of the work that was free of mistakes. It stays while there is one, and so does the picture. */
export const scene = signal<Scene>();
export const problem = signal<Problem & { text: string }>();

/** The params of the last version that could be parsed. They are `stale` if that is not the present one. */
export const controls = signal<{ params: Control[]; text: string; id: string; stale: boolean }>();

/** The scene, unless it is left over from another work. */
export const current = computed(() => (scene.value?.id === state.id.value ? scene.value : undefined));

/** The chosen mode, if the scene allows it. */
export const mode = computed((): Mode => (allows(state.mode.value) ? state.mode.value : "map"));

export function allows(mode: Mode): boolean {
  if (mode === "globe") return scene.value?.isPlanet === true;
  if (mode === "terrain") return scene.value?.heights?.usesZ === false && !scene.value.isPlanet;
  return mode === "map" || scene.value?.solid !== undefined;
}

const params = computed(() =>
  activeSettings({ recipe: state.recipe.value, params: state.params.value, library: state.library.value }),
);
const files = computed(() =>
  usedFiles(wholeSource(state.recipe.value, state.library.value), state.files.value),
);

const question = computed(() => ({
  id: state.id.value,
  text: state.recipe.value,
  seed: state.seed.value,
  params: params.value,
  files: files.value,
  library: state.library.value,
  field: state.field.value,
  time: state.time.value,
}));

const answered = signal<typeof question.value>();

/** Whether the scene, or the problem, is that of the work as it is now. */
export const isUpToDate = computed(() => answered.value === question.value);

let last = { world: "", key: 0 };

/** A short stand-in for the world's own key, which holds its whole text. */
function shortKey(world: World): number {
  const whole = keyOf(world);
  if (whole !== last.world) last = { world: whole, key: last.key + 1 };
  return last.key;
}

export function checkRecipes(): void {
  follow(
    () => question.value,
    async (asked, { overdue }) => {
      const { id, text, seed, params, files, library, field, time } = asked;
      const pause = TYPING_PAUSE_MS - state.millisecondsSince("typing");
      if (pause > 0) await new Promise((resolve) => setTimeout(resolve, pause));
      if (text !== state.recipe.peek()) return;

      const contents = { ...(await loadFiles(files)), ...libraryFiles(text, library) };
      const world = {
        text,
        seed,
        params,
        files: contents,
        filesKey: JSON.stringify([files, usedLibrary(text, library)]),
      };
      const found = await desk.run<Inspection | Problem>((engine) => engine.inspect(world, field, time), {
        overdue,
      });
      if (isProblem(found) && text !== state.recipe.peek()) return;
      batch(() => {
        const before = controls.peek()?.id === id ? controls.peek() : undefined;
        controls.value = found.params
          ? { params: found.params, text, id, stale: false }
          : before && { ...before, stale: true };
        problem.value = isProblem(found) ? { ...found, text } : undefined;
        // Another work's picture is no last good one.
        scene.value = isProblem(found) ? current.peek() : { ...found, key: shortKey(found.world), time, id };
        answered.value = asked;
      });
    },
  );
}
