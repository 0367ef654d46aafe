// The share link's format: `#1.`, then JSON, deflated and in base64url. Links of every version must keep opening.

import { fromUint8Array, toUint8Array } from "js-base64";
import * as v from "valibot";

import { MODES, type Snapshot } from "../state";

const VERSION = 1;

/** Of the JSON. A recipe is at most 1 MiB. */
const MOST_BYTES = 4 * 2 ** 20;

const Finite = v.pipe(v.number(), v.finite());
const within = (low: number, high: number) => v.pipe(Finite, v.minValue(low), v.maxValue(high));

const Version1 = v.object({
  recipe: v.string(),
  seed: v.optional(v.pipe(v.string(), v.regex(/^\d{1,20}$/), v.toBigint(), v.ltValue(2n ** 64n))),
  params: v.optional(v.record(v.string(), Finite)),
  field: v.optional(v.string()),
  view: v.optional(v.object({ center: v.strictTuple([Finite, Finite]), span: v.pipe(Finite, v.gtValue(0)) })),
  time: v.optional(Finite),
  playing: v.optional(v.boolean()),
  mode: v.optional(v.picklist(MODES)),
  orbit: v.optional(v.object({ turn: Finite, tilt: within(-180, 180), zoom: within(1e-3, 1e6) })),
  exaggeration: v.optional(within(1 / 64, 64)),
  water: v.optional(v.boolean()),
});

export async function encode(snapshot: Snapshot): Promise<string> {
  const json = new Blob([JSON.stringify({ ...snapshot, seed: snapshot.seed?.toString() })]);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw")));
  return `#${String(VERSION)}.${fromUint8Array(new Uint8Array(await packed.arrayBuffer()), true)}`;
}

export async function decode(fragment: string): Promise<Snapshot> {
  // Mail and chat programs hang the sentence's punctuation on a link, or break it over lines.
  const [, version, body] = /^#(\d+)\.([\w-]*)/.exec(fragment.replace(/%0[AD]|%20/gi, "")) ?? [];
  if (Number(version) > VERSION) throw new Error("This link is from a later version of the playground.");
  let bytes = 0;
  let json: unknown;
  const limited = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((bytes += chunk.length) > MOST_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const packed = new Blob([new Uint8Array(toUint8Array(body ?? ""))]).stream();
    json = await new Response(
      packed.pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limited),
    ).json();
  } catch (cause) {
    const why = bytes > MOST_BYTES ? "holds more than the limit of 4 MiB" : "is damaged or cut short";
    throw new Error(`This link ${why}.`, { cause });
  }
  const read = v.safeParse(Version1, json);
  if (read.success) return read.output;
  throw new Error(`This link is damaged: its \`${v.getDotPath(read.issues[0]) ?? "content"}\` is not valid.`);
}
