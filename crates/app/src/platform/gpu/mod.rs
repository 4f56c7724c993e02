//! Opens a graphics device, and keeps its faults from becoming panics.

mod adapters;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub(super) use adapters::Attempts;

use super::clock::Instant;
use super::error::{Error, Result};
use super::system::drivers::{self, Drivers};
use super::{panics, terminal};

/// An open device. Clones share it.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Whether the driver runs on the CPU.
    pub software: bool,
    first_fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the best adapter on which `start` succeeds, for drawing with no window. A driver may open, and then fail
    /// to build a pipeline.
    pub async fn open<T>(start: impl Fn(&Self) -> Result<T>) -> Result<(Self, T)> {
        let drivers = Drivers::find(None).await;
        let mut attempts = Self::attempts();
        loop {
            let opened = Self::open_next(&drivers, &mut attempts).await?;
            match opened.and_then(|gpu| gpu.guard(|| start(&gpu)).map(|started| (gpu, started))) {
                Ok((gpu, started)) => {
                    gpu.note_success(&mut attempts);
                    return Ok((gpu, started));
                }
                Err(error) => _ = attempts.fail(&error, Instant::now()),
            }
        }
    }

    /// No attempts yet, with the fastest GPU first unless `WGPU_POWER_PREF` asks otherwise.
    pub(super) fn attempts() -> Attempts {
        Attempts::new(wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance))
    }

    /// Opens the adapter that `attempts` chooses. The inner error is that adapter's; the outer, that none is left.
    pub(super) async fn open_next(drivers: &Drivers, attempts: &mut Attempts) -> Result<Result<Self>> {
        let adapters = drivers.adapters();
        let chosen = attempts.choose(adapters.iter().map(wgpu::Adapter::get_info))?;
        Ok(match adapters.iter().find(|adapter| adapter.get_info() == *chosen) {
            Some(adapter) => Self::on(adapter.clone()).await,
            None => Err(Error::new(format!("{} has gone", name_of(chosen)))),
        })
    }

    /// Counts the adapter as one that works, and warns of any failure that led to it.
    pub(super) fn note_success(&self, attempts: &mut Attempts) {
        for failure in attempts.succeed() {
            terminal::warn(format_args!("{failure}; now using {}", self.name()));
        }
    }

    /// Does `work` with the device. Any fault meanwhile is an error, even one that a library can only panic at.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = panics::catch(work);
        // The device's first fault is the cause of whatever followed.
        self.health()?;
        outcome.map_err(|message| self.failed(message))?
    }

    async fn on(adapter: wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let opened = adapter.request_device(&descriptor).await;
        let name = name_of(&adapter.get_info());
        let (device, queue) = opened.map_err(|error| Error::new(format!("{name} did not open: {error}")))?;

        // wgpu panics on a fault unless it has somewhere to send it.
        let first_fault = Arc::new(OnceLock::new());
        let fault = Arc::clone(&first_fault);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            fault.get_or_init(|| error.to_string());
        }));
        let fault = Arc::clone(&first_fault);
        device.set_device_lost_callback(move |_, message| {
            fault.get_or_init(|| format!("the device was lost: {message}"));
        });

        let software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        if software {
            keep_freed_memory();
        }
        Ok(Self { adapter, device, queue, software, first_fault })
    }

    /// Notes a fault that wgpu does not hear of.
    #[cfg(target_family = "wasm")]
    pub(super) fn note_fault(&self, cause: &str) {
        self.first_fault.get_or_init(|| cause.into());
    }

    /// Fails if the device has reported a fault, such as running out of memory.
    pub fn health(&self) -> Result<()> {
        match self.first_fault.get() {
            Some(fault) => Err(self.failed(fault)),
            None => Ok(()),
        }
    }

    /// Blocks until everything submitted has been drawn.
    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| self.failed(error))?;
        self.health()
    }

    /// The error for a device that was open and then failed.
    pub fn failed(&self, cause: impl std::fmt::Display) -> Error {
        // wgpu spreads a fault over many lines.
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Error::new(format!("the graphics device {} failed: {cause}", self.name()))
            .with_advice(drivers::FAULT_ADVICE)
    }

    pub fn name(&self) -> String {
        name_of(&self.adapter.get_info())
    }

    /// The most pixels that a texture may have along one side.
    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Waits for the device, and gives `read` the bytes of a buffer that was made for `MAP_READ`.
    pub async fn read<T>(&self, buffer: &wgpu::Buffer, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let is_answered = Arc::new(AtomicBool::new(false));
        let answer = Arc::clone(&is_answered);
        // A failure to map shows in `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., move |_| answer.store(true, Ordering::Release));
        while !is_answered.load(Ordering::Acquire) {
            drivers::wait_for(&self.device).await.map_err(|error| self.failed(error))?;
            self.health()?;
        }
        let value = read(&buffer.get_mapped_range(..).map_err(|error| self.failed(error))?);
        buffer.unmap();
        Ok(value)
    }

    pub fn buffer(&self, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        // The contents go through the queue, since mapping would panic if the device refused the buffer.
        let buffer = self.empty_buffer(usage, contents.len() as u64);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    pub fn empty_buffer(&self, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size.max(wgpu::COPY_BUFFER_ALIGNMENT),
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// A texture to draw into, with any further `usage`.
    pub fn target(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        })
    }

    /// A bind group whose bindings are numbered from 0.
    pub fn bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

fn name_of(adapter: &wgpu::AdapterInfo) -> String {
    // Most browsers keep the name to themselves.
    let name = if adapter.name.is_empty() { "the GPU" } else { &adapter.name };
    format!("{name} ({})", adapter.backend)
}

/// Mesa's software driver frees its bins after each frame, tens of megabytes for a crowd. glibc would hand them back to
/// the system, and faulting them in again takes up to a quarter of the frame. But once glibc has freed a mapped block of
/// under 32 MiB, it keeps up to twice that much: see "dynamic mmap threshold" in mallopt(3). Elsewhere this does nothing.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}
