// The Download dialog.

import { effect, signal, untracked } from "@preact/signals-core";

import { find, make, onClick, prose } from "../dom";
import { exporter } from "../engine/pools";
import { report } from "../notice";
import * as state from "../state";
import { type Offer, offers } from "./files";

/** Long enough for any browser to have begun saving. */
const LINK_LIFE_MS = 60_000;

function save(content: BlobPart, download: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, LINK_LIFE_MS);
}

function button({ title, file, detail, make: job }: Offer, closed: AbortSignal): HTMLButtonElement {
  const format = make("b", {}, file.slice(file.lastIndexOf(".") + 1));
  const element = make(
    "button",
    { disabled: !job },
    format,
    make("strong", {}, title),
    make("small", {}, ...prose(detail)),
  );
  const download = async (): Promise<void> => {
    if (!job || element.ariaBusy) return;
    element.ariaBusy = "true";
    save(await exporter.run(job, { overdue: closed }).finally(() => (element.ariaBusy = null)), file);
  };
  element.addEventListener("click", () => void download().catch(report));
  return element;
}

export function startDownloads(): void {
  const [dialog, list] = [find("#downloads", HTMLDialogElement), find("#offers", HTMLElement)];
  const [picker, scale] = [find("#detail", HTMLSelectElement), signal(1)];
  picker.addEventListener("change", () => (scale.value = Number(picker.value)));

  onClick("#download", () => {
    const [closed, wasPlaying] = [new AbortController(), state.playing.value];
    state.playing.value = false;
    const stop = effect(() => {
      const all = untracked(offers.bind(null, scale.value));
      list.replaceChildren(...all.map((offer) => button(offer, closed.signal)));
    });
    const close = (): void => {
      stop();
      closed.abort();
      state.playing.value = wasPlaying;
    };
    dialog.addEventListener("close", close, { once: true });
    dialog.showModal();
  });
}
