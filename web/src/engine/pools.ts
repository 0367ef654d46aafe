// The page's workers. No recipe is checked or sampled on the page's own thread, so none can freeze it.

import wasmUrl from "fractile/fractile.wasm?url";

import { clamp } from "../numbers";
import { Pool } from "./pool";

const MOST_PAINTERS = 12;

const module = WebAssembly.compileStreaming(fetch(wasmUrl));

/** For questions whose answers should not wait behind pictures. */
export const desk = new Pool(module, 1).warm();
export const painters = new Pool(module, clamp(navigator.hardwareConcurrency, 2, MOST_PAINTERS)).warm();
export const exporter = new Pool(module, 1);
