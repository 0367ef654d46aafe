//! The shading languages.

/// What a shader is written in. All but WGSL need the crate's feature `translate`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// A function for WebGPU, wgpu and Bevy.
    #[default]
    Wgsl,
    /// A function in GLSL 3.30.
    #[cfg(feature = "translate")]
    Glsl,
    /// A function in HLSL, for shader model 5.
    #[cfg(feature = "translate")]
    Hlsl,
    /// A whole Image tab for Shadertoy, which draws the recipe's view or its solid.
    #[cfg(feature = "translate")]
    Shadertoy,
    /// A whole `canvas_item` shader for Godot 4, which draws the same.
    #[cfg(feature = "translate")]
    Godot,
}

impl Language {
    /// Whether its shader is a whole picture.
    pub(super) fn draws(self) -> bool {
        match self {
            #[cfg(feature = "translate")]
            Self::Shadertoy | Self::Godot => true,
            _ => false,
        }
    }
}
