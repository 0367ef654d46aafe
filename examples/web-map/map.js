// Shows the archives of `fractile tiles`: colours as a raster, and heights as 3D terrain.
// They are those in `?tiles=URL`, or else map.pmtiles and height.pmtiles beside this page, or those that are picked.

import * as maplibre from "./node_modules/maplibre-gl/dist/maplibre-gl.mjs";

const { FileSource, PMTiles, Protocol } = globalThis.pmtiles;

const EQUATOR_METRES = 40_075_017;

/** The height of black, and of one step of blue. */
const ENCODINGS = { mapbox: [-10_000, 0.1], terrarium: [-32_768, 1 / 256] };

const protocol = new Protocol();
maplibre.addProtocol("pmtiles", protocol.tile);

const say = (id, text) => (document.getElementById(id).textContent = text);
let map;

/** An archive, its source for MapLibre, and how its world lies on the Earth. */
async function open(archive) {
  const [header, metadata] = await Promise.all([archive.getHeader(), archive.getMetadata()]);
  if (!metadata["fractile:bounds"]) throw new Error("`fractile tiles` did not write it");
  protocol.add(archive);
  const [west, , east, north] = metadata["fractile:bounds"];
  const corner = maplibre.MercatorCoordinate.fromLngLat([header.minLon, header.maxLat]);
  const worldUnitsRoundEarth = (east - west) * 2 ** header.minZoom;
  return {
    header,
    metadata,
    source: { url: `pmtiles://${archive.source.getKey()}`, tileSize: metadata.tileSize },
    metresInUnit: (EQUATOR_METRES * Math.cos((header.centerLat * Math.PI) / 180)) / worldUnitsRoundEarth,
    toWorld(place) {
      const { x, y } = maplibre.MercatorCoordinate.fromLngLat(place);
      return [west + (x - corner.x) * worldUnitsRoundEarth, north - (y - corner.y) * worldUnitsRoundEarth];
    },
  };
}

/** Heights are stretched as much as the ground is, so that slopes are the recipe's. */
function heightSource({ source, metadata, metresInUnit }, scale = 1) {
  const [lowest, step] = ENCODINGS[metadata.encoding].map((height) => height * metresInUnit * scale);
  const factors = { redFactor: 65_536 * step, greenFactor: 256 * step, blueFactor: step, baseShift: -lowest };
  return { ...source, type: "raster-dem", encoding: "custom", ...factors };
}

function styleOf(colours, heights) {
  const style = { version: 8, sources: {}, layers: [] };
  if (colours) {
    style.sources.colours = { ...colours.source, type: "raster" };
    style.layers.push({ id: "colours", type: "raster", source: "colours" });
  } else {
    // Zoomed out, MapLibre steepens its shading to suit the smooth Earth. This about undoes that.
    style.sources.shade = heightSource(heights, 2 ** (0.35 * Math.min(heights.header.minZoom - 15, 0)));
    style.layers.push({ id: "paper", type: "background", paint: { "background-color": "#e9e4d4" } });
    style.layers.push({ id: "shade", type: "hillshade", source: "shade" });
  }
  if (heights) style.sources.terrain = heightSource(heights);
  return style;
}

async function show(archives) {
  const results = await Promise.allSettled(archives.map(open));
  const opened = results.flatMap((result) => result.value ?? []);
  const problems = results.flatMap(({ reason }, index) =>
    reason ? `Cannot open ${archives[index].source.getKey()}: ${reason.message}` : [],
  );
  const names = opened.map(({ metadata }) => `${metadata.name}, seed ${metadata["fractile:seed"]}.`);
  say("status", [...names, ...problems].join(" "));
  if (opened.length === 0) return;

  const colours = opened.find(({ metadata }) => !metadata.encoding);
  const heights = opened.find(({ metadata }) => metadata.encoding);
  const { header, toWorld } = colours ?? heights;
  map?.remove();
  say("position", "");
  map = new maplibre.Map({
    container: "map",
    style: styleOf(colours, heights),
    center: [header.centerLon, header.centerLat],
    zoom: header.minZoom + Math.min(1, header.maxZoom - header.minZoom),
    minZoom: header.minZoom,
    maxZoom: Math.min(header.maxZoom + 2, 24),
    maxPitch: 75,
    renderWorldCopies: false,
    hash: true,
  });
  map.addControl(new maplibre.NavigationControl({ visualizePitch: true }));
  if (heights) map.addControl(new maplibre.TerrainControl({ source: "terrain" }));
  map.on("error", ({ error }) => say("status", error.message));
  map.on("mousemove", ({ lngLat }) => {
    const [x, y] = toWorld(lngLat).map((at) => Number(at.toPrecision(7)));
    say("position", `x ${x}, y ${y}`);
  });
}

document.getElementById("files").addEventListener("change", ({ target }) => {
  show([...target.files].map((file) => new PMTiles(new FileSource(file))));
});

const asked = new URLSearchParams(location.search).getAll("tiles");
show((asked.length > 0 ? asked : ["map.pmtiles", "height.pmtiles"]).map((url) => new PMTiles(url)));
