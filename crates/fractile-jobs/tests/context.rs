//! What a job's caller hears, and what is left on the disk when a job stops. The files themselves are checked through
//! the command line and Python, in `tests/` at the root.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fractile::Recipe;
use fractile_jobs::{
    Animation, Context, Engine, Error, Event, Export, GreyRange, HeightField, March, Mask, Meshing, Shape,
    Solid,
};

const WORLD: &str = "distance = hypot(hypot(x, y), z) - 3\nheight = sin(x) * y";

fn world() -> Recipe {
    Recipe::new(WORLD).unwrap()
}

fn export() -> Export {
    let mut export = Export::new(Engine::Unity);
    export.tiles = Some([2, 1]);
    export.tile_size = Some([33, 33]);
    export.masks = vec![Mask::new("x > 0")];
    export
}

fn names_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn stages_run_to_their_end_and_warnings_follow() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let context = Context::new().on_event(move |event| match event {
        Event::Progress(share) if share < 1.0 => {}
        _ => log.lock().unwrap().push(format!("{event:?}")),
    });
    let mut export = export();
    export.field = Some("9".to_owned());
    export.range = GreyRange::Given(0.0, 1.0);
    export.write(&world(), tempfile::tempdir().unwrap(), &context).unwrap();
    let clipped = r#"Warning("2178 samples were outside 0 to 1 and were clipped")"#;
    assert_eq!(*heard.lock().unwrap(), [r#"Started("exporting")"#, "Progress(1.0)", "Finished", clipped]);
}

/// Interrupts a job at its first question, at its last, and at some between.
fn check_interrupts(name: &str, job: impl Fn(&Path, &Context) -> Result<(), Error>) {
    let run = |allowed: usize| {
        let folder = tempfile::tempdir().unwrap();
        let asked = Arc::new(AtomicUsize::new(0));
        let counter = asked.clone();
        let context =
            Context::new().interruptible(move || counter.fetch_add(1, Ordering::Relaxed) >= allowed);
        let outcome = job(&folder.path().join(name), &context);
        (outcome, names_in(folder.path()), asked.load(Ordering::Relaxed))
    };
    let (outcome, made, questions) = run(usize::MAX);
    assert!(outcome.is_ok() && !made.is_empty() && questions > 4, "{name}: {outcome:?}, {questions}");
    for allowed in [0, questions / 4, questions / 2, questions - 2, questions - 1] {
        let (outcome, made, _) = run(allowed);
        assert!(
            matches!(outcome, Err(Error::Request(fractile::Error::Interrupted))),
            "{name} after {allowed}"
        );
        assert_eq!(made, [""; 0], "{name} after {allowed}");
    }
}

#[test]
fn an_interrupted_job_leaves_nothing_behind() {
    check_interrupts("new/folder", |path, context| export().write(&world(), path, context).map(drop));

    let mut march = March::new([24, 24]);
    march.animation = Some(Animation::new(2));
    check_interrupts("a.png", |path, context| march.write(&world(), path, context));

    let mut solid = Solid::default();
    solid.resolution = Some(24);
    let mut height_field = HeightField::default();
    height_field.view.size = Some([17, 17]);
    height_field.max_error = Some(0.1);
    for shape in [Shape::Solid(solid), Shape::HeightField(height_field)] {
        let meshing = Meshing::new(shape);
        check_interrupts("a.obj", |path, context| meshing.write(&world(), path, context).map(drop));
    }
}

#[test]
fn a_job_that_fails_at_its_last_file_replaces_none() {
    let folder = tempfile::tempdir().unwrap();
    let [heights, json] = ["terrain_0_0.raw", "terrain.json"].map(|name| folder.path().join(name));
    fs::write(&heights, "old").unwrap();
    fs::write(&json, "an input").unwrap();
    let error = export().write(&world(), &folder, &Context::new().protect(&json)).unwrap_err();
    assert!(error.to_string().contains("choose another name"), "{error}");
    assert_eq!(fs::read(&heights).unwrap(), b"old");
    assert_eq!(names_in(folder.path()).len(), 2);
}

#[test]
fn sizes_that_no_parser_has_checked_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for sides in [[0, 1], [usize::MAX, usize::MAX]] {
        let mut export = export();
        export.tiles = Some(sides);
        let exported = export.write(&world(), &folder, &Context::new()).map(drop);
        let marched = March::new(sides).draw(&world(), &Context::new()).map(drop);
        for outcome in [exported, marched] {
            assert!(outcome.unwrap_err().to_string().starts_with("each side of"));
        }
    }
}
