//! What a generator or a table says of its shader: its WGSL, how to call it, and how to read its outputs.

use super::{Lattice, Template};

/// The shader of one generator or table, with its settings filled in.
///
/// For example, this describes `fn $name(p: vec2<f32>, t: f32) -> f32` in `ripples.wgsl`:
///
/// ```text
/// let mut template = Template::new(include_str!("ripples.wgsl"));
/// template.set("size", float(self.size));
/// Shader::new("ripples", template, Arguments::Inputs(&[&[0, 1], &[3]]))
/// ```
#[derive(Debug)]
pub(crate) struct Shader {
    /// What `$name` becomes, with a number after it for each generator in a recipe.
    pub(crate) name: &'static str,
    pub(crate) template: Template,
    /// The function that is called is `$name` and then this.
    pub(crate) function: &'static str,
    pub(crate) arguments: Arguments,
    /// The WGSL type that the function returns.
    pub(crate) returns: &'static str,
    /// How to read each output, in the order of their slots. One that has no shader says why.
    pub(crate) outputs: Vec<Result<ShaderOutput, NoShader>>,
}

impl Shader {
    /// A shader whose function is `$name`, and returns its only output as an `f32`.
    pub(crate) fn new(name: &'static str, template: Template, arguments: Arguments) -> Self {
        Self {
            name,
            template,
            function: "",
            arguments,
            returns: "f32",
            outputs: vec![Ok(ShaderOutput::default())],
        }
    }

    pub(crate) fn kinship(&self) -> Option<&str> {
        if let Arguments::Lattice(lattice) = &self.arguments { lattice.kinship.as_deref() } else { None }
    }

    /// The same, but the function `returns` a `vec4<f32>` or a struct that holds these outputs.
    pub(crate) fn with_outputs(
        self,
        returns: &'static str,
        outputs: impl IntoIterator<Item = ShaderOutput>,
    ) -> Self {
        Self { returns, outputs: outputs.into_iter().map(Ok).collect(), ..self }
    }
}

/// What a shader's function is passed.
#[derive(Debug)]
pub(crate) enum Arguments {
    /// For a generator on hashed lattices, whose function is `$name_sample(p: vec3<f32>, t: f32, pixel: f32$slot)`.
    /// With `--gpu`, such a generator stays sharp however far it is from the origin.
    Lattice(Lattice),
    /// One argument for each list of the node's inputs: an `f32` for one input, and a vector for several.
    ///
    /// A generator's inputs 0 to 4 are x, y, z, t and pixel, and its extras follow. A table has
    /// only input 0. An input that the node does not have is passed as 0.
    Inputs(&'static [&'static [usize]]),
    /// The bits of a table's input, or of each of a generator's extras, as a 64-bit float in a `vec2<u32>`. Each
    /// must be a whole number.
    Bits,
}

/// How one output is read from what a shader's function returns.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShaderOutput {
    /// The member that holds it, such as `w` or `site.x`. `None` means the whole value.
    pub(crate) member: Option<&'static str>,
    /// A function that the member is passed through.
    pub(crate) conversion: Option<&'static str>,
    pub(crate) of: Type,
    /// Whether it may be NaN. `None` means that it is NaN only if an input is.
    pub(crate) may_be_nan: Option<bool>,
    /// The axis of which it is a coordinate. With `--gpu` it is then measured from the tile's anchor.
    pub(crate) coordinate: Option<usize>,
    /// The template's flags that are set when this output is read, so that unread outputs cost nothing.
    pub(crate) flags: &'static [&'static str],
}

impl ShaderOutput {
    /// A plain number in this member.
    pub(crate) fn member(member: &'static str) -> Self {
        Self { member: Some(member), ..Self::default() }
    }
}

/// How a shader holds one of a recipe's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    /// An `f32`.
    #[default]
    Number,
    /// An `f32` that has no fraction.
    Whole,
    /// A `bool`.
    Truth,
    /// A `vec2<u32>`, with the two words of an id that an `f32` cannot hold.
    Id,
    /// No number, but all the outputs of a generator in the struct of this name.
    Struct(&'static str),
}

/// Names what has no shader, so that it completes the sentence "it uses ...".
#[derive(Clone, Debug)]
pub(crate) struct NoShader(pub(crate) String);

impl NoShader {
    /// The recipe's function or member of this name has no shader.
    pub(crate) fn function(name: &str) -> Self {
        Self(format!("`{name}`"))
    }

    /// Why a field that uses this has no shader, and what to do instead.
    pub(crate) fn explain(&self) -> String {
        format!(
            "it uses {}, which cannot be one function of a position; bake it to a texture with `fractile render -o FILE.exr`",
            self.0
        )
    }
}
