//! One compute shader, and a run of it from input to output.

use std::sync::mpsc;

use fractile::engine::Pipeline;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

/// The side of a workgroup.
const GROUP: usize = 8;

#[derive(Debug)]
pub(crate) struct Compute {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
}

impl Compute {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue, wgsl: &str) -> Result<Self, String> {
        let pipeline = guarded(device, || {
            let source = wgpu::ShaderSource::Wgsl(wgsl.into());
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        })?;
        Ok(Self { device: device.clone(), queue: queue.clone(), pipeline })
    }

    /// Starts a run, and gives the buffer that its output will be copied to.
    fn submit(&self, input: &[[u32; 4]], [columns, rows]: [usize; 2]) -> wgpu::Buffer {
        let (device, size) = (&self.device, ((columns * rows + 1) * size_of::<[u32; 4]>()) as u64);
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let output = buffer(BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let readable = buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let contents = bytemuck::cast_slice(input);
        let input = device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents,
            usage: BufferUsages::STORAGE,
        });
        let entries = [(0, &input), (1, &output)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let layout = &self.pipeline.get_bind_group_layout(0);
        let bindings =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(columns.div_ceil(GROUP) as u32, rows.div_ceil(GROUP) as u32, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&output, 0, &readable, 0, size);
        self.queue.submit([encoder.finish()]);
        readable
    }
}

impl Pipeline for Compute {
    fn run(&self, input: &[[u32; 4]], size: [usize; 2]) -> Result<Vec<[u32; 4]>, String> {
        let (sender, receiver) = mpsc::channel();
        let output = guarded(&self.device, || {
            let output = self.submit(input, size);
            output.map_async(wgpu::MapMode::Read, .., move |mapped| drop(sender.send(mapped)));
            output
        })?;
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        receiver.recv().map_err(failed)?.map_err(failed)?;
        let bytes = output.get_mapped_range(..).map_err(failed)?;
        Ok(bytes.chunks_exact(size_of::<[u32; 4]>()).map(bytemuck::pod_read_unaligned).collect())
    }
}

fn failed(error: impl std::fmt::Display) -> String {
    format!("the GPU failed: {error}")
}

/// Catches what wgpu would otherwise panic at.
fn guarded<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, String> {
    let kinds = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Internal];
    let scopes = kinds.map(|kind| device.push_error_scope(kind));
    let result = work();
    let errors: Vec<_> =
        scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(Ok(result), |error| Err(failed(error)))
}
