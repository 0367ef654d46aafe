//! Expressions as lines of WGSL.
//!
//! An expression becomes a variable if the recipe named it, or if it is used twice. Otherwise it stays where it is used.

use std::fmt::Write;

use super::code::{Calls, Code, Codes, Form};
use crate::wgsl::Names;

/// An expression that is longer or deeper than this becomes a variable too, since compilers limit nesting.
const LONGEST: usize = 400;
const DEEPEST: usize = 32;

/// How tightly an expression holds together. One that is looser than its place allows goes in brackets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Logic,
    Comparison,
    Sum,
    Product,
    Prefix,
    Whole,
}

#[derive(Clone)]
struct Printed {
    text: String,
    binding: Binding,
    /// It is 0 for a variable or a part of one, which costs nothing to repeat.
    depth: usize,
}

pub(super) struct Printer<'p> {
    codes: &'p Codes,
    pub(super) names: &'p mut Names,
    uses: Vec<usize>,
    printed: Vec<Option<Printed>>,
    lines: String,
    pub(super) indent: usize,
    variables: usize,
}

impl<'p> Printer<'p> {
    /// `roots` are all the expressions that will be asked for.
    pub(super) fn new(codes: &'p Codes, names: &'p mut Names, roots: &[Code]) -> Self {
        let mut uses = vec![0; codes.forms.len()];
        roots.iter().for_each(|root| uses[root.0] += 1);
        for (index, form) in codes.forms.iter().enumerate().rev() {
            if uses[index] > 0 {
                // A part of a variable is repeated at each use, so the variable is used that often.
                let is_part = matches!(form, Form::Swizzle(..) | Form::Access(..))
                    && !codes.names.contains_key(&Code(index));
                let count = if is_part { uses[index] } else { 1 };
                form.operands().iter().for_each(|operand| uses[operand.0] += count);
            }
        }
        let printed = vec![None; uses.len()];
        Self { codes, names, uses, printed, lines: String::new(), indent: 1, variables: 0 }
    }

    pub(super) fn line(&mut self, line: &str) {
        let _ = writeln!(self.lines, "{}{line}", "    ".repeat(self.indent));
    }

    pub(super) fn finish(self) -> String {
        self.lines
    }

    /// The text of each root. The variables that they need are written first.
    pub(super) fn expressions(&mut self, roots: &[Code]) -> Vec<String> {
        let mut is_needed = vec![false; self.uses.len()];
        roots.iter().for_each(|root| is_needed[root.0] = true);
        for (index, form) in self.codes.forms.iter().enumerate().rev() {
            if is_needed[index] && self.printed[index].is_none() {
                form.operands().iter().for_each(|operand| is_needed[operand.0] = true);
            }
        }
        for index in (0..is_needed.len()).filter(|&index| is_needed[index]) {
            if self.printed[index].is_none() {
                self.printed[index] = Some(self.print(Code(index)));
            }
        }
        roots.iter().map(|&root| self.text(root, Binding::Logic)).collect()
    }

    fn text(&self, code: Code, least: Binding) -> String {
        let Printed { text, binding, .. } =
            self.printed[code.0].as_ref().expect("operands are printed first");
        if *binding < least { format!("({text})") } else { text.clone() }
    }

    fn list(&self, codes: &[Code]) -> Vec<String> {
        codes.iter().map(|&code| self.text(code, Binding::Logic)).collect()
    }

    /// The digits of a constant vector that is a colour such as `#8a8376`. They become its name, so that a reader can find it.
    fn hex_digits(&self, form: &Form) -> Option<String> {
        let Form::Call(function, lanes) = form else { return None };
        let byte = |&lane: &Code| {
            let Form::Literal(text) = self.codes.form(lane) else { return None };
            let number: f32 = text.parse().ok()?;
            let byte = (number * 255.0).round() as u8;
            ((f64::from(byte) / 255.0) as f32 == number).then_some(byte)
        };
        let bytes: Vec<u8> = lanes.iter().map(byte).collect::<Option<_>>()?;
        // Multiples of 0.2 are far more often plain numbers.
        let is_colour =
            function.starts_with("vec") && bytes.len() >= 3 && bytes.iter().any(|byte| byte % 51 != 0);
        is_colour.then(|| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()).map(|digits| {
            if digits.len() == 8 { digits.strip_suffix("ff").unwrap_or(&digits).to_owned() } else { digits }
        })
    }

    fn print(&mut self, code: Code) -> Printed {
        let form = self.codes.form(code);
        let (text, binding) = match form {
            Form::Literal(text) => {
                (text.clone(), if text.starts_with('-') { Binding::Prefix } else { Binding::Whole })
            }
            Form::Name(text) => (text.clone(), Binding::Whole),
            Form::Call(function, arguments) => {
                (format!("{function}({})", self.list(arguments).join(", ")), Binding::Whole)
            }
            Form::Prefix(operator, operand) => {
                (format!("{operator}{}", self.text(*operand, Binding::Whole)), Binding::Prefix)
            }
            Form::Infix(operator, sides) => self.infix(operator, *sides),
            Form::Swizzle(vector, lanes) => {
                let letters: String = lanes.iter().map(|&lane| ['x', 'y', 'z', 'w'][lane]).collect();
                (format!("{}.{letters}", self.text(*vector, Binding::Whole)), Binding::Whole)
            }
            Form::Access(of, part) => (format!("{}{part}", self.text(*of, Binding::Whole)), Binding::Whole),
            Form::Calls(calls) => {
                return Printed { text: self.calls(calls), binding: Binding::Whole, depth: 0 };
            }
        };
        let deepest =
            form.operands().iter().filter_map(|operand| Some(self.printed[operand.0].as_ref()?.depth)).max();
        let is_cheap = match form {
            Form::Call(function, arguments) if function.starts_with("vec") => {
                arguments.iter().all(|&argument| matches!(self.codes.form(argument), Form::Literal(_)))
            }
            Form::Call(..) | Form::Prefix(..) | Form::Infix(..) => false,
            _ => deepest.unwrap_or(0) == 0,
        };
        let depth = if is_cheap { 0 } else { 1 + deepest.unwrap_or(0) };
        let name = match self.codes.names.get(&code) {
            Some(name) => self.names.local(name),
            None if let Some(digits) = self.hex_digits(form) => self.names.local(&format!("colour_{digits}")),
            None if depth > 0 && (self.uses[code.0] > 1 || depth > DEEPEST || text.len() > LONGEST) => {
                let hint = self.codes.hints.get(&code).cloned();
                self.variables += usize::from(hint.is_none());
                self.names.local(&hint.unwrap_or_else(|| format!("v{}", self.variables)))
            }
            None => return Printed { text, binding, depth },
        };
        self.line(&format!("let {name} = {text};"));
        Printed { text: name, binding: Binding::Whole, depth: 0 }
    }

    /// Arithmetic runs from the left. WGSL lets neither comparisons chain, nor `&&` and `||` mix.
    fn infix(&self, operator: &str, [left, right]: [Code; 2]) -> (String, Binding) {
        if let ("+" | "-", Form::Literal(literal)) = (operator, self.codes.form(right))
            && let Some(size) = literal.strip_prefix('-')
        {
            return (
                format!(
                    "{} {} {size}",
                    self.text(left, Binding::Sum),
                    if operator == "+" { "-" } else { "+" }
                ),
                Binding::Sum,
            );
        }
        let chains = matches!(self.codes.form(left), Form::Infix(earlier, _) if *earlier == operator);
        let (binding, least_left, least_right) = match operator {
            "*" | "/" => (Binding::Product, Binding::Product, Binding::Prefix),
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "&&" | "||" => (
                Binding::Logic,
                if chains { Binding::Logic } else { Binding::Comparison },
                Binding::Comparison,
            ),
            _ => (Binding::Comparison, Binding::Sum, Binding::Sum),
        };
        (format!("{} {operator} {}", self.text(left, least_left), self.text(right, least_right)), binding)
    }

    /// Writes the loop, and gives the name of the array that it fills.
    fn calls(&mut self, Calls { function, arguments, count, types: [place, result] }: &Calls) -> String {
        let (places, results) = (self.names.local("places"), self.names.local("found"));
        let (firsts, shared) = arguments.split_at(*count);
        self.line(&format!("var {places} = array<{place}, {count}>("));
        self.list(firsts).iter().for_each(|first| self.line(&format!("    {first},")));
        self.line(");");
        self.line(&format!("var {results}: array<{result}, {count}>;"));
        self.line(&format!("for (var call = 0; call < {count}; call++) {{"));
        let shared: String = self.list(shared).iter().map(|argument| format!(", {argument}")).collect();
        self.line(&format!("    {results}[call] = {function}({places}[call]{shared});"));
        self.line("}");
        results
    }
}
