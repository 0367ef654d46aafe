//! Text from a user's file, as a message quotes it.

const SHOWN_LETTERS: usize = 40;

/// The start of `text`, with nothing in it that a terminal would obey.
pub(crate) fn brief(text: &str) -> String {
    let shown =
        |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    text.chars().take(SHOWN_LETTERS).map(shown).collect()
}
