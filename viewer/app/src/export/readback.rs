//! Brings pictures back from the GPU on another thread, so that the next is drawn while the last is read and
//! encoded.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;
use touchline_render::{Gpu, GpuError, Offscreen, Readback};

/// One being drawn by the GPU, one being recorded, and one waiting for the encoder.
const TARGETS: usize = 3;
/// A blocking wait on the device could hold up the thread that draws with it.
const POLL: Duration = Duration::from_millis(1);

type Sent<T> = (Option<(Offscreen, Readback)>, T);

/// The drawing thread's end. Each frame carries a `T`, such as its sound.
pub(crate) struct Frames<T> {
    gpu: Gpu,
    free: Receiver<Offscreen>,
    sent: Sender<Sent<T>>,
}

/// The other thread's end. It ends once the [`Frames`] is dropped.
pub(crate) struct Pictures<T> {
    gpu: Gpu,
    free: Sender<Offscreen>,
    sent: Receiver<Sent<T>>,
    latest: RgbaImage,
}

pub(crate) fn channel<T>(gpu: &Gpu, size: UVec2) -> Result<(Frames<T>, Pictures<T>), GpuError> {
    let ((freed, free), (sender, sent)) = (mpsc::channel(), mpsc::channel());
    for _ in 0..TARGETS {
        _ = freed.send(Offscreen::new(gpu, size)?);
    }
    let latest = RgbaImage::new(size.x, size.y);
    Ok((
        Frames { gpu: gpu.clone(), free, sent: sender },
        Pictures { gpu: gpu.clone(), free: freed, sent, latest },
    ))
}

impl<T> Frames<T> {
    /// `None` if none comes free in time, or the other end has gone.
    pub fn free_target(&self, patience: Duration) -> Option<Offscreen> {
        self.free.recv_timeout(patience).ok()
    }

    /// Submits the drawing of `target`. Without one, the frame repeats the last picture.
    pub fn send(&self, drawn: Option<(Offscreen, wgpu::CommandEncoder)>, with: T) {
        let reading = drawn.map(|(target, encoder)| {
            let readback = target.start_reading(&self.gpu, encoder);
            (target, readback)
        });
        // Why the other end has gone is its thread's result.
        _ = self.sent.send((reading, with));
    }
}

impl<T> Pictures<T> {
    /// Waits for the next frame.
    pub fn take(&mut self) -> Result<Option<(&RgbaImage, T)>, GpuError> {
        let Ok((reading, with)) = self.sent.recv() else { return Ok(None) };
        if let Some((target, readback)) = reading {
            self.latest = self.wait_for(&readback)?;
            _ = self.free.send(target);
        }
        Ok(Some((&self.latest, with)))
    }

    fn wait_for(&self, readback: &Readback) -> Result<RgbaImage, GpuError> {
        loop {
            let polled = self.gpu.device.poll(wgpu::PollType::Poll);
            polled.map_err(|error| GpuError::Drawing(error.to_string()))?;
            match readback.try_take() {
                Some(picture) => return picture,
                None if self.gpu.is_lost() => return Err(GpuError::Drawing("it was lost".to_owned())),
                None => std::thread::sleep(POLL),
            }
        }
    }
}
