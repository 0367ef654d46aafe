// A point, a chunk and a picture of one world. Install the package, then run `node node.mjs`.

import { writeFileSync } from "node:fs";

import { Recipe } from "fractile";

const text = `
height    = 300 * perlin(size: 900, octaves: 6)
countries = partition(size: 700)
map       = palette(countries) * (0.4 + 0.8 * hillshade(height)) * (1 - outline(countries))
`;
const world = new Recipe(text, { seed: 7 });

const far = [1e12, -250];
const [height] = world.query(far, { field: "height" });
const [country] = world.query(far, { field: "countries" });
console.log(`${height} high, in country ${country}`);

// Chunks that differ only in their offset fit together to the bit.
const chunk = world.render({ field: "height", size: [64, 64], origin: far, step: 1, offset: [64, 0] });
console.log(`the chunk to the east rises to ${Math.max(...chunk)}`);

writeFileSync("world.png", world.png({ size: [640, 400] }));
