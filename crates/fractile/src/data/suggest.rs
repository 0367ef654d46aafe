//! "Did you mean": the known name that a wrong one was probably meant to be.

/// No name worth guessing at is longer, and comparing costs the product of two lengths.
const LONGEST: usize = 64;

/// A question that names the closest of `known`, if any is close.
pub(crate) fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wrong = wrong.to_lowercase();
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let edits = strsim::osa_distance(&wrong, &name);
        let shortened =
            wrong.len().min(name.len()) >= 3 && (name.starts_with(&wrong) || wrong.starts_with(&name));
        (edits <= (wrong.len() + 1) / 3 && edits < name.len() || shortened).then_some(edits)
    };
    let candidates = known.into_iter().filter(|name| name.len().max(wrong.len()) <= LONGEST);
    let (_, closest) = candidates.filter_map(|name| Some((distance(name)?, name))).min()?;
    Some(format!("did you mean `{}`?", brief(closest)))
}

/// [`did_you_mean`], or else `lead` and the first few of `known`.
pub(crate) fn did_you_mean_or_list(wrong: &str, known: &[&str], lead: &str) -> Option<String> {
    const SHOWN: usize = 24;
    did_you_mean(wrong, known.iter().copied()).or_else(|| {
        let more = if known.len() > SHOWN { ", ..." } else { "" };
        let shown: Vec<String> = known.iter().take(SHOWN).map(|name| brief(name)).collect();
        (!known.is_empty()).then(|| format!("{lead} `{}`{more}", shown.join("`, `")))
    })
}

/// A name or text from a user, cut to a length that suits a message, with nothing in it that a terminal would obey.
pub fn brief(text: &str) -> String {
    let shown =
        |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    let more = text.chars().nth(LONGEST).map(|_| "...".to_owned());
    text.chars().take(LONGEST).map(shown).chain(more).collect()
}
