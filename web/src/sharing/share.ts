// The Share dialog: a link, command lines and a shader.

import { find, onClick } from "../dom";
import { exporter } from "../engine/pools";
import { report, tell } from "../notice";
import { type Scene, current, mode } from "../scene";
import * as state from "../state";
import { commands } from "./command";
import { encode } from "./link";

export function startSharing(): void {
  const dialog = find("#sharing", HTMLDialogElement);
  const box = (name: string) => find(`#${name}`, HTMLTextAreaElement);

  /** A field that has no shader gets the reason in its place. */
  const showShader = async (scene: Scene | undefined): Promise<void> => {
    const [text, button] = [box("shader"), find("#copy-shader", HTMLButtonElement)];
    [text.value, text.placeholder, button.disabled] = ["", "", true];
    if (!scene) return;
    const field = mode.value === "march" ? scene.solid?.name : scene.field.name;
    try {
      text.value = await exporter.run((engine) => engine.shader(scene.world, { field, time: scene.time }));
      button.disabled = false;
    } catch (error) {
      text.placeholder = error instanceof Error ? error.message : String(error);
    }
  };

  const show = async (): Promise<void> => {
    const [snapshot, scene] = [state.snapshot(), current.value];
    state.playing.value = false;
    const { whole = "", short = "" } = (scene && commands(scene)) ?? {};
    box("link").value = new URL(await encode(snapshot), location.href).href;
    find("#draws", HTMLElement).textContent = mode.value === "terrain" ? "the flat map" : "the same picture";
    box("command").value = whole;
    box("short-command").value = short;
    const files = Object.keys(scene?.world.files ?? {});
    find("#left-out", HTMLElement).textContent = files.length
      ? `Send ${files.join(", ")} along: no link or command holds a file.`
      : "";
    dialog.addEventListener("close", () => (state.playing.value = snapshot.playing ?? false), { once: true });
    dialog.showModal();
    await showShader(scene);
  };
  onClick("#share", () => void show().catch(report));

  for (const name of ["link", "command", "short-command", "shader"]) {
    const copy = async (): Promise<void> => {
      box(name).select();
      await navigator.clipboard.writeText(box(name).value);
      tell("Copied.");
    };
    onClick(`#copy-${name}`, () => void copy().catch(report));
  }
}
