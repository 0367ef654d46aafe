// The Share dialog: a link, command lines and a shader.

import { startDialog } from "../dialog";
import { find } from "../dom";
import { desk } from "../engine/pools";
import { messageOf, tell } from "../notice";
import { type Scene, current, isUpToDate, mode } from "../scene";
import { usedLibrary, wholeSource } from "../work/library";
import * as state from "../work/state";
import { usedFiles } from "../work/text";
import { commands } from "./command";
import { encode } from "./link";

const BOXES = ["link", "command", "short-command", "shader"] as const;

const boxOf = (name: string) => find(`#${name}`, HTMLTextAreaElement);
const buttonOf = (name: string) => find(`#copy-${name}`, HTMLButtonElement);

/** Empties a box at once, and fills it when its text is ready. If there can be none, the box says why. */
function fill(
  name: (typeof BOXES)[number],
  text: Promise<string> | string | undefined,
  stop: AbortSignal,
): void {
  const show = (value: string, placeholder = ""): void => {
    if (stop.aborted) return;
    Object.assign(boxOf(name), { value, placeholder });
    buttonOf(name).disabled = value === "";
  };
  show(typeof text === "string" ? text : "");
  if (typeof text !== "object") return;
  text.then(show, (error: unknown) => {
    show("", messageOf(error));
  });
}

function shaderOf(scene: Scene, outdated: AbortSignal): Promise<string> {
  const field = mode.value === "march" ? scene.solid?.name : scene.field.name;
  return desk.run((engine) => engine.shader(scene.world, { field, time: scene.time }), { outdated });
}

async function copy(box: HTMLTextAreaElement): Promise<void> {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    tell("Copied.");
  } catch {
    tell(
      "The browser does not let this page copy. The text is selected, so copy it with Ctrl+C or the menu.",
    );
  }
}

export function startSharing(): void {
  startDialog("#share", "#sharing", () => {
    const changed = new AbortController();
    const [work, scene] = [state.work.value, isUpToDate.value ? current.value : undefined];
    const lines = scene && commands(scene);
    const link = encode(work).then((fragment) => new URL(fragment, location.href).href);
    fill("link", link, changed.signal);
    fill("command", lines?.whole, changed.signal);
    fill("short-command", lines?.short, changed.signal);
    fill("shader", scene && shaderOf(scene, changed.signal), changed.signal);

    const files = Object.keys(usedFiles(wholeSource(work.recipe, work.library), work.files));
    const recipes = Object.keys(usedLibrary(work.recipe, work.library));
    find("#left-out", HTMLElement).textContent = [
      files.length ? `Send ${files.join(", ")} along: no link or command holds a file.` : "",
      recipes.length ? `The link holds ${recipes.join(", ")}, but a command reads that from its folder.` : "",
    ]
      .join(" ")
      .trim();
    return () => {
      changed.abort();
    };
  });
  for (const name of BOXES) buttonOf(name).addEventListener("click", () => void copy(boxOf(name)));
}
