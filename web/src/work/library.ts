// The recipes that a recipe brings in with `use`. Their texts are part of the work, so a link carries them.

import { namedFiles } from "./text";

/** The text of each file, by its name. */
export type Library = Record<string, string>;

/** The files that the recipe uses, directly or through others. */
export function usedLibrary(recipe: string, library: Library): Library {
  const used = new Map<string, string>();
  const pending = [recipe];
  for (const text of pending)
    for (const name of namedFiles(text)) {
      const found = Object.hasOwn(library, name) && !used.has(name) ? library[name] : undefined;
      if (found === undefined) continue;
      used.set(name, found);
      pending.push(found);
    }
  return Object.fromEntries(used);
}

/** The recipe and all that it uses as one text, to be searched for the names of params and files. */
export function wholeSource(recipe: string, library: Library): string {
  return [recipe, ...Object.values(usedLibrary(recipe, library))].join("\n");
}

/** The used files as the engine takes them. */
export function libraryFiles(recipe: string, library: Library): Record<string, Blob> {
  const files = Object.entries(usedLibrary(recipe, library));
  return Object.fromEntries(files.map(([name, text]) => [name, new Blob([text])]));
}
