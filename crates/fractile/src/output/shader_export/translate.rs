//! From WGSL to the other languages.

use fractile_translate::{to_glsl, to_hlsl};

use super::{Draft, Language, describe};
use crate::wgsl::float;
use crate::{Error, Param};

pub(super) fn translate(
    draft: &Draft,
    language: Language,
    prefix: &str,
    header: &str,
    is_solid: bool,
) -> Result<String, Error> {
    let code = if language == Language::Hlsl { to_hlsl(&draft.wgsl) } else { to_glsl(&draft.wgsl) };
    let code =
        code.map_err(|problem| Error::Invalid(format!("the shader cannot be translated: {problem}")))?;

    // The translator leaves the uniforms out, since each host declares them in its own way.
    let names: Vec<String> = draft.uniforms.iter().map(|(name, _)| format!("{prefix}{name}")).collect();
    let uniforms: String = names
        .iter()
        .zip(&draft.uniforms)
        .map(|(name, (_, param))| uniform(language, prefix, name, param))
        .collect();
    let code = format!("{header}{uniforms}{}{}\n", if names.is_empty() { "" } else { "\n" }, code.trim());

    Ok(match language {
        Language::Glsl => format!("#version 330 core\n{code}"),
        Language::Shadertoy => {
            let turn = if is_solid { "6.2831855 * iMouse.x / iResolution.x" } else { "0.0" };
            format!(
                "{code}\nvoid mainImage(out vec4 fragColor, in vec2 fragCoord) {{\n    \
                 vec2 at = vec2(fragCoord.x, iResolution.y - fragCoord.y);\n    \
                 fragColor = {prefix}view_picture(at, iResolution.xy, iTime, {turn});\n}}\n"
            )
        }
        Language::Godot => {
            let turn = if is_solid { format!("{prefix}turn") } else { "0.0".to_owned() };
            let dial = if is_solid {
                format!("\nuniform float {turn} : hint_range(-3.1416, 3.1416) = 0.0;\n")
            } else {
                String::new()
            };
            format!(
                "shader_type canvas_item;\n\n{code}{dial}\nvoid fragment() {{\n    \
                 vec2 size = 1.0 / vec2(length(vec2(dFdx(UV.x), dFdy(UV.x))), length(vec2(dFdx(UV.y), dFdy(UV.y))));\n    \
                 COLOR = {prefix}view_picture(UV * size, size, TIME, {turn});\n}}\n"
            )
        }
        Language::Hlsl | Language::Wgsl => code,
    })
}

fn uniform(language: Language, prefix: &str, name: &str, param: &Param) -> String {
    let value = float(param.value);
    let declared = format!("float {name} = {value}; // {}\n", describe(param));
    match (language, param.range) {
        (Language::Godot, Some((low, high))) => {
            format!("uniform float {name} : hint_range({}, {}) = {value};\n", float(low), float(high))
        }
        // Shadertoy has no uniforms of one's own.
        (Language::Shadertoy, _) => declared,
        // Unity ignores the initial value of a uniform, and would leave every param at 0.
        (Language::Hlsl, _) => format!(
            "#if defined(UNITY_VERSION) && !defined({prefix}uniforms)\nstatic {declared}#else\nuniform {declared}#endif\n"
        ),
        _ => format!("uniform {declared}"),
    }
}
