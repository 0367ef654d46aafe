// Draws the gallery's thumbnails while the site is built, with the engine that the site ships.

import { readFileSync } from "node:fs";

import { Recipe } from "fractile";
import type { Plugin } from "vite";

import { EXHIBITS, THUMBNAIL } from "./src/exhibits.ts";

/** A globe is about 115 wide, so this shows all of it in a wide thumbnail. */
const GLOBE_SPAN = 192;

export function thumbnails(): Plugin {
  return {
    name: "thumbnails",
    generateBundle() {
      for (const { name, opens } of EXHIBITS) {
        const text = readFileSync(new URL(`../examples/${name}.frac`, import.meta.url), "utf8");
        const options = { size: THUMBNAIL, supersample: 2 };
        const source =
          opens?.mode === "globe"
            ? new Recipe(text, { projection: "orthographic" }).png({ ...options, span: GLOBE_SPAN })
            : new Recipe(text)[opens?.mode ? "marchPng" : "png"](options);
        this.emitFile({ type: "asset", fileName: `gallery/${name}.png`, source });
      }
    },
  };
}
