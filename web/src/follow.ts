// Keeping slow work abreast of a value that changes faster than the work is done.

import { effect, signal, untracked } from "@preact/signals-core";

import type { Deadlines } from "./engine/pool";
import { report } from "./notice";

/** How long a task may go on once it is out of date, counted from its start. */
const PATIENCE_MS = 400;
const MOST_PATIENCE_MS = 3200;

/** The tasks under way. */
export const working = signal(0);

/**
 * Runs `task` for each value of `source` but undefined, one at a time, skipping to the newest.
 *
 * An outdated task is told to start nothing new, and is only stopped once it is overdue. Stopping it at once would
 * show nothing for as long as a slider is dragged.
 */
export function follow<T>(
  source: () => T | undefined,
  task: (value: T, deadlines: Deadlines) => Promise<void>,
): void {
  let next: T | undefined;
  let outdate: (() => void) | undefined;
  let patience = PATIENCE_MS;

  async function runOne(value: T): Promise<void> {
    const [outdated, overdue, start] = [new AbortController(), new AbortController(), performance.now()];
    let timer: number | undefined;
    outdate = () => {
      outdated.abort();
      timer ??= setTimeout(overdue.abort.bind(overdue), start + patience - performance.now());
    };
    await task(value, { outdated: outdated.signal, overdue: overdue.signal }).catch(report);
    clearTimeout(timer);
    // A heavy animation would never get a frame out if each were given the same short time.
    const starved = overdue.signal.aborted && performance.now() - start < 1.5 * patience;
    patience = starved ? Math.min(2 * patience, MOST_PATIENCE_MS) : PATIENCE_MS;
  }

  async function runAll(): Promise<void> {
    working.value++;
    for (let value = next; value !== undefined; value = next) {
      next = undefined;
      await runOne(value);
    }
    outdate = undefined;
    working.value--;
  }

  effect(() => {
    next = source();
    untracked(() => {
      if (outdate) outdate();
      else if (next !== undefined) void runAll();
    });
  });
}
