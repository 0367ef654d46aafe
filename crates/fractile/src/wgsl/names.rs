//! The recipe's own names in a shader.
//!
//! Until the shader is linked, each of them has a mark before it. The linker therefore never takes a variable named
//! `plus` for the helper of that name.

use rustc_hash::FxHashSet;

use super::text;

/// What stands before the name of a variable, a parameter or a member.
pub(super) const LOCAL_MARK: &str = "'";

/// What stands before the name of a function or a struct.
pub(super) const GLOBAL_MARK: &str = "own'";

/// The keywords, types and built-in functions of WGSL, GLSL, HLSL and Godot's language, apart from those that
/// [`is_reserved`] knows by their pattern. A `#` stands for a size, which may be left out.
const RESERVED: &str = include_str!("reserved.txt");

/// The names that are taken in one function, or among the recipe's functions.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    prefix: String,
    taken: FxHashSet<String>,
}

impl Names {
    pub(crate) fn new(prefix: &str) -> Self {
        Self { prefix: prefix.to_owned(), taken: FxHashSet::default() }
    }

    /// A new name for a variable. It is `wanted` itself, unless that is taken or some language has a use for it.
    pub(crate) fn local(&mut self, wanted: &str) -> String {
        let mut stem = text::stem(wanted);
        if stem.starts_with(|first: char| first.is_ascii_digit())
            || stem.to_lowercase().starts_with("gl_")
            || stem.starts_with("webgl")
        {
            stem.insert(0, 'v');
        }
        let name = self.unused(&stem);
        // No word of any language ends in an underscore, and nor does any name that has the prefix.
        let ending = if is_reserved(&name) || name.starts_with(&self.prefix) { "_" } else { "" };
        format!("{LOCAL_MARK}{name}{ending}")
    }

    /// A new name for a function or a struct. It will get the prefix, so it avoids only the names that users rely on.
    pub(crate) fn global(&mut self, wanted: &str) -> String {
        let mut stem = text::stem(wanted);
        if stem.ends_with("_at")
            || stem.ends_with("_param")
            || ["params", "Params", "turn", "uniforms", "view_picture"].contains(&&*stem)
        {
            stem += "_fn";
        }
        format!("{GLOBAL_MARK}{}", self.unused(&stem))
    }

    fn unused(&mut self, stem: &str) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name = [stem.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default();
        self.taken.insert(name.clone());
        name
    }
}

/// A name without its mark.
pub(crate) fn unmarked(name: &str) -> &str {
    name.rsplit(LOCAL_MARK).next().unwrap_or(name)
}

fn is_reserved(name: &str) -> bool {
    const FAMILIES: [&str; 12] = [
        "atomic", "filter_", "hint_", "image", "iimage", "uimage", "repeat_", "sampler", "isampler",
        "usampler", "tex", "subpass",
    ];
    // Types such as `float3`, `mat2x4` and `vec3f` are a word and a size.
    let word = name.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or(name);
    // Macros, Godot's built-ins and HLSL's types start with a capital. Of single letters, only Godot's `E` is taken.
    (name.len() > 1 || name == "E") && name.starts_with(|first: char| first.is_ascii_uppercase())
        || FAMILIES.iter().any(|family| name.starts_with(family))
        || RESERVED
            .split_ascii_whitespace()
            .any(|reserved| reserved == name || reserved.strip_suffix('#') == Some(word))
}
