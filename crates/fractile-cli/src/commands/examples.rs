//! `fractile examples`.

use clap::builder::PossibleValuesParser;
use fractile_examples::EXAMPLES;

use crate::console;
use crate::failure::Result;

#[derive(Debug, clap::Args)]
pub(crate) struct Examples {
    /// The recipe to print
    #[arg(ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(EXAMPLES.iter().map(|(name, _)| name)))]
    name: Option<String>,
}

impl Examples {
    pub(crate) fn run(self) -> Result<()> {
        let asked = |name: &str| self.name.as_ref().is_some_and(|asked| asked.eq_ignore_ascii_case(name));
        if let Some((_, text)) = EXAMPLES.iter().find(|(name, _)| asked(name)) {
            return console::print(text);
        }
        let width = EXAMPLES.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let summary = |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("# ");
        console::print(
            &EXAMPLES
                .iter()
                .map(|(name, text)| format!("{name:<width$}  {}\n", summary(text)))
                .collect::<String>(),
        )
    }
}
