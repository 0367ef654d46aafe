//! fidget, which compiles a formula to machine code. Its time includes that, and allocating its image.

use std::hint::black_box;

use fidget::context::Tree;
use fidget::jit::JitShape;
use fidget::raster::pixel::{EvalConfig, RenderConfig, RenderSize, render};
use timing::workload::{Domain, Pattern, Workload};

use crate::Job;

pub fn job(workload: Workload) -> Option<Job> {
    let (Pattern::Curve, Domain::Square(side)) = (workload.pattern, workload.domain) else { return None };
    let [x, y] = [Tree::x(), Tree::y()].map(|axis| axis * 10.0);
    let curve = JitShape::from((x.square() + y.square()).sin() - (x * y).cos());
    // Otherwise it only finds the sign of tiles that the curve misses.
    let view = RenderConfig { pixel_perfect: true, ..RenderConfig::from_size(RenderSize::from(side as u32)) };
    Some(Box::new(move |out| {
        let one_thread = EvalConfig { threads: None, ..EvalConfig::default() };
        let shape = curve.clone().try_into().expect("a formula of x and y alone");
        let image = black_box(render(shape, &view, &one_thread).expect("nothing cancels it"));
        // One row shows that there is a picture, and is too little to be charged for.
        out.iter_mut().zip(image.iter().take(side)).for_each(|(out, pixel)| *out = f32::from(pixel.inside()));
    }))
}
