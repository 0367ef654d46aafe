//! Which params a shader takes as uniforms, and what they are called there.

use super::picture::Picture;
use super::{Draft, ShaderBuilder};
use crate::recipe::Liveness;
use crate::wgsl::{float, text};
use crate::{Param, limits};

impl ShaderBuilder<'_> {
    /// The shader with as many params left open as can be, and their indices.
    ///
    /// A param can be open if the recipe still checks and has a shader, and that shader is the same whether the
    /// param's range is its present value or all that it may be. A ramp's ends, for one, follow a range.
    pub(super) fn liveliest(&self, field: Option<&str>, picture: &Picture) -> Option<(Draft, Vec<usize>)> {
        let attempt = |live: &[usize]| {
            let draft = |liveness| self.draft(live, liveness, field, picture).ok();
            let (narrow, wide) = (draft(Liveness::AtValue)?, draft(Liveness::OverRange)?);
            (narrow.wgsl == wide.wgsl).then(|| (wide, live.to_vec()))
        };
        let params = self.recipe.params().iter().take(limits::SHADER_UNIFORMS).enumerate();
        let all: Vec<usize> =
            params.filter(|(_, param)| param.choices.is_empty()).map(|(index, _)| index).collect();
        if all.is_empty() || !self.uniforms {
            return None;
        }
        attempt(&all).or_else(|| {
            all.iter().fold(None, |best: Option<(Draft, Vec<usize>)>, &index| {
                let live = best.as_ref().map_or(&[][..], |(_, live)| live);
                attempt(&[live, &[index]].concat()).or(best)
            })
        })
    }
}

/// A param's value and range.
pub(super) fn describe(param: &Param) -> String {
    let range = param.range.map(|(low, high)| format!(", from {} to {}", float(low), float(high)));
    float(param.value) + &range.unwrap_or_default()
}

/// No keyword and no helper ends in `_param`.
pub(super) fn uniform_names(params: &[Param]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for param in params.iter().take(limits::SHADER_UNIFORMS) {
        let mut name = text::stem(&param.name) + "_param";
        // It is also a member's name, which has no prefix.
        while names.contains(&name) || name.starts_with(|c: char| c.is_ascii_digit()) {
            name.insert_str(0, "other_");
        }
        names.push(name);
    }
    names
}
