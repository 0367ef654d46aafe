export type FieldKind = "number" | "id" | "regions" | "colour";
export type Position = readonly [x: number, y: number, z?: number];
export type Dtype = "float32" | "float64" | "int64" | "uint8" | "uint16";
export type Coordinates = readonly number[] | Float64Array | Float32Array | Int32Array;
export type Bytes = Uint8Array<ArrayBuffer>;

/** The array of each `Dtype`. A colour takes four items: red, green, blue and alpha. */
export interface Arrays {
  float32: Float32Array<ArrayBuffer>;
  float64: Float64Array<ArrayBuffer>;
  int64: BigInt64Array<ArrayBuffer>;
  uint8: Uint8ClampedArray<ArrayBuffer>;
  uint16: Uint16Array<ArrayBuffer>;
}

export interface RecipeOptions {
  /** Which world: a whole number of up to 64 bits. A negative one counts down from 2^64. Default 0. */
  seed?: bigint | number;
  /** Other values for the recipe's `param`s: a number, or one of a choice's words. */
  params?: Record<string, number | string>;
  /**
   * The map of a planet: "equirectangular", which is the default, "mercator", "cube", or "orthographic:30,45" for the
   * globe from above 30° E, 45° N.
   */
  projection?: string;
  /** The contents of the files that the recipe names. */
  files?: Record<string, Uint8Array | string>;
}

/** A mistake or a warning at one place in a recipe. */
export interface Diagnostic {
  /** The summary, the line of the recipe with a caret, and any help. */
  message: string;
  /** What is wrong, in one line. */
  summary: string;
  help: string | null;
  /** The file that `line` is in, if that is one which the recipe brought in with `use`. */
  file: string | null;
  /** From 1. */
  line: number;
  column: number;
  /** `text.slice(from, to)` is at fault. For a mistake in a `file`, that is the `use` or the call that led to it. */
  from: number;
  to: number;
}

/** What is thrown for a mistake at one place in a recipe. Other mistakes are plain `Error`s. */
export interface RecipeError extends Error, Diagnostic {
  name: "RecipeError";
  /** If the mistake is that a file is not among `files`, its name in the recipe. */
  missingFile: string | null;
}

/** What `new Recipe` and `with` add to the error of a recipe that they refuse, so that an editor can keep its controls. */
export interface RefusedRecipe extends Error {
  /**
   * The params that the text declares, or null if it cannot be parsed. A number that was set is held within its range.
   * Any other value that is not allowed is back at its default.
   */
  params: Param[] | null;
}

export interface Param {
  name: string;
  value: number;
  default: number;
  range: [low: number, high: number] | null;
  /** The words that a choice may be, of which `value` and `default` are indices. A number has none. */
  choices: string[];
}

export interface Defaults {
  /** For `glb`: usually `height`, or else the last number. */
  heights: string | null;
  /** For `march`: `colour`, or else the last definition if it is a colour. */
  colour: string | null;
  /** For `svg` and `geojson`: the last regions. */
  regions: string | null;
  /** For `march` and `solidMesh`: usually `distance`. It is null if it does not depend on z. */
  solid: string | null;
}

export interface FieldInfo {
  name: string;
  kind: FieldKind;
  /** The bounds of a number, where they follow from the recipe. */
  range: [low: number, high: number] | null;
  usesPixel: boolean;
  usesTime: boolean;
  usesZ: boolean;
  /** An expression for the level of the recipe's own water on these heights, such as `land.water`. */
  water: string | null;
  /** The column of a site file that is likeliest to name these regions. */
  label: string | null;
  /** The warnings about this expression. Those about the recipe's text are the recipe's `warnings`. */
  warnings: string[];
}

export interface View {
  center: [x: number, y: number];
  span: number;
}

export interface FieldOptions {
  /** A definition, or any expression of the recipe's names. Default: the last definition. */
  field?: string;
  /** The value of `t`. Default 0. */
  time?: number;
}

/** What is left out comes from the recipe's view. Row 0 is the north edge. */
export interface GridOptions extends FieldOptions {
  size: readonly [columns: number, rows: number, slices?: number];
  center?: Position;
  span?: number;
  /** The position of the sample at offset zero, in place of `center`. */
  origin?: Position;
  /** The distance between samples, in place of `span`. Default with `origin`: 1. */
  step?: number;
  /** Whole samples east and south. Tiles that differ only in this match exactly. */
  offset?: readonly [column: number, row: number, slice?: number];
  /** Sample both edges of the span. */
  inclusive?: boolean;
}

export interface RenderOptions extends GridOptions {
  /**
   * Default: float32 for numbers, int64 for regions and ids, uint8 for colours. A number or an id as uint8 or uint16
   * is rounded down, and held within the type's range.
   */
  dtype?: Dtype;
  /** The directions that the samples run in, the fastest first. Default: "east,south,up". */
  layout?: string;
  /** Average this many samples, squared, in each pixel. */
  supersample?: number;
}

export interface RenderFieldsOptions extends Omit<GridOptions, "field">, Pick<RenderOptions, "layout"> {
  /** Definitions, or expressions of the recipe's names. */
  fields: readonly string[];
  /** One for each field. Default: as in `render`. */
  dtypes?: readonly Dtype[];
}

export interface QueryOptions extends FieldOptions {
  dtype?: Dtype;
  /** The coordinates of each point. Default 2. */
  dims?: 2 | 3;
  /** The value of `pixel`, for fields that depend on it. */
  step?: number;
}

export interface PictureOptions extends GridOptions {
  /** The numbers that black and white stand for. Default: the field's range, or without one the picture's own. */
  range?: readonly [low: number, high: number] | "auto";
  supersample?: number;
}

/** Here the default `field` is the recipe's `defaults.regions`. */
export interface PolygonOptions extends GridOptions {
  /** Move a border by at most this many world units. */
  simplify?: number;
  /** Name each region by this column of its site file, or by `id`. */
  label?: string;
  /** Is told of the sites that get no polygon, and why. */
  onNote?: (note: string) => void;
}

/** Here the default `field` is the recipe's last eroded land. */
export interface RiverOptions extends GridOptions {
  /** The least area that a river drains. The default is a 1024th of a square view. */
  least?: number;
  /** The default is "geojson". */
  format?: "geojson" | "svg";
}

/** Here the default `field` is the recipe's `defaults.heights`. */
export interface MeshOptions extends GridOptions {
  /** The field that colours the vertices, or `false` for none. Default: the last definition, if it is a colour. */
  colour?: string | false;
  /** Leave vertices out, so long as no sample is farther than this above or below the mesh. */
  maxError?: number;
}

/** The camera frames the recipe's view, or else the solid. Here `field` is the distance. Default: `solid`. */
export interface MarchOptions extends FieldOptions {
  size: readonly [columns: number, rows: number];
  /** Draw `field`, or the recipe's heights, as a landscape. */
  landscape?: boolean;
  /** The level of a landscape's water, as a definition or an expression, or `false` for none. */
  water?: string | false;
  /** The colour of the surface, as a definition or an expression. Default: the recipe's `defaults.colour`. */
  colour?: string;
  /** The sun, in degrees clockwise from north and above the horizon. */
  light?: readonly [azimuth: number, altitude: number];
  eye?: readonly [x: number, y: number, z: number];
  target?: readonly [x: number, y: number, z: number];
  /** The angle across the shorter side, in degrees. Default 30. */
  fov?: number;
  /** In place of `eye`: degrees clockwise from north of the target, and above it. Default: [155, 25]. */
  orbit?: readonly [azimuth: number, elevation: number];
  /** In place of `eye`: come this many times nearer. */
  zoom?: number;
  supersample?: number;
}

/** A part of a picture. It has the pixels that it has in the whole. */
export type PictureWindow = readonly [left: number, top: number, columns: number, rows: number];

export interface SolidMeshOptions extends FieldOptions {
  /** Default: glb. */
  format?: "glb" | "stl";
  /** The field that colours a GLB's vertices, or `false` for none. Default: the recipe's `colour`. */
  colour?: string | false;
  /** Cut the solid to this box. Default: one that holds it. */
  bounds?: readonly [x0: number, y0: number, z0: number, x1: number, y1: number, z1: number];
  /** Voxels along the box's longest side. Default 256. */
  resolution?: number;
  /** The distance at the surface. Default: 0, or half a voxel for a distance that is never negative. */
  iso?: number;
  /** Keep only the piece with the most volume. */
  keepLargest?: boolean;
  /** Scale the longest side to this many millimetres, and stand the mesh on the origin. A GLB is then in metres. */
  fit?: number;
}

export interface ShaderOptions extends FieldOptions {
  /** What every name in the shader starts with. Default: `fractile_`. */
  prefix?: string;
  /** Whether params can be set while it runs. Default: true. */
  uniforms?: boolean;
}

export interface FunctionInfo {
  /** A member's starts with a dot. */
  name: string;
  topic: string;
  signature: string;
  /** In Markdown. */
  summary: string;
  gives: string;
  /** A whole recipe. */
  example: string;
  parameters: { name: string; summary: string; accepts: string; default: string | null; choices: string[] }[];
}

export interface Recipe {
  /** The samples of a grid, along each row, then down the rows from the north, then up the slices. */
  render<D extends Dtype = Dtype>(options: RenderOptions & { dtype?: D }): Arrays[D];
  /** What `render` gives for each of several fields, from one pass that shares their work. */
  renderFields<const D extends readonly Dtype[] = Dtype[]>(
    options: RenderFieldsOptions & { dtypes?: D },
  ): { -readonly [I in keyof D]: Arrays[D[I]] };
  /** The samples at some points, which are given one after another: `[x0, y0, x1, y1, ...]`. */
  query<D extends Dtype = Dtype>(points: Coordinates, options?: QueryOptions & { dtype?: D }): Arrays[D];
}
