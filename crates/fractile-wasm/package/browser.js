import init from "./build/fractile.js";

await init();

export { Recipe, functions } from "./build/fractile.js";
