// Files that are dropped on the page or picked: recipes, and the inputs that recipes name.

import { batch } from "@preact/signals-core";

import { find, onClick } from "../dom";
import { report } from "../notice";
import { visit } from "../sharing/address";
import { readTuning } from "../sharing/tuning";
import * as state from "../state";

const MEBIBYTE = 2 ** 20;
const MOST_RECIPE_BYTES = 2 * MEBIBYTE;
/** Each worker holds a copy. */
const MOST_INPUT_BYTES = 64 * MEBIBYTE;

const sitesRecipe = (name: string): string => `# Countries around the sites in your file.
capitals  = sites("${name}")
countries = partition(sites: capitals, depth: auto)

land = palette(countries) * (1 - 0.6 * outline(countries))
map  = mix(land, "#22262e", dots(countries, radius: 2.5))
`;

/** Pictures run from 0 to 1, and the other formats hold heights. An SRTM tile is a degree, about 100 km, wide. */
const rasterRecipe = (name: string): string => `# Your file as terrain.
param tall = ${/\.(png|r16|raw)$/i.test(name) ? "100 in 0 .. 1000" : "1.0 in 0 .. 10"}

file   = raster("${name}", ${/\.hgt$/i.test(name) ? "bounds: (0, 0, 1e5, 1e5), " : ""}interpolation: "cubic", edges: "clamp")
height = tall * file
map    = "#e9e2d0" * (0.25 + hillshade(height))
`;

const isRaster = (name: string): boolean => /\.(png|npy|asc|hgt|r16|raw)$/i.test(name);

function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    // Unlike File.text, this follows a byte order mark.
    const reader = new FileReader();
    reader.onload = () => {
      resolve(reader.result as string);
    };
    reader.onerror = () => {
      reject(new Error(`${file.name} cannot be read.`));
    };
    reader.readAsText(file);
  });
}

async function open(chosen: File[]): Promise<void> {
  const isRecipe = ({ name }: File): boolean => /\.frac(\.txt)?$/i.test(name);
  for (const file of chosen) {
    if (/\.(tiff?|exr)$/i.test(file.name)) {
      throw new Error(
        `Only the command line reads ${file.name}. Here, use a PNG, ASC, HGT, NPY or R16 file.`,
      );
    }
    const limit = isRecipe(file) ? MOST_RECIPE_BYTES : MOST_INPUT_BYTES;
    if (file.size > limit)
      throw new Error(`${file.name} is larger than the limit of ${String(limit / MEBIBYTE)} MiB.`);
  }
  // A recipe's string cannot hold these. The copy outlives later changes to the file on disk.
  const load = async (file: File) =>
    [file.name.replace(/["\\\p{Cc}]/gu, "_"), new Blob([await file.arrayBuffer()])] as const;
  const inputs = await Promise.all(chosen.filter((file) => !isRecipe(file)).map(load));
  const recipeFile = chosen.find(isRecipe);
  const recipe = recipeFile && (await readText(recipeFile));
  const isNamed = inputs.some(([name]) => state.recipe.value.includes(name));
  batch(() => {
    state.files.value = { ...state.files.value, ...Object.fromEntries(inputs) };
    if (recipe !== undefined) visit(readTuning(recipe));
    else if (inputs[0] && !isNamed)
      visit({ recipe: (isRaster(inputs[0][0]) ? rasterRecipe : sitesRecipe)(inputs[0][0]) });
  });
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
