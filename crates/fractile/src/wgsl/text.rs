//! Numbers, names and comments as they are safe to write in any shading language.

/// The longest name or prefix.
pub(crate) const NAME_LENGTH: usize = 32;

/// The nearest finite 32-bit number.
pub(crate) fn float(value: f64) -> String {
    // The greatest f32 is printed rounded up, and some compilers then take it for an overflow.
    const LARGEST: f32 = 3.402e38;
    let single = (value as f32).clamp(-LARGEST, LARGEST);
    match value {
        _ if value.is_nan() => "not_a_number()".to_owned(),
        // Subnormal numbers may count as 0.
        _ if value != 0.0 && !single.is_normal() => format!("{:?}", f32::MIN_POSITIVE.copysign(single)),
        _ => format!("{single:?}"),
    }
}

pub(crate) fn vector<const N: usize>(parts: [f64; N]) -> String {
    format!("vec{N}({})", parts.map(float).join(", "))
}

pub(crate) fn words<const N: usize>(parts: [u32; N]) -> String {
    format!("vec{N}({})", parts.map(|word| format!("{word}u")).join(", "))
}

/// The letters and digits of `text`, joined by single underscores. It still needs a prefix and a suffix.
pub(crate) fn stem(text: &str) -> String {
    let parts: Vec<&str> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let mut stem = parts.join("_");
    stem.truncate(NAME_LENGTH);
    if stem.is_empty() { "field" } else { stem.trim_end_matches('_') }.to_owned()
}

/// `text` with nothing that could end, continue or begin a comment.
pub(crate) fn remark(text: &str) -> String {
    let plain = |c: char| if c.is_ascii_graphic() && !"\\/?".contains(c) { c } else { ' ' };
    text.chars().take(110).map(plain).collect()
}

/// `source` with each identifier that `rename` knows replaced. Comments and members are left alone.
pub(crate) fn rename(source: &str, mut rename: impl FnMut(&str) -> Option<String>) -> String {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || super::names::LOCAL_MARK.contains(c);
    let (mut renamed, mut rest) = (String::with_capacity(source.len()), source);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            _ if is_part(first) => rest.find(|c| !is_part(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        let new = if is_part(first) && !renamed.ends_with('.') { rename(token) } else { None };
        renamed.push_str(new.as_deref().unwrap_or(token));
    }
    renamed
}

/// WGSL whose tables are variables. On the way to a driver a constant one is copied wherever it is indexed, which
/// can take minutes to compile.
pub(crate) fn with_private_tables(wgsl: &str) -> String {
    let line = |line: &str| {
        line.strip_prefix("const ").map_or(format!("{line}\n"), |table| format!("var<private> {table}\n"))
    };
    wgsl.lines().map(line).collect()
}
