// The address bar holds the page's state, so that reloading, Back and Forward return to it.

import { effect } from "@preact/signals-core";

import { report } from "../notice";
import * as state from "../state";
import { decode, encode } from "./link";

/** Browsers limit how often the address may change. */
const SETTLE_MS = 400;

/** Changes of the address are made in order, though encoding takes a moment. */
let changes = Promise.resolve();

function record(snapshot: state.Snapshot, how: "pushState" | "replaceState"): void {
  const change = async (): Promise<void> => {
    history[how](null, "", await encode(snapshot));
  };
  changes = changes.then(change).catch(report);
}

/** Opens another world. Back returns to this one. */
export function visit(snapshot: state.Snapshot): void {
  record(state.snapshot(), "replaceState");
  record(snapshot, "pushState");
  state.restore(snapshot);
}

/** Opens the world in the address, or with none `fallback`, and from then on keeps the two alike. */
export async function followAddress(fallback: state.Snapshot): Promise<void> {
  let settling: number | undefined;
  const open = async (): Promise<void> => {
    clearTimeout(settling);
    const snapshot = location.hash.length > 1 ? await decode(location.hash).catch(report) : fallback;
    if (snapshot || state.opened.value === 0) state.restore(snapshot ?? fallback);
  };
  await open();
  addEventListener("hashchange", () => void open());

  // Until something changes, the address stays as it came: plain, or a damaged link that may yet be mended.
  let isFirst = true;
  effect(() => {
    const snapshot = state.snapshot();
    clearTimeout(settling);
    if (!isFirst) settling = setTimeout(record, SETTLE_MS, snapshot, "replaceState");
    isFirst = false;
  });
}
