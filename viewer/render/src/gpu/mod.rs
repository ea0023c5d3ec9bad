//! The graphics device, and the helpers that every drawable builds on.

mod offscreen;
pub(crate) mod pass;
pub(crate) mod pipeline;
pub(crate) mod shader;
pub(crate) mod upload;

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub use offscreen::{Offscreen, Readback};

/// What to tell someone whose machine offers no adapter.
const DRIVER_ADVICE: &str = "install a Vulkan or OpenGL driver (on Debian or Ubuntu: apt install \
                             mesa-vulkan-drivers libvulkan1, which also works without a graphics card)";
/// Distinct errors that are logged. Any more are echoes of the first.
const MAX_REPORTED_ERRORS: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error("no GPU was found: {DRIVER_ADVICE}")]
    NoAdapter,
    #[error("no GPU was found for WGPU_BACKEND={0}: unset it, or {DRIVER_ADVICE}")]
    NoAdapterForBackend(String),
    #[error("the GPU could not be opened ({0}): update its driver, or try WGPU_BACKEND=gl")]
    Device(String),
    #[error("the window cannot be drawn to ({0}): update the graphics driver, or try WGPU_BACKEND=gl")]
    Surface(String),
    #[error("this GPU cannot draw {width}x{height}: each side must be from 1 to {max} pixels")]
    Size { width: u32, height: u32, max: u32 },
    #[error("the GPU failed while drawing ({0}): try a smaller --size or --quality low")]
    Drawing(String),
}

/// An open device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    health: Arc<Health>,
}

#[derive(Debug, Default)]
struct Health {
    lost: AtomicBool,
    reported: Mutex<HashSet<String>>,
    first_error: std::sync::OnceLock<String>,
}

impl Health {
    fn report(&self, error: String) {
        self.first_error.get_or_init(|| error.clone());
        let Ok(mut reported) = self.reported.lock() else { return };
        if reported.len() < MAX_REPORTED_ERRORS && reported.insert(error.clone()) {
            tracing::error!("GPU error: {error}");
        }
    }
}

impl Gpu {
    /// A device that needs no display. `WGPU_BACKEND` and `WGPU_POWER_PREF` choose among adapters.
    pub fn headless() -> Result<Self, GpuError> {
        pollster::block_on(Self::open(
            new_instance(wgpu::InstanceDescriptor::new_without_display_handle()),
            None,
        ))
    }

    /// A headless device on the given backends, whatever the environment asks for.
    pub fn headless_on(backends: wgpu::Backends) -> Result<Self, GpuError> {
        let base = wgpu::InstanceDescriptor::new_without_display_handle();
        pollster::block_on(Self::open(
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..base }),
            None,
        ))
    }

    /// A device that can present to `window`, and its surface, not yet configured.
    /// OpenGL needs `display`: with winit, the event loop's `owned_display_handle()`.
    pub fn for_window(
        display: impl wgpu::wgt::WgpuHasDisplayHandle,
        window: impl Into<wgpu::SurfaceTarget<'static>>,
    ) -> Result<(Self, wgpu::Surface<'static>), GpuError> {
        let instance = new_instance(wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display)));
        if pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())).is_empty() {
            return Err(no_adapter());
        }
        let surface =
            instance.create_surface(window).map_err(|error| GpuError::Surface(error.to_string()))?;
        Ok((pollster::block_on(Self::open(instance, Some(&surface)))?, surface))
    }

    /// A device of `instance` that can present to `surface`. It never blocks, as nothing in a browser may.
    pub async fn open(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| no_adapter())?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("touchline"),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|error| GpuError::Device(error.to_string()))?;

        let health = Arc::new(Health::default());
        let on_error = Arc::clone(&health);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| on_error.report(error.to_string())));
        let on_loss = Arc::clone(&health);
        device.set_device_lost_callback(move |_, _| on_loss.lost.store(true, Ordering::Relaxed));
        Ok(Self { instance, adapter, device, queue, health })
    }

    /// After sleep or a driver reset: open a new `Gpu`, and build everything on it again.
    pub fn is_lost(&self) -> bool {
        self.health.lost.load(Ordering::Relaxed)
    }

    /// The first error that the device reported. Pictures drawn since may be wrong.
    pub fn first_error(&self) -> Option<&str> {
        self.health.first_error.get().map(String::as_str)
    }

    /// Whether the CPU does the drawing.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The adapter and backend, for people.
    pub fn describe(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    pub fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits the commands and blocks until the GPU has run them.
    pub fn submit_and_wait(&self, encoder: wgpu::CommandEncoder) -> Result<(), GpuError> {
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    /// Blocks until the GPU has run all that was submitted.
    pub fn wait(&self) -> Result<(), GpuError> {
        let polled = self.device.poll(wgpu::PollType::wait_indefinitely());
        polled.map(drop).map_err(|error| GpuError::Drawing(error.to_string()))
    }
}

fn new_instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Debug builds would otherwise ask for validation layers; WGPU_VALIDATION=1 still does.
    descriptor.flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(descriptor.with_env())
}

fn no_adapter() -> GpuError {
    std::env::var("WGPU_BACKEND").map_or(GpuError::NoAdapter, GpuError::NoAdapterForBackend)
}
