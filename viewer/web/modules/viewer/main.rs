//! The viewer on the page's own thread: a thin shell round the same [`Player`] as the desktop's.
#![cfg(target_family = "wasm")]

mod follow;
mod glyphs;
mod host;
mod input;
mod platform;
mod storage;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use touchline_player::{Address, Command, Pipelines, Player, Preferences, Request, Screen, Start};
use touchline_render::Gpu;
use wasm_bindgen::prelude::*;

use host::{Host, with_host};
use input::Input;

const SETTINGS_KEY: &str = "settings.json";

/// A GPU that can draw on one canvas.
#[wasm_bindgen]
pub struct OpenGpu(Gpu, wgpu::Surface<'static>);

/// A canvas that has been asked for one kind of context refuses the other, so each try needs a new one.
#[wasm_bindgen]
pub async fn open_gpu(canvas: web_sys::HtmlCanvasElement, is_webgpu: bool) -> Result<OpenGpu, JsError> {
    let backends = if is_webgpu { wgpu::Backends::BROWSER_WEBGPU } else { wgpu::Backends::GL };
    let base = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..base });
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
    Ok(OpenGpu(Gpu::open(instance, Some(&surface)).await?, surface))
}

/// Whether a file that starts so is a list of clips, and not a match.
#[wasm_bindgen]
pub fn is_playlist(head: &[u8]) -> bool {
    touchline_analysis::Playlist::is_start_of_one(head)
}

#[wasm_bindgen]
pub struct Viewer {
    player: Player,
    /// `None` until a GPU is open, and while a lost one is replaced.
    screen: Option<Screen>,
    input: Input,
    last_ms: Option<f64>,
}

#[wasm_bindgen]
impl Viewer {
    /// `names` and `values` are the link's parameters.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, source: String, names: Vec<String>, values: Vec<String>) -> Self {
        touchline_web::console::install();
        host::set(host);
        let mut start = Start::new(vec![source]);
        let saved = storage::read(SETTINGS_KEY).ok().and_then(|bytes| Preferences::from_json(&bytes).ok());
        start.preferences = saved.unwrap_or_default();
        names.into_iter().zip(values).collect::<Address>().apply_to(&mut start);
        let player = Player::new(start, Arc::new(platform::Browser));
        Self { player, screen: None, input: Input::default(), last_ms: None }
    }

    /// Builds the stadium and its shaders, which takes a while.
    pub fn attach(&mut self, OpenGpu(gpu, surface): OpenGpu, is_touch: bool) -> Result<(), JsError> {
        let ctx = touchline_player::new_context();
        ctx.add_glyph_rasterizer(glyphs::from_the_browser());
        touchline_player::set_touch(&ctx, is_touch);
        let mut screen = Screen::new(gpu, surface, ctx, Pipelines::InUse)?;
        screen.warm_up(&mut self.player);
        if let Some(error) = screen.gpu().first_error() {
            return Err(JsError::new(error));
        }
        self.screen = Some(screen);
        Ok(())
    }

    pub fn add_mesh(&mut self, file: &[u8]) {
        self.screen.iter_mut().for_each(|screen| screen.add_mesh(file));
    }

    pub fn detach(&mut self) {
        self.screen = None;
        self.player.fall_silent();
    }

    pub fn has_lost_gpu(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.has_lost_gpu() || screen.has_lost_surface())
    }

    /// Runs a frame on a canvas of this many pixels, or without drawing if it has none. Gives the
    /// milliseconds until the next is due.
    pub fn frame(
        &mut self,
        now_ms: f64,
        width: u32,
        height: u32,
        pixel_ratio: f32,
        is_fullscreen: bool,
    ) -> f64 {
        let dt = self.time_since_last(now_ms);
        let Some(screen) = &mut self.screen else { return f64::INFINITY };
        // A phone's pixel ratio can take the canvas past the largest texture.
        let shrink = (screen.gpu().max_texture_side() as f32 / width.max(height).max(1) as f32).min(1.0);
        let (size, pixel_ratio) =
            ((UVec2::new(width, height).as_vec2() * shrink).as_uvec2(), pixel_ratio * shrink);
        let frame = screen.acquire(size);
        let input = self.input.take(now_ms, pixel_ratio, screen.gpu().max_texture_side());
        self.player.set_fullscreen(is_fullscreen);
        let shown = screen.show(&mut self.player, input, frame, (dt, pixel_ratio), || {});
        self.input.follow(screen.zoom(), shown.platform_output);
        self.serve_requests();
        if shown.next_after == Duration::MAX {
            f64::INFINITY
        } else {
            shown.next_after.as_secs_f64() * 1000.0
        }
    }

    /// In place of a frame while the tab is hidden, or there is no GPU yet. True if it should be called again.
    pub fn pass_unseen(&mut self, now_ms: f64) -> bool {
        let dt = self.time_since_last(now_ms);
        self.player.pass_unseen(dt.as_secs_f64());
        self.player.has_backlog()
    }

    /// Stores updates between frames. True if more are waiting.
    pub fn take_updates(&mut self, budget_ms: f64) -> bool {
        self.player.take_updates(Duration::from_secs_f64(budget_ms / 1000.0));
        self.player.has_backlog()
    }

    /// A page that embeds this one is not `trusted`, and may not open or save anything.
    pub fn command(&mut self, json: &str, is_trusted: bool) -> Result<(), JsError> {
        let command = Command::parse(json).map_err(|error| JsError::new(&error))?;
        if !is_trusted && command.reaches_files() {
            return Err(JsError::new("a page that embeds the viewer cannot open or save anything"));
        }
        self.player.command(Ok(command));
        Ok(())
    }

    /// Shows the user a sentence.
    pub fn warn(&mut self, text: String) {
        self.player.command(Err(text));
    }

    pub fn status(&self) -> String {
        self.player.status_json().to_string()
    }

    /// The score and the news, as JSON, once there is a picture.
    pub fn summary(&self) -> Option<String> {
        serde_json::to_string(&self.player.summary()?).ok()
    }

    /// The parameters of a link to what is shown, as JSON pairs.
    pub fn address(&self) -> Option<String> {
        serde_json::to_string(Address::of(&self.player)?.pairs()).ok()
    }

    pub fn has_picture(&self) -> bool {
        self.player.has_picture()
    }

    /// Whether the viewer is asking how the source is to be read, which it does on the canvas.
    pub fn has_question(&self) -> bool {
        self.player.has_question()
    }

    pub fn failure(&self) -> Option<String> {
        self.player.failure().map(str::to_owned)
    }

    pub fn progress(&self) -> Option<f32> {
        self.player.progress()
    }

    /// Why there is no picture yet.
    pub fn waiting_for(&self) -> String {
        self.player.waiting_for()
    }

    /// After another tab has saved them.
    pub fn reload_notes(&mut self) {
        if let Err(error) = self.player.presentation_mut().board.reload_notes() {
            self.warn(error.to_string());
        }
    }

    pub fn add_notes(&mut self, name: &str, file: &[u8]) {
        if let Err(error) = self.player.presentation_mut().board.add_notes(Path::new(name), file) {
            self.warn(error.to_string());
        }
    }

    pub fn add_playlist(&mut self, name: &str, file: &[u8]) {
        self.player.add_playlist(Path::new(name), file);
    }

    /// The page may never come back, so what was being typed is saved.
    pub fn leave(&mut self) {
        if let Err(error) = self.player.presentation_mut().board.save_notes() {
            self.warn(error.to_string());
        }
    }
}

impl Viewer {
    fn time_since_last(&mut self, now_ms: f64) -> Duration {
        // A frame is stamped with its start, which may be before an event that has been handled already.
        let last_ms = self.last_ms.unwrap_or(now_ms);
        self.last_ms = Some(now_ms.max(last_ms));
        Duration::from_secs_f64((now_ms - last_ms).max(0.0) / 1000.0)
    }

    fn serve_requests(&mut self) {
        if let Some(preferences) = self.player.take_changed_preferences() {
            // A browser that stores nothing forgets them, and that is the user's choice.
            _ = storage::write(SETTINGS_KEY, preferences.to_json().as_bytes());
        }
        for request in self.player.take_requests() {
            with_host(|host| match request {
                Request::Fullscreen(on) => host.set_fullscreen(on),
                Request::Browse => host.browse(),
                Request::Share => host.share(),
                Request::Print(line) => host.print(&line),
                Request::SavePicture(save_as, picture) => {
                    let given = save_as.path.as_deref().and_then(Path::file_name);
                    let name = given
                        .map_or(format!("{}.png", save_as.stem), |name| name.to_string_lossy().into_owned());
                    host.save_picture(&name, picture.width(), picture.as_raw());
                    save_as.progress.finish(Ok(format!("{name} in your downloads")));
                }
                _ => {}
            });
        }
    }
}
