// The open work, and its one history of changes. Only what the user does ever changes it.

import { type ReadonlySignal, batch, computed, signal } from "@preact/signals-core";

import { seedOf } from "./seed";
import { type Work, workOf } from "./work";

const MOST_STEPS = 500;

/** Changes by one control are undone together, unless they are further apart than this. */
const GESTURE_MS = 800;

const present = signal(workOf({ recipe: "" }));
const past = signal<Work[]>([]);
const future = signal<Work[]>([]);
let lastChange = { gesture: "", at: 0 };

export const work: ReadonlySignal<Work> = present;
export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);

/** Each of these tells only of changes to its own part of the work. */
const part = <Key extends keyof Work>(key: Key): ReadonlySignal<Work[Key]> => computed(() => work.value[key]);
export const id = part("id");
export const recipe = part("recipe");
export const seedText = part("seed");
export const seed = computed(() => seedOf(seedText.value));
export const params = part("params");
export const files = part("files");
export const library = part("library");
export const field = part("field");
export const view = part("view");
export const time = part("time");
export const playing = part("playing");
export const mode = part("mode");
export const orbit = part("orbit");
export const exaggeration = part("exaggeration");
export const water = part("water");

/** Makes a change that can be undone. A run of changes with one `gesture`, as in a drag, is a single step. */
export function change(patch: Partial<Work>, gesture = ""): void {
  const now = performance.now();
  const goesOn = gesture !== "" && gesture === lastChange.gesture && now - lastChange.at < GESTURE_MS;
  lastChange = { gesture, at: now };
  batch(() => {
    if (!goesOn) past.value = [...past.peek(), present.peek()].slice(-MOST_STEPS);
    future.value = [];
    amend(patch);
  });
}

/** Makes a change that is no step of its own, such as a tick of the clock. */
export function amend(patch: Partial<Work>): void {
  present.value = { ...present.peek(), ...patch };
}

function travel(from: typeof past, to: typeof past): void {
  const [left, reached] = [present.peek(), from.peek().at(-1)];
  if (!reached) return;
  lastChange = { gesture: "", at: 0 };
  // Within one work, the clock runs on or stays stopped.
  const clock = reached.id === left.id && {
    playing: left.playing,
    time: (left.playing ? left : reached).time,
  };
  batch(() => {
    from.value = from.peek().slice(0, -1);
    to.value = [...to.peek(), left];
    present.value = { ...reached, ...clock };
  });
}

export function undo(): void {
  travel(past, future);
}

export function redo(): void {
  travel(future, past);
}

/** How long ago this gesture last made a change, if it made the latest one. */
export function millisecondsSince(gesture: string): number {
  return gesture === lastChange.gesture ? performance.now() - lastChange.at : Infinity;
}
