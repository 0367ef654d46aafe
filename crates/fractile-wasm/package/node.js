import { readFileSync } from "node:fs";

import { initSync } from "./build/fractile.js";

initSync({ module: readFileSync(new URL("build/fractile_bg.wasm", import.meta.url)) });

export { Recipe, functions } from "./build/fractile.js";
