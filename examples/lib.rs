#![doc = include_str!("README.md")]

macro_rules! examples {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!($name, ".frac")))),*]
    };
}

/// The name and the text of each recipe, whose first line is a comment that says what it shows.
pub const EXAMPLES: &[(&str, &str)] = examples![
    "atlas",
    "biomes",
    "island",
    "valley",
    "continent",
    "kingdoms",
    "planet",
    "volcano",
    "landscape",
    "mountains",
    "hurst",
    "skyline",
    "hexes",
    "voxels",
    "borders",
    "wall",
    "cracks",
    "crystals",
    "dots",
    "mosaic",
    "border-zoom",
    "clouds",
    "marble",
    "ridges",
    "julia",
    "mandelbrot",
    "filaments",
    "equipotentials",
    "graph",
    "quaternion",
    "morph",
    "gyroid",
    "mandelbulb",
];
