// The last line of a downloaded recipe, which notes the seed and params as the command line's flags.

import { parseSeed } from "../controls/seed";
import type { Snapshot } from "../state";

const NOTE = /\n*^# As it was tuned: (.*)\s*(?![^])/m;

/** Names are the engine's, and hold only letters, digits and `_`. */
export function worldFlags({ seed = 0n, params = {} }: Pick<Snapshot, "seed" | "params">): string[] {
  const set = Object.entries(params).map(([name, value]) => `--set ${name}=${String(value)}`);
  return seed === 0n ? set : [`--seed ${String(seed)}`, ...set];
}

export function withTuning(snapshot: Snapshot): string {
  const flags = worldFlags(snapshot).join(" ");
  return snapshot.recipe.replace(NOTE, "").trimEnd() + (flags ? `\n\n# As it was tuned: ${flags}\n` : "\n");
}

export function readTuning(text: string): Snapshot {
  const flags = NOTE.exec(text)?.[1] ?? "";
  const set = [...flags.matchAll(/--set (\S+)=(\S+)/g)].map(
    ([, name = "", value]) => [name, Number(value)] as const,
  );
  const params = Object.fromEntries(set.filter(([, value]) => Number.isFinite(value)));
  return { recipe: text.replace(NOTE, "\n"), seed: parseSeed(/--seed (\S+)/.exec(flags)?.[1] ?? ""), params };
}
