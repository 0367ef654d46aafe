//! `fractile render`.

use std::path::PathBuf;

use fractile::{Field, FieldKind, Grid, Recipe, Sample};
use fractile_formats::{
    ExrSample, ExrWriter, GeoTiffSample, GeoTiffWriter, NpySample, NpyWriter, Provenance, R16Writer,
};

use crate::failure::{Result, refuse};
use crate::film::{Film, FilmFlags};
use crate::flags::{ByteOrder, Seeds, Size};
use crate::gpu::GpuFlag;
use crate::heights::{Heights, RangeFlag};
use crate::view::ViewFlags;
use crate::world::WorldFlags;
use crate::{choose, console, output, sheet, stream};

#[derive(Debug, clap::Args)]
pub(crate) struct Render {
    #[command(flatten)]
    world: WorldFlags,

    /// The file to write: .png (colour, or 16-bit grey for numbers), .tif, .exr, .r16, .npy, .gif or .apng
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The definition to draw, or any expression of the recipe's names [default: the last]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    field: Option<String>,

    /// The numbers that the lowest and highest level stand for, or `auto` for this output's own [default: the recipe's]
    #[arg(long, value_name = "LO,HI", value_parser = RangeFlag::parse, allow_hyphen_values = true)]
    range: Option<RangeFlag>,

    /// The type of an .npy or .tif [default: float32 for numbers, int64 for regions, uint8 for colours]
    #[arg(long, ignore_case = true)]
    dtype: Option<Dtype>,

    /// Compress a .tif or .exr without loss, which takes longer
    #[arg(long)]
    compress: bool,

    /// That of an .r16 [default: little]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    byte_order: Option<ByteOrder>,

    /// Average N by N samples in each pixel, for smooth edges
    #[arg(long, value_name = "N", default_value = "1")]
    supersample: u32,

    /// Draw a captioned sheet of the seeds from A to B, both included, or of a list such as 3,7,9. --size is each picture's [default: 256x256]
    #[arg(long, value_name = "A..B", value_parser = Seeds::parse, conflicts_with_all = ["seed", "frames", "zoom_to"], allow_hyphen_values = true)]
    seeds: Option<Seeds>,

    #[command(flatten)]
    gpu: GpuFlag,

    #[command(flatten)]
    view: ViewFlags,

    #[command(flatten)]
    film: FilmFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Dtype {
    Float32,
    Float64,
    Int64,
    Uint8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// PNG or APNG, whose numbers are 16-bit grey.
    Png,
    Gif,
    Npy,
    GeoTiff,
    Exr,
    R16,
}

impl Format {
    /// Whether it stores samples in a type that `--dtype` chooses, and regions as their ids.
    fn is_array(self) -> bool {
        matches!(self, Self::Npy | Self::GeoTiff)
    }
}

impl Render {
    pub(crate) fn run(self) -> Result<()> {
        let format = match &*output::extension(&self.output) {
            "png" | "apng" => Format::Png,
            "gif" => Format::Gif,
            "npy" => Format::Npy,
            "tif" | "tiff" => Format::GeoTiff,
            "exr" => Format::Exr,
            "r16" | "raw" => Format::R16,
            _ => refuse!(
                "cannot tell the format of {}: end it in .png, .tif, .exr, .r16, .npy, .gif or .apng",
                self.output.display()
            ),
        };
        let size = self.view.size();
        if size.slices.is_some() && format != Format::Npy {
            refuse!("a size of three is a volume, which only .npy holds");
        }
        if self.dtype.is_some() && !format.is_array() {
            refuse!("`--dtype` is for .npy and .tif files");
        }
        if self.compress && !matches!(format, Format::GeoTiff | Format::Exr) {
            refuse!("`--compress` is for .tif and .exr files");
        }
        if self.byte_order.is_some() && format != Format::R16 {
            refuse!("`--byte-order` is for .r16 files");
        }
        if let Some(seeds) = &self.seeds {
            return self.write_sheet(seeds);
        }
        let recipe = self.world.recipe()?;
        let on_cpu = self.field(&recipe, format)?;
        let is_solid = on_cpu.uses_z() && recipe.fields().any(|(name, _)| name == "distance");
        if is_solid && self.field.is_none() && size.slices.is_none() {
            console::note("this is a slice at one z; `fractile march` draws the solid");
        }
        let field = self.gpu.field(on_cpu.clone())?;
        let film = self.film.film(size, self.world.time, self.view.grids(&recipe, size, self.world.time)?)?;
        let moves = |grid: &Grid| grid.with_time(0.0) != film.grids[0].with_time(0.0);
        if film.grids.len() > 1 && !field.uses_time() && !film.grids.iter().any(moves) {
            console::warn(&format!("`{field}` does not depend on t, so all frames are the same"));
        }
        crate::view::warn_if_magnified_too_far(&field, &film.grids);
        self.gpu.warn_if_unlike(&field, &on_cpu, &film.grids)?;
        match format {
            Format::Npy | Format::GeoTiff => self.write_array(&field, &film, format),
            Format::Exr if field.kind() == FieldKind::Colour => self.write_exr::<[f32; 4]>(&field, &film),
            Format::Exr => self.write_exr::<f32>(&field, &film),
            Format::R16 => self.write_r16(&field, &film),
            Format::Png | Format::Gif => self.write_picture(&recipe, &field, &film, format),
        }
    }

    /// The field to sample. In a picture, regions are drawn in their palette.
    fn field(&self, recipe: &Recipe, format: Format) -> Result<Field> {
        let field = choose::field(recipe, self.field.as_deref())?;
        let field = if format.is_array() { field } else { field.pictured()? };
        Ok(field.supersampled(self.supersample)?)
    }

    /// How numbers become levels, unless the fields are colours.
    fn heights(&self, windows: &[(&Field, Grid)]) -> Result<Option<Heights>> {
        if windows[0].0.kind() == FieldKind::Colour {
            self.warn_of_unused_range();
            return Ok(None);
        }
        Heights::new(self.range, self.view.offset.is_some(), windows).map(Some)
    }

    fn warn_of_unused_range(&self) {
        if self.range.is_some() {
            console::warn("`--range` has no effect here: it maps numbers to the levels of an integer file");
        }
    }

    fn text(
        &self,
        recipe: &Recipe,
        field: &Field,
        grid: &Grid,
        heights: Option<&Heights>,
    ) -> Vec<(String, String)> {
        let levels = heights.map(|heights| heights.levels);
        let mut text =
            Provenance::new(recipe, field, grid).supersample(self.supersample).levels(levels).text();
        text.extend(self.gpu.text());
        text
    }

    fn write_picture(&self, recipe: &Recipe, field: &Field, film: &Film, format: Format) -> Result<()> {
        let heights = self.heights(&film.grids.iter().map(|grid| (field, *grid)).collect::<Vec<_>>())?;
        let text = |grid: &Grid| self.text(recipe, field, grid, heights.as_ref());
        match &heights {
            None => film.write_picture(&self.output, &text, &stream::painter(field)),
            Some(heights) if format == Format::Gif => {
                film.write_picture(&self.output, &text, &|_, band, out| heights.paint_grey(field, band, out))
            }
            Some(heights) => {
                film.write_png(&self.output, &text, &|_, band, out| heights.paint(field, band, out))
            }
        }?;
        heights.into_iter().for_each(Heights::report);
        Ok(())
    }

    fn write_array(&self, field: &Field, film: &Film, format: Format) -> Result<()> {
        self.warn_of_unused_range();
        match (field.kind(), self.dtype) {
            (FieldKind::Number, None | Some(Dtype::Float32)) => self.write_as::<f32>(field, film, format),
            (FieldKind::Id | FieldKind::Regions, None | Some(Dtype::Int64)) => {
                self.write_as::<i64>(field, film, format)
            }
            (FieldKind::Number | FieldKind::Id | FieldKind::Regions, Some(Dtype::Float64)) => {
                self.write_as::<f64>(field, film, format)
            }
            (FieldKind::Colour, None | Some(Dtype::Uint8)) => self.write_as::<[u8; 4]>(field, film, format),
            (FieldKind::Colour, Some(Dtype::Float32)) if format == Format::Npy => {
                self.write_npy::<[f32; 4]>(field, film)
            }
            _ => refuse!(
                "`{field}` cannot have that dtype: numbers are float32 or float64, ids int64 or float64, and colours uint8, or float32 in an .npy"
            ),
        }
    }

    fn write_as<T: Sample + NpySample + GeoTiffSample>(
        &self,
        field: &Field,
        film: &Film,
        format: Format,
    ) -> Result<()> {
        if format == Format::Npy {
            return self.write_npy::<T>(field, film);
        }
        let start = |file, grid: &Grid| GeoTiffWriter::new(file, grid, self.compress);
        film.write_each(&self.output, start, &stream::painter::<T>(field))
    }

    fn write_exr<T: Sample + ExrSample>(&self, field: &Field, film: &Film) -> Result<()> {
        self.warn_of_unused_range();
        let start = |file, _: &Grid| ExrWriter::new(file, film.size(), self.compress);
        film.write_each(&self.output, start, &stream::painter::<T>(field))
    }

    fn write_r16(&self, field: &Field, film: &Film) -> Result<()> {
        if field.kind() == FieldKind::Colour {
            refuse!("an .r16 holds numbers, and `{field}` is not one; choose one with `--field NAME`");
        }
        let windows: Vec<_> = film.grids.iter().map(|grid| (field, *grid)).collect();
        let heights = Heights::new(self.range, self.view.offset.is_some(), &windows)?;
        let big_endian = self.byte_order == Some(ByteOrder::Big);
        let start = |file, _: &Grid| Ok(R16Writer::new(file, film.size()).big_endian(big_endian));
        film.write_each(&self.output, start, &|_, band, out| heights.paint(field, band, out))?;
        heights.report();
        Ok(())
    }

    fn write_npy<T: Sample + NpySample>(&self, field: &Field, film: &Film) -> Result<()> {
        let Size { columns, rows, slices } = self.view.size();
        let shape: Vec<usize> = slices.into_iter().chain([rows, columns]).collect();
        film.write_each(&self.output, |file, _| NpyWriter::new(file, &shape), &stream::painter::<T>(field))
    }

    fn write_sheet(&self, seeds: &Seeds) -> Result<()> {
        if output::extension(&self.output) != "png" {
            refuse!("a sheet of seeds is a .png");
        }
        let (builder, size) = (self.world.builder()?, self.view.size.unwrap_or(Size::square(256)));
        let first = builder.clone().seed(seeds.each[0] as u64).build()?;
        let grid = self.view.grid(&first, size, self.world.time)?;
        let field = |seed| self.field(&builder.clone().seed(seed).build()?, Format::Png);
        let on_cpu: Vec<Field> = seeds.each.iter().map(|&seed| field(seed as u64)).collect::<Result<_>>()?;
        let fields: Vec<Field> =
            on_cpu.iter().map(|field| self.gpu.field(field.clone())).collect::<Result<_>>()?;
        crate::view::warn_if_magnified_too_far(&fields[0], &[grid]);
        self.gpu.warn_if_unlike(&fields[0], &on_cpu[0], &[grid])?;
        let heights = self.heights(&fields.iter().map(|field| (field, grid)).collect::<Vec<_>>())?;

        let mut text = self.text(&first, &fields[0], &grid, heights.as_ref());
        text.push(("fractile:seeds".to_owned(), seeds.text.clone()));
        let cells: Vec<_> = seeds.each.iter().map(|seed| (format!("seed {seed}"), grid)).collect();
        sheet::write(&self.output, &cells, &text, &|index, grid, out| match &heights {
            Some(heights) => heights.paint_grey(&fields[index], grid, out),
            None => Ok(fields[index].grid(grid, out)?),
        })?;
        heights.into_iter().for_each(Heights::report);
        Ok(())
    }
}
