//! A file of pins, and the rules for changing it. Each line is a hash, a space and a label.

pub(super) enum Mode {
    /// Nothing may change.
    Check,
    /// Lines may be added.
    Add,
    /// Lines may be added, and a wrong hash may be replaced if the changelog names it.
    Correct { changelog: String },
}

pub(super) struct PinFile {
    pins: Vec<Pin>,
    mode: Mode,
    is_changed: bool,
}

struct Pin {
    hash: String,
    label: String,
}

impl PinFile {
    pub(super) fn new(text: &str, mode: Mode) -> Self {
        let pin = |line: &str| {
            let (hash, label) = line.split_once(' ').expect("a hash and a label");
            Pin { hash: hash.to_owned(), label: label.to_owned() }
        };
        Self { pins: text.lines().map(pin).collect(), mode, is_changed: false }
    }

    pub(super) fn hash_of(&self, label: &str) -> Option<&str> {
        self.pins.iter().find(|pin| pin.label == label).map(|pin| &*pin.hash)
    }

    pub(super) fn add(&mut self, label: &str, hash: String) -> Result<(), String> {
        if matches!(self.mode, Mode::Check) {
            return Err(format!("`{label}` has no pin yet; run `cargo xtask pin`"));
        }
        self.pins.push(Pin { hash, label: label.to_owned() });
        self.is_changed = true;
        Ok(())
    }

    /// Gives the pins whose hashes the changelog names their present ones, if the mode allows it.
    pub(super) fn correct(&mut self, present_hash: impl Fn(&str) -> String) {
        let Mode::Correct { changelog } = &self.mode else { return };
        for pin in self.pins.iter_mut().filter(|pin| changelog.contains(&pin.hash)) {
            pin.hash = present_hash(&pin.label);
            self.is_changed = true;
        }
    }

    pub(super) fn check(
        &self,
        is_checked: impl Fn(&str) -> bool,
        present_hash: impl Fn(&str) -> String,
    ) -> Result<(), String> {
        let broken =
            self.pins.iter().filter(|pin| is_checked(&pin.label) && present_hash(&pin.label) != pin.hash);
        let broken: String = broken.map(|pin| format!("{} {}\n", pin.hash, pin.label)).collect();
        if broken.is_empty() {
            return Ok(());
        }
        Err(format!(
            "these recipes no longer give their samples:\n{broken}\
             That breaks the worlds of users. If the old samples were wrong, tell users so in CHANGELOG.md, \
             name each old hash there, and run `cargo xtask pin --correct`."
        ))
    }

    /// The whole file, if a pin has been added or corrected.
    pub(super) fn changed_text(&self) -> Option<String> {
        self.is_changed.then(|| self.pins.iter().map(|pin| format!("{} {}\n", pin.hash, pin.label)).collect())
    }
}

const TWO_PINS: &str = "old1 first\nold2 second\n";

fn changed_hash(label: &str) -> String {
    format!("new-{label}")
}

#[test]
fn adding_pins_never_changes_an_old_one() {
    assert!(PinFile::new(TWO_PINS, Mode::Check).add("third", "new".to_owned()).is_err());

    let mut pins = PinFile::new(TWO_PINS, Mode::Add);
    pins.add("third", changed_hash("third")).unwrap();
    pins.correct(changed_hash);
    assert_eq!(pins.changed_text().unwrap(), format!("{TWO_PINS}new-third third\n"));
    assert!(pins.check(|_| true, changed_hash).unwrap_err().contains(TWO_PINS));
}

#[test]
fn only_a_pin_that_the_changelog_names_is_corrected() {
    let mut pins =
        PinFile::new(TWO_PINS, Mode::Correct { changelog: "`second` was wrong (old2).".to_owned() });
    pins.correct(changed_hash);
    assert_eq!(pins.changed_text().unwrap(), "old1 first\nnew-second second\n");
    assert!(pins.check(|_| true, changed_hash).unwrap_err().contains("samples:\nold1 first\nThat"));
}
