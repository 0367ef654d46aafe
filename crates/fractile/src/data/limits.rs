//! What a recipe may not exceed. Each limit is far above real use, and passing one is an error.
//! A later release may raise a limit, but never lowers one.

/// Bytes of recipe text.
pub const TEXT_BYTES: usize = 1 << 20;

/// Brackets, signs and powers inside one another.
pub const NESTING: usize = 128;

/// Expressions inside one another once every `fn` is written out.
pub const INLINED_NESTING: usize = 400;

/// Distinct operations once every `fn` and `.at` is written out.
pub const OPERATIONS: usize = 200_000;

/// Distinct calls of random functions, in a recipe that does little else.
pub const GENERATORS: usize = 5_000;

/// Parameters of one `fn`.
pub const FN_PARAMETERS: usize = 64;

/// Names that a block can see from its `fn` and from the blocks around it, its own included.
pub const LOCAL_NAMES: usize = 256;

/// Turns of one `repeat`. Each also counts towards [`OPERATIONS`].
pub const REPEATS: u32 = 10_000;

/// Files that a recipe brings in with `use`, directly or not.
pub const USED_FILES: usize = 256;

/// Files that `use` one another in a chain.
pub const USE_NESTING: usize = 32;

/// Bytes of text in all the files that a recipe uses.
pub const USED_BYTES: usize = 4 * TEXT_BYTES;

/// Numbers in one `hash`.
pub const HASHED_NUMBERS: usize = 16;

/// Values in a tuple, those of inner tuples included.
pub const TUPLE_VALUES: usize = 1024;

/// Sites in all of a recipe's lists.
pub const SITES: usize = 1 << 24;

/// How far a search for the nearest sites goes without bounds, in cells or spacings: on a plane, and in space.
pub const SEARCH_RADIUS: [u32; 2] = [2048, 64];

/// Fields in one set.
pub const SET_FIELDS: usize = 64;

/// `.blend`s, `erode`s and densities of `poisson` that run inside one another, each multiplying the work.
pub const BLEND_NESTING: usize = 4;

/// Warnings that one recipe or expression reports. Any more are left out, which is no error.
pub const WARNINGS: usize = 32;

/// Samples along each side of a pixel, when supersampling.
pub const SUPERSAMPLING: u32 = 16;

/// Steps along each side of a grid that polygons are traced on.
pub const TRACED_SIDE: usize = 1 << 20;

/// Points on all the borders of one tracing.
pub const TRACED_POINTS: usize = 30_000_000;

/// Samples in the mesh of one height field, which is held in memory.
pub const MESH_SAMPLES: usize = 1 << 25;

/// Samples in one raster, and in all of a recipe's. They are held in memory.
pub const RASTER_SAMPLES: usize = 1 << 29;

/// Lags in one measurement.
pub const LAGS: usize = 256;

/// Voxels along the longest side of a solid's mesh.
pub const SOLID_RESOLUTION: usize = 2048;

/// Triangles in the mesh of one solid, which is held in memory.
pub const SOLID_TRIANGLES: usize = 1 << 26;

/// Operations in the shader of one field.
pub const SHADER_OPERATIONS: usize = 20_000;

/// Sites in a list that a shader holds. It looks at every one, for every sample.
pub const SHADER_SITES: usize = 256;

/// The params of a recipe that can be uniforms. Later ones are fixed in its shaders.
pub const SHADER_UNIFORMS: usize = 64;

/// Steps that checking may take, about a third of a second. It stops recipes that explode without
/// leaving new operations behind.
pub(crate) const CHECKING_WORK: usize = 3_000_000;

/// The most words in a param that is a choice.
pub const CHOICES: usize = 256;

/// The most edges round the equator of a planet's mesh, which then has 50 million triangles.
pub const PLANET_STEPS: usize = 8192;
