//! Input past a limit is refused, and input up to it works, on a stack as small as a browser's.

use crate::support::*;

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|index| line(index) + "\n").collect()
}

#[test]
fn input_past_a_limit_is_refused() {
    on_small_stack(|| {
        let wrapped = |open: &str, close: &str| format!("{}x{}", open.repeat(100_000), close.repeat(100_000));
        for (text, expected) in [
            ("x + ".repeat(2_500_000) + "x", "longer than the limit"),
            (wrapped("(", ")"), "nested more than"),
            (wrapped("sin(", ")"), "nested more than"),
            (wrapped("x.at(", ")"), "nested more than"),
            (wrapped("-", ""), "nested more than"),
            (wrapped("x^", ""), "nested more than"),
            (wrapped("not ", ""), "nested more than"),
            (
                "f0 = sin(x) * y\n".to_owned()
                    + &numbered(60, |n| format!("f{n} = f{0}.at(f{0}, x) + f{0}.at(y, f{0})", n - 1)),
                "too large",
            ),
            (
                "fn f0(v) = v\n".to_owned()
                    + &numbered(80, |n| format!("fn f{n}(v) = f{0}(v) + f{0}(v)", n - 1))
                    + "f80(1)",
                "too large",
            ),
            (
                "fn f0(v) = v\n".to_owned()
                    + &numbered(9000, |n| format!("fn f{n}(v) = f{}(v)", n - 1))
                    + "f9000(x)",
                "nested more than",
            ),
            (
                "fn f0(v) = v\n".to_owned()
                    + &numbered(9000, |n| format!("fn f{n}(v) = x.at(sin(f{}(v)))", n - 1))
                    + "f9000(x)",
                "nested more than",
            ),
            (
                "fn f0(v) = perlin(9, 32, seed: v)\n".to_owned()
                    + &numbered(40, |n| format!("fn f{n}(v) = f{0}(2 * v) + f{0}(2 * v + 1)", n - 1))
                    + "f40(1)",
                "too large",
            ),
            (
                "t0 = (1, 2)\n".to_owned() + &numbered(99, |n| format!("t{n} = (t{0}, t{0})", n - 1)),
                "limit of 1024 values",
            ),
            (
                "h0 = perlin(9)\n".to_owned() + &numbered(99, |n| format!("h{n} = hillshade(h{})", n - 1)),
                "too large",
            ),
            (
                "h0 = sin(x * y)\n".to_owned() + &numbered(99, |n| format!("h{n} = implicit(h{})", n - 1)),
                "too large",
            ),
            ("voronoi(sites: scatter(1e9, (0, 0, 1, 1)))".to_owned(), "whole constant from 1 to"),
            (
                numbered(5, |n| format!("r{n} = voronoi(9, seed: {n})"))
                    + "r1.blend(r2.blend(r3.blend(r4.blend(r5.blend(r1.id + r2.id + r3.id + r4.id + r5.id, 1), 1), 1), 1), 1)",
                "nested more than",
            ),
        ] {
            let message = error(&text);
            assert!(
                message.contains(expected) && message.len() < 2000,
                "{}: {}",
                &text[..40],
                &message[..200.min(message.len())]
            );
        }
    });
}

#[test]
fn long_and_deep_recipes_within_the_limits_work() {
    on_small_stack(|| {
        assert_eq!(at(&("x + ".repeat(50_000) + "x"), 2.0, 0.0), 100_002.0);
        assert_eq!(at(&("x".to_owned() + &".at(x + 1)".repeat(500)), 2.0, 0.0), 502.0);
        assert_eq!(at(&format!("{}x{}", "abs(".repeat(127), ")".repeat(127)), -2.0, 0.0), 2.0);
        let chain =
            "v0 = x\n".to_owned() + &numbered(20_000, |n| format!("v{n} = if(x > {n}, {n}, v{})", n - 1));
        assert_eq!(at(&chain, 777.5, 0.0), 777.0);

        // Every term is alive at once, which makes the evaluator use smaller blocks.
        let terms = numbered(700, |n| format!("v{n} = x * y + {n}"));
        let sum = |order: &mut dyn Iterator<Item = usize>| {
            order.map(|n| format!("v{n}")).collect::<Vec<_>>().join(" + ")
        };
        let wide = field(&format!("{terms}({}) + ({})", sum(&mut (1..=700)), sum(&mut (1..=700).rev())));
        let grid = fractile::Grid::new(40, 40);
        let expected = positions(&grid).into_iter().map(|point| 1400.0 * point.x * point.y + 700.0 * 701.0);
        assert_eq!(samples::<f64>(&wide, &grid), expected.collect::<Vec<_>>());
    });
}
