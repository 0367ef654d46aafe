//! The shape that is given to each octave.

/// How each octave `n` of a [`Noise`](crate::Noise) is shaped before it is added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// `n`: rolling hills.
    #[default]
    Plain,
    /// `1 - 2|n|`: sharp crests, like mountain ridges.
    Ridged,
    /// `2|n| - 1`: rounded lumps with sharp folds between them, like cumulus.
    Billow,
}
