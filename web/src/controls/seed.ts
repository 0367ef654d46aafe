// The seed box and its re-roll.

import { effect } from "@preact/signals-core";

import { find, onClick } from "../dom";
import * as state from "../state";

/** Rolled seeds are short enough to note down. */
const ROLLED = 1_000_000;

/** A seed as the command line takes it: of up to 64 bits, and counting down from 2^64 if negative. */
export function parseSeed(text: string): bigint | undefined {
  if (!/^[+-]?\d{1,20}$/.test(text.trim())) return undefined;
  const seed = BigInt(text);
  return -(2n ** 63n) <= seed && seed < 2n ** 64n ? BigInt.asUintN(64, seed) : undefined;
}

export function startSeed(): void {
  const box = find("#seed", HTMLInputElement);
  effect(() => {
    const seed = state.seed.value;
    if (parseSeed(box.value) !== seed) box.value = String(seed);
    box.setCustomValidity("");
  });
  box.addEventListener("input", () => {
    const seed = parseSeed(box.value);
    box.setCustomValidity(seed === undefined ? "A seed is a whole number of up to 64 bits." : "");
    state.seed.value = seed ?? state.seed.value;
  });
  box.addEventListener("change", () => box.reportValidity());
  onClick("#roll", () => (state.seed.value = BigInt(1 + Math.floor(Math.random() * (ROLLED - 1)))));
}
