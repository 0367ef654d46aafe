// The works that are saved in the browser. They are in localStorage, since a write to it is done before a reload can
// start. All tabs share that, so each also keeps its own last version of a work in sessionStorage.

import * as v from "valibot";

import { isExample } from "../examples";
import { seedOf } from "./seed";
import { wholeSource } from "./library";
import { readSnapshot, snapshotOf } from "./snapshot";
import { usedFiles } from "./text";
import { type Work, newId, workOf } from "./work";

/** The 1 is the version of the format. */
const PREFIX = "fractile.1.";
const MOST_WORKS = 100;

const Entry = v.object({
  savedAt: v.number(),
  files: v.record(v.string(), v.string()),
  snapshot: v.unknown(),
});

export interface Saved {
  key: string;
  savedAt: number;
  work: Work;
}

/** For each version of a work that this tab has loaded or saved: its key, and its content at that time. */
const known = new Map<string, { key: string; content: string }>();

function read(key: string, from: "localStorage" | "sessionStorage" = "localStorage"): Saved | undefined {
  try {
    const { savedAt, files, snapshot } = v.parse(Entry, JSON.parse(window[from].getItem(PREFIX + key) ?? ""));
    return { key, savedAt, work: workOf({ ...readSnapshot(snapshot), files }) };
  } catch {
    return undefined;
  }
}

/** The latest comes first. There are none if the browser refuses storage. */
export function savedWorks(): Saved[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => read(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

/** The work that was saved. From now on, its changes are saved in its place. */
export function resume({ key, work }: Saved): Work {
  known.set(work.version, { key, content: contentOf(work) });
  return work;
}

/** A work as this tab last had it, even if another tab has changed it since. */
export function resumeOwn(key: string): Work | undefined {
  const saved = read(key, "sessionStorage") ?? read(key);
  return saved && resume(saved);
}

export function forget(key: string): void {
  localStorage.removeItem(PREFIX + key);
  sessionStorage.removeItem(PREFIX + key);
}

/** The files that a recipe uses, or names in a comment, which may be a line that is only turned off for now. */
function filesOf({ recipe, files, library }: Work): Work["files"] {
  const mentioned = Object.entries(files).filter(([name]) => recipe.includes(name));
  return { ...Object.fromEntries(mentioned), ...usedFiles(wholeSource(recipe, library), files) };
}

function entryOf(work: Work): Omit<v.InferInput<typeof Entry>, "savedAt"> {
  return { files: filesOf(work), snapshot: snapshotOf(work) };
}

/** Equal worlds have equal contents, wherever they are seen from. */
function contentOf(work: Work): string {
  return JSON.stringify([work.recipe, String(seedOf(work.seed)), work.params, filesOf(work)]);
}

/** Saves a work, and gives its key. It throws if the browser's storage is full or turned off. */
export function save(work: Work): string {
  const last = known.get(work.version);
  const stored = last && read(last.key);
  // If another tab has changed the work since, each tab keeps its own version.
  const isNew = !last || (stored !== undefined && contentOf(stored.work) !== last.content);
  const [key, entry] = [
    isNew ? newId() : last.key,
    JSON.stringify({ savedAt: Date.now(), ...entryOf(work) }),
  ];
  localStorage.setItem(PREFIX + key, entry);
  known.set(work.version, { key, content: contentOf(work) });
  if (isNew) makeRoomFor(key, work);
  try {
    sessionStorage.setItem(PREFIX + key, entry);
  } catch {
    // An older copy would hide the one that has just been saved.
    sessionStorage.removeItem(PREFIX + key);
  }
  return key;
}

/** Forgets exact copies of a new work, examples that were only looked at, and the oldest past the limit. */
function makeRoomFor(key: string, work: Work): void {
  const entry = JSON.stringify(entryOf(work));
  let kept = 1;
  for (const other of savedWorks().filter((saved) => saved.key !== key)) {
    const isWorthless = isExample(other.work) || JSON.stringify(entryOf(other.work)) === entry;
    if (isWorthless || ++kept > MOST_WORKS) forget(other.key);
  }
}
