//! `fractile functions`: the reference, from the descriptors.

use clap::builder::{PossibleValue, PossibleValuesParser};
use fractile::{Function, Parameter};

use crate::console::{self, number};
use crate::failure::Result;

#[derive(Debug, clap::Args)]
pub(crate) struct Functions {
    /// The function or member to explain
    #[arg(ignore_case = true, hide_possible_values = true, value_parser = names())]
    name: Option<String>,

    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
}

/// A member is known with and without its dot.
fn names() -> PossibleValuesParser {
    let name = |function: &Function| {
        PossibleValue::new(function.name()).alias(function.name().trim_start_matches('.'))
    };
    PossibleValuesParser::new(fractile::functions().map(|(_, function)| name(function)))
}

impl Functions {
    pub(crate) fn run(self) -> Result<()> {
        let text = match &self.name {
            Some(name) => {
                let same = |known: &str| {
                    known.trim_start_matches('.').eq_ignore_ascii_case(name.trim_start_matches('.'))
                };
                let pages = fractile::functions()
                    .filter(|(_, function)| same(function.name()))
                    .map(|(_, function)| page(function));
                pages.collect::<Vec<_>>().join("\n")
            }
            None if self.markdown => {
                MARKDOWN_HEAD.to_owned() + &by_topic(|topic| format!("\n## {topic}\n"), markdown)
            }
            None => {
                by_topic(|topic| format!("\n{topic}\n"), list_line).trim_start().to_owned()
                    + "\n`fractile functions NAME` explains one.\n"
            }
        };
        console::print(&text)
    }
}

const MARKDOWN_HEAD: &str = "# Functions\n\nThis page is the output of `fractile functions --markdown`. \
    A *constant* is an expression of literals and params. Each example is a whole recipe.\n";

fn by_topic(heading: fn(&str) -> String, entry: fn(&Function) -> String) -> String {
    let (mut text, mut current) = (String::new(), "");
    for (topic, function) in fractile::functions() {
        if std::mem::replace(&mut current, topic) != topic {
            text += &heading(topic);
        }
        text += &entry(function);
    }
    text
}

fn list_line(function: &Function) -> String {
    let summary = function.summary();
    format!("  {:<18}{}\n", function.name(), summary.find(". ").map_or(summary, |end| &summary[..=end]))
}

fn gives(function: &Function) -> String {
    let range = function.range().map(|(low, high)| format!(" from {} to {}", number(low), number(high)));
    format!("Gives {}{}.", function.gives(), range.unwrap_or_default())
}

fn accepts(parameter: &Parameter) -> String {
    format!("{}{}", parameter.accepts(), if parameter.is_named_only() { "; by name only" } else { "" })
}

fn page(function: &Function) -> String {
    let parameter = |parameter: &Parameter| {
        let summary = Some(parameter.summary())
            .filter(|summary| !summary.is_empty())
            .map(|summary| format!("      {summary}\n"));
        format!("  {}: {}\n{}", parameter.name(), accepts(parameter), summary.unwrap_or_default())
    };
    let parameters: String = function.parameters().iter().map(parameter).collect();
    let (signature, summary, example) =
        (function.signature(), function.summary(), function.example().replace('\n', "\n  "));
    format!(
        "{signature}\n\n{summary} {}\n\n{parameters}{}Example:\n  {example}\n",
        gives(function),
        if parameters.is_empty() { "" } else { "\n" }
    )
}

fn markdown(function: &Function) -> String {
    let mut text = format!(
        "\n### `{}`\n\n`{}`\n\n{} {}\n",
        function.name(),
        function.signature(),
        function.summary(),
        gives(function)
    );
    if function.parameters().iter().any(|parameter| !parameter.summary().is_empty()) {
        text += "\n| Argument | Accepts | Meaning |\n|---|---|---|\n";
        for parameter in function.parameters() {
            text += &format!(
                "| `{}` | {} | {} |\n",
                parameter.name(),
                accepts(parameter),
                parameter.summary().replace('|', "\\|")
            );
        }
    }
    text + &format!("\n```\n{}\n```\n", function.example())
}
