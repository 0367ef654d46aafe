// How soon the atlas follows a slider. It prints its figures, and holds them to nothing.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { ROOT, test } from "./playground";

const STAGE = { width: 1280, height: 720 };
const MOVES = 15;

test("the atlas after a slider's move", async ({ app, page }) => {
  await page.goto("/");
  await page.addStyleTag({ content: `#stage { width: ${STAGE.width}px; height: ${STAGE.height}px }` });
  await page.setViewportSize({ width: 2000, height: 900 });
  await app.settle();

  const times = [];
  for (let move = 0; move < MOVES; move++) {
    const timed = page.getByRole("slider", { name: "sea" }).evaluate(
      async (slider: HTMLInputElement, value) => {
        const stage = document.querySelector("#stage") as HTMLElement;
        const start = performance.now();
        slider.valueAsNumber = value;
        slider.dispatchEvent(new Event("input"));
        await new Promise<void>((resolve) => {
          new MutationObserver(() => stage.ariaBusy === "false" && resolve()).observe(stage, {
            attributes: true,
          });
        });
        return {
          coarse: performance.getEntriesByName("preview")[0].startTime - start,
          sharp: performance.now() - start,
        };
      },
      -0.13 + 0.01 * move + 0.005,
    );
    times.push(await timed);
    await app.settle();
  }

  const { width, height } = await app.picture();
  console.log(`playground: the atlas at ${width}x${height}, over ${MOVES} moves of its slider`);
  for (const stage of ["coarse", "sharp"] as const) {
    const sorted = times.map((time) => Math.round(time[stage])).sort((a, b) => a - b);
    console.log(`  ${stage}: median ${sorted[(MOVES - 1) / 2]} ms, slowest ${sorted.at(-1)} ms`);
  }
  const wasm = readFileSync(join(ROOT, "crates/fractile-wasm/package/build/fractile_bg.wasm"));
  console.log(`  wasm: ${(gzipSync(wasm).length / 1e6).toFixed(2)} MB gzipped`);
});
