//! Matching the arguments of a call to the parameters of what it calls.

use super::habits;
use super::syntax::{Call, Expression};
use crate::data::diagnostic::Fault;
use crate::data::suggest::{brief, did_you_mean_or_list};

/// How a parameter may be given.
#[derive(Clone, Copy)]
pub(super) struct Slot<'s> {
    pub(super) name: &'s str,
    pub(super) by_position: bool,
    /// It takes all remaining positional arguments.
    pub(super) repeats: bool,
    pub(super) required: bool,
}

/// The expressions that `call` gives for each of `slots`: none, one, or more if the slot repeats.
pub(super) fn assign<'c>(call: &'c Call, slots: &[Slot<'_>]) -> Result<Vec<Vec<&'c Expression>>, Fault> {
    let callee = brief(&call.name.text);
    let names = || slots.iter().map(|slot| slot.name).collect::<Vec<_>>();
    let mut assigned: Vec<Vec<&Expression>> = vec![Vec::new(); slots.len()];
    let mut in_place = true;
    let repeating = slots.iter().position(|slot| slot.repeats);
    for (position, argument) in call.arguments.iter().enumerate() {
        let index = match &argument.name {
            Some(name) => slots.iter().position(|slot| slot.name == &*name.text).ok_or_else(|| {
                let advice = habits::for_argument(&name.text, &names()).map(str::to_owned);
                let help = advice.or_else(|| did_you_mean_or_list(&name.text, &names(), "its arguments are"));
                name.span.fault(format!("`{callee}` has no argument `{}`", brief(&name.text))).help(help)
            })?,
            None if !in_place => {
                return Err(argument.value.span.fault("after a named argument, this one needs a name too"));
            }
            None if slots.get(position).is_some_and(|slot| slot.by_position) => position,
            None if repeating.is_some() => repeating.unwrap_or(position),
            None => {
                let help =
                    slots.get(position).map(|slot| format!("others go by name, as in `{}: ...`", slot.name));
                let message = match (position, help.is_some()) {
                    (0, false) => format!("`{callee}` takes no arguments"),
                    (1, false) => format!("`{callee}` takes only 1 argument"),
                    (_, false) => format!("`{callee}` takes only {position} arguments"),
                    (_, true) => format!("`{callee}` takes only {position} of its arguments by position"),
                };
                return Err(argument.value.span.fault(message).help(help));
            }
        };
        in_place &= index == position || slots[index].repeats;
        if !assigned[index].is_empty() && !slots[index].repeats {
            let span = argument.name.as_ref().map_or(argument.value.span, |name| name.span);
            return Err(span.fault(format!("`{}` is given twice", brief(slots[index].name))));
        }
        assigned[index].push(&argument.value);
    }
    match slots.iter().zip(&assigned).find(|(slot, given)| slot.required && given.is_empty()) {
        Some((slot, _)) => {
            Err(call.span.fault(format!("`{callee}` needs its argument `{}`", brief(slot.name))))
        }
        None => Ok(assigned),
    }
}
