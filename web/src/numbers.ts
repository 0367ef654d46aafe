export type Pair = [number, number];

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** A number to this many significant digits, without trailing zeros. */
export function rounded(value: number, digits: number): number {
  return Number(value.toPrecision(clamp(digits, 1, 17)));
}

/** A number to the digits that tell it from one that is `step` away. */
export function resolved(value: number, step: number): number {
  if (Math.abs(value) < step / 2) return 0;
  return rounded(value, Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(step)) + 1);
}

/** The least and greatest finite value. With none, the least is above the greatest. */
export function extent(values: Iterable<number>): Pair {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}
