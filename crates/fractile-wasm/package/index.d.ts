export type * from "./build/fractile.js";
export { Recipe, functions } from "./build/fractile.js";
