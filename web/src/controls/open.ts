// Files that are dropped on the page or picked: recipes, and the inputs that recipes name.
//
// Each file is tried first. One that cannot be read gets a message, and changes nothing.

import { find, onClick } from "../dom";
import { exporter } from "../engine/pools";
import { type Inspection, type Problem, type World, isProblem } from "../engine/world";
import { report, tell } from "../notice";
import { visit } from "../sharing/address";
import { readTuning } from "../sharing/tuning";
import { size } from "../stage/surface";
import { loadFiles, storeFile } from "../work/file-store";
import { type Library, libraryFiles, usedLibrary, wholeSource } from "../work/library";
import * as state from "../work/state";
import { NAME, isSidecar, usedFiles, withoutComments } from "../work/text";
import { type Opening, activeSettings, newId } from "../work/work";
import { isHeightFile, rasterCall, rasterRecipe, sitesRecipe } from "./starters";

const MEBIBYTE = 2 ** 20;
const MOST_RECIPE_BYTES = 2 * MEBIBYTE;
/** Each worker holds a copy. */
const MOST_INPUT_BYTES = 64 * MEBIBYTE;

/** A definition, or a call. */
const CODE = new RegExp(String.raw`^\s*((param|fn)\s+${NAME}|${NAME}\s*=)|${NAME}\(`, "mu");

type Contents = Record<string, Blob>;

const isRecipe = ({ name }: File): boolean => /\.frac(\.txt)?$/i.test(name);

function checkKind(file: File): void {
  const { name } = file;
  if (/\.(tiff?|exr|xlsx)$/i.test(name))
    throw new Error(`Only the command line reads ${name}. Here, use a PNG, ASC, HGT, NPY, R16 or CSV file.`);
  if (/\.(jpe?g|gif|webp|bmp|avif|heic)$/i.test(name))
    throw new Error(`${name} cannot be opened. To use a picture as heights, save it as a PNG.`);
  const limit = isRecipe(file) ? MOST_RECIPE_BYTES : MOST_INPUT_BYTES;
  if (file.size > limit)
    throw new Error(`${name} is larger than the limit of ${String(limit / MEBIBYTE)} MiB.`);
}

/** A copy of a file, which outlives later changes on disk. */
async function copyOf(file: File): Promise<Blob> {
  const bytes = await file.arrayBuffer().catch((cause: unknown) => {
    throw new Error(`${file.name} cannot be read. If it is a folder, open the files in it.`, { cause });
  });
  if (bytes.byteLength === 0) throw new Error(`${file.name} is empty.`);
  return new Blob([bytes]);
}

function readText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    // Unlike File.text, this follows a byte order mark.
    const reader = new FileReader();
    reader.onload = () => {
      resolve(reader.result as string);
    };
    reader.onerror = () => {
      reject(new Error("The file cannot be read."));
    };
    reader.readAsText(file);
  });
}

function worldOf({ recipe, params = {}, library = {} }: Opening, files: Contents): World {
  const settings = activeSettings({ recipe, params, library });
  const contents = { ...usedFiles(wholeSource(recipe, library), files), ...libraryFiles(recipe, library) };
  return { text: recipe, seed: 0n, params: settings, files: contents, filesKey: newId() };
}

function inspect(world: World): Promise<Inspection | Problem> {
  return exporter.run<Inspection | Problem>((engine) => engine.inspect(world, undefined, 0));
}

async function problemIn(world: World): Promise<Problem | undefined> {
  const found = await inspect(world);
  return isProblem(found) ? found : undefined;
}

/** Whether a recipe allows all the settings of its note. */
async function allowsSettings(opening: Opening, world: World): Promise<boolean> {
  const found = await inspect(world);
  const used = isProblem(found) ? world.params : found.world.params;
  return Object.entries(opening.params ?? {}).every(([name, value]) => used[name] === value);
}

/** A recipe opens even with mistakes, since it may have been saved with them. Text that is no recipe does not. */
async function readRecipe(
  name: string,
  chosen: Library,
  files: Contents,
): Promise<ReturnType<typeof readTuning>> {
  const tuned = readTuning(chosen[name] ?? "");
  // A downloaded recipe notes the files that it used.
  const library = { ...state.library.peek(), ...tuned.opening.library, ...chosen };
  const read = { ...tuned, opening: { ...tuned.opening, library } };
  const { recipe } = read.opening;
  const isText = !/[^\P{Cc}\s]/u.test(withoutComments(recipe));
  if (isText && CODE.test(withoutComments(recipe))) return read;
  const problem = isText && (await problemIn(worldOf(read.opening, files)));
  if (problem === false || (problem && !problem.isMissingFile)) throw new Error(`${name} holds no recipe.`);
  return read;
}

function refusalOf(name: string, { summary, help }: Problem): Error {
  const advice = /\.txt$/i.test(name) ? "if it is a recipe, end its name in .frac" : help;
  return new Error(`${name} was not opened: ${summary}${advice ? `; ${advice}` : ""}`);
}

/** The least recipe that reads a file, if the file can be read. */
async function tryAlone(name: string, files: Contents): Promise<World> {
  const world = worldOf(
    { recipe: isHeightFile(name) ? `file = ${rasterCall(name)}` : sitesRecipe(name) },
    files,
  );
  const problem = await problemIn(world);
  if (problem) throw refusalOf(name, problem);
  return world;
}

/** Throws if the recipe cannot read one of these new files. */
async function tryInputs(world: World, names: string[]): Promise<void> {
  const problem = await problemIn(world);
  if (!problem || problem.isMissingFile) return;
  const blamed = names.find((name) => problem.summary.includes(name));
  if (blamed !== undefined) throw refusalOf(blamed, problem);
  // Another mistake may have stopped the recipe before it came to them.
  for (const name of names.filter((name) => !isSidecar(name))) await tryAlone(name, world.files);
}

/** A recipe that shows a file. */
async function starterFor(name: string, files: Contents): Promise<Opening> {
  const world = await tryAlone(name, files);
  if (!isHeightFile(name)) return { recipe: world.text };
  const outline = await exporter.run((engine) => engine.outline(world));
  return { recipe: rasterRecipe(name, outline, size.value[0] / size.value[1]) };
}

/** Of the chosen recipes, the one to open: that which neither the others nor the open recipe `use`. */
function recipeToOpen(names: string[], library: Library, openRecipe: string): string | undefined {
  const usedBy = (text = ""): string[] => Object.keys(usedLibrary(text, library));
  const usedByOthers = names.flatMap((name) => usedBy(library[name]).filter((used) => used !== name));
  const unused = names.filter((name) => !usedByOthers.includes(name) && !usedBy(openRecipe).includes(name));
  if (unused.length > 1) throw new Error("Open one recipe at a time, with the files that it uses.");
  return unused[0];
}

async function open(chosen: File[]): Promise<void> {
  chosen.forEach(checkKind);
  const recipes: [string, string][] = [];
  for (const file of chosen.filter(isRecipe)) recipes.push([file.name, await readText(await copyOf(file))]);
  const inputs: [string, Blob][] = [];
  // A recipe's string cannot hold these characters.
  for (const file of chosen.filter((file) => !isRecipe(file)))
    inputs.push([file.name.replace(/["“”\\\p{Cc}]/gu, "_"), await copyOf(file)]);
  const names = inputs.map(([name]) => name);
  const work = state.work.peek();
  const files = { ...(await loadFiles(work.files)), ...Object.fromEntries(inputs) };

  const library = { ...work.library, ...Object.fromEntries(recipes) };
  const recipeName = recipeToOpen(
    recipes.map(([name]) => name),
    library,
    work.recipe,
  );
  const read =
    recipeName === undefined ? undefined : await readRecipe(recipeName, Object.fromEntries(recipes), files);
  const world = worldOf(read?.opening ?? { ...work, library }, files);
  const used = names.filter((name) => Object.hasOwn(world.files, name));
  if (used.length > 0) await tryInputs(world, used);
  const shown = used.length > 0 ? undefined : names.find((name) => !isSidecar(name));
  const opening = read?.opening ?? (shown === undefined ? undefined : await starterFor(shown, files));
  const isDamaged = read && (read.isDamaged || !(await allowsSettings(read.opening, world)));

  const keys: [string, string][] = [];
  for (const [name, content] of inputs) keys.push([name, await storeFile(name, content)]);
  if (opening) visit({ library, ...opening, files: Object.fromEntries(keys) });
  else if (chosen.length > 0)
    state.change({ files: { ...state.files.peek(), ...Object.fromEntries(keys) }, library });

  const named = usedFiles(wholeSource(state.recipe.peek(), state.library.peek()), files);
  const unused = names.filter((name) => !Object.hasOwn(named, name));
  if (isDamaged) tell("A note at the end of this recipe is damaged, so its seed, params or view may differ.");
  else if (unused.length > 0) tell(`The recipe does not use ${unused.join(" or ")} yet.`);
}

export function startOpening(): void {
  const picker = find("#picker", HTMLInputElement);
  onClick("#open", () => {
    picker.click();
  });
  picker.addEventListener("change", () => {
    open([...(picker.files ?? [])]).catch(report);
    picker.value = "";
  });

  // Captured, so that the editor does not paste a dropped file's text.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]).catch(report);
    };
    addEventListener(type, handle, { capture: true });
  }
}
